"""Made-up words that resemble a list's, drawn from a Kneser-Ney model of its letters and breaks.

To continue a word, pick a place in the list where its last symbols stand, and copy the next one.
The rarer that continuation, the likelier a second pick with a shorter context, in which each
distinct way to extend the context to the left counts once.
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
# Its continuations are `count` rows from `first`. `shorter` is itself without its first symbol.
_CONTEXT = np.dtype([("first", np.int32), ("count", np.int32), ("shorter", np.int32)])
# `back_off` is the chance, out of _CERTAIN, that it is passed over at a discount of 1.
_CONTINUATION = np.dtype([("context", np.int32), ("letter", np.uint16), ("back_off", np.uint16)])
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
    contexts, continuations = _model(marked, index, context)
    longest = int(words.lengths.max())
    # Twice the words expected. Numba's own set takes several times the memory, and is slower.
    known = np.zeros(2 * (len(words) + size * len(words) // len(words.text) + _WALKERS), np.uint64)
    return _walk(contexts, continuations, mark, words.text, known, size, longest, discounts, random)


def _model(text: np.ndarray, index: NgramIndex, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The contexts of up to `longest` symbols, and their continuations. The first is the edge."""
    order, count = index.order, len(index.order)
    before, after = (index.ranks.take(order.astype(np.int64) + by, mode="wrap") for by in (-1, 1))
    starts_word = text[order] == EDGE
    contexts: list[np.ndarray] = []
    continuations: list[np.ndarray] = []
    # By rank: the number of the context of this length that starts there, and of its neighbours.
    shorter = own = np.cumsum(_unpack(index.opens[1], count), dtype=np.int32) - 1
    for length in range(1, longest + 1):
        longer = np.cumsum(_unpack(index.opens[length + 1], count), dtype=np.int32) + own[-1]
        listed = _unpack(index.fits[length + 1], count) > 0
        if length < longest:
            first_of_its_kind = _unpack(index.opens[length + 2], count)[before] > 0
            listed &= first_of_its_kind | starts_word
        ranks = np.flatnonzero(listed)
        owners, extended = own[ranks] - own[0], longer[ranks]
        rows = np.zeros(own[-1] + 1 - own[0], _CONTEXT)
        rows["count"] = sizes = np.bincount(owners, minlength=len(rows))
        rows["first"] = sum(map(len, continuations)) + np.cumsum(sizes) - sizes
        rows["shorter"][owners] = shorter[after[ranks]] if length > 1 else -1
        contexts.append(rows)
        rows = np.empty(len(ranks), _CONTINUATION)
        rows["context"] = extended if length < longest else own[after[ranks]]
        rows["letter"] = text[order[ranks] + length]
        seen = np.bincount(extended)[extended]
        rows["back_off"] = np.ceil(_CERTAIN * np.sqrt(np.minimum(seen, 3)) / seen)
        continuations.append(rows)
        shorter, own = own, longer
    return np.concatenate(contexts), np.concatenate(continuations)


def _unpack(bitset: np.ndarray, count: int) -> np.ndarray:
    return np.unpackbits(bitset.view(np.uint8), count=count, bitorder="little")


@kernel
def _is_new(word: np.ndarray, known: np.ndarray) -> bool:
    """From then on it is known. `known` is a hash table, with a 0 in each free slot."""
    fingerprint = np.uint64(0)
    for letter in word:
        fingerprint = ((fingerprint ^ fingerprint >> np.uint64(29)) + np.uint64(letter)) * MIXER
    slot = np.int64((fingerprint >> np.uint64(32)) * np.uint64(len(known)) >> np.uint64(32))
    while known[slot] and known[slot] != fingerprint:
        slot = (slot + 1) % len(known)
    was_free, known[slot] = not known[slot], fingerprint
    return was_free


@kernel
def _walk(
    contexts: np.ndarray,
    continuations: np.ndarray,
    mark: int,
    real_text: np.ndarray,
    known: np.ndarray,
    size: int,
    longest: int,
    discounts: tuple[float, float],
    random: np.random.Generator,
) -> np.ndarray:
    edges = np.flatnonzero(real_text == EDGE) + 1
    for number in range(len(edges) - 1):
        _is_new(real_text[edges[number] : edges[number + 1]], known)
    made = np.zeros(size + _WALKERS * (longest + 1) + 1, np.uint16)
    drafts = np.zeros((_WALKERS, longest + 1), np.uint16)
    written, states = np.zeros(_WALKERS, np.int64), np.zeros(_WALKERS, np.int64)
    own_discounts, ended = np.empty(_WALKERS), np.empty(_WALKERS, np.int64)
    for walker in range(_WALKERS):
        own_discounts[walker] = random.uniform(discounts[0], discounts[1])
    picks, dice = np.empty(_WALKERS, np.int64), np.empty(_WALKERS)
    filled, failures, free_slots = 1, 0, len(known) - len(edges)
    while filled < size and failures < _MAX_FAILURES and free_slots > _WALKERS:
        for walker in range(_WALKERS):
            context = contexts[np.uint64(states[walker])]
            # The whole part picks a continuation, and the fraction is a fresh random number.
            thrown = random.random() * context.count
            picks[walker], dice[walker] = context.first + int(thrown), thrown - int(thrown)
            prefetch(continuations, picks[walker])
        endings = 0
        for walker in range(_WALKERS):  # No branches: the processor could not predict them.
            picked = continuations[np.uint64(picks[walker])]
            shorter = contexts[np.uint64(states[walker])].shorter
            chance = own_discounts[walker] * picked.back_off
            goes_on = np.int64((_CERTAIN * dice[walker] >= chance) | (shorter < 0))
            states[walker] = shorter + goes_on * (picked.context - shorter)
            prefetch(contexts, states[walker])
            drafts[walker, np.uint64(written[walker])] = picked.letter
            written[walker] += goes_on & (picked.letter != mark)
            ended[endings] = walker
            endings += goes_on & ((picked.letter == EDGE) | (written[walker] > longest))
        for walker in ended[:endings]:
            word = drafts[walker, : written[walker]]
            failures += 1
            if word[-1] == EDGE and _is_new(word, known):
                made[filled : filled + len(word)] = word
                filled, failures, free_slots = filled + len(word), 0, free_slots - 1
            written[walker] = states[walker] = 0
            own_discounts[walker] = random.uniform(discounts[0], discounts[1])
    return made[:filled]
