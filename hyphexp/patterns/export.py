"""Pattern files out, with the exceptions that make a list's words right in each format."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from hyphexp.errors import UserError
from hyphexp.files import replacing
from hyphexp.patterns.formats.base import Format, Header, PatternTable, Shipment
from hyphexp.patterns.formats.dic import Dic
from hyphexp.patterns.formats.tex import Tex
from hyphexp.patterns.formats.web import Hyphen, Hypher
from hyphexp.patterns.matcher import Matcher
from hyphexp.patterns.patternfile import Exceptions, PatternFile, word_breaks
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.probes import is_unmerged, pack
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import Margins, WordList

FORMATS = {target.name: target for target in (Tex(), Dic(), Hypher(), Hyphen())}

_TAG = re.compile(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8}){0,6}")
_FORBID, _FORCE = 8, 9


@dataclass(frozen=True)
class Target:
    """What one format got."""

    format: str
    paths: tuple[Path, ...]
    margins: Margins  # those that its consumers keep
    exceptions: int
    unheld: Mapping[str, str]  # each word that it cannot get right, and why
    dropped: tuple[str, ...]  # patterns that it cannot take


@dataclass(frozen=True)
class Export:
    targets: tuple[Target, ...]
    patterns: PatternSet
    margins: Margins
    words: Exceptions  # every word whose breaks are known: the list's and the file's exceptions
    ambiguous: tuple[str, ...]  # words that the list breaks in two ways, left to the patterns
    revives_patterns: bool  # they came from a .dic in which libhyphen skips some


def export(
    patterns: PatternFile | PatternSet,
    directory: str | Path,
    formats: str | Iterable[str] = "all",
    *,
    language: str | None = None,
    words: WordList | None = None,
    left: int | None = None,
    right: int | None = None,
    licence: str | None = None,
    credit: str | None = None,
    authors: Iterable[str] = (),
    language_name: str | None = None,
    keep: Iterable[Path] = (),
) -> Export:
    """Write the patterns as `tex`, `dic`, `hypher`, `hyphen` or `all`: every file, or none.

    With `words`, each word that the patterns break wrongly ships as an exception. The language,
    margins, licence and credit are by default those of the patterns' file. That file, and those in
    `keep`, are never overwritten.
    """
    if Path(directory).is_file():
        raise UserError(f"{directory} is a file. Name a folder to export to.")
    file = PatternFile.of(patterns)
    margins = file.choose_margins(left, right)
    tag = _checked_tag(language or file.provenance.language)
    provenance = replace(
        file.provenance,
        licence=licence or file.provenance.licence,
        credit=credit or file.provenance.credit,
    )
    known = {
        word: tuple(gap for gap in breaks if margins.left <= gap <= len(word) - margins.right)
        for word, breaks in file.exceptions.items()
    }
    ambiguous: tuple[str, ...] = ()
    if words is not None:
        listed, ambiguous = _listed_breaks(words, margins)
        known |= listed
        origin = f"Exceptions from the list with hash {words.content_hash}"
        provenance = replace(provenance, history=(*provenance.history, origin))
    header = Header(tag, language_name or tag, tuple(authors), provenance)

    targets: list[Target] = []
    texts: dict[Path, str] = {}
    for target in _chosen(formats):
        shipment, report = _fit(target, file, known, margins, header)
        files = {Path(directory, name): text for name, text in target.write(shipment).items()}
        texts |= files
        targets.append(replace(report, paths=tuple(files)))
    _write_all(texts, [Path(file.source), *keep])
    return Export(tuple(targets), file.patterns, margins, known, ambiguous, is_unmerged(file))


def _checked_tag(tag: str | None) -> str:
    if not tag:
        raise UserError("The patterns do not name their language. Give a tag: --language cs.")
    if not _TAG.fullmatch(tag):
        raise UserError(f"{tag!r} is not a language tag, such as cs or en-GB.")
    return tag


def _chosen(formats: str | Iterable[str]) -> list[Format]:
    names = {formats} if isinstance(formats, str) else set(formats)
    if unknown := names - {*FORMATS, "all"}:
        raise UserError(f"{min(unknown)!r} is not a format. Choose {', '.join(FORMATS)} or all.")
    return [target for name, target in FORMATS.items() if names & {name, "all"}]


def _listed_breaks(words: WordList, margins: Margins) -> tuple[Exceptions, tuple[str, ...]]:
    """The breaks of each word that the list is sure of, and the other words."""
    # LuaTeX and both npm packages apply no margins to an exception.
    wanted = word_breaks(words, words.breaks & margins.allowed_gaps(words.edges))
    listed: dict[str, tuple[int, ...]] = {}
    ambiguous = {
        word
        for word, breaks in zip(words.plain(), wanted, strict=True)
        if listed.setdefault(word, breaks) != breaks
    }
    for word in ambiguous:
        del listed[word]
    return listed, tuple(sorted(ambiguous))


def _fit(
    target: Format, file: PatternFile, known: Exceptions, margins: Margins, header: Header
) -> tuple[Shipment, Target]:
    """Make the known words right within a format's limits, and say what would not go in."""
    table = {}
    for letters, values in file.patterns.items():
        # A value outside a dot means nothing, and some consumers misplace it.
        values[0] *= letters[0] != chr(EDGE)
        values[-1] *= letters[-1] != chr(EDGE)
        if any(values):
            table[letters] = values
    dropped = {
        letters: values
        for letters, values in table.items()
        if target.foreign.search(letters) or not target.fits(letters, table)
    }
    table = {letters: values for letters, values in table.items() if letters not in dropped}
    unheld = {
        word: f"{found[0]!r} cannot be a letter there"
        for word in known
        if (found := target.foreign.search(word))
    }
    held = [word for word in known if word not in unheld]
    wrong = _wrong_words(table, held, known, target.margins(margins))

    # Words that a pattern's 9 breaks wrongly go first, for only a listed exception can mend them.
    listable = sorted(filter(target.can_list, wrong), key=lambda word: _FORCE not in wrong[word])
    listed = set(listable[: target.max_exceptions])
    for word in wrong.keys() - listed:
        if reason := _add_whole_word(target, table, word, known[word], wrong[word], margins):
            unheld[word] = reason

    alphabet = set("".join([*table, *held])) - {chr(EDGE)}
    exceptions = {word: known[word] for word in sorted(listed)}
    shipment = Shipment(
        header, dict(sorted(table.items())), exceptions, margins, frozenset(alphabet)
    )
    report = Target(
        target.name,
        (),
        target.margins(margins),
        len(wrong.keys() - unheld),
        dict(sorted(unheld.items())),
        tuple(PatternSet.packed(dropped).text().splitlines()),
    )
    return shipment, report


