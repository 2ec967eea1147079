"""How often the training words have each context of a gap broken, and how often unbroken.

A context is so many letters to the left and so many to the right. The counts live in a hash table
whose entries hold, from the top bit down: a fingerprint, the unbroken gaps, the broken gaps.
Each count stops at 1,023.
"""

import numpy as np

from hyphexp.engines.direct.simd import BUCKET, highest_bit, matches, prefetch
from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import WordList

REACH = 8  # letters on either side
# The letters to the left and to the right. Half as many shapes again are no more accurate.
_LOPSIDED = [
    *((0, right) for right in (2, 3, 4, 5, 6, 8)),
    *((1, right) for right in (2, 3, 4, 6)),
    *((2, right) for right in (3, 4)),
]
SHAPES = np.array(
    [*((n, n) for n in (1, 2, 3, 4, 6)), *_LOPSIDED, *(shape[::-1] for shape in _LOPSIDED)]
)
# As if the word ended or began at the gap. That is how the parts of a compound are known.
AT_EDGE = REACH + 1
EDGE_SHAPES = np.array([shape for n in range(2, REACH) for shape in ((n, AT_EDGE), (AT_EDGE, n))])
FEATURES = 2 * len(SHAPES) + len(EDGE_SHAPES)
# Enough to tell, at a small part of the cost, that most gaps are obvious. One-sided ones would
# also pass over the rare contexts in which patterns go wrong.
SHORT_SHAPES = np.array([(1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (3, 3)])
_ALL_SHAPES = np.concatenate([SHAPES, EDGE_SHAPES])
_COUNT_BITS = 10
_MAX_COUNT = (1 << _COUNT_BITS) - 1
_FINGERPRINT = (1 << 32) - (1 << 2 * _COUNT_BITS)
_SLOTS_PER_GAP, _FEWEST_SLOTS, _MOST_SLOTS = 15, 1 << 19, 1 << 26
_AHEAD = 32  # buckets that are on their way from memory
MIXER = np.uint64(0x2545F4914F6CDD1D)  # unsigned: Numba leaves signed overflow undefined
_BATCH = 256
_LOGARITHMS = 0.4 * np.log1p(2 * np.arange(_MAX_COUNT + 1, dtype=np.float32))


def table_slots(gaps: int) -> int:
    return min(_FEWEST_SLOTS + _SLOTS_PER_GAP * gaps, _MOST_SLOTS)


class ContextCounts:
    def __init__(self, words: WordList, gaps: np.ndarray) -> None:
        slots = table_slots(len(gaps)) // BUCKET * BUCKET
        memory = np.zeros(slots + BUCKET, np.uint32)
        first = -memory.ctypes.data // memory.itemsize % BUCKET  # so that a bucket is a cache line
        self._table = memory[first : first + slots].reshape(-1, BUCKET)
        edges = np.concatenate([words.edges[1:], words.edges[:-1] + 1], dtype=gaps.dtype)
        for places, shapes in ((gaps, SHAPES), (edges, EDGE_SHAPES)):
            for batch in np.array_split(places, len(places) // _BATCH + 1):
                hashes = _hash(letters_around(words.text, batch, REACH), shapes)
                _add(self._table, hashes, words.breaks[batch])

    def features(self, letters: np.ndarray, own_breaks: np.ndarray | None = None) -> np.ndarray:
        """Logarithms of the counts. For gaps that were counted, `own_breaks` takes them out."""
        own = _own_votes(len(letters), own_breaks)
        return _read(self._table, _hash(letters, _ALL_SHAPES), own, _LOGARITHMS)

    def rarest(self, letters: np.ndarray, own_breaks: np.ndarray | None = None) -> np.ndarray:
        """By gap: the least share of unbroken gaps in any of its short contexts, and of broken."""
        own = _own_votes(len(letters), own_breaks)
        return _least_shares(self._table, _hash(letters, SHORT_SHAPES), own)


def _own_votes(count: int, breaks: np.ndarray | None) -> np.ndarray:
    own = np.zeros((count, 2), np.int64)
    if breaks is not None:
        own[:, 0], own[:, 1] = ~breaks, breaks
    return own


@kernel
def letters_around(text: np.ndarray, gaps: np.ndarray, reach: int) -> np.ndarray:
    """By gap, side and distance: the letter's code plus 1, and 0 beyond the word's edge."""
    letters = np.zeros((len(gaps), 2, reach), np.uint16)
    for number in range(len(gaps)):
        later = gaps[min(number + _AHEAD // 2, len(gaps) - 1)]
        prefetch(text, later - reach)
        prefetch(text, later + reach - 1)
        for side in range(2):
            for distance in range(reach):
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
            for distance in range(letters.shape[2]):
                mixed = (sides[side, distance] + letters[number, side, distance]) * MIXER
                sides[side, distance + 1] = mixed ^ mixed >> np.uint64(29)
        for at in range(len(shapes)):
            hashes[number, at] = sides[0, shapes[at, 0]] * MIXER + sides[1, shapes[at, 1]]
    return hashes


@kernel
def _place(hashed: int, buckets: int) -> tuple[int, int]:
    """A hash's bucket, and its fingerprint, which is never that of a free entry."""
    return (hashed >> 32 & 0xFFFFFFFF) * buckets >> 32, max(
        hashed & _FINGERPRINT, 1 << 2 * _COUNT_BITS
    )


@kernel
def _find(table: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """Each hash's entry, or 0."""
    entries = np.empty(len(hashes), np.int64)
    for at in range(len(hashes)):
        prefetch(table, _place(hashes[min(at + _AHEAD, len(hashes) - 1)], len(table))[0])
        bucket, fingerprint = _place(hashes[at], len(table))
        found = matches(table, bucket, _FINGERPRINT, fingerprint)
        entries[at] = table[np.uint64(bucket), np.uint64(highest_bit(found | 1))] * (found != 0)
    return entries


@kernel
def _add(table: np.ndarray, hashes: np.ndarray, breaks: np.ndarray) -> None:
    """A context that finds its bucket full goes uncounted."""
    for number in range(len(hashes)):
        shift = 0 if breaks[number] else _COUNT_BITS
        for at in range(hashes.shape[1]):
            prefetch(table, _place(hashes[min(number + 1, len(hashes) - 1), at], len(table))[0])
            bucket, fingerprint = _place(hashes[number, at], len(table))
            found = matches(table, bucket, _FINGERPRINT, fingerprint)
            found |= matches(table, bucket, _FINGERPRINT, 0)  # Entries fill from the last one down.
            if found:
                entry = table[bucket, highest_bit(found)] | fingerprint
                step = np.int64(entry >> shift & _MAX_COUNT < _MAX_COUNT) << shift
                table[bucket, highest_bit(found)] = entry + step


@kernel
def _read(
    table: np.ndarray, hashes: np.ndarray, own: np.ndarray, logarithms: np.ndarray
) -> np.ndarray:
    """By gap: each shape's unbroken gaps, and then the broken ones of those that have any."""
    entries = _find(table, hashes.ravel()).reshape(hashes.shape)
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


@kernel
def _least_shares(table: np.ndarray, hashes: np.ndarray, own: np.ndarray) -> np.ndarray:
    entries = _find(table, hashes.ravel()).reshape(hashes.shape)
    shares = np.empty((len(hashes), 2), np.float32)
    half = np.float32(0.5)  # of a vote for either side, so that few votes prove little
    for number in range(len(hashes)):
        least_unbroken = least_broken = half
        for entry in entries[number]:
            unbroken = (
                np.float32(max((entry >> _COUNT_BITS & _MAX_COUNT) - own[number, 0], 0)) + half
            )
            broken = np.float32(max((entry & _MAX_COUNT) - own[number, 1], 0)) + half
            share = broken / (unbroken + broken)
            least_unbroken = min(least_unbroken, np.float32(1) - share)
            least_broken = min(least_broken, share)
        shares[number, 0], shares[number, 1] = least_unbroken, least_broken
    return shares
