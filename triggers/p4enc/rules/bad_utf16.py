"""A file that is marked as UTF-16 is not real UTF-16.

### Files
Type `utf16`, and `binary` source, config and localisation files that have a UTF-16 BOM or UTF-16 lines. It finds
8-bit, byte-swapped and UTF-32 content, and line ends that were translated as 8-bit text. A very short file that could
be either CJK or ASCII only warns, unless its kind or its previous revision shows which.

`check` and `precheck` also require a BOM, an even length and paired surrogates, which the server cannot see.

### Why it matters
The client pairs up whatever bytes it is given, so everyone who syncs gets `[Core]` as three CJK characters.

### Example
Unreal saves an `.int` file as 8-bit when every character fits in a byte, but its type is still `utf16`.

### How to fix it
`p4enc fix` converts an edited file back to UTF-16. It also repairs a wrong BOM, translated line ends, and appended
ASCII or UTF-8. Otherwise run `p4enc fix --to utf-16`, or for ASCII `p4 reopen -t text FILE`.
"""

import re
from collections.abc import Iterator

from p4enc.model.repair import UTF16, Repair
from p4enc.reading.block import Block
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, file_check, first_on_each_line
from p4enc.rules.wrong_type import WIDE_LINES
from p4enc.text import sniffing
from p4enc.text.encodings import PLAIN_ASCII, UTF8_BOM, label
from p4enc.text.utf16 import (
    EIGHT_BIT,
    SWAPPED,
    Misreading,
    eight_bit_runs,
    find_misreading,
    has_inserted_crs,
    with_swapped_bom,
    without_false_bom,
)

_REFUSED_BY_CLIENT = rb"\xef\xb7[\x90-\xaf]"  # U+FDD0 to U+FDEF
_SHORT = 200  # Bytes. A longer file shows by itself what it is.
_EIGHT_BIT_CODECS = ("ascii", "utf-8", "cp932", "gbk", "cp949", "cp950")
_SAVE_AS_UTF16 = "save the file as UTF-16 with a BOM"


def _claims_utf16(block: Block) -> bool:
    return block.traits.type.base == "utf16" or sniffing.has_utf16_bom(block.form.head)


def _misreading(block: Block) -> Misreading | None:
    stored = block.data[block.bom_length if block.traits.type.base == "binary" else 0 :]
    misreading = find_misreading(stored)
    if misreading and not misreading.is_certain and misreading.actual in EIGHT_BIT:
        # No file in a known language is without ASCII.
        return misreading._replace(
            is_certain=block.traits.kind.name not in ("", "text") or _was_eight_bit(block, stored)
        )
    return misreading


def _was_eight_bit(block: Block, stored: bytes) -> bool:
    """Whether the revision before has more in common with the file's bytes than with its characters."""
    before = set(block.earlier[0].decoded(0, _SHORT * 4)) if block.earlier and len(stored) <= _SHORT else set()
    text = stored.decode("utf-8", "ignore")
    readings = (text.encode("utf-16-le").decode(codec, "surrogateescape") for codec in _EIGHT_BIT_CODECS)
    return max(len(before.intersection(reading)) for reading in readings) > len(before.intersection(text)) + 1


def _misread_as(block: Block, is_certain: bool) -> str | None:
    misreading = block.shared(_misreading) if _claims_utf16(block) else None
    return misreading.actual if misreading and misreading.is_certain == is_certain else None


def _describe_misreading(block: Block) -> Description:
    misreading = block.shared(_misreading)
    assert misreading
    actual = misreading.actual + (f" ({wording.quote(misreading.preview)})" if misreading.preview.strip() else "")
    claim = "Its type is utf16" if block.traits.type.base == "utf16" else "It starts with a UTF-16 BOM"
    if misreading.is_certain:
        message = f"Nobody will be able to read this file. {claim}, but it is really {actual}."
    else:
        message = f"This file may be unreadable. {claim}, but it is too short to tell: it may be CJK text, or {actual}."
    is_eight_bit = misreading.actual in EIGHT_BIT
    if block.earlier and block.earlier[0].form.wide:
        lost = f". If text has become ???, copy it from revision #{block.earlier[0].file.revision.decode()}"
        return Description(message, f"{_SAVE_AS_UTF16}, as it was before{lost if is_eight_bit else ''}")
    return Description(message, ("change its file type to text, or " if is_eight_bit else "") + _SAVE_AS_UTF16)


def _repair_misreading(block: Block) -> Iterator[Repair]:
    if _misread_as(block, is_certain=True) in EIGHT_BIT:
        summary = "remove the false UTF-16 BOM" if block.form.has_bom else ""
        as_text = block.traits.type.respelled("text") if block.traits.type.base == "utf16" else None
        yield repairs.JOIN_WIDTHS
        yield Repair(summary, recover=without_false_bom, type=as_text)
        yield repairs.convert(UTF16)
    elif not block.form.has_bom:
        yield from _repair_missing_bom(block)
    elif _misread_as(block, is_certain=True) == SWAPPED:
        yield Repair("correct the byte order in the BOM", recover=with_swapped_bom)


