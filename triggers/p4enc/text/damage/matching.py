"""Pairs the lines that an edit took away with the lines that an accident made of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from p4enc.text.damage.alignment import align
from p4enc.text.damage.replay import KEYS, Key, exact_key, loose_key, words_key

_MARK = ord("?")
_TELLING_LENGTH = 10  # A line with this many bytes besides its marks is known wherever it moved to.
_REWORDING_REACH = 3  # In lines.


class Match(NamedTuple):
    old: int
    new: int
    key: Key
    is_sure: bool  # That it is this old line, and not another that the accident makes look the same.


class Matcher:
    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        self._old, self._new = list(map(bytes.strip, old)), list(map(bytes.strip, new))
        before, now = Counter(self._old), Counter(self._new)
        # The lines on each side that are not yet accounted for.
        self.gone = [i for i, line in enumerate(self._old) if not line.isascii() and before[line] > now[line]]
        self.fresh = [
            j for j, line in enumerate(self._new) if (_MARK in line or not line.isascii()) and now[line] > before[line]
        ]
        self._only_marks = {j for j in self.fresh if (key := exact_key(self._new[j])).isascii() and b"??" in key}

    def match(self, outcomes: dict[int, bytes]) -> list[Match]:
        """`outcomes` is what an accident makes of old lines. Keys get looser, and each match helps to place more."""
        exact, matches = 0, []
        for key in KEYS:
            found = list(self._match_by(key, {i: key(outcomes[i]) for i in self.gone if i in outcomes}))
            if key is exact_key:
                exact = len(found)
            elif key is loose_key and (len(found) * 2 < exact or len(found) < 3):
                # The count of marks holds for the other lines, so these were reworded before they were lost.
                found = [match._replace(is_sure=False) for match in found]
            elif key is loose_key:  # Without their count, marks alone could stand for any wording.
                found = [match._replace(is_sure=False) if match.new in self._only_marks else match for match in found]
            for match in found:
                if match.is_sure:
                    self._new[match.new] = self._old[match.old]
            olds, news = {match.old for match in found}, {match.new for match in found}
            self.gone = [i for i in self.gone if i not in olds]
            self.fresh = [j for j in self.fresh if j not in news]
            matches += found
        return self._doubting_near_rewording(matches)

    def _doubting_near_rewording(self, matches: list[Match]) -> list[Match]:
        """A row of marks proves only a length, which a rewording can keep. People reword several lines together."""
        inexact = [match for match in matches if not match.is_sure and match.key is not exact_key]
        olds = {*self.gone, *(match.old for match in inexact)}
        news = {j for j in (*self.fresh, *(match.new for match in inexact)) if j in self._only_marks}

        def is_in_doubt(match: Match) -> bool:
            if match.key is words_key:  # Its author was at this very line.
                return True
            return _is_near(match.old, olds) and _is_near(match.new, news)

        return [
            match._replace(is_sure=False)
            if olds and news and match.new in self._only_marks and is_in_doubt(match)
            else match
            for match in matches
        ]

    def _match_by(self, key: Key, offered: dict[int, bytes]) -> Iterator[Match]:
        sources = defaultdict(list)
        for i, each in offered.items():
            sources[each].append(i)
        wanted = {j: each for j in self.fresh if (each := key(self._new[j])) in sources} if sources else {}
        if not wanted:
            return
        demand = Counter(wanted.values())
        has_one_text = {each: len({self._old[i] for i in sources[each]}) == 1 for each in demand}
        left = [offered[i] if offered.get(i) in demand else line for i, line in enumerate(self._old)]
        right = [wanted.get(j, line) for j, line in enumerate(self._new)]
        placed = {j: i for i, j in align(left, right)} | {-1: -1, len(right): len(left)}
        for j, each in wanted.items():
            is_telling = len(each.replace(b"?", b"")) >= _TELLING_LENGTH
            is_only_choice = has_one_text[each] and demand[each] <= len(sources[each])
            i = placed.get(j, -1)
            if key is words_key and b"??" not in each and self._new[j].isascii():
                continue
            if offered.get(i) == each:
                is_flanked = placed.get(j - 1) == i - 1 or placed.get(j + 1) == i + 1
                yield Match(i, j, key, is_flanked or (is_only_choice and (is_telling or key is exact_key)))
            elif is_telling or (key is exact_key and (b"??" in each or not self._new[j].isascii())):
                yield Match(sources[each][0], j, key, is_only_choice and is_telling)


def _is_near(index: int, others: set[int]) -> bool:
    return not others.isdisjoint(range(index - _REWORDING_REACH, index + _REWORDING_REACH + 1))
