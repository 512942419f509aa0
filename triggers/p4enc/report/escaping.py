"""Makes users' text safe to show, and names safe to type.

Nothing from a file, a name or a description may act on a terminal. A name in a printed command must mean the same in
cmd.exe, PowerShell and a POSIX shell.
"""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Mapping
from functools import lru_cache

from p4enc.model.english import name_script
from p4enc.model.file import File, escape_name, path_bytes, path_text

_MOST_ESCAPES = 2  # In a row. An accent that was misread is two characters.
# No quoting keeps these from every shell. PowerShell takes curly quotes for plain ones.
_UNQUOTABLE = '["$`!\\\\\u201c-\u201e]'


def escaped(character: str) -> str:
    """Above 7F, `\\x` is always a byte that is not UTF-8, and never a character."""
    code = ord(character)
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def printable(text: str) -> str:
    """With control and invisible characters, and bytes that are not UTF-8, written as escapes."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def _visible(character: str) -> str:
    if character.isprintable() or character in "\xa0\u3000":
        return character
    if character == "\t":
        return " "
    return {"\n": "\\n", "\r": "\\r"}.get(character) or escaped(character)


class _Visible(dict[int, str]):
    """A `translate` table that fills itself."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _visible(chr(code)))


_VISIBLE = _Visible()


def _escape_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(escaped, error.object[error.start : error.end])), error.end


codecs.register_error("p4enc-escape", _escape_unencodable)


def ascii_line(text: str) -> str:
    return printable(text).encode("ascii", "p4enc-escape").decode()


def without_rows_of_escapes(text: str, encoding: str) -> str:
    """Nobody can read those, so text that the encoding lacks, or that is full of controls, is only named."""

    def shown(run: re.Match[str]) -> str:
        lacking = sum(_visible(each) != each or not each.encode(encoding, "ignore") for each in run[0])
        return run[0] if lacking <= _MOST_ESCAPES else f"<{name_script(run[0]) or 'non-ASCII'} text>"

    # Text in another script has ASCII spaces, digits and marks in it, and misread text has single letters.
    return re.sub(r"[^\0-\x7f](?:(?:[ !#-@]{0,3}|[A-~])[^\0-\x7f])*", shown, text)


def with_characters(text: str) -> str:
    """With the character itself after each U+ number."""

    def shown(code: re.Match[str]) -> str:
        character = chr(int(code[1], 16))
        return f"{code[0]} '{character}'" if character.isprintable() else code[0]

    return re.sub(r"\bU\+([0-9A-F]{4,5})\b", shown, text)


def json_text(text: str) -> str:
    """Lone surrogates, which stand for bytes that are not UTF-8, would break strict JSON parsers."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


@lru_cache(16)  # Each finding in a file asks for its name.
def p4enc_word(name: str) -> str:
    """A path for p4enc, which reads escapes such as \\u65e5, and so can be given any name."""
    share = "\\\\" if os.name == "nt" and name.startswith("\\\\") else ""  # With slashes it would be a depot path.
    # In a depot path, a backslash is the second byte of a character.
    name = name if name.startswith("//") else name.removeprefix(share).replace(os.sep, "/")
    unsafe = _UNQUOTABLE if name.startswith("//") or name.count("%") < 2 else f"{_UNQUOTABLE}|%"
    name = re.sub(unsafe, lambda match: escaped(match[0]), name)
    return _quoted(share + "".join(character if character.isprintable() else escaped(character) for character in name))


def typed_flags(values: Mapping[str, str | None]) -> list[str]:
    """Each flag that has a value, with it."""
    return [f"{flag} {p4enc_word(value)}" for flag, value in values.items() if value]


def p4_word(file: File) -> str | None:
    """A path for p4; None if no spelling of it is sure to reach p4 as it is."""
    if file.name.startswith("\\\\"):
        return None  # A network share, which with slashes would be a depot path.
    name = file.name if file.is_in_perforce else path_text(escape_name(path_bytes(file.name.replace(os.sep, "/"))))
    is_shown_as_it_is = name.isprintable() and (name.isascii() or not file.is_in_perforce)
    return _quoted(name) if is_shown_as_it_is and not re.search(_UNQUOTABLE, name) else None


def _quoted(name: str) -> str:
    name = f"./{name}" if name.startswith("-") else name
    return name if re.fullmatch(r"[\w/.:%+=-]+", name, re.ASCII) else f'"{name}"'


def with_typable_program(line: str) -> str:
    """The Windows folder may not be on PATH. Then the commands in this line get p4enc.exe's own path."""
    if not getattr(sys, "frozen", False):
        return line
    commands = "audit|change|check|doctor|explain|fix|init|install|log|p4v|policy|precheck"
    return re.sub(rf"(?:(?<=: )|(?<=[Rr]un ))p4enc(?= (?:{commands})\b)", lambda _: _frozen_program(), line)


@lru_cache(1)
def _frozen_program() -> str:
    if (shutil.which("p4enc") or "").lower() == sys.executable.lower():
        return "p4enc"
    # To PowerShell, a word that starts with a quote is no command. Quotes within it suit cmd.exe too.
    drive, path = os.path.splitdrive(sys.executable)
    return drive + "\\".join(part if re.fullmatch(r"[\w.-]*", part) else f'"{part}"' for part in path.split("\\"))


def path_named_by(word: str) -> str:
    """The reverse of `p4enc_word`, and of the escapes in a report."""
    if "\\" not in word or (not word.startswith("//") and os.path.lexists(word)):
        return word
    name = re.sub(r"\\x([0-9a-f]{2})|\\u([0-9a-f]{4})|\\U(000[0-9a-f]{5})", _unescaped, word)
    return name if word.startswith("//") or os.path.lexists(name) else word  # Bin\x64\*.cpp holds no escape.


def _unescaped(escape: re.Match[str]) -> str:
    code = int(escape[escape.lastindex or 0], 16)
    return chr(0xDC00 + code if escape[1] and code > 127 else code)
