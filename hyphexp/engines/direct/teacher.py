"""The teacher: a small neural network that gives the probability of a break at any gap.

It sees the letters around the gap, and how often the training words have each of its contexts
broken and unbroken. In training a gap's own vote is taken out of those counts, so every gap looks
as it would in a new word.
"""

import numpy as np

from hyphexp.engines.direct.contexts import FEATURES, REACH, ContextCounts, letters_around
from hyphexp.kernel import kernel
from hyphexp.words.wordlist import WordList

_LETTER_ROWS = 128  # rarer letters share the last
_WIDE, _NARROW = 128, 64
_BATCH = 256
_RATE, _WARM_UP = 6e-3, 200
_DECAY_OVER_TRAINING = 4.0
_BLIND_SHARE = 0.05  # of the gaps are shown without counts, so that the letters are learnt too


class Teacher:
    def __init__(
        self, words: WordList, gaps: np.ndarray, lessons: int, random: np.random.Generator
    ) -> None:
        """Learn from the given positions of `words`, looking at `lessons` gaps in all."""
        self._words = words
        frequencies = np.bincount(words.text, minlength=len(words.alphabet) + 1)
        places = np.argsort(np.argsort(-frequencies, kind="stable"))
        self._rows = np.minimum(np.append(0, places + 1), _LETTER_ROWS - 1).astype(np.uint8)
        self._counts = ContextCounts(words, gaps)
        self._mean = np.zeros(FEATURES, np.float32)
        self._mean = self._inputs(words, random.choice(gaps, 4096))[0].mean(axis=0)
        self._network = _Network(int(self._rows.max()) + 1, random)
        steps = lessons // _BATCH + 1
        order = np.concatenate([random.permutation(gaps) for _ in range(lessons // len(gaps) + 1)])
        for step, batch in enumerate(np.array_split(order[:lessons], steps)):
            counts, letters = self._inputs(words, batch)
            counts[: int(_BLIND_SHARE * len(batch))] = 0
            pace = min((step + 1) / _WARM_UP, 1 - step / steps)
            decay = pace * _DECAY_OVER_TRAINING / max(steps, _WARM_UP)
            self._network.learn(counts, letters, words.breaks[batch], pace * _RATE, decay)

    def probabilities(self, words: WordList, gaps: np.ndarray) -> np.ndarray:
        """For gaps of new words, or for gaps that it learnt from, each as if it were new."""
        batches = np.array_split(gaps, len(gaps) // _BATCH + 1)
        return np.concatenate(
            [self._network.run(*self._inputs(words, batch))[-1] for batch in batches]
        )

    def _inputs(self, words: WordList, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        letters = letters_around(words.text, gaps)
        counts = self._counts.features(
            letters, words.breaks[gaps] if words is self._words else None
        )
        counts -= self._mean
        return counts, self._rows.take(letters.reshape(len(gaps), 2 * REACH))


class _Network:
    """Two rectified layers, trained by AdamW."""

    def __init__(self, rows: int, random: np.random.Generator) -> None:
        layers = [
            ((2 * REACH, rows, _WIDE), 0.1),
            ((FEATURES, _WIDE), FEATURES**-0.5),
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
        self, counts: np.ndarray, letters: np.ndarray, breaks: np.ndarray, rate: float, decay: float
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
        _descend(self._state, np.float32(rate), np.float32(decay))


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
def _descend(state: np.ndarray, rate: np.float32, decay: np.float32) -> None:
    weights, slopes, means, squares = state[0], state[1], state[2], state[3]
    tiny = np.float32(1e-20)  # keeps idle moments from becoming denormal, which is slow
    for at in range(len(weights)):
        slope = slopes[at]
        means[at] += np.float32(0.1) * (slope - means[at]) + tiny
        squares[at] += np.float32(0.002) * (slope * slope - squares[at]) + tiny
        stride = means[at] / (np.sqrt(squares[at]) + np.float32(1e-8))
        weights[at] -= rate * stride + decay * weights[at]
        slopes[at] = 0
