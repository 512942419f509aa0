"""Finds where MSVC first meets bytes that its code page lacks: warning C4819, or C4828 under `/utf-8`."""

from collections.abc import Sequence
from typing import NamedTuple

from p4enc.targets.cpp.code_pages import CODEC_BY_PAGE, LEADS_BY_PAGE, UTF8
from p4enc.text.encodings import first_invalid
from p4enc.text.lazy_pattern import lazy_pattern

# Windows' table for 932 has these four bytes, but MSVC warns of them. No other bytes give these characters.
_RESERVED_ON_932 = lazy_pattern("[\uf8f0-\uf8f3]")


class OutsideCodePage(NamedTuple):
    offset: int  # The first on any of the pages.
    pages: tuple[int, ...]


def find_outside_code_page(data: bytes, pages: Sequence[int], valid_in: str | None = None) -> OutsideCodePage | None:
    """For a file with no BOM. A single-byte page takes every byte."""
    offsets = {page: _first_outside(data, page, valid_in) for page in pages if page in LEADS_BY_PAGE or page == UTF8}
    failing = {page: offset for page, offset in offsets.items() if offset is not None}
    return OutsideCodePage(min(failing.values()), tuple(failing)) if failing else None


def _first_outside(data: bytes, page: int, valid_in: str | None) -> int | None:
    offset = None if CODEC_BY_PAGE[page] == valid_in else first_invalid(data, CODEC_BY_PAGE[page])
    if page == 932 and any(byte in data for byte in b"\xa0\xfd\xfe\xff"):
        text = data[:offset].decode("cp932")
        if reserved := _RESERVED_ON_932.search(text):
            return len(text[: reserved.start()].encode("cp932"))
    return offset
