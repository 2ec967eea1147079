"""Constraint weighting: how the descent comes to get every hard gap right.

Each hard gap has a weight, in units of a trie node's price. It rises while the gap is wrong, until
the cheapest pattern that puts the gap right pays. It decays while the gap is right, until that
pattern is dropped and the gap tries again, among neighbours that have changed. The decay fades out,
the last wrong gaps are forced, and the repair takes those that remain.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hyphexp.engines.direct import tuning
from hyphexp.engines.direct.annealing import Annealer
from hyphexp.engines.direct.descent import Descent
from hyphexp.engines.direct.goal import Goal
from hyphexp.engines.direct.progress import Progress, stage
from hyphexp.engines.direct.repair import Repair, Repairer
from hyphexp.engines.direct.sample import Sample
from hyphexp.patterns.patternset import PatternSet


def size_of(patterns: PatternSet, sample: Sample) -> np.ndarray:
    """Free trie nodes, and bytes."""
    alphabet = sample.words.alphabet
    return np.array([patterns.trie_nodes(alphabet) - alphabet.fixed_trie_nodes, patterns.byte_size])


@dataclass(eq=False)
class Weighting:
    descent: Descent
    annealer: Annealer  # which holds the soft gaps and the prices
    hard: Sample  # the descent's last gaps
    first: int  # the number of the first of them in the descent
    repairer: Repairer
    left_out: np.ndarray  # the positions of the hard gaps that only the repair knows
    goal: Goal
    random: np.random.Generator

    def __post_init__(self) -> None:
        self._gaps = np.arange(self.first, self.first + len(self.hard.gaps), dtype=np.int32)
        self._is_break = self.hard.pro > 0
        self.weights = np.full(len(self._gaps), tuning.LEAST_WEIGHT, np.float32)
        self._raised = np.zeros(0, np.int64)  # the gaps whose weights are above the least
        self._prices = self.annealer.prices()
        self._dearest_soft_gap = self.annealer.dearest_gap
        self._unit_of_all = 0.0  # the price by which the other gaps were last weighed
        self._schedule = tuning.SCHEDULE if self.first else tuning.SCHEDULE_WITHOUT_SOFT_GAPS

    def fit(self, progress: Progress) -> Repair | None:
        """None if nothing was found that fits under the ceilings."""
        self._reprice()
        has_soft_gaps = self.first > 0
        if has_soft_gaps:
            self.annealer.round(tuning.FIRST_ROUND, stage(progress, 0, 0.5))
            progress = stage(progress, 0.5, 1)
            self._reprice()
        is_steered = has_soft_gaps and self.goal.has_ceiling
        sweeps = max(round(self._schedule.sweeps * self.goal.effort), tuning.FEWEST_SWEEPS)
        reserve, haste = None, max(len(self._gaps) / tuning.UNHURRIED_GAPS, 1) ** 2
        for sweep in range(sweeps):
            spent = self.descent.all_work / (tuning.MOST_WORK * self.goal.effort / haste)
            done = max(sweep / sweeps, min(spent, sweep / tuning.SCHEDULE.sweeps))
            if done >= 1:
                break
            wrong = self._scheduled_sweep(done)
            progress(done * sweeps / (sweeps + self._schedule.forcing_sweeps))
            if (
                is_steered
                and sweep >= tuning.FEWEST_SWEEPS // 2
                and sweep % tuning.STEERING_PERIOD == 0
            ):
                reserve = self._repairs_size() if reserve is None else reserve
                pending = tuning.NODES_PER_WRONG_GAP * wrong * np.array([1, tuning.BYTES_PER_NODE])
                self._steer(self.descent.size + reserve + pending)
        best = None
        for attempt in range(tuning.LANDINGS if is_steered else 1):
            found = self._finish()
            size = size_of(found.patterns, self.hard)
            load = self.annealer.loads(size).max()
            if load <= 1 and (best is None or load > best[0]):
                best = load, found
            if not is_steered or tuning.FULL <= load <= 1 or (best and attempt >= 3):
                break
            self._steer(size, 1 if best else 1.5**attempt)
            self._relax(tuning.LANDING_SWEEPS + 3 * attempt * (best is None))
        return best[1] if best else None

    def smaller(self, nodes: int) -> Iterator[PatternSet]:
        """After `fit`, whose result had so many free nodes: ever smaller exact sets."""
        while self.first:
            self.annealer.reprice(np.array([tuning.FRONT_STRIDE, 1]))
            self._reprice()
            self._relax(tuning.FEWEST_SWEEPS)
            patterns = self._finish().patterns
            size = size_of(patterns, self.hard)
            if size[0] >= tuning.FULL * nodes:
                return
            nodes = size[0]
            if self.annealer.loads(size).max() <= 1:
                yield patterns

    def _sweep(self, rise: float, decay: float) -> int:
        """Gives the number of gaps that are wrong, and have not been given up."""
        self.descent.sweep(self._prices, self.random)
        weights = self.weights
        is_wrong = self.descent.breaks(self._gaps) != self._is_break
        wrong = np.flatnonzero(is_wrong)
        wrong = wrong[weights[wrong] > 0]
        # A gap that so much weight does not move is blocked by a high value. The repair takes it.
        most = tuning.MOST_WEIGHT * (1 + self._dearest_soft_gap / self._unit)
        weights[wrong] *= rise * (weights[wrong] < most)
        # A few gaps decay by much, in place of all by little, so that few nodes go stale.
        eased = self._raised[
            self.random.random(len(self._raised)) < tuning.DECAY_SHARE * (decay > 0)
        ]
        eased = eased[~is_wrong[eased] & (weights[eased] > 0)]
        factor = np.exp(-decay / tuning.DECAY_SHARE)
        weights[eased] = np.maximum(weights[eased] * factor, tuning.LEAST_WEIGHT)
        self._raised = np.flatnonzero(weights > np.float32(tuning.LEAST_WEIGHT))
        self._weigh(np.sort(np.concatenate([wrong, eased])))
        return len(wrong)

    def _scheduled_sweep(self, done: float) -> int:
        schedule = self._schedule
        pace = schedule.last_pace**done
        decay = schedule.decay * (1 - done) ** schedule.fading
        return self._sweep(schedule.rise**pace, decay * pace)

    def _relax(self, sweeps: int) -> None:
        for sweep in range(sweeps):
            self._scheduled_sweep(sweep / sweeps)

    def _finish(self) -> Repair:
        for _ in range(self._schedule.forcing_sweeps):
            if not self._sweep(self._schedule.forcing_rise, 0):
                break
        return self.repairer(self.descent.choices().patterns())

    def _repairs_size(self) -> np.ndarray:
        """What the gaps that were left out will add."""
        if not len(self.left_out):
            return np.zeros(2)
        repaired = self.repairer(self.descent.choices().patterns(), self.left_out)
        return size_of(repaired.patterns, self.hard) - self.descent.size

    def _steer(self, size: np.ndarray, haste: float = 1) -> None:
        loads = self.annealer.loads(size) / ((1 + tuning.FULL) / 2)
        self.annealer.reprice(np.clip(loads**tuning.EXACT_REPRICING, 1 / 2, 2) ** haste)
        self._reprice()

    def _reprice(self) -> None:
        self._prices = self.annealer.prices()
        is_far_off = not 2 / 3 < self._unit_of_all / self._unit < 3 / 2
        self._unit_of_all = self._unit if is_far_off else self._unit_of_all
        self._weigh(np.arange(len(self._gaps)) if is_far_off else self._raised)

    @property
    def _unit(self) -> float:
        return self._prices.node + tuning.BYTES_PER_NODE * self._prices.byte

    def _weigh(self, chosen: np.ndarray) -> None:
        signed = np.where(self._is_break[chosen], self._unit, -self._unit)
        self.descent.reweigh(self._gaps[chosen], signed * self.weights[chosen])
