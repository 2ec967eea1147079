"""What the patterns are fitted to: the real words, and made-up ones that the teacher labels."""

from dataclasses import dataclass

import numpy as np

from hyphexp.engines.direct.inventor import invent
from hyphexp.engines.direct.recipe import Recipe
from hyphexp.engines.direct.teacher import Teacher
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import Margins, WordList

_CONFIDENCE_BOUNDS = (1 / (1 + np.exp(-np.arange(-9, 10)))).astype(np.float32)
_CALIBRATION_GAPS = 500_000
# Of the made-up gaps that are plainly no break, one in so many stands for all.
_PLAIN_CHANCE, _THINNING = 1e-3, 4


@dataclass(frozen=True, eq=False)
class Sample:
    """Words, and how much each gap that counts speaks for a break and against one."""

    words: WordList  # only the letters matter
    gaps: np.ndarray  # int32 positions
    pro: np.ndarray  # float32, per gap
    contra: np.ndarray  # float32, per gap

    @classmethod
    def draw(
        cls, words: WordList, margins: Margins, recipe: Recipe, random: np.random.Generator
    ) -> "Sample":
        gaps = training_gaps(words, margins)
        made = _unmarked(words, invent(words, recipe.letters, recipe.discounts, random))
        made_gaps = _in_context_order(made, training_gaps(made, margins))
        teacher = Teacher(words, gaps, recipe.lessons(len(gaps)), random)
        chances = teacher.probabilities(made, made_gaps)
        made_weights = np.ones_like(chances)
        if recipe.tight:
            held_out = teacher.probabilities(words, random.permutation(gaps)[:_CALIBRATION_GAPS])
            made_weights = _matching_weights(chances, held_out)
        del teacher  # its table is large
        plain = chances < _PLAIN_CHANCE
        made_weights[plain] *= _THINNING
        kept = ~plain | (random.integers(_THINNING, size=len(plain), dtype=np.uint8) == 0)
        made_gaps, chances, made_weights = made_gaps[kept], chances[kept], made_weights[kept]
        weights = words.position_weights()[gaps]
        # The lighter real words set the scale, so only the ratios of the weights matter.
        lighter = np.quantile(weights, 0.1, method="lower")
        weights = recipe.real_weight(len(gaps)) * (weights / lighter)
        weights = np.concatenate([weights, made_weights], dtype=np.float32)
        pro = weights * np.concatenate([words.breaks[gaps], chances])
        return cls(
            _unmarked(words, np.concatenate([words.text, made.text[1:]])),
            np.concatenate([gaps, made_gaps + (len(words.text) - 1)]),
            pro,
            weights - pro,
        )


def training_gaps(words: WordList, margins: Margins) -> np.ndarray:
    counted = margins.allowed_gaps(words.edges) & (words.position_weights() > 0)
    return np.flatnonzero(counted).astype(np.int32)


def _in_context_order(words: WordList, gaps: np.ndarray) -> np.ndarray:
    """Neighbours then look up the same counts and patterns, and find them in the cache."""
    keys = np.zeros(len(gaps), np.uint32)
    for offset in (0, -1, 1, -2, 2):
        keys <<= 6
        keys |= words.text.take(gaps + offset, mode="clip") & 63
    return np.sort(keys.astype(np.int64) << 32 | gaps).astype(np.int32)


def _unmarked(words: WordList, text: np.ndarray) -> WordList:
    ones = np.ones(np.count_nonzero(text == EDGE) - 1, np.int32)
    return WordList(words.alphabet, text, np.zeros(len(text), np.bool_), ones, ones)


def _matching_weights(made_up: np.ndarray, held_out: np.ndarray) -> np.ndarray:
    """Weights that make each degree of confidence as common as it is on held-out real gaps.

    Made-up words are odder than real ones. Unweighted, they would spend the trie on oddities.
    """
    made_up_bins, held_out_bins = (np.digitize(p, _CONFIDENCE_BOUNDS) for p in (made_up, held_out))
    made_up_shares, held_out_shares = (
        (np.bincount(bins, minlength=len(_CONFIDENCE_BOUNDS) + 1) + 1) / (len(bins) + 1)
        for bins in (made_up_bins, held_out_bins)
    )
    return np.minimum(held_out_shares / made_up_shares, 4, dtype=np.float32)[made_up_bins]
