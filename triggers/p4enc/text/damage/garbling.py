"""Damage that shows in the text itself: U+FFFD, and mojibake."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from p4enc.text.damage.accident import REPLACEMENT, REPLACEMENT_BYTES, Accident
from p4enc.text.damage.mojibake import Undoing, undo
from p4enc.text.damage.suspects import places_of, survey, suspect_places
from p4enc.text.encodings import UTF8_BOM
from p4enc.text.writing import is_one_latin_alphabet

EVIDENT, LIKELY = 18, 9  # The lead, in bits, that the recovered text must have.
_LEAD_ONCE_KNOWN = 3  # The same, in a file where that accident is evident on another line.

MOST_PASSAGES = 6_000  # Of 40 characters in one file, that look odd and prove sound. A garbled one counts half.
_EFFORT_PER_PASSAGE = 40
_LONGEST_PASSAGE = 600

# U+FFFD, read wrongly in its turn. Its three bytes pair up in a double-byte code page only when there are two.
_REREAD = {"ï¿½": "cp1252", "ÔøΩ": "mac-roman", "пїЅ": "cp1251"}
_REREAD |= {"锟斤拷": "gbk", "占쏙옙": "cp949", "嚙踝蕭": "cp950", "ｿｽ・ｿｽ": "cp932"}
# Code that handles Unicode writes U+FFFD on purpose: alone in quotes, or on a line that names it.
_MEANT = r"""(?i)fffd|65533|replacement[ _-]?char|^[^\ufffd]*(["'`])\ufffd\1[^\ufffd]*$"""

# A line comes up again in the file's ancestor, and in each draft of a repair. If a file's lines did not all fit,
# each would be dropped just before its turn.
_undo = lru_cache(3 * MOST_PASSAGES)(undo)


class Garbling(NamedTuple):
    """From the first damaged character of a line to the last, as byte offsets. A long line may have several."""

    start: int
    end: int
    is_evident: bool
    accident: Accident | None = None  # None for plain U+FFFD, which does not say what it replaced.
    recovered: str | None = None  # What stood there, with U+FFFD where that is lost.
    is_reversible: bool = False  # Whether `recovered` is whole, and sure enough to be written back.


class Examiner:
    """Examines one file, whole or in blocks of whole lines. What it learns from one line helps with later ones."""

    def __init__(self) -> None:
        self.known: Accident | None = None
        self.has_said_so = False  # For the caller, who says once that it gave up.
        self._sound: set[tuple[str, Accident | None]] = set()
        self._effort_left = MOST_PASSAGES * _EFFORT_PER_PASSAGE

    @property
    def gave_up(self) -> bool:
        """Whether so much looked odd and was not that the rest is searched for U+FFFD only."""
        return self._effort_left < 0

    def find(self, data: bytes) -> Iterator[Garbling]:
        """`data` is UTF-8. In other bytes, only U+FFFD is found."""
        found = survey(data)
        places = found and suspect_places(data, found, is_garbled=lambda: self.known is not None)
        end = bom = len(UTF8_BOM) * data.startswith(UTF8_BOM)
        for start, end in _passages(
            data, () if places is None or self.gave_up else (max(at, bom) for at in places), bom
        ):
            text = data[start:end].decode()
            if (text, self.known) in self._sound:
                self._effort_left -= 1
                garbling = None
            else:
                garbling = self._examine(text, start)
                self._effort_left -= max(len(text), _EFFORT_PER_PASSAGE) // (2 if garbling else 1)
            if garbling:
                yield garbling
            else:
                self._sound.add((text, self.known))
            if self.gave_up:
                break
        if places is None or self.gave_up:
            # A double-byte text can hold the three bytes by chance, but not twice in a row.
            mark = REPLACEMENT_BYTES * (2 if places is None else 1)
            for start, stop in _passages(data, places_of(mark, data), end):
                yield Garbling(data.find(mark, start), data.rfind(mark, start, stop) + len(mark), True)

    def _examine(self, text: str, offset: int) -> Garbling | None:
        for form, read_as in _REREAD.items():
            if form in text and not re.search(_MEANT, text):
                return Garbling(*_span_of(form, text, offset), True, Accident("utf-8", read_as))
        undoing = _undo(text, self.known)
        if undoing and undoing.lead >= (_LEAD_ONCE_KNOWN if undoing.accident == self.known else LIKELY):
            is_evident = undoing.lead >= EVIDENT or undoing.accident == self.known
            if is_evident or REPLACEMENT not in text:
                self.known = undoing.accident if undoing.lead >= 2 * EVIDENT else self.known
                return _difference(text, undoing, offset, is_evident)
        if REPLACEMENT in text and not re.search(_MEANT, text):
            return Garbling(*_span_of(REPLACEMENT, text, offset), True)
        return None


def _passages(data: bytes, places: Iterable[int], done: int) -> Iterator[tuple[int, int]]:
    """The line around each place, once. A long line is cut into pieces, between words where it has any."""
    for place in places:
        if place < done:
            continue
        earliest = max(done, place - _LONGEST_PASSAGE // 3)
        start = data.rfind(b"\n", earliest, place) + 1 or (
            earliest if earliest == done else _cut(data, earliest, place)
        )
        latest = start + _LONGEST_PASSAGE
        done = data.find(b"\n", place, latest)
        if done < 0:
            done = len(data) if latest >= len(data) else _cut(data, latest, min(len(data), latest + 200))
        yield start, done


def _cut(data: bytes, earliest: int, latest: int) -> int:
    for boundary in (rb"[\0-/]", rb"[^\x80-\xbf]"):
        if found := re.compile(boundary).search(data, earliest, latest):
            return found.start()
    return latest


def _size(text: str) -> int:
    return len(text.encode())


def _span_of(form: str, text: str, offset: int) -> tuple[int, int]:
    return offset + _size(text[: text.index(form)]), offset + _size(text[: text.rindex(form) + len(form)])


def _alike(one: str, other: str) -> int:
    """How many characters they begin with alike."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _difference(text: str, undoing: Undoing, offset: int, is_evident: bool) -> Garbling:
    same_start = _alike(text, undoing.recovered)
    garbled, recovered = text[same_start:], undoing.recovered[same_start:]
    same_end = _alike(garbled[:0:-1], recovered[:0:-1])
    start = offset + _size(text[:same_start])
    end = start + _size(garbled[: len(garbled) - same_end])
    recovered = recovered[: len(recovered) - same_end]
    return Garbling(start, end, is_evident, undoing.accident, recovered, is_evident and undoing.is_exact)


def may_be_misread(data: bytes) -> bool:
    """Whether UTF-8 could be what a wrong reading gave, though the file alone may never show it."""
    found = survey(data)
    if found is None:
        return False
    # One alphabet read as another, as in "Dvoøák", shows only as a mix. Turkish turns into Icelandic.
    odd = "".join(each for each in filter("\u0800".__gt__, found.characters) if each.isalpha() or each in found.telling)
    if REPLACEMENT in found.telling or found.has_stray_ideographs:
        return True
    if not is_one_latin_alphabet(odd) or not set(odd).isdisjoint("ðýþÐÝÞ"):
        return True
    passages = _passages(data, suspect_places(data, found, is_garbled=lambda: False), 0)
    return any(count >= 100 or _undo(data[start:end].decode(), None) for count, (start, end) in enumerate(passages))
