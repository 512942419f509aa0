"""Finds the comments and literals of a file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from p4enc.syntax.syntaxes import Syntax
from p4enc.text.encodings import LEADS_BY_CODEC, UTF8_BOM
from p4enc.text.lines import join_pieces, line_before, pieces_of

COMMENT, LITERAL = "comment", "literal"


class Region(NamedTuple):
    kind: str
    start: int
    end: int


class Regions:
    """Looks no further into a file than it is asked to."""

    def __init__(self, data: bytes, codec: str | None, syntax: Syntax) -> None:
        self._search = regions_of(data, codec, syntax)
        self._found: list[Region] = []

    def at(self, offset: int) -> Region | None:
        found = self._found
        while (not found or found[-1].end <= offset) and (region := next(self._search, None)):
            found.append(region)
        index = bisect_right(found, offset, key=lambda region: region.start) - 1
        return found[index] if index >= 0 and offset < found[index].end else None


def regions_of(data: bytes, codec: str | None, syntax: Syntax, holding: bytes = rb"[\x80-\xff]") -> Iterator[Region]:
    """Those with a match for `holding`, in order. Whatever is in none of them is code or data."""
    if not syntax.is_proved_by(data):
        return
    data = _without_ascii_trails(data, codec)
    if data.startswith(UTF8_BOM):
        data = b"   " + data[3:]
    wanted = re.compile(holding)
    data_start = re.search(syntax.data_from, data, re.MULTILINE) if syntax.data_from else None
    for region in _lexed(data, wanted) if syntax.is_c_family else _matched(data, syntax, wanted):
        if not data_start or region.start < data_start.start() or _is_whole_line_comment(data, region):
            yield region


def _lexed(data: bytes, wanted: re.Pattern[bytes]) -> Iterator[Region]:
    from p4enc.syntax.c_lexer import CODE, UNCLOSED, Lexer

    lexer, opener, offset = Lexer(data), re.compile(rb"/[/*\\]|[\"']"), 0
    while found := wanted.search(data, offset):
        token = lexer.token_at(found.start())
        if token.kind not in (CODE, UNCLOSED):
            yield Region(COMMENT if token.is_comment else LITERAL, token.start, token.end)
        # No comment or literal begins before the next opener, which a line splice may part.
        following = token.kind == CODE and opener.search(data, token.end)
        offset = following.start() if following else len(data) if following is None else token.end


def _matched(data: bytes, syntax: Syntax, wanted: re.Pattern[bytes]) -> Iterator[Region]:
    kinds = {COMMENT: syntax.comments, LITERAL: syntax.literals}
    pattern = b"|".join(b"(?P<%s>%s)" % (kind.encode(), part) for kind, part in kinds.items() if part)
    for match in re.finditer(pattern, data, re.DOTALL | re.MULTILINE) if pattern else ():
        if wanted.search(match[0]):
            yield Region(match.lastgroup or "", *match.span())


def _is_whole_line_comment(data: bytes, region: Region) -> bool:
    return data.startswith(b"//", region.start) and not line_before(data, region.start).strip()


def _without_ascii_trails(data: bytes, codec: str | None) -> bytes:
    """The same number of bytes, of which none is both ASCII and the second half of a character."""
    if not (leads := LEADS_BY_CODEC.get(codec or "")):
        return data
    runs = re.compile(rb"(?:[%s][\x40-\xfe]){1,500}" % leads)
    # In pieces, because `sub` holds an object for each match.
    return join_pieces(runs.sub(lambda run: b"\x80" * len(run[0]), piece) for piece in pieces_of(data))
