"""Cuts two revisions into the pieces that are compared: lines, unless a file is too big for that."""

import re
from collections import Counter
from itertools import accumulate, count, filterfalse
from operator import add
from typing import NamedTuple

from p4enc.text.encodings import UTF8_BOM

# An accident hits the whole file, so these are enough to show it, and they bound the time and memory.
MOST_PIECES, MOST_BYTES = 50_000, 2 << 20
_LONG_LINE = 8_000
_BREAKS = bytes.maketrans(b",;>\r", b"\n\n\n\n")


class Pieces(NamedTuple):
    texts: list[bytes]
    starts: list[int]
    is_complete: bool = True


def cut_alike(old: bytes, new: bytes) -> tuple[Pieces, Pieces]:
    if _has_long_line(old) or _has_long_line(new):  # Minified JSON or XML, say.
        old, new = old.translate(_BREAKS), new.translate(_BREAKS)
    if all(len(data) <= MOST_BYTES and data.count(b"\n") <= MOST_PIECES for data in (old, new)):
        if _beyond_ascii(old) <= _beyond_ascii(new):
            return Pieces([], []), Pieces([], [])  # Every line with text to lose is still there.
        return _all_lines(old), _all_lines(new)
    start = _same_start(old, new)
    end = _same_start(old[start:][::-1], new[start:][::-1])
    return _marked_lines(old, start, len(old) - end), _marked_lines(new, start, len(new) - end)


def _has_long_line(data: bytes) -> bool:
    return any(data.find(b"\n", at, at + _LONG_LINE) < 0 for at in range(0, len(data) - _LONG_LINE, _LONG_LINE))


def _after_bom(data: bytes) -> int:
    return len(UTF8_BOM) if data.startswith(UTF8_BOM) else 0


def _beyond_ascii(data: bytes) -> Counter[bytes]:
    return Counter(filterfalse(bytes.isascii, data.split(b"\n")))


def _all_lines(data: bytes) -> Pieces:
    lines = data[_after_bom(data) :].split(b"\n")
    starts = map(add, accumulate(map(len, lines), initial=0), count(_after_bom(data)))
    return Pieces([line.removesuffix(b"\r") for line in lines] if b"\r" in data else lines, list(starts))


def _same_start(old: bytes, new: bytes) -> int:
    """Roughly, how many bytes of whole lines they begin with alike."""
    step, same = 1 << 12, 0
    while same < len(old) and old[same : same + step] == new[same : same + step]:
        same += step
    return old.rfind(b"\n", 0, same) + 1


def _marked_lines(data: bytes, first: int, last: int) -> Pieces:
    """Only those with "?" or a byte beyond ASCII."""
    pieces, size = Pieces([], []), 0
    first = max(first, _after_bom(data))
    for found in re.compile(rb"[?\x80-\xff][^\n]*").finditer(data, first, last):
        start = max(first, data.rfind(b"\n", 0, found.start()) + 1)
        end = min(found.end(), start + MOST_BYTES)
        pieces.texts.append(data[start:end].removesuffix(b"\r"))
        pieces.starts.append(start)
        size += end - start
        if len(pieces.texts) >= MOST_PIECES or size >= MOST_BYTES:
            return pieces._replace(is_complete=False)
    return pieces
