"""Word-list files in."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hyphexp.errors import UserError
from hyphexp.files import read_text
from hyphexp.words.alphabet import to_code_points
from hyphexp.words.wordlist import WordList


@dataclass(frozen=True)
class RejectedLine:
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Reading:
    words: WordList
    rejected: tuple[RejectedLine, ...] = ()


def read_words(path: Path, options: object = None, translate: object = None) -> Reading:
    text = unicodedata.normalize("NFC", read_text(path, remedy="Set dataset.encoding."))
    words, weights, lines = [], [], []
    for number, line in enumerate(text.split("\n"), 1):
        found = re.fullmatch(r"(\d*)(\S+)", line.strip(), re.ASCII)
        if found:
            words.append(found[2])
            weights.append(int(found[1] or 1))
            lines.append(number)
    if not words:
        raise UserError(f"{path} holds no words.")
    packed = WordList.from_marked([word.lower() for word in words], "-", weights, lines)
    written = to_code_points("\0".join(["", *words, ""]).replace("-", ""))
    return Reading(replace(packed, capitals=np.not_equal(written, packed.code_points)))
