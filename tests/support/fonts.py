"""Builds SCI fonts, and lists the glyphs that fonts are made for."""

import struct

GLYPH_RANGES = [
    ("euc_kr", 0xB0A1, 0xC8FE),
    ("cp932", 0x889F, 0x9872),
    ("cp932", 0x989F, 0xEAA4),
    ("gb2312", 0xB0A1, 0xF7FE),
    ("cp950", 0xA440, 0xC67E),
    ("cp932", 0xA1, 0xDF),
    ("latin-1", 0xA1, 0xBF),
    *((page, 0x80, 0xFF) for page in ("cp1252", "cp1250", "cp1251", "cp437", "cp850", "mac-roman")),
]


def font_file(count, missing=(), extra_header=b""):
    table_end = 6 + 2 * count
    glyph, placeholder = bytes([3, 2, 0xE0, 0xA0]), bytes([1, 1, 0])
    offsets = [table_end + len(glyph) * (slot in missing) for slot in range(count)]
    data = struct.pack(f"<3H{count}H", 0, count, 8, *offsets) + glyph + placeholder
    return bytes([0x87, len(extra_header)]) + extra_header + data


def glyphs(codec, first, last):
    codes = (code.to_bytes(1 + (code > 0xFF), "big") for code in range(first, last + 1))
    readings = (code.decode(codec, "replace") for code in codes)
    return [glyph for glyph in readings if len(glyph) == 1 and glyph.isprintable() and glyph != "\ufffd"]
