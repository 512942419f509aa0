r"""MSVC would change the text of a literal, on one of the path's `compiler-code-pages`.

### Files
C-family sources. Literals in `#if 0`, `#include`, `#pragma`, `#error` and a `static_assert`'s message pass.

### Why it matters
Without `/utf-8`, MSVC converts literals from or to the machine's code page:

- With no BOM, a wide or `u8` literal becomes mojibake if the file is not in that code page. A narrow literal loses any
  pair of bytes that the code page lacks.
- With a BOM, a narrow literal gets `?` for each character that the code page lacks. That only warns, because a macro
  may make it wide; but it is an error beside a wide literal.

### Example
In UTF-8 with no BOM, `Show(L"Café")` shows `CafÃ©` if it is built on Western Windows.

### How to fix it
List only the `compiler-code-pages` that your builds use: `[65001]` for `/utf-8`. Otherwise `p4enc fix` adds a BOM, if
that keeps every literal's value, or writes escapes:

    Show("Wait\xE2\x80\xA6", L"\u5236\u9650" /* 制限 */);

It leaves a literal that a macro may make wide, as in `LOG("Wait…")`. `--insist` treats that as narrow.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from p4enc.model.repair import Repair
from p4enc.model.settings import ERROR
from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.cpp import (
    REACH,
    assumptions,
    bom_repairs,
    by_offset,
    has_bom,
    hazards_in,
    is_surely_c,
    literal_near,
    source_of,
)
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, always
from p4enc.syntax.kinds import CPP
from p4enc.targets.cpp.code_pages import CODEC_BY_PAGE, UTF8_PAGE
from p4enc.text.encodings import label

if TYPE_CHECKING:
    from p4enc.targets.cpp.literals import GarbledLiteral

_NAME = "garbled-literal"
_QUOTED_BEFORE = 20  # Bytes of a literal, before its text. With more, the quotation would not reach that.


def _certain(block: Block) -> dict[int, "GarbledLiteral"]:
    if not (source := block.shared(source_of)) or not block.shared(is_surely_c):
        return {}
    from p4enc.targets.cpp.literals import find_garbled_literals

    return by_offset(block, find_garbled_literals(source))


def _likely(block: Block) -> dict[int, "GarbledLiteral"]:
    if not has_bom(block) or not (source := block.shared(source_of)) or not block.shared(is_surely_c):
        return {}
    from p4enc.targets.cpp.literals import find_narrowed_literals

    return by_offset(block, find_narrowed_literals(source), may_be_errors=False)


def _find(block: Block) -> list[int]:
    """A literal that another rule refuses is one fault, and is left to that rule."""
    if not (literals := block.shared(_certain)):
        return []
    rules = block.traits.settings.rules
    taken = {hazard.token.start for hazard in block.shared(hazards_in).values() if rules.get(hazard.rule) == ERROR}
    return [offset for offset, found in literals.items() if found.token.start not in taken]


def _identify(search: Callable[[Block], dict[int, "GarbledLiteral"]], block: Block, offset: int) -> bytes:
    _, token, effect = block.shared(search)[offset]
    return effect.encode() + literal_near(block, token, offset)


def _describe(block: Block, offset: int) -> Description:
    from p4enc.rules.common import cpp_wording
    from p4enc.rules.common.cpp_repairs import advise_literal, has_choices
    from p4enc.targets.cpp import literals

    found = block.shared(_certain).get(offset) or block.shared(_likely)[offset]
    source = block.shared(source_of)
    assert source
    pages = literals.garbling_pages(source, found)
    token, msvc = found.token, cpp_wording.name_compilers(pages)
    start = token.start if offset - token.start < _QUOTED_BEFORE else offset
    written = wording.quote(block.decoded(start, min(token.end, offset + REACH)).strip("\"'"))
    literal = f"This literal{f', {written},' if block.codec else ''}"
    end = offset + len(_non_ascii_run(block, offset, token.end))
    if found.effect == literals.MISREAD:
        if block.codec:
            why = f"It is saved as {label(block.codec)} with no BOM, so {msvc} reads {_as_read(block, found, pages)}."
        else:
            why = "With no BOM, MSVC reads it rightly only on machines with the code page that it was saved in."
        sentences = [f"{literal} will be shown as other text.", why]
        advice = cpp_wording.advise_bom_or(block, advise_literal(block, token, (offset, end), is_wide=True))
    elif found.effect == literals.BYTES_CHANGED:
        if pages == (UTF8_PAGE,) and literals.ends_in_cut_utf8(block.data[token.start : token.end]):
            sentences = [f"{literal} will not compile.", f"It is not UTF-8, so {msvc} misses its closing quote."]
        else:
            sentences = [f"{literal} will be compiled with other bytes in it.", f"{msvc} replaces some of them."]
        advice = advise_literal(block, token, (offset, end), is_wide=False)
        if block.codec == "utf-8":
            advice += f". {cpp_wording.BY_POLICY}"
    else:
        is_certain = found.effect == literals.UNPREFIXED
        sentences = [
            f"{literal} {'will' if is_certain else 'may'} get ? in place of its text.",
            f"It has no prefix, so {msvc} converts it to the machine's code page, which lacks some of it.",
        ]
        advice = "put the prefix before every part of the literal" if is_certain else "put u8 or L before it"
    is_its_own = found.effect != literals.MISREAD and has_choices(block, token)
    cause = None if is_its_own else block.shared(cpp_wording.cause_in_file)
    message = " ".join(sentences + assumptions(block))
    return Description(message, cpp_wording.easier_advice(advice, cause), (offset, end), cause)


def _non_ascii_run(block: Block, offset: int, end: int) -> bytes:
    text = block.decoded(offset, min(end, offset + REACH))
    return re.split(r"[\0-\x7f]", text)[0].encode(block.codec or "ascii", "surrogateescape")


def _as_read(block: Block, found: "GarbledLiteral", pages: tuple[int, ...]) -> str:
    if len(pages) > 1 or pages == (UTF8_PAGE,):
        return "other characters"
    run = _non_ascii_run(block, found.offset, found.token.end)
    return wording.quote(run.decode(CODEC_BY_PAGE[pages[0]], "replace").replace("\ufffd", "?"))


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    from p4enc.rules.common.cpp_repairs import literal_repairs
    from p4enc.targets.cpp.literals import MISREAD

    found = block.shared(_certain)[offset]
    if found.effect == MISREAD:
        yield from bom_repairs(block)
    yield from literal_repairs(block, found.token)


RULE = Rule(
    _NAME,
    __doc__,
    Rank.PROGRAM,
    lambda traits: traits.language == CPP,
    (
        Check(_find, _describe, _repair, identify=partial(_identify, _certain), harm=partial(_identify, _certain)),
        Check(lambda block: block.shared(_likely), _describe, only_warns=True, identify=partial(_identify, _likely)),
    ),
    Needs.CONTENT | Needs.WHOLE_FILE,
    may_find=lambda block: (source := block.shared(source_of)) and source.has_text_outside_comments,
    passes_plain_text=always,
)
