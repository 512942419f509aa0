"""Lua reads a script byte by byte, so in a quoted string the 5C of a double-byte character starts an escape."""

from collections.abc import Iterator
from typing import NamedTuple

from p4enc.syntax.c_lexer import Effort
from p4enc.syntax.regions import LITERAL, regions_of
from p4enc.syntax.syntaxes import Syntax
from p4enc.targets.cpp.trails import BACKSLASH, MASK, mask_trails, unmask_doubled


class LuaTrail(NamedTuple):
    offset: int  # Of the 5C.
    ends_string: bool


def find_lua_trails(data: bytes, codec: str | None, syntax: Syntax) -> Iterator[LuaTrail]:
    """In order."""
    effort = Effort()
    intended, _ = unmask_doubled(data, mask_trails(data, codec, pages=(1252,)), effort)
    for kind, start, end in regions_of(intended, None, syntax, holding=b"") if intended is not data else ():
        effort.spend(2)
        offset = start
        while kind == LITERAL and data[start] in b"\"'" and (offset := intended.find(MASK, offset + 1, end)) > 0:
            if data[offset] == BACKSLASH:
                yield LuaTrail(offset, offset == end - 2)
            else:
                effort.spend(1)
