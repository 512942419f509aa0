"""Finds the bytes that the author and some compiler disagree on: is it ASCII, or half of a character?"""

import re
from collections.abc import Iterator
from functools import cache

from p4enc.syntax.c_survey import WINDOW, Stretch
from p4enc.targets.cpp.code_pages import LEADS_BY_PAGE
from p4enc.targets.cpp.source import CppSource
from p4enc.targets.cpp.trails import MASK
from p4enc.text.lazy_pattern import lazy_pattern

_LEAD, _OTHER = b"\x81", b"\x80"
# In what `unpaired` gives. Joining a blank line or a comment to a line loses nothing, whatever that line is.
_HIDDEN_LINE_FEED = rb"|\n(?![ \t\r]*(?:\n|//))"
_HIDDEN_ANYWHERE, _HIDDEN_AT_COMMENT_END = rb"""\x81(?:["'*\\%%)]%s)""", rb"\x81(?:\*(?=[/\\]|\Z)|\\%s)"
_TRAIL_ANYWHERE, _TRAIL_AT_COMMENT_END = rb"\xff", rb"\xff(?=[ \t\f\v\r]*(?:\n|\Z))"
_RUN_OF_LEADS = lazy_pattern(rb"[\x80-\xfe]*")


def disputes(source: CppSource, stretch: Stretch) -> Iterator[tuple[int, tuple[int, ...]]]:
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


def unpaired(text: bytes, leads: bytes) -> bytes:
    """The text with 81 for each lead byte that takes an ASCII byte, and 80 for most other non-ASCII bytes."""
    # Any other byte ends a character, so a run of lead bytes pairs up from its start, as `replace` does.
    return text.translate(_classes(leads)).replace(_LEAD + _LEAD, _OTHER + _OTHER)


def _disputed(source: CppSource, text: bytes, leads: bytes, is_anywhere: bool) -> Iterator[re.Match[bytes]]:
    hidden, trail = _patterns(is_anywhere, source.has_lf)
    if leads:
        text = unpaired(text, leads)
        yield from hidden.finditer(text)
    if source.intended is not source.data and MASK in text:
        yield from trail.finditer(text.replace(_LEAD + b"\xff", _OTHER + _OTHER) if leads else text)


@cache
def _patterns(is_anywhere: bool, has_lf: bool) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Each match ends with the disputed byte."""
    hidden = _HIDDEN_ANYWHERE if is_anywhere else _HIDDEN_AT_COMMENT_END
    trail = _TRAIL_ANYWHERE if is_anywhere else _TRAIL_AT_COMMENT_END
    return re.compile(hidden % (_HIDDEN_LINE_FEED if has_lf else b"")), re.compile(trail)


@cache
def _pages_by_leads(pages: tuple[int, ...]) -> dict[bytes, tuple[int, ...]]:
    leads = [LEADS_BY_PAGE.get(page, b"") for page in pages]
    return {key: tuple(page for page, its in zip(pages, leads, strict=True) if its == key) for key in leads}


@cache
def _classes(leads: bytes) -> bytes:
    return bytes(_LEAD[0] if byte in leads else _OTHER[0] if 0x80 <= byte < MASK else byte for byte in range(256))
