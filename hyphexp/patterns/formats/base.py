"""What every export format is given, and what it must say of its limits."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hyphexp.patterns.patternfile import Exceptions
from hyphexp.patterns.provenance import Provenance
from hyphexp.words.wordlist import Margins

# The values of each pattern by its letters, with "\0" as the edge.
PatternTable = Mapping[str, Sequence[int]]

NOTICE = "Exported by hyphexp."
NOT_STATED = "Not stated"


@dataclass(frozen=True)
class Header:
    language: str
    language_name: str
    authors: tuple[str, ...]
    provenance: Provenance

    @property
    def title(self) -> str:
        return f"Hyphenation patterns for {self.language_name}"

    def lines(self) -> list[str]:
        """The header as comments, none of which can end its line early."""
        lines = [
            self.title,
            NOTICE,
            *(f"Author: {author}" for author in self.authors),
            f"Licence: {self.provenance.licence or NOT_STATED}",
            f"Credit: {self.provenance.credit or NOT_STATED}",
            *self.provenance.history,
        ]
        return list(map(one_line, lines))


@dataclass(frozen=True)
class Shipment:
    """The content of one format's files, all of it within that format's limits."""

    header: Header
    patterns: PatternTable
    exceptions: Exceptions
    margins: Margins
    letters: frozenset[str]  # of the patterns and of the word list


class Format(ABC):
    name: str
    foreign: re.Pattern[str]  # characters that can stand in neither a word nor a pattern
    word_ends = ""  # foreign ones at which the consumer parts a word, and breaks each piece
    max_exceptions: int | None = None  # further ones ship as whole-word patterns
    length_limit = ""  # why `fits` says no

    @abstractmethod
    def write(self, shipment: Shipment) -> dict[str, str]:
        """The text of each file by its name, the one that programs load first."""

    def margins(self, wanted: Margins) -> Margins:
        """The margins that the format's consumers will really keep."""
        return wanted

    def can_list(self, word: str) -> bool:
        """Whether the word can be an exception, rather than a whole-word pattern."""
        return True

    def fits(self, letters: str, patterns: PatternTable) -> bool:
        """Whether the pattern with these letters is short enough."""
        return True


def one_line(text: str) -> str:
    return " ".join(re.sub(r"[\0-\x1f\x7f-\x9f]", " ", text).split())
