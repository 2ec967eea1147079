"""The sample from which small patterns learn to break words as larger ones do.

The unit of weight is the loss of a break in one of the vocabulary's rarest words.
"""

import re
from dataclasses import replace

import numpy as np

from hyphexp.engines.direct import tuning
from hyphexp.engines.direct.distillation import thinned_rates
from hyphexp.engines.direct.goal import Goal
from hyphexp.engines.direct.inventor import invent
from hyphexp.engines.direct.sample import (
    Sample,
    context_numbers,
    context_order,
    inner_gaps,
    unmarked,
)
from hyphexp.existing.working_words import MADE_UP, made_up_vocabulary, sharp_s_spellings
from hyphexp.text.folding import framed
from hyphexp.text.hyphenator import Hyphenator
from hyphexp.words.characters import APOSTROPHES
from hyphexp.words.editing import join
from hyphexp.words.vocabulary import Vocabulary
from hyphexp.words.wordlist import Margins, WordList

# An added break costs so many lost ones in the same word, and so much more in any word. The second
# keeps patterns from breaking the rare words that stand for all those which the vocabulary lacks.
_ADDED_FACTOR, _ADDED_FLOOR = 6, 45
_HEAVIEST = 15_000  # enough to buy any pattern; more would only blur the optimiser's sums
_NEAR_SHARP_S = 4  # letters. Further away, a spelling with ß would only repeat the one with ss.

_INVENTED_LETTERS, _INVENTED_PER_REAL_LETTER = 14_000_000, 25
_UNTHINNED_LETTERS = 2_000_000  # with a scarce vocabulary, where every invented gap is kept
_BASE_LETTERS, _LETTERS_PER_NODE = 200_000, 3_000  # a small trie has few choices to make
_DISCOUNTS = 0.6, 0.95  # how far invented words stray from the vocabulary
# Rare words are often names or foreign, and copy only short parts of others. A short context also
# leaves the memory to read a whole vocabulary, which loses a sixth fewer of German's breaks.
_CONTEXT, _MOST_READ = 5, 9_000_000
# A lost and an added break in the invented words, which together weigh as the vocabulary would if
# all its words were rare: by Zipf's law, that is about the share of text that it lacks.
_INVENTED_LOST, _INVENTED_ADDED = 0.02, 35
# With fewer words than this, more of the language's breaks show only in the invented ones.
_FULL_WORDS, _MOST_BREAKS_FACTOR = 300_000, 20
_LEAST_INVENTED_LOST = 0.2  # for a lost one, however large the vocabulary is
_PLAIN_KEPT = 30  # unbroken invented gaps stay in each context, however plain it is
_PATTERN_WORDS, _PATTERN_WORDS_SHARE = 30_000, 0.002  # the share is of the invented words' weight
# Below so many words, a vocabulary shows too little of the language, and made-up ones count more.
_AMPLE_WORDS, _MOST_SCARCITY = 20_000, 15

_HELD_OUT_STRIDE, _MOST_HELD_OUT = 20, 10_000

# Exact labels are best fitted with more nodes than there is room for, and then pruned.
_REGIME = tuning.Regime(
    hot_bad=1 / 100, hot_size=0.4, hot_noise=2, level_price=0.012, phantom=0.001
)
_ROUNDS, _BOOSTING_SWEEPS = ((1.0, 0.7, 0.4, 0.2, 0.0), (0.0,)), 120
_DOTS = 8
_LEAST_GAIN = 0.05
# What a node turns out to be worth, by the words for each node: measured on Dutch and Hungarian.
_FIRST_PRICE, _FIRST_PRICE_POWER = 0.25, 1.55


