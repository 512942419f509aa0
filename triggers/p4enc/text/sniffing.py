"""What the first bytes of a file say about it."""

import codecs
import re

from p4enc.text.encodings import UTF8_BOM, is_plain, is_valid
from p4enc.text.writing import reads_as_writing

HEAD_SIZE = 1 << 16  # As much as `p4 add` looks at.
FEWEST_ZEROS = 16  # That show a crash. A program may pad its output with a few.

# UTF-32LE comes first, because its BOM begins with that of UTF-16LE.
WIDE_BOMS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
_NOT_CONTROLS = bytes([*range(9, 14), *range(32, 127), *range(128, 256)])
BINARY_AFTER_TEXT = (b"#?RADIANCE\n", b"#?RGBE\n")  # HDR pictures, which may have no control bytes.
_CONTROL_RUN = rb"[\0-\x08\x0e-\x1f\x7f]+"
_CONTROL_SHARE = 0.01  # Random bytes have ten times as many, and a picture with a palette may have few.
_FEWEST_CONTROL_RUNS, _FEWEST_OTHER_CONTROLS = 4, 3  # Text may have a few strays.
_MOSTLY_ASCII, _SOME_ASCII = 0.75, 0.1  # Shares that prove a wide reading: alone, and with a wide line end.
_LONG_LINE = 512  # Longer than any ruled line, or row of a map that is drawn in text.
_LONG_WORD = 10  # Bytes, on average.
# In a raw picture most bytes are close to those of the pixel before. In an alphabet, under half are.
_CLOSE, _SHARE_CLOSE = 8, 2 / 3
_SHARE_NOT_UTF8 = 0.1  # Less may be a line of ASCII, such as a row of zeros, with some names in it.
_FEWEST_DARK_SHADES = 8  # More control codes than a terminal or a game puts in its text.
_UNITS_FOR_A_BLANK = 40  # With fewer blanks than this, the client takes UTF-16 for binary.
_SAMPLE_STEP = 13  # Prime, so that it meets each colour of a pixel.


def count_controls(data: bytes) -> int:
    return len(data.translate(None, _NOT_CONTROLS))


def may_be_binary(data: bytes) -> bool:
    """A quick test that nearly all text fails."""
    start = data[:_LONG_LINE]
    return 0 in data or start.startswith(BINARY_AFTER_TEXT) or b"\n" not in start or count_controls(start) > 0


def _is_raw_picture(head: bytes) -> bool:
    """Pixels change slowly. They may have no NUL, but dark ones are control bytes, and light ones make no lines."""
    if head[:1] >= b"\x80" and head.startswith(head[:1] * _LONG_LINE):
        return True
    not_utf8 = len(head) - len(head.decode("utf-8", "ignore").encode())
    has_lines_or_words = head.count(b"\n") * _LONG_LINE >= len(head) or head.count(b" ") * _LONG_WORD >= len(head)
    is_light = not_utf8 >= max(_LONG_LINE, len(head) * _SHARE_NOT_UTF8) and not has_lines_or_words
    controls = head.translate(None, _NOT_CONTROLS + b"\0")
    is_dark = len(controls) >= _LONG_LINE and len(set(controls)) >= _FEWEST_DARK_SHADES
    has_no_text = not has_lines_or_words and len(set(controls)) >= _FEWEST_OTHER_CONTROLS
    if not (is_light or is_dark or has_no_text):
        return False
    # A list of double-byte characters changes slowly too, but has no FF, as opaque pixels of four bytes do.
    for size in (1, 3, 4) if 0xFF in head else (1, 3):
        pairs = zip(head[::_SAMPLE_STEP], head[size::_SAMPLE_STEP], strict=False)
        if sum(abs(one - other) <= _CLOSE for one, other in pairs) >= _SHARE_CLOSE * len(head) / _SAMPLE_STEP:
            return True
    return False


