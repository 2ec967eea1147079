"""The direct engine's kernels, each beside a naive version."""

import threading
from collections import Counter
from functools import partial
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hyphexp.engines.direct import descent, teacher
from hyphexp.engines.direct.admission import admitted
from hyphexp.engines.direct.contexts import (
    AT_EDGE,
    EDGE_SHAPES,
    FEATURES,
    REACH,
    SHAPES,
    ContextCounts,
    letters_around,
)
from hyphexp.engines.direct.descent import Descent, Prices
from hyphexp.engines.direct.forest import Forest
from hyphexp.engines.direct.inventor import invent
from hyphexp.engines.direct.sample import Sample, training_gaps
from hyphexp.patterns.matcher import Matcher
from hyphexp.words.alphabet import from_code_points
from hyphexp.words.wordlist import Margins, WordList
from tests.support import made_up_words

MARGINS = Margins(1, 1)
syllables = st.text("abř", min_size=1, max_size=3)
word_lists = st.lists(
    st.lists(syllables, min_size=2, max_size=5).map("-".join), min_size=1, max_size=25
).map(WordList.from_marked)


def plain_sample(words):
    gaps = training_gaps(words, MARGINS)
    pro = np.float32(2) * words.breaks[gaps]
    return Sample(words, gaps, pro, 2 - pro)


@settings(max_examples=40)
@given(word_lists, st.integers(2, 6), st.integers(0, 9))
def test_the_descent_knows_the_breaks_and_size_of_its_patterns(words, depth, seed):
    sample, random = plain_sample(words), np.random.default_rng(seed)
    state = Descent(Forest.grow(sample, depth, 3.0, 0.1))
    for dot in random.integers(depth, size=12):
        state.step(int(dot), Prices(random.uniform(0.5, 3), 0.3, 0.05, 0.1, 1.0), random)
        patterns = state.patterns()
        assert (Matcher(patterns).breaks(words, MARGINS)[sample.gaps] == state.breaks()).all()
        nodes = patterns.trie_nodes(words.alphabet) - words.alphabet.fixed_trie_nodes
        assert state.size().tolist() == [nodes, patterns.byte_size]


@pytest.mark.parametrize("seed", range(12))
def test_a_step_finds_the_best_of_all_assignments(seed):
    random = np.random.default_rng(seed)
    parents = np.array([0, *(random.integers(node) for node in range(1, 5))], np.int32)
    gains = random.normal(size=(5, 8)).astype(np.float32)
    node_costs, line_costs = random.random((2, 5), np.float32) / 2
    value_costs = random.random(8, np.float32) / 4

    def profit(values):
        paths = [[]]
        for node in range(1, 5):
            paths.append([*paths[parents[node]], node])
        tops = [max((values[above] for above in path), default=0) for path in paths]
        written = [node for node in range(1, 5) if values[node]]
        return (
            sum(gains[n, other] for n in range(5) for other in range(8) if max(tops[n], other) % 2)
            - sum(node_costs[node] for node in {above for n in written for above in paths[n]})
            - sum(line_costs[node] + value_costs[values[node]] for node in written)
        )

    choices, _ = descent._solve(gains.copy(), parents, node_costs, line_costs, value_costs)
    best = max(profit((0, *values)) for values in product(range(8), repeat=4))
    assert profit(np.maximum(choices, 0)) == pytest.approx(best, abs=1e-4)


@settings(max_examples=30)
@given(word_lists)
def test_context_counts_leave_a_gaps_own_vote_out(words):
    def contexts(word, gap, shapes=SHAPES):
        padded = "_" * REACH + f".{word}." + "_" * REACH
        at = REACH + 1 + gap
        return [
            (
                "|" if left == AT_EDGE else padded[at - left : at],
                "|" if right == AT_EDGE else padded[at : at + right],
            )
            for left, right in shapes
        ]

    edge_contexts = partial(contexts, shapes=EDGE_SHAPES)
    gaps = training_gaps(words, MARGINS)
    seen = [contexts(word, gap) for word in words.plain() for gap in range(1, len(word))]
    breaks = words.breaks[gaps]
    votes = Counter((c, broken) for row, broken in zip(seen, breaks, strict=True) for c in row)
    # A word's edge is no gap, so no vote is left out there.
    at_edges = Counter()
    for word in words.plain():
        at_edges.update(edge_contexts(word, len(word)) + edge_contexts(word, 0))
    places = [(word, gap) for word in words.plain() for gap in range(1, len(word))]
    expected = [
        [votes[context, False] - (not broken) for context in row]
        + [at_edges[context] for context in edge_contexts(*place)]
        + [votes[context, True] - int(broken) for context in row]
        for row, broken, place in zip(seen, breaks, places, strict=True)
    ]
    features = ContextCounts(words, gaps).features(letters_around(words.text, gaps), breaks)
    assert np.rint(np.expm1(features / 0.4) / 2).tolist() == expected


def test_the_networks_slopes_are_those_of_its_loss(monkeypatch):
    monkeypatch.setattr(teacher, "_descend", lambda *_: None)
    random = np.random.default_rng(0)
    network = teacher._Network(5, random)
    counts = random.standard_normal((256, FEATURES), np.float32)
    letters = random.integers(5, size=(256, 2 * REACH), dtype=np.uint8)
    breaks = random.random(256) < 0.3
    network.learn(counts, letters, breaks, 0, 0)

    def loss():
        chances = network.run(counts, letters)[-1].astype(float)
        return -np.log(np.where(breaks, chances, 1 - chances)).mean()

    for weights, slopes in zip(network._weights, network._slopes, strict=True):
        before, length = loss(), np.linalg.norm(slopes)
        weights += 1e-3 * slopes / length
        assert (loss() - before) / 1e-3 == pytest.approx(length, rel=0.05)
        weights -= 1e-3 * slopes / length


def test_the_teacher_generalises():
    words, new = made_up_words(600), made_up_words(200, seed=1)
    taught = teacher.Teacher(words, training_gaps(words, MARGINS), 50_000, np.random.default_rng(0))
    gaps = training_gaps(new, MARGINS)
    assert np.mean((taught.probabilities(new, gaps) > 0.5) == new.breaks[gaps]) > 0.95


def test_made_up_words_are_new_distinct_and_like_the_real_ones():
    words = made_up_words(500)
    text = invent(words, 20_000, (0.5, 1.0), np.random.default_rng(0))
    made = from_code_points(words.alphabet.code_points[text]).split("\0")[1:-1]
    assert 20_000 <= len(text) <= 20_500
    assert len(set(made) - set(words.plain())) == len(made)

    def pairs(plain):
        return {f".{word}."[at : at + 2] for word in plain for at in range(len(word) + 1)}

    assert pairs(made) == pairs(words.plain())


@pytest.mark.parametrize(("memory", "together"), [(40, True), (60, False)])
def test_trainings_overlap_only_if_memory_allows(monkeypatch, memory, together):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100))
    entered = threading.Event()

    def second():
        with admitted(memory):
            entered.set()

    thread = threading.Thread(target=second)
    with admitted(memory):
        thread.start()
        assert entered.wait(30 if together else 0.2) == together
    thread.join()
    assert entered.is_set()
