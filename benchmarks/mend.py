"""`hyphexp mend` with 5 and with 500 corrections, on Czech, English and German patterns.

The corrections are drawn from the words of a real list that the patterns break wrongly. LuaTeX or
libhyphen then hyphenates all of wordfreq's words with the old file and the new one. A second table
mends with nine tenths of the vocabulary, and counts the changes in the last tenth. A third lists
the draws that add too many nodes, with a lower bound on what any patterns must add.
"""

import logging
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import support
from benchmarks.mend_bound import fewest_nodes
from hyphexp.api import read_list
from hyphexp.engines.direct.fit import fit
from hyphexp.engines.direct.goal import Goal
from hyphexp.engines.direct.sample import Sample, inner_gaps
from hyphexp.existing.mending.mend import mend
from hyphexp.existing.mending.source_text import source_path
from hyphexp.patterns.patternfile import PatternFile, as_exceptions
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.reading import read_patterns
from hyphexp.shipping.consumers import CONSUMERS
from hyphexp.words.cleaning import distinct
from hyphexp.words.vocabulary import Vocabulary, read_vocabulary
from hyphexp.words.wordlist import WordList

HYPH_UTF8 = Path("/usr/share/texlive/texmf-dist/tex/generic/hyph-utf8/patterns/tex")
DRAWS = {5: 9, 500: 3}  # how often so many corrections are drawn
MOST_NODES, MOST_SECONDS = 0.5, 5


@dataclass(frozen=True)
class Case:
    name: str
    file: PatternFile
    listed: WordList
    vocabulary: Vocabulary

    def corrections(self, count: int, seed: int) -> WordList:
        words, margins = self.listed, self.file.choose_margins()
        wrong = words.having(self.file.breaks(words, margins) != words.breaks_within(margins))
        return words.take(np.random.default_rng(seed).permutation(np.flatnonzero(wrong))[:count])


def cases(shared: Path, hyph_utf8: Path) -> Iterator[Case]:
    other = shared / "data" / "other"
    for name, language, listed in (
        ("hyph-cs", "cs", support.load("cs_ujc", shared)),
        ("hyph-en-us", "en", read_list(other / "en-ushyphex.tex")),
        ("pyphen:de", "de", read_list(other / "de-sbs.txt", encoding="latin1")),
    ):
        file = read_patterns(name if ":" in name else hyph_utf8 / f"{name}.tex")
        yield Case(name, file, distinct(listed.words), read_vocabulary(f"wordfreq:{language}"))


def run_command(case: Case, corrections: WordList) -> tuple[float, float, int, int]:
    """Wall and processor seconds; then, in the real program, wrong corrections and other changes.

    Words with an apostrophe are left out, since `acronym's` cannot but follow `acronym`.
    """
    old, margins = source_path(case.file), case.file.choose_margins()
    wanted = as_exceptions(replace(corrections, breaks=corrections.breaks_within(margins)))
    others = [x for x in case.vocabulary.words.plain() if x.isalpha() and x not in wanted]
    others += sorted(
        {x.replace("ss", "ß") for x in others if "ß" in case.file.letters} - {*others, *wanted}
    )
    program = "libhyphen" if case.file.compounds else "LuaTeX"
    (consumer,) = (each for each in CONSUMERS if each.name == program)
    with support.scratch_folder() as folder:
        (folder / "words.wlh").write_text("\n".join(corrections.marked()), "utf-8")
        command = ["-m", "hyphexp", "mend", "-p", case.file.source, "--words", "words.wlh"]
        command += ["-o", old.name]
        support.time_python(command, folder)  # which compiles any kernel that is not cached
        used = support.children_seconds()
        seconds = support.time_python(command, folder)
        used = support.children_seconds() - used
        before = consumer.run(old, others, margins)
        after = consumer.run(folder / old.name, [*others, *wanted], margins)
    assert before
    assert after
    wrong = sum(a != b for a, b in zip(wanted.values(), after[len(others) :], strict=True))
    return seconds, used, wrong, sum(a != b for a, b in zip(before, after, strict=False))


def by_descent(file: PatternFile, corrections: WordList, seen: WordList) -> tuple[int, PatternFile]:
    """The direct engine's answer to the same task: its patterns' number, and the whole set."""
    margins, corrected = file.choose_margins(), set(corrections.plain())
    seen = seen.take(np.array([word not in corrected for word in seen.plain()]))
    seen = replace(seen, breaks=file.matcher.breaks(seen, margins))
    own, others = (Sample.hard(each, inner_gaps(each, margins)) for each in (corrections, seen))
    added = fit(own + others, Goal(), fixed=file.patterns).patterns
    joined = PatternSet.from_items([*file.patterns.items(), *added.items()])
    return len(added), replace(file, main_level=joined)


