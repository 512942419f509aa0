"""Text that looks garbled on purpose: a font's list of glyphs, and the examples in writing about encodings."""

import re
from itertools import pairwise

from p4enc.text.damage.accident import MISREADINGS, REPLACEMENT, unread
from p4enc.text.encodings import ASCII_BYTES

_NEARLY_ALL = 0.9
_FEWEST_IN_ORDER = 8  # Fewer ascend by chance.
_FEWEST_IN_ANY_ORDER = 64  # Writing repeats a character sooner, and mojibake far sooner.
_LIST_REACH, _SUBJECT_REACH = 400, 600  # Bytes.

_NAMES_REPLACEMENT = r"(?i)fffd|65533|replacement[ _-]?char"
_NAMES_MOJIBAKE = r"mojibake|garbled (?:text|char|str)|mis-?(?:de|en)cod|double[ _-]?encod|文字化け|乱码|亂碼|кракозябр"
_OF_ENCODINGS = r"(?:en|de)cod|utf.?(?:8|16)|latin.?1|8859|125\d|unicode|\bbom\b|surrogate|fffd|code.?p|bytes"
_DECLARATION = r"(?:charset|coding)\s*[=:]\s*\S+"
_QUOTES = "\"'`"


def is_in_a_list(data: bytes, start: int, end: int) -> bool:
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


def means_replacement(line: str, has_narrow_characters: bool) -> bool:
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
