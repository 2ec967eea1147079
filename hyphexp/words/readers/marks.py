"""Finding which characters mark a list's breaks, and turning them all into `-`."""

import re
from collections import Counter

from hyphexp.words.characters import describe
from hyphexp.words.readers.entries import Entries, Source

# Keyboards, word processors and web pages turn one of these into another.
HYPHENS = "-\u2010\u2011\u2012\u2013\u2212\u058a\uff0d"
USUAL_MARKS = HYPHENS + "\u00ad\u2027·•∙=*|"
# In a smaller share of the lines than this, an oddity is a stray and not the file's notation.
NOTATION_SHARE = 0.01
# A title or a line of another format may hold any marks. It is rejected later, for a better reason.
_NO_WORD = re.compile(r'[\s;,"{}]')
_REAL_HYPHEN = "\n"  # no entry holds one


def unify_marks(entries: Entries, source: Source) -> None:
    """A hyphen that marks no break is a real one, and parts two words."""
    text = "\0".join(entries.words).replace("\\-", "-").replace("&shy;", "\xad")
    marks = source.options.marks
    if not marks or "-" in marks:
        for hyphen in HYPHENS[1:]:
            text = text.replace(hyphen, "-")
    strays: dict[int, str] = {}
    if not marks:
        letters = source.translate.alphabet.letters if source.translate else ""
        marks = "".join(mark for mark in USUAL_MARKS if mark in text and mark not in letters)
        if len(marks) > 1:
            strays = _mixed_lines(text.split("\0"), marks, entries, source)
    replacements = dict.fromkeys(HYPHENS, _REAL_HYPHEN) | dict.fromkeys(marks, "-")
    if any(old in text for old, new in replacements.items() if old != new):
        text = text.translate(str.maketrans(replacements))
    entries.words = text.split("\0") if entries.words else []
    entries.drop(strays)
    if _REAL_HYPHEN in text:
        rows = list(zip(entries.words, entries.lines, entries.weights, strict=True))
        entries.words, entries.lines, entries.weights = [], [], []
        for word, line, weight in rows:
            for part in filter(None, word.split(_REAL_HYPHEN)):
                entries.add(part, line, weight)


def _mixed_lines(words: list[str], marks: str, entries: Entries, source: Source) -> dict[int, str]:
    """Two marks in one word may both be breaks, or one a hyphen or a letter: never guess."""
    find_marks = re.compile(f"[{re.escape(marks)}]").findall
    used = {
        index: set(found)
        for index, word in enumerate(words)
        if not _NO_WORD.search(word) and (found := find_marks(word))
    }
    mixed = [index for index, found in used.items() if len(found) > 1]
    if not mixed:
        return {}
    counts = Counter(mark for found in used.values() for mark in found)
    usual = max(marks, key=counts.__getitem__)
    doubtful = {mark for index in mixed for mark in used[index]} - {usual}
    strays = {index: min(found & doubtful) for index, found in used.items() if found & doubtful}
    if len(strays) > max(1, NOTATION_SHARE * len(words)):
        first, second, *_ = sorted(used[mixed[0]], key=lambda mark: (-counts[mark], mark))
        raise source.error(
            entries.lines[mixed[0]],
            f"{words[mixed[0]]!r} holds both {describe(first)} and {describe(second)}. Say which "
            f"mark breaks with dataset.marks (--marks): {first!r}, {second!r} or "
            f"{first + second!r}. A hyphen that is not named is read as a real one.",
        )
    return {
        index: f"holds {describe(mark)} in a list marked with {usual!r}; see dataset.marks"
        for index, mark in strays.items()
    }
