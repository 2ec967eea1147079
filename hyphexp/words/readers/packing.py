"""From any format's entries to a word list: composing, checking and lower-casing, all at once."""

import unicodedata
from dataclasses import replace

import numpy as np

from hyphexp.words.alphabet import EDGE, from_code_points, to_code_points
from hyphexp.words.characters import describe, is_letter
from hyphexp.words.languages import casing_language, lower_case
from hyphexp.words.readers.entries import Entries, Source
from hyphexp.words.wordlist import MAX_WEIGHT, Margins, WordList

_MARK, _ZERO, _NINE = map(ord, "-09")


def pack(entries: Entries, source: Source) -> WordList | None:
    """The entries that are words, if any. The others join `entries.rejected`."""
    if not entries.words:
        return None
    text = chr(EDGE).join(["", *entries.words, ""])
    written = to_code_points(unicodedata.normalize("NFC", text) if entries.compose else text)
    if np.count_nonzero(written == EDGE) > len(entries.words) + 1:
        reason = _reason(chr(EDGE), source)
        entries.drop({at: reason for at, word in enumerate(entries.words) if chr(EDGE) in word})
        return pack(entries, source)
    weights = np.array(entries.weights, np.int64)
    lines = np.array(entries.lines, np.int32)
    edges = np.flatnonzero(written == EDGE)
    if faults := _faults(written, edges, weights, entries, source):
        for index, reason in faults.items():
            entries.reject(entries.lines[index], entries.words[index], reason)
        keep = np.ones(len(lines), np.bool_)
        keep[list(faults)] = False
        if not keep.any():
            return None
        written = written[np.append(np.repeat(keep, np.diff(edges)), True)]
        weights, lines = weights[keep], lines[keep]

    # Each mark or digit belongs to the gap before the next letter.
    is_sign = written == _MARK
    if entries.gap_digits:
        is_sign |= (written >= _ZERO) & (written <= _NINE)
    places = np.flatnonzero(is_sign)
    signs, gaps = written[places], places - np.arange(len(places))
    letters = written[~is_sign]
    breaks = np.zeros(len(letters), np.bool_)
    breaks[gaps[signs == _MARK]] = True

    lowered = _lowered(letters, source)
    words = WordList.from_code_points(lowered, breaks, weights, lines)
    doubled = gaps[1:][(np.diff(places) == 1) & (signs[1:] == _MARK) & (signs[:-1] == _MARK)]
    if len(doubled):
        entries.doubled_marks = np.unique(lines[np.searchsorted(words.edges, doubled) - 1]).tolist()
    if source.translate:
        words = words.under(source.translate.alphabet)
    if (is_digit := signs != _MARK).any():
        gap_weights = words.position_weights()
        inner = is_digit & Margins(1, 1).allowed_gaps(words.edges)[gaps]
        gap_weights[gaps[inner]] = signs[inner] - _ZERO
        words = replace(words, gap_weights=gap_weights)
    return replace(words, capitals=np.not_equal(letters, lowered))


def _lowered(letters: np.ndarray, source: Source) -> np.ndarray:
    if not source.translate:
        text = from_code_points(letters)
        return to_code_points(lower_case(text, source.options.language or casing_language(text)))
    firsts = {
        ord(form): forms[0] for forms in source.translate.alphabet.spellings for form in forms
    }
    return to_code_points(from_code_points(letters).translate(firsts))


def _faults(
    written: np.ndarray, edges: np.ndarray, weights: np.ndarray, entries: Entries, source: Source
) -> dict[int, str]:
    """Why each entry that is no word is none, by its index."""
    is_stray = np.zeros(int(written.max()) + 1, np.bool_)
    is_stray[written] = True
    signs = chr(EDGE) + ("-0123456789" if entries.gap_digits else "-")
    forms = set("".join(source.translate.alphabet.spellings)) if source.translate else None
    for character in from_code_points(np.flatnonzero(is_stray)):
        fits = character in forms if forms else is_letter(character)
        is_stray[ord(character)] = not fits and character not in signs
    faults: dict[int, str] = {}
    if is_stray.any():
        places = np.flatnonzero(is_stray[written])
        indices, firsts = np.unique(np.searchsorted(edges, places) - 1, return_index=True)
        strays = from_code_points(written[places[firsts]])
        reasons = {character: _reason(character, source) for character in set(strays)}
        faults = dict(zip(indices.tolist(), map(reasons.__getitem__, strays), strict=True))
    first, last = written[edges[:-1] + 1], written[edges[1:] - 1]
    checks = {
        "has no letters": first == EDGE,
        "starts or ends with a break mark": (first == _MARK) | (last == _MARK),
        f"has a weight over {MAX_WEIGHT:,}": weights > MAX_WEIGHT,
    }
    if entries.gap_digits:
        checks["has a digit before its first letter"] = (first >= _ZERO) & (first <= _NINE)
    for reason, failed in checks.items():
        faults = dict.fromkeys(np.flatnonzero(failed).tolist(), reason) | faults
    return faults


def _reason(character: str, source: Source) -> str:
    if character.isspace():
        return "holds white space, as a title or several words do"
    if character in "0123456789":
        return "holds a digit; if it is a weight, see dataset.format"
    if source.translate and is_letter(character):
        return f"holds {describe(character)}, which dataset.translate does not list"
    return f"holds {describe(character)}, which is no letter"
