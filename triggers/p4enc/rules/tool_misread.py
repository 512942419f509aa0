"""A script, or a file that declares its encoding, would be read wrongly by its own tool.

### Files
| File | Refused when |
|---|---|
| a script that starts with `#!`, or a [kind](kinds.md) that fails this way | it has a BOM, or is UTF-16 |
| PowerShell with no BOM; `.vbs`; batch with no `chcp`; `.rc` with no `code_page` | it has UTF-8 outside comments |
| PowerShell with no BOM | a comment hides its line feed, as in `swallowed-newline` |
| XML, HTML, `.po`, `.rc`, `.bat`, Python and Ruby | it is not in the encoding that it declares |
| XML and Python that declare nothing | it is not UTF-8; but `.xml` may be in the policy's `encoding` |
| Python | it declares a name that Python lacks, or anything but `utf-8` beside a BOM |
| Paradox's localisation | it has no BOM |

A new file warns if only some of its tools reject its BOM or UTF-16. To Python, `shift_jis`, `gb2312`, `big5` and
`euc-kr` lack Windows' extra characters. A script that asks for PowerShell 6 or later may be UTF-8 with no BOM.

### Why it matters
An editor guesses the encoding, but the tool does not.

### Example
Windows PowerShell 5.1 takes one byte of a UTF-8 dash for a quote, and the script stops.

### How to fix it
`p4enc fix` adds or removes the BOM. `p4enc fix --to utf-8` converts the file, and rewrites its declaration.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from p4enc.model.finding import Cause
from p4enc.model.repair import UTF8, UTF8_WITH_BOM, UTF16, Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope, file_check
from p4enc.syntax import declarations
from p4enc.syntax.declarations import Declared
from p4enc.syntax.kinds import UNREALSCRIPT, Basis, Form, Outcome
from p4enc.syntax.regions import COMMENT
from p4enc.syntax.syntaxes import POWERSHELL
from p4enc.targets import forms
from p4enc.targets.cpp.code_pages import ends_in_lead
from p4enc.text.encodings import first_invalid, is_valid, is_wide, label

_HEADER_SIZE = 4000  # `#requires` stands near the top, perhaps after a licence.
_QUOTED = 100  # Bytes, each way: enough to fill a quotation.
_NEWER_POWERSHELL = rb"(?im)\A#!.*pwsh|^#requires[ \t]+-(?:version[ \t]+[6-9]|psedition[ \t]+core)"


def _fatal_form(block: Block) -> str | None:
    is_fatal = block.form.wide and block.data and block.reading(Form.UTF16) is Outcome.FAILS
    return "wide" if is_fatal else None


def _describe_form(block: Block) -> Description:
    return Description(
        f"This file will not run or load. It is {wording.name_form(block)}, which its tool cannot read.",
        forms.advise_saving(block),
    )


def _fatal_bom(block: Block) -> str | None:
    is_fatal = forms.has_utf8_bom(block) and block.reading(Form.UTF8_BOM) is Outcome.FAILS
    return "BOM" if is_fatal else None


def _describe_bom(block: Block) -> Description:
    cause = "Type utf8 gives it a BOM at every sync" if block.traits.type.base == "utf8" else "It starts with a BOM"
    effect = "hides the #!" if block.has_shebang else "its tool takes for part of the first word"
    if block.declaration and not block.declaration.allows_bom(block.data):
        effect = "Python allows only if the coding line says utf-8"
    message = f"The first line of this file will fail. {cause}, which {effect}."
    if not forms.needs_bom(block):
        return Description(message, wording.advise_removing_bom(block))
    steps = forms.advise_saving(block)  # They put its other lines right too.
    return Description(message, steps, cause=Cause("", steps, ("tool-misread",)))


def _repair_form(block: Block) -> list[Repair]:
    return [repairs.convert(forms.unicode_target(block))]


def _repair_bom(block: Block) -> list[Repair]:
    return [repairs.remove_bom(block), *(_repair_form(block) if forms.unicode_target(block) == UTF16 else ())]


def _doubtful_form(block: Block) -> str | None:
    """An edit that brings one is left to `changed-encoding`."""
    form, settings = Form.UTF16 if block.form.wide else Form.UTF8_BOM, block.traits.settings
    if not (block.form.has_bom and block.file.action == b"add" and block.traits.kind.basis is Basis.RUN):
        return None
    is_asked_for = is_wide(settings.encoding or "") if block.form.wide else settings.is_on("missing-bom")
    return form.value if block.reading(form) is Outcome.VARIES and not is_asked_for else None


def _describe_doubtful(block: Block) -> Description:
    return Description(
        f"Some tools cannot read this file. It is {_doubtful_form(block)}. Its readers: {block.traits.kind.reader}.",
        "save the file as UTF-8 without a BOM, with file type text, unless you know that its tool needs this",
    )


def _must_have_bom(traits: FileTraits) -> bool:
    return traits.kind.reads.utf8 is traits.kind.reads.code_page is Outcome.FAILS


def _lacks_bom(block: Block) -> str | None:
    return "no BOM" if _must_have_bom(block.traits) and block.data and not block.form.has_bom else None


def _describe_lack(_: Block) -> Description:
    return Description("The game will ignore this file. It has no UTF-8 BOM.", "save the file as UTF-8 with a BOM")


def _repair_lack(block: Block) -> list[Repair]:
    return [repairs.ADD_BOM, repairs.retype(block, "utf8"), repairs.convert(UTF8_WITH_BOM)]


def _find_for_python(block: Block) -> Iterator[int]:
    """A name that Python lacks, or what Windows has added to the set that it names."""
    for start, end, codec in _declarations(block) if block.declaration is declarations.PYTHON else ():
        exact = declarations.pythons_codec(block.decoded(start, end))
        if exact is None:
            yield start
        elif codec and exact != codec and block.codec == codec:
            yield from block.invalid_offsets(exact)


def _describe_for_python(block: Block, offset: int) -> Description:
    start, end, codec = _declarations(block)[0]
    name = block.decoded(start, end)
    lack = "does not know that name" if offset == start else f"has no {wording.name_what_is_at(block, offset)} in it"
    return Description(
        f"This script will not run. It declares the encoding {name}, and Python {lack}.",
        f"declare {codec or 'its real encoding'} in its place",
    )


def _repair_for_python(block: Block, _: int) -> Iterator[Repair]:
    start, end, codec = _declarations(block)[0]
    if codec:
        yield Repair("declare its real encoding", edits=(block.edit(start, end, codec),))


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
        index = bisect_right(found, block.line_span(offset)[0], key=lambda declared: declared.start) - 1
        return found[index].codec if index >= 0 else None
    return block.form.declared or _default_codec(block)


def _default_codec(block: Block) -> str | None:
    """A game's own parser may take a code page, and the policy is what says so."""
    is_overruled = block.traits.kind.is_data and block.traits.settings.encoding not in (None, "utf-8")
    return block.declaration.default if block.declaration and not is_overruled else None


