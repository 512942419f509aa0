"""The code pages that a compiler may read source in, and the bytes that each lacks."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from p4enc.text.encodings import LEADS_BY_CODEC, first_invalid

UTF8_PAGE = 65001
MSVC, GCC, CLANG = "MSVC", "gcc", "clang"

LOCALE_BY_PAGE = {932: "Japanese", 936: "Simplified Chinese", 949: "Korean", 950: "Traditional Chinese"}
CODEC_BY_PAGE = {
    **{page: f"cp{page}" for page in (*LOCALE_BY_PAGE, 437, 850, 852, 866, 874, *range(1250, 1259))},
    936: "gbk",
    28591: "iso8859-1",
    UTF8_PAGE: "utf-8",
}
KNOWN_PAGES = tuple(CODEC_BY_PAGE)
# The bytes that each page takes for the first half of a character. A page with none stands for gcc and clang too.
LEADS_BY_PAGE = {page: LEADS_BY_CODEC[CODEC_BY_PAGE[page]] for page in LOCALE_BY_PAGE}

# Windows' table for 932 has these four bytes, but MSVC warns of them. No other bytes give these characters.
_RESERVED_ON_932 = "[\uf8f0-\uf8f3]"


def has_bytewise_page(pages: Iterable[int]) -> bool:
    return any(page not in LEADS_BY_PAGE for page in pages)


class OutsideCodePage(NamedTuple):
    offset: int  # The first on any of the pages.
    pages: tuple[int, ...]


def ends_in_lead(data: bytes, page: int) -> bool:
    """Whether the last byte takes the next with it. Any other byte ends a character, so leads pair up after it."""
    return (len(data) - len(data.rstrip(LEADS_BY_PAGE.get(page, b"")))) % 2 == 1


def find_outside_code_page(data: bytes, pages: Sequence[int], valid_in: str | None = None) -> OutsideCodePage | None:
    """Where MSVC gives C4819, or C4828 under `/utf-8`, in a file with no BOM. A single-byte page takes every byte."""
    offsets = {
        page: _first_outside(data, page, valid_in) for page in pages if page in LEADS_BY_PAGE or page == UTF8_PAGE
    }
    failing = {page: offset for page, offset in offsets.items() if offset is not None}
    return OutsideCodePage(min(failing.values()), tuple(failing)) if failing else None


def _first_outside(data: bytes, page: int, valid_in: str | None) -> int | None:
    offset = None if CODEC_BY_PAGE[page] == valid_in else first_invalid(data, CODEC_BY_PAGE[page])
    if page == 932 and any(byte in data for byte in b"\xa0\xfd\xfe\xff"):
        text = data[:offset].decode("cp932")
        if reserved := re.search(_RESERVED_ON_932, text):
            return len(text[: reserved.start()].encode("cp932"))
    return offset
