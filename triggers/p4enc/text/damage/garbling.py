"""Damage that shows in the text itself: U+FFFD, and mojibake. A font's list and an example only look like it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from p4enc.text.bulk import is_utf8
from p4enc.text.damage.accident import DOUBLE_BYTE, MISREADINGS, REPLACEMENT, REPLACEMENT_BYTES, Accident, unread
from p4enc.text.damage.mojibake import Undoing, may_be_sound, undo, undo_by
from p4enc.text.damage.quick_scan import places_of, suspect_places
from p4enc.text.encodings import ASCII_BYTES, UTF8_BOM
from p4enc.text.writing import looks_written

EVIDENT, LIKELY = 18, 9  # The lead, in bits, that the recovered text must have.
_KNOWN = 2 * EVIDENT  # In all of a file's evident lines, for their accident to be taken as known.
_LEAD_ONCE_KNOWN = 3
_LONGEST_PASSAGE, _LONGEST_WORD = 600, 3000  # Bytes.
_FAR_ASCII = r"[\0-\x7f](?<![^\0-\x7f].)(?<![^\0-\x7f]..)[\0-\x7f]*(?![^\0-\x7f]|.[^\0-\x7f])"
_SAMPLED_LINES = 20  # Enough to tell one code page from another.

# U+FFFD, read wrongly in its turn. Its three bytes pair up in a double-byte code page only when there are two.
_REREAD = {"ï¿½": "cp1252", "ÔøΩ": "mac-roman", "пїЅ": "cp1251"}
_REREAD |= {"锟斤拷": "gbk", "占쏙옙": "cp949", "嚙踝蕭": "cp950", "ｿｽ・ｿｽ": "cp932"}

_NEARLY_ALL = 0.9
_FEWEST_IN_ORDER = 8  # Fewer ascend by chance.
_FEWEST_IN_ANY_ORDER = 64  # Writing repeats a character sooner, and mojibake far sooner.
_LIST_REACH, _SUBJECT_REACH = 400, 600  # Bytes.

_NAMES_REPLACEMENT = r"(?i)fffd|65533|replacement[ _-]?char"
_NAMES_MOJIBAKE = r"mojibake|garbled (?:text|char|str)|mis-?(?:de|en)cod|double[ _-]?encod|文字化け|乱码|亂碼|кракозябр"
_OF_ENCODINGS = r"(?:en|de)cod|utf.?(?:8|16)|latin.?1|8859|125\d|unicode|\bbom\b|surrogate|fffd|code.?p|bytes"
_DECLARATION = r"(?:charset|coding)\s*[=:]\s*\S+"
_QUOTES = "\"'`"

# A line comes up again in the file's earlier revision, and in each draft of a repair.
_undo = lru_cache(20_000)(undo)


class Garbling(NamedTuple):
    """From the first damaged character of a line to the last, as byte offsets. A long line may have several."""

    start: int
    end: int
    is_evident: bool
    accident: Accident | None = None  # None for plain U+FFFD, which does not say what it replaced.
    recovered: str | None = None  # What stood there, with U+FFFD where that is lost.
    is_reversible: bool = False  # Whether `recovered` is whole, and has no rival.


class Examiner:
    """Examines one file, whole or in blocks of whole lines. What it learns from one line helps with later ones."""

    def __init__(self, has_narrow_characters: bool = False) -> None:
        self.known: Accident | None = None
        self._has_narrow_characters = has_narrow_characters
        self._evidence: dict[Accident, float] = defaultdict(float)

    def find(self, data: bytes) -> Iterator[Garbling]:
        """`data` is UTF-8. In other bytes, only U+FFFD is found."""
        if not is_utf8(data):
            mark = REPLACEMENT_BYTES * 2  # A double-byte text can hold the three bytes by chance, but not twice.
            for start, end in _passages(data, places_of(mark, data)):
                yield Garbling(data.find(mark, start), data.rfind(mark, start, end) + len(mark), True)
            return
        for start, end in _passages(data, suspect_places(data, is_garbled=lambda: self.known is not None)):
            garbling, lead = self._examine(data[start:end].decode(), start)
            if garbling and not _is_in_a_list(data, start, end):
                if garbling.accident and lead >= EVIDENT:
                    self._evidence[garbling.accident] += lead
                    if not self.known and self._evidence[garbling.accident] >= _KNOWN:
                        self.known = garbling.accident
                yield garbling

    def _examine(self, text: str, offset: int) -> tuple[Garbling | None, float]:
        for form, read_as in _REREAD.items():
            if form in text and not _means_replacement(text, False):
                return Garbling(*_span_of(form, text, offset), True, Accident("utf-8", read_as)), 0
        undoing = _undo(text, self.known) if self.known or _undo(_outline(text), None) else None
        if undoing and undoing.lead >= (_LEAD_ONCE_KNOWN if undoing.accident == self.known else LIKELY):
            # Any two signs make one character of a code page.
            is_one_pair = undoing.accident.actual in DOUBLE_BYTE and sum(each > "\x7f" for each in set(text)) <= 2
            lead = min(undoing.lead, LIKELY) if is_one_pair else undoing.lead
            is_evident = lead >= EVIDENT or undoing.accident == self.known
            if is_evident or REPLACEMENT not in text:
                return _difference(text, undoing, offset, is_evident), lead
        if REPLACEMENT in text and not _means_replacement(text, self._has_narrow_characters):
            return Garbling(*_span_of(REPLACEMENT, text, offset), True), 0
        return None, 0


def undo_whole(data: bytes, accident: Accident) -> list[Garbling] | None:
    """Every line that the accident garbled, if undoing it leaves a file that makes sense. That is the only proof."""
    if accident.read_as in DOUBLE_BYTE and (b"?" in data or "・".encode() in data):
        return None  # Either may stand for bytes that made no pair, on a line that shows nothing else.
    garbled: list[tuple[int, str, Undoing]] = []
    left: list[str] = []
    for line in re.compile(rb"[^\n]+").finditer(data, _after_bom(data)):
        if not (text := line[0].decode()).isascii():
            undoing = undo_by(text, accident)
            if undoing is None or undoing.lead < _LEAD_ONCE_KNOWN or _is_in_a_list(data, *line.span()):
                left.append(text)
            elif undoing.is_exact and (accident.actual == "utf-8" or _has_no_better(text, undoing)):
                garbled.append((line.start(), text, undoing))
            else:
                return None
    if not garbled or (left and any(undoing.lead < LIKELY for _, _, undoing in garbled)):
        return None
    # A line that shares characters with the mojibake may be more of it, which lost a byte or was edited since.
    marks = _beyond_ascii(text for _, text, _ in garbled)
    if not all(marks.isdisjoint(text) and looks_written(text) for text in left):
        return None
    if marks != _beyond_ascii(text for _, text, undoing in garbled if not may_be_sound(text, undoing)):
        return None  # A word may have been typed since, unless the plain mojibake has all of its characters.
    sample = garbled[:: len(garbled) // _SAMPLED_LINES + 1]
    best = undo("\n".join(text for _, text, _ in sample))
    if not best or not best.is_exact or best.recovered != "\n".join(undoing.recovered for _, _, undoing in sample):
        return None
    if accident.actual in DOUBLE_BYTE and not re.search("[^\0-\x7f]{2}", best.recovered):
        return None  # Any accented letter makes an ideograph with the letter after it.
    if any(Examiner().find("\n".join([*left, *(undoing.recovered for _, _, undoing in garbled)]).encode())):
        return None
    return [_difference(text, undoing, start, True) for start, text, undoing in garbled]


def _beyond_ascii(lines: Iterable[str]) -> set[str]:
    return {character for character in set("".join(lines)) if character > "\x7f"}


def _outline(text: str) -> str:
    """The rows of a table differ mostly in their ASCII, so a sound one is weighed once for many."""
    return re.sub("[1-9]", "0", re.sub(_FAR_ASCII, " ", text))


def _has_no_better(text: str, undoing: Undoing) -> bool:
    """Nearly any bytes can be read in a code page, so a line that was in another would pass for this one."""
    best = _undo(text, undoing.accident)
    return best.recovered == undoing.recovered if best else looks_written(undoing.recovered)


def _after_bom(data: bytes) -> int:
    return len(UTF8_BOM) if data.startswith(UTF8_BOM) else 0


def _passages(data: bytes, places: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The line around each place, once. A long line is cut into pieces, between words where it has any."""
    done = _after_bom(data)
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
            done = len(data) if latest >= len(data) else _cut(data, latest, min(len(data), latest + _LONGEST_WORD))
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
    return Garbling(start, end, is_evident, undoing.accident, recovered, undoing.is_exact)


