"""Takes back what Perforce and other 8-bit tools do to UTF-16, where that can be done exactly."""

import re

from p4enc.text.encodings import UTF8_BOM
from p4enc.text.misread_utf16 import find_misreading
from p4enc.text.mixed_widths import eight_bit_runs
from p4enc.text.sniffing import wide_by_bom, wide_codec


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
