"""Unreal Engine would load a file's text garbled.

### Files
Localisation files (`.int`, `.jpn` and the rest), `.ini` files and shaders of any Perforce type, on paths
whose `engine` is `ue3` or `ue5`; for `ue3`, UnrealScript too.

- `ue3` reads UTF-16 with a BOM, and takes all else for the machine's code page, or on consoles for
  Latin-1. It never recognises UTF-8. So these files must be ASCII or UTF-16. UnrealScript in a Windows code
  page only warns: it works on machines of that locale. Shaders must not be UTF-16.
- `ue5` (and 4) reads UTF-16 with a BOM, and takes all else for UTF-8, in `.uproject`, `.uplugin` and
  `.po` files too.

### Why it matters
Nothing fails. The text looks right in the editor, and the player sees rubbish.

### Example
`Café` saved as UTF-8 in `Menu.fra` is shown by Unreal Engine 3 as `CafÃ©`.

### How to fix it
For `ue3`: `p4enc fix --to utf-16 FILE`, then `p4 reopen -t utf16 FILE`. For `ue5`: `p4enc fix --to utf-8 FILE`.
"""

from collections.abc import Iterable

from p4enc.model.paths import extension_of
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules import wording
from p4enc.rules.rule import WHOLE_MEANING, Advice, Check, Rule, file_check
from p4enc.syntax.languages import CONFIG, LOCALISATION, SHADER, UNREALSCRIPT
from p4enc.text.encodings import UTF8_BOM, label
from p4enc.text.misread_utf16 import find_misreading

_LANGUAGES = {"ue3": (LOCALISATION, CONFIG, SHADER, UNREALSCRIPT), "ue5": (LOCALISATION, CONFIG, SHADER)}
_ENGINE_NAMES = {"ue3": "Unreal Engine 3", "ue5": "Unreal Engine"}


def _applies(traits: FileTraits) -> bool:
    return traits.language in _LANGUAGES.get(traits.settings.engine, ())


def _is_loaded(text: Block) -> bool:
    """Other tools, with other habits, read the rest of the config files."""
    extension = extension_of(text.file.path).lower()
    if text.traits.language == CONFIG:
        return extension in (b"ini", b"uproject", b"uplugin")
    return not (_is_ue3(text) and extension == b"po")


def _is_ue3(text: Block) -> bool:
    return text.traits.settings.engine == "ue3"


def _has_false_bom(text: Block) -> bool:
    """What bad-utf16 finds, in a file that `p4 add` typed as binary because of it."""
    misreading = find_misreading(text.data[text.bom_length :]) if text.traits.type.base == "binary" else None
    return misreading is not None and misreading.is_certain


def _is_unreadable_wide(text: Block) -> bool:
    wide = text.form.wide
    if not (wide and text.data and _is_loaded(text)):
        return False
    return (
        "32" in wide
        or _has_false_bom(text)
        or not text.form.has_bom
        or (_is_ue3(text) and text.traits.language == SHADER)
    )


def _describe_wide(text: Block) -> Advice:
    if text.traits.language == SHADER:
        return Advice(
            "this shader is not 8-bit text, and the shader compiler cannot read it",
            f"save it as ASCII ({wording.fix_command(text, 'utf-8')}), then run: {wording.retype(text, 'text')}",
        )
    if text.form.has_bom and _has_false_bom(text):
        return Advice(
            f"this file has a UTF-16 BOM, but is not UTF-16: the player would see {_as_utf16(text)}",
            f"recover the text: {wording.fix_command(text)}",
        )
    form = label(text.form.wide or "") + ("" if text.form.has_bom else " without a BOM")
    return Advice(
        f"this file is {form}; the engine recognises only UTF-16 with a BOM, and would stop at the first NUL",
        _to_utf16(text),
    )


def _is_code_page_script(text: Block) -> bool:
    return text.traits.language == UNREALSCRIPT and text.codec != "utf-8"


def _garbled_lines(text: Block) -> Iterable[int]:
    if text.form.wide or not _is_loaded(text):
        return ()
    if not _is_ue3(text):
        return () if text.is_utf8 or text.traits.language == SHADER else text.invalid_offsets("utf-8")
    offsets = [] if text.traits.language == SHADER else [line.start() for line in text.lines_with()]
    if text.is_first and text.form.has_bom and not text.bom_length:  # The sync adds it.
        first_line_end = text.line_span(0)[1]
        return [0, *(offset for offset in offsets if offset > first_line_end)]
    return offsets


def _describe_garbled(text: Block, offset: int) -> Advice:
    engine = _ENGINE_NAMES[text.traits.settings.engine]
    start = text.line_span(offset, reach=24)[0]
    saved = text.data[start : text.line_span(offset, reach=120)[1]]
    if not _is_ue3(text):
        return Advice(
            f"{engine} reads this file as UTF-8, which it is not: "
            f"the player would see {wording.quote(saved.decode('utf-8', 'replace'))}",
            f"convert it: {wording.fix_command(text, 'utf-8')}",
        )
    if offset == 0 and text.is_first and text.form.has_bom:
        saved = UTF8_BOM + saved.removeprefix(UTF8_BOM)
    if text.codec == "utf-8":
        cause, seen = f"{engine} never recognises UTF-8: on Western Windows", _as_western(saved)
    elif (seen := _as_western(saved)) != saved.decode(text.codec or "cp1252", "replace"):
        cause = f"{engine} reads {wording.name_encoding(text)} in each machine's code page: on Western Windows"
    else:
        cause = (
            f"{engine} reads 8-bit text in each machine's code page: "
            f"on Western Windows it is {wording.quote(seen)}, but on Japanese Windows"
        )
        seen = saved.decode("cp932", "replace")
    return Advice(f"{cause} the player would see {wording.quote(seen)}", _to_utf16(text))


def _as_utf16(text: Block) -> str:
    return wording.quote(text.data[text.bom_length : 60].decode("utf-8", "ignore"))


def _as_western(data: bytes) -> str:
    return data.decode("cp1252", "replace")


def _to_utf16(text: Block) -> str:
    return f"convert it ({wording.fix_command(text, 'utf-16')}), then run: {wording.retype(text, 'utf16')}"


RULE = Rule(
    "engine-misread",
    __doc__,
    _applies,
    (
        file_check(_is_unreadable_wide, _describe_wide, WHOLE_MEANING),
        Check(lambda text: () if _is_code_page_script(text) else _garbled_lines(text), _describe_garbled),
        Check(
            lambda text: _garbled_lines(text) if _is_code_page_script(text) else (),
            _describe_garbled,
            only_warns=True,
        ),
    ),
    objects_to_plain_ascii=lambda traits: traits.type.base in ("utf8", "utf16"),
)
