"""Repairs that several rules offer."""

from collections.abc import Iterator

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.syntax.regions import LITERAL
from p4enc.syntax.syntaxes import MAX_LEXED
from p4enc.text.encodings import UTF8_BOM
from p4enc.text.utf16 import in_one_width, without_inserted_crs

ADD_BOM = Repair("add a BOM", bom=True)
JOIN_WIDTHS = Repair("put its UTF-16 lines and its 8-bit lines in one encoding", recover=in_one_width)
REMOVE_INSERTED_CRS = Repair("remove the CR bytes that line-end translation put in", recover=without_inserted_crs)


def delete_mark(block: Block, offset: int) -> Iterator[Repair]:
    """Where joining two files leaves a U+FEFF. Elsewhere a program may be looking for that very character."""
    starts_line = offset == block.bom_length or block.data[offset - 1] == ord("\n")
    if not starts_line or block.character_at(offset) != "\ufeff" or len(block.data) > MAX_LEXED:
        return
    if not ((region := block.region_at(offset)) and region.kind == LITERAL):
        yield Repair("delete U+FEFF", edits=(block.edit(offset, offset + len(UTF8_BOM), ""),))


def retype(block: Block, base: str, extra_modifiers: str = "") -> Repair:
    return Repair("", type=block.traits.type.respelled(base, extra_modifiers))


def convert(target: str) -> Repair:
    return Repair("", convert_to=target, on_request=True)


def remove_bom(block: Block) -> Repair:
    """Type utf8 would put it back at every sync."""
    file_type = block.traits.type
    return Repair("remove the BOM", bom=False, type=file_type.respelled("text") if file_type.base == "utf8" else None)
