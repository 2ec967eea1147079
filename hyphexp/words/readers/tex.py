r"""TeX's exceptions: the words inside each `\hyphenation{...}`."""

import re

from hyphexp.errors import UserError
from hyphexp.words.readers.entries import Entries, Source

_OPENING = re.compile(r"\\(?:hyphenation|babelhyphenation(?:\[[^]]*\])?)\s*\{")


def parse_tex(source: Source) -> Entries:
    text = "\n".join(re.sub(r"(?<!\\)%.*", "", line) for line in source.lines())
    if not _OPENING.search(text):
        raise UserError(
            rf"{source.path} holds no \hyphenation{{...}}. For a word a line, set "
            "dataset.format=plain."
        )
    entries = Entries()
    line, position = 1, 0
    while opening := _OPENING.search(text, position):
        line += text.count("\n", position, opening.end())
        position = _closing_brace(text, opening.end())
        if position < 0:
            raise source.error(line, r"this \hyphenation{ is never closed.")
        first = line
        for line, words in enumerate(text[opening.end() : position].split("\n"), first):
            # LuaTeX writes a real hyphen as `=`.
            for word in words.replace("=", " ").split():
                entries.add(word.strip("-"), line)
    return entries


def _closing_brace(text: str, start: int) -> int:
    depth = 1
    for brace in re.compile("[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return -1
