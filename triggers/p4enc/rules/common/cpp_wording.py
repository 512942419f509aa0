"""Puts the findings of the rules for C and C++ into words."""

import re
from collections.abc import Sequence

from p4enc.model.english import listed
from p4enc.model.finding import Cause
from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.cpp import assumptions, has_bom, source_of
from p4enc.rules.common.cpp_repairs import advise_literal, has_choices, has_only_wide_literals
from p4enc.rules.common.rule import Description
from p4enc.syntax.c_lexer import CODE, COMMENTS, LINE_COMMENT
from p4enc.syntax.kinds import SHADER
from p4enc.targets.cpp import hazards
from p4enc.targets.cpp.code_pages import LOCALE_BY_PAGE, MSVC, UTF8_PAGE
from p4enc.targets.cpp.hazards import Hazard
from p4enc.targets.cpp.literals import NARROW, width_of
from p4enc.text.encodings import label

_NO_BOM = "MSVC will misread this file, because it is UTF-8 without a BOM."
BY_POLICY = "If builds use /utf-8, ask for compiler-code-pages: [65001]"
_ONE_BOM_REPAIRS = Cause(_NO_BOM, f"save the file as UTF-8 with a BOM. {BY_POLICY}")
# A BOM changes how MSVC encodes a string with no prefix.
_BOM_CHANGES_LITERALS = Cause(
    _NO_BOM, f"put u8 or L before each non-ASCII string, and save the file as UTF-8 with a BOM. {BY_POLICY}"
)
_NOT_ASCII = Cause(
    "", "write the whole file in ASCII, with escapes in its strings", (*wording.COMPILER_RULES, "non-ascii")
)

_LONGEST_RUN = 2000  # Bytes searched for the start of a run of text. A long line may have many findings.
_REACH = 40  # Bytes quoted before a character.
_HIDDEN = {
    "\n": "the line feed",
    '"': "the quote",
    "'": "the quote",
    "*": "the *",
    "\\": "the backslash",
    "%": "the %",
    ")": "the )",
}
_EFFECTS = {
    hazards.LINE_LOST: "Line {line} will not be compiled: {code}.",
    hazards.CODE_LOST: "Line {line} will not be compiled: {code}. The comment goes on to the next */.",
    hazards.COMMENT_COMPILED: "Line {line} will be compiled as code: {code}.",
    hazards.LINES_JOINED: "Line {line} will be joined to this one: {code}.",
    hazards.NEVER_ENDS: "This file will not compile: the {token} does not end.",
    hazards.TEXT_CHANGED: "This {token} will be compiled with other text in it: {code}.",
    hazards.FORMAT_BROKEN: "This format will be broken: {code}.",
    hazards.CODE_BROKEN: "This line will not compile as written: {code}.",
    hazards.ONE_BACKSLASH_TOO_MANY: "This {token} will be compiled with an extra escape: {code}.",
}


def name_compilers(pages: Sequence[int], compilers: Sequence[str] = (MSVC,)) -> str:
    names = [name for name in compilers if name != MSVC]
    if MSVC in compilers:
        names.append(f"MSVC {_name_machines(pages)}".rstrip())
    return listed(names, "and")


def _name_machines(pages: Sequence[int]) -> str:
    if len(pages) == 1 and pages[0] in LOCALE_BY_PAGE:
        return f"on {LOCALE_BY_PAGE[pages[0]]} Windows (code page {pages[0]})"
    special = {(): "", (1252,): "on Western Windows", (UTF8_PAGE,): "with /utf-8"}
    return special[tuple(pages)] if tuple(pages) in special else f"on code page {listed(map(str, sorted(pages)))}"


def name_saved(block: Block, start: int, end: int) -> str:
    """A character with its bytes."""
    character = block.character_at(start)
    if character is None or block.codec is None:
        return wording.name_bytes(block.data[start:end])
    return f"U+{ord(character):04X} ({block.data[start:end].hex(' ').upper()} in {label(block.codec)})"


def cause_in_file(block: Block) -> Cause | None:
    """The cause of all that MSVC misreads in a file that must be ASCII, or is UTF-8."""
    if wording.must_be_ascii(block):
        return _NOT_ASCII
    if has_bom(block) or block.codec != "utf-8" or not block.shared(source_of):
        return None
    return _ONE_BOM_REPAIRS if block.shared(has_only_wide_literals) else _BOM_CHANGES_LITERALS


def easier_advice(advice: str, cause: Cause | None) -> str:
    """Nobody turns a sentence into escapes by hand, where a BOM would do."""
    is_untyped = advice.startswith("write the text with")
    return cause.advice.removesuffix(f". {BY_POLICY}") if cause and cause.message and is_untyped else advice


def advise_bom_or(block: Block, by_hand: str) -> str:
    return by_hand if wording.must_be_ascii(block) else f"save the file as UTF-8 with a BOM, or {by_hand}"


