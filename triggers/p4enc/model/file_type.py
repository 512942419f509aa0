"""Perforce file types, in every spelling."""

import re
from functools import cache
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck

_TEXTUAL = ("text", "unicode", "utf8", "utf16")
_BASES = (*_TEXTUAL, "binary", "symlink", "apple", "resource")
_ALIASES = {
    "ctext": "text+C",
    "cxtext": "text+Cx",
    "ktext": "text+k",
    "kxtext": "text+kx",
    "ltext": "text+F",
    "xltext": "text+Fx",
    "ttext": "text+T",
    "xtext": "text+x",
    "tbinary": "binary+T",
    "ubinary": "binary+F",
    "uxbinary": "binary+Fx",
    "xbinary": "binary+x",
    "tempobj": "binary+FSw",
    "ctempobj": "binary+Sw",
    "xtempobj": "binary+Swx",
    "uresource": "resource+F",
    "xunicode": "unicode+x",
    "xutf8": "utf8+x",
    "xutf16": "utf16+x",
}


class FileType(NamedTuple):
    base: str
    modifiers: str

    @property
    def is_textual(self) -> bool:
        return self.base in _TEXTUAL

    @property
    def is_eight_bit(self) -> bool:
        """Whether it is for text whose line ends the client translates byte by byte."""
        return self.is_textual and self.base != "utf16"

    @property
    def gets_bom(self) -> bool:
        """At every sync."""
        return self.base in ("utf8", "utf16")

    def respelled(self, base: str, extra_modifiers: str = "") -> str:
        """Another base type with this type's modifiers, as `p4 reopen -t` takes it."""
        modifiers = self.modifiers + "".join(flag for flag in extra_modifiers if flag not in self.modifiers)
        return f"{base}+{modifiers}" if modifiers else base


@cache
def parse_type(spelling: bytes) -> FileType:
    """Any letter is taken as a modifier: servers have some that their help leaves out, and may gain more."""
    text = spelling.decode("ascii", "replace")
    name, _, modifiers = text.partition("+")
    base, _, implied = _ALIASES.get(name, name).partition("+")
    if base not in _BASES or not re.fullmatch("[A-Za-z0-9+]*", modifiers):
        raise CouldNotCheck(f"'{text}' is not a Perforce file type, such as text, text+x, utf16 or binary+l")
    return FileType(base, implied + modifiers.replace("+", ""))
