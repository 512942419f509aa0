"""Quick passes over a whole block. Those that several rules need are made once."""

import re
from collections.abc import Callable
from typing import TypeVar

from p4enc.text.encodings import ASCII_BYTES, PLAIN_ASCII, is_plain, is_valid
from p4enc.text.escapes import may_have_escapes

T = TypeVar("T")

_MOST_SIFTED = 1 << 20  # A copy of more would cost memory.
_NOT_CONTROLS = bytes([0, *range(127, 256)])

# XML is known by this line whatever the file's name, and its parser refuses ASCII that claims to be UTF-16.
_DECLARES_ANOTHER_ENCODING = rb"""[^>]{0,120}?\sencoding\s*=\s*["'](?!(?i:utf-8))"""
LONGEST_SIGN = 16  # Past the start, no sign that text is not plain is longer. Pieces overlap by this much.


def once_for_each(work_out: Callable[[bytes], T]) -> Callable[[bytes], T]:
    """Like `lru_cache(1)`, which would spend as long on hashing the bytes as it saves."""
    last: list[tuple[bytes, T]] = []

    def remembered(data: bytes) -> T:
        if not last or last[0][0] is not data:
            last.clear()
            last.append((data, work_out(data)))
        return last[0][1]

    return remembered


@once_for_each
def is_utf8(data: bytes) -> bool:
    return is_valid(data, "utf-8")


@once_for_each
def _unusual_bytes(data: bytes) -> bytes:
    return data.translate(None, PLAIN_ASCII)


@once_for_each
def high_bytes(data: bytes) -> bytes:
    """They are few, so what they lack is soon ruled out."""
    return _unusual_bytes(data).translate(None, ASCII_BYTES)


def has_controls(data: bytes) -> bool:
    """Other than NUL, tab and line ends."""
    return bool(_unusual_bytes(data).translate(None, _NOT_CONTROLS))


@once_for_each
def lines_beyond_ascii(data: bytes) -> bytes:
    """With some of their neighbours. The East Asian codecs are slow, even over ASCII."""
    if len(data) > _MOST_SIFTED:
        return data
    runs: list[bytes] = re.findall(rb"(?s).{1,300}[^\n]*", data)
    return b"".join([run for run in runs if not run.isascii()])


def is_plain_text(data: bytes) -> bool:
    """Printable ASCII that spells no other text, and has no row of question marks where some may have been."""
    if data.startswith(b"<?xml") and re.match(_DECLARES_ANOTHER_ENCODING, data):
        return False
    return is_plain(data) and not may_have_escapes(data) and not (b"?" in data and b"??" in data)


def may_show_damage(data: bytes) -> bool:
    """Whether it has a mark of lost text, or anything that could be mojibake."""
    return b"?" in data or not is_plain_text(data)
