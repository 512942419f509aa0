"""Words and marks: the units in which two revisions are compared, whatever their layout."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from p4enc.text.damage.accident import MISREADINGS, REPLACEMENT, read

T = TypeVar("T")

# Any ASCII sign ends a word, so quotes, delimiters and wrapping change none.
IN_WORD = r"[^\0-/:->@\[-^`{-\x7f]"
WORD = re.compile(f"{IN_WORD}+")
# What stands for lost text. A surrogate is an invalid byte, as U+F8Fx is to Windows. Vim saves rows of "¿".
_OTHER_MARK = re.compile("[\ufffd\udc80-\udcff\uf8f0-\uf8f8¿](?:(?<!¿)|(?=¿)|(?<=¿¿))")
_ENDS_OF_SENTENCES = "?？。！…．"


def marked(text: str) -> str:
    """With "?" for every kind of mark, since tools differ in which they leave."""
    return text if text.isascii() else _OTHER_MARK.sub("?", text)


def count_marks(text: str) -> int:
    """C1 controls count, since they are what ISO 8859-1 makes of curly quotes and dashes."""
    return len(re.findall("[?\x80-\x9f]", marked(text)))


def may_be_a_question(before: str, after: str) -> bool:
    """People end a sentence with "?" in place of its full stop, or of a particle."""
    stem = after.rstrip("?")
    if "?" in marked(stem) or not before.startswith(stem):
        return False
    return not before[len(stem) :].strip(_ENDS_OF_SENTENCES) or (stem[-1:] > "\u3000" and len(after) <= len(stem) + 2)


def spread(items: Sequence[T], most: int) -> list[T]:
    return list(items[:: -(-len(items) // most)]) if items else []


def is_unmarked_ascii(text: str) -> bool:
    """Whether it has neither text to lose nor a mark."""
    return text.isascii() and "?" not in text


def loosely(text: str) -> str:
    """Tools differ in how many marks they leave for what they cannot read, and in whether those eat a space."""
    return re.sub(r"\?[? ]*", "?", marked(text))


@cache
def _misread_marks() -> dict[int, str]:
    """U+FFFD, read wrongly in its turn, says no more than it did."""
    readings = (read(REPLACEMENT.encode() * 2, codec) for codec in MISREADINGS)
    return {ord(each): "?" for reading in readings for each in reading if each > "\x7f"}


def is_telling(damaged: str, was: str = "") -> bool:
    """Whether enough is left of the damaged words that other text would not have left the same.

    A little mojibake is enough, since each of its characters shows bytes of the text that it `was`.
    """
    words = "".join(word for word in WORD.findall(marked(damaged)) if not is_unmarked_ascii(word))
    words = words if words.isascii() else words.translate(_misread_marks())
    is_mojibake = was and sum(each > "\x7f" and each not in was for each in words) >= 2
    return bool(is_mojibake) or words.count("?") * 2 < len(words) or not words
