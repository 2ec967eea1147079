"""Making one word list out of others: joining, weighting, correcting and splitting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hyphexp.errors import UserError
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import MAX_WEIGHT, MAX_WORDS, WordList


def join(lists: Sequence[WordList]) -> WordList:
    """The words of all the lists, in order. Each word keeps the line number of its own file."""
    if len(lists) == 1:
        return lists[0]
    if (count := sum(map(len, lists))) > MAX_WORDS:
        raise UserError(f"The lists hold {count:,} words in all; the limit is {MAX_WORDS:,}.")

    def chain(arrays: list[np.ndarray]) -> np.ndarray:
        # Each list's last edge is the next one's first.
        return np.concatenate([array[:-1] for array in arrays] + [arrays[-1][-1:]])

    joined = WordList.from_code_points(
        chain([words.code_points for words in lists]),
        chain([words.breaks for words in lists]),
        np.concatenate([words.weights for words in lists]),
        np.concatenate([words.lines for words in lists]),
    )
    if any(words.gap_weights is not None for words in lists):
        joined = replace(joined, gap_weights=chain([words.position_weights() for words in lists]))
    if any(words.capitals is not None for words in lists):
        capitals = [
            np.zeros_like(words.breaks) if words.capitals is None else words.capitals
            for words in lists
        ]
        joined = replace(joined, capitals=chain(capitals))
    # Lists that were read under one translate file keep its order.
    alphabet = lists[0].alphabet
    if all(words.alphabet == alphabet for words in lists):
        joined = joined.under(alphabet)
    return joined


def scale_weights(words: WordList, factor: int) -> WordList:
    if factor == 1:
        return words
    if factor < 1 or factor * int(words.position_weights().max()) > MAX_WEIGHT:
        raise UserError(
            f"A list's weight must be at least 1 and keep its words' weights within "
            f"{MAX_WEIGHT:,}; {factor:,} does not."
        )
    gap_weights = None if words.gap_weights is None else words.gap_weights * factor
    return replace(words, weights=words.weights * factor, gap_weights=gap_weights)


def correct(words: WordList, corrections: WordList) -> WordList:
    """A correction takes the place of its word's lines, and at least their weight, or is added.

    Of two corrections of a word the later holds, so that a file of them can simply grow.
    """
    latest = {word: index for index, word in enumerate(corrections.plain())}
    weights, lines = corrections.weights.copy(), corrections.lines.copy()
    order, placed = [], set()
    for index, word in enumerate(words.plain()):
        correction = latest.get(word)
        if correction is None:
            order.append(index)
            continue
        weights[correction] = max(weights[correction], words.weights[index])
        if correction not in placed:
            placed.add(correction)
            lines[correction] = words.lines[index]
            order.append(len(words) + correction)
    order += [len(words) + index for index in latest.values() if index not in placed]
    both = join([words, replace(corrections, weights=weights, lines=lines)])
    return both.take(np.array(order))


def split_long(words: WordList, most_letters: int) -> WordList:
    """Cut each longer word at its breaks into the longest pieces that fit.

    A stretch without a break stays whole, however long.
    """
    cuts = []
    for index in np.flatnonzero(words.lengths > most_letters).tolist():
        start, end = int(words.edges[index]) + 1, int(words.edges[index + 1])
        gaps = (np.flatnonzero(words.breaks[start:end]) + start).tolist()
        for gap, following in zip(gaps, [*gaps[1:], end], strict=False):
            if following - start > most_letters:
                cuts.append(gap)
                start = gap
    at = np.array(cuts, np.int64)
    breaks = words.breaks.copy()
    breaks[at] = False
    pieces = np.bincount(np.searchsorted(words.edges, at) - 1, minlength=len(words)) + 1
    return WordList(
        words.alphabet,
        np.insert(words.text, at, EDGE),
        np.insert(breaks, at, False),
        np.repeat(words.weights, pieces),
        np.repeat(words.lines, pieces),
        None if words.gap_weights is None else np.insert(words.gap_weights, at, 0),
        None if words.capitals is None else np.insert(words.capitals, at, False),
    )
