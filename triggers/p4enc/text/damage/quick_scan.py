"""Quick tests, at C speed, that pass over nearly all sound text."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from heapq import merge

from p4enc.text.bulk import high_bytes
from p4enc.text.characters import (
    EVERYDAY_IDEOGRAPH,
    HAN,
    HANGUL,
    JUNK,
    NARROW_KANA,
    NARROW_SUFFIX,
    RARE_SIGN,
    characters_of,
    class_of,
    commonest,
    rarity,
)

_FEW_CHARACTERS = 24  # Up to this many, a search for each is faster than a look at every line.
_STRETCH = 120  # Bytes. A long line has a suspect place this often, so that each passage of it gets one.
_SAMPLED, _USUAL_SHARE = 40, 0.5  # The commonest are 96% of writing, and a sixth of a wrong reading.
_WORTH_A_PATTERN = 50_000  # Characters. The pattern of the commonest ideographs is slow to compile.

_AFTER_A_SMALL_LETTER = rb"(?<=[a-z]\xc3)"
# Each is in UTF-8, and begins with a fixed byte, which `re` finds fast.
_LATIN_CLUSTERS = (
    # A lead byte as Latin-1, then signs: the "Ã©" of UTF-8 read as Windows-1252.
    rb"\xc3(?:[\x82-\x9f]|[\xa0-\xb4](?:\xc2.|\xe2..|[\xc5\xc6\xcb].))"
    rb"(?:\xc2|\xe2[\x80-\x84]|\xc5[\x92\x93\xa0\xa1\xb8\xbd\xbe]|[\xc6\xcb])",
    # Four accented letters in a row, or a capital one after a small letter.
    rb"\xc3(?:.(?:[\xc2\xc3].){3}|%s[\x80-\x96\x98-\x9e])" % _AFTER_A_SMALL_LETTER,
)
# How the commonest characters of UTF-8 begin, in the code pages where that takes no odd sign.
_BEGINNINGS = (
    ("ÄĂĹĐ", "[\xa0-\xbfĄ-ž–-™]"),  # Windows-1250.
    ("ВГДЕРС", "[\xa0-\xbfѓѕ–-™]"),  # Windows-1251.
    ("Гг", "[ЁЎҐЃѓј]"),
    ("┬├─┼╨╤", "[\xa1-\xff⌐░▒▓│╝╛║]"),  # The console's 437 and 850.
    ("ΓÔπÒ", "[Çâéüå]."),
    ("Çå", "[öÖôÆ£ª¥]"),  # The same after best fit, which makes G of Γ.
)
_EVERYDAY_LETTERS = "À-öø-ſά-џ\u0500-\u1fff"


def suspect_places(data: bytes, is_garbled: Callable[[], bool]) -> Iterator[int]:
    """Offsets in UTF-8, in order, of which nearly every garbled line has one. Several may be on one line.

    Once `is_garbled()`, every later line with text beyond ASCII is a suspect.
    """
    place = 0
    if not is_garbled() and (searches := _searches(high_bytes(data))) is not None:
        for place in merge(*(search(data) for search in searches)):
            yield place
            if is_garbled():
                break
        else:
            return
    yield from (stretch.start() for stretch in _stretches(data, place))


@lru_cache(1)  # A file and its earlier revision often differ only in their ASCII.
def _searches(high: bytes) -> list[partial[Iterator[int]]] | None:
    """For a text that has these bytes beyond ASCII. None if every line with any is a suspect."""
    text = high.decode()
    if are_unusual_ideographs(text):
        return None
    telling = set(filter(_is_telling, _uncommon_in(text)))
    needles = set(telling if len(telling) <= _FEW_CHARACTERS else ())
    for firsts, rest in _BEGINNINGS:
        needles.update(*(re.findall(first + rest, text) for first in firsts if first in text))
    searches = [partial(places_of, needle.encode()) for needle in needles]
    if len(telling) > _FEW_CHARACTERS:
        searches.append(partial(_stretches_with, telling))
    return searches + [partial(_matches, cluster) for cluster in _LATIN_CLUSTERS if _may_match(cluster, high)]


def _may_match(cluster: bytes, high: bytes) -> bool:
    return 0xC3 in high and re.search(cluster.replace(_AFTER_A_SMALL_LETTER, b""), high) is not None


def _matches(pattern: bytes, data: bytes) -> Iterator[int]:
    return map(re.Match.start, re.finditer(pattern, data))


def _stretches_with(characters: set[str], data: bytes) -> Iterator[int]:
    has_one = re.compile(f"[{''.join(characters)}]").search
    return (each.start() for each in _stretches(data, 0) if has_one(each[0].decode()))


def _stretches(data: bytes, start: int) -> Iterator[re.Match[bytes]]:
    return re.compile(rb"[\xc2-\xf4][^\n]{0,%d}[\x80-\xbf]*" % _STRETCH).finditer(data, start)


def _uncommon_in(text: str) -> set[str]:
    if len(text) >= _WORTH_A_PATTERN:
        text = _runs_of_commonest().sub("", text)
    elif len(text) > _FEW_CHARACTERS and text[len(text) // 2] < "\u2000":
        text = re.sub(f"[{_EVERYDAY_LETTERS}]+", "", text)  # Far faster than `set` is.
    return characters_of([text]) - commonest()


@lru_cache(1 << 16)
def _is_telling(character: str) -> bool:
    """Whether mojibake is far more likely to hold it than writing is."""
    if character > "\uffff" or character in "×÷" or "\u0500" <= character < "\u2000":
        return False
    if character in "Ѕ锟쏙嚙":  # From U+FFFD, read wrongly.
        return True
    kind = class_of(character)
    if kind in (HAN, HANGUL):
        return rarity(character) > EVERYDAY_IDEOGRAPH + 1 or character in _misread_accents()
    return kind in (JUNK, RARE_SIGN, NARROW_KANA, NARROW_SUFFIX)


@cache
def _misread_accents() -> str:
    accents = " ".join("©®°" + "".join(map(chr, range(0xE0, 0x100)))).encode()
    return "".join(accents.decode(codec, "ignore") for codec in ("gbk", "cp949", "cp950"))


def places_of(needle: bytes, data: bytes) -> Iterator[int]:
    place = data.find(needle)
    while place >= 0:
        yield place
        line_end = data.find(b"\n", place, place + _STRETCH)
        place = data.find(needle, line_end if line_end >= 0 else place + _STRETCH)


def are_unusual_ideographs(text: str) -> bool:
    """One East Asian code page read as another gives everyday characters, but few of the commonest."""
    sample = [each for each in text[:: len(text) // _SAMPLED + 1] if "\u3041" <= each <= "\ufaff" or "ｦ" <= each <= "ﾟ"]
    return len(sample) >= 2 and sum(map(commonest().__contains__, sample)) < len(sample) * _USUAL_SHARE


@cache
def _runs_of_commonest() -> re.Pattern[str]:
    return re.compile(f"[{_EVERYDAY_LETTERS}{re.escape(''.join(commonest()))}]+")
