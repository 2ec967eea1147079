"""Held-out counts in a small table, which is enough to pair two runs afterwards.

Sums over random blocks of words vary as the words do, so a bootstrap can resample the blocks. As
every run has as many, one set of resamples serves all the pairs of a report.
"""

from functools import cache

import numpy as np

from hyphexp.evaluation.comparison import Difference
from hyphexp.patterns.scoring import DEFAULT_BETA, f_score

_BLOCKS = 500
_RESAMPLES = 2_000


def block_counts(word_counts: np.ndarray) -> np.ndarray:
    """Sum the words' (good, bad, missed) over blocks that are the same for the same test words."""
    # RandomState, unlike Generator, promises the same numbers in every version of NumPy.
    blocks = np.random.RandomState(0).permutation(len(word_counts)) % _BLOCKS
    return np.stack([np.bincount(blocks, column) for column in word_counts.T], 1).astype(np.int64)


def block_difference(old: np.ndarray, new: np.ndarray, beta: float = DEFAULT_BETA) -> Difference:
    """What `paired_bootstrap` gives, from two results of `block_counts`."""

    def resampled(blocks: np.ndarray) -> np.ndarray:
        good, bad, missed = (_draws(len(blocks)) @ blocks.astype(np.float64)).T
        return f_score(good, bad, missed, beta)

    gains = resampled(new) - resampled(old)
    return Difference(float(gains[0]), *np.quantile(gains[1:], [0.025, 0.975]).tolist())


@cache
def _draws(blocks: int) -> np.ndarray:
    """How often each resample takes each block. The first row is the sample itself."""
    draws = np.random.default_rng(42).multinomial(blocks, [1 / blocks] * blocks, _RESAMPLES)
    return np.vstack([np.ones(blocks), draws])
