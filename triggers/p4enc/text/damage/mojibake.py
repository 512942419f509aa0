"""Undoes a wrong reading, where the result is far more like writing than the text is as it stands."""

import math
import re
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from p4enc.text.damage.accident import (
    BYTES_OF_A_WORD,
    DOUBLE_BYTE,
    MISREADINGS,
    MOST_TIMES,
    REPLACEMENT,
    Accident,
    unread,
)
from p4enc.text.damage.quick_scan import are_unusual_ideographs
from p4enc.text.encodings import ASCII_BYTES, SIGN_EXTENDED
from p4enc.text.writing import (
    CODE_PAGES,
    is_one_latin_alphabet,
    is_word_not_character,
    lists_letters,
    looks_written,
    surprise,
)

_NOT_IN_LATIN_1 = frozenset("€ŠšŽžŒœŸ")  # All else in ISO 8859-15 is as in ISO 8859-1.

_SAFE_LEAD = 8  # Over every other recovery, before the text is rewritten.
_CUT_CHARACTER = 14  # The surprise of a character whose bytes are gone.
_CHANCE_LIKENESS = 25  # Taken off for each word that ends as `_WORD_THEN_SIGNS` says.
_DOUBT_AMONG_WORDS, _DOUBT_AMONG_IDEOGRAPHS = 2, 12  # Sound text beside a word makes a chance likeness more probable.
_LETTERS_FOR_A_SIGN = 3  # A Latin language has at least so many, beyond ASCII.
_PAST_CHANCE = 3  # So many characters of UTF-8 in a row are not there by chance.
# A double-byte reading leaves "?" for bytes that it cannot pair. At the end of a word it may leave nothing.
_CUT_UTF8 = (
    rb"(?:[\xc2-\xef]|[\xe0-\xef][\x80-\xbf])\?[\x80-\xbf]{0,2}"
    rb"|\?[\x80-\xbf]{1,2}|[\xe0-\xef][\x80-\xbf](?![\x80-\xff])"
)
_BEGINS_UTF8 = rb"[\xc2-\xf4][\x80-\xbf]?|\?|\x81\x45"  # Or what stands for a cut: "?", and Shift-JIS's dot.
_BEFORE_THE_FIRST = ASCII_BYTES.decode().replace("?", "")
# Best fit, from the console's 437 to Windows-1252, leaves G of Γ, + of ├, ¬ of ⌐, and ¦ of several borders.
_SHOWS_BEST_FIT = r"G[Çå][^\0-\x7f]|[A-Za-z]{2}\+[¬¦]"
_BEST_FIT = r"G(?=[Çå])|\+(?=[^\0-\x7f])|(?<=\+)[¬¦]"
_BEFORE_BEST_FIT = {"G": "Γ", "+": "├", "¬": "⌐", "¦": "╢"}
_IN_A_LATIN_WORD = r"[A-Za-z][À-ɏḀ-ỿ]|[À-ɏḀ-ỿ][A-Za-z]"
# No word is all accents, as is the "öå" that the bytes of "철책" spell, or all one letter, as is the "лл" of "谢谢".
_IN_A_WORD = rf"{_IN_A_LATIN_WORD}|([^\0-ɏ\W])(?!\1)[^\0-ɏ\W]|[ぁ-힣]"
_ACCENT_ON_NOTHING = r"(?<!\S)[\u0300-\u036f]{2}"
# The end of a word and its punctuation can be valid UTF-8 by chance: "AMANHÃ…", or "à »" with a no-break space.
_WORD_THEN_SIGNS = "(?:[A-Z][Â-Þ]|ß|[à-ï][\xa0…’™®])[\xa0\xad»«”“’‘›‹…—–™®](?![a-zA-Z])"


class Undoing(NamedTuple):
    lead: float  # By how many bits the recovered text is less surprising, after the accident's own surprise.
    accident: Accident
    recovered: str  # With U+FFFD or "?" where bytes were lost too.
    is_exact: bool  # Nothing was lost, and no other recovery comes close.


