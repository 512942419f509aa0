"""A script, or a file that declares its encoding, would be read wrongly by its own tool.

### Files
Of any Perforce type. Type `utf8` counts as having a BOM, because a sync adds one.

| File | Refused when |
|---|---|
| any script that starts with `#!`; `.sh`, `.bat`, `.cmd`, `.java` | it has a BOM |
| those, and `.py`, `.lua`, `.rb`, `.pl`, `.php`, `.cmake`, `.go`, `.rs` | it is UTF-16 |
| `.ps1` with no BOM; `.bat` and `.cmd` with no `chcp`; `.rc` with no `code_page` | it has UTF-8 outside comments |
| XML, HTML, `.po`, `.rc`, `.bat`, Python and Ruby | it is not in the encoding that it declares |
| XML and Python that declare nothing | it is not UTF-8 |

A declaration counts as the file's `encoding`, in place of the policy's. A `.ps1` that asks for PowerShell 6 or
later, with `#requires` or `#!`, may be UTF-8 with no BOM.

### Why it matters
The file looks right in an editor, which guesses. Its tool does not guess: the script does not start, or it shows
other text than you wrote. Windows PowerShell 5.1 even takes a byte of a UTF-8 dash for a quote.

### Example
A `.rc` file says `#pragma code_page(1252)`, and an editor saves it as UTF-8. The About box then shows `Â©`.

### How to fix it
`p4enc fix` adds or removes the BOM. `p4enc fix --to utf-8` converts the file, and rewrites its declaration.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from p4enc.model.repair import UTF8, UTF16, Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope, file_check
from p4enc.syntax import declarations
from p4enc.syntax.declarations import Declared
from p4enc.syntax.forms import Form, Outcome
from p4enc.syntax.languages import UNREALSCRIPT
from p4enc.text.encodings import first_invalid, is_valid, is_wide, label

_NEWER_POWERSHELL = rb"(?im)\A#!.*pwsh|^#requires[ \t]+-(?:version[ \t]+[6-9]|psedition[ \t]+core)"


def _fatal_form(block: Block) -> str | None:
    is_fatal = block.form.wide and block.data and block.reading(Form.UTF16) is Outcome.FAILS
    return "wide" if is_fatal else None


def _describe_form(block: Block) -> Description:
    return Description(
        f"This file will not run or compile. It is {wording.name_form(block)}, which its tool cannot read.",
        "save the file as UTF-8 without a BOM, and change its file type to text",
    )


def _fatal_bom(block: Block) -> str | None:
    is_fatal = block.form.has_bom and not block.form.wide and block.reading(Form.UTF8_BOM) is Outcome.FAILS
    return "BOM" if is_fatal else None


def _describe_bom(block: Block) -> Description:
    is_by_type = block.traits.type.base == "utf8"
    cause = "Type utf8 gives it a BOM at every sync" if is_by_type else "It starts with a BOM"
    effect = "hides the #!" if block.has_shebang else "its tool takes for part of the first word"
    return Description(
        f"The first line of this file will fail. {cause}, which {effect}.",
        "remove the BOM" + ", and change its file type to text" * is_by_type,
    )


def _wrong_width(block: Block) -> str | None:
    """XML parsers refuse a declaration of the other width, whatever the text."""
    declared = block.form.declared
    is_wrong = declared and block.declaration is declarations.XML and is_wide(declared) != bool(block.form.wide)
    return f"declares {declared}" if is_wrong else None


def _describe_width(block: Block) -> Description:
    actual = "UTF-16" if block.form.wide else "UTF-8" if block.is_utf8 else "8-bit text"
    return Description(
        f"XML parsers will refuse this file. It declares {label(block.form.declared or '')}, but it is {actual}.",
        "write its real encoding in the declaration",
    )


def _repair_width(block: Block) -> Iterator[Repair]:
    if block.is_utf8:
        start, end, _ = _declarations(block)[0]
        edit = block.edit(start, end, "UTF-16" if block.form.wide else "UTF-8")
        yield Repair("declare its real encoding", edits=(edit,))


def _declarations(block: Block) -> list[Declared]:
    return block.declaration.find(block.data) if block.declaration and block.is_first else []


def _read_as(block: Block, offset: int) -> str | None:
    """The encoding in which the tool reads this byte; None for the machine's code page."""
    declaration = block.declaration
    if declaration and declaration.may_change:
        found = block.shared(_declarations)
        index = bisect_right(found, offset, key=lambda declared: declared.start) - 1
        return found[index].codec if index >= 0 else None
    return block.form.declared or (declaration and declaration.default)


