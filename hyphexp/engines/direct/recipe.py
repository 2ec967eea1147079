"""How large a sample one training draws, and of what kind.

Work is counted, not timed, so that results repeat.
"""

from dataclasses import dataclass

from hyphexp.engines.direct.settings import DirectSettings
from hyphexp.words.wordlist import WordList

# Made-up letters at effort 1. A small trie has few choices to make, and needs fewer.
_MOST, _PER_REAL_LETTER = 22_000_000, 60
_BASE, _PER_NODE = 3_000_000, 1_500
_FILE_BYTES_PER_NODE = 4
# Bytes for each letter of the sample, times the longest pattern.
_MEMORY_PER_MADE_UP, _MEMORY_PER_REAL = 7, 20


@dataclass(frozen=True)
class Recipe:
    letters: int  # made up
    memory: int  # roughly the most bytes that the training holds
    # A tight trie must be spent on typical words. An ample one gains more from seeing odd ones.
    tight: bool

    @classmethod
    def of(cls, words: WordList, settings: DirectSettings) -> "Recipe":
        nodes, size = settings.room(words.alphabet)
        needed = _BASE + _PER_NODE * min(nodes, size / _FILE_BYTES_PER_NODE)
        real = len(words.text)
        letters = int(settings.effort * min(needed, _PER_REAL_LETTER * real, _MOST))
        memory = _MEMORY_PER_MADE_UP * letters + _MEMORY_PER_REAL * real
        return cls(letters, max(settings.max_length, 8) * memory, bool(needed < _MOST))

    @property
    def discounts(self) -> tuple[float, float]:
        """The range of how far a made-up word strays from the list."""
        return (0.5, 0.85) if self.tight else (0.5, 1.0)

    def lessons(self, gaps: int) -> int:
        """How many gaps the teacher looks at: beyond four passes it learns them by heart."""
        return max(min(4 * gaps, self.letters // 2), 50_000)

    def real_weight(self, gaps: int) -> float:
        """Of a real gap, where a made-up one weighs 1. A tiny list is simply learnt by heart."""
        return max(2 if self.tight else 1, min(2_000 / gaps, 8))
