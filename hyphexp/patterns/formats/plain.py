"""Patterns and exceptions as bare words: patgen's output, and the inside of TeX's braces."""

import re
from collections.abc import Iterator
from itertools import accumulate

from hyphexp.errors import UserError
from hyphexp.patterns.patternfile import Exceptions
from hyphexp.patterns.patternset import PatternSet, checked
from hyphexp.words.characters import with_newlines
from hyphexp.words.languages import lower_case

_NOT_A_LETTER = re.compile(r'[\\{},;"]|\^\^')
_DIGIT = re.compile("[0-9]")


def read_plain(
    text: str, source: str, language: str | None = None, in_braces: bool = False
) -> PatternSet:
    """Patterns divided by white space. As in TeX, capitals count as small letters.

    In the braces of `\\patterns` there is no title to tell from patterns that have no digit.
    """
    written: list[str] = []
    for number, words in _lines(text, source, language):
        try:
            if not in_braces and len(words) > 1 and _is_prose(words):
                raise UserError("this is text, not patterns. Start a comment with %.")
            written += map(checked, words)
        except UserError as error:
            raise UserError(f"{source}, line {number}: {error}") from error
    items = list(PatternSet.as_written(written).items())
    usual = sum(any(values) and "-" not in letters for letters, values in items)
    if 4 * usual < len(items) and any("-" in letters for letters, _ in items):
        raise UserError(
            f"{source} looks like a word list, not patterns such as .hy3ph. "
            f"To make patterns from it, run: hyphexp dataset=file dataset.path={source}"
        )
    return PatternSet.from_items(items)


def read_exceptions(text: str, source: str, language: str | None = None) -> Exceptions:
    """Words such as `ta-ble`, divided by white space. As in TeX, a later one wins."""
    exceptions = {}
    for number, words in _lines(text, source, language):
        for word in words:
            if re.search(r"[0-9.=\0]", word) or not word.strip("-"):
                raise UserError(
                    f"{source}, line {number}: {word!r} is not an exception: "
                    "write letters, with - at each break."
                )
            parts = [part for part in word.split("-") if part]
            exceptions["".join(parts)] = tuple(accumulate(map(len, parts[:-1])))
    return exceptions


def _is_prose(words: list[str]) -> bool:
    """A pattern may lack digits, but hardly half the patterns of a line."""
    return 2 * sum(not _DIGIT.search(word) for word in words) >= len(words)


def _lines(text: str, source: str, language: str | None) -> Iterator[tuple[int, list[str]]]:
    text = re.sub("[%#].*", "", with_newlines(text))
    if found := _NOT_A_LETTER.search(text):
        number = text.count("\n", 0, found.start()) + 1
        raise UserError(
            f"{source}, line {number}: {found[0]} is not a letter. "
            "Divide words by spaces or lines, and write each letter as itself, with no TeX macro."
        )
    for number, line in enumerate(lower_case(text, language).split("\n"), 1):
        if words := line.split():
            yield number, words
