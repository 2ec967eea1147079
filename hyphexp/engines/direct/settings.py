"""What the direct engine can be asked for."""

from dataclasses import dataclass

import numpy as np

from hyphexp.errors import UserError
from hyphexp.patterns.scoring import DEFAULT_BETA
from hyphexp.words.alphabet import Alphabet

_RANGES = {
    "max_nodes": (1, 10**9),
    "max_bytes": (1, 10**12),
    "effort": (0.01, 100),
    "max_length": (2, 15),
    "caution": (0.1, 10),
    "min_gain": (0.01, 1000),
    "beta": (0.001, 1000),
    "node_price": (0, 10**9),
    "seed": (0, 2**64 - 1),
}


@dataclass(frozen=True)
class DirectSettings:
    max_nodes: int | None = None  # as `PatternSet.trie_nodes` counts them, fixed part included
    max_bytes: int | None = None  # of the pattern file
    front: bool = False  # also give smaller pattern sets
    effort: float = 1.0  # scales the work, and with it time and memory
    max_length: int = 8  # letters in a pattern, edges included
    caution: float = 1.0  # scales the cost of a bad break, which follows from beta
    min_gain: float = 1.5  # the breaks of the sample that a trie node must be worth
    beta: float = DEFAULT_BETA
    node_price: float = 0.0  # F-score per trie node
    seed: int = 42

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise UserError(
                    f"The direct engine's {name} must be from {low:,} to {high:,}, not {value}."
                )

    def room(self, alphabet: Alphabet) -> np.ndarray:
        """The ceilings on trie nodes beyond the fixed part, and on bytes; infinite if unset."""
        return np.array(
            [(self.max_nodes or np.inf) - alphabet.fixed_trie_nodes, self.max_bytes or np.inf]
        )
