"""Puts text through an accident as tools do it, with their marks and Windows' look-alikes."""

import encodings
import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from p4enc.text.damage.accident import DOUBLE_BYTE, REPLACEMENT, read, unread
from p4enc.text.damage.words import marked
from p4enc.text.encodings import SIGN_EXTENDED, is_valid
from p4enc.text.writing import surprise

# What Windows' "best fit" gives beyond the letter without its accent: each stand-in, then what it stands for.
_STAND_INS = (
    "LŁ£ lł đĐ ÐĐ DĐÐ dđðδ iı HĦ hħ TŦÞΘ™ tŧþτ OØŒΩ oøœ AÆ aæα sßσ !¡ c¢© C© Y¥ \\¥ |¦ R® r® <«‹←〈 ≪« >»›→〉 ≫» "
    ".·•… ·・•∙ ・· ,¸‚„ x× 1¼½ 3¾ -\xad‐‑–—−─┬┴═╤╥╦╧╨╩ ―— '´‘’‚′ `‘ \"“”„ %‰ «《 »》 ～〜 ßβ eε µμ μµ pπ fφ GΓ "
    "SΣ FΦ =‗≡≤≥ n∩ P₧ v√ 8∞ ˜≈ ¬⌐ (⌠ )⌡ ¦│┤║╞╟╠╡╢╣█▌▐░▒▓■ +†┌┐└┘├┼╒╓╔╕╖╗╘╙╚╛╜╝╪╫╬ ¯▀ _▄ "
    "`\u0300 ´\u0301 ^\u0302 ~\u0303 ¨\u0308 ¯\u0304 ˘\u0306 ˙\u0307 °\u030a ˇ\u030c ¸\u0327 —ー¯ "
    "─― ∥‖ ‧• 'ʼ˙ ^ˆˇ˘↑ v↓ ~˜ °˚ d♪ 0○ ‘ʻ ’´＇ ”″＂ ￥¥ ￠¢ ￡£ ￢¬ ￣¯ ⓒ© 〔［ 〕］ eð"
)
_NO_BEST_FIT, _NO_BEST_FIT_IN_EAST_ASIA = range(0x1F1, 0x2000), range(0x100, 0x2000)  # But for some of Greek.
_GBK_SIGNS = str.maketrans("µ´ªº¹²³¦\xadÐÝÞâðýþ", "μ′ao123|-DYTaeyt")


class Manner(Enum):
    """What a tool does with characters that it cannot save, and bytes that it cannot read."""

    USUAL = auto()  # A mark for each character, and for each bad sequence.
    WINDOWS = auto()  # Saves a look-alike if it has one, and drops the byte after a bad one.
    BYTEWISE = auto()  # A mark for each bad byte.
    JAVA = auto()  # Starts again at the second byte, and lacks the codes that only Windows has.
    DROPPING = auto()
    TRUSTING = auto()  # Skips as many bytes as the first one promises, whatever they are.


class Trip(NamedTuple):
    """Text is saved, and read again."""

    saved_as: str
    read_as: str
    manner: Manner = Manner.USUAL

    def of(self, text: str) -> str:
        if self.manner is Manner.WINDOWS and self.saved_as != "utf-8":
            data = unread(text.translate(best_fit(self.saved_as)), self.saved_as)
        else:
            data = None
        data = data or saved(text, self.saved_as)
        if self.manner is Manner.TRUSTING:
            data = re.sub(
                rb"[\xc0-\xdf].?|[\xe0-\xef].{0,2}|[\xf0-\xf7].{0,3}|[\xf8-\xfb].{0,4}|[\xfc\xfd].{0,5}", _or_mark, data
            )
        if self.manner is Manner.JAVA:
            return str(encodings.search_function(self.read_as).decode(data, "replace")[0])  # type: ignore[union-attr]
        if (errors := _ERRORS.get(self.manner)) and self.read_as != SIGN_EXTENDED:
            return data.decode(self.read_as, errors)
        return read(data, self.read_as, self.manner is Manner.WINDOWS)


Replay = tuple[Trip, ...]
AS_MARKS: Replay = (Trip("ascii", "ascii"),)
_ERRORS = {Manner.BYTEWISE: "surrogateescape", Manner.DROPPING: "ignore"}


def outcome(replay: Replay, text: str) -> str:
    for trip in replay:
        text = trip.of(text)
    return text


def is_misreading(replay: Replay) -> bool:
    """Otherwise each character was only kept, marked or given a look-alike."""
    return any(trip.saved_as != trip.read_as for trip in replay)


def undone(word: str, replays: Sequence[Replay]) -> str | None:
    """What a word was, if the accident lost none of it. This needs no old text, so it serves new text too."""
    if word.isascii():
        return None
    for replay in replays:
        if any(trip.saved_as == trip.read_as for trip in replay):
            continue
        text = word
        for saved_as, read_as, _ in reversed(replay):
            text = ((marked(text) == text and unread(text, read_as)) or b"??").decode(saved_as, "replace")
        is_whole = marked(text).count("?") == word.count("?") and not re.search(r"\?.|・", word)
        if is_whole and outcome(replay, text) == word and surprise(text) < surprise(word):
            return text
    return None


def saved(text: str, codec: str) -> bytes:
    if marked(text) is text or (data := _with_own_bytes(text, codec)) is None:
        return text.encode(codec, "replace")
    return data


def _with_own_bytes(text: str, codec: str) -> bytes | None:
    try:
        return text.encode(codec, "surrogateescape")
    except UnicodeEncodeError:
        return None


def _or_mark(sequence: re.Match[bytes]) -> bytes:
    return sequence[0] if is_valid(sequence[0], "utf-8") else REPLACEMENT.encode()


@cache
def look_alikes(character: str) -> str:
    """The likeliest first."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", character) if not unicodedata.combining(each))
    entries = _STAND_INS.split(" ") if character in _STAND_INS else ()
    listed = "".join(entry[0] for entry in entries if character in entry[1:])
    bare = str(unicodedata.decimal(character, bare))
    return listed + (bare if len(bare) == 1 and bare.isascii() else "")


class _BestFit(dict[int, str]):
    """A table for `str.translate`, which fills as it is used."""

    def __init__(self, codec: str) -> None:
        self._codec = codec

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if self._codec == "gbk":  # It has only the small letters of pinyin, and a few signs.
            choices = character + character.lower()[0] + character.translate(_GBK_SIGNS)
        elif code in (_NO_BEST_FIT_IN_EAST_ASIA if self._codec in DOUBLE_BYTE else _NO_BEST_FIT):
            has_any = 0x300 <= code < 0x400 or (character, self._codec) == ("Đ", "cp949")
            choices = character + (look_alikes(character) if has_any else "")
        else:
            choices = character + look_alikes(character)
        mark = "??" if code > 0xFFFF else "?"  # One for each half of a surrogate pair.
        fit = self[code] = next((each for each in choices if unread(each, self._codec)), mark)
        return fit


best_fit = cache(_BestFit)