def undo(text: str, known: Accident | None = None) -> Undoing | None:
    """The best undoing of a line or a part of one. An accident that is known to have happened is no surprise."""
    if known and known.actual == "utf-8" and (plain := undo_by(text, known)) and plain.lead == math.inf:
        return plain  # No code page comes close, and weighing them all is most of what a garbled file costs.
    if re.search(_SHOWS_BEST_FIT, text):
        unfitted = re.sub(_BEST_FIT, lambda found: _BEFORE_BEST_FIT[found[0]], text)
        if fitted := undo_by(unfitted, Accident("utf-8", "cp437")):
            return fitted._replace(lead=_lead(text, fitted.recovered), is_exact=False)
    best = _best_undoing(text, known)
    if best is None and " " in text.strip():
        return _undo_some_words(text, known)
    return best


def undo_by(text: str, accident: Accident) -> Undoing | None:
    """What this one accident makes of all of the text, however unlikely that is."""
    recovered = _decode(unread(text, accident.read_as) or b"", accident)
    if not recovered:
        return None
    lead = math.inf if _is_plainly_utf8(text, recovered, accident) else _lead(text, recovered)
    return Undoing(lead, accident, recovered, _is_whole(text, recovered, accident))


def may_be_sound(text: str, undoing: Undoing) -> bool:
    """Whether it is all letters, and its undoing has letters but no word: the bytes of "茅台" are UTF-8 by chance."""
    if undoing.lead == math.inf or re.search(_IN_A_WORD, undoing.recovered):
        return False
    recovered = _without_ascii(undoing.recovered)
    return _without_ascii(text).isalpha() and len(recovered) > 1 and any(map(str.isalpha, recovered))


def may_be_utf8_by_chance(line: bytes, legacy: str) -> bool:
    """Of valid UTF-8 among lines in a code page: whether that reads as a word, such as "철책" or "AMANHÃ…"."""
    text = _strictly(line, legacy) or ""
    if not (undoing := undo_by(text, Accident("utf-8", legacy))):
        return False
    is_a_word = is_word_not_character(_without_ascii(text), _without_ascii(undoing.recovered), legacy)
    is_a_word = is_a_word and not re.search(_IN_A_WORD, undoing.recovered)
    return is_a_word or may_be_sound(text, undoing) or _count_chance_likenesses(text) > 0


def _without_ascii(text: str) -> str:
    return re.sub("[\0-\x7f]+", "", text)


@lru_cache(1 << 15)  # Words recur.
def _best_undoing(text: str, known: Accident | None, only_utf8: bool = False) -> Undoing | None:
    marked = text.replace(REPLACEMENT, "?")
    recoveries = _recoveries(marked, known, only_utf8, is_cut=marked != text)
    if not recoveries:
        return None
    costs = sorted((_surprise_with_cuts(each) + bits, each) for each, (bits, _) in recoveries.items())
    cost, recovered = costs[0]
    lead, accident = _as_it_stands(marked) - cost, recoveries[recovered][1]
    if lead <= 0 or not _is_believable(marked, recovered, accident):
        return None
    has_rival = len(costs) > 1 and costs[1][0] - cost < _SAFE_LEAD
    lead *= _share_that_counts(recovered, accident)
    return Undoing(lead, accident, recovered, _is_whole(marked, recovered, accident) and not has_rival)


def _share_that_counts(recovered: str, accident: Accident) -> float:
    """Chance is no less for being repeated: in a word that a code page can read, or an ideograph that is UTF-8."""
    if accident.actual != "utf-8":
        chances = [word for word in BYTES_OF_A_WORD.findall(recovered) if not word.isascii()]
    elif accident.read_as in DOUBLE_BYTE and max(recovered) < "\u0800" and not re.search(_IN_A_LATIN_WORD, recovered):
        chances = re.findall(r"[^\0-\x7f]", recovered)
    else:
        chances = []
    return sum(map(len, set(chances))) / sum(map(len, chances)) if chances else 1


