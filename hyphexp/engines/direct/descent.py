"""Block coordinate descent on a pattern set.

A step chooses all the patterns of one dot anew, with those of the other dots held fixed. So one
step can add a pattern with its exceptions, split one, or merge several. forest.py has the kernels.
"""

import math
import mmap
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from hyphexp.engines.direct import forest
from hyphexp.engines.direct.forest import GAP, NODE, UNUSED, Forest, Prices
from hyphexp.engines.direct.simd import ROW
from hyphexp.engines.direct.workers import Workers
from hyphexp.patterns.patternset import PatternSet
from hyphexp.words.alphabet import from_code_points
from hyphexp.words.wordlist import WordList

_BLOCK = 1 << 15  # nodes that a thread takes at a time
_LEAST_SHARED_WORK = 4_000  # nodes or gaps: for fewer, waking threads takes longer than the work


@dataclass(frozen=True, eq=False)
class Choices:
    """A pattern set that is not yet spelt out: each value with the place of its letters."""

    words: WordList
    rows: np.ndarray  # position, length, dot, value

    def patterns(self) -> PatternSet:
        width = int(self.rows[:, 1].max(initial=1))
        codes = self.words.text.take(self.rows[:, :1] + np.arange(width), mode="clip")
        text = from_code_points(self.words.alphabet.code_points[codes.ravel()])
        merged: dict[str, list[int]] = {}
        for number, (_, length, dot, value) in enumerate(self.rows.tolist()):
            letters = text[number * width : number * width + length]
            merged.setdefault(letters, [0] * (length + 1))[dot] = value
        return PatternSet.from_items(merged.items(), self.words.alphabet)


