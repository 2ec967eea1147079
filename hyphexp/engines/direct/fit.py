"""The optimiser's entry point: patterns for a sample of hard and soft gaps, under ceilings.

must = Sample.hard(listed, inner_gaps(listed, margins))  # as `listed.breaks` has them
may = Sample.soft(others, gaps, chances, weights)
patterns = fit(must + may, Goal(max_nodes=5_000), seed=1, threads=2).patterns
"""

from dataclasses import dataclass, field

import numpy as np

from hyphexp.engines.direct import tuning
from hyphexp.engines.direct.admission import release_free_memory
from hyphexp.engines.direct.annealing import Annealer
from hyphexp.engines.direct.descent import Descent
from hyphexp.engines.direct.forest import HIGHEST_VALUE
from hyphexp.engines.direct.goal import CeilingTooLowError, Goal
from hyphexp.engines.direct.progress import Progress, unheard
from hyphexp.engines.direct.repair import Repairer, longest_pattern, outvoted
from hyphexp.engines.direct.sample import Sample, context_order
from hyphexp.engines.direct.weighting import Weighting, size_of
from hyphexp.engines.direct.workers import Workers
from hyphexp.patterns.matcher import Matcher
from hyphexp.patterns.patternset import PatternSet


@dataclass(frozen=True, eq=False)
class Fit:
    patterns: PatternSet
    smaller: tuple[PatternSet, ...] = ()  # the front, largest first
    # The positions of the hard gaps that are wrong, since no pattern can put them right.
    unfixed: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    # By position, up to the last hard gap: roughly the trie nodes that are there for its sake.
    costs: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))


def fit(
    sample: Sample,
    goal: Goal,
    *,
    fixed: PatternSet | None = None,
    seed: int = 0,
    threads: int = 1,
    progress: Progress = unheard,
) -> Fit:
    """The result depends on the seed, but not on the threads. `progress` hears the share done.

    `fixed` patterns apply as well and stay as they are: the result holds only what is to be added
    to them, and the ceilings count only that. If the hard gaps do not fit, it raises
    `CeilingTooLowError`, with a size at which they do.
    """
    random, workers = np.random.default_rng(seed), Workers(threads)
    if not len(sample.gaps) or not (fixed or sample.pro.any()):
        return Fit(PatternSet.parse([]))
    hard = sample.take(sample.is_hard)
    is_exact = len(hard.gaps) > 0
    if is_exact and goal.max_nodes < 0:  # Only the refusal is left to work out.
        sample = hard
    dots, length = _reach(sample, goal)
    repairer = Repairer(sample, fixed) if is_exact else None
    floors = np.zeros(len(sample.words.text), np.uint8)
    if fixed:
        floors = Matcher(fixed).values(sample.words.code_points)
    # The descent can neither override the highest values nor see past its longest patterns.
    is_open = floors[sample.gaps] <= HIGHEST_VALUE
    # A pattern of the full length may lie further to the right, which the smallest tries need.
    lefts = {dots - 1} if len(hard.gaps) < len(sample.gaps) else {dots - 1, dots // 2, 2}
    is_open[sample.is_hard] &= ~np.all([outvoted(hard, n, length - n) for n in lefts], axis=0)
    left_out = sample.gaps[sample.is_hard & ~is_open]
    order = context_order(sample.words.text, sample.gaps)
    order = order[is_open[order]]
    is_hard = sample.is_hard[order]
    soft_count = len(order) - int(np.count_nonzero(is_hard))
    sample = sample.take(np.concatenate([order[~is_hard], order[is_hard]]))
    floors = floors[sample.gaps]
    del order, is_open, is_hard
    release_free_memory()
    regime = _regime(goal, is_exact) if soft_count else tuning.NO_SOFT_GAPS
    descent = Descent(sample.words, sample.gaps, floors, dots, length, regime.phantom, workers)
    soft = sample.take(slice(soft_count))
    annealer = Annealer(descent, soft, goal if soft_count else Goal(), regime, random)
    if repairer is None:
        patterns = annealer.fit(progress)
        return Fit(patterns, tuple(annealer.smaller()) if goal.front else ())

    tried = sample.take(slice(soft_count, None))
    weighting = Weighting(descent, annealer, tried, soft_count, repairer, left_out, goal, random)
    repair = weighting.fit(progress)
    if repair is None:  # Without the soft gaps, whatever room there is goes to the hard ones.
        del descent, annealer, weighting
        return fit(hard, goal, fixed=fixed, seed=seed, threads=threads)
    size = size_of(repair.patterns, hard)
    if (size > goal.ceilings).any():
        raise CeilingTooLowError(int(size[0]) + hard.words.alphabet.fixed_trie_nodes, int(size[1]))
    costs = np.zeros(hard.gaps.max() + 1, np.float32)
    costs[tried.gaps] = weighting.weights - np.float32(tuning.LEAST_WEIGHT)
    costs[repair.gaps] = repair.nodes
    smaller = tuple(weighting.smaller(int(size[0]))) if goal.front else ()
    return Fit(repair.patterns, smaller, repair.unfixed, np.maximum(costs, 0))


def _regime(goal: Goal, is_exact: bool) -> tuning.Regime:
    are_nodes_dear = is_exact or goal.counts_size
    return goal.regime or (tuning.DEAR_NODES if are_nodes_dear else tuning.CHEAP_NODES)


def _reach(sample: Sample, goal: Goal) -> tuple[int, int]:
    """The dots that the descent tries, and the length of its longest patterns."""
    if not sample.is_hard.any():
        dots = goal.dots + max(goal.max_length - Goal.max_length, 0)
        return min(dots, goal.max_length), goal.max_length
    dots = tuning.DOTS_WITHOUT_SOFT_GAPS if sample.is_hard.all() else tuning.EXACT_DOTS
    return dots, min(tuning.EXACT_LENGTH, longest_pattern(sample.words.alphabet))
