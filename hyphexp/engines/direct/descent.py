"""Block coordinate descent on a pattern set.

A step chooses all the patterns of one dot anew, with those of the other dots held fixed. That is
exact, by dynamic programming over the dot's tree: a subtree needs to know only the highest value
above it. So one step can add a pattern with its exceptions, split one, or merge several.
"""

from dataclasses import dataclass

import numpy as np

from hyphexp.engines.direct.forest import Forest
from hyphexp.kernel import kernel
from hyphexp.patterns.patternset import PatternSet

# 8 and 9 stay free for exceptions.
HIGHEST_VALUE = 7
_VALUES = HIGHEST_VALUE + 1
_BLOCK = 4096
_UNUSED = -1
# New words bring odd patterns to gaps where the sample shows none. So an unbroken gap counts a
# little as if each higher odd value reached it, which favours broad exceptions.
_PHANTOMS = np.eye(_VALUES, dtype=np.float32)
_PHANTOMS[0:6:2, 1:7:2] = 0.001 * np.triu(np.ones((3, 3)))


@dataclass(frozen=True)
class Prices:
    """What things cost, in missed breaks."""

    bad: float
    node: float
    byte: float
    odd: float  # of an odd value, for the bad breaks that the sample does not show
    noise: float  # each node's prices are scaled by e to a random power, up to this


class Descent:
    """A pattern set within a forest, at first empty."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._chosen = [np.zeros(len(tree.parents), np.uint8) for tree in forest.trees]
        self._gap_values = np.zeros((len(forest.trees), len(forest.pro)), np.uint8)
        # Per n-gram, a bit per dot: it leads to a value, and it holds one.
        self._in_trie, self._in_file = np.zeros((2, len(forest.lengths)), np.uint16)

    def step(self, dot: int, prices: Prices, random: np.random.Generator) -> None:
        forest, tree = self.forest, self.forest.trees[dot]
        gains = np.zeros((len(tree.parents), _VALUES), np.float32)
        bad = np.float32(prices.bad)
        _tally(gains, self._gap_values, dot, tree.leaves, forest.pro, forest.contra, bad)
        gains = gains @ _PHANTOMS
        bit = np.uint16(1 << dot)
        in_trie, in_file = self._in_trie[tree.ngrams] & ~bit, self._in_file[tree.ngrams] & ~bit
        lengths = forest.lengths[tree.ngrams]
        node_costs = ((in_trie == 0) & (lengths > 1)) * np.float32(prices.node)
        line_costs = ((in_file == 0) * forest.line_bytes[tree.ngrams] + 1) * np.float32(prices.byte)
        line_costs[lengths < dot] = np.inf
        if prices.noise:
            noise = np.exp(prices.noise * (2 * random.random(len(lengths), np.float32) - 1))
            node_costs *= noise
            line_costs *= noise
        # A trifle for each digit and each level keeps values few and low.
        values = np.arange(_VALUES)
        trifles = (prices.node + prices.byte) * (0.05 + 0.005 * values)
        value_costs = (trifles + prices.odd * (values % 2)).astype(np.float32)
        choices, inherited = _solve(gains, tree.parents, node_costs, line_costs, value_costs)
        self._chosen[dot] = np.maximum(choices, 0).view(np.uint8)
        self._in_trie[tree.ngrams] = in_trie | (choices != _UNUSED) * bit
        self._in_file[tree.ngrams] = in_file | (choices > 0) * bit
        _spread(inherited, tree.leaves, self._gap_values[dot])

    def size(self) -> np.ndarray:
        """The trie nodes beyond the fixed part, and the bytes of the pattern file."""
        used = np.flatnonzero(self._in_trie > 0)
        digits = np.bitwise_count(self._in_file[used])
        lines = self.forest.line_bytes[used][digits > 0]
        nodes = np.count_nonzero(self.forest.lengths[used] > 1)
        return np.array([nodes, lines.sum() + digits.sum()], np.int64)

    def breaks(self) -> np.ndarray:
        """For each gap of the sample, whether the patterns break it."""
        return (self._gap_values.max(axis=0) & 1).view(np.bool_)

    def patterns(self) -> PatternSet:
        forest = self.forest
        nodes = [np.flatnonzero(chosen) for chosen in self._chosen]
        ngrams = np.concatenate([t.ngrams[n] for t, n in zip(forest.trees, nodes, strict=True)])
        values = np.concatenate([c[n] for c, n in zip(self._chosen, nodes, strict=True)])
        dots = np.repeat(np.arange(len(nodes)), list(map(len, nodes)))
        return forest.index.patterns(
            forest.first_ranks[ngrams], forest.lengths[ngrams], dots, values
        )


@kernel
def _tally(
    gains: np.ndarray,
    gap_values: np.ndarray,
    dot: int,
    leaves: np.ndarray,
    pro: np.ndarray,
    contra: np.ndarray,
    bad: np.float32,
) -> None:
    """Sum the gain of a break at each leaf, by the highest value that the other dots give."""
    tops = np.empty(_BLOCK, np.uint8)
    for start in range(0, len(leaves), _BLOCK):
        end = min(start + _BLOCK, len(leaves))
        tops[:] = 0
        for other in range(len(gap_values)):
            if other != dot:
                row = gap_values[other, start:end]
                for at in range(len(row)):
                    tops[at] = max(tops[at], row[at])
        block, block_pro, block_contra = leaves[start:end], pro[start:end], contra[start:end]
        for at in range(len(block)):
            gains[block[at], tops[at]] += block_pro[at] - bad * block_contra[at]


@kernel
def _solve(
    gains: np.ndarray,
    parents: np.ndarray,
    node_costs: np.ndarray,
    line_costs: np.ndarray,
    value_costs: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The best value of each node (0 if it only leads to others), and the highest on its path."""
    # By the highest value above the node: what its children's patterns add, and what it does.
    below = np.zeros((len(parents), _VALUES), np.float32)
    plans = np.empty((len(parents), _VALUES), np.int8)
    flat = np.empty(_VALUES, np.float32)  # the gain of one value over the whole subtree
    for node in range(len(parents) - 1, 0, -1):
        parent = parents[node]
        unbroken = broken = np.float32(0)
        for value in range(0, _VALUES, 2):
            unbroken += gains[node, value]
            flat[value], flat[value + 1] = -broken, unbroken
            broken += gains[node, value + 1]
        best, best_value = np.float32(-np.inf), 0
        for value in range(HIGHEST_VALUE, -1, -1):
            gains[parent, value] += gains[node, value]
            passing, raising = below[node, value], best - flat[value]
            profit = max(passing, raising) - node_costs[node]
            plans[node, value] = _UNUSED if profit <= 0 else best_value * (raising > passing)
            below[parent, value] += max(profit, np.float32(0))
            written = flat[value] + passing - line_costs[node] - value_costs[value]
            if written >= best:
                best, best_value = written, value
    choices = np.zeros(len(parents), np.int8)
    inherited = np.zeros(len(parents), np.uint8)
    for node in range(1, len(parents)):
        parent = parents[node]
        choices[node] = _UNUSED if choices[parent] == _UNUSED else plans[node, inherited[parent]]
        inherited[node] = max(inherited[parent], choices[node])
    return choices, inherited


@kernel
def _spread(inherited: np.ndarray, leaves: np.ndarray, gap_values: np.ndarray) -> None:
    """`take`, which would first copy the leaves into 64 bits."""
    for gap in range(len(leaves)):
        gap_values[gap] = inherited[leaves[gap]]
