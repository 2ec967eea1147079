"""What a change of patterns fixes and breaks in a word list."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from hyphexp.evaluation.comparison import Difference, paired_bootstrap
from hyphexp.patterns.patternfile import PatternFile, with_marks, word_breaks
from hyphexp.patterns.scoring import DEFAULT_BETA, Counts, word_counts
from hyphexp.words.wordlist import Margins, WordList


class Outcome(Enum):
    BROKEN = "broken"  # was right, is wrong
    FIXED = "fixed"  # was wrong, is right
    CHANGED = "changed"  # wrong both times, in different ways


@dataclass(frozen=True)
class Score:
    counts: Counts
    right_words: int

    @classmethod
    def of(cls, rows: np.ndarray) -> "Score":
        """Sum what `word_counts` gives."""
        return cls(Counts(*rows.sum(axis=0).tolist()), int((~rows[:, 1:].any(axis=1)).sum()))


@dataclass(frozen=True)
class Change:
    """A word as the list, the old patterns and the new ones break it."""

    outcome: Outcome
    listed: str
    old: str
    new: str
    breaks_lost: int
    breaks_gained: int


@dataclass(frozen=True)
class Diff:
    old: Score
    new: Score
    difference: Difference
    changes: tuple[Change, ...]  # in the list's order


def diff(
    old: PatternFile,
    new: PatternFile,
    words: WordList,
    margins: Margins,
    beta: float = DEFAULT_BETA,
) -> Diff:
    old_rows, new_rows = word_counts(old, words, margins), word_counts(new, words, margins)
    differing = old.breaks(words, margins) != new.breaks(words, margins)
    changed = words.take(np.logical_or.reduceat(differing, words.edges[:-1]))
    masks = (
        changed.breaks & margins.allowed_gaps(changed.edges),
        old.breaks(changed, margins),
        new.breaks(changed, margins),
    )
    changes = map(_change, changed.plain(), *(word_breaks(changed, mask) for mask in masks))
    difference = paired_bootstrap(old_rows, new_rows, beta)
    return Diff(Score.of(old_rows), Score.of(new_rows), difference, tuple(changes))


def _change(
    word: str, listed: tuple[int, ...], old: tuple[int, ...], new: tuple[int, ...]
) -> Change:
    return Change(
        {old: Outcome.BROKEN, new: Outcome.FIXED}.get(listed, Outcome.CHANGED),
        with_marks(word, listed),
        with_marks(word, old),
        with_marks(word, new),
        len(set(old) - set(new)),
        len(set(new) - set(old)),
    )