def unseen_rows(case: Case, with_descent: bool) -> Iterator[list[object]]:
    corrections, words, file = case.corrections(500, 0), case.vocabulary.words, case.file
    is_seen = np.arange(len(words)) % 10 < 9
    seen = replace(
        case.vocabulary, words=words.take(is_seen), frequencies=case.vocabulary.frequencies[is_seen]
    )
    corrected, margins = set(corrections.plain()), file.choose_margins()
    unseen = words.take(~is_seen & np.array([word not in corrected for word in words.plain()]))
    mending = mend(file, corrections, seen)
    edits = sum(not edit.is_copy for edit in mending.edits)
    results = [("mend", edits, mending.nodes, mending.patterns)]
    if with_descent and not file.compounds:
        count, new = by_descent(file, corrections, seen.words)
        nodes = new.patterns.trie_nodes(words.alphabet) - file.patterns.trie_nodes(words.alphabet)
        results.append(("the direct engine", count, nodes, new))
    for method, count, nodes, new in results:
        changed = unseen.having(new.breaks(unseen, margins) != file.breaks(unseen, margins)).sum()
        yield [case.name, method, count, f"{nodes:,}", f"{changed:,} of {len(unseen):,}"]


def right_proposals(case: Case) -> str:
    """Of the proposed relatives that the list has, how many it breaks as proposed."""
    margins = case.file.choose_margins()
    listed = replace(case.listed, breaks=case.listed.breaks_within(margins))
    truth = dict(zip(listed.plain(), listed.marked(), strict=True))
    relatives = mend(case.file, case.corrections(500, 0), case.vocabulary).relatives
    known = [
        (x.proposed, truth[word]) for x in relatives if (word := x.old.replace("-", "")) in truth
    ]
    return f"{sum(a == b for a, b in known)} of {len(known)}"


def main() -> int:
    parser = support.argument_parser(__doc__)
    parser.add_argument("--hyph-utf8", type=Path, default=HYPH_UTF8, metavar="FOLDER")
    parser.add_argument("--descent", action="store_true", help="compare with the direct engine")
    parser.add_argument("--only", metavar="PATTERNS", help="such as hyph-cs")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    rows, unseen, proposals, dear, missed = [], [], [], [], []
    for case in cases(arguments.shared, arguments.hyph_utf8):
        if arguments.only not in (None, case.name):
            continue
        for count, draws in DRAWS.items():
            shares, patterns = [], []
            for seed in range(draws):
                corrections = case.corrections(count, seed)
                mending = mend(case.file, corrections, case.vocabulary)
                shares.append(mending.nodes / mending.whole_word_nodes)
                patterns.append(sum(not edit.is_copy for edit in mending.edits))
                if shares[-1] > MOST_NODES and count == 5 and not case.file.compounds:
                    fewest = fewest_nodes(case.file, corrections, case.vocabulary.words)
                    assert fewest <= mending.nodes
                    nodes = mending.whole_word_nodes, mending.nodes, fewest
                    dear.append([case.name, " ".join(corrections.marked()), *nodes])
            seconds, used, wrong, changed = run_command(case, case.corrections(count, 0))
            spread = f"{statistics.median(shares):.3f} ({min(shares):.3f} to {max(shares):.3f})"
            row = [case.name, count, statistics.median(patterns), spread, wrong, changed]
            rows.append([*row, f"{seconds:.1f}", f"{used:.1f}"])
            faults = {
                "wrong words": wrong or changed,
                "nodes": max(shares) > MOST_NODES,
                "time": count == 5 and seconds > MOST_SECONDS,
            }
            missed += [f"{case.name} with {count}: {x}" for x, is_so in faults.items() if is_so]
        unseen += unseen_rows(case, arguments.descent)
        proposals.append([case.name, right_proposals(case)])
    header = ["Patterns", "Corrections", "Patterns added or edited", "Share of whole-word nodes"]
    header += ["Corrections wrong", "Other words changed", "Seconds", "Processor seconds"]
    support.print_table(header, rows)
    header = ["Patterns", "500 corrections by", "Patterns added or edited", "Nodes added"]
    support.print_table([*header, "Unseen words changed"], unseen)
    header = ["Patterns", "Corrections", "Whole-word nodes", "Nodes added", "Lower bound"]
    support.print_table(header, dear)
    support.print_table(["Patterns", "Listed relatives proposed rightly"], proposals)
    print(f"Targets missed: {'; '.join(missed) or 'none'}.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
