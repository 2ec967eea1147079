"""The direct engine: a teacher labels made-up words, and a descent fits patterns to them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from hyphexp.engines.base import Engine, Fold, Split, Training
from hyphexp.engines.direct.annealing import anneal
from hyphexp.engines.direct.forest import Forest, Sample
from hyphexp.engines.direct.inventor import invent
from hyphexp.engines.direct.settings import DirectSettings
from hyphexp.engines.direct.teacher import Teacher
from hyphexp.errors import UserError


class DirectEngine(Engine[DirectSettings]):
    def prepare(self, settings: DirectSettings) -> None:
        fixed = self.words.alphabet.fixed_trie_nodes
        if settings.max_nodes is not None and settings.max_nodes < fixed:
            raise UserError(
                f"engine.max_nodes={settings.max_nodes} is too low: this list's alphabet alone "
                f"takes {fixed} trie nodes. Allow more than that."
            )

    def train(self, settings: DirectSettings, split: Split) -> list[Training]:
        self.prepare(settings)
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(lambda fold: self._train(settings, split, fold), split.folds))

    def _train(self, settings: DirectSettings, split: Split, fold: Fold) -> Training:
        words = self.words.take(split.mask(fold.train))
        alphabet = words.alphabet
        random = np.random.default_rng(settings.seed)
        weights = words.position_weights()
        gaps = np.flatnonzero(self.margins.allowed_gaps(words.edges) & (weights > 0))
        teacher = Teacher(words, gaps, 3 * len(gaps), random)
        made = invent(words, int(settings.effort * min(6e6, 40 * len(words.text))), random)
        made_gaps = np.flatnonzero(self.margins.allowed_gaps(made.edges))
        chances = np.concatenate([words.breaks[gaps], teacher.probabilities(made, made_gaps)])
        stakes = np.concatenate([weights[gaps] / np.median(weights[gaps]), np.ones(len(made_gaps))])
        stakes = stakes.astype(np.float32)
        text = np.concatenate([words.text, made.text[1:]])
        sample = Sample(
            replace(made, text=text),
            np.concatenate([gaps, made_gaps + len(words.text) - 1]),
            stakes * chances,
            stakes * (1 - chances),
        )
        bad = settings.caution * 0.99 / (settings.beta**2 + 0.01)
        forest = Forest.grow(sample, settings.max_length, bad, settings.min_gain)
        ceilings = np.array(
            [
                (settings.max_nodes or np.inf) - alphabet.fixed_trie_nodes,
                settings.max_bytes or np.inf,
            ]
        )
        price = settings.node_price * sample.pro.sum() / (settings.beta**2 + 0.01)
        floor = max(settings.min_gain, price)

        def fit(ceilings: np.ndarray) -> Training:
            patterns = anneal(forest, ceilings, bad, floor, random)
            return Training(
                patterns, patterns.trie_nodes(alphabet), self._score(patterns, split, fold)
            )

        training = fit(ceilings)
        front = []
        nodes = (training.trie_nodes - alphabet.fixed_trie_nodes) // 2
        while settings.front and nodes >= 50:
            front.append(fit(np.array([nodes, np.inf])))
            nodes //= 2
        return replace(training, front=tuple(reversed(front)))
