r"""Code holds a character that a compiler rejects, that is invisible, or that poses as ASCII; or text holds U+FEFF.

### Files
C, C++, Objective-C and CUDA sources and headers, outside comments, literals, `#if 0`, `#include`
and `#error`. A name in any script passes if the compilers of the path's `compiler-code-pages` take it;
a single-byte page or 65001 stands for gcc and clang too. On a `#pragma` line, only what MSVC rejects counts.

U+FEFF past the start of the file is reported in all Unicode text, wherever it stands.

### Why it matters
A no-break space, an ideographic space or a full-width `;` comes from a web page or an input method, and
looks right. A name with a zero-width space or a Cyrillic `o` in it is another name. With no BOM, MSVC reads
names in the machine's code page, and also the name of a `#pragma region`. A BOM that a paste has moved
down the file breaks a compiler or a parser at that line.

### Example
In UTF-8 with no BOM, MSVC on Western Windows fails with C3872:

    #pragma region 初期化

### How to fix it
Type the character again in ASCII, or delete it. `p4enc fix` replaces spaces, deletes U+FEFF, adds a
BOM, or makes the name of a region a comment.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from p4enc.model.repair import Repair
from p4enc.model.settings import ERROR
from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.cpp_hazards import hazards_in
from p4enc.rules.common.cpp_source import bom_repairs, by_offset, has_bom, is_surely_c, line_near, source_of
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, always
from p4enc.syntax.languages import CPP
from p4enc.text.bulk import high_bytes
from p4enc.text.encodings import UTF8_BOM, is_valid

if TYPE_CHECKING:
    from p4enc.targets.cpp.words import Stray

_NAME = "stray-character"
_REACH = 300
_MAX_LEXED = 1 << 20
_REGION_NAME = rb"[ \t]*#[ \t]*pragma[ \t]+(?:end)?region[ \t]+(?![^\n]*(?:/\*|\\\s*\Z))"


def _may_have_mark(block: Block) -> bool:
    return block.codec in ("utf-8", None) and high_bytes(block.data).find(UTF8_BOM, block.bom_length) >= 0


def _find_marks(block: Block) -> Iterator[int]:
    if not _may_have_mark(block):
        return
    for match in re.compile(UTF8_BOM + rb"[^\n]*").finditer(block.data, block.bom_length):
        # In a legacy encoding these bytes can be parts of ordinary characters.
        if block.codec or is_valid(block.line_at(match.start()), "utf-8"):
            yield match.start()


def _describe_mark(block: Block, offset: int) -> Description:
    return Description(
        "Compilers and parsers will read an extra character here, which you cannot see. "
        "It is U+FEFF, a BOM that is not at the start of the file.",
        "delete it" + (" (if a string needs it, write an escape)" if block.traits.syntax.escape else ""),
        (offset, offset + len(UTF8_BOM)),
    )


def _repair_mark(block: Block, offset: int) -> Iterator[Repair]:
    """Where joining two files leaves one. Elsewhere a program may be looking for that very character."""
    from p4enc.syntax.regions import LITERAL

    starts_line = offset == block.bom_length or block.data[offset - 1] == ord("\n")
    if not starts_line or len(block.data) > _MAX_LEXED:
        return
    if not ((region := block.region_at(offset)) and region.kind == LITERAL):
        yield Repair("delete U+FEFF", edits=(block.edit(offset, offset + len(UTF8_BOM), ""),))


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
        if offset < line_end or block.data.startswith(UTF8_BOM, offset):
            continue
        hazards = block.shared(hazards_in) if rules.get("backslash-trail") == ERROR and not stray.is_in_pragma else {}
        if not any(inside in hazards for inside in range(offset, offset + stray.length)):
            line_end = block.data.find(b"\n", offset) + 1 or len(block.data)
            yield offset


def _describe(block: Block, offset: int) -> Description:
    from p4enc.rules.common import cpp_wording
    from p4enc.targets.cpp import names, words

    stray = block.shared(_strays)[offset]
    found, character = wording.name_what_is_at(block, offset), block.character_at(offset) or ""
    compilers = stray.compilers and cpp_wording.name_compilers(() if has_bom(block) else stray.pages, stray.compilers)
    harm = f"This line will not compile with {compilers}." if compilers else "This line is not what it looks like."
    cause = None
    if stray.effect in (words.MISREAD, words.JOINED):
        name = wording.quote(block.decoded(offset, offset + stray.length)) if block.codec else f"the name with {found}"
        if stray.effect == words.JOINED:
            why = f"The last byte of {name} and the byte after it are read as one character."
        else:
            why = f"The file has no BOM, so {name} is read as other characters, which a name may not have."
        advice, cause = cpp_wording.advise_bom_or(block, "write it in ASCII"), block.shared(cpp_wording.missing_bom)
    elif stray.effect == words.INVISIBLE:
        why, advice = f"It has {found}, which is invisible.", "delete it"
    elif twin := "a space" if character.isspace() else names.ascii_twin(character):
        why, advice = f"It has {found}, which looks like {twin}.", f"write {twin} (ASCII) in its place"
    else:
        why, advice = f"It has {found}, which is not allowed in code.", "delete it, or write it in ASCII"
    if stray.is_in_pragma:
        advice += ". A #pragma line can keep its text in a comment, after //"
    message = " ".join([harm, why, *cpp_wording.assumptions(block)])
    return Description(message, advice, (offset, offset + stray.length), cause)


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    from p4enc.targets.cpp.words import JOINED, MISREAD

    stray, (start, end) = block.shared(_strays)[offset], block.line_span(offset, _REACH)
    if stray.effect in (MISREAD, JOINED):
        yield from bom_repairs(block)
    if region := re.compile(_REGION_NAME).match(block.data, start, end):
        yield Repair("make the names of regions comments", edits=(block.edit(region.end(), region.end(), "// "),))
    elif block.codec and not stray.is_in_pragma:
        code, edits = re.split(r"[\"'/]", block.decoded(offset, end))[0], []
        for space in re.finditer(r"[^\S\0-\x9f]", code):
            start, end = (offset + len(code[:at].encode(block.codec, "surrogateescape")) for at in space.span())
            edits.append(block.edit(start, end, " "))
        if edits:
            yield Repair("write the spaces in code as ASCII", edits=tuple(edits))


RULE = Rule(
    _NAME,
    __doc__,
    Rank.PROGRAM,
    lambda traits: traits.holds_text,
    (
        Check(_find_marks, _describe_mark, _repair_mark, identify=line_near),
        Check(_find, _describe, _repair, identify=line_near),
    ),
    Needs.CONTENT | Needs.WHOLE_FILE_IF_CPP,
    may_find=lambda block: _may_have_mark(block) or block.shared(_strays),
    passes_plain_text=always,
)
