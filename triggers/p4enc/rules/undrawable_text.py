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

from p4enc.model.paths import extension_of
from p4enc.reading.block import Block
from p4enc.rules import wording
from p4enc.rules.rule import WHOLE_MEANING, Advice, Check, Rule, bom_check, file_check
from p4enc.syntax.languages import SCI
from p4enc.targets.sci.drawing import Engine, Trouble

_STRINGS_AND_COMMENTS = r'"[^"\\]*(?:\\.[^"\\]*)*"?|\{[^}\\]*(?:\\.[^}\\]*)*\}?|(;[^\n]*)'
_STAGE_DIRECTION = r"\((?=[^()\n]*[^\0-\x7f])[^a-z0-9()\n]*\)"


def _engine(text: Block) -> Engine:
    assert text.traits.font
    return Engine(text.traits.font, text.traits.settings.utf8_text, text.traits.settings.case_map)


def _is_script(text: Block) -> bool:
    return text.traits.language == SCI or extension_of(text.file.path).lower() == b"sh"


def _file_codec(text: Block) -> str:
    if _engine(text).decodes_utf8 or text.codec == "utf-8":
        return "utf-8"
    case_map = text.traits.settings.case_map
    return text.codec or ("latin-1" if case_map in ("unicode", "none") else case_map)


def _drawn_text(text: Block) -> str:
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


def _repertoire(text: Block) -> list[str]:
    return sorted(set(text.shared(_drawn_text)))


def _offsets(text: Block, pattern: str) -> Iterator[int]:
    drawn, codec = text.shared(_drawn_text), _file_codec(text)
    index = offset = 0
    for match in re.finditer(pattern + "[^\n]*", drawn):
        offset += len(drawn[index : match.start()].encode(codec, "surrogateescape"))
        index = match.start()
        yield offset


def _character_check(why: Callable[[Engine, str, str], Trouble | None], only_warns: bool) -> Check:
    def find(text: Block) -> Iterator[int]:
        engine, codec = _engine(text), _file_codec(text)
        characters = "".join(character for character in text.shared(_repertoire) if why(engine, character, codec))
        return _offsets(text, f"[{re.escape(characters)}]") if characters else iter(())

    def describe(text: Block, offset: int) -> Advice:
        engine, codec = _engine(text), _file_codec(text)
        character = text.data[offset : offset + 4].decode(codec, "surrogateescape")[0]
        trouble = why(engine, character, codec)
        assert trouble
        is_byte = "\udc80" <= character <= "\udcff" or (text.codec is None and not engine.decodes_utf8)
        name = wording.name_bytes(text.data[offset : offset + 1]) if is_byte else wording.name_character(character)
        return Advice(f"{name} {trouble.predicate}", trouble.fix)

    return Check(find, describe, only_warns=only_warns)


def _describe_bom(text: Block) -> Advice:
    if text.form.wide:
        return Advice(
            "this file is not 8-bit text, which is all that the engine reads",
            "save it as UTF-8 without a BOM",
        )
    retype = f", and run: {wording.retype(text, 'text')}" if text.traits.type.base == "utf8" else ""
    return Advice(
        "this file has a BOM in a workspace; the engine does not skip it, and no font can draw it",
        f"save it without the BOM ({wording.fix_command(text)}){retype}",
    )


def _describe_stage_direction(_text: Block, _offset: int) -> Advice:
    return Advice(
        "these brackets hold no a-z, so in a message the engine deletes them and their text, as a stage direction",
        "use other brackets, such as [ ]",
    )


RULE = Rule(
    "undrawable-text",
    __doc__,
    lambda traits: traits.type.is_textual or traits.language == SCI,
    (
        file_check(lambda text: text.form.wide and text.data, _describe_bom, WHOLE_MEANING),
        bom_check(_describe_bom),
        _character_check(Engine.why_undrawable, only_warns=False),
        _character_check(Engine.why_caseless, only_warns=True),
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
