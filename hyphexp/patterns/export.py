"""Pattern files out, with the exceptions that make a list's words right in each format."""

import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from hyphexp.errors import UserError
from hyphexp.files import refuse_to_overwrite, replacing
from hyphexp.patterns.fitting import Target, fit
from hyphexp.patterns.formats.base import Format, Header
from hyphexp.patterns.formats.dic import Dic
from hyphexp.patterns.formats.tex import Tex
from hyphexp.patterns.formats.web import Hyphen, Hypher
from hyphexp.patterns.patternfile import Exceptions, PatternFile, word_breaks
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.probes import is_unmerged
from hyphexp.words.wordlist import Margins, WordList

FORMATS = {target.name: target for target in (Tex(), Dic(), Hypher(), Hyphen())}

_TAG = re.compile(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8}){0,6}")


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
        shipment, report = fit(target, file, known, margins, header)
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


def _write_all(texts: Mapping[Path, str], inputs: list[Path]) -> None:
    for path in texts:
        refuse_to_overwrite(path, inputs)
    # No file takes its place until all are written.
    with ExitStack() as stack:
        for path, text in texts.items():
            stack.enter_context(replacing(path)).write_bytes(text.encode())
