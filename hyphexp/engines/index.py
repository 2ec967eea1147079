"""The n-gram index: every position of a word list, sorted by the letters that start there.

Each n-gram's occurrences are then one run of ranks, whatever its length:

    rank  order  letters   opens[1]  opens[2]  fits[3]
      3     1    ab.          1         1         1
      4     4    ab.          0         0         1
      5     7    ac.          0         1         1
      6     2    b.           1         1         0

An n-gram may start or end with an edge, but never crosses one.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from hyphexp.kernel import kernel
from hyphexp.patterns.patternset import PatternSet
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import WordList

_INSERTION_SORT_LIMIT = 24


@dataclass(frozen=True, eq=False)
class NgramIndex:
    """`opens` and `fits` hold a bit per rank, 64 to a word, for each length up to `depth`."""

    words: WordList
    order: np.ndarray  # uint32: the position at each rank
    ranks: np.ndarray  # uint32: the rank of each position
    opens: np.ndarray  # the rank starts a run; also set just past the last rank
    fits: np.ndarray  # the n-gram ends inside its word; one that does not is a run of its own

    @classmethod
    def build(cls, words: WordList, depth: int, threads: int = 1) -> "NgramIndex":
        count = len(words.text) - 1
        order = np.arange(count, dtype=np.uint32)
        opens = np.zeros((depth + 1, count // 64 + 1), np.uint64)
        fits = np.zeros_like(opens)
        # Bit 0: a run opens here. Bit 1: the n-gram has met its closing edge. Bit 2: it overran.
        flags = np.zeros(count + 1, np.uint8)
        flags[[0, count]] = 1
        ranks = np.empty_like(order)
        text = np.append(words.text, np.full(depth, EDGE, np.uint16))

        def refine(length: int, low: int, high: int) -> None:
            part, codes = order[low:high], len(words.alphabet) + 1
            _refine(part, text[length - 1 :], flags[low : high + 1], codes, length > 1)
            if length == depth:
                _invert(part, low, ranks)

        cuts = [0, count]
        with ThreadPoolExecutor(threads) as pool:
            for length in range(1, depth + 1):
                list(pool.map(partial(refine, length), cuts[:-1], cuts[1:]))
                _pack(opens[length], flags & 1)
                _pack(fits[length], flags[:count] < 4)
                if length == 1:  # From here on, each thread takes some of the first letters.
                    starts = np.flatnonzero(flags & 1 > 0)
                    cuts = np.unique(
                        starts[starts.searchsorted(np.linspace(0, count, threads + 1))]
                    ).tolist()
        return cls(words, order, ranks, opens, fits)

    @property
    def depth(self) -> int:
        return len(self.opens) - 1

    def patterns(
        self, first_ranks: np.ndarray, lengths: np.ndarray, dots: np.ndarray, values: np.ndarray
    ) -> PatternSet:
        """Spell out choices of (n-gram, gap in it, value). An n-gram is its run's first rank."""
        keys = first_ranks.astype(np.int64) << 16 | lengths.astype(np.int64) << 8
        keys = np.sort(keys | dots.astype(np.int64) << 4 | values.astype(np.int64))
        code_points = self.words.alphabet.code_points
        return PatternSet(*_spell(keys, self.order, self.words.text, code_points))


def _pack(bitset: np.ndarray, bits: np.ndarray) -> None:
    packed = np.packbits(bits, bitorder="little")
    bitset.view(np.uint8)[: len(packed)] = packed


@kernel
def _refine(
    order: np.ndarray, text: np.ndarray, flags: np.ndarray, codes: int, edge_closes: bool
) -> None:
    """Sort each run by its next letter, stably, and split it where that letter changes."""
    letters = np.empty(len(order), np.uint16)
    for at in range(len(order)):
        letters[at] = text[order[at]]
    tally = np.zeros(codes, np.uint32)
    moved = np.empty(len(order), np.uint32)
    start = 0
    while start < len(order):
        end = start + 1
        while not flags[end] & 1:
            end += 1
        run, keys, run_flags = order[start:end], letters[start:end], flags[start:end]
        start = end
        if run_flags[0] & 2:
            for at in range(len(run)):
                run_flags[at] = 7
            continue
        if len(run) <= _INSERTION_SORT_LIMIT or len(run) ** 2 < 4 * codes:
            for at in range(1, len(run)):
                position, key = run[at], keys[at]
                to = at
                while to > 0 and keys[to - 1] > key:
                    run[to], keys[to] = run[to - 1], keys[to - 1]
                    to -= 1
                run[to], keys[to] = position, key
        else:
            for at in range(len(run)):
                tally[keys[at]] += 1
            filled = 0
            for code in range(codes):
                filled, tally[code] = filled + tally[code], filled
            for at in range(len(run)):
                moved[tally[keys[at]]] = run[at]
                tally[keys[at]] += 1
            filled = 0
            for code in range(codes):
                for at in range(filled, tally[code]):
                    run[at], keys[at] = moved[at], code
                filled, tally[code] = int(tally[code]), 0
        previous = -1
        for at in range(len(run)):
            run_flags[at] = (keys[at] != previous) | (edge_closes & (keys[at] == EDGE)) << 1
            previous = int(keys[at])


@kernel
def _invert(order: np.ndarray, first_rank: int, ranks: np.ndarray) -> None:
    for at in range(len(order)):
        ranks[order[at]] = first_rank + at


@kernel
def _spell(
    keys: np.ndarray, order: np.ndarray, text: np.ndarray, code_points: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keys sort by rank, then length, which is patgen's order: a prefix before its extensions."""
    room = 0
    for key in keys:
        room += key >> 8 & 0xFF
    letters = np.empty(room, np.uint32)
    values = np.zeros(room + len(keys), np.uint8)
    offsets = np.zeros(len(keys) + 1, np.int64)
    count = 0
    ngram = -1
    for key in keys:
        if key >> 8 != ngram:
            ngram = key >> 8
            position, length = order[ngram >> 8], ngram & 0xFF
            for at in range(length):
                letters[offsets[count] + at] = code_points[text[position + at]]
            offsets[count + 1] = offsets[count] + length
            count += 1
        # Values ascend within a gap, so the last one written is the highest.
        values[offsets[count - 1] + count - 1 + (key >> 4 & 0xF)] = key & 0xF
    return letters[: offsets[count]], values[: offsets[count] + count], offsets[: count + 1]
