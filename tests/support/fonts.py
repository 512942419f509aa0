"""Builds SCI fonts."""

import struct


def font_file(count, missing=(), extra_header=b""):
    table_end = 6 + 2 * count
    glyph, placeholder = bytes([3, 2, 0xE0, 0xA0]), bytes([1, 1, 0])
    offsets = [table_end + len(glyph) * (slot in missing) for slot in range(count)]
    data = struct.pack(f"<3H{count}H", 0, count, 8, *offsets) + glyph + placeholder
    return bytes([0x87, len(extra_header)]) + extra_header + data
