"""A set of Liang patterns, packed into flat arrays.

patterns  .a1b      b2c
letters   . a b     b c       code points; "." is EDGE
values    0 0 1 0   0 2 0     one more than letters: pattern i's start at offsets[i] + i
offsets   0         3    5
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from hyphexp.errors import UserError
from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE, Alphabet, from_code_points, to_code_points

_PATTERN = re.compile(r"(?![0-9]*\Z)(?:[0-9]?\.)?(?:[0-9]?[^0-9.\s\0])*[0-9]?(?:\.[0-9]?)?")
_ZERO, _NINE, _DOT, _NEWLINE = map(ord, "09.\n")


@dataclass(frozen=True, eq=False)
class PatternSet:
    """One pattern per letter string, sorted prefix first, as patgen writes them."""

    letters: np.ndarray  # uint32
    values: np.ndarray  # uint8
    offsets: np.ndarray  # int64

    @classmethod
    def from_items(
        cls, items: Iterable[tuple[str, Sequence[int]]], alphabet: Alphabet | None = None
    ) -> "PatternSet":
        """Build from (letters, values), with "\\0" as the edge. Repeats keep their highest values.

        The order is that of `alphabet`, or of code points.
        """
        merged: dict[str, Sequence[int]] = {}
        for letters, values in items:
            if letters in merged:
                merged[letters] = list(map(max, merged[letters], values))
            elif any(values):
                merged[letters] = values
        codes = {
            ord(letter): code for code, letter in enumerate(alphabet.letters if alphabet else "", 1)
        }
        ordered = sorted(merged, key=lambda letters: letters.translate(codes))
        return cls.packed({letters: merged[letters] for letters in ordered})

    @classmethod
    def packed(cls, patterns: Mapping[str, Sequence[int]]) -> "PatternSet":
        """Pack patterns as they are: in their own order, and with those that have no value."""
        return cls(
            to_code_points("".join(patterns)).copy(),
            np.fromiter(chain.from_iterable(patterns.values()), np.uint8),
            np.cumsum([0, *map(len, patterns)], dtype=np.int64),
        )

    @classmethod
    def parse(cls, patterns: Iterable[str], alphabet: Alphabet | None = None) -> "PatternSet":
        """Build from patterns written as `.hy3ph`."""
        return cls.from_items(cls.as_written(map(checked, patterns)).items(), alphabet)

    @classmethod
    def as_written(cls, patterns: Iterable[str]) -> "PatternSet":
        """Like `packed`, for patterns that are written as `.hy3ph` and have been `checked`."""
        written = to_code_points("\n".join([*patterns, ""]))
        # Each letter and each line end has a slot, for the digit before it.
        is_digit = (written >= _ZERO) & (written <= _NINE)
        digits, slots = np.flatnonzero(is_digit), written[~is_digit]
        values = np.zeros(len(slots), np.uint8)
        values[digits - np.arange(len(digits))] = written[digits] - _ZERO
        ends = np.flatnonzero(slots == _NEWLINE)
        letters = np.delete(slots, ends)
        letters[letters == _DOT] = EDGE
        return cls(letters, values, np.append(0, ends - np.arange(len(ends))))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def followed_by(self, other: "PatternSet") -> "PatternSet":
        """Both sets, neither merged nor sorted, which is enough for matching."""
        return PatternSet(
            np.concatenate([self.letters, other.letters]),
            np.concatenate([self.values, other.values]),
            np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]]),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PatternSet) and self.text() == other.text()

    def __hash__(self) -> int:
        return hash(self.text())

    def items(self) -> Iterator[tuple[str, list[int]]]:
        """Each pattern as (letters, values), with "\\0" as the edge."""
        letters, values = from_code_points(self.letters), self.values.tolist()
        offsets = self.offsets.tolist()
        for number in range(len(self)):
            start, end = offsets[number], offsets[number + 1]
            yield letters[start:end], values[start + number : end + number + 1]

    def text(self) -> str:
        """patgen's output format: a pattern a line."""
        visible = np.where(self.letters == EDGE, _DOT, self.letters)
        slots = np.empty((len(self.values), 2), np.uint32)
        slots[:, 0] = np.where(self.values > 0, self.values + _ZERO, 0)
        slots[:, 1] = np.insert(visible, self.offsets[1:], _NEWLINE)
        return from_code_points(slots[slots > 0])

    @property
    def highest_value(self) -> int:
        return int(self.values.max(initial=0))

    @property
    def distinct_letters(self) -> str:
        return from_code_points(np.flatnonzero(np.bincount(self.letters)[1:]) + 1)

    def trie_nodes(self, alphabet: Alphabet) -> int:
        """The size that patgen reports for these patterns, and that the papers compare."""
        return alphabet.fixed_trie_nodes + self._sizes[0]

    @property
    def byte_size(self) -> int:
        """The length of `text()` in UTF-8."""
        return self._sizes[1]

    @cached_property
    def _sizes(self) -> tuple[int, int]:
        return _count_nodes_and_bytes(self.letters, self.values, self.offsets)


def checked(pattern: str) -> str:
    """The pattern itself, if it is well formed."""
    if not _PATTERN.fullmatch(pattern):
        raise UserError(
            f"{pattern!r} is not a pattern: write letters with single digits between them, "
            "and a dot only at either end."
        )
    return pattern


@kernel
def _count_nodes_and_bytes(
    letters: np.ndarray, values: np.ndarray, offsets: np.ndarray
) -> tuple[int, int]:
    """Count the distinct prefixes of two or more letters, and the bytes of the text."""
    nodes = 0
    previous = 0
    for number in range(len(offsets) - 1):
        start, end = offsets[number], offsets[number + 1]
        shared = 0
        while previous + shared < start and letters[previous + shared] == letters[start + shared]:
            shared += 1
        nodes += end - start - max(shared, 1)
        previous = start
    size = len(offsets) - 1
    for at in range(len(letters)):
        size += 1 + (letters[at] >= 0x80) + (letters[at] >= 0x800) + (letters[at] >= 0x10000)
    for at in range(len(values)):
        size += values[at] > 0
    return nodes, size