def _tool_picks_encoding(block: Block) -> bool:
    kind = block.traits.kind
    if block.declaration:
        return bool(block.form.declared or _default_codec(block) or kind.reads.assumes_code_page)
    is_script = kind.reads.assumes_code_page and kind.language != UNREALSCRIPT
    return is_script and not block.form.has_bom and not re.search(_NEWER_POWERSHELL, block.data[:_HEADER_SIZE])


def _find_misread_lines(block: Block) -> Iterator[int]:
    if block.form.wide or not _tool_picks_encoding(block):
        return
    may_change = block.declaration and block.declaration.may_change
    if not may_change and (codec := _read_as(block, 0)) and codec == block.codec and is_valid(block.data, codec):
        return
    for line in block.lines_with(start=block.bom_length):
        codec = _read_as(block, line.start())
        data = block.data[line.start() : line.end()]
        if codec and not block.traits.kind.reads.assumes_code_page and (at := first_invalid(data, codec)) is not None:
            yield line.start() + at  # Fatal even in a comment.
        elif _is_misread(block, data, codec):
            yield from _first_outside_comments(block, *line.span())


def _is_misread(block: Block, line: bytes, codec: str | None) -> bool:
    if codec == "utf-8" or (codec and block.codec != "utf-8"):
        return not is_valid(line, codec)
    return block.codec == "utf-8"  # Text in a code page is right on the machines that have it.


