"""A search as a whole command, beside the same trials under patgen; and what threads gain."""

import json
import resource
import statistics

from benchmarks import support
from hyphexp.engines.base import Split
from hyphexp.engines.patgen import PatgenEngine
from hyphexp.engines.profile import Level, Profile
from hyphexp.evaluation.protocols import make_plan
from hyphexp.search.journal import Journal

SAMPLED_TRIALS = 5


def main() -> None:
    parser = support.argument_parser(__doc__)
    parser.add_argument("--lists", nargs="+", default=["is", support.DEFAULT_LIST])
    arguments = parser.parse_args()
    rows = []
    for name in arguments.lists:
        seconds = {}
        for threads in (2, 1):
            with support.scratch_folder() as folder:
                search = [
                    *support.overrides(name, arguments.shared),
                    "optimizer=gp",
                    f"threads={threads}",
                ]
                seconds[threads] = support.time_python(["-m", "hyphexp", *search], folder)
                (path,) = folder.glob("outputs/*/*/journal.jsonl")
                trials = Journal.read(path).trials
                stages = json.loads(path.with_name("result.json").read_bytes())["seconds"]
                seconds[-threads] = stages["evaluate"]
        # With one thread nothing overlaps, so all but the trials' own time is overhead.
        overhead = (seconds[1] - sum(trial.seconds for trial in trials)) / len(trials)
        plan = make_plan(support.load(name, arguments.shared).words)
        one_fold, sample = Split(plan.tuning.groups, plan.tuning.folds[:1]), []
        for trial in trials[len(trials) // SAMPLED_TRIALS // 2 :: len(trials) // SAMPLED_TRIALS]:
            profile = Profile(
                tuple(Level(*map(int, level.split())) for level in trial.settings.split(","))
            )
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            PatgenEngine(plan.words, plan.margins).train(profile, one_fold)
            sample.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        patgen = statistics.mean(sample) * len(plan.tuning.folds) * len(trials)
        rows.append(
            [
                name,
                f"{patgen:,.0f}",
                f"{seconds[1]:.1f}",
                f"{patgen / seconds[1]:,.0f}",
                f"{overhead:.3f}",
                f"{seconds[2]:.1f}",
                f"{seconds[1] / seconds[2]:.2f}",
                f"{seconds[-1] / seconds[-2]:.2f}",
            ]
        )
    support.print_table(
        [
            "List",
            "patgen, s",
            "One thread, s",
            "Ratio",
            "Overhead a trial, s",
            "Two threads, s",
            "Gain",
            "Gain, trials only",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