def _is_in_a_list(data: bytes, start: int, end: int) -> bool:
    """A list has each character once, mostly in some encoding's order. It may have one to a line."""
    line = data[start:end].decode()
    own = re.sub("[\0-\x7f]+", "", line)
    ranges = re.findall(r"([^\0-\x7f])-([^\0-\x7f])", line) if "-" in line else []
    if len(ranges) * 4 > len(own) and all(first < last for first, last in ranges):
        return True
    own = own.replace(REPLACEMENT, "") or own  # A code page's table has gaps.
    if len(set(own)) < len(own) * _NEARLY_ALL:
        return False
    if re.search(r"[a-z]{2}[^\0-\x7f]|[^\0-\x7f][a-z]", line):  # A word is not part of a list that is next to it.
        return _is_a_list(own)
    sides = data[max(0, start - _LIST_REACH) : end], data[start : end + _LIST_REACH]
    before, after = (side.translate(None, ASCII_BYTES).decode("utf-8", "ignore") for side in sides)
    least = max(len(own), 2 * _FEWEST_IN_ORDER)
    return any(map(_is_a_list, (own, before[-least:], after[:least], before, after)))


def _is_a_list(characters: str) -> bool:
    different = len(set(characters))
    if different < max(_FEWEST_IN_ORDER, len(characters) * _NEARLY_ALL):
        return False
    if different == len(characters) >= _FEWEST_IN_ANY_ORDER:
        return True
    orders = ([unread(each, codec) or b"" for each in characters] for codec in MISREADINGS)
    return any(sum(b"" < a < b for a, b in pairwise(codes)) >= (len(codes) - 1) * _NEARLY_ALL for codes in orders)


