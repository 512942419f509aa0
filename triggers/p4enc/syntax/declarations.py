"""How a file says which encoding it is in."""

import codecs
import re
from array import array
from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from p4enc.text.encodings import codec_named, is_wide
from p4enc.text.lines import count_lines, lines_of

_HEAD_SIZE = 1 << 14  # A declaration may come after a licence, or a list of translators.
_WEB_NAMES = {"cp932": "Shift_JIS", "cp949": "EUC-KR", "cp950": "Big5", "cp874": "windows-874", "ascii": "US-ASCII"}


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
    utf8_line: str = ""  # For those that may change: a whole line that declares UTF-8.
    is_pythons: bool = False  # Its names mean what they do to Python, and not what Windows makes of them.

    def _name_for(self, codec: str) -> str | None:
        """What its tool calls an encoding, if it has a name for it."""
        if codec == "utf-8" or is_wide(codec):
            return self.utf8 if codec == "utf-8" else self.utf16 and codec[:6].upper()
        if self.utf8.isdigit():
            return "936" if codec == "gbk" else codec[2:] if codec.startswith("cp") else None
        name = codec.upper().replace("_", "-").replace("ISO8", "ISO-8")
        return _WEB_NAMES.get(codec, name.replace("CP125", "windows-125")) if self in (XML, HTML) else name

    def find(self, data: bytes) -> list[Declared]:
        pattern = re.compile(self.pattern)
        matches = pattern.finditer(data) if self.may_change else filter(None, [pattern.search(data, 0, _HEAD_SIZE)])
        return [Declared(*match.span(1), _codec(match[1].decode())) for match in matches]

    def rewritten(self, text: bytes, codec: str) -> bytes:
        """So that it is true once the text is saved in `codec`."""
        name, pieces, copied = self._name_for(codec), [], 0
        for start, end, declared in self.find(text) if name else ():
            if declared != (codec[:6] if is_wide(codec) else codec):
                pieces += [text[copied:start], str(name).encode()]
                copied = end
        return b"".join([*pieces, text[copied:]])

    def by_line(self, data: bytes) -> list[str | None]:
        """What it says that each line is in."""
        found, count = self.find(data), count_lines(data)
        line_ends = array("q", accumulate(map(len, lines_of(data))) if self.may_change and found else ())
        firsts, codecs = [bisect_left(line_ends, start) for start, _, _ in found], list[str | None]([None]) * count
        for (_, _, codec), first, end in zip(found, firsts, [*firsts[1:], count], strict=False):
            codecs[first:end] = [codec] * (end - first)
        return codecs

    def allows_bom(self, data: bytes) -> bool:
        """Beside one, Python takes no name but utf-8: not even utf8."""
        names = (data[start:end] for start, end, _ in self.find(data)) if self.is_pythons else ()
        return all(re.match(rb"(?i)utf[-_]8(?:[-_]|\Z)", name) for name in names)


def pythons_codec(name: str) -> str | None:
    """What Python makes of the name on a coding line."""
    if common := re.match(r"(?i)(utf[-_]8|latin[-_]1|iso[-_]8859[-_]1)[-_]", name):
        name = common[1]
    try:
        return codecs.lookup(name).name
    except LookupError:
        return name if name.lower() in ("mbcs", "ansi", "oem", "dbcs") else None  # Only Windows has these.


def _codec(name: str) -> str | None:
    # The web's names for Windows' code pages, and Emacs's line-end suffixes, which Python's coding line takes.
    name = re.sub("^x-|-(?:unix|dos|mac)$", "", name.lower())
    name = re.sub("^windows-(?=[0-9]+$)", "cp", name)
    return codec_named({"65001": "utf-8", "windows-31j": "cp932", "1200": "utf-16"}.get(name, name))


_BOM = rb"\A(?:\xef\xbb\xbf)?"
XML = Declaration(_BOM + rb"""<\?xml[^>]{0,100}?\sencoding\s*=\s*["']([\w.:-]{1,40})["']""", "UTF-8", "UTF-16", "utf-8")
CODING_LINE = Declaration(
    _BOM + rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([\w.-]{1,40})",
    "utf-8",
)
PYTHON = CODING_LINE._replace(default="utf-8", is_pythons=True)
PO = Declaration(
    rb'(?im)^(?:msgstr[ \t]+)?"(?:[^\n]{0,400}?\\n)?Content-Type:[^\n]{0,100}?charset=(?!CHARSET)([\w.-]{1,40})',
    "UTF-8",
    "UTF-16",
)
HTML = Declaration(rb"""(?i)<meta[^>]{1,200}?charset\s{0,9}=\s{0,9}["']?([\w.-]{1,40})""", "utf-8")
CODE_PAGE_PRAGMA = Declaration(
    rb"#[ \t]*pragma[ \t]+code_page[ \t]*\([ \t]*(\w{1,9})",
    "65001",
    may_change=True,
    utf8_line="#pragma code_page(65001)",
)
CHCP = Declaration(
    rb"(?im)^(?![ \t@]{0,40}(?:rem\b|::))(?:[^\n]{0,200}?[&(|])??[ \t@]{0,40}"  # After another command,
    rb"(?:\d?>[ \t]?\S{1,40}[ \t]+){0,2}(?:call[ \t]+)?(?:\S{1,80}\\)?"  # a redirection, call or a folder.
    rb"chcp(?:\.com)?[ \t]+(\d{3,5})",
    "65001",
    may_change=True,
    utf8_line="chcp 65001",
)
