"""Made-up words that resemble a list's, from a Kneser-Ney letter model."""

import numpy as np

from hyphexp.engines.direct.forest import unpack
from hyphexp.engines.index import NgramIndex
from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import WordList

_CONTEXT = 6
_DISCOUNT = 0.65


def invent(words: WordList, size: int, random: np.random.Generator) -> WordList:
    """New, distinct words of about `size` letters in all; fewer if the list allows no more."""
    index = NgramIndex.build(words, _CONTEXT + 2)
    count = len(index.order)
    before = index.ranks[index.order.astype(np.int64) - 1]
    spans = np.zeros((_CONTEXT + 1, count, 2), np.int32)
    sources, trusts, filled = [], [], 0
    for length in range(1, _CONTEXT + 1):
        listed = unpack(index.fits[length + 1], count) > 0
        if length < _CONTEXT:
            first_of_kind = unpack(index.opens[length + 2], count)[before] > 0
            listed &= first_of_kind | (words.text[index.order] == EDGE)
        contexts = np.cumsum(unpack(index.opens[length], count)) - 1
        sizes = np.bincount(contexts[listed], minlength=contexts[-1] + 1)
        spans[length] = np.stack([filled + np.cumsum(sizes) - sizes, sizes], 1)[
            contexts[index.ranks]
        ]
        ngrams = np.cumsum(unpack(index.opens[length + 1], count))[listed]
        seen = np.bincount(ngrams)[ngrams]
        trusts.append((1 - _DISCOUNT * np.sqrt(np.minimum(seen, 3)) / seen).astype(np.float32))
        sources.append(index.order[listed] + length)
        filled += len(ngrams)
    longest = int(words.lengths.max())
    text = _walk(
        words.text, spans, np.concatenate(sources), np.concatenate(trusts), size, longest, random
    )
    ones = np.ones(np.count_nonzero(text == EDGE) - 1, np.int32)
    return WordList(words.alphabet, text, np.zeros(len(text), np.bool_), ones, ones)


@kernel
def _walk(
    text: np.ndarray,
    spans: np.ndarray,
    sources: np.ndarray,
    trusts: np.ndarray,
    size: int,
    longest: int,
    random: np.random.Generator,
) -> np.ndarray:
    known, mixed = {0}, 0
    for letter in text[1:]:
        mixed = ((mixed ^ mixed >> 29) + letter) * 0x2545F4914F6CDD1D
        if letter == EDGE:
            known.add(mixed)
            mixed = 0
    made = np.zeros(size + longest + 2, np.uint16)
    filled, failures = 1, 0
    while filled < size and failures < 200:
        position, length, mixed = 0, 1, 0
        failures += 1
        for at in range(filled, filled + longest + 1):
            while True:
                start = position - length + 1
                pick = spans[length, start, 0] + int(random.random() * spans[length, start, 1])
                if length == 1 or random.random() < trusts[pick]:
                    break
                length -= 1
            position, length = np.int64(sources[pick]), min(length + 1, _CONTEXT)
            letter = made[at] = text[position]
            mixed = ((mixed ^ mixed >> 29) + letter) * 0x2545F4914F6CDD1D
            if letter == EDGE:
                if mixed not in known:
                    known.add(mixed)
                    filled, failures = at + 1, 0
                break
    return made[:filled]
