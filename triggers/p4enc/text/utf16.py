"""What Perforce and other 8-bit tools do to UTF-16: how to tell, and how to take it back where that is exact."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from p4enc.text.encodings import UTF8_BOM, is_plain, is_valid
from p4enc.text.sniffing import count_controls, wide_by_bom, wide_codec
from p4enc.text.writing import reads_as_writing

_ASCII, _UTF8, _ANSI, SWAPPED, _UTF32 = "ASCII", "UTF-8", "8-bit text", "byte-swapped UTF-16", "UTF-32"
EIGHT_BIT = (_ASCII, _UTF8, _ANSI)

_SAMPLE_SIZE = 1 << 14  # A misreading shows from the start.
_SHARE_IN_BMP = 0.8  # Of UTF-32's characters. Their high halves are NUL.
_MOST_CONTROLS = 0.02  # As a share of 8-bit text.
# Fewer units than these can read both ways by chance: if they are not writing, if they are swapped, and, counting only
# different ones, if they are ideographs that are made of ASCII bytes.
_FEWEST_UNITS, _FEWEST_SWAPPED, _FEWEST_IDEOGRAPHS = 8, 6, 12
_MORE_LINES = 4  # Times as many, when swapped. U+0A00 is no character, so real text has next to none.
_VARIED_ASCII = 4  # Different characters. A few ideographs, such as U+4E00, are ASCII when they are swapped.
_FEWEST_ASCII_UNITS = 4  # Fewer may be a rare name.
_MOSTLY_ASCII = 0.75  # Of the bytes of Western text.

EIGHT_BIT_CRLF = "\u0a0d"  # The bytes 0D 0A as one unit. Unicode has no such character.

_LONGEST_LINE = 1 << 16  # Units. `re` keeps memory for each.
_RUN_REACH = 600  # Bytes searched for the start of an 8-bit line: 400 of its own.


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
        if len(text) >= 3 and text.strip("\0") and high_halves.count("\0") >= max(2, len(high_halves) * _SHARE_IN_BMP):
            return Misreading(_UTF32, "")
    return None


def _as_swapped(text: str) -> Misreading | None:
    swapped = text.encode("utf-16-le", "surrogatepass").decode("utf-16-be", "replace")
    ascii_now, ascii_swapped = (re.findall("[\t\n\r -~]", reading) for reading in (text, swapped))
    if text.startswith("\ufffe") or swapped.count("\n") > text.count("\n") * _MORE_LINES:
        is_swapped = text.count("\n") == 0 or len(ascii_swapped) > len(ascii_now)
    elif len(ascii_swapped) * 2 > len(text):
        is_swapped = len(set(ascii_swapped)) >= _VARIED_ASCII or not reads_as_writing(text)
    else:
        is_swapped = (
            len(text) >= _FEWEST_SWAPPED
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
    if count_controls(original.translate(None, b"\x1a\x1b")) > len(original) * _MOST_CONTROLS:
        return None
    preview = original.decode("utf-8-sig", "replace")
    is_utf8 = "\ufffd" not in preview[:-1]
    # In the high byte, an LF makes a Gurmukhi letter, and a CR whose odd LF the client has dropped a Malayalam one.
    # No CJK text holds either.
    has_cjk = max(text) >= "\u2020"
    ends_in_cr = has_cjk and re.fullmatch("[^\u0d00-\u0dff]+[\u0d00-\u0dff]", text) is not None
    ends_a_line = ends_in_cr or original.endswith(b"\n")
    could_be_real = not (ends_in_cr or (has_cjk and re.search("[\u0a00-\u0aff]", text))) and reads_as_writing(text)
    if original.isascii():
        if not could_be_real:
            return Misreading(_ASCII, preview, is_certain=len(text) >= _FEWEST_ASCII_UNITS or ends_a_line)
        # Kana and the Indic scripts are made of ASCII bytes by nature; ideographs only by chance.
        if re.search("[\u0900-\u0dff\u3000-\u30ff]", text):
            return None
        return Misreading(_ASCII, preview, is_certain=len(set(text)) >= _FEWEST_IDEOGRAPHS)
    if is_utf8 and original.startswith(UTF8_BOM):
        return Misreading(_UTF8, preview)
    if could_be_real:
        return None
    is_certain = len(text) >= _FEWEST_UNITS or ends_a_line
    if is_utf8:
        return Misreading(_UTF8, preview, is_certain)
    mostly_ascii = len(original.decode("ascii", "ignore")) >= len(original) * _MOSTLY_ASCII
    return Misreading(_ANSI, "", is_certain and (ends_a_line or b"\n" in original or mostly_ascii))


def eight_bit_runs(stored: bytes) -> Iterator[int]:
    """Where 8-bit lines begin, in the UTF-8 that was made of a UTF-16 file. At most one for each line."""
    # A line feed in the high byte makes a Gurmukhi or Gujarati letter.
    for match in re.finditer(rb"\xe0[\xa8-\xab][^\n]*", stored):
        before = re.search(rb"[\x80-\xff]*", stored[max(0, match.start() - _RUN_REACH) : match.start()][::-1])
        start = match.start() - (before.end() if before else 0)
        start += len(stored[start : start + 3]) - len(stored[start : start + 3].lstrip(bytes(range(0x80, 0xC0))))
        run = stored[start : match.start() + 3].decode("utf-8", "ignore").lstrip("\ufeff")
        if (crlf := match[0].find(EIGHT_BIT_CRLF.encode())) >= 0:
            yield match.start() + crlf
        elif re.match(rb"(?:\xe0[\xa8-\xab].){3}", match[0]):
            continue  # A real word.
        elif len(run) >= 2 and min(run[:-1]) >= "\u0900" and sum(unit >= "\u2020" for unit in run) * 2 >= len(run):
            misreading = find_misreading(run.encode())
            if misreading and misreading.is_certain and misreading.actual in EIGHT_BIT:
                yield start


def first_wide_line(data: bytes) -> int | None:
    """Where UTF-16 lines begin, in 8-bit text whose lone CRs have become LFs."""
    if 0 not in data:
        return None
    found = re.search(rb"\n(?:(?:\xff\xfe)?(?:[\t -~]\0){3}|\xff\xfe[^\n\0]{1,200}\0|(?<=[^\0]\n)\0\n\0)", data)
    if found is None:
        return None
    return data.rfind(b"\n", 0, found.start()) + 1 if found[0] == b"\n\0\n\0" else found.start() + 1


def in_one_width(content: bytes) -> bytes:
    """In the width that the file starts with; unchanged unless it has both, and every piece can be read for certain."""
    pieces = list(_pieces(content))
    if len({is_wide for _, is_wide in pieces}) < 2:
        return content
    if not all(is_wide or _is_eight_bit(piece) for piece, is_wide in pieces):
        return content
    text = "".join(
        piece.decode("utf-16-le" if is_wide else "utf-8").removeprefix("\ufeff") for piece, is_wide in pieces
    )
    if pieces[0][1]:
        return codecs.BOM_UTF16_LE + text.encode("utf-16-le")
    return text.encode("utf-8-sig" if content.startswith(UTF8_BOM) else "utf-8")


def _pieces(content: bytes) -> Iterator[tuple[bytes, bool]]:
    wide_line, start = re.compile(rb"(?:..){0,%d}?(?:\n\0|\Z)" % _LONGEST_LINE, re.DOTALL), 0
    while start < len(content):
        line = wide_line.match(content, start)
        is_wide = line is not None and _is_wide_line(line[0])
        if line and is_wide:
            end = line.end()
        else:
            nul = content.find(b"\0", start)
            end = len(content) if nul < 0 else content.rfind(b"\n", start, nul) + 1 or len(content)
        yield content[start:end], is_wide
        start = end


def _is_wide_line(line: bytes) -> bool:
    text = line.decode("utf-16-le") if 0 in line and is_valid(line, "utf-16-le") else "\0"
    return not re.search("[\0\u0a00-\u0aff]", text) and reads_as_writing(text)


def _is_eight_bit(lines: bytes) -> bool:
    return lines.endswith(b"\n") and is_valid(lines, "utf-8") and not count_controls(lines)


def is_sound(content: bytes, codec: str) -> bool:
    """Whether this is text in a UTF-16 or UTF-32 codec, from end to end."""
    try:
        stored = content.decode(codec).encode().removeprefix(UTF8_BOM)
    except UnicodeDecodeError:
        return False
    if "32" in codec:
        return True
    misreading = find_misreading(stored)
    is_damaged = (misreading and misreading.is_certain) or has_inserted_crs(content)
    return not is_damaged and next(eight_bit_runs(stored), None) is None


def has_inserted_crs(content: bytes) -> bool:
    """Whether a CR was put before each byte 0A, as a Windows sync does to a `text` file."""
    first = content.find(b"\r\n")
    if first < 0 or content.count(b"\n") != content.count(b"\r\n"):
        return False
    # In sound text, 0D before 0A is the high byte of a Malayalam or Sinhala letter. Here it is a low one.
    codec = wide_by_bom(content) or wide_codec(without_inserted_crs(content)) or ""
    is_big_endian = codec.endswith("be")
    line_feed = b"\0\r\n" if is_big_endian else b"\r\n\0"
    return codec.startswith("utf-16") and first % 2 == is_big_endian and line_feed in content


def without_inserted_crs(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def without_false_bom(content: bytes) -> bytes:
    return re.sub(rb"\A(?:\xff\xfe|\xfe\xff){1,100}", b"", content)


def with_swapped_bom(content: bytes) -> bytes:
    """For text whose byte order is not the one that its BOM gives."""
    return content[1::-1] + without_false_bom(content)
