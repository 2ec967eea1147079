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
# As if the word ended or began at the gap. That is how the parts of a compound are known.
AT_EDGE = REACH + 1
EDGE_SHAPES = np.array([shape for n in range(2, REACH) for shape in ((n, AT_EDGE), (AT_EDGE, n))])
FEATURES = 2 * len(SHAPES) + len(EDGE_SHAPES)
_ALL_SHAPES = np.concatenate([SHAPES, EDGE_SHAPES])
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
        edges = np.concatenate([words.edges[1:], words.edges[:-1] + 1], dtype=gaps.dtype)
        for places, shapes in ((gaps, SHAPES), (edges, EDGE_SHAPES)):
            for batch in np.array_split(places, len(places) // _BATCH + 1):
                hashes = _hash(letters_around(words.text, batch), shapes)
                _add(self._table, hashes, words.breaks[batch])

    def features(self, letters: np.ndarray, own_breaks: np.ndarray | None = None) -> np.ndarray:
        """Logarithms of the counts. For gaps that were counted, `own_breaks` takes them out."""
        own = np.zeros((len(letters), 2), np.int64)
        if own_breaks is not None:
            own[:, 0], own[:, 1] = ~own_breaks, own_breaks
        return _read(self._table, _hash(letters, _ALL_SHAPES), own, _LOGARITHMS)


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
    sides = np.empty((2, AT_EDGE + 1), np.uint64)
    for side in range(2):
        sides[side, 0] = (side + 1) << 20
        sides[side, AT_EDGE] = np.uint64(side + 1) * MIXER
    for number in range(len(letters)):
        for side in range(2):
            for distance in range(REACH):
                mixed = (sides[side, distance] + letters[number, side, distance]) * MIXER
                sides[side, distance + 1] = mixed ^ mixed >> np.uint64(29)
        for at in range(len(shapes)):
            hashes[number, at] = sides[0, shapes[at, 0]] + sides[1, shapes[at, 1]]
    return hashes


@kernel
def _is_anothers(entry: int, hashed: int) -> bool:
    return (entry != 0) & ((entry ^ hashed) & _FINGERPRINT != 0)


@kernel
def _find(table: np.ndarray, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each hash's slot and entry: its own, or else a free one, or else the last, which stays 0."""
    slots = (hashes & len(table) - _PROBES - 1).astype(np.uint32)
    entries = np.empty(len(hashes), np.int64)
    seeking, count = np.arange(len(hashes), dtype=np.uint32), len(hashes)
    # Loops without branches let the cache misses overlap.
    for _ in range(_PROBES - 1):
        for number in range(count):
            entries[seeking[number]] = table[slots[seeking[number]]]
        left = 0
        for number in range(count):
            at = seeking[left] = seeking[number]
            taken = _is_anothers(entries[at], hashes[at])
            slots[at] += taken
            left += taken
        count = left
    for at in seeking[:count]:
        slots[at], entries[at] = len(table) - 1, 0
    return slots, entries


@kernel
def _add(table: np.ndarray, hashes: np.ndarray, breaks: np.ndarray) -> None:
    slots = _find(table, hashes.ravel())[0].reshape(hashes.shape)
    for number in range(len(hashes)):
        shift = 0 if breaks[number] else _COUNT_BITS
        for at in range(hashes.shape[1]):
            slot = slots[number, at]
            if _is_anothers(table[slot], hashes[number, at]):  # It was free a moment ago.
                slot = _find(table, hashes[number, at : at + 1])[0][0]
            if slot < len(table) - 1 and table[slot] >> shift & _MAX_COUNT < _MAX_COUNT:
                counts = (table[slot] & ~_FINGERPRINT) + (1 << shift)
                table[slot] = hashes[number, at] & _FINGERPRINT | counts


@kernel
def _read(
    table: np.ndarray, hashes: np.ndarray, own: np.ndarray, logarithms: np.ndarray
) -> np.ndarray:
    """By gap: each shape's unbroken gaps, and then the broken ones of those that have any."""
    entries = _find(table, hashes.ravel())[1].reshape(hashes.shape)
    count, shapes = hashes.shape
    inner = FEATURES - shapes
    features = np.empty((count, FEATURES), np.float32)
    for number in range(count):
        for at in range(inner):
            entry = entries[number, at]
            unbroken, broken = entry >> _COUNT_BITS & _MAX_COUNT, entry & _MAX_COUNT
            features[number, at] = logarithms[max(unbroken - own[number, 0], 0)]
            features[number, shapes + at] = logarithms[max(broken - own[number, 1], 0)]
        for at in range(inner, shapes):
            features[number, at] = logarithms[entries[number, at] >> _COUNT_BITS & _MAX_COUNT]
    return features