def _means_replacement(line: str, has_narrow_characters: bool) -> bool:
    """Code that handles Unicode writes U+FFFD alone in quotes, or on a line that names it. No char can hold it."""
    if has_narrow_characters and re.search(rf"(?<![LuU])'{REPLACEMENT}'", line):
        return False
    is_alone = line.count(REPLACEMENT) == 1 and any(quote + REPLACEMENT + quote in line for quote in _QUOTES)
    return is_alone or re.search(_NAMES_REPLACEMENT, line) is not None


def is_an_example(data: bytes, start: int, end: int, recovered: str | None, is_technical: bool) -> bool:
    """Whether this damage is spoken of: it is a key in a table of repairs, or stands among words about encodings.

    A translation may have the commoner of those words, so they count only in code, tests and manuals.
    """
    before = data[max(0, start - _SUBJECT_REACH) : start].decode("utf-8", "ignore")
    after = data[end : end + _SUBJECT_REACH].decode("utf-8", "ignore")
    opening, closing = before.rpartition("\n")[2], after.partition("\n")[0]
    is_quoted = any(quote in opening and quote in closing for quote in _QUOTES)
    if is_quoted and recovered:
        stand_in = rf"[{_QUOTES}]\s*(?:,|:|=>?)\s*\w?([{_QUOTES}])(?:{re.escape(recovered)}|\\?[!-/:-~]|\.\.\.|--)\1"
        if recovered == "\ufeff" or (opening[-1] in _QUOTES and len(recovered) == 1 and re.match(stand_in, closing)):
            return True
    around = re.sub(_DECLARATION, "", f"{before} {after}".lower())
    if is_technical and is_quoted and len(set(re.findall(_OF_ENCODINGS, around))) > 1:
        return True
    return re.search(_NAMES_MOJIBAKE, around) is not None
