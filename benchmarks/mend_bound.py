"""A lower bound on the trie nodes that any mending must add, however many patterns it edits.

If one gap must break and another must not, some pattern must match at just one of them. So the trie
must hold one of the strings that tell them apart. An integer program finds the fewest new nodes
that do so for each wrong gap and its nearest rivals. It holds for patterns of one level.
"""

import re
from collections.abc import Iterator

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_matrix

from hyphexp.existing.mending.level import Level
from hyphexp.patterns.patternfile import PatternFile
from hyphexp.words.alphabet import EDGE, from_code_points
from hyphexp.words.wordlist import WordList

RIVALS = 40  # of each gap. Leaving the others out can only lower the bound.


def windows(text: str, gap: int) -> set[tuple[str, int]]:
    """Every pattern that can write at the gap: its letters, and those of them before the gap."""
    first, last = text.rindex(chr(EDGE), 0, gap), text.index(chr(EDGE), gap)
    return {
        (text[start:end], gap - start)
        for start in range(first, gap + 1)
        for end in range(max(gap, start + 1), last + 2)
    }


def telling_strings(
    file: PatternFile, corrections: WordList, others: WordList
) -> Iterator[set[str]]:
    """For each wrong gap and each of its nearest rivals, the strings that tell them apart."""
    margins, own_text = file.choose_margins(), from_code_points(corrections.code_points)
    changeable = {*corrections.plain(), *file.exceptions}
    others = others.take(np.array([x.isalpha() and x not in changeable for x in others.plain()]))
    text, breaks = from_code_points(others.code_points), file.breaks(others, margins)
    allowed, wanted = margins.allowed_gaps(others.edges), corrections.breaks_within(margins)
    listed = np.array([word in file.exceptions for word in corrections.plain()])
    wrong = (file.breaks(corrections, margins) != wanted) & ~corrections.per_position(listed)
    for gap in np.flatnonzero(wrong).tolist():
        own, pair = windows(own_text, gap), re.escape(own_text[gap - 1 : gap + 1])
        alike = (found.start() + 1 for found in re.finditer(f"(?={pair})", text))
        shared = {
            rival: sum(text.startswith(letters, rival - left) for letters, left in own)
            for rival in alike
            if allowed[rival] and breaks[rival] != wanted[gap]
        }
        for rival in sorted(shared, key=shared.__getitem__)[-RIVALS:]:
            yield {letters for letters, _ in own ^ windows(text, rival)}


def fewest_nodes(file: PatternFile, corrections: WordList, others: WordList) -> int:
    level = Level(file.main_level, longest_only=False)
    needs = [
        strings
        for strings in telling_strings(file, corrections, others)
        if all(map(level.new_prefixes, strings))
    ]
    if not needs:
        return 0
    nodes = {prefix for strings in needs for x in strings for prefix in level.new_prefixes(x)}
    columns = {node: number for number, node in enumerate(sorted(nodes))}
    rows = lil_matrix((len(needs) + len(nodes), len(nodes)))
    for number, strings in enumerate(needs):
        rows[number, [columns[each] for each in strings]] = 1
    for node, column in columns.items():  # A node needs its parent.
        if node[:-1] in columns:
            rows[len(needs) + column, [columns[node[:-1]], column]] = [1, -1]
    least = [1] * len(needs) + [0] * len(nodes)
    ones = np.ones(len(nodes))
    found = milp(
        ones,
        constraints=LinearConstraint(rows.tocsr(), least),
        integrality=ones,
        bounds=Bounds(0, 1),
    )
    return round(found.fun)
