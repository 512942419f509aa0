"""The check for UTF-16 lines in an 8-bit file. Which rule it belongs to depends on the file's type."""

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.rules.common.rule import Check, Description, Scope
from p4enc.text.mixed_widths import first_wide_line, in_one_width

JOIN_WIDTHS = Repair("put its UTF-16 lines and its 8-bit lines in one encoding", recover=in_one_width)


def _find(block: Block) -> list[int]:
    offset = None if block.form.wide else first_wide_line(block.data)
    return [] if offset is None else [offset]


def _describe(_block: Block, _offset: int) -> Description:
    return Description(
        "Programs cannot read this line. The file is 8-bit text, but a tool has added UTF-16 to it, "
        "as >> does in Windows PowerShell.",
        "delete the lines that were added, and type them again in an editor",
    )


WIDE_LINES = Check(_find, _describe, lambda _block, _offset: [JOIN_WIDTHS], Scope.WHOLE_MEANING)
