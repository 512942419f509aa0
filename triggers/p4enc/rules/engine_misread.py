"""Unreal Engine would load a file's text garbled.

### Files
Localisation files, `.ini` files and shaders, on paths with an `engine`. Both engines read UTF-16 with a BOM.

- `ue3` reads other files in the machine's code page, or on consoles in Latin-1, so they must be ASCII. In UnrealScript
  a code page only warns. Shaders must not be UTF-16.
- `ue5` (and 4) reads other files as UTF-8, including `.uproject`, `.uplugin` and `.po`.

### Why it matters
The text looks right in the editor, but the player sees other characters.

### Example
Unreal Engine 3 shows `Café`, saved as UTF-8 in `Menu.fra`, as `CafÃ©`.

### How to fix it
For `ue3`, run `p4enc fix --to utf-16 FILE`. For `ue5`, run `p4enc fix --to utf-8 FILE`.
"""

from collections.abc import Iterable

from p4enc.model.repair import UTF8, UTF16, Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope, file_check
from p4enc.syntax.kinds import CONFIG, LOCALISATION, SHADER, UNREALSCRIPT
from p4enc.targets import forms
from p4enc.text.encodings import UTF8_BOM

_LANGUAGES = {"ue3": (LOCALISATION, CONFIG, SHADER, UNREALSCRIPT), "ue5": (LOCALISATION, CONFIG, SHADER)}
_QUOTED_BEFORE, _QUOTED_AFTER = 24, 120  # Bytes: enough for a key, and to fill a quotation.
_TO_UTF16 = "save the file as UTF-16 with a BOM, and change its file type to utf16"


def _applies(traits: FileTraits) -> bool:
    return traits.language in _LANGUAGES.get(traits.settings.engine, ())


def _is_loaded(block: Block) -> bool:
    """Other tools, with other habits, read the rest of the config files."""
    if block.traits.language == CONFIG:
        return block.traits.kind.unreal
    return not (_is_ue3(block) and block.traits.kind.name == "gettext")


def _is_ue3(block: Block) -> bool:
    return block.traits.settings.engine == "ue3"


def _unreadable_form(block: Block) -> str | None:
    wide = block.form.wide
    if not (wide and block.data and _is_loaded(block)):
        return None
    is_unreadable = "32" in wide or not block.form.has_bom or (_is_ue3(block) and block.traits.language == SHADER)
    return wording.name_form(block) if is_unreadable else None


def _describe_wide(block: Block) -> Description:
    if block.traits.language == SHADER:
        return Description(
            "The shader compiler cannot read this file. It is not 8-bit text.",
            "save the file as ASCII, and change its file type to text",
        )
    return Description(
        f"The engine will stop reading this file at its first NUL. It is {wording.name_form(block)}, "
        "and the engine knows only UTF-16 with a BOM.",
        _TO_UTF16,
    )


def _repair_wide(block: Block) -> list[Repair]:
    return [repairs.convert(UTF8)] if block.traits.language == SHADER else [repairs.ADD_BOM, repairs.convert(UTF16)]


def _is_code_page_script(block: Block) -> bool:
    return block.traits.language == UNREALSCRIPT and block.codec != "utf-8"


def _garbled_lines(block: Block) -> Iterable[int]:
    if block.form.wide or not _is_loaded(block):
        return ()
    if not _is_ue3(block):
        return () if block.is_utf8 or block.traits.language == SHADER else block.invalid_offsets("utf-8")
    offsets = [] if block.traits.language == SHADER else [line.start() for line in block.lines_with()]
    if block.is_first and block.form.has_bom and not block.bom_length:  # The sync adds it.
        first_line_end = block.line_span(0)[1]
        return [0, *(offset for offset in offsets if offset > first_line_end)]
    return offsets


def _has_only_a_bom(block: Block) -> bool:
    return block.form.has_bom and forms.is_ascii(block)


def _describe_garbled(block: Block, offset: int) -> Description:
    saved = block.data[block.line_span(offset, _QUOTED_BEFORE)[0] : block.line_span(offset, _QUOTED_AFTER)[1]]
    if not _is_ue3(block):
        cause = wording.not_utf8(block, "Unreal Engine reads it as UTF-8")
        return Description(
            f"Players will see {wording.quote(saved.decode('utf-8', 'replace'))}. "
            "Unreal Engine reads this file as UTF-8, but this line is not UTF-8.",
            cause.advice,
            cause=cause,
        )
    if offset == 0 and block.is_first and block.form.has_bom:
        saved = UTF8_BOM + saved.removeprefix(UTF8_BOM)
    region, seen = "Western", saved.decode("cp1252", "replace")
    if seen == saved.decode(block.codec or "cp1252", "replace"):
        region, seen = "Japanese", saved.decode("cp932", "replace")
    why = "cannot read UTF-8" if block.codec == "utf-8" else "reads 8-bit text in each machine's own code page"
    return Description(
        f"Players on {region} Windows will see {wording.quote(seen)}. Unreal Engine 3 {why}.",
        "remove the BOM" if _has_only_a_bom(block) else _TO_UTF16,
    )


def _repair_garbled(block: Block, _: int) -> list[Repair]:
    if block.shared(_has_only_a_bom):
        return [repairs.remove_bom(block)]
    return [repairs.convert(UTF16 if _is_ue3(block) else UTF8)]


RULE = Rule(
    "engine-misread",
    __doc__,
    Rank.TARGET,
    _applies,
    (
        file_check(_unreadable_form, _describe_wide, _repair_wide, Scope.WHOLE_MEANING),
        Check(
            lambda block: () if _is_code_page_script(block) else _garbled_lines(block),
            _describe_garbled,
            _repair_garbled,
        ),
        Check(
            lambda block: _garbled_lines(block) if _is_code_page_script(block) else (),
            _describe_garbled,
            _repair_garbled,
            only_warns=True,
        ),
    ),
    passes_plain_text=lambda traits: not traits.type.gets_bom,
)
