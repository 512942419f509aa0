"""Works through a large file's lines without holding them all, or all its text as a string."""

import io
import re
from codecs import iterdecode
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TypeVar

T = TypeVar("T")

_PIECE_SIZE = 1 << 20  # Its lines, as objects, take a few times as much.
_OUTSIDE_CHARACTERS = rb"[\0-\x2f]"  # Never the second byte of one.
_LINE_END = rb"\r\n?|\n"


def pieces_of(data: bytes, boundary: bytes = _OUTSIDE_CHARACTERS) -> Iterator[bytes]:
    """Each is of whole characters, in any encoding that is not wide."""
    start = 0
    while len(data) - start > _PIECE_SIZE and (end := re.compile(boundary).search(data, start + _PIECE_SIZE)):
        yield data[start : end.end()]
        start = end.end()
    yield data[start:]


def lines_of(data: bytes) -> Iterator[bytes]:
    """With their line ends."""
    return chain.from_iterable(piece.splitlines(keepends=True) for piece in pieces_of(data, _LINE_END))


def decoded_lines(data: bytes, codecs: Iterable[str], errors: str = "strict") -> Iterator[bytes]:
    """In UTF-8, each from its own encoding."""
    for line, codec in zip(lines_of(data), codecs, strict=False):
        yield line if codec == "ascii" and line.isascii() else line.decode(codec, errors).encode()


def from_wide(content: bytes, codec: str) -> bytes:
    """UTF-16 or UTF-32 as UTF-8."""
    slices = (content[start : start + _PIECE_SIZE] for start in range(0, len(content), _PIECE_SIZE))
    return join_pieces(map(str.encode, iterdecode(slices, codec, "replace")))


def line_before(data: bytes, offset: int, reach: int = 200) -> bytes:
    """What its line has before `offset`. The reach keeps many questions about one long line cheap."""
    return data[max(0, offset - reach) : offset].rpartition(b"\n")[2]


def count_lines(data: bytes) -> int:
    line_ends = data.count(b"\n") + (data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0)
    return line_ends + (data[-1:] not in b"\r\n")


def join_pieces(pieces: Iterable[bytes]) -> bytes:
    """Unlike `bytes.join`, it does not hold all the pieces beside the result."""
    result = io.BytesIO()
    result.writelines(pieces)
    return result.getvalue()


def lines_at(data: bytes, indexes: Iterable[int]) -> dict[int, bytes]:
    return {index: lines[index - first] for first, lines, its in _by_piece(data, indexes) for index in its}


def with_changed_lines(data: bytes, changes: Mapping[int, T], change: Callable[[bytes, T], bytes]) -> bytes:
    def pieces() -> Iterator[bytes]:
        for first, lines, indexes in _by_piece(data, changes):
            for index in indexes:
                lines[index - first] = change(lines[index - first], changes[index])
            yield b"".join(lines)

    return join_pieces(pieces())


def _by_piece(data: bytes, indexes: Iterable[int]) -> Iterator[tuple[int, list[bytes], list[int]]]:
    """For each piece: the index of its first line, its lines, and those of `indexes` that are in it."""
    waiting, first = sorted(indexes, reverse=True), 0
    for piece in pieces_of(data, _LINE_END):
        lines, its = piece.splitlines(keepends=True), []
        while waiting and waiting[-1] < first + len(lines):
            its.append(waiting.pop())
        yield first, lines, its
        first += len(lines)
