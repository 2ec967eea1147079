"""Liang's algorithm: at each gap the highest value of any matching pattern wins; odd breaks."""

import numpy as np

from hyphexp.kernel import kernel
from hyphexp.patterns.patternset import PatternSet
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import Margins, WordList

_ROOT = 0
_CODE_POINT_BITS = 21


class Matcher:
    """An Aho-Corasick automaton over the patterns, with its edges in one hash table."""

    def __init__(self, patterns: PatternSet) -> None:
        self.patterns = patterns
        self._automaton = _build(patterns.letters, patterns.values, patterns.offsets)

    def values(self, code_points: np.ndarray) -> np.ndarray:
        """The winning value at each gap of a packed text, which starts and ends with an edge."""
        return _match(np.require(code_points, np.uint32, "CW"), *self._automaton)

    def breaks(self, words: WordList, margins: Margins) -> np.ndarray:
        """Where the patterns break the words, in the layout of `words.breaks`."""
        odd = (self.values(words.code_points) & 1).view(np.bool_)
        return odd & margins.allowed_gaps(words.edges)


@kernel
def _slot(table: np.ndarray, node: int, letter: int) -> int:
    """The row of (key, child) for an edge, or the empty row where it belongs."""
    key = node << _CODE_POINT_BITS | letter
    mask = len(table) - 1
    row = (key * 0x2545F4914F6CDD1D >> 32) & mask
    while table[row, 1] != _ROOT and table[row, 0] != key:
        row = (row + 1) & mask
    return row


@kernel
def _step(table: np.ndarray, fallback: np.ndarray, node: int, letter: int) -> int:
    while True:
        child = table[_slot(table, node, letter), 1]
        if child != _ROOT or node == _ROOT:
            return child
        node = fallback[node]


@kernel
def _build(
    letters: np.ndarray, values: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Grow the trie a depth at a time, so that each node's fallback is complete before it.

    A node's outputs form a linked list of (distance back, value, next), whose tail is the list
    of its fallback.
    """
    rows = 16
    while rows < 2 * len(letters):
        rows *= 2
    table = np.zeros((rows, 2), np.int64)
    fallback = np.zeros(len(letters) + 1, np.int64)
    first_output = np.zeros(len(letters) + 1, np.int64)
    outputs = np.zeros((len(values) + 1, 3), np.int32)
    reached = np.zeros(len(offsets) - 1, np.int64)
    growing = np.arange(len(offsets) - 1)
    growing_count, nodes, output_count, depth = len(growing), 1, 1, 0
    while growing_count:
        depth += 1
        kept = 0
        for at in range(growing_count):
            pattern = growing[at]
            parent, letter = reached[pattern], np.int64(letters[offsets[pattern] + depth - 1])
            row = _slot(table, parent, letter)
            if table[row, 1] == _ROOT:
                if parent != _ROOT:
                    fallback[nodes] = _step(table, fallback, fallback[parent], letter)
                first_output[nodes] = first_output[fallback[nodes]]
                table[row, 0] = parent << _CODE_POINT_BITS | letter
                table[row, 1] = nodes
                nodes += 1
            node = reached[pattern] = table[row, 1]
            if offsets[pattern] + depth < offsets[pattern + 1]:
                growing[kept] = pattern
                kept += 1
                continue
            for gap in range(depth + 1):
                value = values[offsets[pattern] + pattern + gap]
                if value:
                    outputs[output_count, 0] = depth - gap
                    outputs[output_count, 1] = value
                    outputs[output_count, 2] = first_output[node]
                    first_output[node] = output_count
                    output_count += 1
        growing_count = kept
    return table, fallback, first_output, outputs


@kernel
def _match(
    text: np.ndarray,
    table: np.ndarray,
    fallback: np.ndarray,
    first_output: np.ndarray,
    outputs: np.ndarray,
) -> np.ndarray:
    values = np.zeros(len(text) + 1, np.uint8)
    word_start = node = table[_slot(table, np.int64(_ROOT), np.int64(EDGE)), 1]
    for position in range(1, len(text)):
        letter = np.int64(text[position])
        node = _step(table, fallback, node, letter)
        output = first_output[node]
        while output:
            gap = position + 1 - outputs[output, 0]
            values[gap] = max(values[gap], outputs[output, 1])
            output = outputs[output, 2]
        if letter == EDGE:
            node = word_start
    return values[:-1]
