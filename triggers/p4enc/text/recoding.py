"""Proves a file's code page by the words that it shares with another revision."""

import re
from collections.abc import Callable
from itertools import islice, permutations

from p4enc.text import bulk
from p4enc.text.encodings import is_valid
from p4enc.text.writing import CODE_PAGES

_MOST_BYTES = 1 << 16  # Of the lines beyond ASCII: thousands of words.
_ENDS = 32  # Bytes at each end of the text: too many to survive a conversion by chance.
_FEWEST_WORDS = 3  # Between two code pages, a changed letter or two can look like a conversion.
# Code pages that are for the same script.
_FAMILIES = (
    ("cp932", "euc_jp"),
    ("gbk", "cp950"),
    ("cp1251", "koi8-r", "cp866"),
    ("cp1252", "cp850", "mac-roman"),
    ("cp1250", "iso8859-2", "cp852"),
)
# Too rare to guess, but most share many letters with a common page, and must not be taken for that.
_RARE_PAGES = (
    *(f"cp{number}" for number in (1258, 437, 720, 737, 775, 852, 855, 857, 858, 860, 861, 862, 863, 865, 869, 1125)),
    *(f"iso8859-{number}" for number in (1, 15, 3, 4, 5, 6, 7, 8, 9, 10, 13, 14, 16)),
    *(f"mac-{name}" for name in ("cyrillic", "latin2", "greek", "turkish", "iceland", "croatian", "romanian")),
    *("koi8-u", "kz1048", "ptcp154", "johab"),
)


def keeps_words(old: bytes, new: bytes) -> bool:
    """Whether the shorter of the two has mostly the other's bytes beyond ASCII."""
    fewer, more = sorted((bulk.high_bytes(old), bulk.high_bytes(new)), key=len)
    if fewer[:_ENDS] in more and fewer[-_ENDS:] in more:
        return True  # As after nearly every edit.
    ours, theirs = (set(re.findall(rb"[\x80-\xff]+", _sample(data))) for data in (old, new))
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def code_page_to_save(text: bytes, like: bytes) -> str | None:
    """The one in which the UTF-8 `text` has the words of `like`."""
    string = bulk.lines_beyond_ascii(text).decode("utf-8", "replace")
    best = best_readings(like, text)
    common = [codec for codec in best if codec in CODE_PAGES]
    return _agreed(common or best, lambda codec: string.encode(codec, "replace"))


def code_page_to_read(data: bytes, like: bytes) -> str | None:
    """The one in which `data` has the words of the UTF-8 `like`."""
    lines = bulk.lines_beyond_ascii(data)
    return _agreed([codec for codec in best_readings(data, like) if is_valid(lines, codec)], lines.decode)


def code_pages_between(old: bytes, new: bytes) -> tuple[str, str] | None:
    """The two in which they have the same words."""
    pair = likeliest_pair(old, new)
    return None if not pair or _is_near_miss(_words(_sample(old), pair[0]), _words(_sample(new), pair[1])) else pair


def likeliest_pair(old: bytes, new: bytes) -> tuple[str, str] | None:
    """It shows that the code page changed, though the real ones may only be like these."""
    scores = {
        (before, after): _shared(_words(old_sample, before), _words(new_sample, after))
        for old_sample, new_sample in [(_sample(old), _sample(new))]
        for family in _FAMILIES
        for before, after in permutations(family, 2)
    }
    best, second = islice(sorted(scores, key=scores.__getitem__, reverse=True), 2)
    return best if scores[best] >= _FEWEST_WORDS and scores[best] > scores[second] else None


def best_readings(data: bytes, text: bytes, named: str | None = None) -> list[str]:
    """The code pages in which `data` has most words of the UTF-8 `text`. The common ones come first."""
    sample, wanted = _sample(data), _words(_sample(text), "utf-8")
    readings = {codec: _words(sample, codec) for codec in (*CODE_PAGES, *_RARE_PAGES, named) if codec}
    # The words that a page cannot hold were lost in it, and say nothing against it.
    listed, telling = " ".join(wanted), wanted
    if b"??" in data:  # A quote among those lost words is a word of one letter in some page or other.
        telling = wanted - {word for word in wanted if len(word) == 1 and word.isalpha() and word < "\u3000"}
    scores = {
        codec: _shared(words, telling & _words(listed.encode(codec, "replace"), codec))
        for codec, words in readings.items()
    }
    best = [codec for codec, score in scores.items() if score == max(scores.values()) > 0]
    sound = (codec for codec in best if not re.search("[\x80-\x9f]", "".join(readings[codec])))
    return [codec for codec in sound if not _is_near_miss(readings[codec], wanted)]


def _is_near_miss(ours: set[str], theirs: set[str]) -> bool:
    """Whether a word differs only in letters that the other side never has, as in a code page that is almost right."""

    def blanked(words: set[str], others: set[str]) -> set[str]:
        own = {ord(each): "\0" for each in set("".join(words)).difference(*others) if "\x7f" < each < "\u3000"}
        return {word.translate(own) for word in words - others}

    return not blanked(ours, theirs).isdisjoint(blanked(theirs, ours))


def _agreed(codecs: list[str], result_in: Callable[[str], object]) -> str | None:
    """The shared words may fit several code pages, which differ on a letter that the edit added."""
    return codecs[0] if len(set(map(result_in, codecs))) == 1 else None


def _shared(ours: set[str], theirs: set[str]) -> int:
    """None count, unless they are half of the smaller set."""
    count = len(ours & theirs)
    return count if 2 * count >= min(len(ours), len(theirs)) else 0


def _words(data: bytes, codec: str) -> set[str]:
    return set(re.findall("[A-Za-z]?[^\0-\x7f]+[A-Za-z]?", data.decode(codec, "replace")))


def _sample(data: bytes) -> bytes:
    return b"\n".join(line for line in bulk.lines_beyond_ascii(data).splitlines() if not line.isascii())[:_MOST_BYTES]
