"""A file holds bytes that are not valid in the encoding that it is meant to have.

### Files
Those of type `utf8` or `unicode`, and `text` files with a UTF-8 BOM, must be UTF-8. Other text
files, and source, config and localisation files stored as `binary`, must be valid in the path's
`encoding`, if it has one. A BOM overrides `encoding`. The first bad byte on each line is reported.

### Why it matters
Editors replace such bytes when they save, and programs drop them or fail. It usually means that
the file, or a line pasted into it, was saved in another encoding.

### Example
A path has `encoding: utf-8`, and someone's editor saves a file there in Shift-JIS.

### How to fix it
Open the file in the encoding that it really has, and save it in the path's. For UTF-8 or UTF-16:
`p4enc fix --from cp932 --to utf-8 FILE`. Validity cannot tell one legacy encoding from another,
so a GBK file may pass as Shift-JIS.
"""

from collections.abc import Iterable

from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules import wording
from p4enc.rules.rule import Advice, Check, Rule, file_check
from p4enc.text.encodings import is_wide, label


def _applies(traits: FileTraits) -> bool:
    if traits.type.base == "utf16":
        return False
    return traits.type.is_textual or (traits.holds_text and traits.settings.encoding is not None)


def _wants_wide(traits: FileTraits) -> bool:
    return is_wide(traits.settings.encoding or "")


def _find(text: Block) -> Iterable[int]:
    if text.is_as_declared:
        return ()
    offsets = text.invalid_offsets(text.declared_codec or "utf-8")
    return (_utf8_character_start(text.data, offset) for offset in offsets) if text.is_utf8 else offsets


def _utf8_character_start(data: bytes, offset: int) -> int:
    while 0x80 <= data[offset] < 0xC0:
        offset -= 1
    return offset


def _describe(text: Block, offset: int) -> Advice:
    expected = label(text.form.wide or text.declared_codec or "utf-8")
    reason = "its type or BOM" if text.form.is_unicode else "the policy"
    if text.form.wide:
        return Advice(f"half of a character is not valid {expected}, and will be lost", "delete it, and save again")
    if text.is_utf8:
        return Advice(
            f"{wording.name_what_is_at(text, offset)} is saved as UTF-8, but {reason} says {expected}; "
            "read that way it is garbled",
            f"save the file as {expected}, or with a UTF-8 BOM",
        )
    fix = f"open the file in the encoding that it was saved in, and save it as {expected}"
    if text.codec is None and text.declared_codec == "utf-8":
        fix += f": {wording.fix_command(text, 'utf-8')}"
    return Advice(
        f"{wording.name_what_is_at(text, offset)}: not valid {expected}, which {reason} says this file is; "
        "the text will be garbled or lost",
        fix,
    )


def _describe_narrow(text: Block) -> Advice:
    expected = label(text.traits.settings.encoding or "")
    return Advice(
        f"this file is not {expected}, which the policy says it is; read that way it is garbled",
        f"save it as {expected}, and run: {wording.retype(text, 'utf16')}",
    )


RULE = Rule(
    "invalid-encoding",
    __doc__,
    _applies,
    (
        file_check(
            lambda text: _wants_wide(text.traits) and text.data and not text.form.is_unicode,
            _describe_narrow,
        ),
        Check(_find, _describe),
    ),
    objects_to_plain_ascii=_wants_wide,
)
