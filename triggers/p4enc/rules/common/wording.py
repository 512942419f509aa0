"""Phrases that several rules use."""

import re

from p4enc.model.settings import ERROR
from p4enc.reading.block import Block
from p4enc.text.encodings import label

QUOTE_LENGTH = 60


def name_character(character: str) -> str:
    import unicodedata

    name = "byte order mark" if character == "\ufeff" else unicodedata.name(character, "").lower()
    code = f"U+{ord(character):04X}"
    return f"{code} ({name})" if name and not name.startswith("cjk") else code


def name_bytes(data: bytes) -> str:
    return ("byte " if len(data) == 1 else "bytes ") + data.hex(" ").upper()


def name_what_is_at(block: Block, offset: int) -> str:
    """The character where the encoding is evident, and the bytes where it is not."""
    if character := block.character_at(offset):
        return name_character(character)
    run = re.match(rb"[\x80-\xff]{1,4}|.", block.data[offset : offset + 4], re.DOTALL)
    return name_bytes(run[0] if run else b"")


def sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def name_form(block: Block) -> str:
    """Of a UTF-16 or UTF-32 file."""
    return label(block.form.wide or "") + ("" if block.form.has_bom else " without a BOM")


def quote(sample: str) -> str:
    sample = sample[: QUOTE_LENGTH * 4].strip().partition("\n")[0].strip()
    return f'"{sample[:QUOTE_LENGTH]}..."' if len(sample) > QUOTE_LENGTH else f'"{sample}"'


def spell_in_literal(block: Block, offset: int) -> str | None:
    """The escape that gives the program the same value as the character here, if this is in a literal."""
    from p4enc.syntax.regions import LITERAL
    from p4enc.targets.tools import holds_bytes

    character, region, escape = block.character_at(offset), block.region_at(offset), block.traits.syntax.escape
    if not (region and escape) or region.kind != LITERAL or block.data.endswith((b"R", b"r", b"@"), 0, region.start):
        return None
    if character is None:
        return f"\\x{block.data[offset]:02X}" if holds_bytes(block, region) else None
    if holds_bytes(block, region):
        value = block.data[offset : offset + len(character.encode(block.codec or "ascii"))]
        # MSVC puts the escapes of a multi-byte constant in reverse order.
        is_constant = len(value) > 1 and block.traits.syntax.is_c_family and block.data.startswith(b"'", region.start)
        return None if is_constant else "".join(f"\\x{byte:02X}" for byte in value)
    if character > "\uffff" and "04X" in escape:
        return f"\\U{ord(character):08X}" if block.traits.syntax.is_c_family else None
    return escape.format(ord(character))


def advise_escape(escape: str) -> str:
    return f"write {escape} in its place" + (' (if 0-9 or A-F follows, put "" between them)' if "x" in escape else "")


def must_be_ascii(block: Block) -> bool:
    """If so, advice that keeps other text would only lead to another refusal."""
    return block.traits.type.base == "text" and block.traits.settings.rules.get("non-ascii") == ERROR
