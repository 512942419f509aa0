"""A file holds a character that its tool rejects, that is invisible, or that only looks like ASCII.

### Files
C-family sources, outside comments, literals, `#if 0`, `#include` and `#error`. A name in any script passes if the
compilers of the `compiler-code-pages` accept it. On a `#pragma` line, only what MSVC rejects counts.

In other [kinds](kinds.md) it is an error where the tool rejects it: an unusual space, U+FEFF or a control character in
code (in files of up to 1 MiB), or in some kinds, such as XML, a control character anywhere.

In all text it warns of U+FEFF after the start, unless that is harmless, and of what an input method leaves: U+0008, or
U+0010, U+001C or U+001D beside non-ASCII text.

### Why it matters
Such a character comes from a web page or an input method, and looks right. It breaks the build, or changes a name.

### Example
In UTF-8 with no BOM, `#pragma region 初期化` fails with C3872 on Western Windows.

### How to fix it
Type it again in ASCII, or delete it. `p4enc fix` replaces spaces, deletes U+FEFF, adds a BOM, or turns the name of a
region into a comment.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from p4enc.model.repair import Repair
from p4enc.model.settings import ERROR
from p4enc.reading.block import Block
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.cpp import (
    REACH,
    assumptions,
    bom_repairs,
    by_offset,
    has_bom,
    hazards_in,
    is_surely_c,
    line_near,
    source_of,
)
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, always, first_on_each_line
from p4enc.syntax.kinds import CPP
from p4enc.syntax.regions import COMMENT
from p4enc.syntax.syntaxes import MAX_LEXED, NO_WIDTH, ODD_SPACES
from p4enc.targets.invisibles import left_by_input_method, rejected, stray_marks
from p4enc.text.bulk import has_controls, high_bytes
from p4enc.text.encodings import ASCII_BYTES, UTF8_BOM

if TYPE_CHECKING:
    from p4enc.targets.cpp.strays import Stray

_NAME = "stray-character"
_REJECTED = "The tool that reads this file will fail on this line."
_SUSPECT = "Programs will read an extra character on this line, and players may see a box."
_REGION_NAME = rb"[ \t]*#[ \t]*pragma[ \t]+(?:end)?region[ \t]+(?![^\n]*(?:/\*|\\\s*\Z))"


def _has_controls(block: Block) -> bool:
    return not block.is_binary and has_controls(block.data)


def _may_have_invisible(block: Block) -> bool:
    if block.shared(_has_controls):
        return True
    text = high_bytes(block.data)[block.bom_length :]
    return UTF8_BOM in text or (bool(text) and bool(block.traits.syntax.rejects_in_code) and _has_odd_space(block))


def _has_odd_space(block: Block) -> bool:
    high, spellings = high_bytes(block.data), _odd_spaces_in(block.codec or "ascii")
    return any(its_high in high and block.data.find(each, block.bom_length) >= 0 for each, its_high in spellings)


@cache
def _odd_spaces_in(codec: str) -> list[tuple[bytes, bytes]]:
    """Each with its bytes beyond ASCII."""
    spellings = filter(None, (each.encode(codec, "ignore") for each in ODD_SPACES + NO_WIDTH))
    return [(each, each.translate(None, ASCII_BYTES)) for each in spellings]


def _find_rejected(block: Block) -> Iterable[int]:
    if not block.shared(_may_have_invisible):
        return ()
    return first_on_each_line(block, rejected(block, block.shared(_has_controls)))


def _find_suspects(block: Block) -> list[int]:
    """`non-ascii` refuses them all, where it is on."""
    if not block.shared(_may_have_invisible) or wording.must_be_ascii(block):
        return []
    controls = left_by_input_method(block) if block.shared(_has_controls) else ()
    marks = () if block.traits.syntax.ignores_marks else stray_marks(block)
    return sorted([*controls, *(offset for offset in marks if not _is_in_comment(block, offset))])


def _is_in_comment(block: Block, offset: int) -> bool:
    region = block.region_at(offset) if len(block.data) <= MAX_LEXED else None
    return region is not None and region.kind == COMMENT


def _describe_invisible(harm: str, block: Block, offset: int) -> Description:
    character = block.character_at(offset) or "\ufeff"
    advice = "delete it" + (" (if a string needs it, write an escape)" if block.traits.syntax.escape else "")
    if character in ODD_SPACES:
        what, advice = (
            f"{wording.name_character(character)}, which looks like a space",
            "write a space (ASCII) in its place",
        )
    elif character == "\ufeff":
        what = "U+FEFF, a BOM that is not at the start of the file. You cannot see it"
    else:
        what = (
            f"{wording.name_character(character)}, {'a control character' if character < ' ' else 'which is invisible'}"
        )
    length = len(character.encode(block.codec or "utf-8"))
    return Description(f"{harm} It has {what}.", advice, (offset, offset + length))


def _repair_invisible(block: Block, offset: int) -> Iterator[Repair]:
    if block.character_at(offset) in tuple(ODD_SPACES):
        return _space_repairs(block, offset)
    return repairs.delete_mark(block, offset)


def _space_repairs(block: Block, offset: int) -> Iterator[Repair]:
    """As far as the first sign that may open a comment or a literal."""
    code = re.split(r"[\"'`/#]|--|\[[=[]|<<", block.decoded(offset, block.line_span(offset, REACH)[1]))[0]
    if block.traits.syntax.rejects_in_code.startswith("^"):
        code = code[: len(code) - len(code.lstrip())]  # Only its indent is surely code.
    edits = []
    for space in re.finditer(r"[^\S\0-\x9f]", code):
        start, end = (offset + len(code[:at].encode(block.codec or "ascii", "surrogateescape")) for at in space.span())
        edits.append(block.edit(start, end, " "))
    if edits:
        yield Repair("write the spaces in code as ASCII", edits=tuple(edits))


def _strays(block: Block) -> dict[int, "Stray"]:
    source = block.shared(source_of) if block.traits.language == CPP else None
    if not source or not any(stretch.code for stretch in source.stretches()) or not block.shared(is_surely_c):
        return {}
    from p4enc.targets.cpp.strays import find_strays

    return by_offset(block, find_strays(source))


def _find(block: Block) -> Iterator[int]:
    """The first on each line, unless it is U+FEFF or a name whose 5C another rule refuses."""
    line_end, rules = 0, block.traits.settings.rules
    for offset, stray in block.shared(_strays).items():
        is_ignored = stray.is_in_pragma and block.traits.kind.only_clang
        if offset < line_end or is_ignored or block.data.startswith(UTF8_BOM, offset):
            continue
        hazards = block.shared(hazards_in) if rules.get("backslash-trail") == ERROR and not stray.is_in_pragma else {}
        if not any(inside in hazards for inside in range(offset, offset + stray.length)):
            line_end = block.data.find(b"\n", offset) + 1 or len(block.data)
            yield offset


def _describe(block: Block, offset: int) -> Description:
    from p4enc.rules.common import cpp_wording
    from p4enc.targets.cpp import strays

    stray = block.shared(_strays)[offset]
    found, character = wording.name_what_is_at(block, offset), block.character_at(offset) or ""
    compilers = stray.compilers and cpp_wording.name_compilers(() if has_bom(block) else stray.pages, stray.compilers)
    harm = f"This line will not compile with {compilers}." if compilers else "This line is not what it looks like."
    cause = None
    if stray.effect in (strays.MISREAD, strays.JOINED):
        name = wording.quote(block.decoded(offset, offset + stray.length)) if block.codec else f"the name with {found}"
        if stray.effect == strays.JOINED:
            why = f"The last byte of {name} and the byte after it are read as one character."
        else:
            why = f"The file has no BOM, so {name} is read as other characters, which a name may not have."
        advice, cause = cpp_wording.advise_bom_or(block, "write it in ASCII"), block.shared(cpp_wording.cause_in_file)
    elif stray.effect == strays.INVISIBLE:
        why, advice = f"It has {found}, which is invisible.", "delete it"
    elif twin := "a space" if character.isspace() else strays.ascii_twin(character):
        why, advice = f"It has {found}, which looks like {twin}.", f"write {twin} (ASCII) in its place"
    else:
        why, advice = f"It has {found}, which is not allowed in code.", "delete it, or write it in ASCII"
    if stray.is_in_pragma:
        advice += ". A #pragma line can keep its text in a comment, after //"
    message = " ".join([harm, why, *assumptions(block)])
    return Description(message, advice, (offset, offset + stray.length), cause)


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    from p4enc.targets.cpp.strays import JOINED, MISREAD

    stray, (start, end) = block.shared(_strays)[offset], block.line_span(offset, REACH)
    if stray.effect in (MISREAD, JOINED):
        yield from bom_repairs(block)
    if region := re.compile(_REGION_NAME).match(block.data, start, end):
        yield Repair("make the names of regions comments", edits=(block.edit(region.end(), region.end(), "// "),))
    elif block.codec and not stray.is_in_pragma:
        yield from _space_repairs(block, offset)


RULE = Rule(
    _NAME,
    __doc__,
    Rank.PROGRAM,
    lambda traits: traits.may_hold_text,
    (
        Check(_find_rejected, partial(_describe_invisible, _REJECTED), _repair_invisible, identify=line_near),
        Check(_find, _describe, _repair, identify=line_near),
        Check(
            _find_suspects,
            partial(_describe_invisible, _SUSPECT),
            _repair_invisible,
            only_warns=True,
            identify=line_near,
        ),
    ),
    Needs.CONTENT | Needs.WHOLE_FILE_IF_CPP,
    may_find=lambda block: block.shared(_may_have_invisible) or block.shared(_strays),
    passes_plain_text=always,
)
