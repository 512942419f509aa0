"""All output passes through here, so that nothing from a file, a name or a description acts on a terminal."""

import sys
from typing import TextIO


def printable(text: str) -> str:
    """With control and invisible characters, and bytes that are not UTF-8, written as escapes."""
    return text if text.isprintable() else "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character.isprintable() or character in "\xa0\u3000":
        return character
    if character == "\t":
        return " "
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) & 0xFF:02x}"
    return character.encode("unicode_escape").decode()


def ascii_line(text: str) -> str:
    return printable(text).encode("ascii", "backslashreplace").decode()


class Console:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def line(self, text: str = "") -> None:
        self._stream.write(self.encodable(printable(text)) + "\n")

    def encodable(self, text: str) -> str:
        encoding = self._stream.encoding or "ascii"
        return text.encode(encoding, "backslashreplace").decode(encoding)

    def page(self, markdown: str) -> None:
        for line in markdown.splitlines():
            self.line(line)


def open_console() -> Console:
    if sys.stdout.isatty():
        from p4enc.report.terminal import Terminal

        return Terminal(sys.stdout)
    return Console(sys.stdout)
