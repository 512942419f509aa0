"""Puts a C++ hazard into words."""

import re

from p4enc.reading.block import Block
from p4enc.rules import wording
from p4enc.rules.rule import Advice
from p4enc.syntax.c_lexer import CHARACTER, CODE, COMMENTS, LINE_COMMENT, STRING
from p4enc.targets.cpp import hazards
from p4enc.targets.cpp.code_pages import LEADS_BY_PAGE, LOCALE_BY_PAGE, UTF8
from p4enc.targets.cpp.hazards import Hazard
from p4enc.text.encodings import label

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
    hazards.LINE_LOST: "line {line} is not compiled: {code}",
    hazards.CODE_LOST: "the comment runs on to the next */, and line {line} is not compiled: {code}",
    hazards.COMMENT_COMPILED: "the line is not continued, and line {line} is compiled as code: {code}",
    hazards.LINES_JOINED: "line {line} is joined to this one: {code}",
    hazards.NEVER_ENDS: "the {token} does not end, and the file does not compile",
    hazards.TEXT_CHANGED: "the {token} is compiled with other text in it: {code}",
    hazards.FORMAT_BROKEN: "as a format it is broken: {code}",
    hazards.CODE_BROKEN: "this line does not compile as written: {code}",
    hazards.ONE_BACKSLASH_TOO_MANY: "the second backslash starts an escape there: {code}",
}


def describe_hazard(text: Block, hazard: Hazard) -> Advice:
    is_trail = hazard.rule == hazards.TRAIL
    start, end = _culprit_span(text, hazard.offset, is_trail)
    place = "line" if hazard.token.kind == CODE else "comment" if hazard.token.kind in COMMENTS else hazard.token.kind
    cause = _trail_cause(text, hazard) if is_trail else _hiding_cause(text, hazard)
    message = f"this {place} has {_name_culprit(text, start, end)}{cause} {_effect(text, hazard, place, start)}"
    return Advice(message, _fix(text, hazard), start, bom_repairs=text.codec == "utf-8")


def _culprit_span(text: Block, offset: int, is_trail: bool) -> tuple[int, int]:
    """The character that ends in, or just before, the disputed byte."""
    end = offset + is_trail
    if is_trail or text.codec is None:
        return offset - 1, end
    # Characters can only be told apart forwards, from a byte that is never part of another.
    window = max(0, offset - 2000)
    run = re.search(rb"[\x30-\xff]*", text.data[window:offset][::-1])
    characters = text.data[offset - len(run[0] if run else b"") : offset].decode(text.codec, "surrogateescape")
    return offset - len(characters[-1].encode(text.codec, "surrogateescape")), end


def _name_culprit(text: Block, start: int, end: int) -> str:
    character = text.character_at(start)
    if character is None or text.codec is None:
        return wording.name_bytes(text.data[start:end])
    return f"U+{ord(character):04X} ({text.data[start:end].hex(' ').upper()} in {label(text.codec)})"


def _trail_cause(text: Block, hazard: Hazard) -> str:
    readers = _name_compilers(hazard.pages)
    if hazard.effect == hazards.ONE_BACKSLASH_TOO_MANY:
        return f", with its 5C doubled for compilers that read byte by byte. {readers} pairs the bytes, so"
    if text.codec is not None:
        return f". To {readers}, 5C is a backslash, so"
    return (
        ", which are one character in some encodings, and a character and a backslash in others. "
        f"To {readers}, 5C is {'part of a character' if hazard.is_hidden else 'a backslash'}; if that was not meant,"
    )


def _hiding_cause(text: Block, hazard: Hazard) -> str:
    hidden = _HIDDEN[chr(text.data[hazard.offset])]
    lead = f"{text.data[hazard.offset - 1]:02X}"
    return f". {_name_compilers(hazard.pages)} takes {lead} for half of a character and swallows {hidden} after it, so"


def _name_compilers(pages: tuple[int, ...]) -> str:
    numbers = [str(page) for page in sorted(pages)]
    listed = " or ".join(filter(None, (", ".join(numbers[:-1]), numbers[-1])))
    if len(pages) == 1 and pages[0] in LOCALE_BY_PAGE:
        listed += f" ({LOCALE_BY_PAGE[pages[0]]} Windows)"
    elif pages == (UTF8,):
        listed += " (/utf-8)"
    bytewise = "" if all(page in LEADS_BY_PAGE for page in pages) else "gcc, clang and "
    return f"{bytewise}MSVC on code page {listed}"


def _effect(text: Block, hazard: Hazard, place: str, culprit: int) -> str:
    token, is_literal = hazard.token, hazard.code is None and hazard.token.kind in (STRING, CHARACTER)
    if hazard.code is not None:
        start = hazard.code
    else:
        # From too far back the culprit would not be in the quotation, and from just anywhere it would be garbled.
        start = max(text.line_span(culprit, _REACH)[0], token.start if token.kind != CODE else 0)
        start = start if culprit - start < _REACH else culprit
    end = text.line_span(start, 4 * _REACH)[1]
    code = text.data[start : min(end, token.end) if is_literal else end].decode(
        text.codec or "ascii", "backslashreplace"
    )
    line = text.position(culprit)[0] + text.data.count(b"\n", culprit, start)
    shown = wording.quote(code) if not is_literal else code if start == token.start else f"...{code}"
    return _EFFECTS[hazard.effect].format(line=line, token=place, code=shown)


def _fix(text: Block, hazard: Hazard) -> str:
    is_trail = hazard.rule == hazards.TRAIL
    if is_trail and text.codec is None:
        return "set this path's encoding in the policy; if the bytes are one character, " + (
            "put a full stop after it" if hazard.token.kind in (LINE_COMMENT, CODE) else "write them as \\x escapes"
        )
    if hazard.token.kind in COMMENTS:
        ends_line = hazard.effect == hazards.LINE_LOST
        return f"put a {'full stop' if ends_line else 'space'} after it, or run: {wording.fix_command(text)}"
    if hazard.token.kind == CODE:
        return "write this part of the line in ASCII, or end it with an ASCII character"
    if hazard.effect == hazards.ONE_BACKSLASH_TOO_MANY:
        return "write the character as \\x escapes, or list only the code pages that you build on in the policy"
    if text.codec == "utf-8":
        return "write the character as \\x escapes, or save the file with a UTF-8 BOM and use a u8 or L literal"
    return "write the character as \\x escapes, which every compiler reads alike"
