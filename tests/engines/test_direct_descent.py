"""The direct engine's optimiser: its kernels beside naive versions, and its entry point."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hyphexp.engines.direct import descent, forest, tuning
from hyphexp.engines.direct.descent import Descent
from hyphexp.engines.direct.fit import fit
from hyphexp.engines.direct.forest import UNUSED, Prices
from hyphexp.engines.direct.goal import Goal
from hyphexp.engines.direct.repair import letters_needed, outvoted
from hyphexp.engines.direct.sample import Sample, context_order, inner_gaps
from hyphexp.engines.direct.workers import Workers
from hyphexp.patterns.matcher import Matcher
from hyphexp.patterns.patternset import PatternSet
from hyphexp.patterns.scoring import score
from hyphexp.words.alphabet import from_code_points
from hyphexp.words.wordlist import Margins, WordList
from tests.support import made_up_words

MARGINS = Margins(1, 1)
syllables = st.text("abř", min_size=1, max_size=3)
word_lists = st.lists(
    st.lists(syllables, min_size=2, max_size=5).map("-".join), min_size=1, max_size=25
).map(WordList.from_marked)


def prices(node, noise=0.0, split=0.0):
    values = np.linspace(0.02, 0.09, 8, dtype=np.float32)
    return Prices(node, 0.01, values, split, split, noise)


def started(words, dots, length, random):
    """A descent with random gains and floors."""
    gaps = inner_gaps(words, MARGINS)
    floors = random.integers(4, size=len(gaps), dtype=np.uint8) * (random.random(len(gaps)) < 0.2)
    state = Descent(words, gaps, floors, dots, length, 0.0, Workers())
    gains = random.normal(size=len(gaps)).astype(np.float32)
    state.reweigh(np.arange(len(gaps)), gains)
    return state, gaps, floors, gains


def values_of(rows, words, gaps):
    """The highest value at each gap, from rows of (position, length, dot, value)."""
    text = from_code_points(words.code_points)
    return np.array(
        [
            max(
                (
                    v
                    for p, n, dot, v in rows
                    if gap >= dot and text.startswith(text[p : p + n], gap - dot)
                ),
                default=0,
            )
            for gap in gaps
        ]
    )


@settings(max_examples=30, deadline=None)
@given(word_lists, st.integers(2, 6), st.integers(0, 9))
def test_the_descent_knows_the_breaks_size_and_losses_of_its_patterns(words, dots, seed):
    random = np.random.default_rng(seed)
    state, gaps, floors, gains = started(words, dots, dots + 1, random)
    numbers, steady = np.arange(len(gaps)), prices(0.3, split=0.2)
    for dot in random.integers(dots, size=12):
        state.step(int(dot), steady if random.random() < 0.7 else prices(0.2, 1.0), seed)
        some = numbers[random.random(len(gaps)) < 0.2]
        gains[some] = random.normal(size=len(some))
        state.reweigh(some, gains[some])
        patterns = state.choices().patterns()
        values = np.maximum(Matcher(patterns).values(words.code_points)[gaps], floors)
        assert (values % 2 == state.breaks(numbers)).all()
        assert state.wrong_gaps().tolist() == numbers[(values % 2) != (gains > 0)].tolist()
        nodes = patterns.trie_nodes(words.alphabet) - words.alphabet.fixed_trie_nodes
        assert state.size.tolist() == [nodes, patterns.byte_size]
    trees, rows = state._forest, state.choices().rows.tolist()
    for dot in range(dots):
        others = np.maximum(values_of([row for row in rows if row[2] != dot], words, gaps), floors)
        for leaf in set(trees.leaves[:, dot]) - {forest.NO_LEAF}:
            own = trees.leaves[:, dot] == leaf
            expected = abs(gains[own]) @ trees.wrong[8 * (gains[own] > 0) + others[own]]
            assert trees.losses[leaf] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_a_step_finds_the_best_of_all_assignments(seed):
    random = np.random.default_rng(seed)
    words = WordList.from_marked(["aaab", "aaaa", "aab", "aaaab"])
    state, gaps, floors, gains = started(words, 2, 3, random)
    costs = prices(0.15)
    state.step(1, costs)
    candidates = [
        "a",
        "aa",
        "aaa",
        "aab",
        "ab",
    ]  # All that begin a letter before a gap, but for edges.
    text = from_code_points(words.code_points)
    matched = np.array([[text.startswith(each, gap - 1) for gap in gaps] for each in candidates])
    assignments = np.array(list(product(range(8), repeat=len(candidates))))

    def cost(table):
        tops = np.maximum((table[:, :, None] * matched).max(axis=1), floors)
        written = table > 0
        nodes = written[:, 2:].sum(axis=1) + written[:, 1:4].any(axis=1)
        lines = written * (costs.values[table] + costs.byte * (np.array([1, 2, 3, 3, 2]) + 2))
        return (tops % 2 != (gains > 0)) @ abs(gains) + costs.node * nodes + lines.sum(axis=1)

    found = {letters: values[1] for letters, values in state.choices().patterns().items()}
    assert set(found) <= {*candidates, "aa\0", "ab\0"}
    trees = state._forest
    first_letter = trees.nodes["first_child"][1]
    assert trees.nodes["choice"][first_letter] != UNUSED or not found
    # `aa.` is one more candidate, which can only help.
    assert trees.costs[first_letter, 0] <= cost(assignments).min() + 1e-4
    if set(found) <= set(candidates):
        table = np.array([[found.get(each, 0) for each in candidates]])
        assert cost(table)[0] == pytest.approx(cost(assignments).min(), abs=1e-4)


def around(text, gap, left, right):
    start, end = text.rindex("\0", 0, gap), text.index("\0", gap) + 1
    return text[max(gap - left, start) : gap], text[gap : min(gap + right, end)]


@settings(max_examples=30, deadline=None)
@given(word_lists, st.integers(1, 4))
def test_the_letters_that_tell_a_gap_from_its_rivals(words, left):
    text, (gap, *rivals) = from_code_points(words.code_points), inner_gaps(words, MARGINS)
    needed = letters_needed(words.text, gap, np.array(rivals, np.int32))[left]
    before, after = around(text, gap, left, 99)
    if len(before) == left:
        for right in range(1, len(after) + 1):
            is_safe = all(
                around(text, rival, left, right) != (before, after[:right]) for rival in rivals
            )
            assert is_safe == (right >= needed)


@settings(max_examples=30, deadline=None)
@given(word_lists)
def test_the_fewer_gaps_of_a_window_are_outvoted(words):
    text, gaps = from_code_points(words.code_points), inner_gaps(words, MARGINS)
    votes = [(around(text, gap, 2, 3), bool(words.breaks[gap])) for gap in gaps]
    expected = [
        broken != (votes.count((window, True)) > votes.count((window, False)))
        for window, broken in votes
    ]
    assert outvoted(Sample.hard(words, gaps), 2, 3).tolist() == expected


def test_the_context_order_sorts_by_the_nearest_letters():
    words = made_up_words(50)
    gaps, text = inner_gaps(words, Margins()), words.text.tolist()
    expected = sorted(gaps, key=lambda gap: [text[gap + at] for at in (0, -1, 1, -2, 2)])
    assert gaps[context_order(words.text, gaps)].tolist() == expected


def noisy(count, seed):
    words = made_up_words(count, seed)
    flips = np.random.default_rng(seed).random(len(words.text)) < 0.03
    return WordList.from_code_points(words.code_points, words.breaks ^ flips)


def hard(words):
    return Sample.hard(words, inner_gaps(words, MARGINS))


def soft(words):
    gaps = inner_gaps(words, MARGINS)
    return Sample.soft(words, gaps, words.breaks[gaps], 3)


def test_threads_and_blocks_of_nodes_do_not_change_the_patterns(monkeypatch):
    sample, goal = hard(noisy(300, 0)) + soft(noisy(600, 1)), Goal(effort=0.1)
    alone = fit(sample, goal).patterns
    monkeypatch.setattr(descent, "_LEAST_SHARED_WORK", 1)
    monkeypatch.setattr(descent, "_BLOCK", 50)
    assert fit(sample, goal, threads=3).patterns == alone


def test_a_search_that_runs_out_of_work_ends_early_and_exact_on_any_threads(monkeypatch):
    words, sweeps, sweep = noisy(300, 0), [], Descent.sweep
    monkeypatch.setattr(tuning, "MOST_WORK", 2e6)
    monkeypatch.setattr(Descent, "sweep", lambda *given: sweeps.append(sweep(*given)))
    alone = fit(hard(words), Goal()).patterns
    assert tuning.SCHEDULE.sweeps < len(sweeps) < tuning.SCHEDULE_WITHOUT_SOFT_GAPS.sweeps / 2
    assert score(alone, words, MARGINS).f_score() == pytest.approx(1)
    monkeypatch.setattr(descent, "_LEAST_SHARED_WORK", 1)
    monkeypatch.setattr(descent, "_BLOCK", 50)
    assert fit(hard(words), Goal(), threads=3).patterns == alone


def test_boosting_gets_more_gaps_right_under_the_same_ceiling():
    words = noisy(1500, 0)
    plain, boosted = (
        fit(soft(words), Goal(300, beta=1, min_gain=0.05, first_price=3, boosting_sweeps=sweeps))
        for sweeps in (0, 60)
    )
    nodes = boosted.patterns.trie_nodes(words.alphabet) - words.alphabet.fixed_trie_nodes
    assert 270 < nodes <= 300
    before, after = (score(each.patterns, words, MARGINS) for each in (plain, boosted))
    assert after.bad + after.missed < before.bad + before.missed


def test_hard_gaps_win_against_soft_ones_and_the_soft_ones_still_count():
    others = made_up_words(400)
    turned = WordList.from_marked(["-".join(word) for word in others.plain()[:3]] + ["ж-ук"])
    found = fit(hard(turned) + soft(others), Goal(effort=0.1))
    assert score(found.patterns, turned, MARGINS).f_score() == pytest.approx(1)
    assert score(found.patterns, others, MARGINS).f_score() > 0.95


def test_in_an_ample_fit_a_sure_exception_rises_above_every_odd_value():
    others = ["".join(each) for each in product("bcdhkmnp", repeat=2)]
    words = WordList.from_marked([x for each in others for x in (f"fla{each}", f"{each}l-a")])
    gaps = inner_gaps(words, MARGINS)
    sample = Sample.soft(words, gaps, words.breaks[gaps])

    def value_after_fl(goal):
        patterns = fit(sample, goal).patterns
        return Matcher(patterns).values(words.code_points)[3], patterns.highest_value

    assert value_after_fl(Goal()) == (6, 6)
    assert value_after_fl(Goal(regime=tuning.CHEAP_NODES._replace(phantom=0)))[0] in (0, 2)


def test_a_fit_adds_to_fixed_patterns():
    fixed = PatternSet.parse(["a1", "1b", "c7d", "e9f"])
    words = WordList.from_marked(["xa-x", "yay", "z-b", "cd", "g-g", "ef"])
    found = fit(hard(words), Goal(effort=0.1), fixed=fixed)
    both = PatternSet.from_items([*fixed.items(), *found.patterns.items()])
    assert score(both, words.take(np.arange(5)), MARGINS).f_score() == pytest.approx(1)
    assert len(found.patterns) == 3
    assert found.unfixed.tolist() == [words.edges[5] + 2]  # Nothing is higher than 9.
