"""A file holds a character above U+FFFF.

### Files
Those in UTF-8 or UTF-16.

### Why it matters
Unreal Engine 3 strings are UCS-2. Such a character becomes two, which are drawn as boxes and can be cut apart.

### Example
An emoji, or U+20BB7, which is used in Japanese surnames.

### How to fix it
Use a character below U+10000, or an image.
"""

import re
from collections.abc import Iterable

from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, always


def _find(block: Block) -> Iterable[int]:
    if block.codec != "utf-8":
        return ()
    return (match.start() for match in re.finditer(rb"[\xf0-\xf4][\x80-\xbf]{3}[^\n]*", block.data))


def _describe(block: Block, offset: int) -> Description:
    return Description(
        f"The engine cannot draw {wording.name_what_is_at(block, offset)}. "
        "It is above U+FFFF, so 16-bit strings split it into two characters.",
        "use a character below U+10000, or an image",
    )


RULE = Rule(
    "outside-bmp",
    __doc__,
    Rank.TARGET,
    lambda traits: traits.holds_text,
    (Check(_find, _describe),),
    passes_plain_text=always,
)
