"""From what the server stores to a workspace's bytes: the reverse of what `reader.py` does to a local file."""

import codecs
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
