"""The faults of a word list that can be seen without training on it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hyphexp.datasets.load import Dataset
from hyphexp.words.characters import APOSTROPHES, describe
from hyphexp.words.cleaning import choose_distinct, word_keys
from hyphexp.words.languages import has_frequencies, letter_shares
from hyphexp.words.readers.entries import IS_HEADING
from hyphexp.words.wordlist import WordList

CHECKS = ("missing-letter", "apostrophe", "script", "stray", "double-mark", "conflict")
# A letter is missed if it is this common in the language, and the list should hold this many.
_COMMON_LETTER_SHARE = 5e-4
_EXPECTED_OCCURRENCES = 20
_EAST_ASIAN = ("Cjk", "Hiragana", "Katakana", "Hangul", "Bopomofo")


@dataclass(frozen=True)
class Finding:
    check: str
    line: int | None  # None if it concerns the whole list
    word: str
    message: str


def find_faults(dataset: Dataset) -> list[Finding]:
    """The findings, in the order of `CHECKS` and then by line."""
    words = dataset.words
    marked = words.marked()
    occurrences = np.bincount(words.text, minlength=len(words.alphabet) + 1)[1:].tolist()
    counts = +Counter(dict(zip(words.alphabet.letters, occurrences, strict=True)))
    language = dataset.language
    shares = letter_shares(language) if language and has_frequencies(language) else {}
    findings = [
        *_missing_letters(counts, shares),
        *_apostrophes(words, marked, counts),
        *_other_scripts(words, marked, counts),
        *_strays(words, marked, counts, shares),
    ]
    for line in dataset.rejected:
        if not line.reason.startswith(IS_HEADING):
            findings.append(Finding("stray", line.line, line.text, line.reason))
    for index in np.flatnonzero(np.isin(words.lines, dataset.doubled_marks)).tolist():
        message = "has two marks in a row (--), read as one break; is a letter or a hyphen lost?"
        findings.append(Finding("double-mark", int(words.lines[index]), marked[index], message))
    for conflict in choose_distinct(words, word_keys(words))[1]:
        message = f"line {conflict.kept_line} has {conflict.kept}"
        findings.append(Finding("conflict", conflict.dropped_line, conflict.dropped, message))
    return sorted(findings, key=lambda finding: (CHECKS.index(finding.check), finding.line or 0))


def _missing_letters(counts: Counter[str], shares: dict[str, float]) -> Iterator[Finding]:
    least = max(_COMMON_LETTER_SHARE, _EXPECTED_OCCURRENCES / counts.total())
    for letter, share in sorted(shares.items(), key=lambda item: -item[1]):
        if share >= least and letter not in counts and letter not in APOSTROPHES:
            message = f"no word holds {describe(letter)}, which is {share:.2%} of running text"
            yield Finding("missing-letter", None, letter, message)


def _apostrophes(words: WordList, marked: list[str], counts: Counter[str]) -> Iterator[Finding]:
    usual, *others = sorted(APOSTROPHES, key=lambda mark: -counts[mark])
    for other in filter(counts.get, others):
        for line, word, _ in _matching(words, marked, other):
            message = f"holds {describe(other)}; the list also uses {describe(usual)}"
            yield Finding("apostrophe", line, word, message)


def _script(letter: str) -> str | None:
    """A letter's Unicode name starts with its script."""
    letter = unicodedata.normalize("NFKC", letter)[0]
    if unicodedata.category(letter) not in ("Ll", "Lu", "Lt", "Lo"):
        return None
    script = unicodedata.name(letter, "").partition(" ")[0].title()
    return "East Asian" if script in _EAST_ASIAN else script or None


def _other_scripts(words: WordList, marked: list[str], counts: Counter[str]) -> Iterator[Finding]:
    scripts = {letter: script for letter in counts if (script := _script(letter))}
    totals: Counter[str] = Counter()
    for letter, script in scripts.items():
        totals[script] += counts[letter]
    for script, _ in totals.most_common()[1:]:
        main = max(totals, key=totals.__getitem__)
        letters = "".join(letter for letter in scripts if scripts[letter] == script)
        for line, word, found in _matching(words, marked, f"[{letters}]"):
            message = f"holds the {script} letter {describe(found)} in a {main} list"
            yield Finding("script", line, word, message)


def _strays(
    words: WordList, marked: list[str], counts: Counter[str], shares: dict[str, float]
) -> Iterator[Finding]:
    """Characters that the readers accept as letters, where they are none."""
    messages = {}
    if combining := "".join(mark for mark in counts if unicodedata.category(mark) == "Mn"):
        messages[f"(?:^|-)[{combining}]"] = "has a combining mark with no letter before it"
    if "\u0307" in counts:
        messages["i\u0307"] = "has i with a combining dot: İ was lower-cased without its language"
    for sign in counts:
        is_foreign = shares and sign not in shares and not sign.isalpha()
        if is_foreign and sign not in APOSTROPHES + "\u0307":
            messages[re.escape(sign)] = f"holds {describe(sign)}, which the language does not use"
    for pattern, message in messages.items():
        for line, word, _ in _matching(words, marked, pattern):
            yield Finding("stray", line, word, message)


def _matching(words: WordList, marked: list[str], pattern: str) -> Iterator[tuple[int, str, str]]:
    """The line, the word and the first match, for each word that has one."""
    for index, found in enumerate(map(re.compile(pattern).search, marked)):
        if found:
            yield int(words.lines[index]), marked[index], found[0]
