"""A search as a whole command, beside the same trials under patgen; and what threads gain."""

import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import support
from hyphexp.engines.base import Split
from hyphexp.engines.patgen import PatgenEngine
from hyphexp.engines.profile import Level, Profile
from hyphexp.evaluation.protocols import make_plan
from hyphexp.search.journal import Journal
from hyphexp.search.trial import Trial

SAMPLED_TRIALS = 3


def patgen_seconds(name: str, shared: Path, trials: Sequence[Trial]) -> float:
    """What all trials would take, from one fold of each of a few, evenly spaced."""
    plan = make_plan(support.load(name, shared).words)
    one_fold = Split(plan.tuning.groups, plan.tuning.folds[:1])
    step = len(trials) // SAMPLED_TRIALS
    before = support.children_seconds()
    for trial in trials[step // 2 :: step]:
        levels = (Level(*map(int, level.split())) for level in trial.settings.split(","))
        PatgenEngine(plan.words, plan.margins).train(Profile(tuple(levels)), one_fold)
    each = (support.children_seconds() - before) / SAMPLED_TRIALS
    return each * len(plan.tuning.folds) * len(trials)


def main() -> None:
    shared = support.argument_parser(__doc__).parse_args().shared
    rows = []
    for name in ("is", support.DEFAULT_LIST):
        seconds = {}
        for threads in (2, 1):
            with support.scratch_folder() as folder:
                search = [*support.overrides(name, shared), "optimizer=gp", f"threads={threads}"]
                seconds[threads] = support.time_python(["-m", "hyphexp", *search], folder)
                trials = Journal.read(next(folder.glob("outputs/*/*/journal.jsonl"))).trials
        # With one thread nothing overlaps, so all but the trials' own time is overhead.
        overhead = (seconds[1] - sum(trial.seconds for trial in trials)) / len(trials)
        rows.append(
            [
                name,
                f"{seconds[1]:.1f}",
                f"{seconds[2]:.1f}",
                f"{seconds[1] / seconds[2]:.2f}",
                f"{overhead:.3f}",
            ]
        )
        print(*rows[-1], file=sys.stderr, flush=True)
        if name == "is":
            patgen = patgen_seconds(name, shared, trials)
            print(
                f"patgen on is: {patgen:,.0f} s, {patgen / seconds[1]:,.0f} times one thread\n",
                flush=True,
            )
    support.print_table(
        ["List", "One thread, s", "Two threads, s", "Gain", "Overhead a trial, s"], rows
    )


if __name__ == "__main__":
    main()
