"""Phrases that several rules use."""

import re

from p4enc.model.file import File
from p4enc.model.paths import escape_name, path_bytes, path_text
from p4enc.reading.block import Block
from p4enc.text.encodings import label

QUOTE_LENGTH = 60


def name_character(character: str) -> str:
    import unicodedata

    name = "byte order mark" if character == "\ufeff" else unicodedata.name(character, "").lower()
    code = f"U+{ord(character):04X}"
    return f"{code} ({name})" if name and not name.startswith("cjk") else code


def name_bytes(data: bytes) -> str:
    return ("byte " if len(data) == 1 else "bytes ") + data.hex(" ").upper()


def name_what_is_at(text: Block, offset: int) -> str:
    """The character where the encoding is evident, and the bytes where it is not."""
    if character := text.character_at(offset):
        return name_character(character)
    run = re.match(rb"[\x80-\xff]{1,4}|.", text.data[offset : offset + 4], re.DOTALL)
    return name_bytes(run[0] if run else b"")


def name_encoding(text: Block) -> str:
    return label(text.codec) if text.codec else "a legacy code page"


def quote(sample: str) -> str:
    sample = sample[: QUOTE_LENGTH * 4].strip().partition("\n")[0].strip()
    return f'"{sample[:QUOTE_LENGTH]}..."' if len(sample) > QUOTE_LENGTH else f'"{sample}"'


def shell_word(name: str) -> str:
    """A file name as one word that a shell will neither split nor run."""
    name = f"./{name}" if name.startswith("-") else name
    if re.fullmatch(r"[\w/.:%+,=@-]+|[A-Za-z]:\\[\w\\.-]*", name):
        return name
    if re.search(r'["$`!]', name):
        return "'" + name.replace("'", "'\\''") + "'"
    return f'"{name}"'


def reopen_command(file: File, file_type: str) -> str:
    name = file.name if file.is_in_perforce else path_text(escape_name(path_bytes(file.name)))
    return f"p4 reopen -t {file_type} {shell_word(name)}"


def retype(text: Block, base: str, extra_modifiers: str = "") -> str:
    return reopen_command(text.file, text.traits.type.respelled(base, extra_modifiers))


def fix_command(text: Block, convert_to: str | None = None, is_source_known: bool | None = None) -> str:
    source = "" if (text.codec if is_source_known is None else is_source_known) else " --from ENCODING"
    conversion = f"{source} --to {convert_to}" if convert_to else ""
    flags = "".join(f" {flag}" for flag in text.file.local.flags) if text.file.local else ""
    return f"p4enc fix --write{flags}{conversion} {shell_word(text.file.name)}"
