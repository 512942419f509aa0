"""Decides which disputed bytes change the program. Each is judged as if it were the only one."""

import re
from functools import cached_property
from typing import NamedTuple

from p4enc.syntax.c_lexer import (
    BLOCK_COMMENT,
    CODE,
    COMMENT_CLOSER,
    LINE_COMMENT,
    OUTLINE_PRAGMA,
    RAW_STRING,
    SPLICE,
    STRING,
    UNCLOSED,
    Lexer,
    Token,
)
from p4enc.targets.cpp.disabled import DisabledCode
from p4enc.targets.cpp.pairing import BACKSLASH, Disputes

TRAIL, HIDDEN_BYTE, HIDDEN_NEWLINE = "backslash-trail", "swallowed-byte", "swallowed-newline"

# What happens to the program.
LINE_LOST, CODE_LOST, COMMENT_COMPILED = "line lost", "code lost", "comment compiled"
LINES_JOINED, NEVER_ENDS, TEXT_CHANGED, FORMAT_BROKEN = "joined", "never ends", "changed", "format"
CODE_BROKEN, ONE_BACKSLASH_TOO_MANY = "code broken", "doubled"

_PROSE_DIRECTIVES = (b"#error", b"#warning", b"#pragma region", b"#pragma endregion", b"#pragma mark")
_HEADER_DIRECTIVES = (b"#include", b"#include_next", b"#import")
# Joining a line to these loses nothing in any context, so the lexer need not come this far.
_NOTHING_TO_LOSE = re.compile(rb"\n[ \t\r]*(?:\n|//|\Z)")
_BLANKS_TO_LINE_END = re.compile(rb"([ \t\f\v]*)\r?\n")
_LINE_FEED, _STAR, _PERCENT, _BRACKET = b"\n*%)"


class Hazard(NamedTuple):
    rule: str
    offset: int  # Of the disputed byte.
    is_hidden: bool  # From these pages. If not, they see a backslash in half of a character.
    pages: tuple[int, ...]
    token: Token
    effect: str
    code: int | None  # Where the code that is lost, or wrongly compiled, begins.


class _Harm(NamedTuple):
    effect: str
    code: int | None = None
    until: int | None = None  # How far the compiler's mistake reaches.


def find_hazards(disputes: Disputes, is_encoding_known: bool) -> list[Hazard]:
    if not disputes.pages_by_offset:
        return []
    judge, hazards = _Judge(disputes), []
    for offset in sorted(disputes.pages_by_offset):
        if _NOTHING_TO_LOSE.match(disputes.intended, offset):
            continue
        token = judge.lexer.token_at(offset - 1)
        if token.kind == UNCLOSED:
            break
        harm = judge.harm(offset, token)
        if harm is None or judge.is_disabled(offset, token, harm):
            continue
        byte = disputes.intended[offset]
        if offset in disputes.trails or offset in disputes.doubled or (byte == BACKSLASH and not is_encoding_known):
            rule = TRAIL
        else:
            rule = HIDDEN_NEWLINE if byte == _LINE_FEED else HIDDEN_BYTE
        hazards.append(
            Hazard(
                rule,
                offset,
                offset not in disputes.trails,
                disputes.pages_by_offset[offset],
                token,
                harm.effect,
                harm.code,
            )
        )
    return hazards


