"""Writes text so that nothing from a file, a name or a description acts on a terminal."""

import codecs
import sys
from typing import TextIO


def printable(text: str) -> str:
    """With control and invisible characters, and bytes that are not UTF-8, written as escapes."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def _visible(character: str) -> str:
    if character.isprintable() or character in "\xa0\u3000":
        return character
    if character == "\t":
        return " "
    return {"\n": "\\n", "\r": "\\r"}.get(character) or escaped(character)


def escaped(character: str) -> str:
    """Above 7F, `\\x` is always a byte that is not UTF-8, and never a character."""
    code = ord(character)
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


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


class Console:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def line(self, text: str = "") -> None:
        self._stream.write(self.encodable(printable(text)) + "\n")

    def encodable(self, text: str) -> str:
        if text.isascii():
            return text
        encoding = self._stream.encoding or "ascii"
        return text.encode(encoding, "p4enc-escape").decode(encoding)

    def page(self, markdown: str) -> None:
        for line in markdown.splitlines():
            self.line(line)


def open_console() -> Console:
    if sys.stdout.isatty():
        from p4enc.report.terminal import Terminal

        return Terminal(sys.stdout)
    return Console(sys.stdout)
