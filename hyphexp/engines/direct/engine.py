"""The direct engine: a teacher labels made-up words, and a descent fits patterns to them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from hyphexp.engines.base import Engine, Fold, Split, Training
from hyphexp.engines.direct.annealing import Annealer
from hyphexp.engines.direct.sample import Sample, training_gaps
from hyphexp.engines.direct.settings import DirectSettings
from hyphexp.errors import UserError
from hyphexp.patterns.patternset import PatternSet

# The work of one training at effort 1. It is counted, not timed, so that results repeat.
_MAX_MADE_UP_LETTERS = 20_000_000
_MADE_UP_PER_REAL_LETTER = 60
_MADE_UP_BASE, _MADE_UP_PER_NODE = 3_000_000, 1_500
_BYTES_PER_NODE = 4
_EPOCHS = 3
_MIN_LESSONS = 50_000
_MEMORY_PER_LETTER = 90


class DirectEngine(Engine[DirectSettings]):
    def prepare(self, settings: DirectSettings) -> None:
        fixed = self.words.alphabet.fixed_trie_nodes
        if settings.max_nodes is not None and settings.max_nodes < fixed:
            raise UserError(
                f"engine.max_nodes={settings.max_nodes} is too low: this list's alphabet alone "
                f"takes {fixed} trie nodes. Allow more than that."
            )
        if self._memory(settings) > psutil.virtual_memory().total:
            raise UserError(
                f"One training would take about {self._memory(settings) / 1e9:.0f} GB, "
                "more than this computer has. Lower engine.effort."
            )

    def train(self, settings: DirectSettings, split: Split) -> list[Training]:
        self.prepare(settings)
        affordable = max(psutil.virtual_memory().available // self._memory(settings), 1)
        # Matrix products on one thread add up in the same order every time.
        with (
            threadpool_limits(1, "blas"),
            ThreadPoolExecutor(min(self.threads, affordable)) as pool,
        ):
            return list(pool.map(partial(self._train, settings, split), split.folds))

    def _train(self, settings: DirectSettings, split: Split, fold: Fold) -> Training:
        def scored(patterns: PatternSet) -> Training:
            nodes = patterns.trie_nodes(self.words.alphabet)
            return Training(patterns, nodes, self._score(patterns, split, fold))

        words = self.words.take(split.mask(fold.train))
        gaps = training_gaps(words, self.margins)
        if not words.breaks[gaps].any():
            return scored(PatternSet.parse([]))
        random = np.random.default_rng(settings.seed)
        size = self._made_up_letters(settings, len(words.text))
        lessons = max(min(_EPOCHS * len(gaps), size // 2), _MIN_LESSONS)
        annealer = Annealer(
            Sample.draw(words, self.margins, size, lessons, random), settings, random
        )
        training = scored(annealer.fit())
        smaller = map(scored, annealer.smaller() if settings.front else ())
        front = [point for point in smaller if point.trie_nodes < training.trie_nodes]
        return replace(training, front=tuple(reversed(front)))

    def _made_up_letters(self, settings: DirectSettings, real_letters: int) -> int:
        """A small trie has few choices to make, and needs fewer words to make them."""
        nodes, size = settings.room(self.words.alphabet)
        needed = _MADE_UP_BASE + _MADE_UP_PER_NODE * min(nodes, size / _BYTES_PER_NODE)
        letters = min(needed, _MADE_UP_PER_REAL_LETTER * real_letters, _MAX_MADE_UP_LETTERS)
        return int(settings.effort * letters)

    def _memory(self, settings: DirectSettings) -> int:
        real = len(self.words.text)
        return _MEMORY_PER_LETTER * (real + self._made_up_letters(settings, real))
