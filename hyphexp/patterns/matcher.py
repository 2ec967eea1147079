"""Liang's algorithm: at each gap the highest value of any matching pattern wins; odd breaks."""

from typing import Any

import numpy as np

from hyphexp.errors import UserError
from hyphexp.kernel import kernel
from hyphexp.patterns.patternset import PatternSet
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import MAX_LETTERS, Margins, WordList

_ROOT = 0
_CODE_BITS = 21
# The shallowest nodes get a full row of moves, as far as this many cells go, and as long as
# the moves fit in 16 bits. The other nodes find theirs in a hash table.
_DENSE_CELLS = 1 << 22
_HIGHEST_MOVE = 0xFFFF
_STRETCHES = 8
# One 64-bit word holds the last eight gaps, a byte each. The value v is written as v set bits,
# so that OR takes the maximum. Values that are higher or further back go into linked lists.
_WINDOW = 8
_BYTE_VALUES = np.array([byte.bit_length() for byte in range(256)], np.uint8)


class Matcher:
    """An Aho-Corasick automaton over the patterns, which may come in any order.

    With `longest_only` it matches as libhyphen does: at each letter it takes the longest text
    that ends there and begins any pattern, and applies that text's own pattern alone.
    """

    def __init__(self, patterns: PatternSet, longest_only: bool = False) -> None:
        self.patterns = patterns
        # The edge has code 0. The last entry stands for every letter that no pattern has.
        known = np.zeros(int(patterns.letters.max(initial=EDGE)) + 2, np.bool_)
        known[patterns.letters] = known[EDGE] = True
        unknown = int(known.sum())
        if unknown > MAX_LETTERS + 1:
            raise UserError(f"The patterns have more than {MAX_LETTERS:,} distinct letters.")
        self._codes = np.where(known, known.cumsum() - 1, unknown).astype(np.uint32)
        self._automaton = _build(
            self._codes[patterns.letters],
            patterns.values,
            patterns.offsets,
            unknown + 1,
            max(_DENSE_CELLS // (unknown + 1), 1),
            longest_only,
        )

    def values(self, code_points: np.ndarray) -> np.ndarray:
        """The winning value at each gap of a packed text, which starts and ends with an edge."""
        text = np.require(code_points, np.uint32, ["C", "W"])
        moves, table, fallback, *outputs = self._automaton
        return _apply(_walk(text, self._codes, moves, table, fallback), *outputs)

    def odd(self, code_points: np.ndarray) -> np.ndarray:
        """The gaps of a packed text that the patterns would break, margins aside."""
        return (self.values(code_points) & 1).view(np.bool_)

    def breaks(self, words: WordList, margins: Margins) -> np.ndarray:
        """Where the patterns break the words, in the layout of `words.breaks`."""
        return self.odd(words.code_points) & margins.allowed_gaps(words.edges)


@kernel
def _slot(table: np.ndarray, node: Any, letter: Any) -> Any:
    """The row of (key, child) for an edge of the trie, or the empty row where it belongs."""
    key = node << _CODE_BITS | letter
    mask = len(table) - 1
    # Unsigned, because Numba leaves a signed overflow undefined.
    row = np.int64(np.uint64(key) * np.uint64(0x2545F4914F6CDD1D) >> np.uint64(32)) & mask
    while table[row, 1] != _ROOT and table[row, 0] != key:
        row = (row + 1) & mask
    return row


@kernel
def _build(
    letters: np.ndarray,
    values: np.ndarray,
    offsets: np.ndarray,
    width: int,
    dense_rows: int,
    longest_only: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Grow the trie a depth at a time, so that each node's fallback is complete before it.

    A node's far outputs form a linked list of (distance back, value, next), whose tail is the
    list of its fallback.
    """
    rows = 16
    while rows < 2 * len(letters):
        rows *= 2
    table = np.zeros((rows, 2), np.int64)
    dense_rows = min(dense_rows, len(letters) + 1)
    moves = np.zeros((dense_rows, width), np.uint16)
    fallback = np.zeros(len(letters) + 1, np.int64)
    near = np.zeros(len(letters) + 1, np.int64)
    first_far = np.zeros(len(letters) + 1, np.uint32)
    far = np.zeros((len(values) + 1, 3), np.int64)
    reached = np.zeros(len(offsets) - 1, np.int64)
    growing = np.arange(len(offsets) - 1)
    growing_count, nodes, far_count, depth = len(growing), 1, 1, 0
    while growing_count:
        depth += 1
        kept = 0
        for at in range(growing_count):
            pattern = growing[at]
            parent, letter = reached[pattern], np.int64(letters[offsets[pattern] + depth - 1])
            row = _slot(table, parent, letter)
            if table[row, 1] == _ROOT:
                suffix = parent
                while suffix != _ROOT and fallback[nodes] == _ROOT:
                    suffix = fallback[suffix]
                    fallback[nodes] = table[_slot(table, suffix, letter), 1]
                if not longest_only:
                    near[nodes] = near[fallback[nodes]]
                    first_far[nodes] = first_far[fallback[nodes]]
                if nodes > _HIGHEST_MOVE:
                    dense_rows = min(dense_rows, parent)
                if parent < dense_rows:
                    moves[parent, letter] = nodes
                table[row, 0] = parent << _CODE_BITS | letter
                table[row, 1] = nodes
                nodes += 1
            node = reached[pattern] = table[row, 1]
            if offsets[pattern] + depth < offsets[pattern + 1]:
                growing[kept] = pattern
                kept += 1
                continue
            for distance in range(depth + 1):
                value = np.int64(values[offsets[pattern] + pattern + depth - distance])
                if distance < _WINDOW and value <= 8:
                    near[node] |= ((1 << value) - 1) << 8 * distance
                elif value:
                    far[far_count, 0] = distance
                    far[far_count, 1] = value
                    far[far_count, 2] = first_far[node]
                    first_far[node] = far_count
                    far_count += 1
        growing_count = kept
    for node in range(1, min(nodes, dense_rows)):
        # A child is deeper, and so has a higher number, than any move of the fallback.
        for code in range(width):
            moves[node, code] = max(moves[node, code], moves[fallback[node], code])
    return moves[:dense_rows], table, fallback, near, first_far, far[:far_count]


@kernel
def _walk(
    text: np.ndarray, codes: np.ndarray, moves: np.ndarray, table: np.ndarray, fallback: np.ndarray
) -> np.ndarray:
    """The node after each position. Stretches of text take turns, so that their loads overlap."""
    bounds = np.zeros(_STRETCHES + 1, np.int64)
    longest = 0
    for stretch in range(_STRETCHES):
        end = max((len(text) - 1) * (stretch + 1) // _STRETCHES, bounds[stretch])
        while end < len(text) - 1 and text[end] != EDGE:
            end += 1
        bounds[stretch + 1] = end
        longest = max(longest, end - bounds[stretch])
    nodes = np.zeros(len(text), np.uint32)
    word_start = np.uint32(moves[_ROOT, EDGE])
    for step in range(longest):
        for stretch in range(_STRETCHES):
            if bounds[stretch] + step >= bounds[stretch + 1]:
                continue
            # Unsigned indices spare Numba its test for negative ones.
            before = np.uint64(bounds[stretch] + step)
            position = before + np.uint64(1)
            letter = codes[min(text[position], np.uint32(len(codes) - 1))]
            node = word_start if text[before] == EDGE else nodes[before]
            while node >= len(moves):
                child = table[_slot(table, np.int64(node), np.int64(letter)), 1]
                if child != _ROOT:
                    nodes[position] = child
                    break
                node = np.uint32(fallback[node])
            else:
                nodes[position] = moves[node, letter]
    return nodes


@kernel
def _apply(
    nodes: np.ndarray, near: np.ndarray, first_far: np.ndarray, far: np.ndarray
) -> np.ndarray:
    # The gap before letter i is values[i + _WINDOW - 1]: the window starts before the text.
    values = np.zeros(len(nodes) + _WINDOW, np.uint8)
    window = 0
    for position in range(len(nodes) + _WINDOW - 1):
        window = window << 8 | near[nodes[position] if position < len(nodes) else np.uint32(_ROOT)]
        values[position + 1] = _BYTE_VALUES[window >> 56 & 0xFF]
    for position in range(len(nodes) if len(far) > 1 else 0):
        output = first_far[nodes[position]]
        while output:
            gap = position + _WINDOW - far[output, 0]
            values[gap] = max(values[gap], far[output, 1])
            output = far[output, 2]
    return values[_WINDOW - 1 : -1]
