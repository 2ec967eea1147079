"""The schedule of prices that leads the descent to a good pattern set under its ceilings.

A round starts hot: bad breaks are cheap, and nodes are dear and noisy in price, so only broad
patterns pay. As it cools they collect their exceptions. Between rounds, the price of a node or a
byte moves towards the one at which the patterns just fill their ceiling.
"""

from collections.abc import Iterator

import numpy as np

from hyphexp.engines.direct import tuning
from hyphexp.engines.direct.admission import release_free_memory
from hyphexp.engines.direct.boosting import boost
from hyphexp.engines.direct.descent import Descent
from hyphexp.engines.direct.forest import Prices
from hyphexp.engines.direct.goal import Goal
from hyphexp.engines.direct.progress import Progress, stage, unheard
from hyphexp.engines.direct.sample import Sample
from hyphexp.engines.direct.simd import ROW
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.scoring import f_score

# For a goal with its own measure of size.
_LANDINGS, _FULL = 5, 0.99  # tries at filling so much of the ceiling
_SLACK = 1.003  # aims a little lower after a landing that overshot
_LEAST_SCALE = 0.25  # patterns that make a file's exceptions needless can seem to take no room
_STEADY_SCALE = 1.2  # up to this, it need not be measured again while boosting


class Annealer:
    """Fits the soft gaps, which must be the descent's first ones.

    Sizes, ceilings and their prices are arrays of two: free trie nodes, and bytes. The unit of
    price is the weight of one missed break.
    """

    def __init__(
        self,
        descent: Descent,
        soft: Sample,
        goal: Goal,
        regime: tuning.Regime,
        random: np.random.Generator,
    ) -> None:
        self._descent, self._soft, self._goal, self._random = descent, soft, goal, random
        self._gaps = np.arange(len(soft.gaps), dtype=np.int32)
        self._all_breaks = float(soft.pro.sum(dtype=np.float64))
        self._f = 0.99  # a guess, until the first round measures it
        self._tallied_bad_price = 0.0
        self._regime = regime
        # No pattern set loses less than a free choice at every gap. Prices scale with that loss.
        least_loss = np.minimum(soft.pro, self._bad_price * soft.contra).sum(dtype=np.float64)
        self._prices = tuning.FIRST_PRICE * least_loss / np.maximum(goal.ceilings, 1)
        if goal.first_price:
            nodes = goal.ceilings / [1, tuning.BYTES_PER_NODE]
            self._prices = goal.first_price * (nodes == nodes.min()) / [1, tuning.BYTES_PER_NODE]
        self._scales = np.ones(2)  # the goal's own measure of the size, over the descent's

    def fit(self, progress: Progress) -> PatternSet:
        has_ceiling, later = self._goal.has_ceiling, tuning.LATER_ROUNDS * self._goal.counts_size
        rounds = self._goal.rounds or [tuning.FIRST_ROUND, *[tuning.LATER_ROUND] * later]
        sweeps = self._goal.boosting_sweeps
        stages = len(rounds) + has_ceiling * (1 + sweeps / tuning.SWEEPS_PER_STAGE)
        for number, heats in enumerate(rounds):
            self.round(heats, stage(progress, number / stages, (number + 1) / stages))
            if self._goal.measure:
                self._remeasure(self._descent.choices().patterns())
            self.reprice(np.clip(self.loads(self._descent.size), 1 / 4, 4) ** tuning.REPRICING)
        if not has_ceiling:
            return self._descent.choices().patterns()
        if sweeps:
            self._boost(sweeps, stage(progress, len(rounds) / stages, 1 - 1 / stages))
        return self._land_as_measured() if self._goal.measure else self._land()

    def smaller(self) -> Iterator[PatternSet]:
        """After `fit`: ever smaller pattern sets."""
        nodes = self._descent.size[0]
        while nodes > tuning.SMALLEST_FRONT_NODES:
            self.reprice(np.array([tuning.FRONT_STRIDE, 1]))
            self.round(tuning.LATER_ROUND)
            size = self._descent.size
            if 0 < size[0] < nodes and self.loads(size).max() <= 1:
                yield self._descent.choices().patterns()
            nodes = min(nodes, size[0])

    def round(self, heats: tuple[float, ...], progress: Progress = unheard) -> None:
        prices, last_heat = self.prices(), 0.0
        for number, heat in enumerate(heats):
            progress(number / len(heats))
            if heat != last_heat:
                prices, last_heat = self.prices(heat), heat
            self._set_bad_price(self._bad_price * self._regime.hot_bad**heat, heat > 0)
            self._descent.sweep(prices, self._random)
            release_free_memory()  # The early sweeps move many gaps, and the forest grows later.
        broken = self._descent.breaks(self._gaps)
        good, bad = (
            float(side[broken].sum(dtype=np.float64))
            for side in (self._soft.pro, self._soft.contra)
        )
        self._f = max(f_score(good, bad, self._all_breaks - good, self._goal.beta), 0.5)

    def prices(self, heat: float = 0.0) -> Prices:
        regime, values = self._regime, np.arange(ROW)
        node = max(self._prices[0], self._least_node_price) * regime.hot_size**heat
        byte = self._prices[1] * regime.hot_size**heat
        value_prices = (node + byte) * (regime.digit_price + regime.level_price * values)
        value_prices += regime.odd_price * self._goal.min_gain * (values % 2)
        value_prices[regime.highest_value + 1 :] = np.inf
        split = node + tuning.BYTES_PER_NODE * byte
        return Prices(
            float(node),
            float(byte),
            value_prices.astype(np.float32),
            float(regime.split * split),
            float(regime.shared_split * split),
            regime.hot_noise * heat,
        )

    @property
    def dearest_gap(self) -> float:
        """The most that one soft gap can lose."""
        return max(
            self._soft.pro.max(initial=0), self._bad_price * self._soft.contra.max(initial=0)
        )

    def loads(self, size: np.ndarray) -> np.ndarray:
        return (size * self._scales + 1) / (self._goal.ceilings + 1)

    def reprice(self, factors: np.ndarray) -> None:
        """A price that must rise starts from a floor: it may be too low to have any effect."""
        least = np.where(factors > 1, [self._least_node_price, self._goal.min_gain / 50], 0)
        self._prices = np.maximum(self._prices, least) * factors

    @property
    def _break_worth(self) -> float:
        """At the current score, a good break adds this to F where a bad one takes F away."""
        return 1 + self._goal.beta**2 - self._f

    @property
    def _bad_price(self) -> float:
        return self._regime.bad_markup * self._goal.caution * self._f / self._break_worth

    @property
    def _least_node_price(self) -> float:
        breaks_per_f = self._all_breaks * (1 + self._goal.beta**2) / self._break_worth
        return self._goal.min_gain + self._goal.node_price * breaks_per_f

    def _set_bad_price(self, price: float, is_hot: bool) -> None:
        """A change costs a pass over all gaps, so small ones are skipped."""
        if (
            abs(price - self._tallied_bad_price)
            > (tuning.BAD_PRICE_TOLERANCE if is_hot else 0.03) * price
        ):
            self._tallied_bad_price = price
            self._descent.reweigh(self._gaps, self._gains(price))

    def _boost(self, sweeps: int, progress: Progress) -> None:
        gains = self._gains(self._tallied_bad_price)
        boost(self._descent, gains, sweeps, self._steer, self._random, progress)
        # What only the boosts held up now falls away, and may leave more room than a landing fills.
        for _ in range(tuning.SETTLING_SWEEPS):
            self._descent.sweep(self._steer(1), self._random)
            if self.loads(self._descent.size).max() > tuning.FULL:
                break

    def _gains(self, bad_price: float) -> np.ndarray:
        return self._soft.pro - np.float32(bad_price) * self._soft.contra

    def _steer(self, fullness: float) -> Prices:
        # A format that repeats patterns inside longer ones has no steady ratio to our measure.
        if (self._scales[np.isfinite(self._goal.ceilings)] > _STEADY_SCALE).any():
            self._remeasure(self._descent.choices().patterns())
        loads = self.loads(self._descent.size) / fullness
        self.reprice(np.clip(loads, 1 / 2, 2) ** tuning.BOOST_REPRICING)
        return self.prices()

    def _remeasure(self, patterns: PatternSet) -> float:
        """Learn how the goal's measure differs from the descent's. Gives the load by the goal's."""
        assert self._goal.measure
        alphabet, size = self._soft.words.alphabet, self._goal.measure(patterns)
        own = np.array(
            [patterns.trie_nodes(alphabet) - alphabet.fixed_trie_nodes, patterns.byte_size]
        )
        self._scales = np.maximum(size / np.maximum(own, 1), _LEAST_SCALE)
        return float(((size + 1) / (self._goal.ceilings + 1)).max())

    def _land_as_measured(self) -> PatternSet:
        """Land until the patterns fit by the goal's measure, and again while that fills more."""
        best, best_load, landings = None, -1.0, 0
        while True:
            patterns = self._land()
            load, landings = self._remeasure(patterns), landings + 1
            is_settled = load <= min(best_load * _SLACK, 1) or _FULL <= load <= 1
            if best_load < load <= 1:
                best, best_load = patterns, load
            if best is not None and (is_settled or landings >= _LANDINGS):
                return best
            if load > 1:  # Aiming ever lower ends in the empty set, which always fits.
                self._scales *= _SLACK ** (landings**2)

    def _land(self) -> PatternSet:
        """Nudge the prices after every step, and keep the fullest set that fits."""
        best, best_load, steps = None, 0.0, 0
        dots = self._random.permutation(self._descent.dots).tolist()
        while True:
            loads = self.loads(self._descent.size)
            if best_load <= loads.max() <= 1:
                best, best_load = self._descent.choices(), loads.max()
            overtime = steps // len(dots) - tuning.LANDING_SWEEPS
            if best is not None and overtime >= 0:
                return best.patterns()
            # Prices that rise ever faster end in the empty set, which always fits.
            nudge = tuning.LANDING_NUDGE ** max(1, 1 + overtime)
            self.reprice(np.where(loads > 1, nudge, 1 / nudge))
            self._descent.step(dots[steps % len(dots)], self.prices())
            steps += 1
