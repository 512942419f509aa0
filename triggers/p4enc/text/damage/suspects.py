"""Quick tests, at C speed, that pass over nearly all sound text."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from heapq import merge
from typing import NamedTuple

from p4enc.text import frequent
from p4enc.text.bulk import high_bytes, is_utf8, once_for_each
from p4enc.text.characters import (
    EVERYDAY_IDEOGRAPH,
    HAN,
    HANGUL,
    JUNK,
    KANA,
    NARROW_KANA,
    NARROW_SUFFIX,
    RARE_SIGN,
    kind_of,
    rarity,
)

_FEW_CHARACTERS = 24
_SPARSE = 6  # Different characters in a whole file.
_WORTH_A_PATTERN = 50_000

# Each is in UTF-8, and begins with a fixed byte, which `re` finds fast.
_LATIN_CLUSTERS = (
    # A lead byte as Latin-1, then signs: the "Ã©" of UTF-8 read as Windows-1252.
    rb"\xc3(?:[\x82-\x9f]|[\xa0-\xb4](?:\xc2.|\xe2..|[\xc5\xc6\xcb].))"
    rb"(?:\xc2|\xe2[\x80-\x84]|\xc5[\x92\x93\xa0\xa1\xb8\xbd\xbe]|[\xc6\xcb])",
    # Four accented letters in a row, or a capital one after a small letter.
    rb"\xc3(?:.(?:[\xc2\xc3].){3}|(?<=[a-z]\xc3)[\x80-\x96\x98-\x9e])",
)


class _Characters:
    """Sorts each character once, when it is first met, so that no table is built at start-up."""

    def __init__(self) -> None:
        self._met: set[str] = set()
        self._telling: set[str] = set()

    def telling_among(self, characters: set[str]) -> set[str]:
        if new := characters - self._met:
            self._met |= {character for character in new if character <= "\uffff"}
            self._telling |= set(filter(_is_telling, new))
        return characters & self._telling


_characters = _Characters()


def _is_telling(character: str) -> bool:
    """Whether mojibake is far more likely to hold it than writing is."""
    if character > "\uffff" or "\u0500" <= character < "\u2000":  # No code page that is undone here has these.
        return False
    if character in "Ѕ锟쏙嚙":  # From U+FFFD, read wrongly.
        return True
    kind = kind_of(character)
    if kind in (HAN, HANGUL):
        return rarity(character) > EVERYDAY_IDEOGRAPH + 1 or character in _misread_accents()
    return kind in (JUNK, RARE_SIGN, NARROW_KANA, NARROW_SUFFIX)


@cache
def _misread_accents() -> str:
    accents = " ".join("©®°" + "".join(map(chr, range(0xE0, 0x100)))).encode()
    return "".join(accents.decode(codec, "ignore") for codec in ("gbk", "cp949", "cp950"))


class Survey(NamedTuple):
    characters: set[str]  # Those beyond ASCII, but for the commonest of East Asia.
    telling: set[str]
    is_all_suspect: bool
    has_stray_ideographs: bool  # So few that they may be a name's accents, read in pairs.


@once_for_each
def survey(data: bytes) -> Survey | None:
    """None if this is not UTF-8."""
    if not is_utf8(data):
        return None
    beyond_ascii = high_bytes(data).decode()
    others = _uncommon_in(beyond_ascii)
    is_few = len(set(beyond_ascii[:40])) <= _SPARSE and len(present := set(beyond_ascii)) <= _SPARSE
    kinds = set(map(kind_of, present)) if is_few else set()
    is_sparse = KANA not in kinds and not kinds.isdisjoint((HAN, HANGUL))
    return Survey(others, _characters.telling_among(others), are_unusual_ideographs(beyond_ascii), is_sparse)


def _uncommon_in(text: str) -> set[str]:
    if len(text) < _WORTH_A_PATTERN:
        return set(text) - _commonest()
    return set(_runs_of_commonest().sub("", text))


def suspect_places(data: bytes, found: Survey, is_garbled: Callable[[], bool]) -> Iterator[int]:
    """Offsets in UTF-8, in order, of which nearly every garbled line has one. Several may be on one line.

    Once `is_garbled()`, every later line with text beyond ASCII is a suspect.
    """
    telling = found.telling
    place = 0
    if len(telling) <= _FEW_CHARACTERS and not found.is_all_suspect and not is_garbled():
        searches = [places_of(character.encode(), data) for character in telling]
        if 0xC3 in data:
            searches += [(match.start() for match in re.finditer(cluster, data)) for cluster in _LATIN_CLUSTERS]
        for place in merge(*searches):
            yield place
            if is_garbled():
                break
        else:
            return
    is_sifted = len(telling) > _FEW_CHARACTERS and not found.is_all_suspect
    for stretch in re.compile(rb"[\xc2-\xf4][^\n]{0,120}[\x80-\xbf]*").finditer(data, place):
        if not is_sifted or is_garbled() or _is_suspect(stretch[0], telling):
            yield stretch.start()


def _is_suspect(stretch: bytes, telling: set[str]) -> bool:
    if not telling.isdisjoint(stretch.decode("utf-8", "ignore")):
        return True
    return b"\xc3" in stretch and any(re.search(cluster, stretch) for cluster in _LATIN_CLUSTERS)


def places_of(needle: bytes, data: bytes) -> Iterator[int]:
    place = data.find(needle)
    while place >= 0:
        yield place
        line_end = data.find(b"\n", place, place + 120)
        place = data.find(needle, line_end if line_end >= 0 else place + 120)


def are_unusual_ideographs(text: str) -> bool:
    """One East Asian code page read as another gives everyday characters, but few of the commonest."""
    sample = [each for each in text[:: len(text) // 40 + 1] if "\u3041" <= each <= "\ufaff" or "ｦ" <= each <= "ﾟ"]
    return len(sample) >= 2 and sum(map(_commonest().__contains__, sample)) < len(sample) * 0.5


@cache
def _commonest() -> frozenset[str]:
    kana_and_jamo = "".join(map(chr, [*range(0x3041, 0x30FF), *range(0x3131, 0x3164)]))
    return frozenset(frequent.JAPANESE + frequent.SIMPLIFIED + frequent.TRADITIONAL + frequent.KOREAN + kana_and_jamo)


@cache
def _runs_of_commonest() -> re.Pattern[str]:
    return re.compile(f"[{re.escape(''.join(_commonest()))}]+")
