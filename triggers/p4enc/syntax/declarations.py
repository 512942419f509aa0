"""How a file says which encoding it is in."""

import re
from typing import NamedTuple

from p4enc.text.encodings import codec_named

_HEAD_SIZE = 1 << 14


class Declared(NamedTuple):
    start: int  # Of the encoding's name.
    end: int
    codec: str | None  # None if the name is not known.


class Declaration(NamedTuple):
    pattern: bytes  # Its group is the encoding's name.
    utf8: str  # What it calls UTF-8.
    utf16: str | None = None  # None if a UTF-16 file's declaration is not looked at.
    default: str | None = None  # What the tool assumes when there is none, if that is certain.
    may_change: bool = False  # Each one holds from its line on. Otherwise the first holds for the whole file.

    def find(self, data: bytes) -> list[Declared]:
        pattern = re.compile(self.pattern)
        matches = pattern.finditer(data) if self.may_change else filter(None, [pattern.search(data, 0, _HEAD_SIZE)])
        return [Declared(*match.span(1), _codec(match[1].decode())) for match in matches]


def _codec(name: str) -> str | None:
    # The web's names for Windows' Shift-JIS, and Emacs's line-end suffixes, which Python's coding line takes.
    name = re.sub("-(?:unix|dos|mac)$", "", name.lower())
    return codec_named({"65001": "utf-8", "windows-31j": "cp932", "x-sjis": "cp932", "1200": "utf-16"}.get(name, name))


_BOM = rb"\A(?:\xef\xbb\xbf)?"
XML = Declaration(_BOM + rb"""<\?xml[^>]{0,100}?\sencoding\s*=\s*["']([\w.:-]{1,40})["']""", "UTF-8", "UTF-16", "utf-8")
CODING_LINE = Declaration(
    _BOM + rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([\w.-]{1,40})",
    "utf-8",
    default="utf-8",
)
PO = Declaration(rb'(?im)^"Content-Type:[^\n]{0,100}?charset=(?!CHARSET)([\w.-]{1,40})', "UTF-8", "UTF-16")
HTML = Declaration(rb"""(?i)<meta[^>]{1,200}?charset\s{0,9}=\s{0,9}["']?([\w.-]{1,40})""", "utf-8")
CODE_PAGE_PRAGMA = Declaration(rb"#[ \t]*pragma[ \t]+code_page[ \t]*\([ \t]*(\w{1,9})", "65001", may_change=True)
CHCP = Declaration(rb"(?im)^[ \t@]{0,40}chcp(?:\.com)?[ \t]+(\d{3,5})", "65001", may_change=True)
