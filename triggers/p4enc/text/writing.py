"""Tells writing, in any language, from the product of a wrong decoding.

The measure is surprise: roughly, the bits that it takes to spell a text out to someone who knows what writing looks
like. Of two readings of the same bytes, the less surprising is the likelier, and each bit doubles the odds.
"""

import re
import unicodedata
from functools import cache, lru_cache

from p4enc.text.characters import (
    HAN,
    JUNK,
    LATIN_ALPHABETS,
    NARROW_KANA,
    NARROW_SUFFIX,
    PLAIN,
    RARE_SIGN,
    SIGN,
    WIDE_SIGN,
    class_of,
    ideograph_rarities,
    rarity,
)

# The code pages that files are met in, each with the surprise of meeting it.
CODE_PAGES = {
    "cp1252": 0,
    "cp932": 0,
    "gbk": 0,
    "cp949": 0,
    "cp950": 1,
    "cp1251": 2,
    "cp1250": 2,
    "cp1254": 4,
    "euc_jp": 4,
    "iso8859-2": 5,
    "mac-roman": 5,
    "cp1257": 6,
    "cp1253": 6,
    "cp1255": 8,
    "cp1256": 8,
    "cp874": 8,
    "koi8-r": 8,
    "cp866": 8,
    "cp850": 8,
}
CLEAR_LEAD = 12  # A reading that is this much less surprising than another is the right one of the two.

# In bits, as all of these are. They were tuned on translated messages and to comments in code.
_ASCII_CHARACTER = 4.5
_NEW_SCRIPT = 5
_LETTER_AS_A_WORD = 14
_REPEATED_SIGN, _REPEATED_LETTER = 1, 7
_IN_ONE_ALPHABET = 4  # Less for each accented letter of the language that has most of them.
_FOR_ANY_TEXT, _FOR_A_CHARACTER, _MORE_FOR_AN_IDEOGRAPH = 10, 10.5, 2.5  # The most surprise that writing has.
_SAMPLE_LENGTH = 600  # Characters. A wrong reading shows well before.
_NATIONAL_SETS = ("cp932", "gb2312", "cp950", "euc_kr")
_NEARLY_ALL = 0.9  # A share that leaves room for a few signs.
_SHORTEST_LIST = 12  # Few words have so many letters, and none of them twice.
_ASCII = frozenset(map(chr, range(128)))
_EAST_ASIAN = {"HAN", "KANA", "HANGUL", "NARROW"}
_ALPHABETS = [frozenset(alphabet + alphabet.upper()) - {"S", "I"} for alphabet in LATIN_ALPHABETS]
_LONE_LETTER = r"(?<!\w)[ÆÐÑÞßæðñþ\u0100-\u017f](?!\w)"  # No language has one of these as a word.
_INNER_ASCII = "(?<=[\0-\x7f])[\0-\x7f]+(?=[\0-\x7f])"


def surprise(text: str) -> float:
    """For comparing readings of the same bytes. It takes about a microsecond for each character beyond ASCII."""
    # ASCII counts too, since one reading's letter is another's second byte.
    return _oddness(text) + _ASCII_CHARACTER * len(text.encode("ascii", "ignore"))


def least_surprise(text: str) -> float:
    """Never more than `surprise`, and much quicker: what the characters add, whatever stands beside them."""
    return sum(map(_least_for, text)) - _discount_for_repeats(text)


@lru_cache(1 << 16)
def _least_for(character: str) -> float:
    if character.isascii():
        return _ASCII_CHARACTER
    return rarity(character) - (_IN_ONE_ALPHABET if class_of(character).startswith("LATIN") else 0)


def looks_written(text: str) -> bool:
    """Whether a person could have written this, with no other reading to compare it with."""
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    ideographs = sum(class_of(character) == HAN for character in text)
    return _oddness(text) <= _FOR_ANY_TEXT + _FOR_A_CHARACTER * beyond_ascii + _MORE_FOR_AN_IDEOGRAPH * ideographs


def reads_as_writing(text: str) -> bool:
    """The same of a whole file, by its start. It may be all rare characters, as a list is, if one country has them."""
    sample = re.sub(_INNER_ASCII, "", text)[:_SAMPLE_LENGTH]
    # Spaces and question marks that were paired by mistake repeat, as a border does.
    if looks_written(sample) and not re.search(r"([\u2000\u3f3f])\1\1", sample):
        return True
    characters = re.sub("[^\x80-\uffff]", "", sample)
    # cp932 also maps the private use area, and euc_kr spells rare syllables in eight bytes.
    sizes = ([len(c.encode(codec, "ignore")) for c in characters if class_of(c) != JUNK] for codec in _NATIONAL_SETS)
    return any(each.count(1) + each.count(2) >= len(characters) * _NEARLY_ALL for each in sizes)


