"""How often the training words have each context of a gap broken, and how often unbroken.

A context is so many letters to the left and so many to the right. The counts live in a hash table
whose entries hold, from the top bit down: a fingerprint, the unbroken gaps, the broken gaps.
"""

import numpy as np

from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import WordList

REACH = 8  # letters on either side
SHAPES = np.array(
    [
        (left, right)
        for left in range(REACH + 1)
        for right in range(REACH + 1)
        if 0 < left + right <= 6 or (left + right > 6 and (min(left, right) <= 1 or left == right))
    ]
)
_COUNT_BITS = 18
_MAX_COUNT = (1 << _COUNT_BITS) - 1
_FINGERPRINT = -1 << 2 * _COUNT_BITS
_TABLE_BITS = 16, 26  # the fewest and the most
_PROBES = 16  # a context that finds no room within so many entries goes uncounted
MIXER = np.uint64(0x2545F4914F6CDD1D)  # unsigned: Numba leaves signed overflow undefined
_BATCH = 256
_LOGARITHMS = 0.4 * np.log1p(2 * np.arange(_MAX_COUNT + 1, dtype=np.float32))


class ContextCounts:
    def __init__(self, words: WordList, gaps: np.ndarray) -> None:
        bits = int(np.clip((len(gaps) * len(SHAPES)).bit_length(), *_TABLE_BITS))
        self._table = np.zeros((1 << bits) + _PROBES, np.int64)
        for batch in np.array_split(gaps, len(gaps) // _BATCH + 1):
            hashes = _hash(letters_around(words.text, batch), SHAPES)
            _add(self._table, hashes, words.breaks[batch])

    def features(self, letters: np.ndarray, own_breaks: np.ndarray | None = None) -> np.ndarray:
        """Logarithms of the counts. For gaps that were counted, `own_breaks` takes them out."""
        own = np.zeros((len(letters), 2), np.int64)
        if own_breaks is not None:
            own[:, 0], own[:, 1] = ~own_breaks, own_breaks
        return _read(self._table, _hash(letters, SHAPES), own, _LOGARITHMS)


@kernel
def letters_around(text: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """By gap, side and distance: the letter's code plus 1, and 0 beyond the word's edge."""
    letters = np.zeros((len(gaps), 2, REACH), np.uint16)
    for number in range(len(gaps)):
        for side in range(2):
            for distance in range(REACH):
                code = text[gaps[number] + (distance if side else -1 - distance)]
                letters[number, side, distance] = code + 1
                if code == EDGE:
                    break
    return letters


@kernel
def _hash(letters: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    hashes = np.empty((len(letters), len(shapes)), np.int64)
    sides = np.empty((2, REACH + 1), np.uint64)
    for number in range(len(letters)):
        for side in range(2):
            sides[side, 0] = (side + 1) << 20
            for distance in range(REACH):
                mixed = (sides[side, distance] + letters[number, side, distance]) * MIXER
                sides[side, distance + 1] = mixed ^ mixed >> np.uint64(29)
        for at in range(len(shapes)):
            hashes[number, at] = sides[0, shapes[at, 0]] + sides[1, shapes[at, 1]]
    return hashes


@kernel
def _find(table: np.ndarray, hashes: np.ndarray, slots: np.ndarray) -> None:
    """The entry of each hash, or else a free one, or else the last of the table, which stays 0."""
    mask = len(table) - _PROBES - 1
    # A loop without branches lets the cache misses overlap.
    for at in range(len(hashes)):
        slots[at] = table[hashes[at] & mask]
    for at in range(len(hashes)):
        slot = home = hashes[at] & mask
        entry = slots[at]
        while entry and (entry ^ hashes[at]) & _FINGERPRINT and slot < home + _PROBES - 1:
            slot += 1
            entry = table[slot]
        slots[at] = slot if slot < home + _PROBES - 1 else len(table) - 1


@kernel
def _add(table: np.ndarray, hashes: np.ndarray, breaks: np.ndarray) -> None:
    slots = np.empty(hashes.shape[1], np.int64)
    for number in range(len(hashes)):
        _find(table, hashes[number], slots)
        shift = 0 if breaks[number] else _COUNT_BITS
        for at in range(len(slots)):
            if (table[slots[at]] ^ hashes[number, at]) & _FINGERPRINT:
                # The entry was free, but another context of this gap may have taken it.
                _find(table, hashes[number, at : at + 1], slots[at : at + 1])
            slot = slots[at]
            if slot < len(table) - 1 and table[slot] >> shift & _MAX_COUNT < _MAX_COUNT:
                counts = (table[slot] & ~_FINGERPRINT) + (1 << shift)
                table[slot] = hashes[number, at] & _FINGERPRINT | counts


@kernel
def _read(
    table: np.ndarray, hashes: np.ndarray, own: np.ndarray, logarithms: np.ndarray
) -> np.ndarray:
    slots = np.empty(hashes.size, np.int64)
    _find(table, hashes.ravel(), slots)
    count, shapes = hashes.shape
    features = np.empty((count, 2 * shapes), np.float32)
    for number in range(count):
        for at in range(shapes):
            entry = table[slots[number * shapes + at]]
            unbroken, broken = entry >> _COUNT_BITS & _MAX_COUNT, entry & _MAX_COUNT
            features[number, 2 * at] = logarithms[max(unbroken - own[number, 0], 0)]
            features[number, 2 * at + 1] = logarithms[max(broken - own[number, 1], 0)]
    return features
