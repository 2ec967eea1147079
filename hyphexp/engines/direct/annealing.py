"""The schedule of prices that leads the descent to a good pattern set under its ceilings."""

import numpy as np

from hyphexp.engines.direct.descent import Descent, Prices
from hyphexp.engines.direct.forest import Forest
from hyphexp.patterns.patternset import PatternSet


def anneal(
    forest: Forest, ceilings: np.ndarray, bad: float, floor: float, random: np.random.Generator
) -> PatternSet:
    descent = Descent(forest)
    sweeps = 16
    prices = forest.pro.sum() / np.maximum(ceilings, 1)
    for sweep in range(1000):
        left = max(0, 1 - sweep / (0.75 * sweeps))
        node = max(prices[0], floor * 30**left)
        levels = np.arange(8)
        values = (node + prices[1]) * (0.1 + 0.02 * levels) + 6 * (levels % 2)
        values[3 + sweep :] = np.inf
        for dot in random.permutation(len(forest.trees)):
            descent.step(int(dot), Prices(bad / 12**left, node, prices[1], tuple(values)))
        patterns = descent.patterns()
        alphabet = forest.index.words.alphabet
        size = np.array(
            [patterns.trie_nodes(alphabet) - alphabet.fixed_trie_nodes, patterns.byte_size]
        )
        if sweep >= sweeps and (size <= ceilings).all():
            break
        prices = prices * np.clip((size + 1) / (0.99 * ceilings * 0.3**left + 1e-9), 0.5, 2) ** 0.7
    return patterns
