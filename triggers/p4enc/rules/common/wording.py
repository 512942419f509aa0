"""Phrases that several rules use."""

import re
import unicodedata
from itertools import islice
from typing import TYPE_CHECKING

from p4enc.model.finding import Cause
from p4enc.model.settings import ERROR
from p4enc.reading.block import Block
from p4enc.syntax.kinds import CPP
from p4enc.syntax.regions import LITERAL
from p4enc.targets import forms
from p4enc.targets.cpp.code_pages import UTF8_PAGE
from p4enc.text.encodings import is_valid, label
from p4enc.text.writing import CLEAR_LEAD, looks_written

if TYPE_CHECKING:
    from p4enc.text.damage.accident import Accident

QUOTE_LENGTH = 60  # Characters. Two quotations then fit in one message.
_LINES_SAMPLED, _LINE_REACH = 200, 500  # Enough to name an encoding.
# What these find in a file depends on its encoding.
COMPILER_RULES = ("backslash-trail", "swallowed-byte", "swallowed-newline", "garbled-literal", "outside-code-page")


def name_character(character: str) -> str:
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
    from p4enc.targets.same_meaning import holds_bytes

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


def advise_removing_bom(block: Block) -> str:
    return "remove the BOM" + (", and change its file type to text" if block.traits.type.base == "utf8" else "")


def advise_escape(escape: str) -> str:
    return f"write {escape} in its place" + (' (if 0-9 or A-F follows, put "" between them)' if "x" in escape else "")


def _advise_saving(block: Block) -> str:
    steps, traits = block.shared(forms.advise_saving), block.traits
    if traits.settings.is_on("unwanted-bom"):
        return steps
    if traits.kind.is_table:  # Excel has UTF-8 only with a BOM, and a table may keep that.
        return steps.replace(" without a BOM", "").replace(", as it was before", "")
    is_for_msvc = traits.language == CPP and traits.settings.compiler_code_pages != (UTF8_PAGE,)
    return "save the file as UTF-8 with a BOM" if is_for_msvc and "without a BOM" in steps else steps


def not_utf8(block: Block, demand: str) -> Cause:
    """`demand` says who wants UTF-8."""
    actual, is_whole_file = block.shared(_real_encoding)
    fact = f"{label(actual) if actual else 'not valid UTF-8'}, but {demand}"
    if is_whole_file:
        return Cause(f"This file is {fact}. Its text will be changed or lost.", _advise_saving(block))
    # An editor reads it all in one encoding, so merely saving it again would destroy some of it.
    return Cause(
        f"Some text is {fact}. It will be changed or lost.", "open the file as UTF-8, type that text again, and save it"
    )


def _real_encoding(block: Block) -> tuple[str | None, bool]:
    """Of text that should be UTF-8: its code page if that is clear, and whether none of it is UTF-8."""
    from p4enc.text.ranking import Evidence, is_plainly_utf8

    sample = islice(block.invalid_offsets("utf-8"), _LINES_SAMPLED)
    evidence = Evidence(block.line_at(offset, _LINE_REACH) for offset in sample)
    best, *others = evidence.ranking()
    is_clear = all(other.bits > best.bits + CLEAR_LEAD for other in others) and looks_written(best.text)
    # Short text in a code page is often valid UTF-8 by chance.
    texts = (block.data[line.start() : line.end()] for line in block.lines_with())
    valid = (text for text in texts if is_valid(text, "utf-8"))
    is_mixed = block.form.has_bom or is_plainly_utf8(b"\n".join(islice(valid, _LINES_SAMPLED)), best.codec)
    return best.codec if is_clear else None, not is_mixed


def must_be_ascii(block: Block) -> bool:
    """If so, advice that keeps other text would only lead to another refusal."""
    return block.traits.type.base == "text" and block.traits.settings.rules.get("non-ascii") == ERROR


def name_accident(accident: "Accident", actual_label: str | None = None, script: str | None = None) -> str:
    """`script` names the text that was lost, if it was saved in a code page that lacks it."""
    actual, read_as, saved_as = accident
    if read_as != actual:
        return f"It was read as {label(read_as)}, but it was {actual_label or label(actual)}."
    if saved_as == "utf-8":
        return f"It was {actual_label or label(actual)}, and a tool replaced these characters."
    page = "a code page that" if saved_as == "ascii" else f"{label(saved_as)}, which"
    lack = f"has no {script}" if script else "lacks these characters"
    return f"It was {actual_label or label(actual)}, and was saved in {page} {lack}."
