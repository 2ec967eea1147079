"""How large a sample one training draws, and of what kind.

Work is counted, not timed, so that results repeat.
"""

from dataclasses import dataclass

from hyphexp.engines.direct import tuning
from hyphexp.engines.direct.settings import DirectSettings
from hyphexp.words.wordlist import WordList

# Bytes at the peak, for each made-up letter and each real one. `benchmarks.direct --memory` checks
# them. They allow for a list as irregular as English, whose forest is twice that of Czech.
_MEMORY_BASE, _MEMORY_PER_LETTER, _MEMORY_PER_LETTER_IF_EXACT = 150_000_000, (60, 250), (100, 450)
_FIELD_MEMORY_PER_LETTER = 4_000


@dataclass(frozen=True)
class Recipe:
    letters: int  # made up
    memory: int  # the most bytes that the training holds
    # A tight trie must be spent on typical words. An ample one gains more from seeing odd ones.
    tight: bool
    made_up_weight: float = 1
    vocabulary_letters: int = 0  # the most that are labelled
    is_short: bool = False  # the list is, so the teacher is a random field and not the network

    @classmethod
    def of(cls, words: WordList, settings: DirectSettings) -> "Recipe":
        room = settings.goal(words.alphabet).room
        needed = tuning.BASE_LETTERS + tuning.LETTERS_PER_NODE * room
        real = len(words.text)
        if_long = min(
            tuning.LONG_LIST_LETTERS_PER_REAL_LETTER * real, tuning.MOST_LONG_LIST_LETTERS
        )
        most = tuning.MOST_LETTERS_IF_EXACT if settings.exact else max(tuning.MOST_LETTERS, if_long)
        letters = min(needed, tuning.LETTERS_PER_REAL_LETTER * real, most)
        vocabulary = settings.hints.vocabulary
        known = len(vocabulary.words.text) if vocabulary else 0
        known = min(known, int(settings.effort * tuning.VOCABULARY_LETTERS))
        limit = tuning.SHORT_LIST_WITH_HINTS if settings.hints else tuning.SHORT_LIST
        is_short = settings.teacher and real <= limit
        if is_short:
            letters = min(
                tuning.LETTERS_PER_REAL_LETTER * (real + known), tuning.SHORT_LIST_LETTERS
            )
        letters = int(settings.effort * settings.teacher * letters)
        per_made_up, per_real = (
            _MEMORY_PER_LETTER_IF_EXACT if settings.exact else _MEMORY_PER_LETTER
        )
        # Cheaper nodes let the forest grow.
        growth = max(DirectSettings.min_gain / settings.min_gain, 1) ** 0.25
        memory = int(_MEMORY_BASE + growth * (per_made_up * letters + per_real * (real + known)))
        if is_short:
            memory += _FIELD_MEMORY_PER_LETTER * real
            return cls(letters, memory, True, tuning.SHORT_MADE_UP_WEIGHT, known, is_short)
        if settings.exact:
            weight = tuning.LETTERS_PER_REAL_LETTER * real / max(letters, 1)
            return cls(letters, memory, True, min(weight, tuning.MOST_MADE_UP_WEIGHT), known)
        return cls(letters, memory, bool(room < tuning.TIGHT_NODES), vocabulary_letters=known)

    @property
    def discounts(self) -> tuple[float, float]:
        """The range of how far a made-up word strays from the list."""
        return tuning.TIGHT_DISCOUNTS if self.tight else tuning.AMPLE_DISCOUNTS

    @property
    def examples(self) -> int:
        """The most gaps that the teacher trains on."""
        return int(tuning.EXAMPLES_PER_LETTER * self.letters)

    def real_weight(self, gaps: int) -> float:
        """Of a real gap, beside `made_up_weight`."""
        usual = (
            tuning.TIGHT_REAL_WEIGHT if self.tight or not self.letters else tuning.AMPLE_REAL_WEIGHT
        )
        weight = max(usual, min(tuning.TINY_LIST_WEIGHT / gaps, tuning.MOST_REAL_WEIGHT))
        return weight * self.made_up_weight