def is_binary(head: bytes) -> bool:
    """Data, and not text that has some NULs between its words, or zeros where a crash has cut it."""
    if head.startswith(BINARY_AFTER_TEXT) or _is_raw_picture(head):
        return True
    head = head.rstrip(b"\0")
    controls = count_controls(head) if 0 in head else 0
    if controls <= len(head) * _CONTROL_SHARE or len(re.findall(_CONTROL_RUN, head)) < _FEWEST_CONTROL_RUNS:
        return False
    return controls - head.count(0) >= _FEWEST_OTHER_CONTROLS or not is_valid(head, "utf-8")


def wide_by_bom(head: bytes) -> str | None:
    if head[:1] not in b"\0\xfe\xff":
        return None
    return next((codec for codec, bom in WIDE_BOMS.items() if head.startswith(bom)), None)


def has_utf16_bom(head: bytes) -> bool:
    return wide_by_bom(head) in ("utf-16-le", "utf-16-be")


def wide_without_bom(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec in which these bytes read as text, if their NULs suggest one."""
    if 0 not in head or head.count(0) < 2:
        return None
    if _starts_with_eight_bit_lines(head):
        return None
    shares = {codec: _ascii_share(head, codec) for codec in WIDE_BOMS}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] else None


def _starts_with_eight_bit_lines(head: bytes) -> bool:
    start = head[: head.find(0) - 1]
    lines = start[: start.rfind(b"\n") + 1]
    return (
        (lines.endswith(b"\r\n") or lines.count(b"\n") > 2) and is_valid(lines, "utf-8") and not count_controls(lines)
    )


def wide_codec(content: bytes) -> str | None:
    head = content[:HEAD_SIZE]
    return wide_by_bom(head) or wide_without_bom(head)


def _ascii_share(head: bytes, codec: str) -> float:
    """How much of this reading is ASCII; 0 if the reading is not text at all."""
    text = codecs.getincrementaldecoder(codec)("replace").decode(head).rstrip("\0\x1a")
    if len(text) < 2 or len(re.findall("[\0-\x08\x0e-\x1f\ufffd]", text)) > len(text) * _CONTROL_SHARE:
        return 0
    share = len(text.encode("ascii", "ignore")) / len(text)
    if share >= _MOSTLY_ASCII or (share >= _SOME_ASCII and "\r\n" in text):
        return share
    # Pixels, and ASCII with NULs between its words, also pair up into CJK, but have few wide line ends.
    if "\n" not in text and is_plain(head.replace(b"\0", b"")):
        return 0
    is_picture = text.count("\n") * _LONG_LINE < len(text) and _is_raw_picture(head)
    return share if not is_picture and reads_as_writing(text) else 0


def could_be_pixels(head: bytes, codec: str) -> bool:
    """Whether nothing shows that a long wide reading is text: no BOM, no line end and little ASCII."""
    text = head.decode(codec, "replace")
    return not (wide_by_bom(head) or "\n" in text[:_LONG_LINE]) and (
        len(text) > _LONG_LINE and _ascii_share(head, codec) < _MOSTLY_ASCII
    )


def detect_type(head: bytes) -> bytes:
    """The type that `p4 add` gives a file when no typemap line covers it."""
    if head in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return b"text"  # As the 2017.1 p4 does. P4Python says binary, which would leave it unchecked.
    if wide_by_bom(head) == "utf-16-le":
        text = _start_of_text(head, "utf-16") or ""
        return b"utf16" if sum(map(text.count, " \t\r\n")) * _UNITS_FOR_A_BLANK > len(text) else b"binary"
    if count_controls(head) or head.startswith((b"%PDF-", codecs.BOM_UTF16_BE)):
        return b"binary"
    return b"utf8" if head.startswith(UTF8_BOM) and _start_of_text(head, "utf-8") else b"text"


def _start_of_text(head: bytes, codec: str) -> str | None:
    """None if it is invalid. The client does not mind half of a character at the end."""
    try:
        return codecs.getincrementaldecoder(codec)().decode(head)
    except UnicodeDecodeError:
        return None
