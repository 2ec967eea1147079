"""TeX, as the hyph-utf8 package keeps it: `hyph-TAG.tex`, `.pat.txt` and `.hyp.txt`."""

import re
import unicodedata
from dataclasses import asdict
from itertools import takewhile
from typing import Any

from hyphexp.errors import UserError
from hyphexp.patterns.formats.base import (
    NOT_STATED,
    NOTICE,
    Format,
    PatternTable,
    Shipment,
    one_line,
)
from hyphexp.patterns.formats.plain import read_exceptions, read_plain
from hyphexp.patterns.patternfile import PatternFile, with_marks
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.provenance import Provenance
from hyphexp.words.characters import with_newlines
from hyphexp.words.wordlist import Margins

_END_OF_HEADER = "=" * 42
_XETEX_LETTERS = 63


def is_tex(text: str) -> bool:
    return bool(re.search(r"\\(patterns|hyphenation|input)\b", re.sub(r"%[^\r\n]*", "", text)))


def read_tex(text: str, source: str) -> PatternFile:
    text = with_newlines(text)
    provenance, margins = read_header(text, source)
    code = re.sub(r"(?<!\\)%.*", "", text)
    # An `\endinput` before the patterns, or inside a line, is a guard against loading twice.
    start = max(code.find("\\patterns"), 0)
    if end := re.compile(r"^\\endinput\s*$", re.MULTILINE).search(code, start):
        code = code[: end.start()]
    stated = dict(re.findall(r"\\(left|right)hyphenmin\s*=?\s*([1-9][0-9]?)\b", code))
    if stated and not margins:
        margins = Margins(**{side: int(number) for side, number in stated.items()})
    if found := re.search(r"\\input\b *([^\s\\]*)", code):
        raise UserError(
            f"{source} loads another file, {found[1]}. Name the file of patterns itself."
        )
    language = provenance.language
    patterns = read_plain(_argument("patterns", code, source), source, language, in_braces=True)
    words = read_exceptions(_argument("hyphenation", code, source), source, language)
    return PatternFile(patterns, words, margins, provenance, source)


def _argument(command: str, code: str, source: str) -> str:
    """All that a command is given in braces, each word on the line where it stood."""
    kept, end = [], 0
    for found in re.finditer(rf"\\{command}\s*\{{([^}}]*)(\}}?)", code):
        if not found[2]:
            raise UserError(f"{source}: \\{command} has no closing brace. Is the file cut short?")
        kept += ["\n" * code.count("\n", end, found.start(1)), found[1], " "]
        end = found.end()
    return "".join(kept)


def read_header(text: str, source: str) -> tuple[Provenance, Margins | None]:
    """The opening comments: hyph-utf8's YAML, or free text, which may hold a licence to keep."""
    lines = filter(str.strip, text.splitlines())
    comments = [line[1:] for line in takewhile(lambda line: line[0] == "%", map(str.strip, lines))]
    header = "\n".join(takewhile(lambda line: _END_OF_HEADER not in line, comments))
    if not re.search(r"^ ?hyphenmins:", header, re.MULTILINE | re.IGNORECASE):
        return Provenance(history=tuple(filter(str.strip, comments))), None
    import yaml

    try:
        # Every value stays text: YAML would read Norwegian's tag, `no`, as false.
        fields = yaml.load(header, yaml.BaseLoader)
        stated = fields["hyphenmins"].get("typesetting") or fields["hyphenmins"]["generation"]
        provenance = Provenance(
            fields.get("language", {}).get("tag"),
            _as_text(fields.get("licence")),
            _as_text(fields.get("copyright")),
            history=tuple(_as_text(fields.get("source"), "\n").splitlines()),
        )
        return provenance, Margins(int(stated["left"]), int(stated["right"]))
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{source}: cannot read the margins from the YAML header ({one_line(str(error))}). "
            "Mend the header, or remove it and give the margins yourself."
        ) from error


def _as_text(value: Any, separator: str = "; ") -> str:
    if isinstance(value, dict):
        value = list(value.values())
    return separator.join(map(_as_text, value)) if isinstance(value, list) else value or ""


def needs_lccode(letter: str) -> bool:
    """Unicode formats give a lower-case code to letters and marks, but not to an apostrophe."""
    return unicodedata.category(letter)[0] not in "LM"


class Tex(Format):
    name = "tex"
    foreign = re.compile(r'[-=\\{}%#$&^_~,;"\s0-9.\x01-\x1f\x7f]')
    # XeTeX has room for 8,191, which all the languages of a format share.
    max_exceptions = 4_000
    length_limit = f"XeTeX looks at no more than {_XETEX_LETTERS} letters"

    def can_list(self, word: str) -> bool:
        return len(word) <= _XETEX_LETTERS

    def fits(self, letters: str, patterns: PatternTable) -> bool:
        return len(letters) <= _XETEX_LETTERS

    def write(self, shipment: Shipment) -> dict[str, str]:
        patterns = PatternSet.packed(shipment.patterns)
        words = "".join(with_marks(*entry) + "\n" for entry in shipment.exceptions.items())
        letters = set(patterns.distinct_letters).union(*shipment.exceptions, shipment.letters)
        codes = sorted(ord(letter) for letter in letters if needs_lccode(letter))
        text = _header(shipment)
        text += "".join(f'\\lccode"{code:X}="{code:X}\n' for code in codes)
        text += f"\\patterns{{\n{patterns.text()}}}\n"
        if words:
            text += f"\\hyphenation{{\n{words}}}\n"
        stem = f"hyph-{shipment.header.language.replace('_', '-').lower()}"
        return {f"{stem}.tex": text, f"{stem}.pat.txt": patterns.text(), f"{stem}.hyp.txt": words}


def _header(shipment: Shipment) -> str:
    import yaml

    header, provenance = shipment.header, shipment.header.provenance
    credit = one_line(provenance.credit or NOT_STATED)
    fields = {
        "title": one_line(header.title),
        "copyright": credit,
        "notice": NOTICE,
        "language": {"name": one_line(header.language_name), "tag": header.language},
        "authors": [{"name": one_line(name)} for name in header.authors or [credit]],
        "licence": {"name": one_line(provenance.licence or NOT_STATED)},
        "hyphenmins": {use: asdict(shipment.margins) for use in ("generation", "typesetting")},
    }
    lines = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=96).splitlines()
    if history := [line for line in map(one_line, provenance.history) if line]:
        # A row of equals signs would end the header.
        lines += ["source: |", *(f"  {re.sub('={4,}', '===', line)}" for line in history)]
    return "".join(f"% {line}\n" for line in [*lines, _END_OF_HEADER])
