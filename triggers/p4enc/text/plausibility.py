"""Tells writing from the rubbish that a wrong decoding makes."""

import re
from collections import Counter

# Bytes paired by mistake land all over the CJK blocks; a real text keeps to one country's everyday set.
_NATIONAL_SETS = ("cp932", "gb2312", "cp950", "euc_kr")
_SAMPLE_LENGTH = 400


def reads_as_writing(text: str) -> bool:
    """Whether nine in ten of the non-ASCII characters belong to one script."""
    beyond_ascii = re.sub("[\0-\x7f]+", "", text)[:_SAMPLE_LENGTH]
    sample = [character for character in beyond_ascii if not _goes_with_any_script(character)]
    alphabets = Counter(map(_alphabet_of, sample))
    in_one_alphabet = max((count for alphabet, count in alphabets.items() if alphabet is not None), default=0)
    if in_one_alphabet and in_one_alphabet + sum(map(_goes_with_any_alphabet, sample)) >= len(sample) * 0.9:
        return True
    return any(
        sum(_is_in_set(character, codec) for character in sample) >= len(sample) * 0.9 for codec in _NATIONAL_SETS
    )


def _goes_with_any_alphabet(character: str) -> bool:
    return "\u200b" <= character <= "\u201f" or character in "\u2026\u202f\u2039\u203a\u0964\u0965\xa0\xab\xbb"


def _goes_with_any_script(character: str) -> bool:
    return character > "\uffff" or "\u2600" <= character <= "\u27bf" or character in "\u200d\ufe0f\ufeff"


def _alphabet_of(character: str) -> int | None:
    if _goes_with_any_alphabet(character):
        return None
    if character < "\u0300" or "\u1e00" <= character <= "\u1eff":
        return 0  # Latin spreads over several blocks.
    return ord(character) >> 8 if character < "\u2000" else None


def _is_in_set(character: str, codec: str) -> bool:
    # cp932 also maps the private use area, and euc_kr spells rare syllables in eight bytes.
    return not "\ue000" <= character <= "\uf8ff" and len(character.encode(codec, "ignore")) in (1, 2)
