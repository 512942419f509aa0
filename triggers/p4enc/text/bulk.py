"""Passes over a whole block that several rules need, each made once."""

import re
from collections.abc import Callable
from typing import TypeVar

from p4enc.text.encodings import ASCII_BYTES, is_valid

T = TypeVar("T")

_MOST_SIFTED = 1 << 20  # A copy of more would cost memory.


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
def high_bytes(data: bytes) -> bytes:
    """They are few, so what they lack is soon ruled out."""
    return data.translate(None, ASCII_BYTES)


@once_for_each
def lines_beyond_ascii(data: bytes) -> bytes:
    """With some of their neighbours. The East Asian codecs are slow, even over ASCII."""
    if len(data) > _MOST_SIFTED:
        return data
    runs: list[bytes] = re.findall(rb"(?s).{1,300}[^\n]*", data)
    return b"".join([run for run in runs if not run.isascii()])
