"""Whether one set of patterns is really better than another on the same words."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from hyphexp.engines.base import Fold, Split, Training
from hyphexp.evaluation.evaluate import Evaluation
from hyphexp.patterns.scoring import DEFAULT_BETA, f_score, word_counts
from hyphexp.words.wordlist import Margins, WordList

_RESAMPLES = 2_000


@dataclass(frozen=True)
class Difference:
    """New F less old F, with a 95% interval."""

    estimate: float
    low: float
    high: float


def paired_bootstrap(
    old: np.ndarray, new: np.ndarray, beta: float = DEFAULT_BETA, seed: int = 42
) -> Difference:
    """Resample words. `old` and `new` hold a row of (good, bad, missed) for each word."""
    rows = np.ascontiguousarray(np.hstack([old, new]), np.int32)
    # Words with the same outcome are interchangeable, so one multinomial draw is one resample.
    distinct, frequencies = np.unique(rows.view("V24").ravel(), return_counts=True)
    outcomes = distinct.view(np.int32).reshape(-1, 6).astype(np.float64)
    draws = np.random.default_rng(seed).multinomial(len(rows), frequencies / len(rows), _RESAMPLES)
    totals = (np.vstack([frequencies, draws]) @ outcomes).T
    gains = f_score(totals[3], totals[4], totals[5], beta) - f_score(
        totals[0], totals[1], totals[2], beta
    )
    low, high = np.quantile(gains[1:], [0.025, 0.975])
    return Difference(float(gains[0]), float(low), float(high))


def held_out_counts(
    evaluation: Evaluation, words: WordList, margins: Margins, split: Split, threads: int = 1
) -> np.ndarray:
    """(good, bad, missed) for each test word under its own fold's patterns, fold after fold."""

    def count(training: Training, fold: Fold) -> np.ndarray:
        return word_counts(training.patterns, words.take(split.mask(fold.test)), margins)

    with ThreadPoolExecutor(threads) as pool:
        return np.vstack(list(pool.map(count, evaluation.folds, split.folds)))
