"""What a fit aims at, besides its sample."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hyphexp.engines.direct.tuning import BYTES_PER_NODE, DOTS, Regime
from hyphexp.errors import UserError
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.scoring import DEFAULT_BETA


@dataclass(frozen=True)
class Goal:
    """The best F-score on the soft gaps, among the patterns that get every hard gap right.

    Without soft gaps it is the smallest such patterns.
    """

    max_nodes: float = np.inf  # beyond the trie's fixed part
    max_bytes: float = np.inf
    max_length: int = 8  # letters in a pattern, unless there are hard gaps, which may need more
    dots: int = DOTS  # that are tried at the default length, without hard gaps
    beta: float = DEFAULT_BETA
    caution: float = 1.0  # scales the cost of a bad break, which follows from beta
    min_gain: float = 1.5  # the weight of soft breaks that a trie node must be worth
    node_price: float = 0.0  # the F-score that it must be worth on top of that
    effort: float = 1.0  # scales the sweeps that hard gaps get
    front: bool = False  # also give smaller pattern sets
    # A guess at what a node is worth under the ceilings. Soft gaps whose labels leave no doubt give
    # the optimiser none of its own.
    first_price: float = 0.0
    # In place of the usual annealing: what heat does, and the heat of each sweep in each round.
    regime: Regime | None = None
    rounds: tuple[tuple[float, ...], ...] = ()
    boosting_sweeps: int = 0  # after the rounds, if there is a ceiling and no hard gap
    # The nodes and bytes that the ceilings bound, if not those of patgen's format. They must be 0
    # for no patterns. Only a fit without hard gaps heeds this.
    measure: Callable[[PatternSet], np.ndarray] | None = None

    @property
    def ceilings(self) -> np.ndarray:
        return np.array([self.max_nodes, self.max_bytes], np.float64)

    @property
    def has_ceiling(self) -> bool:
        return bool(np.isfinite(self.ceilings).any())

    @property
    def counts_size(self) -> bool:
        return self.has_ceiling or self.node_price > 0

    @property
    def room(self) -> float:
        """The tighter ceiling, in trie nodes."""
        return max(min(self.max_nodes, self.max_bytes / BYTES_PER_NODE), 0)


class CeilingTooLowError(UserError):
    """The hard gaps need more room than the ceilings allow."""

    def __init__(self, trie_nodes: int, size: int) -> None:
        super().__init__(
            f"The ceiling is too low to get every word right. The smallest exact patterns found "
            f"have {trie_nodes:,} trie nodes and {size:,} bytes."
        )
        self.trie_nodes, self.size = trie_nodes, size  # with the fixed part; in bytes
