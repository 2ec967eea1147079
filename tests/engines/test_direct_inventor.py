"""The made-up words, beside a Kneser-Ney model that is written out."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hyphexp.engines.direct.inventor import invent
from hyphexp.words.alphabet import from_code_points
from hyphexp.words.wordlist import WordList
from tests.support import made_up_words


def made(words, size, discounts, seed=0, **options):
    text = invent(words, size, discounts, np.random.default_rng(seed), **options)
    return from_code_points(words.alphabet.code_points[text]).split("\0")[1:-1]


def test_made_up_words_are_new_distinct_and_like_the_real_ones():
    words = made_up_words(500)
    new = made(words, 20_000, (0.5, 1.0))
    assert 20_000 <= sum(len(word) + 1 for word in new) + 1 <= 20_500
    assert len(set(new) - set(words.plain())) == len(new)

    def pairs(plain):
        return {f".{word}."[at : at + 2] for word in plain for at in range(len(word) + 1)}

    assert pairs(new) == pairs(words.plain())


syllables = st.lists(st.text("abč", min_size=1, max_size=30), min_size=1, max_size=4)


@settings(max_examples=40, deadline=None)
@given(st.lists(syllables.map("-".join), min_size=1, max_size=8), st.integers(0, 3_000))
def test_any_list_gives_only_new_words_of_its_own_lengths(lines, size):
    words = WordList.from_marked(lines)
    new = made(words, size, (0.5, 1.0))
    assert len(set(new) - set(words.plain())) == len(new)
    assert all(0 < len(word) <= words.lengths.max() for word in new)


def test_words_far_shorter_than_the_listed_ones_end_the_text_early():
    # The model reads a twentieth of the list, and so misses its one long word.
    lines = ["y" * 200_000, *map("".join, product("abcdefghijkl", repeat=3))]
    new = made(WordList.from_marked(lines), 100_000, (1.0, 1.0), context=1, most_read=10_000)
    assert len(set(new) - set(lines)) == len(new) > 1_000
    assert sum(len(word) + 1 for word in new) < 100_000


def trigram_model(lines, discount):
    """P(letter | two letters). A count c gives up the discount times the root of min(c, 3)."""
    trigrams = Counter(f".{line}."[at : at + 3] for line in lines for at in range(len(line)))
    # A bigram counts once for each letter that comes before it.
    bigrams = Counter(trigram[1:] for trigram in trigrams)

    def probability(context, letter):
        counts = {gram[2]: count for gram, count in trigrams.items() if gram[:2] == context}
        given_up = {key: discount * min(count, 3) ** 0.5 for key, count in counts.items()}
        shorter = bigrams[context[1] + letter] / sum(bigrams[context[1] + each] for each in "abc.")
        kept = counts.get(letter, 0) - given_up.get(letter, 0)
        return (kept + sum(given_up.values()) * shorter) / sum(counts.values())

    return probability


@pytest.mark.parametrize("discount", [0.2, 0.9])
def test_letters_follow_each_other_with_kneser_neys_probabilities(discount):
    # Long words, so that few are refused for being repeats or too long.
    lines = ["ab" * 9 + "cab" * 7 + "aab" * 3 + "cbcbacc" * 2 + "abb", "ab" * 2 + "c" * 2 + "a"]
    lines[0] += "abcab" * 100
    new = made(WordList.from_marked(lines), 300_000, (discount, discount), context=2)
    seen = Counter(word[at : at + 3] for word in new for at in range(len(word) - 2))
    probability = trigram_model(lines, discount)
    for context in map("".join, product("abc", repeat=2)):
        shares = np.array([seen[context + letter] for letter in "abc"])
        expected = np.array([probability(context, letter) for letter in "abc"])
        error = 4 * 0.5 / np.sqrt(shares.sum())  # four standard errors, at most
        assert shares / shares.sum() == pytest.approx(expected / expected.sum(), abs=error)
