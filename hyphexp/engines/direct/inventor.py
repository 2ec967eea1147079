"""Made-up words that resemble a list's, drawn from a Kneser-Ney model of its letters and breaks.

The model is never written out. To continue a word, pick a place in the list where its last symbols
stand, and copy the next one. The rarer that continuation, the likelier a second pick with a
shorter context, in which each distinct way to extend the context to the left counts once.
"""

from dataclasses import replace

import numpy as np

from hyphexp.engines.direct.bits import unpack
from hyphexp.engines.direct.contexts import MIXER
from hyphexp.engines.index import NgramIndex
from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE, Alphabet
from hyphexp.words.wordlist import WordList

_CONTEXT = 9  # symbols: letters and breaks
_MAX_SOURCE_LETTERS = 3_000_000
_MAX_FAILURES = 200  # in a row: the list allows hardly any more new words


def invent(
    words: WordList, size: int, discounts: tuple[float, float], random: np.random.Generator
) -> np.ndarray:
    """A packed text of about `size` letters, whose words are distinct and not in the list.

    Each word draws its discount, from 0 to 1, out of `discounts`. A higher one strays further.
    """
    source = words.take(random.random(len(words)) * len(words.text) < _MAX_SOURCE_LETTERS)
    mark = len(words.alphabet) + 1
    marked = np.insert(source.text, np.flatnonzero(source.breaks), mark)
    alphabet = Alphabet((*words.alphabet.spellings, "-"))
    context = min(_CONTEXT, len(marked) - 2)
    index = NgramIndex.build(replace(source, alphabet=alphabet, text=marked), context + 2)
    count = len(index.order)
    before = index.ranks[index.order.astype(np.int64) - 1]
    # By a context's length and position: the first of its continuations, and their number.
    spans = np.zeros((context + 1, count, 2), np.int32)
    continuations, doubts, filled = [], [], 0
    for length in range(1, context + 1):
        listed = unpack(index.fits[length + 1], count) > 0
        if length < context:
            first_of_its_kind = unpack(index.opens[length + 2], count)[before] > 0
            listed &= first_of_its_kind | (marked[index.order] == EDGE)
        contexts = np.cumsum(unpack(index.opens[length], count)) - 1
        sizes = np.bincount(contexts[listed], minlength=contexts[-1] + 1)
        firsts = filled + np.cumsum(sizes) - sizes
        spans[length] = np.stack([firsts, sizes], axis=1).take(contexts[index.ranks], axis=0)
        ngrams = np.cumsum(unpack(index.opens[length + 1], count))[listed]
        seen = np.bincount(ngrams)[ngrams]
        doubts.append((np.sqrt(np.minimum(seen, 3)) / seen).astype(np.float32))
        continuations.append(index.order[listed] + length)
        filled += len(ngrams)
    model = marked, spans, np.concatenate(continuations), np.concatenate(doubts)
    return _walk(*model, mark, words.text, size, int(words.lengths.max()), discounts, random)


@kernel
def _extend(fingerprint: np.uint64, letter: int) -> np.uint64:
    return ((fingerprint ^ fingerprint >> np.uint64(29)) + np.uint64(letter)) * MIXER


@kernel
def _walk(
    marked: np.ndarray,
    spans: np.ndarray,
    continuations: np.ndarray,
    doubts: np.ndarray,
    mark: int,
    real_text: np.ndarray,
    size: int,
    longest: int,
    discounts: tuple[float, float],
    random: np.random.Generator,
) -> np.ndarray:
    empty = fingerprint = np.uint64(0)
    known = {empty}
    for letter in real_text:
        if letter == EDGE:
            known.add(fingerprint)
        fingerprint = empty if letter == EDGE else _extend(fingerprint, letter)
    made = np.zeros(size + longest + 2, np.uint16)
    filled, failures = 1, 0
    while filled < size and failures < _MAX_FAILURES:
        position, length, fingerprint, end = np.int64(0), 1, empty, filled
        discount = random.uniform(discounts[0], discounts[1])
        failures += 1
        while end <= filled + longest:
            start = position - length + 1
            pick = spans[length, start, 0] + int(random.random() * spans[length, start, 1])
            if length > 1 and random.random() < discount * doubts[pick]:
                length -= 1
                continue
            position, length = np.int64(continuations[pick]), min(length + 1, len(spans) - 1)
            letter = made[end] = marked[position]
            if letter == EDGE:
                if fingerprint not in known:
                    known.add(fingerprint)
                    filled, failures = end + 1, 0
                break
            if letter != mark:
                fingerprint = _extend(fingerprint, letter)
                end += 1
    return made[:filled]
