"""Bayesian optimisation with scikit-optimize's `gp_minimize`."""

import warnings
from typing import NoReturn

import numpy as np
from scipy.stats import norm, rankdata
from skopt import gp_minimize
from skopt.space import Real

from hyphexp.search.optimizers import History, Optimizer, Proposed
from hyphexp.search.surrogate import Matern, Surrogate


class _UnitAxis(Real):
    """`gp_minimize` sets each axis up three times a call, which took most of its time."""

    def set_transformer(self, transform: str = "identity") -> None:
        if not hasattr(self, "transformer"):
            super().set_transformer("normalize")


_UNIT_AXIS = _UnitAxis(0.0, 1.0)


class GaussianSearch(Optimizer):
    """Proposes the point with the best upper confidence bound."""

    def __init__(
        self, seed: int, kappa: float, initial_trials: int, spread: float | None = None
    ) -> None:
        super().__init__(seed)
        self._kappa, self._initial_trials, self._spread = kappa, initial_trials, spread
        self._kernels: dict[bytes, Matern] = {}

    def propose(self, history: History) -> np.ndarray:
        generator = self._generator(history)
        dimensions = history.points.shape[1]
        if history.number <= self._initial_trials or np.isfinite(history.scores).sum() < 2:
            if self._spread and np.isfinite(history.scores).any():
                best = history.points[np.nanargmax(history.scores)]
                return np.clip(generator.normal(best, self._spread), 0, 1)
            return generator.random(dimensions)
        kernel = self._kernel(history)
        points, losses = history.points, warped_losses(history.scores)
        if len(history.pending):
            # A trial in flight counts as scoring what we expect, which steers the next elsewhere.
            expected = Surrogate(kernel).fit(points, losses).predict(history.pending)
            points, losses = np.vstack([points, history.pending]), np.r_[losses, expected]

        def stop(point: list[float]) -> NoReturn:
            raise Proposed(np.array(point))

        try:
            with warnings.catch_warnings():
                # The search itself steers clear of repeats.
                warnings.filterwarnings("ignore", "The objective has been evaluated")
                gp_minimize(
                    stop,
                    [_UNIT_AXIS] * dimensions,
                    base_estimator=Surrogate(kernel),
                    x0=points.tolist(),
                    y0=losses.tolist(),
                    n_calls=1,
                    n_initial_points=0,
                    acq_func="LCB",
                    kappa=self._kappa,
                    acq_optimizer="lbfgs",
                    n_points=500,
                    n_restarts_optimizer=2,
                    random_state=int(generator.integers(2**31)),
                )
        except Proposed as proposed:
            return proposed.point
        raise AssertionError("gp_minimize evaluated no point")

    def _kernel(self, history: History) -> Matern:
        """Fitted anew whenever the trials have grown by a tenth."""
        count = 2
        while (grown := max(count + 1, count * 11 // 10)) <= len(history.scores):
            count = grown
        key = history.scores[:count].tobytes()
        if key not in self._kernels:
            self._kernels = {
                key: Matern.fit(history.points[:count], warped_losses(history.scores[:count]))
            }
        return self._kernels[key]


def warped_losses(scores: np.ndarray) -> np.ndarray:
    """Normal scores by rank, lower being better, so that a few dreadful trials hide no detail."""
    ranks = rankdata(np.nan_to_num(-scores, nan=np.inf))
    return norm.ppf(ranks / (len(scores) + 1))