class Descent:
    """A pattern set, at first empty, and the gaps that judge it, at first without gains.

    `floors` are the values that the gaps have without it, from 0 to 7. `phantom` is explained with
    `tuning.Regime`.
    """

    def __init__(
        self,
        words: WordList,
        positions: np.ndarray,
        floors: np.ndarray,
        dots: int,
        max_length: int,
        phantom: float,
        workers: Workers,
    ) -> None:
        self.dots = dots
        self.size = np.zeros(2, np.int64)  # trie nodes beyond the fixed part, and bytes
        self._words, self._max_length, self._workers = words, max_length, workers
        gaps = np.zeros(len(positions), GAP)
        gaps["position"], gaps["votes"] = positions, self.dots + (1 << 4 * floors.astype(np.uint32))
        letters = "." + words.alphabet.letters
        self._block = _BLOCK + len(letters)
        self._reserved = self.dots * (1 + len(letters))
        self._forest = Forest(
            words.text,
            np.array([len(letter.encode()) for letter in letters], np.uint8),
            _wrong_with_phantoms(phantom),
            gaps,
            np.empty((len(gaps), self.dots), np.int32),
            np.empty((self.dots, len(gaps)), np.int32),
            np.zeros(self._reserved, NODE),
            np.zeros((self._reserved, ROW), np.float32),
            np.zeros((self._reserved, ROW), np.float32),
        )
        workers.map(
            lambda dot: forest.plant(self._forest, dot, self.dots + dot * len(letters)),
            range(self.dots),
        )
        self._free = np.zeros((workers.count, 2), np.int64)
        self._prices: Prices | None = None
        self._work = len(gaps)  # that the next step will take: the stale nodes of the last one
        # Over all steps: the stale nodes, and the gaps that moved. Neither depends on the threads.
        self.all_work = self.all_moves = 0

    def reweigh(self, gaps: np.ndarray, gains: np.ndarray) -> None:
        """Set what breaking each of these gaps gains. A gap that should stay whole loses."""
        gaps, gains = gaps.astype(np.int32, copy=False), gains.astype(np.float32, copy=False)
        parts = self._parts(len(gaps))
        self._workers.map(
            lambda part: forest.reweigh(self._forest, gaps, gains, part, parts), range(parts)
        )
        self._forest.gaps["gain"][gaps] = gains

    def sweep(self, prices: Prices, random: np.random.Generator) -> None:
        """A step for each dot. Passing the same `prices` object again saves most of the work."""
        for dot in random.permutation(self.dots).tolist():
            self.step(dot, prices, int(random.integers(1 << 62)))

    def step(self, dot: int, prices: Prices, seed: int = 0) -> None:
        if prices is not self._prices:
            self._prices, self._work = prices, max(self._work, self._reserved)
            self._forest.nodes["stale"][: self._reserved] = 1
        parts = self._parts(self._work)

        def settle(part: int) -> tuple[np.ndarray, int, int, int] | None:
            trees, free = self._forest, self._free[part]
            stale, had_room = forest.grow(trees, dot, prices, self._max_length, part, parts, free)
            if not had_room:
                return None
            forest.solve(trees, stale, prices, seed)
            return *forest.choose(trees, stale), len(stale)

        waiting, results = list(range(parts)), []
        while waiting:
            outcomes = self._workers.map(settle, waiting)
            results += [outcome for outcome in outcomes if outcome]
            waiting = [part for part, outcome in zip(waiting, outcomes, strict=True) if not outcome]
            for part in waiting:
                self._free[part] = self._reserve()
        changed, nodes, size, stale = zip(*results, strict=True)
        self.size = self.size + np.array([sum(nodes), sum(size)])
        self._work = sum(stale)
        self.all_work += self._work
        # Sums of floats depend on their order, so the order must not depend on the parts.
        moves = np.concatenate(changed) if parts > 1 else changed[0]
        moves.sort()
        self.all_moves += len(moves)
        self._workers.map(
            lambda part: forest.spread(self._forest, dot, moves, part, parts), range(parts)
        )

    def breaks(self, gaps: np.ndarray) -> np.ndarray:
        """For each of these gaps, whether the patterns break it."""
        return forest.are_broken(self._forest.gaps, gaps.astype(np.int32, copy=False))

    def wrong_gaps(self) -> np.ndarray:
        """Those that are broken and gain nothing by it, or the reverse. They come sorted."""
        return forest.wrong_gaps(self._forest.gaps)

    def choices(self) -> Choices:
        nodes = self._forest.nodes[: self._reserved]
        written = nodes[(nodes["choice"] > 0) & (nodes["choice"] != UNUSED)]
        gaps = self._forest.order[written["dot"], written["start"]]
        positions = self._forest.gaps["position"][gaps] - written["dot"]
        columns = positions, written["length"], written["dot"], written["choice"]
        return Choices(self._words, np.stack(columns, axis=1))

    def _parts(self, work: int) -> int:
        return min(self._workers.count, self.dots, 1 + work // _LEAST_SHARED_WORK)

    def _reserve(self) -> tuple[int, int]:
        """A block of fresh nodes."""
        start, self._reserved = self._reserved, self._reserved + self._block
        if self._reserved > len(self._forest.nodes):
            room = 2 * max(self._reserved, len(self._forest.gaps))  # which is seldom outgrown
            for name in ("nodes", "losses", "costs"):  # one at a time, to hold few copies
                old = getattr(self._forest, name)
                new = _lazy_zeros((room, *old.shape[1:]), old.dtype)
                new[:start] = old[:start]
                self._forest = self._forest._replace(**{name: new})
        return start, self._reserved


def _lazy_zeros(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """Its pages take memory only once they are written, and go back to the system with it."""
    pages = mmap.mmap(-1, math.prod(shape) * dtype.itemsize, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # Huge pages speed up random access, on Linux.
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, dtype).reshape(shape)


def _wrong_with_phantoms(phantom: float) -> np.ndarray:
    values = np.arange(ROW)
    is_odd, higher_odd_values = values % 2, (ROW - 2 - values) // 2
    by_highest = np.array([np.where(is_odd, 1, phantom * higher_odd_values), 1 - is_odd])
    return by_highest[:, np.maximum.outer(values, values)].reshape(-1, ROW).astype(np.float32, "C")
