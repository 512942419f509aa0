"""What the rules for a disputed byte share: one search of the file, and its repairs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common.cpp_source import (
    bom_repairs,
    by_offset,
    has_bom,
    is_surely_c,
    line_near,
    literal_near,
    source_of,
)
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, always
from p4enc.syntax.kinds import CPP, SHADER

if TYPE_CHECKING:
    from p4enc.targets.cpp.hazards import Hazard


def hazards_in(block: Block) -> dict[int, "Hazard"]:
    if has_bom(block) or block.traits.language not in (CPP, SHADER) or not (source := block.shared(source_of)):
        return {}
    if not source.disputing_pages:
        return {}
    from p4enc.targets.cpp.hazards import find_hazards

    return by_offset(block, find_hazards(source, block.traits.settings.is_on))


def _describe(block: Block, offset: int) -> Description:
    from p4enc.rules.common.cpp_hazard_wording import describe_hazard

    return describe_hazard(block, block.shared(hazards_in)[offset])


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    from p4enc.syntax.c_lexer import CODE, COMMENTS
    from p4enc.targets.cpp.hazards import LINE_LOST, NEVER_ENDS, TRAIL

    hazard = block.shared(hazards_in)[offset]
    is_trail = hazard.rule == TRAIL
    # With no known encoding, the 5C may be a backslash that was meant.
    if hazard.token.kind in COMMENTS and (block.codec or not is_trail) and block.shared(is_surely_c):
        # Editors strip a trailing space, and after a backslash gcc ignores it.
        ending = block.edit(offset + is_trail, offset + is_trail, "." if hazard.effect == LINE_LOST else " ")
        yield Repair("end comments with an ASCII character", edits=(ending,))
    elif hazard.token.kind not in (CODE, *COMMENTS):
        from p4enc.rules.common.cpp_literal_repairs import literal_repairs

        yield from literal_repairs(
            block, hazard.token, offset if hazard.effect == NEVER_ENDS and not is_trail else None
        )
    if block.codec == "utf-8":
        yield from bom_repairs(block)


def _identify(block: Block, offset: int) -> bytes:
    """An old comment that now swallows a new line of code is a new finding."""
    from p4enc.syntax.c_lexer import CHARACTER, STRING

    hazard = block.shared(hazards_in)[offset]
    if hazard.code is None and hazard.token.kind in (STRING, CHARACTER):
        return literal_near(block, hazard.token, offset)
    lost = b"" if hazard.code is None else line_near(block, hazard.code)
    return line_near(block, offset) + b"\n" + lost


def _harm(block: Block, offset: int) -> bytes:
    from p4enc.syntax.c_lexer import CHARACTER, STRING

    _, _, _, _, token, effect, code, _ = block.shared(hazards_in)[offset]
    literal = literal_near(block, token, offset) if token.kind in (STRING, CHARACTER) else b""
    return b"\n".join([effect.encode(), literal, b"" if code is None else line_near(block, code)])


def hazard_check(name: str) -> Check:
    def find(block: Block) -> list[int]:
        return [offset for offset, hazard in block.shared(hazards_in).items() if hazard.rule == name]

    return Check(find, _describe, _repair, Scope.BYTE, identify=_identify, harm=_harm)


def may_lack_bom(traits: FileTraits) -> bool:
    return traits.type.base not in ("utf16", "utf8")


def hazard_rule(name: str, page: str) -> Rule:
    return Rule(
        name,
        page,
        Rank.PROGRAM,
        lambda traits: traits.language == CPP and may_lack_bom(traits),
        (hazard_check(name),),
        Needs.CONTENT | Needs.WHOLE_FILE,
        may_find=lambda block: block.shared(hazards_in),
        passes_plain_text=always,
    )
