"""What every engine takes and gives."""

import copy
import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

import numpy as np

from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.scoring import Counts, score
from hyphexp.words.wordlist import Margins, WordList

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Fold:
    """One training: the groups of words that it learns from, and those that it is scored on."""

    train: frozenset[int]
    test: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Split:
    groups: np.ndarray  # the group of each word, from 0
    folds: tuple[Fold, ...]

    @classmethod
    def whole(cls, words: WordList) -> "Split":
        """A single training on every word."""
        return cls(np.zeros(len(words), np.int32), (Fold(frozenset({0})),))

    def fingerprint(self) -> str:
        folds = [(sorted(fold.train), sorted(fold.test)) for fold in self.folds]
        return hashlib.sha256(self.groups.astype("<i4").tobytes() + str(folds).encode()).hexdigest()

    def mask(self, groups: frozenset[int]) -> np.ndarray:
        """Which words belong to these groups."""
        return np.isin(self.groups, list(groups))


@dataclass(frozen=True)
class LevelReport:
    """The state after a level, as patgen prints it."""

    level: int
    accepted: int  # pairs of (letters, gap), which can outnumber the patterns
    train: Counts  # weighted


@dataclass(frozen=True)
class Training:
    patterns: PatternSet
    trie_nodes: int
    test: Counts
    levels: tuple[LevelReport, ...] = ()
    front: tuple["Training", ...] = ()  # other sizes from the same training, smallest first


class Engine(ABC, Generic[Settings]):
    """Learns patterns from one word list. `train` may be called from several threads at once."""

    def __init__(self, words: WordList, margins: Margins, threads: int = 1) -> None:
        self.words = words
        self.margins = margins
        self.threads = threads

    @abstractmethod
    def prepare(self, settings: Settings) -> None:
        """Refuse what cannot be trained, and build what trainings share. `train` calls it too."""

    @abstractmethod
    def train(self, settings: Settings, split: Split) -> list[Training]:
        """One result per fold. No fold's patterns depend on words outside its training groups."""

    def for_trials(self, threads: int) -> Self:
        """A twin that shares what has been prepared, and may keep work that trials repeat."""
        twin = copy.copy(self)
        twin.threads = threads
        return twin

    def _score(self, patterns: PatternSet, split: Split, fold: Fold) -> Counts:
        return score(patterns, self.words.take(split.mask(fold.test)), self.margins)