class _Judge:
    def __init__(self, disputes: Disputes) -> None:
        self._disputes = disputes
        self._text = disputes.intended
        self.lexer = Lexer(self._text)
        self._comment_reaches = -1  # The end of the last line that a comment took in without harm.

    @cached_property
    def _disabled(self) -> DisabledCode:
        return DisabledCode(self._text)

    def is_disabled(self, offset: int, token: Token, harm: _Harm) -> bool:
        if token.kind == RAW_STRING and harm.effect == NEVER_ENDS:
            return False
        return self._disabled.covers(harm.code or offset, harm.until or offset)

    def harm(self, offset: int, token: Token) -> _Harm | None:
        if token.kind == LINE_COMMENT:
            return self._in_line_comment(offset, token)
        if token.kind == BLOCK_COMMENT:
            return self._in_block_comment(offset, token)
        if token.kind == RAW_STRING:
            return self._in_raw_string(offset, token)
        directive = self.lexer.directive_at(offset - 1)
        if token.kind == CODE:
            return self._in_code(offset, directive)
        return None if directive in _PROSE_DIRECTIVES else self._in_literal(offset, token, directive)

    def _line_feed_lost(self, offset: int) -> int | None:
        """The line feed that the compiler misses, because it is hidden or spliced away."""
        if offset in self._disputes.trails:
            blanks = _BLANKS_TO_LINE_END.match(self._text, offset + 1)
            return blanks.end() - 1 if blanks else None
        return offset if self._text[offset] == _LINE_FEED else None

    def _in_line_comment(self, offset: int, token: Token) -> _Harm | None:
        if self._line_feed_lost(offset) is not None:
            effect, compilers_end = LINE_LOST, self.lexer.line_end(token.end + 1)
        elif splice := SPLICE.match(self._text, offset):
            effect, compilers_end = COMMENT_COMPILED, splice.end() - 1
        else:
            return None
        code = self.lexer.first_code_between(token.end, compilers_end)
        if code is None and effect == LINE_LOST:
            self._comment_reaches = compilers_end
        return None if code is None else _Harm(effect, code, max(code, token.end, compilers_end))

    def _in_block_comment(self, offset: int, token: Token) -> _Harm | None:
        if self._text[offset] != _STAR or not COMMENT_CLOSER.match(self._text, offset):
            return None
        compilers_end = self.lexer.comment_end(token.end)
        if compilers_end is None:
            return _Harm(NEVER_ENDS, None, len(self._text))
        code = self.lexer.first_code_between(token.end, compilers_end)
        while code is not None and (block_end := self._disabled.end_of_block(code)) and block_end <= compilers_end:
            code = self.lexer.first_code_between(block_end, compilers_end)
        if code is not None:
            return _Harm(CODE_LOST, code, max(code, compilers_end))
        # Only comments are lost, but with them a line end, and directives depend on those.
        code = self.lexer.code_on_line(compilers_end)
        if code is None or self.lexer.code_on_line(token.end) == code:
            return None
        code_before = self._text[self._text.rfind(b"\n", 0, token.start) + 1 : token.start].strip()
        if self.lexer.directive_at(token.start) or (code_before and self._text.startswith(b"#", code)):
            return _Harm(LINES_JOINED, code, code)
        return None

    def _in_raw_string(self, offset: int, token: Token) -> _Harm | None:
        if self._text[offset] == _PERCENT:
            return _Harm(FORMAT_BROKEN)
        blanks = _BLANKS_TO_LINE_END.match(self._text, offset + 1)
        if offset in self._disputes.trails and blanks and blanks[1] not in (b"", b" "):
            return _Harm(TEXT_CHANGED)  # gcc splices first, and in undoing that puts back a single space.
        opener_length = self._text.index(b"(", token.start) + 1 - token.start
        return _Harm(NEVER_ENDS) if offset == token.end - opener_length else None

    def _in_literal(self, offset: int, token: Token, directive: bytes) -> _Harm | None:
        if offset == token.end - 1:
            return _Harm(NEVER_ENDS)
        if directive in _HEADER_DIRECTIVES:
            return None  # A header's name has no escapes.
        if offset in self._disputes.doubled:
            return _Harm(ONE_BACKSLASH_TOO_MANY)
        if offset in self._disputes.trails:
            return _Harm(NEVER_ENDS if offset == token.end - 2 else TEXT_CHANGED)
        if self._text[offset] == BACKSLASH:
            return _Harm(TEXT_CHANGED)
        return _Harm(FORMAT_BROKEN) if self._text[offset] == _PERCENT and token.kind == STRING else None

    def _in_code(self, offset: int, directive: bytes) -> _Harm | None:
        line_feed = self._line_feed_lost(offset)
        if line_feed == self._comment_reaches:
            return self._in_line_comment(offset, Token(LINE_COMMENT, offset, line_feed))
        if line_feed is not None and (code := self.lexer.code_on_line(line_feed + 1)) is not None:
            is_prose = directive in _PROSE_DIRECTIVES and OUTLINE_PRAGMA.match(self._text, code)
            return None if is_prose else _Harm(LINES_JOINED, code, code)
        if directive in _PROSE_DIRECTIVES:
            splice = SPLICE.match(self._text, offset)
            code = self.lexer.code_on_line(splice.end()) if splice else None
            return None if code is None else _Harm(COMMENT_COMPILED, code, code)
        if directive in _HEADER_DIRECTIVES or self._text[offset] in (_LINE_FEED, _BRACKET):
            return None
        return _Harm(CODE_BROKEN)
