"""A file holds bytes that are not valid in the encoding that it is meant to have.

### Files
Those of type `utf8` or `unicode`, and `text` files with a UTF-8 BOM, must be UTF-8. Other text
files, and source, config and localisation files stored as `binary`, must be valid in the path's
`encoding`, if it has one. A BOM or a declaration overrides `encoding`.
The first bad byte on each line is reported.

Workspaces get a `unicode` file in their own charset, so it must also fit in the path's `encoding`.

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

from collections.abc import Iterable, Iterator

from p4enc.model.repair import UTF8, UTF8_WITH_BOM, UTF16, Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, file_check
from p4enc.syntax.forms import Form, Outcome
from p4enc.text.encodings import is_wide, label


def _applies(traits: FileTraits) -> bool:
    if traits.type.base == "utf16":
        return False
    return traits.type.is_textual or (traits.holds_text and traits.settings.encoding is not None)


def _wants_wide(traits: FileTraits) -> bool:
    return is_wide(traits.settings.encoding or "")


def _find(block: Block) -> Iterable[int]:
    if block.is_as_declared:
        return ()
    offsets = block.invalid_offsets(block.declared_codec or "utf-8")
    return (_utf8_character_start(block.data, offset) for offset in offsets) if block.is_utf8 else offsets


def _utf8_character_start(data: bytes, offset: int) -> int:
    while 0x80 <= data[offset] < 0xC0:
        offset -= 1
    return offset


def _takes_bom(block: Block) -> bool:
    return block.reading(Form.UTF8_BOM) is Outcome.WORKS


def _describe(block: Block, offset: int) -> Description:
    expected, found = label(block.form.wide or block.declared_codec or "utf-8"), wording.name_what_is_at(block, offset)
    reason = "its type or BOM" if block.form.is_unicode else "its declaration" if block.form.saved_as else "the policy"
    if block.form.wide:
        return Description(
            f"Half of a character will be lost. It is not valid {expected}.", "delete it, and save again"
        )
    if block.is_utf8:
        return Description(
            f"This line will be shown as other characters. {found} is saved as UTF-8, but {reason} says {expected}.",
            f"save the file as {expected}" + (", or as UTF-8 with a BOM" if _takes_bom(block) else ""),
        )
    return Description(
        f"The text on this line will be changed or lost. It has {found}, which is not valid {expected}, "
        f"and {reason} says that this file is {expected}.",
        f"type this line again in an editor that saves {expected}",
    )


def _repair(block: Block, _: int) -> list[Repair]:
    if block.is_utf8:
        return [repairs.convert(UTF8_WITH_BOM)] if _takes_bom(block) else []
    return [repairs.convert(UTF8)] if block.declared_codec == "utf-8" else []


def _find_untranslatable(block: Block) -> Iterator[int]:
    """The reader has left a `unicode` file as UTF-8 because the path's encoding cannot hold it."""
    encoding = block.traits.settings.encoding
    if block.traits.type.base != "unicode" or not block.form.is_unicode or encoding is None or is_wide(encoding):
        return
    for line in block.lines_with() if encoding != "utf-8" and block.is_utf8 else ():
        try:
            block.decoded(*line.span()).encode(encoding)
        except UnicodeEncodeError as error:
            yield line.start() + len(error.object[: error.start].encode())


def _describe_untranslatable(block: Block, offset: int) -> Description:
    expected = label(block.traits.settings.encoding or "")
    return Description(
        f"Workspaces that use {expected} cannot sync this file. Its type is unicode, "
        f"and {expected} does not have {wording.name_what_is_at(block, offset)}.",
        f"use a character that {expected} has",
    )


def _describe_narrow(block: Block) -> Description:
    expected = label(block.traits.settings.encoding or "")
    return Description(
        f"This file will be shown as other characters. The policy says {expected}, but it is 8-bit text.",
        f"save the file as {expected}, and change its file type to utf16",
    )


RULE = Rule(
    "invalid-encoding",
    __doc__,
    Rank.VALIDITY,
    _applies,
    (
        file_check(
            lambda block: "8-bit" if _wants_wide(block.traits) and block.data and not block.form.is_unicode else None,
            _describe_narrow,
            lambda _: [repairs.convert(UTF16)],
        ),
        Check(_find, _describe, _repair),
        Check(_find_untranslatable, _describe_untranslatable),
    ),
    passes_plain_text=lambda traits: not _wants_wide(traits),
    may_find=lambda block: not block.is_as_declared or block.traits.type.base == "unicode" or _wants_wide(block.traits),
)
