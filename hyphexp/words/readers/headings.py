"""Telling a heading from a list's first word. A title of several words fails as any phrase does."""

import re

from hyphexp.words.readers.entries import IS_HEADING, Entries
from hyphexp.words.readers.marks import USUAL_MARKS

# The words that head a column of hyphenated forms, or of plain ones.
HEADING = re.compile(
    r"(?i)(plain|head)?[ _]?(word|lemma|form)s?|word[ _-]?list|(word[ _-])?"
    r"(hyphenat(ed|ions?)|syllab(les|ified|ification)|breaks)([ _-](word|form)s?)?"
)
# So many rows show what a list's rows are like.
FEW_ROWS = 6
_MARK = re.compile(f"[{re.escape(USUAL_MARKS)}]")


def drop_heading(entries: Entries) -> None:
    words, lines = entries.words, entries.lines
    first = next((index for index, word in enumerate(words[:10]) if " " not in word), len(words))
    if first + 1 >= len(words):
        return
    word, after = words[first], lines[first + 1 : first + 3]
    underlined = not words[first + 1].strip("-=")
    stands_apart = after[0] > lines[first] + 1 and after[-1] == after[0] + 1
    is_title = word.isalpha() and word[0].isupper()
    if underlined and word[:1].isupper():
        entries.drop(dict.fromkeys((first, first + 1), IS_HEADING))
    elif HEADING.fullmatch(word) or (
        is_title and (stands_apart or _are_small_and_marked(words[first + 1 :]))
    ):
        entries.drop({first: IS_HEADING})


def _are_small_and_marked(words: list[str]) -> bool:
    """Above such words, one with a capital and no break is a heading, in whatever language."""
    sample = words[:: len(words) // 1000 + 1]
    return (
        len(words) >= FEW_ROWS
        and 2 * sum(bool(_MARK.search(word)) for word in sample) > len(sample)
        and "".join(words).islower()
    )
