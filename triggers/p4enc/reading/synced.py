"""What a sync does to stored bytes, which `reader.py` takes back: line ends, encodings and RCS keywords."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from p4enc.model.file import LocalCopy
from p4enc.model.file_type import FileType
from p4enc.text.encodings import UTF8_BOM

_LINE_ENDS = {"win": b"\r\n", "mac": b"\r"}


def as_synced(stored: bytes, file_type: FileType, local: LocalCopy) -> bytes:
    """With no keyword expanded. A `unicode` file that a sync would fail to convert stays as it is stored."""
    if not (stored and file_type.is_textual):
        return stored
    content = stored.replace(b"\n", _LINE_ENDS[local.line_end]) if local.line_end in _LINE_ENDS else stored
    if file_type.base == "utf16":
        # A sync garbles bytes that are not UTF-8, and says nothing. As half characters, they let no repair through.
        return codecs.BOM_UTF16_LE + content.decode("utf-8", "surrogateescape").encode("utf-16-le", "surrogatepass")
    if file_type.base == "unicode" and local.charset != "utf-8":
        with suppress(UnicodeError):
            return content.decode().encode(local.charset)
    return UTF8_BOM + content if file_type.base == "utf8" else content


def keyword_pattern(file_type: FileType) -> str | None:
    """The server stores `$Author$`, whatever name a sync has put in it."""
    if not file_type.is_textual or "k" not in file_type.modifiers:
        return None
    names = (
        "Id|Header" if "ko" in file_type.modifiers else "Id|Header|Author|Change|File|Revision|Date(?:Time)?(?:UTC|TZ)?"
    )
    return rf"\$({names}):[^$\n]*\$"


def without_keyword_values(data: bytes, file_type: FileType) -> bytes:
    pattern = keyword_pattern(file_type)
    return re.sub(pattern.encode(), rb"$\1$", data) if pattern else data


def indexes_with_values(line: str, indexes: Iterable[int], file_type: FileType) -> Iterator[int]:
    """Where these places in the stored line, which are in order, are in the workspace's line."""
    pattern = keyword_pattern(file_type)
    keywords = re.finditer(pattern, line) if pattern else iter(())
    keyword, added = next(keywords, None), 0
    for index in indexes:
        while keyword and keyword.end(1) < index + added:
            added += keyword.end() - 1 - keyword.end(1)
            keyword = next(keywords, None)
        yield index + added
