"""A file has a UTF-8 BOM, on a path whose policy forbids one.

### Files
Off unless the policy turns it on; `ue5` does so for shaders. Then: text files, and source, config and
localisation files stored as `binary`. Type `utf8` counts as having a BOM, because a sync adds one by
default. Turning it on turns `missing-bom` off.

### Why it matters
Some shader compilers, shells and JSON parsers take the BOM for text, and fail on the first line.

### Example
Notepad saves `Fog.usf` with a BOM. `p4 add` then types it `utf8`, and every sync puts the BOM back.

### How to fix it
Save the file without the BOM (`p4enc fix` does), and give it type `text`.
"""

from p4enc.reading.block import Block
from p4enc.rules import wording
from p4enc.rules.rule import Advice, Rule, bom_check


def _describe(text: Block) -> Advice:
    harm = "tools that read this path fail on its first line"
    fix = f"save it without the BOM: {wording.fix_command(text)}"
    if text.traits.type.base == "utf8":
        return Advice(
            f"type utf8 gives this file a BOM at every sync; {harm}",
            f"{fix}, then run: {wording.retype(text, 'text')}",
        )
    return Advice(f"this file starts with a UTF-8 BOM; {harm}", fix)


RULE = Rule(
    "unwanted-bom",
    __doc__,
    lambda traits: traits.holds_text and traits.type.base != "utf16",
    (bom_check(_describe),),
    objects_to_plain_ascii=lambda traits: traits.type.base == "utf8",
)
