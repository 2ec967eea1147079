"""Every feature through every interface, on a tiny, a usual and a ten-times list.

The lists are the words of wordfreq, labelled by Pyphen, in languages that nothing was tuned on.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks import support
from hyphexp.engines.patgen.presets import preset
from hyphexp.engines.patgen.program import answers_text, write_inputs
from hyphexp.files import write_text
from hyphexp.words.wordlist import Margins, WordList

LANGUAGES = ("pl", "es", "it", "sv", "nl", "pt")
SIZES = {"Tiny": 1_000, "Usual": 150_000, "Ten times": 1_500_000}
MOST_GROWTH = 12  # of time and of memory, from the usual list to the tenfold one
OWN_LIST = ["dataset=file", "dataset.path=words.wlh"]
PATTERNS = ["-p", "outputs/first"]
TEXT = ["--vocabulary", "text.txt"]
API = "import hyphexp as h; words = h.read_list('words.wlh'); "

COMMANDS = {
    "A run, in a fresh folder": [*OWN_LIST, "hydra.run.dir=outputs/first"],
    "A run, profile=wortliste8": [*OWN_LIST, "profile=wortliste8"],
    "A run, protocol=paper": [*OWN_LIST, "protocol=paper"],
    "A multirun of four profiles": ["-m", *OWN_LIST, "profile=base,cshyphen,wortliste,wortliste8"],
    "A search of 30 trials": [
        *OWN_LIST,
        "optimizer=gp",
        "optimizer.trials=30",
        "hydra.run.dir=outputs/search",
    ],
    "engine=direct protocol=holdout": [*OWN_LIST, "engine=direct", "protocol=holdout"],
    "experiment=best": [*OWN_LIST, "experiment=best"],
    "experiment=smallest": [*OWN_LIST, "experiment=smallest"],
    "engine=fixed, with a vocabulary": [
        *(*OWN_LIST, "engine=fixed", "engine.patterns=pyphen:pl", "vocabulary=text.txt")
    ],
    "rerun": ["rerun", "outputs/first"],
    "sync": ["sync"],
    "plot": ["plot", "outputs/search"],
    "report": ["report", "-o", "report"],
    "stats": ["stats", "words.wlh"],
    "convert": ["convert", "words.wlh", "-o", "converted.wlh", "--disambiguate"],
    "lint": ["lint", "words.wlh"],
    "hyphenate": ["hyphenate", *PATTERNS, "text.txt"],
    "explain --words": ["explain", *PATTERNS, "tabela", "--words", "words.wlh"],
    "diff": ["diff", "pyphen:pl", "outputs/first", "--words", "words.wlh"],
    "diff --vocabulary": ["diff", "pyphen:pl", "outputs/first", *TEXT],
    "mend, 5 words": ["mend", *PATTERNS, "--words", "fixes.wlh", *TEXT, "-o", "mended.pat"],
    "shrink": ["shrink", *PATTERNS, "--share", "0.5", *TEXT, "-o", "small.pat"],
    "suggest": ["suggest", "--words", "few.wlh", *TEXT, "-n", "100", "-o", "next.wlh"],
    "export --words": [
        "export",
        *PATTERNS,
        "--language",
        "pl",
        "--words",
        "words.wlh",
        "-o",
        "shipped",
    ],
    "verify --words": ["verify", "shipped/hyph_pl.dic", "--words", "words.wlh"],
    "patgen, wortliste8": ["patgen", "words", "start", "output", "translate"],
}
SCRIPTS = {
    "API: read_list": API,
    "API: and train": API + "h.train(words)",
    "API: and cross_validate": API + "h.cross_validate(words)",
    "API: and tune, 30 trials": API + "h.tune(words, trials=30)",
    "API: diff": "import hyphexp as h; "
    "h.diff(h.read_patterns('pyphen:pl'), h.read_patterns('outputs/first'), 'text.txt')",
    "API: mend": "import hyphexp as h; "
    "h.mend(h.read_patterns('outputs/first'), h.read_list('fixes.wlh').words, 'text.txt')",
    "API: shrink": "import hyphexp as h; "
    "h.shrink(h.read_patterns('outputs/first'), 0.5, vocabulary='text.txt')",
    "API: suggest": "import hyphexp as h; h.suggest(h.read_list('few.wlh'), 'text.txt', 100)",
    "API: read_runs": "import hyphexp as h; h.read_runs()",
    "API: hyphenate_words": "import hyphexp as h; h.Hyphenator(h.read_patterns('outputs/first'))"
    ".hyphenate_words(open('text.txt', encoding='utf-8').read().split())",
}


def scaling(shared: Path) -> None:
    """The default list, and ten times its words: each also with nine other first syllables."""
    words = support.load(support.DEFAULT_LIST, shared).words.marked()
    generator = np.random.default_rng(0)
    starts = [word.partition("-")[0] for word in words]
    larger = words + [
        f"{starts[other]}-{word.partition('-')[2] or word}"
        for _ in range(9)
        for word, other in zip(words, generator.permutation(len(words)), strict=True)
    ]
    rows = []
    with support.scratch_folder() as folder:
        lists = {
            "The default list, as a file": words,
            "A tenth of the next": larger[::10],
            "Ten times the words": larger,
        }
        for name, lines in lists.items():
            write_text(folder / "words.wlh", "\n".join(lines))
            run = ["dataset=file", f"dataset.path={folder / 'words.wlh'}"]
            rows.append((name, len(lines), *support.seconds_and_gigabytes(*run)))
    for profile in ("cshyphen", "wortliste8"):
        rows.append(
            (
                f"The default list, {profile}",
                len(words),
                *support.seconds_and_gigabytes(f"profile={profile}"),
            )
        )
    table = [
        [name, f"{count:,}", f"{seconds:.1f}", f"{peak:.2f}"] for name, count, seconds, peak in rows
    ]
    support.print_table(["Run", "Lines", "Seconds", "Peak, GB"], table)


def start_up() -> None:
    with support.scratch_folder() as folder:
        empty = {
            "NUMBA_CACHE_DIR": str(folder / "kernels"),
            "XDG_CACHE_HOME": str(folder / "cache"),
        }
        rows = {
            "The very first hyphexp: compiling, building the default list": support.time_python(
                ["-m", "hyphexp"], folder, **empty
            ),
            "--help": support.time_command("--help"),
            "import hyphexp": support.time_python(["-c", "import hyphexp"], folder),
        }
    support.print_table(
        ["Start", "Seconds"], [[name, f"{seconds:.2f}"] for name, seconds in rows.items()]
    )


def write_files(folder: Path, lines: list[str]) -> None:
    write_text(folder / "words.wlh", "\n".join(lines))
    write_text(folder / "few.wlh", "\n".join(lines[:500]))
    fixes = [line.replace("-", "", 1) for line in lines if line.count("-") > 1][:5]
    write_text(folder / "fixes.wlh", "\n".join(fixes))
    plain = [line.replace("-", "") for line in lines]
    sentences = (" ".join(plain[at : at + 10]) + "." for at in range(0, len(lines), 10))
    write_text(folder / "text.txt", "\n".join(sentences))
    profile = preset("wortliste8")
    write_inputs(folder, WordList.from_marked(lines), Margins(), profile)
    write_text(folder / "start", "")
    write_text(folder / "answers", answers_text(profile))


def features(shared: Path, skipped: list[str], only: list[str]) -> list[str]:
    """Gives the rows that grow too much."""
    words = [
        word
        for language in LANGUAGES
        for word in support.load(f"{language}_bootstrap", shared).words.marked()
    ]
    jobs = {name: ["-m", "hyphexp", *command] for name, command in COMMANDS.items()}
    jobs |= {name: ["-c", script] for name, script in SCRIPTS.items()}
    first, *_ = jobs  # Later rows read its patterns.
    measured: dict[str, list[tuple[float, float]]] = {
        name: []
        for name in jobs
        if name == first
        or (any(part in name for part in only) and not any(part in name for part in skipped))
    }
    # The first round is not reported: it compiles the kernels.
    for count in (1_000, *SIZES.values()):
        with support.scratch_folder() as folder:
            write_files(folder, words[:count])
            for name, own in measured.items():
                statuses = (0, 1) if name == "lint" else (0,)
                own.append(support.measure_python(jobs[name], folder, statuses))
                print(count, name, *np.round(own[-1], 2), file=sys.stderr, flush=True)
    growth = {name: np.divide(own[-1], own[-2]) for name, own in measured.items()}
    header = ["Seconds", *(f"{size}, {count:,}" for size, count in SIZES.items())]
    rows = [
        [name, *(f"{x:.1f}" for x in (*(seconds for seconds, _ in own[1:]), *growth[name]))]
        for name, own in measured.items()
    ]
    support.print_table([*header, "Time grows", "Memory grows"], rows)
    return [name for name in measured if growth[name].max() > MOST_GROWTH]


def main() -> None:
    parser = support.argument_parser(__doc__)
    parser.add_argument(
        "--skip", nargs="+", default=[], help="parts of rows' names; features; scaling; start"
    )
    parser.add_argument("--only", nargs="+", default=[""], help="parts of rows' names")
    arguments, steep = parser.parse_args(), []
    if "features" not in arguments.skip:
        steep = features(arguments.shared, arguments.skip, arguments.only)
    if "scaling" not in arguments.skip:
        scaling(arguments.shared)
    if "start" not in arguments.skip:
        start_up()
    if steep:
        sys.exit(f"These grow more than {MOST_GROWTH} times: {'; '.join(steep)}.")


if __name__ == "__main__":
    main()