def _translated(block: Block) -> str | None:
    return "translated line ends" if _claims_utf16(block) and has_inserted_crs(block.form.head) else None


def _describe_translated(block: Block) -> Description:
    first = max(0, block.data.find(b"\xe0\xa8"))  # What the first damaged line end has become.
    return Description(
        "Every second line of this UTF-16 file is unreadable. "
        "It was once handled as 8-bit text, which put an extra CR byte in each line end.",
        "get the file again from a revision or a copy that is not damaged",
        (first, first),
    )


def _missing_bom(block: Block) -> str | None:
    """A crash that zeroes a file takes its BOM too, and `garbled-text` says so."""
    if block.traits.type.base != "utf16" or block.form.has_bom:
        return None
    is_zeroed = block.data.count(0) == len(block.data) >= sniffing.FEWEST_ZEROS
    return None if is_zeroed and block.traits.settings.is_on("garbled-text") else "no BOM"


def _describe_missing_bom(block: Block) -> Description:
    wide = sniffing.wide_codec(block.form.head)
    if wide and "16" in wide:
        message = f"Programs must guess how to read this file. It is {label(wide)} without a BOM."
    else:
        actual = f"it is {label(wide)}" if wide else "it has no UTF-16 BOM"
        message = f"Perforce will store other characters than you wrote. The file's type is utf16, but {actual}."
    return Description(message, _SAVE_AS_UTF16)


def _repair_missing_bom(block: Block) -> Iterator[Repair]:
    wide = sniffing.wide_codec(block.form.head)
    yield repairs.JOIN_WIDTHS
    if wide and "16" in wide:
        yield repairs.ADD_BOM
    elif block.form.head.startswith(UTF8_BOM) or not block.form.head.translate(None, PLAIN_ASCII):
        yield repairs.retype(block, "text")
    yield repairs.convert(UTF16)


def _eight_bit_runs(block: Block) -> set[int]:
    return set(eight_bit_runs(block.data))


def _find_damage(block: Block) -> Iterator[int]:
    if not _claims_utf16(block):
        return
    offsets = [] if block.is_utf8 else list(block.invalid_offsets("utf-8"))
    offsets += (match.start() for match in re.finditer(_REFUSED_BY_CLIENT + rb"[^\n]*", block.data))
    yield from first_on_each_line(block, [*offsets, *block.shared(_eight_bit_runs)])


def _describe_damage(block: Block, offset: int) -> Description:
    unit = block.data[offset : offset + 3]
    if offset in block.shared(_eight_bit_runs):
        return Description(
            "The text here is unreadable. The file is UTF-16, but a tool has added 8-bit lines to it.",
            "type these lines again, or get them from an earlier revision",
        )
    if surrogate := re.fullmatch(rb"\xed[\xa0-\xbf][\x80-\xbf]", unit):
        problem = f"U+{ord(surrogate[0].decode('utf-8', 'surrogatepass')):04X} is half of a surrogate pair"
    elif re.fullmatch(_REFUSED_BY_CLIENT, unit):
        problem = f"{wording.name_what_is_at(block, offset)} is not a character"
    elif block.file.local or block.traits.type.base == "binary":
        problem = "It has an odd length, so it ends in half of a character"
    else:
        problem = f"The stored content is damaged ({wording.name_what_is_at(block, offset)})"
    return Description(f"Perforce cannot convert this file. {problem}.", "delete it, and save the file as UTF-16")


RULE = Rule(
    "bad-utf16",
    __doc__,
    Rank.FORM,
    lambda traits: traits.type.base == "utf16" or (traits.type.base == "binary" and traits.holds_text),
    (
        file_check(_translated, _describe_translated, lambda _: [repairs.REMOVE_INSERTED_CRS], Scope.WHOLE_MEANING),
        file_check(
            lambda block: _misread_as(block, True), _describe_misreading, _repair_misreading, Scope.WHOLE_MEANING
        ),
        file_check(_missing_bom, _describe_missing_bom, _repair_missing_bom, Scope.WHOLE_MEANING),
        file_check(lambda block: _misread_as(block, False), _describe_misreading, only_warns=True),
        Check(_find_damage, _describe_damage, lambda _block, _offset: [repairs.JOIN_WIDTHS]),
        WIDE_LINES,
    ),
    Needs.CONTENT | Needs.EARLIER_REVISIONS,
    passes_plain_text=lambda traits: traits.type.base != "utf16",
)