def seen_words(vocabulary: Vocabulary) -> np.ndarray:
    """For each word, whether the fit may see it. Some of the rarest quarter are kept to test it."""
    count = len(vocabulary)
    first = count * 3 // 4 if vocabulary.has_counts else 0
    held = min(count // _HELD_OUT_STRIDE, _MOST_HELD_OUT)
    is_seen = np.ones(count, np.bool_)
    is_seen[first + np.random.default_rng(0).choice(count - first, held, replace=False)] = False
    return is_seen


def imitation_sample(
    old: Hyphenator,
    vocabulary: Vocabulary,
    is_seen: np.ndarray,
    goal: Goal,
    random: np.random.Generator,
) -> Sample:
    """The seen words by their frequencies, and made-up ones, all broken as `old` breaks them."""
    frequencies = vocabulary.frequencies[is_seen]
    seen = replace(vocabulary, words=vocabulary.words.take(is_seen), frequencies=frequencies)
    spellings, sources = sharp_s_spellings(seen, old.file)
    words, origins = as_matched(old, seen.words.plain() + spellings)
    rarest = np.quantile(frequencies[frequencies > 0], 0.05)
    weights = np.append(frequencies, frequencies[sources])[origins] / rarest
    lost = np.minimum(weights, _HEAVIEST)
    sample = _labelled(old, words, lost, _ADDED_FACTOR * lost + _ADDED_FLOOR)
    if spellings:
        is_respelt = words.per_position(origins >= len(seen))
        is_near = np.convolve(words.code_points == ord("ß"), np.ones(2 * _NEAR_SHARP_S), "same") > 0
        sample = sample.take((is_near | ~is_respelt)[sample.gaps])

    scarcity = _scarcity(vocabulary)
    needed = _BASE_LETTERS + _LETTERS_PER_NODE * goal.room
    letters = int(min(needed, _INVENTED_LETTERS if scarcity == 1 else _UNTHINNED_LETTERS))
    breaks_factor = min(max(_FULL_WORDS / len(vocabulary), 1), _MOST_BREAKS_FACTOR)

    def with_made_up(made_up: WordList, share: float) -> Sample:
        each = np.full(len(made_up), share * len(seen) / max(len(made_up), 1))
        lost = max(breaks_factor * _INVENTED_LOST, _LEAST_INVENTED_LOST) * each
        labelled = _labelled(old, made_up, lost, _INVENTED_ADDED * each)
        return sample + (_thinned(labelled, breaks_factor, random) if scarcity == 1 else labelled)

    sample = with_made_up(_invented(old, words, letters, random), 1)
    if vocabulary.name != MADE_UP:
        # These reach the letters and the patterns that no word of the vocabulary does.
        words, _ = as_matched(old, made_up_vocabulary(old.file, _PATTERN_WORDS).words.plain())
        if scarcity > 1:
            words = join([words, _invented(old, words, letters, random)])
        sample = with_made_up(words, scarcity**3 * _PATTERN_WORDS_SHARE)
    return sample


def _invented(old: Hyphenator, words: WordList, most: int, random: np.random.Generator) -> WordList:
    letters = min(most, _INVENTED_PER_REAL_LETTER * len(words.text))
    broken = replace(words, breaks=old.file.breaks(words, Margins(1, 1)))
    return unmarked(
        words.alphabet, invent(broken, letters, _DISCOUNTS, random, _CONTEXT, _MOST_READ)
    )


def _thinned(sample: Sample, breaks_factor: float, random: np.random.Generator) -> Sample:
    """A few heavier gaps stand for the breaks, which weigh little, and for the plainest others."""
    sample = sample.take(context_order(sample.words.text, sample.gaps))
    breaks, contexts = sample.pro > 0, context_numbers(sample.words.text, sample.gaps)
    rates = thinned_rates(contexts, breaks, np.ones(len(breaks), np.float32), _PLAIN_KEPT)
    rates[breaks] = min(breaks_factor * tuning.LEAST_RATE, 1)
    drawn = random.random(len(rates), np.float32) < rates
    return sample.take(drawn).scaled(1 / rates[drawn])


def _scarcity(vocabulary: Vocabulary) -> float:
    return min(max(_AMPLE_WORDS / len(vocabulary), 1), _MOST_SCARCITY)


def as_matched(old: Hyphenator, plain: list[str]) -> tuple[WordList, np.ndarray]:
    """The words as patterns meet them, each with its index. A sign may cut one into several."""
    text = "\n".join(plain)
    if not old.file.letters.isdisjoint(APOSTROPHES):
        # Patterns with one kind serve for all. With two, the rarer would be poorly learnt.
        text = re.sub(f"[{APOSTROPHES}]", APOSTROPHES[0], text)
    folded = old.folder.fold(text, framed(text))
    pieces = WordList.from_code_points(folded.code_points, np.zeros_like(folded.code_points, bool))
    origins = np.cumsum(folded.aligned(folded.original) == ord("\n"))[pieces.edges[:-1]]
    is_word = pieces.lengths > 0
    return pieces.take(is_word), origins[is_word]


def _labelled(old: Hyphenator, words: WordList, lost: np.ndarray, added: np.ndarray) -> Sample:
    """With the cost, for each word, of losing one of its breaks and of adding one."""
    gaps = inner_gaps(words, old.margins)
    breaks = old.file.odd(words.code_points)[gaps]
    weights = np.where(breaks, words.per_position(lost)[gaps], words.per_position(added)[gaps])
    return Sample.soft(words, gaps, breaks, weights)


def imitation_goal(vocabulary: Vocabulary, nodes: float, size: float, front: bool) -> Goal:
    """The goal for that sample, within ceilings on the trie nodes and the bytes."""
    words_per_node = len(vocabulary) / Goal(nodes, size).room
    price = _FIRST_PRICE * words_per_node**_FIRST_PRICE_POWER
    # At a beta of 1 the optimiser takes the sample's weights about as they are.
    return Goal(
        nodes,
        size,
        beta=1,
        min_gain=_LEAST_GAIN / _scarcity(vocabulary),
        first_price=price,
        regime=_REGIME,
        rounds=_ROUNDS,
        boosting_sweeps=_BOOSTING_SWEEPS,
        dots=_DOTS,
        front=front,
    )
