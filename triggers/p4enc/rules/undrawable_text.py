"""SCI11+ cannot draw a character of the game's text.

### Files
Text files on paths where the rule is on. `sci11` turns it on for scripts of any type (`.sc`, `.shm`, `.shp`), and
for `.sh`, `.txt`, `.msg` and `.tex` files of a text type. Comments in scripts and `.sh` headers are ignored.
Packed resources are not read. The first such character on each line is reported.

The policy describes the build: `font` is a glyph count or a `.fon` file, `utf8-text` says when the engine
decodes UTF-8, and `case-map` which letters it can change the case of.

### Why it matters
The engine decodes UTF-8 into 16 bits, skips no BOM, combines nothing and substitutes nothing. To keep fonts
small it draws U+2000 to U+2044 from slots 300 to 344 (hex), and U+3000 to U+30FF from slots 200 to 2FF, so
the characters that own those slots come out as punctuation or kana. A slot that the font lacks draws nothing
and moves the pen by rubbish. With UTF-8 off, each byte is a glyph.

Two things only warn: a letter that the case map cannot change, and, outside scripts, a bracketed phrase with
no a-z in it, which the engine deletes from messages as a stage direction.

### Example
Romanian `ș` (U+0219) is drawn as the bracket U+3019. `e` followed by U+0301 is drawn as `e` and a gap.

### How to fix it
Use precomposed letters (Unicode NFC) and characters that the font has, or add the glyph to the font.
Save the file as UTF-8 without a BOM, with type `text`.
"""

import re
from collections.abc import Callable, Iterator

from p4enc.content.encodings import label
from p4enc.content.text import Text
from p4enc.languages import SCI, extension_of
from p4enc.policy.settings import Subject
from p4enc.rules import wording
from p4enc.rules.rule import WHOLE_MEANING, Advice, Check, Rule, file_check

# First character, last character, and the slot that the first is drawn from.
_MOVED_BLOCKS = ((0x2000, 0x2044, 0x300), (0x3000, 0x30FF, 0x200))
_STRINGS_AND_COMMENTS = r'"[^"\\]*(?:\\.[^"\\]*)*"?|\{[^}\\]*(?:\\.[^}\\]*)*\}?|(;[^\n]*)'
_STAGE_DIRECTION = r"\((?=[^()\n]*[^\0-\x7f])[^a-z0-9()\n]*\)"


def _decodes_utf8(subject: Subject) -> bool:
    mode = subject.settings.utf8_text
    return mode == "always" or (mode == "large-font" and subject.font is not None and subject.font.slots.stop > 256)


def _is_script(text: Text) -> bool:
    return text.subject.language == SCI or extension_of(text.file.path).lower() == b"sh"


def _file_codec(text: Text) -> str:
    if _decodes_utf8(text.subject) or text.codec == "utf-8":
        return "utf-8"
    case_map = text.subject.settings.case_map
    return text.codec or ("latin-1" if case_map in ("unicode", "none") else case_map)


def _drawn_text(text: Text) -> str:
    """The file, with its BOM and a script's comments blanked to the same number of bytes."""
    codec = _file_codec(text)
    decoded = "\t" * text.bom_length + text.data[text.bom_length :].decode(codec, "surrogateescape")
    if not _is_script(text):
        return decoded
    return re.sub(
        _STRINGS_AND_COMMENTS,
        lambda match: "\t" * len(match[0].encode(codec, "surrogateescape")) if match[1] else match[0],
        decoded,
        flags=re.DOTALL,
    )


def _offsets(text: Text, pattern: str) -> Iterator[int]:
    drawn, codec = text.shared(_drawn_text), _file_codec(text)
    index = offset = 0
    for match in re.finditer(pattern + "[^\n]*", drawn):
        offset += len(drawn[index : match.start()].encode(codec, "surrogateescape"))
        index = match.start()
        yield offset


def _why_undrawable(text: Text, character: str) -> tuple[str, str] | None:
    code = ord(character)
    if code < 32:
        return None
    if not _decodes_utf8(text.subject):
        encoded = character.encode(_file_codec(text), "surrogateescape")
        if len(encoded) == 1:
            return _why_no_glyph(text.subject, encoded[0], character)
        return (
            f"is {len(encoded)} bytes, and with UTF-8 off the engine draws a glyph for each",
            "save the file in the font's own code page",
        )
    if 0xDC80 <= code <= 0xDCFF:
        return (
            "is not UTF-8; the engine would draw a wrong glyph, and may eat what follows",
            "save the file as UTF-8",
        )
    if code > 0xFFFF:
        return "is above U+FFFF, and is drawn as ?", "use a character that the font has"
    for first, last, first_slot in _MOVED_BLOCKS:
        if first <= code <= last:
            return _why_no_glyph(text.subject, code - first + first_slot, character)
        if first_slot <= code <= first_slot + last - first:
            return _why_given_away(code, f"U+{code - first_slot + first:04X}")
    if 0x300 <= code <= 0x36F or 0x483 <= code <= 0x489:
        return (
            "is a combining mark, and the engine combines nothing",
            "use the precomposed letter (Unicode NFC)",
        )
    return _why_no_glyph(text.subject, code, character)


