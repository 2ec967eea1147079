"""Making a list's words right within the limits of one format."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hyphexp.patterns.formats.base import Format, Header, PatternTable, Shipment
from hyphexp.patterns.matcher import Matcher
from hyphexp.patterns.patternfile import Exceptions, PatternFile, word_breaks
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.probes import pack
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import Margins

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
    pieces: frozenset[str]  # of words that its consumer parts; they break as their words do


def fit(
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
    held = {word: breaks for word, breaks in known.items() if not target.foreign.search(word)}
    unheld, pieces = {}, set()
    for word, breaks in known.items():
        if found := target.foreign.search(word):
            parted = _pieces(target, word, breaks, held, target.margins(margins))
            if not parted:
                unheld[word] = f"{found[0]!r} cannot be a letter there"
            pieces |= parted.keys() - held.keys()
            held |= parted
    wrong = _wrong_words(table, held, target.margins(margins))

    # Words that a pattern's 9 breaks wrongly go first, for only a listed exception can mend them.
    listable = sorted(filter(target.can_list, wrong), key=lambda word: _FORCE not in wrong[word])
    listed = set(listable[: target.max_exceptions])
    for word in wrong.keys() - listed:
        if reason := _add_whole_word(target, table, word, held[word], wrong[word], margins):
            unheld[word] = reason

    alphabet = set("".join([*table, *held])) - {chr(EDGE)}
    exceptions = {word: held[word] for word in sorted(listed)}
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
        frozenset(pieces),
    )
    return shipment, report


def _pieces(
    target: Format, word: str, breaks: tuple[int, ...], held: Exceptions, margins: Margins
) -> Exceptions:
    """The pieces whose breaks make a word right where the consumer parts it, if there are such.

    A piece may be a word too, so it keeps the margins, and never overrules a word that is held.
    """
    pieces: dict[str, tuple[int, ...]] = {}
    start = placed = 0
    for piece in word.translate(dict.fromkeys(map(ord, target.word_ends), " ")).split(" "):
        inside = range(margins.left, len(piece) - margins.right + 1)
        gaps = tuple(gap - start for gap in breaks if gap - start in inside)
        if target.foreign.search(piece) or pieces.setdefault(piece, held.get(piece, gaps)) != gaps:
            return {}
        start, placed = start + len(piece) + 1, placed + len(gaps)
    return {piece: gaps for piece, gaps in pieces.items() if piece} if placed == len(breaks) else {}


def _wrong_words(
    patterns: PatternTable, known: Exceptions, margins: Margins
) -> dict[str, list[int]]:
    """The words that the patterns break otherwise, each with the value before each letter."""
    words = list(known)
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
