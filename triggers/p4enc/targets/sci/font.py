"""Reads which glyphs an SCI font has."""

import struct

from p4enc.model.limits import MAX_FONT_BYTES
from p4enc.reading.traits import Font

_FONT_RESOURCE = 0x87
_LARGEST_FILE = 2 + 255 + MAX_FONT_BYTES  # With its header.


class DamagedFont(ValueError):
    pass


def read_font(file: bytes) -> Font:
    """Parses a loose `N.fon` resource."""
    if len(file) < 2 or file[0] != _FONT_RESOURCE:
        raise DamagedFont("it does not start with byte 87, as a loose SCI font does")
    if len(file) > _LARGEST_FILE:
        raise DamagedFont(f"it is over {MAX_FONT_BYTES >> 10} KiB, more than the engine can load")
    data = file[2 + file[1] :]
    if len(data) < 6:
        raise DamagedFont("it ends inside its header")
    first, count = struct.unpack_from("<HH", data)
    table_end = 6 + 2 * count
    if first >= count:
        raise DamagedFont(f"its first slot, {first}, is not below its slot count, {count}")
    if len(data) < table_end:
        raise DamagedFont(f"it ends inside its table of {count} slots")
    offsets = struct.unpack_from(f"<{count}H", data, 6)
    slots = range(first, count)
    return Font(slots, frozenset(slot for slot in slots if _is_blank(data, slot, offsets[slot], table_end)))


def _is_blank(data: bytes, slot: int, offset: int, table_end: int) -> bool:
    if not table_end <= offset <= len(data) - 2:
        raise DamagedFont(f"slot {slot} points outside its glyphs")
    width, height = data[offset : offset + 2]
    end = offset + 2 + (width + 7) // 8 * height
    if end > len(data):
        raise DamagedFont(f"it ends inside the glyph of slot {slot}")
    return width * height <= 1 or not data[offset + 2 : end].strip(b"\0")
