"""A `text` file holds a byte other than printable ASCII, NUL, tab, CR or LF.

### Files
Type `text`. A UTF-8 BOM counts, unless `missing-bom` asks for one.

### Why it matters
Perforce records no encoding for `text`. Each tool reads it in its own machine's code page, so the text changes from
office to office, and the next save can destroy it.

### Example
`©` is A9 in Windows-1252, which Japanese Windows shows as a half-width katakana.

### How to fix it
Write it in ASCII, or as an escape in a literal. `p4enc fix` replaces curly quotes and dashes in comments.
To keep the text, use type `utf16`, or `utf8` (servers from 2015.2), if the file's tool accepts the BOM that each sync
adds. Or an administrator allows UTF-8:

    - match: //depot/Game/....tscn
      extends: utf8
"""

import re
from collections.abc import Iterator

from p4enc.model.finding import Cause
from p4enc.model.limits import MAX_EDITS_ON_A_LINE
from p4enc.model.repair import UTF8, UTF16, Edit, Repair
from p4enc.reading.block import Block, byte_marker
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, always
from p4enc.syntax.kinds import CONFIG, LOCALISATION, UNREALSCRIPT, Form, Outcome
from p4enc.syntax.regions import COMMENT
from p4enc.targets.forms import is_ascii
from p4enc.text.encodings import PLAIN_ASCII

_ASCII_FOR_PUNCTUATION = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2014\u2015", "--"),
    "\u2026": "...",
}
_ASCII_FOR_SIGNS = {"\xa9": "(c)", "\xae": "(R)", "\u2122": "(TM)", "\xa0": "a space", "\u3000": "a space"}
_FORBIDDEN = byte_marker(bytes(range(1, 256)).translate(None, PLAIN_ASCII))


def _find(block: Block) -> Iterator[int]:
    start = block.bom_length if block.traits.settings.is_on("missing-bom") else 0
    return (line.start() for line in block.lines_with(_FORBIDDEN, start))


def _describe(block: Block, offset: int) -> Description:
    found, character = wording.name_what_is_at(block, offset), block.character_at(offset) or ""
    if block.data[offset] < 0x80:
        return Description(
            f"Some tools will drop this character, or stop reading at it. {found} is a control character.", "delete it"
        )
    if offset < block.bom_length:
        return Description(
            f"Tools that expect ASCII will see three extra characters. This text file starts with {found}.",
            "remove the BOM",
        )
    if character == "\ufeff":
        return Description(f"This line has an invisible character, {found}, which is not ASCII.", "delete it")
    harm = "Machines with another code page will show and save other text."
    for_all = _general_advice(block, "these lines")
    return Description(
        f"{harm} This line has {found}, but a text file must be ASCII.",
        _advice(block, offset, character),
        cause=Cause(f"{harm} A text file must be ASCII.", for_all, wording.COMPILER_RULES),
    )


def _advice(block: Block, offset: int, character: str) -> str:
    if escape := wording.spell_in_literal(block, offset):
        return wording.advise_escape(escape)
    if replacement := _ASCII_FOR_PUNCTUATION.get(character) or _ASCII_FOR_SIGNS.get(character):
        return f"write {replacement} in its place"
    return _general_advice(block, "it")


def _general_advice(block: Block, lines: str) -> str:
    if _suits_utf16(block):
        return f"write {lines} in ASCII, or save the file as UTF-16 and change its file type to utf16"
    return f"write {lines} in ASCII, or ask your Perforce administrator to allow other text in this file"


def _suits_utf16(block: Block) -> bool:
    """Where a program gets its literals as bytes, they would change."""
    return block.reading(Form.UTF16) is Outcome.WORKS and not block.traits.syntax.literals_are_bytes


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    if block.data[offset] < 0x80:
        return
    if offset < block.bom_length:
        if is_ascii(block) or block.reading(Form.UTF8) is Outcome.WORKS:  # Otherwise its reader may need it.
            yield repairs.remove_bom(block)
        yield from _punctuation_repairs(block, block.bom_length)
    elif block.character_at(offset) in (*_ASCII_FOR_PUNCTUATION, *_ASCII_FOR_SIGNS, "\ufeff"):
        yield from repairs.delete_mark(block, offset)
        yield from _punctuation_repairs(block, offset)
        return  # Too little to convert a file for.
    suits_utf8 = block.traits.server.has_utf8_type and block.reading(Form.UTF8_BOM) is Outcome.WORKS
    if suits_utf8 and block.form.has_bom:
        yield repairs.retype(block, "utf8")
    conversions = [repairs.convert(UTF16)] if _suits_utf16(block) else []
    if suits_utf8:
        as_utf8 = repairs.convert(UTF8)._replace(type=block.traits.type.respelled("utf8"))
        # Engines and Windows read these as UTF-16 or in a code page.
        prefers_utf16 = block.traits.language in (CONFIG, LOCALISATION, UNREALSCRIPT)
        conversions = [*conversions, as_utf8] if prefers_utf16 else [as_utf8, *conversions]
    yield from conversions


def _punctuation_repairs(block: Block, offset: int) -> list[Repair]:
    """None unless they leave the whole line ASCII: a line that is half repaired is a new finding."""
    if block.codec is None or not block.traits.syntax.comments_are_certain:
        return []
    edits, end = list[Edit](), block.line_span(offset)[1]
    for found in re.finditer(r"([\t\r -~]*)([^\t\r -~])", block.decoded(offset, end).rstrip(PLAIN_ASCII.decode())):
        offset, character = offset + found.start(2) - found.start(), found[2]
        region = block.region_at(offset) if character in _ASCII_FOR_PUNCTUATION else None
        if region is None or region.kind != COMMENT or len(edits) == MAX_EDITS_ON_A_LINE:
            return []
        start, offset = offset, offset + len(character.encode(block.codec))
        edits.append(block.edit(start, offset, _ASCII_FOR_PUNCTUATION[character]))
    return [Repair("write the punctuation of comments in ASCII", edits=tuple(edits))] if edits else []


RULE = Rule(
    "non-ascii",
    __doc__,
    Rank.REPERTOIRE,
    lambda traits: traits.type.base == "text",
    (Check(_find, _describe, _repair),),
    passes_plain_text=always,
)
