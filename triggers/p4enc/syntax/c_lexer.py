"""Finds the comments and literals of C-family source whose lines end in LF or CRLF."""

import re
from functools import cached_property
from typing import Any, NamedTuple, cast

from p4enc.model.errors import CouldNotCheck
from p4enc.model.limits import MAX_CLOSE_LOOKS

STEP = 8  # What a close look at one place costs. A unit is about a microsecond.

CODE, LINE_COMMENT, BLOCK_COMMENT = "code", "line comment", "block comment"
STRING, CHARACTER, RAW_STRING = "string", "character literal", "raw string"
UNCLOSED = "unclosed"  # A comment or raw string that never ends. No compiler takes such a file.
COMMENTS = (LINE_COMMENT, BLOCK_COMMENT)

OUTLINE_DIRECTIVES = (b"#pragma region", b"#pragma endregion", b"#pragma mark")
PROSE_DIRECTIVES = (b"#error", b"#warning", *OUTLINE_DIRECTIVES)
HEADER_DIRECTIVES = (b"#include", b"#include_next", b"#import")

# gcc and clang splice lines even when blanks follow the backslash, and C++23 requires it.
_SPLICE = rb"\\[ \t\f\v\r]*\n"
_BACKSLASH = rb"\\(?![ \t\f\v\r]*\n)"
# Every repeated group is bounded, because `re` keeps memory for each turn. Callers match again.
_SPLICES = rb"(?:%s){0,500}" % _SPLICE
REST_OF_LINE = rb"[^\n\\]*(?:(?:%s|%s)[^\n\\]*){0,500}" % (_SPLICE, _BACKSLASH)
_ESCAPE = rb"(?:%s|%s%s(?:[^\n\\]|%s))" % (_SPLICE, _BACKSLASH, _SPLICES, _BACKSLASH)
LITERAL_BODY = {quote: rb"[^\n\\%c]*(?:%s[^\n\\%c]*){0,500}" % (quote, _ESCAPE, quote) for quote in b"\"'"}
PLAIN_BLOCK_COMMENT = rb"/\*[^*]*\*\**(?:[^/*\\][^*]*\*\**){0,500}/"
_LONGEST_NUMBER = 70  # 64 binary digits and a prefix.
_CODE = rb"[^/\"']*"


class _LazyPattern:
    def __init__(self, pattern: bytes) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(re.compile(self.pattern), name)
        setattr(self, name, attribute)
        return attribute


def lazy_pattern(pattern: bytes) -> re.Pattern[bytes]:
    """Compiled at its first use. A sound file needs few of the patterns, and all of them take about 3 ms."""
    return cast("re.Pattern[bytes]", _LazyPattern(pattern))


SPLICE = lazy_pattern(_SPLICE)
_LITERAL_BODIES = {quote: lazy_pattern(body) for quote, body in LITERAL_BODY.items()}
_COMMENT_OPENER = lazy_pattern(rb"/%s([/*])" % _SPLICES)
COMMENT_CLOSER = lazy_pattern(rb"\*%s/" % _SPLICES)
_SPLIT_OPENER = lazy_pattern(rb"/%s" % _SPLICE)
_RAW_OPENER = lazy_pattern(rb'"([^ ()\\\t\r\n\f\v]{0,16})\(')
_RAW_OPENER_AFTER_R = lazy_pattern(b"R" + _RAW_OPENER.pattern)
_RAW_PREFIX = lazy_pattern(rb"(?<![\w$\x80-\xff])(?:u8|[uUL])?R\Z")
_NUMBER_SO_FAR = lazy_pattern(rb"(?<![\w$\x80-\xff])[0-9][\w.]*\Z")
_REST_OF_NUMBER = lazy_pattern(rb"(?:'\w[\w.]*){1,500}")
_BLANKS = lazy_pattern(rb"[ \t\f\v\r]*(?:%s[ \t\f\v\r]*){0,500}" % _SPLICE)
_WHITE_SPACE = lazy_pattern(rb"\s*(?:%s\s*){0,500}" % _SPLICE)
_DIRECTIVE = lazy_pattern(rb"(?:\xef\xbb\xbf)?[ \t]*(?:/\*[^*\n]*\*/[ \t]*)?#[ \t]*(pragma[ \t]+\w+|\w*)")
# These lines are for editors, so losing one changes nothing.
OUTLINE_PRAGMA = lazy_pattern(
    rb"#[ \t]*pragma[ \t]+(?:region|endregion|mark)\b(?![^\n]{0,300}/\*)[^\n\\]{0,300}(?=\n|\Z)"
)

