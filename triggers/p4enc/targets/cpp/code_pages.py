"""The code pages that a compiler may read source in."""

from collections.abc import Iterable

from p4enc.text.encodings import LEADS_BY_CODEC

UTF8 = 65001
MSVC, GCC, CLANG = "MSVC", "gcc", "clang"

LOCALE_BY_PAGE = {932: "Japanese", 936: "Simplified Chinese", 949: "Korean", 950: "Traditional Chinese"}
CODEC_BY_PAGE = {
    **{page: f"cp{page}" for page in (*LOCALE_BY_PAGE, 437, 850, 852, 866, 874, *range(1250, 1259))},
    936: "gbk",
    28591: "iso8859-1",
    UTF8: "utf-8",
}
KNOWN_PAGES = tuple(CODEC_BY_PAGE)
# The bytes that each page takes for the first half of a character. A page with none stands for gcc and clang too.
LEADS_BY_PAGE = {page: LEADS_BY_CODEC[CODEC_BY_PAGE[page]] for page in LOCALE_BY_PAGE}


def has_bytewise_page(pages: Iterable[int]) -> bool:
    return any(page not in LEADS_BY_PAGE for page in pages)
