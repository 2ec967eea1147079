"""What every format's parser gives: words with `-` at their breaks, not yet checked."""

import re
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

from hyphexp.errors import UserError
from hyphexp.files import read_text
from hyphexp.words.characters import with_newlines
from hyphexp.words.options import ReadOptions
from hyphexp.words.translate import Translate
from hyphexp.words.wordlist import MAX_WORDS, WordList

MAX_LINE_CHARACTERS = 10_000
ENCODING_REMEDY = "Name its encoding with dataset.encoding (--encoding), or save it as UTF-8."
IS_HEADING = "is a heading"
# A spreadsheet's `#NAME?` or `#N/A` is no comment: it stands where a word was lost.
COMMENT_SIGN = r"(?:#(?![A-ZÀ-ÞĀ-žЁ-Я/0]+[?!]|N/A)|%|//)"
# Byte-order marks inside files that were joined, and the signs that set the direction of writing.
_INVISIBLE = "\ufeff\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class RejectedLine:
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Reading:
    words: WordList
    rejected: tuple[RejectedLine, ...] = ()
    doubled_marks: tuple[int, ...] = ()  # the lines where a run of marks was read as one break


@dataclass(frozen=True)
class Source:
    """A file, and what the user said about it."""

    path: Path
    options: ReadOptions
    translate: Translate | None = None

    def error(self, line: int, message: str) -> UserError:
        return UserError(f"{self.path}, line {line}: {message}")

    def lines(self, encoding: str = "utf-8") -> list[str]:
        """The file's lines, within the limits."""
        remedy = ENCODING_REMEDY
        if not self.options.format and re.search("(?i)moby|mhyph", self.path.name):
            remedy += " For the Moby list, set dataset.format=moby."
        text = with_newlines(read_text(self.path, self.options.encoding or encoding, remedy))
        if (position := text.find("\0")) >= 0:
            line = text.count("\n", 0, position) + 1
            raise self.error(line, f"a zero byte, as in UTF-16 or no text at all. {remedy}")
        if text.count("\n", 0, -1) >= MAX_WORDS:
            raise UserError(f"{self.path} has over {MAX_WORDS:,} lines, the limit for a list.")
        for sign in _INVISIBLE:
            text = text.replace(sign, "")
        lines = text.split("\n")
        if (longest := max(map(len, lines))) > MAX_LINE_CHARACTERS:
            raise self.error(
                list(map(len, lines)).index(longest) + 1,
                f"{longest:,} characters; the limit for a line is {MAX_LINE_CHARACTERS:,}.",
            )
        return lines


@dataclass
class Entries:
    words: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    weights: list[int] = field(default_factory=list)
    rejected: list[RejectedLine] = field(default_factory=list)
    doubled_marks: list[int] = field(default_factory=list)
    file_lines: list[str] | None = None  # to quote a rejected line as it was written
    gap_digits: bool = False  # a digit inside a word weights its gap
    compose: bool = True  # bring the words to Unicode's NFC

    def add(self, word: str, line: int, weight: int = 1) -> None:
        self.words.append(word)
        self.lines.append(line)
        self.weights.append(weight)

    def reject(self, line: int, text: str, reason: str) -> None:
        if self.file_lines:
            text = self.file_lines[line - 1].strip()
        self.rejected.append(RejectedLine(line, text[:_SHOWN_CHARACTERS], reason))

    def drop(self, reasons: dict[int, str]) -> None:
        """Move the entries at these indices to the rejected lines."""
        if reasons:
            for index, reason in reasons.items():
                self.reject(self.lines[index], self.words[index], reason)
            kept = [True] * len(self.words)
            for index in reasons:
                kept[index] = False
            self.words = list(compress(self.words, kept))
            self.lines = list(compress(self.lines, kept))
            self.weights = list(compress(self.weights, kept))
