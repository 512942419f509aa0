"""A file is UTF-16 or UTF-32, but its Perforce type is for 8-bit text.

### Files
Types `text`, `utf8` and `unicode`, if the first 64 KiB, or an appended line, are UTF-16, with or without a BOM.

### Why it matters
A Windows sync turns `0D 00 0A 00` into `0D 00 0D 0A 00`, which shifts every later character by a byte.

### Example
An editor saves `Game.ini` as UTF-16, but its type stays `text`. Everyone who syncs gets unreadable lines.

### How to fix it
`p4enc fix` converts an edited file back to its earlier encoding, if the text fits and the policy allows it. Otherwise
it changes the type to `utf16`, and takes out any bytes that a sync has added. For a script, or an edited file that may
not work in UTF-16, choose the encoding with `--to`. Perforce has no type for UTF-32: convert it, or use `binary+l`.
"""

from collections.abc import Iterator

from p4enc.model.repair import UTF16, Repair
from p4enc.reading.block import Block
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope, always, file_check
from p4enc.syntax.kinds import Form
from p4enc.targets import forms
from p4enc.text import sniffing
from p4enc.text.utf16 import first_wide_line, has_inserted_crs


def _can_stay_utf16(block: Block) -> bool:
    return not block.reading(Form.UTF16).is_risky


def _describe(block: Block) -> Description:
    if not has_inserted_crs(block.form.head) and (going_back := forms.advise_going_back(block)):
        advice = going_back
    elif not _can_stay_utf16(block):
        advice = forms.advise_saving(block)
    elif has_inserted_crs(block.form.head):
        advice = "get the file again from a copy that is not damaged, and change its file type to utf16"
    elif forms.is_unproved_utf16(block):
        advice = (
            "save the file in the encoding that its program reads. If that is UTF-16, change its file type to utf16"
        )
    elif sniffing.has_utf16_bom(block.form.head):
        advice = "change its file type to utf16"
    else:
        advice = "save the file as UTF-16 with a BOM, and change its file type to utf16"
    return Description(
        "A sync on Windows will destroy this file, by translating its line ends. "
        f"It is {wording.name_form(block)}, but its type is {block.traits.type.base}.",
        advice,
    )


def _repair(block: Block) -> Iterator[Repair]:
    if sniffing.could_be_pixels(block.form.head, block.form.wide or UTF16):
        return
    yield repairs.JOIN_WIDTHS
    if has_inserted_crs(block.form.head):
        yield repairs.REMOVE_INSERTED_CRS
    elif not _can_stay_utf16(block):
        yield repairs.convert(forms.unicode_target(block))
    elif "32" in (block.form.wide or ""):
        yield repairs.convert(UTF16)
    else:
        yield repairs.retype(block, "utf16")


def _find_wide_line(block: Block) -> list[int]:
    offset = None if block.form.wide else first_wide_line(block.data)
    return [] if offset is None else [offset]


def _describe_wide_line(_block: Block, _offset: int) -> Description:
    return Description(
        "Programs cannot read this line. The file is 8-bit text, but a tool has added UTF-16 to it, "
        "as >> does in Windows PowerShell.",
        "delete the lines that were added, and type them again in an editor",
    )


# In a file of type binary, `bad-utf16` makes this check.
WIDE_LINES = Check(_find_wide_line, _describe_wide_line, lambda *_: [repairs.JOIN_WIDTHS], Scope.WHOLE_MEANING)
RULE = Rule(
    "wrong-type",
    __doc__,
    Rank.FORM,
    lambda traits: traits.type.is_eight_bit,
    (
        file_check(lambda block: block.form.wide and wording.name_form(block), _describe, _repair, Scope.WHOLE_MEANING),
        WIDE_LINES,
    ),
    may_find=lambda block: block.form.wide or 0 in block.data,
    passes_plain_text=always,
)