# Passes whole tokens inside `re`, and stops before any that needs a closer look.
_WHOLE_TOKENS = lazy_pattern(
    rb"%s(?:(?://%s\n|%s|/(?![/*\\])|(?<!R)\"%s\"|(?<![\w.])'%s')%s){0,500}"
    % (_CODE, REST_OF_LINE, PLAIN_BLOCK_COMMENT, LITERAL_BODY[ord('"')], LITERAL_BODY[ord("'")], _CODE)
)


class Effort:
    """Caps the work that Python does for one file. It counts no time, so every machine gives the same verdict."""

    def __init__(self) -> None:
        self._left = MAX_CLOSE_LOOKS * STEP

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise CouldNotCheck(
                f"it has too many places that need a close look (the limit is about {MAX_CLOSE_LOOKS:,}). "
                "Split it, or have the policy skip it"
            )


class Token(NamedTuple):
    kind: str
    start: int
    end: int  # A line comment ends before its line feed.

    @property
    def is_comment(self) -> bool:
        return self.kind in COMMENTS

    @property
    def takes_escapes(self) -> bool:
        """Whether it is a literal, and not a raw one."""
        return self.kind in (STRING, CHARACTER)


class Lexer:
    _token = Token(CODE, 0, 0)
    # Remembered answers keep the work linear when many questions share one long line or comment.
    _known_line = (0, -1)
    _known_closer: tuple[int, int, int | None] = (0, -1, None)
    _known_comments: tuple[int, int, int | None] = (0, -1, None)
    _known_directive = (0, -1, b"")

    def __init__(self, text: bytes, effort: Effort | None = None) -> None:
        self.text = text
        self._effort = effort or Effort()

    @cached_property
    def _has_other_long_tokens(self) -> bool:
        return bool(_RAW_OPENER_AFTER_R.search(self.text) or _SPLIT_OPENER.search(self.text))

    def skip_to(self, start: int) -> None:
        """Saves lexing all before a place that is known to lie outside comments and literals."""
        if self._token.end < start:
            self._token = Token(CODE, start, start)

    def token_at(self, offset: int) -> Token:
        """The token that holds this byte. Offsets must not go down from call to call."""
        token = self._token
        start = self._nearest_start(token.end, offset) if token.end <= offset else 0
        while token.end <= offset:
            token = self.token_from(_WHOLE_TOKENS.match(self.text, start, offset).end())  # type: ignore[union-attr]
            start = token.end
            self._effort.spend(STEP if start <= offset else 0)
        self._token = token
        return token

    def _nearest_start(self, known: int, offset: int) -> int:
        """The start of this byte's line if no token can reach across it, which saves lexing all before."""
        text = self.text
        line_feed = text.rfind(b"\n", known, offset)
        if line_feed < 0 or self._has_other_long_tokens or self._is_spliced(line_feed):
            return known
        opener = text.rfind(b"/*", known, line_feed)
        return known if opener >= 0 and text.find(b"*/", opener + 2, line_feed) < 0 else line_feed + 1

    def _is_spliced(self, line_feed: int) -> bool:
        if not line_feed or self.text[line_feed - 1] not in b"\\ \t\f\v\r":
            return False
        return self.text[self.text.rfind(b"\n", 0, line_feed) + 1 : line_feed].rstrip().endswith(b"\\")

    def token_from(self, start: int) -> Token:
        """The token that starts here, outside any comment or literal."""
        text = self.text
        if opener := _COMMENT_OPENER.match(text, start):
            if opener[1] == b"/":
                return Token(LINE_COMMENT, start, self.line_end(opener.end()))
            end = self.comment_end(opener.end())
            return Token(UNCLOSED, start, len(text)) if end is None else Token(BLOCK_COMMENT, start, end)
        quote = text[start]
        if quote not in _LITERAL_BODIES:
            return Token(CODE, start, start + 1)
        if quote == ord("'"):
            digits = _REST_OF_NUMBER.match(text, start)
            if digits and _NUMBER_SO_FAR.search(text, max(0, start - _LONGEST_NUMBER), start):
                return Token(CODE, start, digits.end())
        elif _RAW_PREFIX.search(text, max(0, start - 3), start) and (raw := _RAW_OPENER.match(text, start)):
            closer = text.find(b')%s"' % raw[1], raw.end())
            return Token(UNCLOSED, start, len(text)) if closer < 0 else Token(RAW_STRING, start, closer + len(raw[0]))
        end = self._run(_LITERAL_BODIES[quote], start + 1)
        if text[end : end + 1] != text[start : start + 1]:
            # An apostrophe in `#error` or `#if 0` prose: compilers pass over the rest of the line.
            return Token(CODE, start, self.line_end(end))
        return Token(STRING if quote == ord('"') else CHARACTER, start, end + 1)

    def line_end(self, offset: int) -> int:
        """The first line feed from here on that is not spliced away."""
        if not self._known_line[0] <= offset <= self._known_line[1]:
            end = self.text.find(b"\n", offset)
            while end >= 0 and self._is_spliced(end):
                self._effort.spend(1)
                end = self.text.find(b"\n", end + 1)
            self._known_line = (offset, len(self.text) if end < 0 else end)
        return self._known_line[1]

    def comment_end(self, offset: int) -> int | None:
        """Just past the next `*/`."""
        if not self._known_closer[0] <= offset <= self._known_closer[1]:
            closer = COMMENT_CLOSER.search(self.text, offset)
            self._known_closer = (offset, *closer.span()) if closer else (offset, len(self.text), None)
        return self._known_closer[2]

    def directive_at(self, offset: int) -> bytes:
        """The directive on this byte's line, such as `#define` or `#pragma region`; empty if there is none."""
        if not self._known_directive[0] <= offset <= self._known_directive[1]:
            start = self.text.rfind(b"\n", 0, offset) + 1
            while start and self._is_spliced(start - 1):
                self._effort.spend(1)
                start = self.text.rfind(b"\n", 0, start - 1) + 1
            directive = _DIRECTIVE.match(self.text, start)
            name = b"#" + b" ".join(directive[1].split()) if directive else b""
            self._known_directive = (start, self.line_end(offset), name)
        return self._known_directive[2]

    def code_on_line(self, offset: int) -> int | None:
        """The first code from here to the end of the line. A block comment does not end a line."""
        start, end, code = self._known_comments
        if start <= offset <= end:
            return code
        start = end = offset
        while (token := self._comment_from(offset := self._run(_BLANKS, end))) and token.kind == BLOCK_COMMENT:
            end = token.end
        is_code = not token and self.text[offset : offset + 1] not in (b"", b"\n")
        self._known_comments = (start, end, offset if is_code else None)
        return self._known_comments[2]

    def first_code_between(self, one: int, other: int) -> int | None:
        """Two readings leave a comment at different places: the first code that only one of them sees."""
        while True:
            if one > other:
                one, other = other, one
            one = self._run(_WHITE_SPACE, one)
            if one >= other:
                return None
            if token := self._comment_from(one):
                one = token.end
            elif outline := OUTLINE_PRAGMA.match(self.text, one):
                self._effort.spend(STEP)
                one = outline.end()
            else:
                return one

    def _comment_from(self, start: int) -> Token | None:
        if not self.text.startswith(b"/", start) or (token := self.token_from(start)).kind not in COMMENTS:
            return None
        self._effort.spend(STEP)
        return token

    def _run(self, pattern: re.Pattern[bytes], offset: int) -> int:
        """Past all that a pattern takes, which may be nothing."""
        while True:
            end = pattern.match(self.text, offset).end()  # type: ignore[union-attr]
            # A bounded pattern that gave up early always stops at a backslash.
            if end == offset or not self.text.startswith(b"\\", end):
                return end
            offset = end
