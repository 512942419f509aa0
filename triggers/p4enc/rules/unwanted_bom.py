"""A file has a UTF-8 BOM, on a path whose policy forbids one.

### Files
All text. Turning this rule on turns `missing-bom` off.

### Why it matters
Some shader compilers, shells and JSON parsers take the BOM for text, and fail on the first line.

### Example
Notepad saves `Fog.hlsl` with a BOM. `p4 add` then types it `utf8`, and every sync puts the BOM back.

### How to fix it
Run `p4enc fix`, or remove the BOM and give the file type `text`.
"""

from p4enc.reading.block import Block
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Description, Rank, Rule, Scope, file_check
from p4enc.targets import forms


def _describe(block: Block) -> Description:
    is_by_type = block.traits.type.base == "utf8"
    cause = "Type utf8 gives it a BOM at every sync" if is_by_type else "It starts with a UTF-8 BOM"
    return Description(
        f"The tools that read this file will fail on its first line. {cause}.", wording.advise_removing_bom(block)
    )


RULE = Rule(
    "unwanted-bom",
    __doc__,
    Rank.FILE,
    lambda traits: traits.holds_text and traits.type.base != "utf16",
    (
        file_check(
            lambda block: "BOM" if forms.has_utf8_bom(block) else None,
            _describe,
            lambda block: [repairs.remove_bom(block)],
            Scope.LINE,
        ),
    ),
    passes_plain_text=lambda traits: traits.type.base != "utf8",
)
