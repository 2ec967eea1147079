"""Words as a `.dic` cuts them. Its first level finds joints, and its main level sees the parts.

The main level cannot take away a joint, break close to one, or tell a part from the same letters in
another word. In those cases the first level must give up a joint, and the main level does the rest.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from hyphexp.existing.mending.windows import Gaps
from hyphexp.patterns.compounds import Compounds
from hyphexp.patterns.matcher import Matcher
from hyphexp.patterns.patternfile import PatternFile
from hyphexp.patterns.patternset import PatternSet
from hyphexp.words.alphabet import EDGE, from_code_points
from hyphexp.words.wordlist import Margins, WordList

_NO_POSITIONS = np.zeros(0, np.int64)


def may_break(compounds: Compounds, text: np.ndarray, letter_joints: bool = True) -> np.ndarray:
    """The gaps that would break if the main level broke everywhere."""
    if not letter_joints and compounds.splits_letters:
        signs = [sign for sign in compounds.patterns.distinct_letters if not sign.isalpha()]
        patterns = {sign: [1, 1] for sign in signs if _is_joint(sign, compounds)}
        compounds = replace(compounds, patterns=PatternSet.packed(patterns))
    letters = from_code_points(np.flatnonzero(np.bincount(text)[1:]) + 1)
    return compounds.odd(text, Matcher(PatternSet.packed(dict.fromkeys(letters, (1, 0)))))


def _is_joint(sign: str, compounds: Compounds) -> bool:
    return len(compounds.joints(np.array([EDGE, 32, ord(sign), 32, EDGE], np.uint32))) > 0


class Parts:
    """`words.breaks` are the wanted ones, and the first `corrections` words are corrections."""

    def __init__(
        self, file: PatternFile, words: WordList, corrections: int, margins: Margins
    ) -> None:
        self._words, self._compounds = words, file.compounds
        text, matters = words.code_points, margins.allowed_gaps(words.edges)
        self._joints = joints = file.compounds.joints(text) if file.compounds else _NO_POSITIONS
        self._corrections_end = words.edges[corrections]
        is_free = may_break(file.compounds, text) if file.compounds else matters.copy()
        is_fixed_wrong = matters & words.breaks & ~is_free
        is_fixed_wrong[joints] |= (matters & is_free & ~words.breaks)[joints]
        self._out_of_reach = np.flatnonzero(is_fixed_wrong)
        is_free[joints] = False
        cut = np.insert(text, joints, EDGE)
        self._origins = np.insert(np.arange(len(text), dtype=np.int32), joints, joints)
        self.gaps = Gaps(
            WordList.from_code_points(cut, np.insert(words.breaks, joints, False)),
            file.matcher.values(cut),
            np.insert(matters & is_free, joints, False),
        )
        # A joint at a hyphen or an apostrophe ends a word, and stays.
        is_letter = np.array([False, *map(str.isalpha, words.alphabet.letters)])
        self._is_loose = np.zeros(len(text), np.bool_)
        self._is_loose[joints] = is_letter[words.text[joints]] & is_letter[words.text[joints - 1]]
        self._ends = self._origins[self.gaps.words.edges]  # of the parts, in the uncut words

    def joints_to_change(self, may_add: bool) -> np.ndarray:
        """The positions, in the uncut words, of the joints that must go or come.

        Only a break that a correction wants can become a joint.
        """
        if not self._is_loose.any():
            return _NO_POSITIONS

        def remedies(gaps: np.ndarray) -> np.ndarray:
            is_added = may_add & self._words.breaks[gaps] & (gaps < self._corrections_end)
            joints = self._nearest_joints(gaps)
            return np.where(is_added & (joints > 0), gaps, joints)

        changes = [remedies(self._out_of_reach)]
        for wrong, right in self._disputes:
            sides = remedies(self._origins[wrong]), self._nearest_joints(self._origins[right])
            # The side with fewer words gives way, of those in which every word can.
            changes.append(min(sides, key=lambda side: ((side == 0).any(), len(side))))
        return np.setdiff1d(np.concatenate(changes), [0])

    def settled(self) -> Gaps:
        """The main level's gaps. Where equal parts still disagree, a correction prevails."""
        matters = self.gaps.matters.copy()
        for wrong, right in self._disputes:
            is_corrected = [
                (self._origins[x] < self._corrections_end).any() for x in (wrong, right)
            ]
            matters[right if is_corrected == [True, False] else wrong] = False
        return replace(self.gaps, matters=matters)

    def first_level(self, changes: np.ndarray, matcher: Matcher) -> Gaps:
        """The first level's gaps: in the words, and in each part that it searches again."""
        text = self._words.code_points
        numbers = np.zeros(len(text), np.int32)  # 0 for a gap that stays as it is
        numbers[changes] = np.arange(1, len(changes) + 1)
        is_removed = np.append(False, np.isin(changes, self._joints))
        # libhyphen drops a joint that it finds before the last letter of a part. So one that stands
        # just before a new joint must be found together with that.
        early = np.intersect1d(changes[~is_removed[1:]] - 1, self._joints)
        early = early[self._words.breaks[early] & (numbers[early] == 0)]
        numbers[early] = numbers[early + 1]
        searched = []
        while len(text) > 1:
            searched.append((text[1:], numbers[1:]))
            words = WordList.from_code_points(text, matcher.odd(text))
            is_cut = words.per_position(words.having(words.breaks))
            is_cut[-1] = True
            joints = np.flatnonzero(words.breaks[is_cut])
            text = np.insert(text[is_cut], joints, EDGE)
            numbers = np.insert(numbers[is_cut] * is_removed[numbers[is_cut]], joints, 0)
        # A joint that goes must not come back in the part that then holds it.
        ends = np.setxor1d(self._ends, changes, assume_unique=True)
        text = self._words.code_points
        for number in np.flatnonzero(is_removed).tolist():
            gap = changes[number - 1]
            start, end = ends[ends.searchsorted(gap) - 1], ends[ends.searchsorted(gap)]
            part = np.arange(start + (text[start] == EDGE), end + 1)
            searched.append((np.where(part < end, text[part], EDGE), number * (part == gap)))
        text, numbers = (
            np.concatenate([np.zeros(1, column[0].dtype), *column])
            for column in zip(*searched, strict=True)
        )
        values = matcher.values(text)
        wanted = np.where(numbers > 0, ~is_removed[numbers], values & 1 > 0)
        words = WordList.from_code_points(text, wanted)
        gaps = Gaps(words, values, Margins(1, 1).allowed_gaps(words.edges))
        # An equal part of another word loses its joint too, and the main level makes up for it.
        # For a new joint it cannot, so that gap is left wrong.
        twins = gaps.twins(np.flatnonzero(gaps.wrong & ~wanted))
        return replace(gaps, matters=gaps.matters & ~(twins & wanted))

    @cached_property
    def _disputes(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each gap that equal parts want in two ways: where it is wrong, and where right."""
        gaps, is_wrong = self.gaps, self.gaps.wrong
        twins = np.flatnonzero(gaps.twins(np.flatnonzero(is_wrong)) & gaps.matters)
        groups = defaultdict(list)
        for position, place in zip(twins.tolist(), gaps.places(twins), strict=True):
            groups[place].append(position)
        return [
            (group[is_wrong[group]], group[~is_wrong[group]])
            for group in map(np.array, groups.values())
            if not is_wrong[group].all()
        ]

    def _nearest_joints(self, gaps: np.ndarray) -> np.ndarray:
        """For each gap, the nearest loose joint at an end of its part, or 0 if there is none."""
        after = self._ends.searchsorted(gaps.astype(self._ends.dtype))
        sides = self._ends[np.stack([after - 1, after])]
        is_loose = self._is_loose[sides]
        distances = np.where(is_loose, abs(sides - gaps), len(self._words.text))
        return np.asarray(np.choose(distances.argmin(axis=0), sides * is_loose))
