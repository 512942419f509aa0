r"""A program's source holds a character that changes the order in which text is shown.

### Files
Programs and shaders, for U+202A to U+202E and U+2066 to U+2069. Localisation, config and XML files pass, because
right-to-left text needs these characters.

### Why it matters
They are invisible, and can make code look like a comment or a string to a reviewer (CVE-2021-42574).

### Example
With U+202E in a comment, a `return` that follows the comment is drawn inside it.

### How to fix it
Delete the character. Where a string needs it, write an escape such as `\u202E`.
"""

import re
from collections.abc import Iterator

from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, always
from p4enc.text.bulk import high_bytes
from p4enc.text.encodings import is_valid

_CONTROL_AND_REST_OF_LINE = rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])[^\n]*"


def _may_find(block: Block) -> object:
    """Its first bytes may have shown that a file is not the source that its name suggests."""
    is_source = block.traits.kind.is_program
    return is_source and 0xE2 in block.data and re.search(_CONTROL_AND_REST_OF_LINE, high_bytes(block.data))


def _find(block: Block) -> Iterator[int]:
    for match in re.finditer(_CONTROL_AND_REST_OF_LINE, block.data):
        # In a legacy encoding these bytes can be parts of ordinary characters.
        if block.form.is_unicode or is_valid(block.line_at(match.start()), "utf-8") or block.codec is None:
            yield match.start()


def _describe(block: Block, offset: int) -> Description:
    character, escape = block.data[offset : offset + 3].decode(), wording.spell_in_literal(block, offset)
    return Description(
        "Reviewers will see other code than the compiler does. "
        f"{wording.name_character(character)} is invisible, and changes the order of this line on screen.",
        "delete it" + (f", or {wording.advise_escape(escape)}" if escape else ""),
    )


RULE = Rule(
    "bidi-control",
    __doc__,
    Rank.PROGRAM,
    lambda traits: traits.kind.is_program,
    (Check(_find, _describe),),
    may_find=_may_find,
    passes_plain_text=always,
)
