"""A file is not text at all, but its Perforce type is for text.

### Files
Types `text`, `utf8` and `unicode`, if the first 64 KiB are full of NULs and other control bytes, or are an HDR or raw
picture.

### Why it matters
Perforce translates the line ends of a text file, so a sync on another system, or a merge, destroys it.

### Example
A typemap makes `.asset` files `text`, but Unity saves `LightingData.asset` as binary.

### How to fix it
Run `p4enc fix`, which changes only the type, or `p4 reopen -t binary FILE`. If it was ever submitted as text, your copy
may be damaged: export it again.
"""

from p4enc.reading.block import Block
from p4enc.rules.common import repairs
from p4enc.rules.common.rule import Description, Rank, Rule, Scope, always, file_check


def _describe(block: Block) -> Description:
    return Description(
        "A sync will destroy this file, by translating bytes that look like line ends. "
        f"It is binary data, but its type is {block.traits.type.base}.",
        "change its file type to binary",
    )


RULE = Rule(
    "binary-as-text",
    __doc__,
    Rank.FORM,
    lambda traits: traits.type.is_eight_bit,
    (
        file_check(
            lambda block: "binary" if block.is_binary else None,
            _describe,
            lambda block: [repairs.retype(block, "binary")],
            Scope.WHOLE_MEANING,
        ),
    ),
    passes_plain_text=always,
)
