"""What the three C++ rules share: one scan of the file, and the words for what it finds."""

from typing import TYPE_CHECKING

from p4enc.reading.block import Block
from p4enc.rules.rule import BYTE, Advice, Check, Rule
from p4enc.syntax.languages import CPP

if TYPE_CHECKING:
    from p4enc.targets.cpp.hazards import Hazard

HAZARD_RULES = ("backslash-trail", "swallowed-byte", "swallowed-newline")

_IDENTITY_REACH = 300


def hazards_in(text: Block) -> dict[int, "Hazard"]:
    if text.form.has_bom or text.form.wide or text.data.isascii():
        return {}
    # Most submits are ASCII, and need not wait for the lexer's patterns to compile.
    from p4enc.targets.cpp.hazards import find_hazards
    from p4enc.targets.cpp.pairing import find_disputes

    settings = text.traits.settings
    gets_crlf = settings.compiled_line_ends == "crlf" and text.traits.type.is_textual
    disputes = find_disputes(text.data, text.codec, settings.compiler_code_pages, has_lf=not gets_crlf)
    return {hazard.offset: hazard for hazard in find_hazards(disputes, text.codec is not None)}


def _describe(text: Block, offset: int) -> Advice:
    from p4enc.rules.cpp_wording import describe_hazard

    return describe_hazard(text, text.shared(hazards_in)[offset])


def _identify(text: Block, offset: int) -> bytes:
    # An old comment that now swallows a new line of code is a new finding.
    code = text.shared(hazards_in)[offset].code
    lost = b"" if code is None else text.line_at(code, _IDENTITY_REACH)
    return text.line_at(offset, _IDENTITY_REACH) + b"\n" + lost


def hazard_rule(name: str, page: str) -> Rule:
    def find(text: Block) -> list[int]:
        return [offset for offset, hazard in text.shared(hazards_in).items() if hazard.rule == name]

    return Rule(
        name,
        page,
        # A sync gives every utf16 and utf8 file a BOM, and MSVC obeys a BOM.
        lambda traits: traits.language == CPP and traits.type.base not in ("utf16", "utf8"),
        (Check(find, _describe, BYTE, identify=_identify),),
        needs_whole_file=True,
    )
