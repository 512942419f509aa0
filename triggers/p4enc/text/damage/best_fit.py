"""The look-alikes that Windows saves in place of characters that a code page lacks."""

import unicodedata
from functools import cache

from p4enc.text.damage.accident import DOUBLE_BYTE, unread

# What Windows' "best fit" gives beyond the letter without its accent: each stand-in, then what it stands for.
_STAND_INS = (
    "LŁ£ lł DĐÐ dđðδ ÐĐ iı HĦ hħ TŦÞΘ™ tŧþτ OØŒΩ oøœ AÆ aæα sßσ !¡ c¢© C© Y¥ \\¥ |¦ R® r® <«‹←〈 ≪« >»›→〉 ≫» "
    ".·•… ·・•∙ ・· ,¸‚„ x× 1¼½ 3¾ -\xad‐‑–—−─┬┴═╤╥╦╧╨╩ ―— '´‘’‚′ `‘ \"“”„ %‰ «《 »》 ～〜 ßβ eε µμ μµ pπ fφ GΓ "
    "SΣ FΦ =‗≡≤≥ n∩ P₧ v√ 8∞ ˜≈ ¬⌐ (⌠ )⌡ ¦│┤║╞╟╠╡╢╣█▌▐░▒▓■ +†┌┐└┘├┼╒╓╔╕╖╗╘╙╚╛╜╝╪╫╬ ¯▀ _▄ "
    "đĐ `\u0300 ´\u0301 ^\u0302 ~\u0303 ¨\u0308 —ー¯ "
    "─― ∥‖ ‧• 'ʼ˙ ^ˆˇ˘↑ v↓ ~˜ °˚ d♪ 0○ ‘ʻ ’´＇ ”″＂ ￥¥ ￠¢ ￡£ ￢¬ ￣¯ ⓒ© 〔［ 〕］ eð"
)
_NO_BEST_FIT, _NO_BEST_FIT_IN_EAST_ASIA = range(0x1F1, 0x2000), range(0x100, 0x2000)  # But for some of Greek.
_GBK_SIGNS = str.maketrans("µ´ªº¹²³¦\xad", "μ′ao123|-")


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
        if self._codec == "gbk" and code < 0x2000:  # It has only the small letters of pinyin, and a few signs.
            choices = character + character.lower()[0] + character.translate(_GBK_SIGNS)
        elif code in (_NO_BEST_FIT_IN_EAST_ASIA if self._codec in DOUBLE_BYTE else _NO_BEST_FIT):
            choices = character + (look_alikes(character) if 0x300 <= code < 0x400 or character == "Đ" else "")
        else:
            choices = character + look_alikes(character)
        mark = "??" if code > 0xFFFF else "?"  # One for each half of a surrogate pair.
        fit = self[code] = next((each for each in choices if unread(each, self._codec)), mark)
        return fit


best_fit = cache(_BestFit)
