"""The direct engine's tuned numbers, each with what it buys.

They were chosen on the validation words of the four benchmark lists, and serve every list.
"""

from typing import NamedTuple

# How many letters are made up, at effort 1. Time and memory grow with them. Without a ceiling, half
# as many add about 6% to the error. A small trie has few choices to make, and needs fewer.
MOST_LETTERS = 18_000_000
# A long list has more rare contexts to cover, and gets so many for each letter if that is more.
LONG_LIST_LETTERS_PER_REAL_LETTER, MOST_LONG_LIST_LETTERS = 15, 30_000_000
MOST_LETTERS_IF_EXACT = 9_000_000  # the list's own exceptions decide most of the error then
LETTERS_PER_REAL_LETTER = 28
# On a long list the made-up words of an exact training weigh up to so much more, to make up for
# being fewer. So `min_gain` buys about the same on a list of any length.
MOST_MADE_UP_WEIGHT = 6
BASE_LETTERS, LETTERS_PER_NODE = 2_000_000, 1_000
BYTES_PER_NODE = 5  # of a pattern file, to compare the two kinds of ceiling

# The inventor.
INVENTOR_CONTEXT = 7  # symbols, both letters and breaks: enough to copy the parts of compounds
INVENTOR_SOURCE = 3_000_000  # letters of the list that it reads, which bounds its memory
# Kneser-Ney discounts. A tight trie is best spent on typical words; an ample one on odd ones too.
TIGHT_DISCOUNTS, AMPLE_DISCOUNTS = (0.5, 0.85), (0.55, 1.0)
TIGHT_NODES = 13_000
CALIBRATION_GAPS = 200_000  # real ones, whose confidences a tight trie's sample is made to match
MOST_CALIBRATION = 4  # a bound on the weights that do so, which would otherwise add noise
# The weight of a real gap beside a made-up one. Twice keeps a tight trie on the real words.
# An ample one would learn their oddities by heart, and repeat them in new words.
AMPLE_REAL_WEIGHT, TIGHT_REAL_WEIGHT = 0.5, 2
# In a tiny list the real gaps weigh this much together, so that it is simply learnt by heart.
TINY_LIST_WEIGHT, MOST_REAL_WEIGHT = 2_000, 8

# The teacher.
LAYERS = 96, 48  # two thirds of that width add 1% to the error, and save a twentieth of the time
EPOCHS = 4  # beyond these it learns the gaps by heart
EXAMPLES_PER_LETTER = 0.25  # of the made-up ones: keeps its time in step on large lists
FEWEST_EXAMPLES = 50_000  # gives a tiny list enough updates
BATCH, LEARNING_RATE, WARM_UP = 256, 6e-3, 200  # the rate rises for so many updates, then falls
WEIGHT_DECAY = 4.0  # summed over the training
BLIND_SHARE = 0.05  # of the gaps are shown without counts, so that the letters are learnt too

# Importance sampling, which spares the teacher two thirds of all gaps. A gap is obvious if a short
# context has so small a share of exceptions: among breaks, and among unbroken gaps.
OBVIOUS = 0.01, 0.05
LEAST_RATE = 1 / 16  # lower rates would make single gaps heavy enough to buy patterns
# Below the first probability and above the second, it is sure what patterns should do with a gap.
# Of those, the descent gets so many for each context of four letters, and so many more for each gap
# there that lies on the other side of LIKELY. That takes about a quarter off its sample.
SURE, LIKELY = (0.02, 0.999), 0.95
SURE_KEPT, KEPT_PER_RIVAL = 8, 1
LEAST_DISSENT = 0.02  # `lint` skips a gap if a short context has fewer gaps against it

# The descent. Each dot costs time and memory. Only the list's exceptions need the higher ones.
DOTS, EXACT_DOTS, DOTS_WITHOUT_SOFT_GAPS = 6, 9, 14  # 14 is the most that the votes can count
EXACT_LENGTH = 24  # long Thai lines need it; the repair writes the few longer patterns


class Regime(NamedTuple):
    hot_bad: float  # scales a bad break's price at full heat, so that broad patterns come first
    hot_size: float  # the same for a node's price
    hot_noise: float  # the spread of the nodes' log prices then, which shakes out better choices
    level_price: float  # as a share of a node's: keeps values low, with room above for exceptions
    # New words bring odd values to gaps where the sample shows none. So an unbroken gap counts this
    # much as if each higher odd value reached it, which favours broad and high exceptions.
    phantom: float
    # If it is even, the surest exceptions prevail over every pattern that a new word may hold.
    highest_value: int = 7
    bad_markup: float = 1.2  # of a bad break's price, for those that the sample lacks
    odd_price: float = 1.3  # of an odd digit, times `min_gain`, for the same reason
    digit_price: float = 0.03  # as a share of a node's: keeps idle digits out
    # The wrong weight at which a leaf is split, as a share of the price of the nodes that this
    # needs; and of one node's, if the leaf is in the trie already. Lower ones only grow the forest.
    split: float = 1.4
    shared_split: float = 1.0


