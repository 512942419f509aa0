"""Pairs bytes as a code page does, and masks from the lexer each 5C that was meant as half of a character."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from operator import and_, or_
from typing import NamedTuple

from p4enc.syntax.c_lexer import STEP, Effort
from p4enc.syntax.regions import LITERAL, regions_of
from p4enc.syntax.syntaxes import LUA
from p4enc.targets.cpp.code_pages import CODEC_BY_PAGE, LEADS_BY_PAGE, has_bytewise_page
from p4enc.text.encodings import FULL_RANGE_LEADS, LEADS_BY_CODEC, SHIFT_JIS_LEADS, is_valid

BACKSLASH = 0x5C
MASK = 0xFF  # Like 5C it is no lead byte, so the bytes around it pair up as before.

LEAD, PAIRED, _TRAIL = b"\x81", b"\x80", b"\x82"  # What `unpaired` leaves, and a byte that it never does.

_AFTER_HIGH_BYTE = re.compile(rb"\\(?<=[\x81-\xfe]\\)")
_MAX_SLICES = 1 << 12  # Each takes a few steps in Python.
_ESCAPE_LETTERS = b"'?abefnrtvxuUN01234567"
_FLIPS = bytes(BACKSLASH ^ MASK if byte == _TRAIL[0] else 0 for byte in range(256))


def unpaired(text: bytes, leads: bytes) -> bytes:
    """The text with 81 for each lead byte that takes an ASCII byte, and 80 for most other non-ASCII bytes."""
    # Any other byte ends a character, so a run of lead bytes pairs up from its start, as `replace` does.
    return text.translate(_classes(leads)).replace(LEAD + LEAD, PAIRED + PAIRED)


@cache
def _classes(leads: bytes) -> bytes:
    return bytes(LEAD[0] if byte in leads else PAIRED[0] if 0x80 <= byte < MASK else byte for byte in range(256))


def mask_trails(data: bytes, codec: str | None, pages: Sequence[int]) -> bytes:
    """`data` itself, if it has none."""
    if codec is None:
        return _mask_possible_trails(data, pages)
    return _mask(data, LEADS_BY_CODEC[codec]) if codec in LEADS_BY_CODEC else data


def _mask(data: bytes, leads: bytes) -> bytes:
    if BACKSLASH not in data:
        return data
    pieces, end = [], 0
    while found := _AFTER_HIGH_BYTE.search(data, end):
        # Few lines have one, so only those are paired; or more at once, in a file that is full of them.
        start = max(end, data.rfind(b"\n", end, found.start()))
        pieces.append(data[end:start])
        end = data.find(b"\n", found.start() + len(data) // _MAX_SLICES) + 1 or len(data)
        lines = data[start:end]
        trails = unpaired(lines, leads).replace(LEAD + b"\\", PAIRED + _TRAIL)
        pieces.append(_flipped(lines, _number(trails.translate(_FLIPS))))
    masked = b"".join([*pieces, data[end:]]) if pieces else data
    return data if masked == data else masked


def _number(data: bytes) -> int:
    """An integer's bitwise operators work on all the bytes at once."""
    return int.from_bytes(data, "little")


def _flipped(data: bytes, flips: int) -> bytes:
    return (_number(data) ^ flips).to_bytes(len(data), "little")


def _mask_possible_trails(data: bytes, pages: Sequence[int]) -> bytes:
    """With no known encoding: each 5C that is a trail byte in an encoding that the file could be in."""
    masked = {leads: _mask(data, leads) for leads in (SHIFT_JIS_LEADS, FULL_RANGE_LEADS)}
    is_bytewise = has_bytewise_page(pages)
    if masked[SHIFT_JIS_LEADS] == masked[FULL_RANGE_LEADS] and (is_bytewise or masked[SHIFT_JIS_LEADS] is data):
        return masked[SHIFT_JIS_LEADS]
    flips = {leads: _number(masked.pop(leads)) ^ _number(data) for leads in list(masked)}
    fitting = [page for page in LEADS_BY_PAGE if is_valid(data, CODEC_BY_PAGE[page])]
    listed = [page for page in fitting if page in pages]
    trails = reduce(or_, (flips[LEADS_BY_PAGE[page]] for page in listed or fitting or LEADS_BY_PAGE))
    if pages and not listed and not is_bytewise:
        # Even where all the listed compilers pair a 5C, the file is in none of their encodings.
        trails ^= reduce(and_, (flips[LEADS_BY_PAGE[page]] for page in pages), trails)
    return _flipped(data, trails) if trails else data


def unmask_doubled(data: bytes, masked: bytes, effort: Effort) -> tuple[bytes, set[int]]:
    """Finds the trail bytes that the author doubled on purpose: as an escape, the next backslash makes no sense."""
    evident: set[int] = set()
    if masked is data:
        return masked, evident
    before_escape = set()
    for found in re.finditer(rb"\xff\\", masked):
        offset = found.start()
        effort.spend(STEP)
        if data[offset] != BACKSLASH:
            continue
        rest_of_line = data[offset + 2 : offset + 1000].partition(b"\n")[0].rstrip()
        if rest_of_line.startswith(b'"'):
            effort.spend(len(rest_of_line) // STEP)
            if re.sub(rb"\\.|'\"'", b"", rest_of_line).count(b'"') % 2:
                evident.add(offset)
        elif rest_of_line.startswith(b"\\"):
            before_escape.add(offset)
        elif rest_of_line and rest_of_line[0] not in _ESCAPE_LETTERS:
            evident.add(offset)
    if not evident:
        return masked, evident
    # Three in a row read well either way; the author's habit in the rest of the file decides.
    doubled, intended = evident | before_escape, bytearray(masked)
    for offset in doubled:
        intended[offset] = BACKSLASH
    return bytes(intended), doubled


class LuaTrail(NamedTuple):
    offset: int  # Of the 5C.
    ends_string: bool


def find_lua_trails(data: bytes, codec: str | None) -> Iterator[LuaTrail]:
    """Lua reads byte by byte, so in a quoted string the 5C of a double-byte character starts an escape. In order."""
    effort = Effort()
    intended, _ = unmask_doubled(data, mask_trails(data, codec, pages=(1252,)), effort)
    for kind, start, end in regions_of(intended, None, LUA, holding=b"") if intended is not data else ():
        effort.spend(2)
        offset = start
        while kind == LITERAL and data[start] in b"\"'" and (offset := intended.find(MASK, offset + 1, end)) > 0:
            if data[offset] == BACKSLASH:
                yield LuaTrail(offset, offset == end - 2)
            else:
                effort.spend(1)
