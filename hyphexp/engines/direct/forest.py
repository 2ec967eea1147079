"""The candidate patterns, as one trie per dot, and the kernels that choose among them.

The dot of a pattern is the number of letters before its value. Among the patterns of one dot,
those that match a gap lie on one path down the trie, so a gap need know only its leaf:

    dot 1     a ── ab ── abc        a1, a1b, a1bc
               └── ad               a1d

Given the other dots' patterns, dynamic programming finds the best values for a whole trie, because
a subtree needs to know only the highest value above it. For each such value a node keeps

    losses    the weight of its gaps that are wrong, if the subtree holds no pattern;
    costs     the least sum of that weight and the price of the subtree's patterns.

A leaf is split only when its wrong gaps could pay for a longer pattern. A node is solved again only
when it is stale: when something in its subtree has changed. A stale node's ancestors are stale.
Subtrees under different first letters share nothing, so threads take some first letters each.
"""

from typing import Any, NamedTuple

import numpy as np

from hyphexp.engines.direct.simd import ROW, add_row, highest_bit, prefetch
from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE

i64: Any = np.int64  # Numba would mix narrow unsigned fields into unsigned or float results

HIGHEST_VALUE = ROW - 1  # 8 and 9 stay free for exceptions
UNUSED = 15  # a node's choice, if no pattern of its dot passes through it; 0 if one only passes
NO_LEAF = -1  # the word has too few letters before the gap for this dot
_AHEAD = 12  # gaps or nodes whose data are on their way from memory

GAP = np.dtype(
    [
        ("position", np.int32),
        ("gain", np.float32),  # of breaking it: negative if it should stay whole
        ("votes", np.uint32),  # four bits per value: how many dots give the gap that value
    ]
)
NODE = np.dtype(
    [
        ("parent", np.int32),
        ("first_child", np.int32),  # children are adjacent, and sorted by letter
        ("start", np.int32),  # its gaps are order[dot, start:end]
        ("end", np.int32),
        ("plan", np.uint32),  # four bits per value above the node: the best choice
        ("children", np.uint16),
        ("letter", np.uint16),
        ("dot", np.uint8),
        ("length", np.uint8),
        ("line_bytes", np.uint8),  # its letters in UTF-8, and a newline
        ("choice", np.uint8),
        ("value", np.uint8),  # the highest choice on its path
        ("stale", np.uint8),
        ("other_users", np.uint8),  # other dots whose patterns pass through the same letters
        ("other_values", np.uint8),  # other dots that write a value on the same letters
    ]
)


class Forest(NamedTuple):
    """Node number d is the root of dot d."""

    text: np.ndarray
    letter_bytes: np.ndarray  # by letter code
    # float32: the share of a gap's weight that is lost. The row is the other dots' highest value,
    # plus ROW for a break. The column is this dot's value.
    wrong: np.ndarray
    gaps: np.ndarray  # GAP
    leaves: np.ndarray  # int32, by gap and dot
    order: np.ndarray  # int32, by dot: gaps, with those of each node adjacent
    nodes: np.ndarray  # NODE
    losses: np.ndarray  # float32, by node and value
    costs: np.ndarray


class Prices(NamedTuple):
    """In the unit of the gaps' gains."""

    node: float
    byte: float
    values: np.ndarray  # float32: of writing each value
    split: float  # the wrong weight, per node still to be paid for, at which a leaf is split
    shared_split: float  # the same for a leaf that is in the trie already
    noise: float  # each node's prices are scaled by e to a random power, up to this


@kernel
def _highest(votes: int) -> int:
    return highest_bit(votes) >> 2


@kernel
def _vote(value: int) -> int:
    return 1 << 4 * i64(value)


@kernel
def _mark_stale(nodes: np.ndarray, node: int) -> None:
    while not nodes[node].stale:  # Roots are always stale.
        nodes[node].stale = 1
        node = nodes[node].parent


@kernel
def _child(nodes: np.ndarray, node: int, letter: int) -> int:
    """Or -1."""
    low, count = i64(nodes[node].first_child), i64(nodes[node].children)
    if count == 0:
        return -1
    while count > 1:
        half = count >> 1
        low += half * (nodes[low + half].letter <= letter)
        count -= half
    return low if nodes[low].letter == letter else -1


@kernel
def _find(nodes: np.ndarray, dot: int, text: np.ndarray, start: int, length: int) -> int:
    """The node of a dot that spells text[start : start + length], or -1."""
    node = i64(dot)
    for at in range(start, start + length):
        node = _child(nodes, node, text[at])
        if node < 0:
            break
    return node


