"""Tells one Latin code page from another. They differ in a few letters, each of which some language has.

So a reading is weighed by how few languages would spell its words, and how often they use those letters.
"""

import re
import unicodedata
from functools import cache, lru_cache
from math import inf, log2

from p4enc.text.characters import COMMON_SIGNS, LATIN_ALPHABETS
from p4enc.text.damage.words import WORD, spread

# Each with the surprise of meeting it.
LATIN_PAGES = {"cp1252": 0, "iso8859-1": 0, "cp1250": 2, "cp1254": 4, "iso8859-2": 5, "cp1257": 6, "cp1258": 8}

_WORDS_WEIGHED = 400
_NEXT_LETTER, _RAREST_LETTER = 0.75, 0.02  # How frequent a letter is, against the one before it and the commonest.
# In bits.
_NEW_LANGUAGE, _FOREIGN_LETTER, _COMMON_SIGN, _RARE_SIGN = 10, 14, 4, 12
_ACCENTED = "àáâãäåæèéêëìíîïòóôõöøùúûüýāăąēėęěīįıőœūůűųơư"
_VOWEL = f"[aeiouy{_ACCENTED}]"
_CONSONANT, _ACCENTED_CONSONANT = rf"[^\W\daeiouyrl{_ACCENTED}]", rf"[^\W\0-\x7f{_ACCENTED}]"  # R and L make syllables.
_ODD_PLACES = {
    # One page has a vowel where another has a consonant.
    rf"(?<={_CONSONANT}){_ACCENTED_CONSONANT}(?={_CONSONANT})|\b{_ACCENTED_CONSONANT}\b": 5,
    rf"(?<=[aeiou])[{_ACCENTED}](?={_VOWEL})|(?![äö])[{_ACCENTED}](?=[{_ACCENTED}])": 5,
    r"(?<=\w)þ|\bð": 5,
    # Or a sign where another has a letter.
    r"(?<=\w)[^\w\0-\x7f’–—…·\xa0](?=\w)|[£¥¯±³¶¹¼¾º¨¸](?=[a-z])|(?<=[a-z])[£¥¯±³¶¹¼¾¿]": 14,
}


def latin_surprise(text: str) -> float:
    """In bits, for comparing readings of the same bytes. A word that recurs counts once."""
    words = [word for word in dict.fromkeys(WORD.findall(unicodedata.normalize("NFC", text))) if not word.isascii()]
    by_language = list(zip(*map(_surprises_of, spread(words, _WORDS_WEIGHED)), strict=True))
    least, for_each_word = inf if words else 0, [inf] * len(words)
    for count in range(1, len(by_language) + 1):  # A table may have several languages. Each word takes the best.
        for_each_word = min((list(map(min, for_each_word, each)) for each in by_language), key=sum)
        bits = sum(for_each_word) + _NEW_LANGUAGE * count + len(for_each_word) * log2(count) / 2
        if bits >= least:
            break
        least = bits
    return least


@lru_cache(1 << 12)
def _surprises_of(word: str) -> list[float]:
    """In each language."""
    word = word.replace("İ", "ı").lower()
    own = [each for each in word if each > "\x7f"]
    bits = sum(each * len(re.findall(pattern, word)) for pattern, each in _ODD_PLACES.items())
    bits += sum(_COMMON_SIGN if each in COMMON_SIGNS else _RARE_SIGN for each in own if not each.isalpha())
    letters = list(filter(str.isalpha, own))
    return [bits + sum(known.get(each, _FOREIGN_LETTER) for each in letters) for known in _letter_surprises()]


@cache
def _letter_surprises() -> list[dict[str, float]]:
    shares = (
        {each: max(_NEXT_LETTER**rank, _RAREST_LETTER) for rank, each in enumerate(own)} for own in LATIN_ALPHABETS
    )
    return [{letter: log2(sum(own.values()) / share) for letter, share in own.items()} for own in shares]
