"""The letters of a word list, in the order in which patterns are sorted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# The frame around a word, written "." in patterns. It is both letter code 0 and code point 0.
EDGE = 0
_PATGEN_ROOT_NODES = 256


def to_code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(code_points: np.ndarray) -> str:
    return str(np.ascontiguousarray(code_points, np.uint32).data, "utf-32-le", "surrogatepass")


@dataclass(frozen=True)
class Alphabet:
    """`spellings[i]` holds the letter with code `i + 1`, then its other forms: `"aA"`."""

    spellings: tuple[str, ...]

    @classmethod
    def of(cls, letters: Iterable[str]) -> "Alphabet":
        """The letters in code-point order, each with its capital if that is its alone."""
        ordered = sorted(set(letters))
        taken = set(ordered)
        spellings = []
        for letter in ordered:
            capital = letter.upper()
            spellings.append(
                letter + capital if len(capital) == 1 and capital not in taken else letter
            )
            taken.add(capital)
        return cls(tuple(spellings))

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def letters(self) -> str:
        return "".join(forms[0] for forms in self.spellings)

    @cached_property
    def code_points(self) -> np.ndarray:
        """The code point of each letter code, the edge included."""
        return to_code_points(chr(EDGE) + self.letters)

    @cached_property
    def capitals(self) -> np.ndarray:
        """Like `code_points`, with each letter's second form where it has one."""
        return to_code_points(chr(EDGE) + "".join(forms[:2][-1] for forms in self.spellings))

    def encode(self, code_points: np.ndarray) -> np.ndarray:
        """Letter codes for code points, all of which must be letters of ours or the edge."""
        codes = np.zeros(int(self.code_points.max()) + 1, np.uint16)
        codes[self.code_points] = np.arange(len(self) + 1)
        return codes[code_points]

    def including(self, letters: Iterable[str]) -> "Alphabet":
        """With more letters. An order that a translate file gave is kept."""
        extra = set(letters) - set(self.letters)
        if not extra:
            return self
        if self == Alphabet.of(self.letters):
            return Alphabet.of(extra.union(self.letters))
        return Alphabet(self.spellings + tuple(sorted(extra)))

    @cached_property
    def fixed_trie_nodes(self) -> int:
        """The nodes that patgen's trie holds before any pattern: it decodes UTF-8 with them."""
        encoded = [form.encode() for forms in self.spellings for form in forms]
        prefixes = {
            form[:end] for form in encoded if len(form) > 1 for end in range(1, len(form) + 1)
        }
        return _PATGEN_ROOT_NODES + len(prefixes)