def _lead(text: str, recovered: str) -> float:
    return _as_it_stands(text) - _surprise_with_cuts(recovered)


def _as_it_stands(text: str) -> float:
    return surprise(_filled_in(text)) - _CHANCE_LIKENESS * _count_chance_likenesses(text)


def _filled_in(text: str) -> str:
    """The d of "%d枚" is no letter of a word, so "dö" would be no better."""
    return re.sub("%[dsiu]", "0", text) if "%" in text else text


def _is_whole(text: str, recovered: str, accident: Accident) -> bool:
    """Whether the reading kept every byte."""
    if REPLACEMENT in recovered or (accident.read_as in DOUBLE_BYTE and ("?" in text or "・" in text)):
        return False
    # These rows repeat each other, so the bytes could have been in either.
    return accident.read_as != "cp932" or all(each.encode("cp932")[0] not in b"\xed\xee\xfa\xfb\xfc" for each in text)


def _is_plainly_utf8(text: str, recovered: str, accident: Accident) -> bool:
    if accident.actual != "utf-8" or REPLACEMENT in recovered:
        return False
    if accident.read_as in DOUBLE_BYTE:  # Sound pairs are often a character of two bytes, by chance.
        return re.search(f"[^\0-\u07ff]{{{_PAST_CHANCE}}}", recovered) is not None
    is_latin = is_one_latin_alphabet(recovered) and not _count_chance_likenesses(text)
    return is_latin or re.search(f"[^\0-\x7f]{{{_PAST_CHANCE}}}", recovered) is not None


def _count_chance_likenesses(text: str) -> int:
    """0 unless they are all that the text has beyond ASCII."""
    rest, count = re.subn(_WORD_THEN_SIGNS, "", text)
    return count if rest.isascii() else 0


def _is_believable(text: str, recovered: str, accident: Accident) -> bool:
    """Nearly any bytes can be read in a code page, so a lead alone does not show that they were in it."""
    if accident.actual == "utf-8" and accident.read_as in ("cp1252", "iso8859-1", "mac-roman", SIGN_EXTENDED):
        return True
    has_a_word = re.search(_IN_A_WORD, recovered) is not None
    if accident.actual == "utf-8":
        has_a_false_word = not has_a_word and re.search(r"[^\0-\x7f\W]{2}", recovered)
        return not has_a_false_word and looks_written(recovered.replace(REPLACEMENT, ""))
    is_border = re.search(r"([^\0-\x7f])\1{3}", text) is not None
    letters = re.sub(r"[\0-\x7f\W]", "", text)
    is_a_language = is_one_latin_alphabet(letters) and len(letters) >= _LETTERS_FOR_A_SIGN * len(
        re.findall(r"[^\0-\x7f\w]", text)
    )
    is_a_list = re.search(r"[^\0-\x7f\xad«»‹›‘’‚“”„\ue000-\uf8ff]", text) is None or lists_letters(recovered)
    return has_a_word and not (is_border or is_a_language or is_a_list) and looks_written(recovered)


def _surprise_with_cuts(text: str) -> float:
    return surprise(_filled_in(text).replace(REPLACEMENT, "")) + _CUT_CHARACTER * text.count(REPLACEMENT)


