"""A hyphenated word list, packed into flat arrays.

position  0 1 2 3 4 5 6 7 8
text      . a b c d . e f .      the words "ab-cd" and "ef"; "." is EDGE
breaks    0 0 0 1 0 0 0 0 0      a gap has the position of the letter after it
edges     0         5     8
"""

import hashlib
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hyphexp.errors import UserError
from hyphexp.words.alphabet import EDGE, Alphabet, from_code_points, to_code_points

MAX_WORDS = 20_000_000
MAX_LETTERS = 65_000
MAX_WEIGHT = 1_000_000_000


@dataclass(frozen=True)
class Margins:
    """The fewest letters before and after a break: TeX's left and right hyphenmin."""

    left: int = 2
    right: int = 2

    def __post_init__(self) -> None:
        if not (1 <= self.left <= 99 and 1 <= self.right <= 99):
            raise UserError(f"Margins must be from 1 to 99, not {self.left} and {self.right}.")

    def allowed_gaps(self, edges: np.ndarray) -> np.ndarray:
        """For each position of a packed text, whether its gap lies inside the margins."""
        allowed = np.ones(edges[-1] + 1, np.bool_)
        # An offset that overshoots a short word lands in the same margin of its neighbour.
        for offset in range(1 - self.right, self.left + 1):
            allowed[np.clip(edges + offset, 0, edges[-1])] = False
        return allowed


@dataclass(frozen=True, eq=False)
class WordList:
    alphabet: Alphabet
    text: np.ndarray  # uint16 letter codes
    breaks: np.ndarray  # bool, per position
    weights: np.ndarray  # int32, per word
    lines: np.ndarray  # int32, per word: where it stands in its file
    gap_weights: np.ndarray | None = None  # int32, per position; takes the place of `weights`
    capitals: np.ndarray | None = None  # bool, per position: the file had a capital here

    @classmethod
    def from_marked(
        cls,
        words: Sequence[str],
        mark: str = "-",
        weights: Sequence[int] | np.ndarray | None = None,
        lines: Sequence[int] | np.ndarray | None = None,
    ) -> "WordList":
        """Pack clean, lower-case words such as `hy-phen`. Nothing but `mark` is interpreted."""
        marked = to_code_points(chr(EDGE).join(["", *words, ""]))
        is_letter = marked != ord(mark)
        follows_mark = np.concatenate([[False], ~is_letter[:-1]])
        return cls.from_code_points(marked[is_letter], follows_mark[is_letter], weights, lines)

    @classmethod
    def from_code_points(
        cls,
        code_points: np.ndarray,
        breaks: np.ndarray,
        weights: Sequence[int] | np.ndarray | None = None,
        lines: Sequence[int] | np.ndarray | None = None,
    ) -> "WordList":
        """Take a packed text of code points. Breaks at the ends of words are dropped."""
        seen = np.zeros(int(code_points.max()) + 1, np.bool_)
        seen[code_points] = True
        letters = np.flatnonzero(seen)[1:]
        if len(letters) > MAX_LETTERS:
            raise UserError(
                f"The list has {len(letters):,} distinct letters; the limit is {MAX_LETTERS:,}."
            )
        alphabet = Alphabet.of(from_code_points(letters))
        edges = np.flatnonzero(code_points == EDGE)
        count = len(edges) - 1
        return cls(
            alphabet,
            alphabet.encode(code_points),
            breaks & Margins(1, 1).allowed_gaps(edges),
            np.ones(count, np.int32) if weights is None else np.asarray(weights, np.int32),
            np.asarray(np.arange(1, count + 1) if lines is None else lines, np.int32),
        )

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def edges(self) -> np.ndarray:
        """The position of the edge before each word, and of the last edge."""
        return np.flatnonzero(self.text == EDGE)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.edges) - 1

    @property
    def code_points(self) -> np.ndarray:
        return self.alphabet.code_points[self.text]

    @property
    def is_weighted(self) -> bool:
        return self.gap_weights is not None or bool((self.weights != 1).any())

    @cached_property
    def content_hash(self) -> str:
        """SHA-256 of the words, breaks and weights: the same however the file was saved."""
        digest = hashlib.sha256(self.alphabet.letters.encode())
        for array in (self.text, self.breaks, self.weights, self.gap_weights):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def per_position(self, per_word: np.ndarray) -> np.ndarray:
        """Spread each word's value over its opening edge and its letters."""
        spans = np.diff(self.edges)
        return np.concatenate([np.repeat(per_word, spans), np.zeros(1, per_word.dtype)])

    def breaks_within(self, margins: Margins) -> np.ndarray:
        """For each position, whether it is a break that the margins allow."""
        return self.breaks & margins.allowed_gaps(self.edges)

    def having(self, positions: np.ndarray) -> np.ndarray:
        """For each word, whether the mask holds at any of its positions."""
        return np.logical_or.reduceat(positions[:-1], self.edges[:-1])

    def holding(self, letters: Container[str]) -> np.ndarray:
        """For each word, whether it has any of the letters."""
        wanted = np.array([False, *(letter in letters for letter in self.alphabet.letters)])
        return self.having(wanted[self.text]) if wanted.any() else np.zeros(len(self), np.bool_)

    def position_weights(self) -> np.ndarray:
        """The training weight of each gap."""
        return self.per_position(self.weights) if self.gap_weights is None else self.gap_weights

    def plain(self, with_capitals: bool = False) -> list[str]:
        code_points = self.code_points
        if with_capitals and self.capitals is not None:
            code_points[self.capitals] = self.alphabet.capitals[self.text[self.capitals]]
        return from_code_points(code_points).split(chr(EDGE))[1:-1]

    def marked(self, mark: str = "-") -> list[str]:
        """The words with the character `mark` at their breaks."""
        gaps = np.flatnonzero(self.breaks)
        return from_code_points(np.insert(self.code_points, gaps, ord(mark))).split(chr(EDGE))[1:-1]

    def under(self, alphabet: Alphabet) -> "WordList":
        """The same words under another alphabet, which must hold all their letters."""
        if alphabet == self.alphabet:
            return self
        return replace(self, alphabet=alphabet, text=alphabet.encode(self.code_points))

    def take(self, chosen: np.ndarray) -> "WordList":
        """The words that an index array or a mask picks, under the same alphabet."""
        positions: np.ndarray
        if chosen.dtype == np.bool_ and 4 * np.count_nonzero(chosen) < len(chosen):
            chosen = np.flatnonzero(chosen)  # Indices cost by the words taken, a mask by all.
        if chosen.dtype == np.bool_:
            positions = self.per_position(chosen)
            positions[-1] = True
        else:
            spans = np.diff(self.edges)[chosen]
            shifts = self.edges[:-1][chosen] - (np.cumsum(spans) - spans)
            positions = np.append(np.repeat(shifts, spans) + np.arange(spans.sum()), 0)
        return WordList(
            self.alphabet,
            self.text[positions],
            self.breaks[positions],
            self.weights[chosen],
            self.lines[chosen],
            None if self.gap_weights is None else self.gap_weights[positions],
            None if self.capitals is None else self.capitals[positions],
        )
