"""What the three C++ rules share: one scan of the file, and the words for what it finds."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.rules.common import repairs
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope
from p4enc.syntax.languages import CPP

if TYPE_CHECKING:
    from p4enc.targets.cpp.hazards import Hazard

_IDENTITY_REACH = 300


def hazards_in(block: Block) -> dict[int, "Hazard"]:
    if block.form.has_bom or block.form.wide or block.data.isascii():
        return {}
    # Most submits are ASCII, and need not wait for the lexer's patterns to compile.
    from p4enc.targets.cpp.hazards import find_hazards
    from p4enc.targets.cpp.pairing import find_disputes

    settings = block.traits.settings
    gets_crlf = settings.compiled_line_ends == "crlf" and block.traits.type.is_textual
    disputes = find_disputes(block.data, block.codec, settings.compiler_code_pages, has_lf=not gets_crlf)
    return {hazard.offset: hazard for hazard in find_hazards(disputes, block.codec is not None)}


def _describe(block: Block, offset: int) -> Description:
    from p4enc.rules.common.cpp_wording import describe_hazard

    return describe_hazard(block, block.shared(hazards_in)[offset])


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    from p4enc.syntax.c_lexer import COMMENTS
    from p4enc.targets.cpp.hazards import LINE_LOST, TRAIL

    hazard = block.shared(hazards_in)[offset]
    is_trail = hazard.rule == TRAIL
    # With no known encoding, the 5C may be a backslash that was meant.
    if hazard.token.kind in COMMENTS and (block.codec or not is_trail) and block.shared(_is_surely_c):
        # Editors strip a trailing space, and after a backslash gcc ignores it.
        ending = block.edit(offset + is_trail, offset + is_trail, "." if hazard.effect == LINE_LOST else " ")
        yield Repair("end comments with an ASCII character", edits=(ending,))
    if block.codec == "utf-8":
        yield repairs.ADD_BOM


def _is_surely_c(block: Block) -> bool:
    return block.traits.syntax.is_proved_by(block.data)


def _identify(block: Block, offset: int) -> bytes:
    # An old comment that now swallows a new line of code is a new finding.
    code = block.shared(hazards_in)[offset].code
    lost = b"" if code is None else block.line_at(code, _IDENTITY_REACH)
    return block.line_at(offset, _IDENTITY_REACH) + b"\n" + lost


def hazard_rule(name: str, page: str) -> Rule:
    def find(block: Block) -> list[int]:
        return [offset for offset, hazard in block.shared(hazards_in).items() if hazard.rule == name]

    return Rule(
        name,
        page,
        Rank.PROGRAM,
        # A sync gives every utf16 and utf8 file a BOM, and MSVC obeys a BOM.
        lambda traits: traits.language == CPP and traits.type.base not in ("utf16", "utf8"),
        (Check(find, _describe, _repair, Scope.BYTE, identify=_identify),),
        Needs.CONTENT | Needs.WHOLE_FILE,
    )
