"""Finds the literals that MSVC compiles to other text than was written.

MSVC converts the source from its code page, and each narrow literal back to that page.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from p4enc.syntax.c_lexer import CODE, HEADER_DIRECTIVES, PROSE_DIRECTIVES, STEP, Lexer, Token, lazy_pattern
from p4enc.syntax.c_survey import Stretch, tokens_outside_comments
from p4enc.targets.cpp.code_pages import CODEC_BY_PAGE, LEADS_BY_PAGE, UTF8_PAGE
from p4enc.targets.cpp.source import CppSource
from p4enc.targets.trails import unpaired
from p4enc.text.encodings import ASCII_BYTES, is_valid
from p4enc.text.lines import line_before

MISREAD = "misread"  # A Unicode literal in a file that is not in the page: mojibake.
BYTES_CHANGED = "bytes changed"  # A narrow literal whose bytes do not survive the two conversions.
UNPREFIXED = "unprefixed"  # Part of a wide literal has no prefix, so even with a BOM it is made narrow first.
NOT_IN_PAGE = "not in page"  # A narrow literal in a file with a BOM gets `?`, unless some macro makes it wide.

NARROW, WIDE, JOINED_TO_WIDE = "narrow", "wide", "joined to a wide string"

_NOT_COMPILED = (*PROSE_DIRECTIVES, *HEADER_DIRECTIVES, b"#line")
_REACH = 500  # Bytes searched for a wide part of the same literal.
_GAP_AFTER = rb"(?:\s|\\\r?\n|/\*[^*]*\*/|//[^\n]*\n)*"
_GAP_BEFORE = rb'(?:\n[^\n"/]*//|\s|(?<=\n)\\|(?<=\n\r)\\|/\*[^*]*\*/)*'
# Adjacent strings are one literal, and it is wide if any of them is. The patterns for what is before read backwards.
_WIDE_AFTER = lazy_pattern(rb'%s(?:"(?:[^\n\\"]|\\.)*"%s){0,20}?(?:u8|[LuU])R?"' % (_GAP_AFTER, _GAP_AFTER))
_OPENS_WIDE = rb"(?:8u|[LuU]|\(\s*(?:TXET_{0,2}|T__?|Txw))(?![\w$\x80-\xff])"
_WIDE_HERE = lazy_pattern(rb"R?(?:%s(?=\())?%s" % (_GAP_BEFORE, _OPENS_WIDE))
_WIDE_BEFORE = lazy_pattern(
    rb'R?%s(?:"(?:[^\n"]|"(?=\\))*"(?!\\)%s){1,20}?%s' % (_GAP_BEFORE, _GAP_BEFORE, _OPENS_WIDE)
)
_MAY_OPEN_WIDE = lazy_pattern(rb'"(?<=[LuU8R]")'), lazy_pattern(rb"'(?<=[LuU8]')"), lazy_pattern(rb"T\s*\(")
_CUT_UTF8 = rb"(?s)(?:[\xc2-\xdf]|[\xe0-\xef].?|[\xf0-\xf7].?.?)"
_CUT_UTF8_AT_END, _CUT_UTF8_AT_ESCAPE = lazy_pattern(_CUT_UTF8 + rb"[\"']\Z"), lazy_pattern(_CUT_UTF8 + rb"\\")


class GarbledLiteral(NamedTuple):
    offset: int  # Of its first non-ASCII byte.
    token: Token
    effect: str


def find_garbled_literals(source: CppSource) -> Iterator[GarbledLiteral]:
    """In order, those that are certain."""
    return _find(source, (WIDE, JOINED_TO_WIDE, NARROW) if not source.has_bom else (JOINED_TO_WIDE,))


def find_narrowed_literals(source: CppSource) -> Iterator[GarbledLiteral]:
    """In order, those that are NOT_IN_PAGE."""
    return _find(source, (NARROW,)) if source.has_bom else iter(())


def _find(source: CppSource, widths: tuple[str, ...]) -> Iterator[GarbledLiteral]:
    pages, lexer = _pages_that_may_garble(source), source.lexer()
    for stretch in source.stretches() if pages else ():
        if not _may_have_one(source, stretch, pages, widths):
            continue
        for token in tokens_outside_comments(lexer, stretch):
            if token.kind == CODE or source.data[token.start : token.end].isascii():
                source.effort.spend(2)
                continue
            width = width_of(source.intended, token.start, token.end)
            found = _judge(source, token, width, pages) if width in widths else None
            if found and not _is_never_compiled(source, lexer, token):
                yield found
            else:
                source.effort.spend(STEP * 2)


def width_of(text: bytes, start: int, end: int) -> str:
    """Wide by an `L`, `u`, `U` or `u8` prefix, or by `TEXT()` and its kin; or joined to a string that is."""
    before = text[max(0, start - _REACH) : start][::-1]
    if _WIDE_HERE.match(before):
        return WIDE
    is_joined = _WIDE_BEFORE.match(before) or _WIDE_AFTER.match(text, end, end + _REACH)
    return JOINED_TO_WIDE if is_joined else NARROW


def may_have_wide_literals(text: bytes, start: int, end: int) -> bool:
    return any(pattern.search(text, start, end) for pattern in _MAY_OPEN_WIDE)


def _pages_that_may_garble(source: CppSource) -> list[int]:
    if source.has_bom:
        return [page for page in source.pages if page != UTF8_PAGE]
    return [page for page in source.pages if CODEC_BY_PAGE[page] != source.codec]


def _may_have_one(source: CppSource, stretch: Stretch, pages: list[int], widths: tuple[str, ...]) -> bool:
    if stretch.wide_literals and WIDE in widths:
        return True
    if not stretch.other_literals:
        return False
    start, end = max(0, stretch.start - _REACH), stretch.end + _REACH
    if JOINED_TO_WIDE in widths and may_have_wide_literals(source.intended, start, end):
        return True
    if NARROW not in widths:
        return False
    literals = source.unmasked(stretch.other_literals)
    return literals is None or UTF8_PAGE in pages or not all(_narrow_survives(source, literals, page) for page in pages)


def _judge(source: CppSource, token: Token, width: str, pages: list[int]) -> GarbledLiteral | None:
    literal = source.data[token.start : token.end]
    if source.has_bom:
        effect = NOT_IN_PAGE if width == NARROW else UNPREFIXED
    else:
        effect = BYTES_CHANGED if width == NARROW else MISREAD
    if not any(_failing_pages(source, literal, effect, pages)):
        return None
    return GarbledLiteral(token.end - len(literal.lstrip(ASCII_BYTES)), token, effect)


def garbling_pages(source: CppSource, found: GarbledLiteral) -> tuple[int, ...]:
    """The search stops at the first, since few literals are described."""
    literal = source.data[found.token.start : found.token.end]
    return tuple(_failing_pages(source, literal, found.effect, _pages_that_may_garble(source)))


def _failing_pages(source: CppSource, literal: bytes, effect: str, pages: list[int]) -> Iterable[int]:
    if effect == MISREAD:
        return _misreading_pages(literal, source.codec, pages)
    return (page for page in pages if not _narrow_survives(source, literal, page))


def ends_in_cut_utf8(literal: bytes) -> bool:
    return bool(_CUT_UTF8_AT_END.search(literal[-4:]))


def _narrow_survives(source: CppSource, literal: bytes, page: int) -> bool:
    codec = CODEC_BY_PAGE[page]
    if page == UTF8_PAGE:
        # Other bad bytes pass, but these take the quote or the backslash with them.
        return not (ends_in_cut_utf8(literal) or _CUT_UTF8_AT_ESCAPE.search(literal))
    if not source.has_bom and page not in LEADS_BY_PAGE:
        return True
    source.effort.spend(2 + len(literal) // 16)
    try:
        if source.has_bom:
            return bool(literal.decode("utf-8", "ignore").encode(codec))
        if 0xFF in literal and b"\x81\xff" not in unpaired(literal, LEADS_BY_PAGE[page]):
            literal = literal.replace(b"\xff", b" ")  # No character, but alone it comes back as it was.
        text = literal.decode(codec)
    except UnicodeError:
        return False
    # A few characters have two codes. That is no harm if they are what the author wrote.
    return source.codec is None or page not in (932, 950) or text.encode(codec) == literal


def _misreading_pages(literal: bytes, codec: str | None, pages: list[int]) -> Iterable[int]:
    if codec is None:
        # The file may be in the one page that is listed, but it cannot be in two.
        readings = {literal.decode(CODEC_BY_PAGE[page], "replace") for page in pages}
        return pages if len(readings) > 1 or not is_valid(literal, CODEC_BY_PAGE[pages[0]]) else []
    meant = literal.decode(codec, "replace")
    return (page for page in pages if literal.decode(CODEC_BY_PAGE[page], "replace") != meant)


def _is_never_compiled(source: CppSource, lexer: Lexer, token: Token) -> bool:
    return is_exempt(lexer, token) or source.disabled.covers(token.start, token.start)


def is_exempt(lexer: Lexer, token: Token) -> bool:
    """Whether its own line shows that the program never gets it."""
    directive = lexer.directive_at(token.start)
    if directive in _NOT_COMPILED or directive.startswith(b"#pragma"):
        return True
    statement = line_before(lexer.text, token.start, _REACH).rpartition(b";")[2]
    return statement.lstrip().startswith(b"static_assert") and statement.rstrip(b" \tLu8").endswith(b",")