def _first_outside_comments(block: Block, start: int, end: int) -> Iterator[int]:
    while found := re.compile(rb"[\x80-\xff]").search(block.data, start, end):
        region = block.region_at(found.start())
        if region is None or region.kind != COMMENT:
            yield found.start()
            return
        start = region.end


def _find_hiding_comments(block: Block) -> Iterator[int]:
    """.NET reads a lead byte and a line feed as one bad character, so the comment runs on."""
    settings = block.traits.settings
    has_lf = settings.compiled_line_ends == "lf" or not block.traits.type.is_textual
    if block.traits.syntax is not POWERSHELL or not has_lf or not _tool_picks_encoding(block):
        return
    before_code = rb"(?<![\x80-\xff])[\x80-\xff]+(?=\n[ \t]*[^\s#])"
    for run in re.finditer(before_code, block.data) if block.codec == "utf-8" else ():
        region = block.region_at(run.start())
        is_cut = any(ends_in_lead(run[0], page) for page in settings.compiler_code_pages)
        if is_cut and region and region.end == run.end() and block.data[region.start] == ord("#"):
            yield run.end() - len(run[0].decode()[-1].encode())


def _describe_hiding(block: Block, offset: int) -> Description:
    following = block.line_span(offset)[1] + 1
    return Description(
        f"The next line will not run: {wording.quote(block.excerpt(following, _QUOTED))}. This comment ends in "
        f"{wording.name_what_is_at(block, offset)}. With no BOM and LF line ends, PowerShell on East Asian Windows "
        "joins the lines.",
        'add "." (ASCII period) at the end of the comment, or save the file as UTF-8 with a BOM',
    )


def _describe_line(block: Block, offset: int) -> Description:
    codec, actual = _read_as(block, offset), "UTF-8" if block.codec == "utf-8" else None
    seen = wording.quote(block.line_at(offset, _QUOTED).decode(codec or "cp1252", "replace"))
    if codec is None:
        return Description(
            f"On Western Windows this line will be read as {seen}. "
            "The file is UTF-8, but its tool reads it in the machine's own code page.",
            _advice_for_undeclared_utf8(block),
        )
    if codec == "utf-8":
        cause = wording.not_utf8(block, "it declares UTF-8" if block.form.declared else "its tool expects UTF-8")
        return Description(cause.message, cause.advice, cause=cause)
    actual = actual or f"not valid {label(codec)}"
    return Description(
        f"This line will be refused, or read as {seen}. The file declares {label(codec)}, but this line is {actual}.",
        "save the file as UTF-8, and declare that",
    )


def _advice_for_undeclared_utf8(block: Block) -> str:
    if wording.must_be_ascii(block):
        return "write this line in ASCII, as the policy asks"
    return f"add this line above it: {block.declaration.utf8_line}" if block.declaration else forms.advise_saving(block)


def _repair_line(block: Block, offset: int) -> list[Repair]:
    if _read_as(block, offset):
        return [repairs.convert(UTF8)]
    return [repairs.ADD_BOM if block.reading(Form.UTF8_BOM) is Outcome.WORKS else repairs.convert(UTF16)]


def _passes_plain_text(traits: FileTraits) -> bool:
    checks_name = traits.syntax.declaration in (declarations.XML, declarations.PYTHON)
    return not traits.type.gets_bom and not checks_name and not _must_have_bom(traits)


RULE = Rule(
    "tool-misread",
    __doc__,
    Rank.TARGET,
    lambda traits: traits.may_hold_text,
    (
        file_check(_fatal_form, _describe_form, _repair_form, Scope.WHOLE_MEANING),
        file_check(_fatal_bom, _describe_bom, _repair_bom, Scope.LINE),
        file_check(_wrong_width, _describe_width, _repair_width, Scope.WHOLE_MEANING),
        file_check(_lacks_bom, _describe_lack, _repair_lack),
        file_check(_doubtful_form, _describe_doubtful, scope=Scope.LINE, only_warns=True),
        Check(_find_misread_lines, _describe_line, _repair_line),
        Check(_find_hiding_comments, _describe_hiding, _repair_line),
        Check(_find_for_python, _describe_for_python, _repair_for_python),
    ),
    passes_plain_text=_passes_plain_text,
)
