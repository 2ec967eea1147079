"""Made-up words that resemble a list's, drawn from a Kneser-Ney model of its letters and breaks.

The model is never written out. To continue a word, pick a place in the list where its last symbols
stand, and copy the next one. The rarer that continuation, the likelier a second pick with a
shorter context, in which each distinct way to extend the context to the left counts once.
"""

from dataclasses import replace

import numpy as np

from hyphexp.engines.direct import tuning
from hyphexp.engines.direct.contexts import MIXER
from hyphexp.engines.direct.simd import prefetch
from hyphexp.engines.index import NgramIndex
from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE, Alphabet
from hyphexp.words.wordlist import WordList

_CERTAIN = 0xFFFF
# `back_off` is the chance, out of _CERTAIN, that it is passed over at a discount of 1.
_CONTINUATION = np.dtype([("position", np.uint32), ("letter", np.uint16), ("back_off", np.uint16)])
_WALKERS = 64  # words in the making, whose cache misses overlap
_MAX_FAILURES = 200  # in a row: the list allows hardly any more new words


def invent(
    words: WordList,
    size: int,
    discounts: tuple[float, float],
    random: np.random.Generator,
    context: int = tuning.INVENTOR_CONTEXT,
    most_read: int = tuning.INVENTOR_SOURCE,
) -> np.ndarray:
    """A packed text of about `size` letters, whose words are distinct and not in the list.

    Each word draws its discount, from 0 to 1, out of `discounts`. A higher one strays further.
    The model sees `context` symbols, and is made from about `most_read` letters at most.
    """
    source = words.take(random.random(len(words)) * len(words.text) < most_read)
    mark = len(words.alphabet) + 1
    marked = np.insert(source.text, np.flatnonzero(source.breaks), mark)
    alphabet = Alphabet((*words.alphabet.spellings, "-"))
    context = min(context, len(marked) - 2)
    index = NgramIndex.build(replace(source, alphabet=alphabet, text=marked), context + 2)
    count = len(index.order)
    before = index.ranks[index.order.astype(np.int64) - 1]
    # By a context's length and position: the first of its continuations, and their number.
    spans = np.zeros((context + 1, count, 2), np.int32)
    continuations, filled = np.empty(context * count, _CONTINUATION), 0
    for length in range(1, context + 1):
        listed = _unpack(index.fits[length + 1], count) > 0
        if length < context:
            first_of_its_kind = _unpack(index.opens[length + 2], count)[before] > 0
            listed &= first_of_its_kind | (marked[index.order] == EDGE)
        contexts = np.cumsum(_unpack(index.opens[length], count), dtype=np.int32) - 1
        sizes = np.bincount(contexts[listed], minlength=contexts[-1] + 1)
        firsts = filled + np.cumsum(sizes) - sizes
        spans[length] = np.stack([firsts, sizes], axis=1, dtype=np.int32).take(
            contexts[index.ranks], axis=0
        )
        ngrams = np.cumsum(_unpack(index.opens[length + 1], count), dtype=np.int32)[listed]
        seen = np.bincount(ngrams)[ngrams]
        rows = continuations[filled : filled + len(seen)]
        rows["position"] = index.order[listed] + length
        rows["letter"] = marked[rows["position"]]
        rows["back_off"] = np.ceil(_CERTAIN * np.sqrt(np.minimum(seen, 3)) / seen)
        filled += len(ngrams)
    longest = int(words.lengths.max())
    return _walk(spans, continuations, mark, words.text, size, longest, discounts, random)


def _unpack(bitset: np.ndarray, count: int) -> np.ndarray:
    return np.unpackbits(bitset.view(np.uint8), count=count, bitorder="little")


@kernel
def _is_new(word: np.ndarray, known: set[np.uint64]) -> bool:
    """From then on it is known."""
    fingerprint, count = np.uint64(0), len(known)
    for letter in word:
        fingerprint = ((fingerprint ^ fingerprint >> np.uint64(29)) + np.uint64(letter)) * MIXER
    known.add(fingerprint)
    return len(known) > count


@kernel
def _walk(
    spans: np.ndarray,
    continuations: np.ndarray,
    mark: int,
    real_text: np.ndarray,
    size: int,
    longest: int,
    discounts: tuple[float, float],
    random: np.random.Generator,
) -> np.ndarray:
    known = {np.uint64(0)}
    edges = np.flatnonzero(real_text == EDGE) + 1
    for number in range(len(edges) - 1):
        _is_new(real_text[edges[number] : edges[number + 1]], known)
    made = np.zeros(size + _WALKERS * (longest + 1) + 1, np.uint16)
    drafts = np.zeros((_WALKERS, longest + 1), np.uint16)
    written, positions = np.zeros(_WALKERS, np.int64), np.zeros(_WALKERS, np.int64)
    lengths, own_discounts = np.ones(_WALKERS, np.int64), np.empty(_WALKERS)
    for walker in range(_WALKERS):
        own_discounts[walker] = random.uniform(discounts[0], discounts[1])
    picks, dice = np.empty(_WALKERS, np.int64), np.empty(_WALKERS)
    ended, count = np.empty(_WALKERS, np.int64), spans.shape[1]
    rows = spans.reshape(-1, 2)
    filled, failures = 1, 0
    while filled < size and failures < _MAX_FAILURES:
        for walker in range(_WALKERS):
            row = np.uint64(lengths[walker] * (count - 1) + positions[walker] + 1)
            # The whole part picks a continuation, and the fraction is a fresh random number.
            thrown = random.random() * rows[row, 1]
            picks[walker], dice[walker] = rows[row, 0] + int(thrown), thrown - int(thrown)
            prefetch(continuations, picks[walker])
        endings = 0
        for walker in range(_WALKERS):  # No branches: the processor could not predict them.
            picked, length = continuations[np.uint64(picks[walker])], lengths[walker]
            chance = own_discounts[walker] * picked.back_off
            goes_on = np.int64((_CERTAIN * dice[walker] >= chance) | (length == 1))
            positions[walker] += goes_on * (np.int64(picked.position) - positions[walker])
            lengths[walker] = min(length + 2 * goes_on - 1, len(spans) - 1)
            prefetch(rows, lengths[walker] * (count - 1) + positions[walker] + 1)
            drafts[walker, np.uint64(written[walker])] = picked.letter
            written[walker] += goes_on & (picked.letter != mark)
            ended[endings] = walker
            endings += goes_on & ((picked.letter == EDGE) | (written[walker] > longest))
        for walker in ended[:endings]:
            word = drafts[walker, : written[walker]]
            failures += 1
            if word[-1] == EDGE and _is_new(word, known):
                made[filled : filled + len(word)] = word
                filled, failures = filled + len(word), 0
            written[walker], positions[walker], lengths[walker] = 0, 0, 1
            own_discounts[walker] = random.uniform(discounts[0], discounts[1])
    return made[:filled]
