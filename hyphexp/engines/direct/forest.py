"""Every pattern worth considering, as one trie per dot.

The dot of a pattern is the number of letters before its value. Among the patterns of one dot,
those that match a gap lie on one path down the trie, so a gap need know only its deepest node:

    dot 1     a ── ab ── abc        a1, a1b, a1bc
               └── ad               a1d
"""

from dataclasses import dataclass

import numpy as np

from hyphexp.engines.direct.bits import unpack
from hyphexp.engines.direct.sample import Sample
from hyphexp.engines.index import NgramIndex
from hyphexp.kernel import kernel

_LENGTH_BITS = 4
_LEAST_SUPPORT = 2.0  # the weight of a pattern's gaps: one made-up gap is too little


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and parents come before their children."""

    parents: np.ndarray  # int32, per node
    ngrams: np.ndarray  # int32, per node: its number in the forest
    leaves: np.ndarray  # uint32, per gap: its deepest node


@dataclass(frozen=True, eq=False)
class Forest:
    index: NgramIndex
    trees: tuple[Tree, ...]  # by dot
    first_ranks: np.ndarray  # per n-gram
    lengths: np.ndarray  # uint8, per n-gram
    line_bytes: np.ndarray  # uint8, per n-gram: its letters in UTF-8, and a newline
    pro: np.ndarray  # per gap
    contra: np.ndarray

    @classmethod
    def grow(cls, sample: Sample, depth: int, bad_cost: float, min_gain: float) -> "Forest":
        """Leave out the patterns that could not gain `min_gain` over their prefixes."""
        index = NgramIndex.build(sample.words, depth)
        count = len(index.order)
        shared, reach = np.zeros((2, count), np.uint8)
        for length in range(1, depth + 1):
            shared += 1 - unpack(index.opens[length], count)
            reach += unpack(index.fits[length], count)
        numbers = np.full(count + depth, -1, np.int32)
        numbers[sample.gaps] = np.arange(len(sample.gaps))
        stakes = sample.pro, sample.contra, bad_cost
        grown = [
            _grow(index.order, shared, reach, numbers, *stakes, dot, min_gain)
            for dot in range(depth)
        ]
        keys = np.sort(np.concatenate([keys for _, keys, _ in grown]))
        keys = keys[np.append(True, keys[1:] != keys[:-1])]  # far quicker than np.unique
        trees = tuple(
            Tree(parents, np.searchsorted(keys, own).astype(np.int32), leaves)
            for parents, own, leaves in grown
        )
        lengths = (keys % (1 << _LENGTH_BITS)).astype(np.uint8)
        first_ranks = keys >> _LENGTH_BITS
        letters = "." + sample.words.alphabet.letters
        letter_bytes = np.array([len(letter.encode()) for letter in letters], np.uint8)
        starts, line_bytes = index.order[first_ranks], np.ones_like(lengths)
        for at in range(depth):
            codes = sample.words.text.take(starts + at, mode="clip")
            line_bytes += letter_bytes[codes] * (at < lengths)
        return cls(index, trees, first_ranks, lengths, line_bytes, sample.pro, sample.contra)


@kernel
def _grow(
    order: np.ndarray,
    shared: np.ndarray,
    reach: np.ndarray,
    numbers: np.ndarray,
    gap_pro: np.ndarray,
    gap_contra: np.ndarray,
    bad_cost: float,
    dot: int,
    min_gain: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One tree, depth first: each node's parent and (first rank, length), and each gap's leaf."""
    gaps = np.empty(len(order), np.int32)
    for rank in range(len(order)):
        gaps[rank] = numbers[order[rank] + dot] if reach[rank] > dot else -1
    ranked = np.zeros((len(order), 2), np.float32)
    for rank in range(len(order)):
        if gaps[rank] >= 0:
            ranked[rank, 0], ranked[rank, 1] = gap_pro[gaps[rank]], gap_contra[gaps[rank]]
    leaves = np.zeros(len(gap_pro), np.uint32)
    parents, keys = [0], [0]
    path, ends = np.zeros(16, np.int64), np.full(16, len(order), np.int64)
    start, length = 0, 1
    while start < len(order):
        end, pro, contra = start + 1, np.float64(ranked[start, 0]), np.float64(ranked[start, 1])
        while end < len(order) and shared[end] >= length:
            pro += ranked[end, 0]
            contra += ranked[end, 1]
            end += 1
        node = path[length - 1]
        supported = pro + contra >= _LEAST_SUPPORT
        contra *= bad_cost
        if reach[start] >= length and supported and max(pro, contra) > min_gain:
            parents.append(node)
            keys.append(start << _LENGTH_BITS | length)
            node = len(parents) - 1
            if reach[end - 1] > length and (length < dot or min(pro, contra) > min_gain):
                path[length], ends[length] = node, end
                length += 1
                continue
        for rank in range(start, end):
            if gaps[rank] >= 0:
                leaves[gaps[rank]] = node
        start = end
        while length > 1 and start == ends[length - 1]:
            length -= 1
    return np.array(parents, np.int32), np.array(keys, np.int64), leaves
