"""The interface of optimizers, and the two baselines."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

# SciPy's default, 5230, needs thousands of trials to cool in a unit cube.
_INITIAL_TEMPERATURE = 1.0


@dataclass(frozen=True)
class History:
    """What is known when trial `number` is proposed. Points are rows in the unit cube."""

    number: int
    points: np.ndarray
    scores: np.ndarray  # of `points`; higher is better, NaN where the trial failed
    pending: np.ndarray  # points still being evaluated
    score_at: Callable[[np.ndarray], float | None]  # None if those settings have no result yet

    @property
    def axes(self) -> int:
        return self.points.shape[1]


class Proposed(Exception):
    """Stops a library's own loop at the first point that it wants evaluated."""

    def __init__(self, point: np.ndarray) -> None:
        self.point = point


class Optimizer(ABC):
    """A proposal depends on the history and the seed alone, so any search can be resumed."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    @abstractmethod
    def propose(self, history: History) -> np.ndarray:
        """The next point of the unit cube."""

    def _generator(self, history: History) -> np.random.Generator:
        return np.random.default_rng([self.seed, history.number])


class RandomSearch(Optimizer):
    def propose(self, history: History) -> np.ndarray:
        return self._generator(history).random(history.axes)


class Annealing(Optimizer):
    """SciPy's generalised simulated annealing, without its gradient search.

    It is replayed from the start on the known scores, up to the first point that has none. With
    several trials in flight, each is a chain of its own.
    """

    def __init__(self, seed: int, chains: int = 1, seeded_trials: int = 0) -> None:
        super().__init__(seed)
        self._chains, self._seeded_trials = chains, seeded_trials

    def propose(self, history: History) -> np.ndarray:
        from scipy.optimize import dual_annealing

        def energy(point: np.ndarray) -> float:
            score = history.score_at(point)
            if score is None:
                raise Proposed(point)
            # Acceptance compares a rise with the temperature: one unit is 0.1% more error.
            return 1000 * float(np.log(max(1 - np.nan_to_num(score, nan=-1), 1e-9)))

        first = np.nan_to_num(history.scores[: self._seeded_trials], nan=-np.inf)
        try:
            dual_annealing(
                energy,
                [(0, 1)] * history.axes,
                x0=history.points[first.argmax()] if len(first) else None,
                initial_temp=_INITIAL_TEMPERATURE,
                no_local_search=True,
                maxfun=20 * history.number,
                rng=np.random.default_rng([self.seed, history.number % self._chains]),
            )
        except Proposed as proposed:
            return proposed.point
        return self._generator(history).random(history.axes)