def describe_hazard(block: Block, hazard: Hazard) -> Description:
    is_trail = hazard.rule == hazards.TRAIL
    start, end = _culprit_span(block, hazard.offset, is_trail)
    place = "line" if hazard.token.kind == CODE else "comment" if hazard.token.is_comment else hazard.token.kind
    verb = "ends in" if hazard.effect in (hazards.LINE_LOST, hazards.CODE_LOST) else "has"
    harm = _effect(block, hazard, place, start)
    sentences = [
        harm,
        f"{'It' if harm.startswith(f'This {place}') else f'This {place}'} {verb} {name_saved(block, start, end)}.",
        _trail_cause(block, hazard) if is_trail else _hiding_cause(block, hazard),
        *assumptions(block),
    ]
    is_literal = hazard.token.kind not in (CODE, *COMMENTS)
    cause = None if is_literal and has_choices(block, hazard.token) else block.shared(cause_in_file)
    return Description(
        " ".join(sentences), easier_advice(_advice(block, hazard, start, end), cause), (start, end), cause
    )


def _culprit_span(block: Block, offset: int, is_trail: bool) -> tuple[int, int]:
    """The character that ends in, or just before, the disputed byte."""
    end = offset + is_trail
    if is_trail or block.codec is None:
        return offset - 1, end
    # Characters can only be told apart forwards, from a byte that is never part of another.
    window = max(0, offset - _LONGEST_RUN)
    run = re.search(rb"[\x30-\xff]*", block.data[window:offset][::-1])
    characters = block.data[offset - len(run[0] if run else b"") : offset].decode(block.codec, "surrogateescape")
    return offset - len(characters[-1].encode(block.codec, "surrogateescape")), end


def _trail_cause(block: Block, hazard: Hazard) -> str:
    if hazard.effect == hazards.ONE_BACKSLASH_TOO_MANY:
        readers = _readers(block, hazard)
        return f"Its 5C is doubled for compilers that read byte by byte, but {readers} it as one character."
    if block.codec is not None:
        return f"{_readers(block, hazard)} 5C as a backslash."
    return (
        "In some encodings these bytes are one character, and in others 5C is a backslash. "
        f"{_readers(block, hazard)} 5C as {'part of a character' if hazard.is_hidden else 'a backslash'}."
    )


def _hiding_cause(block: Block, hazard: Hazard) -> str:
    lead, hidden = block.data[hazard.offset - 1], _HIDDEN[chr(block.data[hazard.offset])]
    return f"{_readers(block, hazard)} {lead:02X} and {hidden} after it as one character."


def _readers(block: Block, hazard: Hazard) -> str:
    """With the verb."""
    if block.traits.language == SHADER:
        return "Shader compilers read"
    return f"{name_compilers(hazard.pages, hazard.compilers)} read{'s' if len(hazard.compilers) == 1 else ''}"


def _effect(block: Block, hazard: Hazard, place: str, culprit: int) -> str:
    token, is_literal = hazard.token, hazard.code is None and hazard.token.takes_escapes
    if hazard.code is not None:
        start = hazard.code
    else:
        # From too far back the culprit would not be in the quotation, and from just anywhere it would be garbled.
        start = max(block.line_span(culprit, _REACH)[0], token.start if token.kind != CODE else 0)
        start = start if culprit - start < _REACH else culprit
    end = block.line_span(start, 4 * _REACH)[1]
    code = block.data[start : min(end, token.end) if is_literal else end].decode(
        block.codec or "ascii", "surrogateescape"
    )
    line = block.position(culprit)[0] + block.data.count(b"\n", culprit, start)
    shown = wording.quote(code) if not is_literal else code if start == token.start else f"...{code}"
    return _EFFECTS[hazard.effect].format(line=line, token=place, code=shown)


def _advice(block: Block, hazard: Hazard, culprit: int, end: int) -> str:
    if hazard.rule == hazards.TRAIL and block.codec is None:
        escapes = "".join(f"\\x{byte:02X}" for byte in block.data[culprit : culprit + 2])
        by_hand = 'add "." (ASCII period) after it' if hazard.token.kind in (LINE_COMMENT, CODE) else f"write {escapes}"
        return f"ask for this path's encoding to be set in the policy. If the bytes are one character, {by_hand}"
    if hazard.effect == hazards.LINE_LOST:
        return 'add "." (ASCII period) at the end of the comment'
    if hazard.token.is_comment:
        return "add a space after that character"
    if hazard.token.kind == CODE:
        return "write this part of the line in ASCII, or end it with an ASCII character"
    is_wide = width_of(block.data, hazard.token.start, hazard.token.end) != NARROW
    is_doubled = hazard.effect == hazards.ONE_BACKSLASH_TOO_MANY
    advice = advise_literal(block, hazard.token, (culprit, end + is_doubled), is_wide)
    return f"{advice}, with no second backslash after it" if is_doubled else advice
