"""What the rules for C and C++ share: one survey of the file, one search for disputed bytes, and their repairs.

Every submit loads this module. The lexer and the searches load in functions, so that ASCII files do not wait for them.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeVar

from p4enc.model.file import extension_of
from p4enc.model.limits import MAX_CPP_FINDINGS
from p4enc.model.repair import UTF8_WITH_BOM, Repair
from p4enc.reading.block import Block
from p4enc.rules.common import repairs
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, always
from p4enc.syntax.kinds import CPP, SHADER
from p4enc.targets import forms

if TYPE_CHECKING:
    from p4enc.syntax.c_lexer import Token
    from p4enc.targets.cpp.hazards import Hazard
    from p4enc.targets.cpp.source import CppSource

REACH = 300  # Each way from a finding, in bytes. One long line may have many findings.


class _Found(Protocol):
    @property
    def offset(self) -> int: ...


F = TypeVar("F", bound=_Found)


def has_bom(block: Block) -> bool:
    """As the compiler gets it. A sync gives every utf16 and utf8 file a BOM."""
    return bool(block.form.has_bom or block.form.wide) or block.traits.type.gets_bom


def is_surely_c(block: Block) -> bool:
    return block.traits.syntax.is_proved_by(block.data)


def source_of(block: Block) -> "CppSource | None":
    """None for ASCII, which most files are. They need not wait for the lexer's patterns to compile."""
    if forms.is_ascii(block):
        return None
    from p4enc.targets.cpp.source import CppSource

    settings = block.traits.settings
    return CppSource(
        block.data,
        block.codec,
        # Shader compilers read byte by byte on every machine.
        settings.compiler_code_pages if block.traits.language == CPP else (1252,),
        has_bom(block),
        has_lf=not (settings.compiled_line_ends == "crlf" and block.traits.type.is_textual),
        is_c=extension_of(block.file.path) in (b"c", b"m"),
        is_valid=block.confirmed_codec is not None,
    )


def by_offset(block: Block, search: Iterable[F], may_be_errors: bool = True) -> dict[int, F]:
    return {each.offset: each for each in block.take(search, MAX_CPP_FINDINGS, may_be_errors)}


def line_near(block: Block, offset: int) -> bytes:
    """What identifies a finding."""
    return block.line_at(offset, REACH)


def literal_near(block: Block, token: "Token", offset: int) -> bytes:
    """What identifies a finding in a literal: an edit beside it does it no new harm."""
    return block.data[max(token.start, offset - REACH) : min(token.end, offset + REACH)]


def bom_repairs(block: Block) -> Iterator[Repair]:
    """The engine declines these where they would change a narrow literal."""
    if not has_bom(block) and block.traits.language == CPP:
        yield repairs.ADD_BOM if block.codec == "utf-8" else repairs.convert(UTF8_WITH_BOM)


def hazards_in(block: Block) -> dict[int, "Hazard"]:
    source = block.shared(source_of) if block.traits.language in (CPP, SHADER) and not has_bom(block) else None
    if not source or not source.disputing_pages:
        return {}
    from p4enc.targets.cpp.hazards import find_hazards

    return by_offset(block, find_hazards(source, block.traits.settings.is_on))


def _describe_hazard(block: Block, offset: int) -> Description:
    from p4enc.rules.common.cpp_wording import describe_hazard

    return describe_hazard(block, block.shared(hazards_in)[offset])


def _repair_hazard(block: Block, offset: int) -> Iterator[Repair]:
    from p4enc.rules.common.cpp_repairs import hazard_repairs

    return hazard_repairs(block, block.shared(hazards_in)[offset])


def _identify_hazard(block: Block, offset: int) -> bytes:
    """An old comment that now swallows a new line of code is a new finding."""
    hazard = block.shared(hazards_in)[offset]
    if hazard.code is None and hazard.token.takes_escapes:
        return literal_near(block, hazard.token, offset)
    lost = b"" if hazard.code is None else line_near(block, hazard.code)
    return line_near(block, offset) + b"\n" + lost


def _harm(block: Block, offset: int) -> bytes:
    hazard = block.shared(hazards_in)[offset]
    literal = literal_near(block, hazard.token, offset) if hazard.token.takes_escapes else b""
    return b"\n".join([hazard.effect.encode(), literal, b"" if hazard.code is None else line_near(block, hazard.code)])


def hazard_check(name: str) -> Check:
    def find(block: Block) -> list[int]:
        return [offset for offset, hazard in block.shared(hazards_in).items() if hazard.rule == name]

    return Check(find, _describe_hazard, _repair_hazard, Scope.BYTE, identify=_identify_hazard, harm=_harm)


def hazard_rule(name: str, page: str) -> Rule:
    return Rule(
        name,
        page,
        Rank.PROGRAM,
        lambda traits: traits.language == CPP and not traits.type.gets_bom,
        (hazard_check(name),),
        Needs.CONTENT | Needs.WHOLE_FILE,
        may_find=lambda block: block.shared(hazards_in),
        passes_plain_text=always,
    )


def assumptions(block: Block) -> list[str]:
    if block.traits.type.base == "unicode" and block.traits.settings.encoding is None:
        return ["The policy names no encoding here, so p4enc assumes that workspaces get this file as UTF-8."]
    return []
