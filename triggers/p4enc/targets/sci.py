"""What the SCI11+ engine can draw: which glyphs a font has, and how a character finds its own."""

import struct
import unicodedata
from typing import NamedTuple

from p4enc.model.limits import MAX_FONT_BYTES
from p4enc.reading.traits import Font
from p4enc.text.encodings import label

_FONT_RESOURCE = 0x87
_LARGEST_FILE = 2 + 255 + MAX_FONT_BYTES  # With its header.

# First character, last character, and the slot that the first is drawn from.
_MOVED_BLOCKS = ((0x2000, 0x2044, 0x300), (0x3000, 0x30FF, 0x200))
_MISMAPPED = "\xdf\xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf8\xf9\xfa\xfb\xfc\xfd\xfe\u0106\u017e"
_AS_SHOWN = "write the text in the case that it is shown in"
_PRECOMPOSE = "use the precomposed letter (Unicode NFC)"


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


class Trouble(NamedTuple):
    predicate: str  # Follows the character's name.
    fix: str


class Engine(NamedTuple):
    font: Font
    utf8_text: str
    case_map: str

    @property
    def decodes_utf8(self) -> bool:
        return self.utf8_text == "always" or (self.utf8_text == "large-font" and self.font.slots.stop > 256)

    def why_undrawable(self, character: str, saved_as: str) -> Trouble | None:
        """A byte that is not valid in `saved_as` comes as a surrogate."""
        code = ord(character)
        if code < 32:
            return None
        if not self.decodes_utf8:
            encoded = character.encode(saved_as, "surrogateescape")
            if len(encoded) == 1:
                return self._why_no_glyph(encoded[0], character)
            predicate = f"is {len(encoded)} bytes, and with UTF-8 off the engine draws a glyph for each"
            return Trouble(predicate, "save the file in the font's own code page")
        if 0xDC80 <= code <= 0xDCFF:
            predicate = "is not UTF-8; the engine would draw a wrong glyph, and may skip what follows"
            return Trouble(predicate, "save the file as UTF-8")
        if code > 0xFFFF:
            return Trouble("is above U+FFFF, and is drawn as ?", "use a character that the font has")
        for first, last, first_slot in _MOVED_BLOCKS:
            if first <= code <= last and not _is_combining(code):
                return self._why_no_glyph(code - first + first_slot, character)
            if first_slot <= code <= first_slot + last - first:
                owner = f"U+{code - first_slot + first:04X}"
                if _is_combining(code):
                    return Trouble(f"is a combining mark, whose slot holds {owner}", _PRECOMPOSE)
                return Trouble(f"is drawn as {owner}, which was given its slot", "use a similar letter below U+0200")
        if _is_combining(code):
            return Trouble("is a combining mark, and the engine combines nothing", _PRECOMPOSE)
        return self._why_no_glyph(code, character)

    def why_caseless(self, character: str, saved_as: str) -> Trouble | None:
        other = character.swapcase()
        if self.case_map == "unicode" and character in _MISMAPPED and not self.why_undrawable(character, saved_as):
            predicate = "is wrong in the engine's Unicode case map, so StrCase gives another letter or none"
            return Trouble(predicate, _AS_SHOWN)
        if self.case_map == "none" or len(other) != 1 or other == character or self.why_undrawable(character, saved_as):
            return None
        if self.case_map == "unicode":
            is_mapped = all(letter <= "\u017f" or "\u0400" <= letter <= "\u0481" for letter in (character, other))
        else:
            is_mapped = len((character + other).encode(self.case_map, "ignore")) == 2
        name = "Unicode" if self.case_map == "unicode" else label(self.case_map)
        predicate = f"is a letter that the {name} case map cannot change, so StrCase leaves it as it is"
        return None if is_mapped else Trouble(predicate, _AS_SHOWN)

    def _why_no_glyph(self, slot: int, character: str) -> Trouble | None:
        slots, fix = self.font.slots, "use a character that the font has, or add the glyph to the font"
        if slot not in slots:
            return Trouble(f"needs slot {slot}, and the font has {slots.start} to {slots[-1]}; nothing is drawn", fix)
        if slot in self.font.blank_slots and not character.isspace():
            return Trouble(f"needs slot {slot}, which is an empty placeholder in the font", fix)
        return None


def _is_combining(code: int) -> bool:
    return code >= 0x300 and unicodedata.category(chr(code)) in ("Mn", "Me")