@kernel
def plant(forest: Forest, dot: int, first_free: int) -> int:
    """Make a dot's root and its children. Gives the next free node."""
    text, _, _, gaps, leaves, order, nodes, _, _ = forest
    count = 0
    for gap in range(len(gaps)):
        leaves[gap, dot] = NO_LEAF
        before = 1
        while before < dot and text[gaps[gap].position - before] != EDGE:
            before += 1
        if before >= dot:
            order[dot, count] = gap
            count += 1
    root = nodes[dot]
    root.end, root.dot, root.line_bytes, root.stale = count, dot, 1, 1
    return _split(forest, dot, first_free, np.zeros((2, len(forest.letter_bytes)), np.int32))


@kernel
def _split(forest: Forest, leaf: int, first_free: int, scratch: np.ndarray) -> int:
    """Give a leaf a child for each next letter. `scratch[0]` is zero before and after."""
    text, letter_bytes, wrong, gaps, leaves, order, nodes, losses, _ = forest
    parent = nodes[leaf]
    dot, length, start = i64(parent.dot), i64(parent.length), parent.start
    count, own_vote = parent.end - start, _vote(parent.value)
    sorting = np.empty((count, 2), np.int32)  # each gap, and its next letter
    for at in range(count):
        prefetch(gaps, order[dot, start + min(at + 2 * _AHEAD, count - 1)])
        gap = sorting[at, 0] = order[dot, start + at]
        sorting[at, 1] = gaps[gap].position - dot + length
    for at in range(count):
        prefetch(text, sorting[min(at + 2 * _AHEAD, count - 1), 1])
        sorting[at, 1] = text[sorting[at, 1]]
    children = 0
    for at in range(count):
        letter = sorting[at, 1]
        if not scratch[0, letter]:
            place = children
            while place and scratch[1, place - 1] > letter:
                scratch[1, place] = scratch[1, place - 1]
                place -= 1
            scratch[1, place] = letter
            children += 1
        scratch[0, letter] += 1
    parent.first_child, parent.children = first_free, children
    for number in range(children):
        child, letter = nodes[first_free + number], scratch[1, number]
        child.parent, child.letter, child.dot, child.length = leaf, letter, dot, length + 1
        child.line_bytes = parent.line_bytes + letter_bytes[letter]
        child.choice, child.value, child.stale = UNUSED, parent.value, 1
        child.start = child.end = start
        start += scratch[0, letter]
        scratch[0, letter] = first_free + number
    for at in range(count):
        prefetch(leaves, sorting[min(at + _AHEAD, count - 1), 0])
        prefetch(gaps, sorting[min(at + _AHEAD, count - 1), 0])
        gap, node = sorting[at, 0], scratch[0, sorting[at, 1]]
        order[dot, nodes[node].end] = gap
        nodes[node].end += 1
        leaves[gap, dot] = node
        gain = gaps[gap].gain
        add_row(
            losses, node, wrong, ROW * (gain > 0) + _highest(gaps[gap].votes - own_vote), abs(gain)
        )
    for number in range(children):
        scratch[0, scratch[1, number]] = 0
    if parent.other_users:
        position = gaps[sorting[0, 0]].position - dot
        for other in range(len(order)):
            twin = -1 if other == dot else _find(nodes, other, text, position, length)
            if twin < 0 or nodes[twin].choice == UNUSED:
                continue
            for used in range(
                nodes[twin].first_child, nodes[twin].first_child + nodes[twin].children
            ):
                if nodes[used].choice != UNUSED:
                    node = _child(nodes, leaf, nodes[used].letter)
                    if node >= 0:
                        nodes[node].other_users += 1
                        nodes[node].other_values += nodes[used].choice > 0
    return first_free + children


@kernel
def _is_worth_splitting(
    nodes: np.ndarray, losses: np.ndarray, leaf: int, split: float, shared_split: float
) -> bool:
    node = nodes[leaf]
    above = i64(nodes[node.parent].value)
    # Longer patterns can win no more than what the best value at the leaf itself leaves wrong.
    at_stake = losses[leaf, above]
    if node.length >= node.dot:
        for value in range(above + 1, ROW):
            at_stake = min(at_stake, losses[leaf, value])
    if at_stake <= shared_split or (node.letter == EDGE and node.length > 1):
        return False
    if node.other_users:
        return True
    unpaid = float(max(1, i64(node.dot) - i64(node.length)))
    while node.length > 1 and node.choice == UNUSED and not node.other_users:
        unpaid += 0.5  # Other patterns may come to share an ancestor's price.
        node = nodes[node.parent]
    return at_stake > split * unpaid


