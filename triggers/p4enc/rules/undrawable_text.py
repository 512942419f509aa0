"""SCI11+ cannot draw a character of the game's text.

### Files
With `sci11`: scripts (`.sc`, `.shm`, `.shp`), and `.sh`, `.txt`, `.msg` and `.tex` files of a text type, but not packed
resources. Comments pass, as do `//` lines in a message source that starts with `!utf8`, where accents count as
composed. The policy's `font`, `utf8-text` and `case-map` describe the build.

Two things only warn: a letter that the case map changes wrongly, and, outside scripts, a bracketed phrase with no a-z,
which the engine deletes as a stage direction.

### Why it matters
The engine decodes UTF-8 into 16 bits, skips no BOM, and combines nothing. It draws U+2000 to U+2044 from slots 300 to
344 (hex), and U+3000 to U+30FF from slots 200 to 2FF, so the letters with those numbers cannot be drawn. A slot that
the font lacks draws nothing and moves the pen at random. With UTF-8 off, each byte is a glyph.

### Example
Romanian `ș` (U+0219) is drawn as the bracket U+3019.

### How to fix it
Use precomposed letters (Unicode NFC) that the font has, or add the glyph. Save as UTF-8 without a BOM, with type
`text`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator

from p4enc.model.file import extension_of
from p4enc.model.repair import UTF8, Repair
from p4enc.reading.block import Block
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, file_check
from p4enc.syntax import syntaxes
from p4enc.syntax.kinds import SCI
from p4enc.syntax.regions import COMMENT, regions_of
from p4enc.targets import forms
from p4enc.targets.sci import Engine, Trouble

_STAGE_DIRECTION = r"\((?=[^()\n]*[^\0-\x7f])[^a-z()\n]*\)"


def _engine(block: Block) -> Engine:
    assert block.traits.font
    return Engine(block.traits.font, block.traits.settings.utf8_text, block.traits.settings.case_map)


def _is_script(block: Block) -> bool:
    return block.traits.language == SCI or extension_of(block.file.path).lower() == b"sh"


def _file_codec(block: Block) -> str:
    if _engine(block).decodes_utf8 or block.codec == "utf-8":
        return "utf-8"
    case_map = block.traits.settings.case_map
    return block.codec or ("latin-1" if case_map in ("unicode", "none") else case_map)


def _drawn_text(block: Block) -> str:
    """The file, with its BOM and a script's comments blanked to the same number of bytes."""
    codec, drawn = _file_codec(block), bytearray(block.data)
    drawn[: block.bom_length] = b"\t" * block.bom_length
    for kind, start, end in regions_of(block.data, codec, syntaxes.SCI, holding=b".") if _is_script(block) else ():
        if kind == COMMENT:
            drawn[start:end] = b"\t" * (end - start)
    text = drawn.decode(codec, "surrogateescape")
    return _as_compiled(text) if re.match(r"(?:\t{3})?!utf8\r?\n", text) and codec == "utf-8" else text


def _as_compiled(source: str) -> str:
    """The message compiler skips comments, and composes accents. Tabs keep each line's length in bytes."""

    def compiled(match: re.Match[str]) -> str:
        kept = "" if match[1] else unicodedata.normalize("NFC", match[0])
        spare = len(match[0].encode("utf-8", "surrogateescape")) - len(kept.encode("utf-8", "surrogateescape"))
        return kept + "\t" * spare if spare >= 0 else match[0]

    return re.sub(r"(?m)(^//.*)|.[\u0300-\u036f\u3099\u309a]{1,30}", compiled, source)


def _repertoire(block: Block) -> list[str]:
    return sorted(set(block.shared(_drawn_text)))


def _offsets(block: Block, pattern: str) -> Iterator[int]:
    drawn, codec = block.shared(_drawn_text), _file_codec(block)
    index = offset = 0
    for match in re.finditer(pattern + "[^\n]*", drawn):
        offset += len(drawn[index : match.start()].encode(codec, "surrogateescape"))
        index = match.start()
        yield offset


def _character_check(why: Callable[[Engine, str, str], Trouble | None], only_warns: bool) -> Check:
    def find(block: Block) -> Iterator[int]:
        engine, codec = _engine(block), _file_codec(block)
        characters = "".join(character for character in block.shared(_repertoire) if why(engine, character, codec))
        return _offsets(block, f"[{re.escape(characters)}]") if characters else iter(())

    def describe(block: Block, offset: int) -> Description:
        engine, codec = _engine(block), _file_codec(block)
        character = block.data[offset : offset + 4].decode(codec, "surrogateescape")[0]
        trouble = why(engine, character, codec)
        assert trouble
        is_byte = "\udc80" <= character <= "\udcff" or (block.codec is None and not engine.decodes_utf8)
        name = wording.name_bytes(block.data[offset : offset + 1]) if is_byte else wording.name_character(character)
        harm = "The game cannot change the case of this text" if only_warns else "Players will not see this character"
        return Description(f"{harm}. {wording.sentence(name)} {trouble.predicate}.", trouble.fix)

    return Check(find, describe, _repair, only_warns=only_warns)


def _repair(block: Block, _: int) -> list[Repair]:
    return [repairs.convert(UTF8)] if _engine(block).decodes_utf8 and not block.is_utf8 else []


def _describe_bom(block: Block) -> Description:
    if block.form.wide:
        return Description(
            "The engine cannot read this file. It is not 8-bit text.", "save the file as UTF-8 without a BOM"
        )
    return Description(
        "The engine will draw a wrong glyph at the start of this file. It has a BOM, and the engine does not skip it.",
        wording.advise_removing_bom(block),
    )


def _describe_stage_direction(_block: Block, _offset: int) -> Description:
    return Description(
        "In a message, players will not see this text. The engine deletes brackets that hold no a-z, "
        "as a stage direction.",
        "use other brackets, such as [ ]",
    )


RULE = Rule(
    "undrawable-text",
    __doc__,
    Rank.TARGET,
    lambda traits: traits.type.is_textual or traits.language == SCI,
    (
        file_check(
            lambda block: "wide" if block.form.wide and block.data else None,
            _describe_bom,
            lambda _: [repairs.convert(UTF8)],
            Scope.WHOLE_MEANING,
        ),
        file_check(
            lambda block: "BOM" if forms.has_utf8_bom(block) else None,
            _describe_bom,
            lambda block: [repairs.remove_bom(block)],
            Scope.LINE,
        ),
        _character_check(Engine.why_undrawable, only_warns=False),
        _character_check(Engine.why_caseless, only_warns=True),
        Check(
            lambda block: () if _is_script(block) else _offsets(block, _STAGE_DIRECTION),
            _describe_stage_direction,
            only_warns=True,
        ),
    ),
    Needs.CONTENT | Needs.WHOLE_FILE | Needs.FONT,
)