def _recoveries(text: str, known: Accident | None, only_utf8: bool, is_cut: bool) -> dict[str, tuple[float, Accident]]:
    """Each text that some accident turns into this one, with the least surprising such accident."""
    found: dict[str, tuple[float, Accident]] = {}
    may_be_utf8 = _where_utf8_begins(text.lstrip(_BEFORE_THE_FIRST)[:1])
    is_odd_east_asian = not only_utf8 and are_unusual_ideographs(_without_ascii(text))
    for read_as in may_be_utf8 if only_utf8 else _misreadings_with(max(text)):
        if read_as == "iso8859-15" and _NOT_IN_LATIN_1.isdisjoint(text):
            continue
        is_utf8_or_nothing = only_utf8 or (read_as in DOUBLE_BYTE and not is_odd_east_asian)
        if is_utf8_or_nothing and read_as not in may_be_utf8:
            continue
        data = unread(text, read_as) if read_as in DOUBLE_BYTE or not is_cut else None
        if data is None or data.isascii():
            continue
        for actual in ("utf-8",) if is_utf8_or_nothing else MISREADINGS[read_as]:
            accident = Accident(actual, read_as)
            recovered = _decode(data, accident)
            bits = min(MISREADINGS[read_as][actual] + CODE_PAGES.get(actual, 0), 0 if accident == known else math.inf)
            if recovered is not None and (recovered not in found or bits < found[recovered][0]):
                found[recovered] = bits, accident
    return found


@lru_cache(1 << 14)
def _misreadings_with(character: str) -> list[str]:
    return [page for page, actuals in MISREADINGS.items() if actuals and unread(character, page)]


@lru_cache(1 << 14)
def _where_utf8_begins(character: str) -> list[str]:
    """The misreadings in which a character of UTF-8 can begin with this one. For most there is none."""
    pages = [page for page in _misreadings_with(character) if "utf-8" in MISREADINGS[page]]
    return [page for page in pages if re.fullmatch(_BEGINS_UTF8, unread(character, page) or b"")]


def _decode(data: bytes, accident: Accident) -> str | None:
    if accident.actual != "utf-8":
        return _strictly(data, accident.actual)
    text = _strictly(data, "utf-8")
    if text and re.search(_ACCENT_ON_NOTHING, text):
        return None
    if accident.read_as in DOUBLE_BYTE:
        return text or _decode_cut(data.replace("・".encode("cp932"), b"?") if accident.read_as == "cp932" else data)
    for _ in range(MOST_TIMES - 1):
        earlier = text and _strictly(unread(text, accident.read_as) or b"", "utf-8")
        if not text or not earlier or earlier == text:
            break
        # A word can be UTF-8 by chance, as "Ні" is in Windows-1251.
        if _lead(text, earlier) <= (_SAFE_LEAD if _without_ascii(text).isalpha() else 0):
            break
        text = earlier
    return text


def _decode_cut(data: bytes) -> str | None:
    marked, cuts = re.subn(_CUT_UTF8, REPLACEMENT.encode(), data)
    text = _strictly(marked, "utf-8")
    return text if text and sum(character > "\u07ff" for character in text) - cuts >= cuts else None


def _strictly(data: bytes, codec: str) -> str | None:
    try:
        return data.decode(codec)
    except UnicodeDecodeError:
        return None


def _undo_some_words(text: str, known: Accident | None) -> Undoing | None:
    """For garbled words beside sound ones. Only UTF-8 has enough structure to show in a single word."""
    words = filterfalse(str.isascii, BYTES_OF_A_WORD.findall(text))
    found = {word: best for word in words if (best := _best_undoing(word, known, True))}
    if not found:
        return None
    lead, accident, *_ = max(found.values())
    doubt = _DOUBT_AMONG_IDEOGRAPHS if accident.read_as in DOUBLE_BYTE else _DOUBT_AMONG_WORDS
    recovered = {word: undoing.recovered for word, undoing in found.items() if undoing.accident == accident}
    words_undone = BYTES_OF_A_WORD.sub(lambda word: recovered.get(word[0], word[0]), text)
    # A word that is left may be sound, or garbled beyond recovery.
    is_exact = accident.read_as not in DOUBLE_BYTE and all(found[word].is_exact for word in recovered)
    return Undoing(lead - doubt, accident, words_undone, is_exact)
