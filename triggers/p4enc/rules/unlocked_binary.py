"""A source or config file is stored as `binary` without the exclusive lock, `+l`.

### Files
Source, config and localisation files.

### Why it matters
Perforce cannot merge `binary` files. When two people edit one, someone's work is thrown away.

### Example
`p4 add` types a file as `binary` when it is UTF-16BE, UTF-16 with few spaces, or has a control character.

### How to fix it
Run `p4 reopen -t text FILE`, or `-t utf16`. If it must stay `binary`, use `-t binary+l`.
"""

from collections.abc import Iterator

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common import repairs
from p4enc.rules.common.rule import Description, Needs, Rank, Rule, file_check
from p4enc.text import sniffing


def _applies(traits: FileTraits) -> bool:
    return traits.language is not None and traits.type.base == "binary" and "l" not in traits.type.modifiers


def _describe(_: Block) -> Description:
    return Description(
        "One person's edit will replace another's. This file is stored as binary without +l, so it cannot be merged.",
        "change its file type to text or utf16, whichever it is, or add +l",
    )


def _repair(block: Block) -> Iterator[Repair]:
    if sniffing.has_utf16_bom(block.form.head):
        yield repairs.retype(block, "utf16")
    elif block.data and not block.form.wide and not sniffing.count_controls(block.data):
        yield repairs.retype(block, "text")
    yield repairs.retype(block, "binary", "l")


RULE = Rule(
    "unlocked-binary",
    __doc__,
    Rank.FILE,
    _applies,
    (file_check(lambda _: "unlocked", _describe, _repair),),
    Needs.TYPE_ONLY,
)
