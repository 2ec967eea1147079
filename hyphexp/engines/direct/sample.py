"""What patterns are fitted to: gaps of some words, whoever labelled them."""

from dataclasses import dataclass, replace

import numpy as np

from hyphexp.engines.direct.simd import prefetch
from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE, Alphabet
from hyphexp.words.wordlist import Margins, WordList

_AHEAD = 32  # gaps whose letters are on their way from memory


@dataclass(frozen=True, eq=False)
class Sample:
    """A hard gap must come out right. A soft one counts by its weight. `+` joins two samples."""

    words: WordList  # only the letters matter
    gaps: np.ndarray  # int32 positions
    pro: np.ndarray  # float32, per gap: the weight that speaks for a break
    contra: np.ndarray  # and against one
    is_hard: np.ndarray  # bool, per gap

    @classmethod
    def hard(cls, words: WordList, gaps: np.ndarray) -> "Sample":
        """Gaps that must be broken just as `words.breaks` has them."""
        pro = words.breaks[gaps].astype(np.float32)
        return cls(words, gaps.astype(np.int32), pro, 1 - pro, np.ones(len(gaps), np.bool_))

    @classmethod
    def soft(
        cls, words: WordList, gaps: np.ndarray, chances: np.ndarray, weights: np.ndarray | float = 1
    ) -> "Sample":
        """Gaps with their probabilities of a break, which may be booleans."""
        pro = np.multiply(weights, chances, dtype=np.float32)
        contra = np.subtract(weights, pro, dtype=np.float32)
        return cls(words, gaps.astype(np.int32), pro, contra, np.zeros(len(gaps), np.bool_))

    def __add__(self, other: "Sample") -> "Sample":
        """The positions of this sample's words stay as they are."""
        alphabet = self.words.alphabet.including(other.words.alphabet.letters)
        own, others = self.words.under(alphabet).text, other.words.under(alphabet).text
        return Sample(
            unmarked(alphabet, np.concatenate([own, others[1:]])),
            np.concatenate([self.gaps, other.gaps + (len(own) - 1)]),
            np.concatenate([self.pro, other.pro]),
            np.concatenate([self.contra, other.contra]),
            np.concatenate([self.is_hard, other.is_hard]),
        )

    def scaled(self, factors: np.ndarray | float) -> "Sample":
        factors = np.asarray(factors, np.float32)
        return replace(self, pro=factors * self.pro, contra=factors * self.contra)

    def take(self, chosen: np.ndarray | slice) -> "Sample":
        """The gaps that an index array, a mask or a slice picks."""
        columns = self.gaps, self.pro, self.contra, self.is_hard
        return Sample(self.words, *(column[chosen] for column in columns))


def inner_gaps(words: WordList, margins: Margins) -> np.ndarray:
    """The positions of the gaps inside the margins."""
    return np.flatnonzero(margins.allowed_gaps(words.edges)).astype(np.int32)


def unmarked(alphabet: Alphabet, text: np.ndarray) -> WordList:
    """The words of a packed text, without breaks."""
    ones = np.ones(np.count_nonzero(text == EDGE) - 1, np.int32)
    return WordList(alphabet, text, np.zeros(len(text), np.bool_), ones, ones)


def context_order(text: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """An order of the gaps in which neighbours look up the same things, and find them cached."""
    keys = _context_keys(text, gaps)
    keys.sort()
    return keys.astype(np.int32)


def context_numbers(text: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """For gaps in that order, numbers that change with the two letters on either side."""
    keys = _context_keys(text, gaps) >> 38
    return np.cumsum(np.diff(keys, prepend=keys[:1]) != 0)


@kernel
def _context_keys(text: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The nearest five letters in the high half, and the gap's number in the low half."""
    keys = np.empty(len(gaps), np.int64)
    for number in range(len(gaps)):
        prefetch(text, gaps[min(number + _AHEAD, len(gaps) - 1)])
        key = 0
        for offset in (0, -1, 1, -2, 2):
            key = key << 6 | text[min(gaps[number] + offset, len(text) - 1)] & 63
        keys[number] = key << 32 | number
    return keys