@kernel
def grow(
    forest: Forest,
    dot: int,
    prices: Prices,
    max_length: int,
    part: int,
    parts: int,
    free: np.ndarray,
) -> tuple[np.ndarray, bool]:
    """Split the stale leaves that are worth it, with the nodes from `free[0]` up to `free[1]`.

    Gives the stale nodes under this part's first letters, parents first, and if there was room.
    """
    nodes, losses, letters = forest.nodes, forest.losses, len(forest.letter_bytes)
    scratch = np.zeros((2, letters), np.int32)
    stale, count = np.empty(len(nodes), np.int32), 0
    for node in range(nodes[dot].first_child, nodes[dot].first_child + nodes[dot].children):
        stale[count] = node
        count += nodes[node].stale and nodes[node].letter % parts == part
    at = 0
    while at < count:
        later = stale[min(at + _AHEAD // 2, count - 1)]
        prefetch(nodes, nodes[later].first_child)
        prefetch(nodes, nodes[later].first_child + 2)
        prefetch(losses, later)
        node = stale[at]
        at += 1
        if (
            not nodes[node].children
            and nodes[node].length < max_length
            and _is_worth_splitting(nodes, losses, node, prices.split, prices.shared_split)
        ):
            if free[0] + letters > free[1]:
                return stale[:0], False
            free[0] = _split(forest, node, free[0], scratch)
        for child in range(nodes[node].first_child, nodes[node].first_child + nodes[node].children):
            stale[count] = child
            count += nodes[child].stale
    return stale[:count], True


@kernel
def solve(forest: Forest, stale: np.ndarray, prices: Prices, seed: int) -> None:
    """Bring the losses, costs and plans of the stale nodes up to date."""
    nodes, losses, costs = forest.nodes, forest.losses, forest.costs
    value_prices, one = prices.values, np.float32(1)
    sums = np.empty((2, ROW), np.float32)  # the children's losses, and their costs
    for at in range(len(stale) - 1, -1, -1):
        prefetch(nodes, stale[max(at - _AHEAD, 0)])
        later = stale[max(at - _AHEAD // 2, 0)]
        first = i64(nodes[later].first_child)
        for row in (i64(later), first, first + 2):
            prefetch(losses, row)
            prefetch(costs, row)
        number = stale[at]
        node = nodes[number]
        for value in range(ROW):
            sums[0, value] = sums[1, value] = 0
        if node.children:
            for child in range(node.first_child, node.first_child + node.children):
                add_row(sums, 0, losses, child, one)
                add_row(sums, 1, costs, child, one)
            for value in range(ROW):
                losses[number, value] = sums[0, value]
        else:
            add_row(sums, 1, losses, number, one)
        scale = 1.0
        if prices.noise:
            # Drawn from the node's place in its trie: its number depends on the threads.
            mixed = np.uint64(seed + 16 * i64(node.start) + node.length)
            for _ in range(2):
                mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x2545F4914F6CDD1D)
            scale = np.exp(prices.noise * ((mixed >> np.uint64(40)) / 2**23 - 1))
        node_price = np.float32(scale * prices.node * (node.length > 1 and not node.other_users))
        line_price = np.float32(
            scale * prices.byte * (1 + node.line_bytes * (not node.other_values))
        )
        if node.length < node.dot:
            line_price = np.float32(np.inf)
        raised, raised_to, plan = np.float32(np.inf), 0, 0
        for value in range(HIGHEST_VALUE, -1, -1):
            passed, unused = sums[1, value], losses[number, value]
            used = min(passed, raised) + node_price
            choice = raised_to if raised < passed else 0
            plan = plan << 4 | (UNUSED if unused <= used else choice)
            costs[number, value] = min(unused, used)
            written = passed + line_price + value_prices[value]
            raised_to = value if written <= raised else raised_to
            raised = min(raised, written)
        node.plan = plan


@kernel
def choose(forest: Forest, stale: np.ndarray) -> tuple[np.ndarray, int, int]:
    """Follow the plans down from the first letters among the stale nodes.

    Gives `gap << 32 | old votes` for each gap whose change the other dots can see, and the growth
    of the patterns in trie nodes and in bytes.
    """
    text, _, _, gaps, _, order, nodes, _, _ = forest
    pending, count = np.empty(len(nodes), np.int32), 0
    while count < len(stale) and nodes[stale[count]].length == 1:
        pending[count] = stale[count]
        count += 1
    changes, changed = np.empty(len(nodes), np.int32), 0
    moves, moved = np.empty(len(gaps), np.int64), 0
    more_nodes = more_bytes = 0
    while count:
        count -= 1
        number = pending[count]
        node = nodes[number]
        parent, dot = nodes[node.parent], i64(node.dot)
        above, old_value = i64(parent.value), i64(node.value)
        choice = UNUSED if parent.choice == UNUSED else i64(node.plan) >> 4 * above & 15
        value = above if choice == UNUSED else max(above, choice)
        users = i64(choice != UNUSED) - i64(node.choice != UNUSED)
        values = i64(0 < choice < UNUSED) - i64(0 < node.choice < UNUSED)
        node.choice, node.value, node.stale = choice, value, 0
        if users or values:
            more_nodes += users * (node.length > 1 and not node.other_users)
            more_bytes += values * (1 + node.line_bytes * (not node.other_values))
            position = gaps[order[dot, node.start]].position - dot
            for other in range(len(order)):
                twin = -1 if other == dot else _find(nodes, other, text, position, node.length)
                if twin >= 0:
                    nodes[twin].other_users += users
                    nodes[twin].other_values += values
                    _mark_stale(nodes, twin)
        for child in range(node.first_child, node.first_child + node.children):
            pending[count] = child
            count += (users != 0) | (value != old_value) | (nodes[child].stale != 0)
        if not node.children and value != old_value:
            changes[changed] = number
            changed += 1
            for at in range(node.start, node.end):
                prefetch(gaps, order[dot, min(at + _AHEAD, node.end - 1)])
                old = i64(gaps[order[dot, at]].votes)
                new = gaps[order[dot, at]].votes = old + _vote(value) - _vote(old_value)
                moves[moved] = i64(order[dot, at]) << 32 | old
                # A dot sees the highest value, or the second highest if the highest is its own.
                top, old_top = _highest(new), _highest(old)
                second, old_second = _highest(new - _vote(top)), _highest(old - _vote(old_top))
                moved += (top != old_top) | (second != old_second)
    for at in range(changed):  # With its new value, a leaf may be worth splitting.
        _mark_stale(nodes, changes[at])
    return moves[:moved].copy(), more_nodes, more_bytes


@kernel
def spread(forest: Forest, dot: int, moves: np.ndarray, part: int, parts: int) -> None:
    """Bring the moves of a dot's `choose` into the losses of this part of the other dots."""
    _, _, wrong, gaps, leaves, order, nodes, losses, _ = forest
    for number in range(len(moves)):
        prefetch(leaves, moves[min(number + _AHEAD, len(moves) - 1)] >> 32)
        prefetch(gaps, moves[min(number + _AHEAD, len(moves) - 1)] >> 32)
        later = moves[min(number + _AHEAD // 3, len(moves) - 1)] >> 32
        for other in range(part, len(order), parts):
            prefetch(nodes, leaves[later, other])
            prefetch(losses, leaves[later, other])
        gap = moves[number] >> 32
        old, new, gain = moves[number] & 0xFFFFFFFF, i64(gaps[gap].votes), gaps[gap].gain
        for other in range(part, len(order), parts):
            leaf = leaves[gap, other]
            if other == dot or leaf == NO_LEAF:
                continue
            own_vote = _vote(nodes[leaf].value)
            before, after = _highest(old - own_vote), _highest(new - own_vote)
            if before != after:
                add_row(losses, leaf, wrong, ROW * (gain > 0) + before, -abs(gain))
                add_row(losses, leaf, wrong, ROW * (gain > 0) + after, abs(gain))
                _mark_stale(nodes, leaf)


@kernel
def reweigh(forest: Forest, chosen: np.ndarray, gains: np.ndarray, part: int, parts: int) -> None:
    """Bring new gains of the chosen gaps into the losses of this part of the dots."""
    _, _, wrong, gaps, leaves, order, nodes, losses, _ = forest
    for number in range(len(chosen)):
        prefetch(leaves, chosen[min(number + _AHEAD, len(chosen) - 1)])
        prefetch(gaps, chosen[min(number + _AHEAD, len(chosen) - 1)])
        later = chosen[min(number + _AHEAD // 3, len(chosen) - 1)]
        for dot in range(part, len(order), parts):
            prefetch(nodes, leaves[later, dot])
            prefetch(losses, leaves[later, dot])
        gap, new = chosen[number], gains[number]
        old, votes = gaps[gap].gain, i64(gaps[gap].votes)
        for dot in range(part, len(order), parts):
            leaf = leaves[gap, dot]
            if leaf != NO_LEAF:
                top = _highest(votes - _vote(nodes[leaf].value))
                add_row(losses, leaf, wrong, ROW * (old > 0) + top, -abs(old))
                add_row(losses, leaf, wrong, ROW * (new > 0) + top, abs(new))
                _mark_stale(nodes, leaf)


@kernel
def wrong_gaps(gaps: np.ndarray) -> np.ndarray:
    wrong, count = np.empty(len(gaps), np.int32), 0
    for number in range(len(gaps)):
        wrong[count] = number
        count += (_highest(gaps[number].votes) & 1) != (gaps[number].gain > 0)
    return wrong[:count]


@kernel
def are_broken(gaps: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    broken = np.empty(len(chosen), np.bool_)
    for number in range(len(chosen)):
        broken[number] = _highest(gaps[chosen[number]].votes) & 1
    return broken