# Annealing, with the heat of each sweep.
FIRST_ROUND = (1.0, 0.8, 0.6, 0.4, 0.2, 0.1, 0.0, 0.0)
LATER_ROUND = (0.55, 0.35, 0.15, 0.0, 0.0)
DEAR_NODES = Regime(hot_bad=1 / 12, hot_size=16, hot_noise=1.5, level_price=0.007, phantom=0.0006)
# Where size hardly counts, there are many narrow patterns, and new words meet them in new pairs.
CHEAP_NODES = Regime(1 / 4, 40, 0, level_price=0.15, phantom=0.003, highest_value=6, bad_markup=1)
# New words do not count then. The forest is small, and digits that save no node are harmless.
NO_SOFT_GAPS = DEAR_NODES._replace(
    level_price=0.012, phantom=0, odd_price=0, digit_price=0.015, split=0.3, shared_split=0.05
)
LATER_ROUNDS = 4  # under a ceiling; without one, each takes only 2% off the error
BAD_PRICE_TOLERANCE = 0.5  # while hot, which saves half of the passes over all gaps
FIRST_PRICE = 0.4  # of the whole ceiling, as a share of the loss that no patterns can avoid
REPRICING = 1.2  # the price moves by this power of the size over the ceiling
LANDING_SWEEPS, LANDING_NUDGE = 3, 1.02  # fill the ceiling to within about a thousandth
FRONT_STRIDE = 2.5  # between the prices of neighbouring points
SMALLEST_FRONT_NODES = 50

# Boosting, which takes about a quarter off the loss where labels are exact. On a teacher's labels
# it takes 1% off the error of a small trie, in twice the time, so a training does without.
BOOST_RISE, BOOST_DECAY, MOST_BOOST = 1.8, 0.2, 32  # the first two are per sweep
BOOST_OVERFILL = 1.3  # of the ceiling at first, since the boosted gaps take room
BOOST_STEERING_PERIOD, BOOST_REPRICING = 8, 1.2
# Each pattern of a tiny trie moves a great many gaps. Boosting is hurried, to move each so often.
BOOST_MOVES_PER_GAP = 20
SETTLING_SWEEPS = 6  # at most, afterwards
SWEEPS_PER_STAGE = 20  # take as long as a round, for the progress bar

# Constraint weighting. Weights are shares of a node's price.
LEAST_WEIGHT = 0.1  # so a broad pattern must win ten gaps more than it loses
MOST_WEIGHT = 20  # also times the dearest soft gap; a gap that needs more is left to the repair
DECAY_SHARE = 0.15  # of the gaps decay in one sweep, which cuts its time to a third


class Schedule(NamedTuple):
    sweeps: int
    rise: float  # of a wrong gap's weight, in each sweep
    decay: float  # of a right gap's, at first
    fading: int  # the decay falls as this power of the share of sweeps that is left
    last_pace: float  # slows both rise and decay towards the end, so that weights overshoot less
    forcing_sweeps: int  # at most, afterwards, without decay
    forcing_rise: float


SCHEDULE = Schedule(60, 1.2, 0.04, fading=1, last_pace=1, forcing_sweeps=25, forcing_rise=1.5)
# A slow one takes some hundredths off the hard gaps' nodes. That is worth the time only if those
# are all that there is.
SCHEDULE_WITHOUT_SOFT_GAPS = Schedule(2_400, 1.1, 0.045, 2, 0.4, 80, 1.1)
# The longer schedule is hurried so that it solves no more nodes than this. That is some minutes'
# work, which only a list more irregular than the Thai one reaches.
MOST_WORK = 1.2e9
# A list with more gaps gets less, by the square, since all its other work has grown too.
UNHURRIED_GAPS = 2_000_000
FEWEST_SWEEPS = 30  # in which a weight rises to a few nodes' price
# Under a ceiling, the price is steered by the size that the patterns will have once they are exact.
STEERING_PERIOD = 4  # sweeps
NODES_PER_WRONG_GAP = 1.0
EXACT_REPRICING = 2.5  # steeper than REPRICING, since the hard gaps' nodes do not yield to price
LANDINGS, FULL = 8, 0.98  # tries at filling so much of the ceiling

# A vocabulary. Its rarer words weigh so much more than made-up ones, and its common ones more
# again, by the root of their frequency.
VOCABULARY_LETTERS = 1_500_000
VOCABULARY_WEIGHT, MOST_FREQUENCY_WEIGHT = 2, 10

# Up to so many letters, a list is taught better by the random field than by the network.
SHORT_LIST, SHORT_LIST_WITH_HINTS = 60_000, 120_000
# The most made-up letters for such a list, and their weight. With a third as many, up to 1% fewer
# new words of a language with compounds come out right.
SHORT_LIST_LETTERS, SHORT_MADE_UP_WEIGHT = 2_500_000, 2