def _wrong_words(
    patterns: PatternTable, words: list[str], known: Exceptions, margins: Margins
) -> dict[str, list[int]]:
    """The words that the patterns break otherwise, each with the value before each letter."""
    packed = pack(words)
    values = Matcher(PatternSet.packed(patterns)).values(packed.code_points)
    found = word_breaks(packed, values & 1 & margins.allowed_gaps(packed.edges))
    return {
        word: values[edge + 1 : edge + 1 + len(word)].tolist()
        for word, breaks, edge in zip(words, found, packed.edges.tolist(), strict=False)
        if breaks != known[word]
    }


def _add_whole_word(
    target: Format,
    patterns: dict[str, list[int]],
    word: str,
    breaks: tuple[int, ...],
    values: list[int],
    margins: Margins,
) -> str | None:
    """Mend a word's wrong gaps with a pattern that matches it alone, or say why none can."""
    letters = chr(EDGE) + word + chr(EDGE)
    mended = list(patterns.get(letters) or [0] * (len(letters) + 1))
    for gap in range(margins.left, len(word) - margins.right + 1):
        if values[gap] % 2 != (gap in breaks):
            if values[gap] == _FORCE:
                return f"a pattern breaks it with a {_FORCE}, which no other can overrule"
            mended[gap + 1] = _FORCE if gap in breaks else _FORBID
    trial = ChainMap({letters: mended}, patterns)
    if not target.fits(letters, trial):
        return target.length_limit
    patterns[letters] = mended
    return None


def _write_all(texts: Mapping[Path, str], inputs: list[Path]) -> None:
    for path in texts:
        if path.is_dir():
            raise UserError(f"Cannot write {path}: it is a folder.")
        if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
            raise UserError(
                f"{path} is an input, and is never overwritten. Export to another folder."
            )
    # No file takes its place until all are written.
    with ExitStack() as stack:
        for path, text in texts.items():
            stack.enter_context(replacing(path)).write_bytes(text.encode())
