"""The teacher: a small neural network that gives the probability of a break at any gap.

It sees the letters around the gap and, for some fifty contexts (so many letters to the left, so
many to the right), how often the training words have that context broken and unbroken. In training
a gap's own vote is taken out of those counts, so every gap looks as it would in a new word.
"""

import numpy as np

from hyphexp.kernel import kernel
from hyphexp.words.alphabet import EDGE
from hyphexp.words.wordlist import WordList

_REACH = 8  # letters on either side
_CONTEXTS = np.array(
    [
        (left, right)
        for left in range(_REACH + 1)
        for right in range(_REACH + 1)
        if left + right > 0 and (left + right <= 7 or min(left, right) <= 1 or left == right)
    ]
)
_LETTER_ROWS = 128  # rarer letters share the last
_WIDE, _NARROW = 128, 64
_BATCH = 256
_RATE, _DECAY, _WARM_UP = 4e-3, 0.05, 200
_BLIND_SHARE = 0.1  # of the gaps are shown without counts, so that the letters are learnt too
_MAX_TABLE_BITS = 23


class Teacher:
    def __init__(
        self, words: WordList, gaps: np.ndarray, lessons: int, random: np.random.Generator
    ) -> None:
        """Learn from the given positions of `words`, looking at `lessons` gaps in all."""
        frequencies = np.bincount(words.text[words.text != EDGE], minlength=len(words.alphabet) + 1)
        places = np.argsort(np.argsort(-frequencies, kind="stable"))
        self._rows = np.where(frequencies > 0, np.minimum(places + 2, _LETTER_ROWS - 1), 0)
        self._rows[EDGE] = 1
        bits = min((len(gaps) * len(_CONTEXTS)).bit_length(), _MAX_TABLE_BITS)
        self._votes = np.zeros((1 << bits, 2), np.float32)
        for batch in np.array_split(gaps, len(gaps) // _BATCH + 1):
            slots, _ = _look(words.text, batch, self._rows, _CONTEXTS, bits)
            _vote(self._votes, slots, words.breaks[batch])
        self._bits = bits
        self._mean = np.zeros(2 * len(_CONTEXTS), np.float32)
        self._mean = self._inputs(words, random.choice(gaps, 4096), own=True)[0].mean(axis=0)
        self._network = _Network(int(self._rows.max()) + 1, random)
        steps = lessons // _BATCH + 1
        order = np.concatenate([random.permutation(gaps) for _ in range(lessons // len(gaps) + 1)])
        for step, batch in enumerate(np.array_split(order[:lessons], steps)):
            counts, letters = self._inputs(words, batch, own=True)
            counts[: int(_BLIND_SHARE * len(batch))] = 0
            rate = _RATE * min((step + 1) / _WARM_UP, 1 - step / steps)
            self._network.learn(counts, letters, words.breaks[batch], rate)

    def probabilities(self, words: WordList, gaps: np.ndarray) -> np.ndarray:
        """For gaps of words that it has not seen."""
        batches = np.array_split(gaps, len(gaps) // (4 * _BATCH) + 1)
        return np.concatenate(
            [self._network.run(*self._inputs(words, batch, own=False))[-1] for batch in batches]
        )

    def _inputs(
        self, words: WordList, gaps: np.ndarray, own: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        slots, letters = _look(words.text, gaps, self._rows, _CONTEXTS, self._bits)
        counts = self._votes.take(slots, axis=0).reshape(len(gaps), len(self._mean))
        if own:
            counts -= np.tile(np.eye(2, dtype=np.float32), len(_CONTEXTS))[words.breaks[gaps] * 1]
        counts *= 2
        counts += 1
        np.log(counts, out=counts)
        counts *= 0.4
        counts -= self._mean
        return counts, letters


class _Network:
    """Two rectified layers, trained by AdamW."""

    def __init__(self, rows: int, random: np.random.Generator) -> None:
        inputs = 2 * len(_CONTEXTS)
        layers = [
            ((2 * _REACH, rows, _WIDE), 0.1),
            ((inputs, _WIDE), inputs**-0.5),
            ((_WIDE, _NARROW), (2 / _WIDE) ** 0.5),
            ((_NARROW,), 0.0),
            ((_NARROW,), _NARROW**-0.5),
        ]
        ends = np.cumsum([np.prod(shape) for shape, _ in layers])
        self._state = np.zeros((4, ends[-1]), np.float32)  # weights, slopes and two moments
        self._weights, self._slopes = (
            [
                part.reshape(shape)
                for part, (shape, _) in zip(np.split(row, ends[:-1]), layers, strict=True)
            ]
            for row in self._state[:2]
        )
        for weights, (shape, spread) in zip(self._weights, layers, strict=True):
            weights[:] = spread * random.standard_normal(shape)

    def run(self, counts: np.ndarray, letters: np.ndarray) -> tuple[np.ndarray, ...]:
        embeddings, first, second, bias, last = self._weights
        wide = counts @ first
        _embed(wide, embeddings, letters, False)
        narrow = np.maximum(wide, 0, out=wide) @ second
        narrow += bias
        odds = np.exp(np.clip(np.maximum(narrow, 0, out=narrow) @ last, -20, 20))
        return wide, narrow, odds / (1 + odds)

    def learn(
        self, counts: np.ndarray, letters: np.ndarray, breaks: np.ndarray, rate: float
    ) -> None:
        _, _, second, _, last = self._weights
        wide, narrow, probabilities = self.run(counts, letters)
        errors = (probabilities - breaks) / _BATCH
        narrow_errors = np.outer(errors, last)
        narrow_errors *= narrow > 0
        wide_errors = narrow_errors @ second.T
        wide_errors *= wide > 0
        _embed(wide_errors, self._slopes[0], letters, True)
        np.matmul(counts.T, wide_errors, out=self._slopes[1])
        np.matmul(wide.T, narrow_errors, out=self._slopes[2])
        narrow_errors.sum(axis=0, out=self._slopes[3])
        np.matmul(errors, narrow, out=self._slopes[4])
        _descend(self._state, np.float32(rate))


@kernel
def _look(
    text: np.ndarray, gaps: np.ndarray, rows: np.ndarray, contexts: np.ndarray, bits: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each gap: the hash of each context, and the rows of its letters (0 past the edge)."""
    slots = np.empty((len(gaps), len(contexts)), np.int64)
    letters = np.zeros((len(gaps), 2 * _REACH), np.uint8)
    hashes = np.empty((2, _REACH + 1), np.int64)
    for number, gap in enumerate(gaps):
        for side in range(2):
            position, mixed, inside = gap - 1 + side, side + 1, True
            hashes[side, 0] = mixed
            for distance in range(_REACH):
                if inside:
                    letters[number, side * _REACH + distance] = rows[text[position]]
                    mixed += text[position] + 1
                    inside = text[position] != EDGE
                    position += 2 * side - 1
                mixed *= 0x2545F4914F6CDD1D + 2 * side
                mixed ^= mixed >> 29
                hashes[side, distance + 1] = mixed
        for at in range(len(contexts)):
            mixed = hashes[0, contexts[at, 0]] ^ hashes[1, contexts[at, 1]]
            slots[number, at] = (mixed * 0x2545F4914F6CDD1D >> 32) & ((1 << bits) - 1)
    return slots, letters


@kernel
def _vote(votes: np.ndarray, slots: np.ndarray, breaks: np.ndarray) -> None:
    for number in range(len(slots)):
        for slot in slots[number]:
            votes[slot, int(breaks[number])] += 1


@kernel
def _embed(layer: np.ndarray, embeddings: np.ndarray, letters: np.ndarray, back: bool) -> None:
    """Add each gap's letters' embeddings to its row of the layer, or the other way."""
    for number in range(len(layer)):
        for place in range(letters.shape[1]):
            row = letters[number, place]
            if back:
                for at in range(_WIDE):
                    embeddings[place, row, at] += layer[number, at]
            else:
                for at in range(_WIDE):
                    layer[number, at] += embeddings[place, row, at]


@kernel
def _descend(state: np.ndarray, rate: float) -> None:
    weights, slopes, means, squares = state[0], state[1], state[2], state[3]
    tiny = np.float32(1e-20)  # keeps idle moments from becoming denormal, which is slow
    for at in range(len(weights)):
        slope = slopes[at]
        means[at] += np.float32(0.1) * (slope - means[at]) + tiny
        squares[at] += np.float32(0.002) * (slope * slope - squares[at]) + tiny
        stride = means[at] / (np.sqrt(squares[at]) + np.float32(1e-8))
        weights[at] -= rate * (stride + np.float32(_DECAY) * weights[at])
        slopes[at] = 0