def is_one_latin_alphabet(text: str) -> bool:
    """Whether everything beyond ASCII is a letter, and one language has them all."""
    beyond_ascii = set(text).difference(_ASCII)
    return any(beyond_ascii <= alphabet for alphabet in _ALPHABETS)


def is_all_letters(text: str) -> bool:
    """With the marks on them, as Thai has."""
    return all(unicodedata.category(each)[0] in "LM" for each in text)


def is_word_not_character(word: str, character: str, page: str) -> bool:
    """Of the same bytes in a single-byte code page and in UTF-8: Ukrainian "ШІ" is no stray Arabic letter."""
    is_stray = len(character) == 1 and character < "\u3000" and not character.encode(page, "ignore")
    return is_stray and len(word) == len(character.encode()) and is_all_letters(word)


def lists_letters(text: str) -> bool:
    """Code lists an alphabet's letters, and that says nothing of which alphabet. In writing they recur."""
    runs = re.findall("[\xc0-\u07ff]+", text)
    listed = sum(len(run) for run in runs if len(set(run)) >= max(_SHORTEST_LIST, _NEARLY_ALL * len(run)))
    return listed * 2 > sum(map(len, runs))


def _oddness(text: str) -> float:
    text = re.sub(_INNER_ASCII, "", f" {text} ")
    kinds = list(map(class_of, text))
    bits = sum(map(rarity, text)) + sum(map(_surprise_of_joining, kinds, kinds[1:]))
    bits -= _discount_for_repeats(text)
    all_scripts = {kind.partition(" ")[0] for kind in set(kinds)}
    scripts = all_scripts - {"", "ASCII", "LATIN"}
    bits += _NEW_SCRIPT * len(scripts - {"KANA"} if "HAN" in scripts else scripts)
    if "HAN" in scripts:
        bits += _surprise_of_mixed_ideographs([c for c, kind in zip(text, kinds, strict=True) if kind == HAN], scripts)
    if "LATIN" in all_scripts:
        accented = [c for c, kind in zip(text, kinds, strict=True) if kind.startswith("LATIN")]
        bits += _LETTER_AS_A_WORD * len(re.findall(_LONE_LETTER, text))
        bits -= _IN_ONE_ALPHABET * max(sum(map(alphabet.__contains__, accented)) for alphabet in _ALPHABETS)
    return bits


def _discount_for_repeats(text: str) -> float:
    """Rules and borders repeat one sign, which surprises only once. Letters are repeated less often."""
    discount = 0.0
    for run in re.finditer(r"([^\0-\x9f\ufffd])\1{2,}", text):
        character, kind = run[1], class_of(run[1])
        repeated = _REPEATED_LETTER if character.isalpha() else _REPEATED_SIGN
        each = rarity(character) + _surprise_of_joining(kind, kind) - repeated
        discount += (len(run[0]) - 1) * max(each, 0)
    return discount


def _surprise_of_mixed_ideographs(ideographs: list[str], scripts: set[str]) -> float:
    """What it adds that all must come from one language, which is Japanese if there is kana."""
    totals = [sum(column) for column in zip(*map(ideograph_rarities, ideographs), strict=True)]
    return (totals[0] if scripts & {"KANA", "NARROW"} else min(totals)) - sum(map(rarity, ideographs))


@cache
def _surprise_of_joining(left: str, right: str) -> float:
    (left_script, left_role), (right_script, right_role) = left.split(" "), right.split(" ")
    scripts = {left_script, right_script}
    if right == NARROW_SUFFIX:
        return 0 if left in (NARROW_KANA, NARROW_SUFFIX) else 8
    if right_role == "mark" and left_script != right_script:
        return 2 if right_script == "COMBINING" and left_role in ("lower", "upper") else 12
    if "" in scripts:
        return _surprise_beside_sign(left, right)
    if scripts == {"ASCII"} or "COMBINING" in scripts:
        return 0
    if scripts <= _EAST_ASIAN:
        return 0 if len(scripts) == 1 or scripts == {"HAN", "KANA"} else 6
    if len(scripts) == 2 and scripts != {"ASCII", "LATIN"}:
        return 3 if "ASCII" in scripts and scripts & _EAST_ASIAN else 12
    capital_inside_word = 7 if (left_role, right_role) == ("lower", "upper") else 0
    return capital_inside_word + (3 if scripts == {"LATIN"} else 0)


def _surprise_beside_sign(left: str, right: str) -> float:
    kinds = {left, right}
    if JUNK in kinds:
        return 0
    if PLAIN in kinds:
        return 2 if NARROW_KANA in kinds else 1 if any(kind.startswith("LATIN") for kind in kinds) else 0
    if RARE_SIGN in kinds:
        return 4
    if kinds == {SIGN} or any(kind.startswith("LATIN") for kind in kinds):
        return 3
    return 2 if WIDE_SIGN in kinds and not {kind.split(" ")[0] for kind in kinds} <= {"", *_EAST_ASIAN} else 0
