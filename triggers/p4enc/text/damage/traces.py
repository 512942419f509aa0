"""Damage that no known accident explains: a line shows it, and the line that stood in its place did not."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from p4enc.text.damage.accident import REPLACEMENT, REPLACEMENT_BYTES, WORD, Accident, read
from p4enc.text.damage.alignment import align
from p4enc.text.damage.garbling import Examiner, Garbling
from p4enc.text.damage.rebuilding import name_of
from p4enc.text.encodings import count_high_bytes, is_valid
from p4enc.text.writing import looks_written, surprise

_LONGEST_LINE = 8_000
_MOST_LINES = 200  # These prove enough, and few of them could be restored.
_VIM_MARKS = b"\xbf\xbf\xbf"  # It saves "¿" for each character that Latin-1 lacks.
_MARKS_IN_TEXT = rb"\?(?:(?=[\x80-\xff])|(?<=[\x80-\xff]\?)\?)|\?(?<=[A-Za-z]\?)|E(?<=[?`\x80-\xff]E)(?![A-Za-z])"
# Japanese Windows saves 81 45 for bytes that it cannot read. In UTF-8 that spoils a character, and adds "E".
_BEFORE_STRAY_E = r"(?:[^\0-\x7f]|(?<=[^\0-\x7f])\?)(?=E(?![A-Za-z]))"


class Trace(NamedTuple):
    before: str
    after: str
    accident: Accident
    restored_bytes: bytes | None = None


def find_traces(
    old: list[bytes], new: list[bytes], gone: list[int], fresh: list[int], encoding: Callable[[], str]
) -> Iterator[tuple[int, Trace]]:
    """For those of the `fresh` lines beyond ASCII that have one. `encoding` gives that of the old lines."""
    fresh = [j for j in fresh if len(new[j]) <= _LONGEST_LINE]
    garblings = _evident_garblings(new, fresh)
    suspects = {j for j in fresh if j in garblings or _VIM_MARKS in new[j] or re.search(_MARKS_IN_TEXT, new[j])}
    lines_left = _MOST_LINES
    for key in (_ascii_words, _name):
        if not suspects:
            break
        left, right = list(map(bytes.strip, old)), list(map(bytes.strip, new))
        for lines, changed in ((left, gone), (right, fresh)):
            for index in changed:
                lines[index] = key(lines[index])
        for i, j in align(left, right):
            if j in suspects and lines_left and not old[i].isascii() and len(old[i]) <= _LONGEST_LINE:
                suspects.remove(j)
                lines_left -= 1
                if trace := _trace(old[i], new[j], garblings.get(j), encoding(), is_edited=key is _name):
                    yield j, trace


def _evident_garblings(new: list[bytes], fresh: list[int]) -> dict[int, Garbling]:
    """By line, with offsets in it."""
    indexes = [j for j in fresh if is_valid(new[j], "utf-8")]
    found: dict[int, Garbling] = {}
    number = line_start = 0
    for garbling in Examiner().find(b"\n".join(new[j] for j in indexes)):
        while garbling.start > line_start + len(new[indexes[number]]):
            line_start += len(new[indexes[number]]) + 1
            number += 1
        if garbling.is_evident:
            found[indexes[number]] = garbling._replace(start=garbling.start - line_start, end=garbling.end - line_start)
        if len(found) >= _MOST_LINES:
            break
    return found


def _ascii_words(line: bytes) -> bytes:
    """It starts with a byte that no stripped line starts with."""
    kept = WORD.sub(lambda word: word[0] * (word[0].isascii() and b"?" not in word[0]), line)
    return b" " + b"".join(kept.split())


def _name(line: bytes) -> bytes:
    return b" " + name if (name := name_of(line)) else line


def _trace(old: bytes, new: bytes, garbling: Garbling | None, actual: str, is_edited: bool) -> Trace | None:
    actual = "utf-8" if is_valid(old, "utf-8") and actual.startswith("cp12") else actual
    now_in = next((codec for codec in ("utf-8", actual, "cp932") if is_valid(new, codec)), actual)
    before, after = read(old, actual), read(new, now_in)
    garbling = None if garbling and _is_inherited(garbling, old, new) else garbling
    by_some_tool = Trace(before, after, Accident(actual, actual))
    if (
        garbling
        and garbling.accident
        and garbling.recovered
        and _had(old, garbling.recovered, actual, garbling.accident.actual)
    ):
        before = new[: garbling.start].decode() + garbling.recovered + new[garbling.end :].decode()
        return Trace(before, after, garbling.accident)
    if garbling and new.count(REPLACEMENT_BYTES) > old.count(REPLACEMENT_BYTES):
        return by_some_tool if _beyond_ascii(before) - _beyond_ascii(after) else None  # Else it was only added.
    has_kana = is_valid(new, now_in) and re.search("[ぁ-ヶ]", before)
    if has_kana and _stray_es(after) > _stray_es(before) and _beyond_ascii(before) - _beyond_ascii(after):
        return by_some_tool._replace(accident=Accident("utf-8", "cp932"))
    if is_edited:
        return None
    if garbling and garbling.accident and len(new) > len(old) and surprise(after) > surprise(before):
        return by_some_tool._replace(accident=garbling.accident)
    if _VIM_MARKS in new and _VIM_MARKS not in old and new.count(b"\xbf") * 2 > count_high_bytes(new):
        return by_some_tool._replace(after=read(new, "iso8859-1"), accident=Accident(actual, actual, "iso8859-1"))
    if is_valid(old, actual) and not is_valid(new, actual) and _has_marks_for_bytes(old.strip(), new.strip()):
        return by_some_tool._replace(restored_bytes=new.replace(new.strip(), old.strip()))
    if _has_marks_for_accents(before.strip(), after.strip()):
        return by_some_tool._replace(restored_bytes=new.replace(new.strip(), old.strip()))
    if after.count("?") > before.count("?") and is_valid(new, "utf-8"):
        return None if looks_written(before) and looks_written(after) else by_some_tool
    return None


def _is_inherited(garbling: Garbling, old: bytes, new: bytes) -> bool:
    """Whether the old line had each garbled word already."""
    if not garbling.recovered:
        return False
    garbled = set(WORD.findall(new[garbling.start : garbling.end])) - set(WORD.findall(garbling.recovered.encode()))
    return all(word in old for word in garbled)


def _had(old: bytes, recovered: str, *codecs: str) -> bool:
    """A line can mix encodings, so this asks only for the longest whole stretch."""
    whole = [stretch for stretch in re.split(f"[?{REPLACEMENT}]", recovered) if not stretch.isascii()]
    return bool(whole) and any(max(whole, key=len).encode(codec, "replace") in old for codec in codecs)


def _stray_es(text: str) -> int:
    return sum(each in f"?{REPLACEMENT}" or each.encode()[-1] == 0x81 for each in re.findall(_BEFORE_STRAY_E, text))


def _beyond_ascii(text: str) -> Counter[str]:
    return Counter(filterfalse(str.isascii, text))


def _has_marks_for_accents(before: str, after: str) -> bool:
    lost = [(was, now) for was, now in zip(before, after, strict=False) if was != now]
    return len(before) == len(after) and bool(lost) and all(now == "?" and "À" <= was <= "ž" for was, now in lost)


def _has_marks_for_bytes(old: bytes, new: bytes) -> bool:
    return len(old) == len(new) and all(now in (was, ord("?")) for was, now in zip(old, new, strict=True))
