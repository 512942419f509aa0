"""A source or config file is stored as `binary` without the exclusive lock, `+l`.

### Files
Sources, config and localisation files, by extension, whose type is `binary`. Only the type is looked at.

### Why it matters
Perforce cannot merge `binary` files. When two people edit one, the second must choose between
the two versions, and someone's work is thrown away.

### Example
`p4 add` types a file as `binary` when it is UTF-16BE, UTF-16 with few spaces, or has a stray
control character.

### How to fix it
Give it a type that merges: `p4 reopen -t text FILE`, or `-t utf16`. If it has to stay `binary`,
as ANSI text does in Unreal Engine 3, use `-t binary+l`. A typemap prevents it for new files.
"""

from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules import wording
from p4enc.rules.rule import Advice, Rule, file_check


def _applies(traits: FileTraits) -> bool:
    return traits.language is not None and traits.type.base == "binary" and "l" not in traits.type.modifiers


def _describe(text: Block) -> Advice:
    return Advice(
        "this file is stored as binary without +l; it cannot be merged, so one person's edit will replace another's",
        f"give it type text or utf16, whichever it is, or run: {wording.retype(text, 'binary', 'l')}",
    )


RULE = Rule(
    "unlocked-binary",
    __doc__,
    _applies,
    (file_check(lambda _: True, _describe),),
    objects_to_plain_ascii=lambda _: True,
    reads_content=False,
)
