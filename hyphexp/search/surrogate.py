"""The Gaussian process: a Matérn 2.5 kernel with a length scale per axis, plus white noise."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.stats import norm, rankdata

_LENGTH_SCALE_BOUNDS = (0.1, 5.0)
_AMPLITUDE_BOUNDS = (0.1, 20.0)
_NOISE_BOUNDS = (1e-4, 1.0)


def warped_losses(scores: np.ndarray) -> np.ndarray:
    """Normal scores by rank, lower being better, so that a few dreadful trials hide no detail."""
    ranks = rankdata(np.nan_to_num(-scores, nan=np.inf))
    return norm.ppf(ranks / (len(scores) + 1))


@dataclass(frozen=True, eq=False)
class Matern:
    length_scales: np.ndarray
    amplitude: float
    noise: float

    @classmethod
    def fit(cls, points: np.ndarray, targets: np.ndarray) -> "Matern":
        """The kernel under which the standardised targets are most likely."""
        targets = (targets - targets.mean()) / (targets.std() or 1)
        squares = ((points[:, None] - points) ** 2).reshape(-1, points.shape[1])

        def unpack(logs: np.ndarray) -> "Matern":
            return cls(np.exp(logs[2:]), *np.exp(logs[:2]))

        def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
            kernel = unpack(logs)
            signal, slope = kernel.between(points, points)
            inverse, log_determinant = kernel.invert(signal)
            weights = inverse @ targets
            residual = inverse - np.outer(weights, weights)
            gradient = np.r_[
                np.vdot(residual, signal),
                np.trace(residual) * kernel.noise,
                (residual * slope).ravel() @ squares / kernel.length_scales**2,
            ]
            return (targets @ weights + log_determinant) / 2, gradient / 2

        bounds = [_AMPLITUDE_BOUNDS, _NOISE_BOUNDS, *[_LENGTH_SCALE_BOUNDS] * points.shape[1]]
        start = np.log([1, 0.05, *[1] * points.shape[1]])
        found = minimize(cost, start, jac=True, bounds=np.log(bounds), options={"maxiter": 40})
        return unpack(found.x)

    def between(self, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Covariances, and how steeply each falls with half the squared scaled distance."""
        reach = np.sqrt(5) * cdist(left / self.length_scales, right / self.length_scales)
        decay = self.amplitude * np.exp(-reach)
        return (1 + reach + reach**2 / 3) * decay, 5 / 3 * (1 + reach) * decay

    def invert(self, signal: np.ndarray) -> tuple[np.ndarray, float]:
        """The inverse and the log determinant of a covariance matrix with our noise added."""
        identity = np.eye(len(signal))
        factor = cho_factor(signal + self.noise * identity, check_finite=False)
        return cho_solve(factor, identity, check_finite=False), 2 * np.log(np.diag(factor[0])).sum()


class Surrogate:
    """The posterior under a given kernel, with the `predict` that scikit-optimize expects.

    Its own regressor refits the kernel at every step and validates every point, which takes longer
    than a trial.
    """

    def __init__(self, matern: Matern) -> None:
        self.matern = matern

    def fit(self, points: np.ndarray, targets: np.ndarray) -> "Surrogate":
        self.points_ = np.asarray(points)
        self.mean_, self.scale_ = np.mean(targets), np.std(targets) or 1.0
        self.inverse_ = self.matern.invert(self.matern.between(self.points_, self.points_)[0])[0]
        self.weights_ = self.inverse_ @ (np.asarray(targets) - self.mean_)
        return self

    def predict(
        self,
        points: np.ndarray,
        return_std: bool = False,
        return_mean_grad: bool = False,
        return_std_grad: bool = False,
    ) -> np.ndarray | tuple[np.ndarray, ...]:
        """The mean; with `return_std` its deviation too; on request both gradients at one point."""
        covariance, slope = self.matern.between(points, self.points_)
        mean = self.mean_ + covariance @ self.weights_
        if not return_std:
            return mean
        solved = covariance @ self.inverse_
        spread = np.sqrt(
            np.maximum(self.matern.amplitude - (solved * covariance).sum(axis=1), 1e-12)
        )
        if not (return_mean_grad or return_std_grad):
            return mean, self.scale_ * spread
        change = slope.T * (self.points_ - points[0]) / self.matern.length_scales**2
        return (
            mean,
            self.scale_ * spread,
            self.weights_ @ change,
            -self.scale_ * (solved[0] @ change) / spread,
        )
