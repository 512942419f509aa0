"""Sorts the non-ASCII text of C-family source into comments, literals and code, with no Python step per token.

A stretch's extracts can then be tested in bulk, and its tokens need visiting only if that test fails.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from p4enc.syntax.c_lexer import (
    CHARACTER,
    CODE,
    COMMENTS,
    LITERAL_BODY,
    PLAIN_BLOCK_COMMENT,
    REST_OF_LINE,
    STEP,
    STRING,
    UNCLOSED,
    Effort,
    Lexer,
    Token,
)

WINDOW = 1 << 15  # `re` keeps memory for each turn of a group, so it sees no more than this at once.

_ASCII_CODE = rb"[\x00-!#-&(-.0-\x7f]*"
_OPENS = {ord('"'): rb'"(?<!R")', ord("'"): rb"'(?:(?<![\w.]')|(?<=[^\w.][LuU]'))"}
_ASCII_LITERAL = rb"%s[^\n\\%c\x80-\xff]*(?:\\[!-~][^\n\\%c\x80-\xff]*)*%c"
# A comment is dull if it ends in ASCII, or if joining the next line to it would lose nothing.
_DULL_TOKENS = (
    rb"//[^\n]*\n(?:(?<![\x80-\xff\\ \t\f\v]\n)(?<![\xff\\ \t\f\v\r]\r\n)|(?<=[\x80-\xff]\n)(?=[ \t\r]*(?:\n|//)))",
    PLAIN_BLOCK_COMMENT + rb"(?<![\x80-\xff]\*/)",
    rb"/(?=[^/*\\])",
    *(_ASCII_LITERAL % (opens, quote, quote, quote) for quote, opens in _OPENS.items()),
    rb"'(?<=[0-9a-fA-F]')(?<!u8')(?=[0-9a-fA-F][^'])",  # A digit separator.
)
_LITERAL = b"|".join(b"%s%s%c" % (opens, LITERAL_BODY[quote], quote) for quote, opens in _OPENS.items())
# These bytes are never half of a character or part of a name, so code may be cut before one.
_CODE = rb"[\x80-\xff][^/\"']*(?=[\x00-#%-/:-?])"
_DULL = rb"%s(?:(?:%s)%s)*" % (_ASCII_CODE, b"|".join(_DULL_TOKENS), _ASCII_CODE)
_GROUPS = (
    rb"//%s\n|%s" % (REST_OF_LINE, PLAIN_BLOCK_COMMENT),
    rb'(?:(?<=\W[LuU])|(?<=\WTEXT\()|(?<=\W_T\())"%s"' % LITERAL_BODY[ord('"')],
    _LITERAL,
    _CODE,
    rb"(?s:.+)",  # From a token that needs the lexer, or that the window cuts.
)
_COMMENT, _WIDE, _OTHER_LITERAL, _IN_CODE, _REST = range(1, 6)
_NEXT = re.compile(rb"(?s:(?=.))%s(?:(%s))?" % (_DULL, b")|(".join(_GROUPS)))
_UNCUT_CODE = re.compile(rb"[\x80-\xff][^/\"'\n]*")


class Stretch(NamedTuple):
    """Whole tokens. Each extract joins those of one kind that have non-ASCII text, and maybe some that have none."""

    start: int
    end: int
    comments: bytes  # Only those that end in non-ASCII text, or have it before a backslash at the end of a line.
    wide_literals: bytes  # Those that are wide by what stands just before them.
    other_literals: bytes
    code: bytes  # Each piece starts at a non-ASCII byte, and is followed here by a quote.


def stretches(text: bytes, start: int, effort: Effort) -> Iterator[Stretch]:
    lexer = Lexer(text, effort)
    while start < len(text):
        limit, end, rows = min(start + WINDOW, len(text)), start, []
        while end < limit:
            rows += _NEXT.findall(text, end, limit)
            end = limit - len(rows[-1][-1])
            if end > start + WINDOW // 2 and limit < len(text):
                break  # The window has probably cut a token.
            if end < limit:
                effort.spend(STEP)
                token = _closer_look(lexer, end)
                rows[-1], end = _row(token.kind, text[end : token.end + (token.is_comment)]), token.end
        effort.spend(len(rows) // 4)
        comments, wide, other, code, _ = zip(*rows, strict=True)
        yield Stretch(start, end, _joined(comments, b"."), _joined(wide, b""), _joined(other, b""), _joined(code, b'"'))
        start = end


def tokens_outside_comments(lexer: Lexer, stretch: Stretch) -> Iterator[Token]:
    """The literals and pieces of code that the stretch's extracts hold, and maybe some more."""
    text, offset = lexer.text, stretch.start
    while found := _NEXT.match(text, offset, stretch.start + WINDOW):
        group, offset = found.lastindex, found.end()
        if group and found.start(group) >= stretch.end:
            return
        if group == _REST:
            token = _closer_look(lexer, found.start(group))
            offset = token.end
            if token.kind not in (*COMMENTS, UNCLOSED) and not text[token.start : offset].isascii():
                yield token
        elif group and group != _COMMENT:
            start = found.start(group)
            yield Token(CODE if group == _IN_CODE else STRING if text[start] == ord('"') else CHARACTER, start, offset)


def _closer_look(lexer: Lexer, start: int) -> Token:
    code = _UNCUT_CODE.match(lexer.text, start)
    return Token(CODE, *code.span()) if code else lexer.token_from(start)


def _row(kind: str, token: bytes) -> tuple[bytes, ...]:
    group = _COMMENT if kind in COMMENTS else _IN_CODE if kind == CODE else _OTHER_LITERAL
    is_dull = kind == UNCLOSED or token.isascii()
    return tuple(b"" if is_dull or column != group else token for column in range(1, 6))


def _joined(pieces: tuple[bytes, ...], after_each: bytes) -> bytes:
    joined = after_each.join(filter(None, pieces)) if any(pieces) else b""
    return b"" if joined.isascii() else joined + after_each