def _why_given_away(code: int, owner: str) -> tuple[str, str]:
    if code >= 0x300:
        return f"is a combining mark, whose slot holds {owner}", "use the precomposed letter (Unicode NFC)"
    return f"is drawn as {owner}, which was given its slot", "use a similar letter below U+0200"


def _why_no_glyph(subject: Subject, slot: int, character: str) -> tuple[str, str] | None:
    assert subject.font
    fix = "use a character that the font has, or add the glyph to the font"
    if slot not in subject.font.slots:
        slots = subject.font.slots
        return f"needs slot {slot}, and the font has {slots.start} to {slots.stop - 1}; nothing is drawn", fix
    if slot in subject.font.blank_slots and not character.isspace():
        return f"needs slot {slot}, which is an empty placeholder in the font", fix
    return None


def _why_caseless(text: Text, character: str) -> tuple[str, str] | None:
    case_map, other = text.subject.settings.case_map, character.swapcase()
    if case_map == "none" or len(other) != 1 or other == character or _why_undrawable(text, character):
        return None
    if case_map == "unicode":
        is_mapped = all(letter <= "\u017f" or "\u0400" <= letter <= "\u0481" for letter in (character, other))
    else:
        is_mapped = len((character + other).encode(case_map, "ignore")) == 2
    if is_mapped:
        return None
    name = "Unicode" if case_map == "unicode" else label(case_map)
    return (
        f"is a letter that the {name} case map cannot change, so StrCase leaves it as it is",
        "write the text in the case that it is shown in",
    )


def _character_check(why: Callable[[Text, str], tuple[str, str] | None], only_warns: bool) -> Check:
    def find(text: Text) -> Iterator[int]:
        characters = sorted(character for character in set(text.shared(_drawn_text)) if why(text, character))
        return _offsets(text, f"[{re.escape(''.join(characters))}]") if characters else iter(())

    def describe(text: Text, offset: int) -> Advice:
        character = text.data[offset : offset + 4].decode(_file_codec(text), "surrogateescape")[0]
        reason, fix = why(text, character) or ("", "")
        is_byte = "\udc80" <= character <= "\udcff" or (text.codec is None and not _decodes_utf8(text.subject))
        name = wording.name_bytes(text.data[offset : offset + 1]) if is_byte else wording.name_character(character)
        return Advice(f"{name} {reason}", fix)

    return Check(find, describe, only_warns=only_warns)


def _describe_bom(text: Text) -> Advice:
    if text.form.wide:
        return Advice(
            "this file is not 8-bit text, which is all that the engine reads",
            "save it as UTF-8 without a BOM",
        )
    retype = f", and run: {wording.retype(text, 'text')}" if text.subject.type.base == "utf8" else ""
    return Advice(
        "this file has a BOM in a workspace; the engine does not skip it, and no font can draw it",
        f"save it without the BOM ({wording.fix_command(text)}){retype}",
    )


def _describe_stage_direction(_text: Text, _offset: int) -> Advice:
    return Advice(
        "these brackets hold no a-z, so in a message the engine deletes them and their text, as a stage direction",
        "use other brackets, such as [ ]",
    )


RULE = Rule(
    "undrawable-text",
    __doc__,
    lambda subject: subject.type.is_textual or subject.language == SCI,
    (
        file_check(lambda text: text.form.wide and text.data, _describe_bom, WHOLE_MEANING),
        Check(
            lambda text: [0] if text.form.has_bom else [],
            lambda text, _: _describe_bom(text),
            identify=lambda _text, _offset: b"",
        ),
        _character_check(_why_undrawable, only_warns=False),
        _character_check(_why_caseless, only_warns=True),
        Check(
            lambda text: () if _is_script(text) else _offsets(text, _STAGE_DIRECTION),
            _describe_stage_direction,
            only_warns=True,
        ),
    ),
    objects_to_plain_ascii=lambda _: True,
    needs_whole_file=True,
    needs_font=True,
)
