"""Held-out counts in a small table, which is enough to pair two runs afterwards.

Sums over random blocks of words vary as the words do, so a bootstrap can resample the blocks. As
every run has as many, one set of resamples serves all the pairs of a report.
"""

from functools import cache

import numpy as np

from hyphexp.evaluation.comparison import RESAMPLES, Difference, resampled_difference
from hyphexp.patterns.scoring import DEFAULT_BETA

_BLOCKS = 500


def block_counts(word_counts: np.ndarray) -> np.ndarray:
    """Sum the words' (good, bad, missed) over blocks that are the same for the same test words."""
    # RandomState, unlike Generator, promises the same numbers in every version of NumPy.
    blocks = np.random.RandomState(0).permutation(len(word_counts)) % _BLOCKS
    return np.stack([np.bincount(blocks, column) for column in word_counts.T], 1).astype(np.int64)


def block_difference(old: np.ndarray, new: np.ndarray, beta: float = DEFAULT_BETA) -> Difference:
    """What `paired_bootstrap` gives, from two results of `block_counts`."""
    return resampled_difference(_draws(len(old)), old, new, beta)


@cache
def _draws(blocks: int) -> np.ndarray:
    draws = np.random.default_rng(42).multinomial(blocks, [1 / blocks] * blocks, RESAMPLES)
    return np.vstack([np.ones(blocks), draws])
