"""Held-out counts in a few hundred numbers, which is enough to pair two runs afterwards."""

import numpy as np

BLOCKS = 200


def block_counts(word_counts: np.ndarray) -> np.ndarray:
    """Sum the words' (good, bad, missed) over random blocks, the same for the same test words.

    Sums over random blocks vary as the words do, so `paired_bootstrap` can resample them instead.
    """
    # RandomState, unlike Generator, promises the same numbers in every version of NumPy.
    blocks = np.random.RandomState(0).permutation(len(word_counts)) % BLOCKS
    return np.stack([np.bincount(blocks, column) for column in word_counts.T], 1).astype(np.int64)