def _has_own_way_of_reading(block: Block) -> bool:
    syntax = block.traits.syntax
    if block.declaration:
        return bool(block.form.declared or block.declaration.default or syntax.reads.assumes_code_page)
    is_powershell = syntax.reads.assumes_code_page and syntax.language != UNREALSCRIPT
    return is_powershell and not block.form.has_bom and not re.search(_NEWER_POWERSHELL, block.data[:4000])


def _find_misread_lines(block: Block) -> Iterator[int]:
    if block.form.wide or not _has_own_way_of_reading(block):
        return
    may_change = block.declaration and block.declaration.may_change
    if not may_change and (codec := _read_as(block, 0)) and codec == block.codec and is_valid(block.data, codec):
        return
    for line in block.lines_with(start=block.bom_length):
        codec = _read_as(block, line.start())
        data = block.data[line.start() : line.end()]
        if codec and not block.traits.syntax.reads.assumes_code_page and (at := first_invalid(data, codec)) is not None:
            yield line.start() + at  # Fatal even in a comment.
        elif _is_misread(block, data, codec):
            yield from _first_outside_comments(block, *line.span())


def _is_misread(block: Block, line: bytes, codec: str | None) -> bool:
    if codec == "utf-8" or (codec and block.codec != "utf-8"):
        return not is_valid(line, codec)
    return block.codec == "utf-8"  # Text in a code page is right on the machines that have it.


def _first_outside_comments(block: Block, start: int, end: int) -> Iterator[int]:
    from p4enc.syntax.regions import COMMENT

    while found := re.compile(rb"[\x80-\xff]").search(block.data, start, end):
        region = block.region_at(found.start())
        if region is None or region.kind != COMMENT:
            yield found.start()
            return
        start = region.end


def _describe_line(block: Block, offset: int) -> Description:
    codec, actual = _read_as(block, offset), "UTF-8" if block.codec == "utf-8" else None
    seen = wording.quote(block.line_at(offset, reach=100).decode(codec or "cp1252", "replace"))
    if codec is None:
        return Description(
            f"On Western Windows this line will be read as {seen}. "
            "The file is UTF-8, but its tool reads it in the machine's own code page.",
            _advice_for_undeclared_utf8(block),
        )
    actual = actual or f"not valid {label(codec)}"
    claim = f"The file declares {label(codec)}" if block.form.declared else "With no declaration the file must be UTF-8"
    return Description(
        f"This line will be refused, or read as {seen}. {claim}, but this line is {actual}.",
        "save the file as UTF-8, and declare that",
    )


def _advice_for_undeclared_utf8(block: Block) -> str:
    if wording.must_be_ascii(block):
        return "write this line in ASCII, as the policy asks"
    if not block.declaration:
        return "save the file as UTF-8 with a BOM"
    line = "chcp 65001" if block.declaration is declarations.CHCP else "#pragma code_page(65001)"
    return f"add this line above it: {line}"


def _repair_line(block: Block, offset: int) -> list[Repair]:
    if _read_as(block, offset):
        return [repairs.convert(UTF8)]
    return [repairs.convert(UTF16)] if block.declaration else [repairs.ADD_BOM]


def _passes_plain_text(traits: FileTraits) -> bool:
    return traits.type.base not in ("utf8", "utf16") and traits.syntax.declaration is not declarations.XML


RULE = Rule(
    "tool-misread",
    __doc__,
    Rank.TARGET,
    lambda traits: traits.holds_text,
    (
        file_check(_fatal_form, _describe_form, lambda _: [repairs.convert(UTF8)], Scope.WHOLE_MEANING),
        file_check(_fatal_bom, _describe_bom, lambda block: [repairs.remove_bom(block)], Scope.LINE),
        file_check(_wrong_width, _describe_width, _repair_width, Scope.WHOLE_MEANING),
        Check(_find_misread_lines, _describe_line, _repair_line),
    ),
    passes_plain_text=_passes_plain_text,
    may_find=lambda block: block.form.wide or block.declaration or _fatal_bom(block) or _has_own_way_of_reading(block),
)
