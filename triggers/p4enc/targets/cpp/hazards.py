"""Finds the bytes that are ASCII to one reader and half of a character to another, and which change the program.

Each is judged as if it were the only one.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from p4enc.syntax.c_lexer import (
    BLOCK_COMMENT,
    CODE,
    COMMENT_CLOSER,
    HEADER_DIRECTIVES,
    LINE_COMMENT,
    OUTLINE_DIRECTIVES,
    OUTLINE_PRAGMA,
    PROSE_DIRECTIVES,
    RAW_STRING,
    SPLICE,
    STEP,
    STRING,
    UNCLOSED,
    Token,
    lazy_pattern,
)
from p4enc.syntax.c_survey import WINDOW, Stretch
from p4enc.targets.cpp.code_pages import CLANG, GCC, LEADS_BY_PAGE, MSVC, has_bytewise_page
from p4enc.targets.cpp.source import CppSource
from p4enc.targets.trails import BACKSLASH, LEAD, MASK, PAIRED, unpaired
from p4enc.text.lines import line_before

TRAIL, HIDDEN_BYTE, HIDDEN_NEWLINE = "backslash-trail", "swallowed-byte", "swallowed-newline"

# What happens to the program.
LINE_LOST, CODE_LOST, COMMENT_COMPILED = "line lost", "code lost", "comment compiled"
LINES_JOINED, NEVER_ENDS, TEXT_CHANGED, FORMAT_BROKEN = "joined", "never ends", "changed", "format"
CODE_BROKEN, ONE_BACKSLASH_TOO_MANY = "code broken", "doubled"

_BLANKS_TO_LINE_END = lazy_pattern(rb"([ \t\f\v]*)\r?\n")
_LINE_FEED, _STAR, _PERCENT, _BRACKET = b"\n*%)"

# In what `unpaired` gives. Joining a blank line or a comment to a line loses nothing, whatever that line is.
_HIDDEN_LINE_FEED = rb"|\n(?![ \t\r]*(?:\n|//))"
_HIDDEN_ANYWHERE, _HIDDEN_AT_COMMENT_END = rb"""\x81(?:["'*\\%%)]%s)""", rb"\x81(?:\*(?=[/\\]|\Z)|\\%s)"
_TRAIL_ANYWHERE, _TRAIL_AT_COMMENT_END = rb"\xff", rb"\xff(?=[ \t\f\v\r]*(?:\n|\Z))"
_RUN_OF_LEADS = lazy_pattern(rb"[\x80-\xfe]*")


class Hazard(NamedTuple):
    rule: str
    offset: int  # Of the disputed byte.
    is_hidden: bool  # From these pages. If not, they see a backslash in half of a character.
    pages: tuple[int, ...]
    token: Token
    effect: str
    code: int | None  # Where the code that is lost, or wrongly compiled, begins.
    compilers: tuple[str, ...]  # Those that have the fault; MSVC has it on `pages`.


class _Harm(NamedTuple):
    effect: str
    code: int | None = None
    until: int | None = None  # How far the compiler's mistake reaches.
    only: tuple[str, ...] = (MSVC, GCC, CLANG)


def find_hazards(source: CppSource, is_wanted: Callable[[str], bool] = lambda _rule: True) -> Iterator[Hazard]:
    """In order."""
    if not source.disputing_pages:
        return
    judge = _Judge(source)
    for stretch in source.stretches():
        for offset, pages in _disputes(source, stretch):
            judge.lexer.skip_to(stretch.start)
            token = judge.lexer.token_at(offset - 1)
            if token.kind == UNCLOSED:
                return
            hazard = judge.hazard(offset, pages, token)
            if hazard and is_wanted(hazard.rule):
                yield hazard
            else:
                source.effort.spend(STEP)


class _Judge:
    def __init__(self, source: CppSource) -> None:
        self._source = source
        self._text = source.intended
        self.lexer = source.lexer()
        self._comment_reaches = -1  # The end of the last line that a comment took in without harm.

    def hazard(self, offset: int, pages: tuple[int, ...], token: Token) -> Hazard | None:
        source, harm = self._source, self._harm(offset, token)
        is_bytewise = has_bytewise_page(pages)
        compilers = tuple(name for name in harm.only if is_bytewise or name == MSVC) if harm else ()
        if not harm or not compilers or self._is_disabled(offset, token, harm):
            return None
        byte, is_trail = self._text[offset], source.is_trail(offset)
        if is_trail or offset in source.doubled or (byte == BACKSLASH and source.codec is None):
            rule = TRAIL
        else:
            rule = HIDDEN_NEWLINE if byte == _LINE_FEED else HIDDEN_BYTE
        return Hazard(rule, offset, not is_trail, pages, token, harm.effect, harm.code, compilers)

    def _is_disabled(self, offset: int, token: Token, harm: _Harm) -> bool:
        if token.kind == RAW_STRING and harm.effect == NEVER_ENDS:
            return False
        return self._source.disabled.covers(harm.code or offset, harm.until or offset)

    def _harm(self, offset: int, token: Token) -> _Harm | None:
        if token.kind == LINE_COMMENT:
            return self._in_line_comment(offset, token)
        if token.kind == BLOCK_COMMENT:
            return self._in_block_comment(offset, token)
        if token.kind == RAW_STRING:
            return self._in_raw_string(offset, token)
        directive = self.lexer.directive_at(offset - 1)
        if token.kind == CODE:
            return self._in_code(offset, directive)
        harm = self._in_literal(offset, token, directive)
        if directive not in PROSE_DIRECTIVES:
            return harm
        # MSVC lexes these lines, though it ignores what they say.
        is_fatal = harm and harm.effect == NEVER_ENDS and directive in OUTLINE_DIRECTIVES
        return _Harm(NEVER_ENDS, only=(MSVC,)) if is_fatal else None

    def _splicers(self, offset: int) -> tuple[str, ...]:
        """The compilers that join the next line to this one. MSVC does not if blanks follow the backslash."""
        is_spaced = self._text[offset] != _LINE_FEED and not self._text.startswith((b"\n", b"\r\n"), offset + 1)
        return (GCC, CLANG) if is_spaced else (MSVC, GCC, CLANG)

    def _line_feed_lost(self, offset: int) -> int | None:
        """The line feed that the compiler misses, because it is hidden or spliced away."""
        if self._source.is_trail(offset):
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
        return (
            None if code is None else _Harm(effect, code, max(code, token.end, compilers_end), self._splicers(offset))
        )

    def _in_block_comment(self, offset: int, token: Token) -> _Harm | None:
        if self._text[offset] != _STAR or not COMMENT_CLOSER.match(self._text, offset):
            return None
        compilers_end = self.lexer.comment_end(token.end)
        if compilers_end is None:
            return _Harm(NEVER_ENDS, None, len(self._text))
        code = self.lexer.first_code_between(token.end, compilers_end)
        while (
            code is not None and (block_end := self._source.disabled.end_of_block(code)) and block_end <= compilers_end
        ):
            code = self.lexer.first_code_between(block_end, compilers_end)
        if code is not None:
            return _Harm(CODE_LOST, code, max(code, compilers_end))
        # Only comments are lost, but with them a line end, and directives depend on those.
        code = self.lexer.code_on_line(compilers_end)
        if code is None or self.lexer.code_on_line(token.end) == code:
            return None
        code_before = line_before(self._text, token.start).strip()
        if self.lexer.directive_at(token.start) or (code_before and self._text.startswith(b"#", code)):
            return _Harm(LINES_JOINED, code, code)
        return None

    def _in_raw_string(self, offset: int, token: Token) -> _Harm | None:
        if self._text[offset] == _PERCENT:
            return _Harm(FORMAT_BROKEN)
        blanks = _BLANKS_TO_LINE_END.match(self._text, offset + 1)
        if self._source.is_trail(offset) and blanks and blanks[1] not in (b"", b" "):
            # gcc splices first, and in undoing that puts back a single space.
            return _Harm(TEXT_CHANGED, only=(GCC,))
        opener_length = self._text.index(b"(", token.start) + 1 - token.start
        return _Harm(NEVER_ENDS) if offset == token.end - opener_length else None

    def _in_literal(self, offset: int, token: Token, directive: bytes) -> _Harm | None:
        if offset == token.end - 1:
            return _Harm(NEVER_ENDS)
        if directive in HEADER_DIRECTIVES:
            return None  # A header's name has no escapes.
        if offset in self._source.doubled:
            return _Harm(ONE_BACKSLASH_TOO_MANY)
        if self._source.is_trail(offset):
            return _Harm(NEVER_ENDS if offset == token.end - 2 else TEXT_CHANGED)
        if self._text[offset] == BACKSLASH:
            return _Harm(TEXT_CHANGED)
        return _Harm(FORMAT_BROKEN) if self._text[offset] == _PERCENT and token.kind == STRING else None

    def _in_code(self, offset: int, directive: bytes) -> _Harm | None:
        line_feed = self._line_feed_lost(offset)
        if line_feed == self._comment_reaches:
            return self._in_line_comment(offset, Token(LINE_COMMENT, offset, line_feed))
        if line_feed is not None and (code := self.lexer.code_on_line(line_feed + 1)) is not None:
            if directive in PROSE_DIRECTIVES and OUTLINE_PRAGMA.match(self._text, code):
                is_fatal = directive in OUTLINE_DIRECTIVES and MSVC in self._splicers(offset)  # At its second `#`.
                return _Harm(LINES_JOINED, code, code, (MSVC,)) if is_fatal else None
            return _Harm(LINES_JOINED, code, code, self._splicers(offset))
        if directive in PROSE_DIRECTIVES:
            splice = SPLICE.match(self._text, offset)
            code = self.lexer.code_on_line(splice.end()) if splice else None
            return None if code is None else _Harm(COMMENT_COMPILED, code, code)
        if directive in HEADER_DIRECTIVES or self._text[offset] in (_LINE_FEED, _BRACKET):
            return None
        return _Harm(CODE_BROKEN)


def _disputes(source: CppSource, stretch: Stretch) -> Iterator[tuple[int, tuple[int, ...]]]:
    """In order, the bytes that may matter, each with the code pages that read it otherwise."""
    groups = _pages_by_leads(source.disputing_pages)
    outside = stretch.wide_literals + stretch.other_literals + stretch.code
    # With nothing in dispute outside them, only the ends of comments can matter.
    is_anywhere = any(any(_disputed(source, outside, leads, True)) for leads in groups) if outside else False
    if not is_anywhere and not any(any(_disputed(source, stretch.comments, leads, False)) for leads in groups):
        return
    start = stretch.start
    while start < stretch.end:
        # A window ends with a byte that is no lead, so that the next starts with a character.
        end = _RUN_OF_LEADS.match(source.intended, min(start + WINDOW, stretch.end), stretch.end).end() + 1  # type: ignore[union-attr]
        window, pages_by_offset = source.intended[start:end], dict[int, tuple[int, ...]]()
        for leads, pages in groups.items():
            for found in _disputed(source, window, leads, is_anywhere):
                pages_by_offset[found.end()] = pages_by_offset.get(found.end(), ()) + pages
        source.effort.spend(len(pages_by_offset))
        for past, pages in sorted(pages_by_offset.items()):
            offset = start + past - 1
            if source.intended[offset] != MASK or source.is_trail(offset):
                yield offset, pages
        start = end


def _disputed(source: CppSource, text: bytes, leads: bytes, is_anywhere: bool) -> Iterator[re.Match[bytes]]:
    """Each match ends with the disputed byte."""
    hidden = _HIDDEN_ANYWHERE if is_anywhere else _HIDDEN_AT_COMMENT_END
    trail = _TRAIL_ANYWHERE if is_anywhere else _TRAIL_AT_COMMENT_END
    if leads:
        text = unpaired(text, leads)
        yield from re.finditer(hidden % (_HIDDEN_LINE_FEED if source.has_lf else b""), text)
    if source.intended is not source.data and MASK in text:
        yield from re.finditer(trail, text.replace(LEAD + b"\xff", PAIRED + PAIRED) if leads else text)


@cache
def _pages_by_leads(pages: tuple[int, ...]) -> dict[bytes, tuple[int, ...]]:
    leads = [LEADS_BY_PAGE.get(page, b"") for page in pages]
    return {key: tuple(page for page, its in zip(pages, leads, strict=True) if its == key) for key in leads}
