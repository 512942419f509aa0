"""What kind of character each one is, and how surprising it is to meet it, in bits."""

import unicodedata
from functools import lru_cache

from p4enc.text import frequent

# A kind is a script and a role, such as "CYRILLIC lower". These have no case, or belong to no script.
HAN, KANA, HANGUL = "HAN letter", "KANA letter", "HANGUL letter"
NARROW_KANA, NARROW_SUFFIX = "NARROW letter", "NARROW mark"
PLAIN, SIGN, WIDE_SIGN, RARE_SIGN, JUNK = " plain", " sign", " wide", " rare", " junk"

# For each way to write ideographs: its frequent ones, its code page, and the codes of its everyday level there.
_IDEOGRAPH_SETS = (
    (frequent.JAPANESE, "cp932", b"\x88\x9f", b"\x98\x72"),
    (frequent.SIMPLIFIED, "gb2312", b"\xb0\xa1", b"\xd7\xf9"),
    (frequent.TRADITIONAL, "cp950", b"\xa4\x40", b"\xc6\x7e"),
)
EVERYDAY_IDEOGRAPH = 13.0
_remembered = lru_cache(1 << 16)


@_remembered
def class_of(character: str) -> str:
    if character.isascii():
        return "ASCII lower" if character.islower() else "ASCII upper" if character.isupper() else PLAIN
    if "\u3400" <= character <= "\u9fff" or "\uf900" <= character <= "\ufaff" or character == "々":
        return HAN
    if "\uac00" <= character <= "\ud7a3":
        return HANGUL
    if character in frequent.COMMON_WIDE_SIGNS:
        return WIDE_SIGN
    if "\u3041" <= character <= "\u30ff":
        return KANA
    if "\uff66" <= character <= "\uff9f":
        return NARROW_SUFFIX if "ｧ" <= character <= "ｰ" or character in "ﾞﾟ" else NARROW_KANA
    category = unicodedata.category(character)
    if character > "\uffff" and category in ("So", "Cn") and "\U0001f000" <= character <= "\U0001faff":
        return SIGN  # Emoji, those newer than this Python among them.
    if character == "\uf8ff" or "\uffa0" <= character <= "\uffdc":  # Apple's logo, and narrow Hangul letters.
        return RARE_SIGN
    if category in ("Cc", "Cn", "Co", "Cs") or character == "\ufffd":
        return JUNK
    if character in frequent.COMMON_SIGNS or character in "\u200c\u200d\u200e\u200f\ufe0f،؟।":
        return SIGN
    if "\u2190" <= character <= "\u27bf" or "\u3000" <= character <= "\u33ff" or "\uff01" <= character <= "\uff5e":
        return RARE_SIGN if character in "∂∆∏∑√∞∫≈≠≤≥◊" else WIDE_SIGN  # MacRoman is full of the former.
    if category[0] not in "LM" or category == "Lm" or character in "ªºµƒﬁﬂ":
        return RARE_SIGN
    script = unicodedata.name(character, "OTHER").split()[0]
    role = {"Ll": "lower", "Lu": "upper"}.get(category, "mark" if category[0] == "M" else "letter")
    return f"{script} {role}"


@_remembered
def rarity(character: str) -> float:
    """For an ideograph, in the language where it is least rare."""
    kind = class_of(character)
    if character.isascii():
        return 0
    if kind == HAN:
        return min(ideograph_rarities(character))
    if kind == HANGUL:
        return 7.5 if character in frequent.KOREAN else 13.5 if len(character.encode("euc_kr", "ignore")) == 2 else 21
    if kind == KANA:
        return 14 if character in "ゎゐゑヮヰヱヵゝゞヽヾ゛゜" else 6
    if kind == WIDE_SIGN:
        return 6 if character in frequent.COMMON_WIDE_SIGNS + frequent.BORDERS else 12
    if "\u02b0" <= character <= "\u02ff" and character not in "ʻʼˆ˜":
        return 22  # Phonetic signs, which double-byte text often makes by chance in UTF-8.
    if kind in _RARITY_OF_KIND:
        return _RARITY_OF_KIND[kind]
    return _letter_rarity(character, kind) + (2 if kind.endswith("upper") else 0)


_RARITY_OF_KIND = {NARROW_KANA: 6.5, NARROW_SUFFIX: 5.5, SIGN: 8.0, RARE_SIGN: 12.0, JUNK: 24.0}


def _letter_rarity(letter: str, kind: str) -> float:
    small, script = letter.lower()[0], kind.split()[0]
    if script == "LATIN":
        return 9 if small <= "\u017f" or any(small in alphabet for alphabet in frequent.LATIN_ALPHABETS) else 18
    if small in frequent.COMMONEST_LETTERS:
        return 4
    if script in ("CYRILLIC", "GREEK", "HEBREW", "ARABIC"):
        everyday = "а" <= small <= "я" or "ά" <= small <= "ώ" or "א" <= small <= "ת" or "ء" <= small <= "ي"
        return 8 if small in frequent.RARER_LETTERS else 5 if everyday else 12
    # These two fill codes that other text hits by chance in UTF-8, and are seldom written.
    return 14 if script in ("SYRIAC", "NKO", "COPTIC") else 7


@_remembered
def ideograph_rarities(ideograph: str) -> tuple[float, ...]:
    """In Japanese, in simplified Chinese and in traditional Chinese."""
    rarities = []
    for commonest, codec, first, last in _IDEOGRAPH_SETS:
        code = ideograph.encode(codec, "ignore")
        is_everyday = first <= code <= last or ideograph == "々"
        rarities.append(8.5 if ideograph in commonest else EVERYDAY_IDEOGRAPH if is_everyday else 18 if code else 21)
    return tuple(rarities)
