"""How libhyphen cuts a word into parts before it hyphenates each as a word of its own."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hyphexp.patterns.matcher import Matcher
from hyphexp.patterns.patternset import PatternSet
from hyphexp.words.alphabet import EDGE, from_code_points
from hyphexp.words.wordlist import Margins


@dataclass(frozen=True, eq=False)
class Compounds:
    """The first level of a `.dic`: what stands before `NEXTLEVEL`, or libhyphen's default."""

    patterns: PatternSet
    margins: Margins  # on the sides of a part that face another part
    unbreakable: tuple[str, ...] = ()  # `NOHYPHEN`: no break comes just before or after these

    @property
    def splits_letters(self) -> bool:
        """Whether it finds joints between letters, not merely at hyphens and apostrophes."""
        return any(map(str.isalpha, self._letters))

    def joints(self, code_points: np.ndarray) -> np.ndarray:
        """The sorted positions in a packed text at which a later part of a word begins."""
        joints = np.zeros(0, np.int64)
        while len(self.patterns):
            # libhyphen searches each part again, until none has a joint.
            text = np.insert(code_points, joints, EDGE)
            gaps = np.flatnonzero(self._matcher.odd(text))
            gaps = gaps[(text[gaps] != EDGE) & (text[gaps - 1] != EDGE)]
            if not len(gaps):
                break
            inserted = joints + np.arange(len(joints))
            joints = np.union1d(joints, gaps - np.searchsorted(inserted, gaps))
        return joints

    def odd(self, code_points: np.ndarray, matcher: Matcher) -> np.ndarray:
        """Like `matcher.odd`, but part by part, and with a break at each joint."""
        text = from_code_points(code_points) if self._letters or self.unbreakable else ""
        # Most texts have no hyphen or apostrophe, and need no search for joints.
        may_split = any(letter in text for letter in self._letters)
        joints = self.joints(code_points) if may_split else np.zeros(0, np.int64)
        odd = matcher.odd(np.insert(code_points, joints, EDGE) if len(joints) else code_points)
        if len(joints):
            odd = np.delete(odd, joints + np.arange(len(joints)))
            edges = np.flatnonzero(code_points == EDGE)
            after = np.searchsorted(edges, joints)
            for offset in range(1 - self.margins.right, self.margins.left):
                odd[np.clip(joints + offset, edges[after - 1], edges[after])] = False
            odd[joints] = True
        for string in filter(text.__contains__, self.unbreakable):
            for found in re.finditer(re.escape(string), text):
                odd[found.start()] = odd[found.end()] = False
        return odd

    @cached_property
    def _letters(self) -> str:
        return self.patterns.distinct_letters

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.patterns, longest_only=True)
