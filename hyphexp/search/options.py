"""A search's options. These fields are the `optimizer.*` keys, so keep the imports light."""

import math
from dataclasses import dataclass, field
from typing import Any

from hyphexp.errors import UserError

OPTIMIZERS = ("gp", "gpopt4", "random", "anneal")
MAX_TRIALS = 5_000


@dataclass
class SearchOptions:
    name: str = "none"
    trials: int = 150
    batch: int = 1  # trials in flight at once
    kappa: float = 2.0
    initial_trials: int = 12
    seed: int | None = None  # by default the run's, which also decides the split
    seeded: bool = True  # start from the chosen profile and a generic strict one
    cross_validate: bool | None = None  # under holdout; by default yes, but for the direct engine
    space: dict[str, Any] = field(default_factory=dict)
    resume: str | None = None  # the folder of a search to continue
    scheduler: str | None = None  # the address of a Dask scheduler

    def check(self) -> None:
        if self.name not in OPTIMIZERS:
            raise UserError(
                f"There is no optimizer {self.name!r}. Choose from {', '.join(OPTIMIZERS)}."
            )
        for key in ("trials", "batch", "initial_trials"):
            if not 1 <= getattr(self, key) <= MAX_TRIALS:
                raise UserError(
                    f"optimizer.{key} must be from 1 to {MAX_TRIALS:,}, not {getattr(self, key)}."
                )
        if self.seed is not None and self.seed < 0:
            raise UserError(f"optimizer.seed must be 0 or more, not {self.seed}.")
        if not 0 <= self.kappa < math.inf:
            raise UserError(f"optimizer.kappa must be 0 or more, not {self.kappa}.")
