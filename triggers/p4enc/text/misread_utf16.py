"""Recognises content that the Perforce client took for UTF-16 and that is not."""

import re
from typing import NamedTuple

from p4enc.text.encodings import UTF8_BOM, is_plain
from p4enc.text.sniffing import count_controls
from p4enc.text.writing import reads_as_writing

ASCII, UTF8, ANSI, SWAPPED, UTF32 = "ASCII", "UTF-8", "8-bit text", "byte-swapped UTF-16", "UTF-32"
EIGHT_BIT = (ASCII, UTF8, ANSI)

_SAMPLE_SIZE = 1 << 14


class Misreading(NamedTuple):
    actual: str
    preview: str  # How the text begins when it is read rightly.
    is_certain: bool = True


def find_misreading(stored: bytes) -> Misreading | None:
    """`stored` is the UTF-8 that the client made of the file."""
    # A crash can leave zeros at the end of any file, and they are not UTF-32's.
    sample = (stored.rstrip(b"\0") if stored.endswith(bytes(8)) else stored)[:_SAMPLE_SIZE]
    if b"\n" in sample and b"\0" not in sample and b"\xe0\xa8" not in sample:
        return None  # A real line end, and neither a NUL nor anything near a swapped one.
    sample = sample.removesuffix(b"\xff")  # What the reader makes of an odd last byte.
    try:
        text = sample.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError as error:
        text = sample[: error.start].decode("utf-8", "surrogatepass")
    if not text:
        return None
    return _as_utf32(text) or _as_swapped(text) or _as_eight_bit(text)


def _as_utf32(text: str) -> Misreading | None:
    for high_halves in (text[0::2], text[1::2]):
        if len(text) >= 3 and text.strip("\0") and high_halves.count("\0") >= max(2, len(high_halves) * 0.8):
            return Misreading(UTF32, "")
    return None


def _as_swapped(text: str) -> Misreading | None:
    swapped = text.encode("utf-16-le", "surrogatepass").decode("utf-16-be", "replace")
    ascii_now, ascii_swapped = (re.findall("[\t\n\r -~]", reading) for reading in (text, swapped))
    if text.startswith("\ufffe") or swapped.count("\n") > text.count("\n") * 4:
        is_swapped = text.count("\n") == 0 or len(ascii_swapped) > len(ascii_now)
    elif len(ascii_swapped) * 2 > len(text):
        is_swapped = len(set(ascii_swapped)) >= 4 or not reads_as_writing(text)
    else:
        is_swapped = (
            len(text) >= 6
            and not is_plain(text.encode("utf-16-le", "surrogatepass"))
            and not reads_as_writing(text)
            and reads_as_writing(swapped)
            and len(ascii_swapped) >= len(ascii_now)
        )
    return Misreading(SWAPPED, swapped.lstrip("\ufeff")) if is_swapped else None


def _as_eight_bit(text: str) -> Misreading | None:
    # Two bytes that are not NUL never make a character below U+0100. Editors may add a last line end.
    text = text.rstrip("\0\r\n")
    if not text or min(text) < "\u0100":
        return None
    original = text.encode("utf-16-le", "surrogatepass")
    if count_controls(original.translate(None, b"\x1a\x1b")) * 50 > len(original):
        return None
    preview = original.decode("utf-8-sig", "replace")
    is_utf8 = "\ufffd" not in preview[:-1]
    # A line feed in the high byte makes a Gurmukhi letter, which no CJK text holds.
    has_line_end = re.search("[\u0a00-\u0aff]", text) and max(text) >= "\u2020"
    could_be_real = not has_line_end and reads_as_writing(text)
    if original.isascii():
        if not could_be_real:
            return Misreading(ASCII, preview, is_certain=len(text) > 3 or original.endswith(b"\n"))
        # Kana and the Indic scripts are made of ASCII bytes by nature; ideographs only by chance.
        if re.search("[\u0900-\u0dff\u3000-\u30ff]", text):
            return None
        return Misreading(ASCII, preview, is_certain=len(set(text)) >= 12)
    if is_utf8 and original.startswith(UTF8_BOM):
        return Misreading(UTF8, preview)
    if could_be_real:
        return None
    is_certain = len(text) >= 8 or original.endswith(b"\n")
    if is_utf8:
        return Misreading(UTF8, preview, is_certain)
    mostly_ascii = len(original.decode("ascii", "ignore")) * 4 >= len(original) * 3
    return Misreading(ANSI, "", is_certain and (b"\n" in original or mostly_ascii))
