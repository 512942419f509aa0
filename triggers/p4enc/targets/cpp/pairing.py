"""Finds the bytes that the author and some compiler disagree on: is it ASCII, or half of a character?"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from p4enc.syntax.c_lexer import may_have_raw_strings
from p4enc.targets.cpp.code_pages import CODEC_BY_PAGE, FULL_RANGE_LEADS, LEADS_BY_CODEC, LEADS_BY_PAGE, SHIFT_JIS_LEADS
from p4enc.text.encodings import is_valid

BACKSLASH = 0x5C

_SIGNIFICANT = b"\"'*\\%"
_ESCAPE_LETTERS = b"'?abefnrtvxuUN01234567"
_MASK = 0x80
_ALL_LEADS = [SHIFT_JIS_LEADS, FULL_RANGE_LEADS]


class Disputes(NamedTuple):
    intended: bytes  # The source with each 0x5C that is half of a character made harmless.
    trails: set[int]  # Where those are.
    doubled: set[int]  # Where the author doubled one, for compilers that read byte by byte.
    pages_by_offset: dict[int, tuple[int, ...]]  # The code pages that read each byte otherwise.


def find_disputes(data: bytes, codec: str | None, pages: Sequence[int], has_lf: bool) -> Disputes:
    # A hidden bracket matters only where it may close a raw string.
    significant = _SIGNIFICANT + (b"\n" if has_lf else b"") + (b")" if may_have_raw_strings(data) else b"")

    known: dict[bytes, set[int]] = {b"": set()}

    def hidden(leads: bytes) -> set[int]:
        if leads not in known:
            known[leads] = _hidden_offsets(data, leads, significant)
        return known[leads]

    def trails_under(leads: bytes) -> set[int]:
        return {offset for offset in hidden(leads) if data[offset] == BACKSLASH}

    listed_leads = dict.fromkeys(LEADS_BY_PAGE.get(page, b"") for page in pages)
    if codec is not None:
        trails = trails_under(LEADS_BY_CODEC.get(codec, b""))
    else:
        trails = _possible_trails(data, pages, {leads: trails_under(leads) for leads in _ALL_LEADS})
    doubled = _doubled_on_purpose(data, trails)
    trails -= doubled
    pages_by_offset: dict[int, tuple[int, ...]] = {}
    for leads in listed_leads:
        alike = tuple(page for page in pages if LEADS_BY_PAGE.get(page, b"") == leads)
        for offset in hidden(leads) ^ trails:
            pages_by_offset[offset] = pages_by_offset.get(offset, ()) + alike
    return Disputes(_masked(data, trails), trails, doubled, pages_by_offset)


def _possible_trails(data: bytes, pages: Sequence[int], by_leads: dict[bytes, set[int]]) -> set[int]:
    """With no known encoding: each 5C that is a trail byte in an encoding that the file could be in."""
    anywhere, everywhere = set.union(*by_leads.values()), set.intersection(*by_leads.values())
    has_bytewise_page = any(page not in LEADS_BY_PAGE for page in pages)
    if not anywhere or (anywhere == everywhere and has_bytewise_page):
        return anywhere
    fitting = [page for page, codec in CODEC_BY_PAGE.items() if is_valid(data, codec)]
    listed = [page for page in fitting if page in pages]
    trails = {offset for page in listed or fitting or LEADS_BY_PAGE for offset in by_leads[LEADS_BY_PAGE[page]]}
    if listed or has_bytewise_page:
        return trails
    # Even where all the listed compilers pair a 5C, the file is in none of their encodings.
    return trails - set.intersection(*(by_leads[LEADS_BY_PAGE[page]] for page in pages))


def _hidden_offsets(data: bytes, leads: bytes, significant: bytes) -> set[int]:
    # Any other byte ends a character, so a run of lead bytes pairs up from its start, as `replace` does.
    unpaired = data.translate(_classes(leads, significant)).replace(b"LL", b"..")
    return {match.start() + 1 for match in re.finditer(b"LS", unpaired)}


@cache
def _classes(leads: bytes, significant: bytes) -> bytes:
    return bytes(ord("L" if byte in leads else "S" if byte in significant else ".") for byte in range(256))


def _doubled_on_purpose(data: bytes, trails: set[int]) -> set[int]:
    """Where the backslash after a trail byte makes no sense as the start of an escape."""
    evident, before_escape = set(), set()
    for offset in trails:
        if not data.startswith(b"\\", offset + 1):
            continue
        rest_of_line = data[offset + 2 : offset + 1000].partition(b"\n")[0].rstrip()
        if rest_of_line.startswith(b'"'):
            if re.sub(rb"\\.|'\"'", b"", rest_of_line).count(b'"') % 2:
                evident.add(offset)
        elif rest_of_line.startswith(b"\\"):
            before_escape.add(offset)
        elif rest_of_line and rest_of_line[0] not in _ESCAPE_LETTERS:
            evident.add(offset)
    # Three in a row read well either way; the author's habit in the rest of the file decides.
    return evident | before_escape if evident else evident


def _masked(data: bytes, offsets: set[int]) -> bytes:
    if not offsets:
        return data
    masked = bytearray(data)
    for offset in offsets:
        masked[offset] = _MASK
    return bytes(masked)
