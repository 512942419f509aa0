"""The digest of a workspace file as the server will store it, with no keyword expanded."""

import codecs
import hashlib
import io

from p4enc.model.file import File
from p4enc.model.file_type import parse_type
from p4enc.model.source import PIECE_SIZE
from p4enc.reading.reader import as_stored


def stored_digest(file: File) -> bytes | None:
    """None for a file that the client could not send."""
    assert file.local
    file_type, digest = parse_type(file.type), hashlib.md5(usedforsecurity=False)
    try:
        with open(file.local.location, "rb") as stream:
            if not file_type.is_textual:
                while piece := stream.read(PIECE_SIZE):
                    digest.update(piece)
                return digest.hexdigest().upper().encode()
            wide = "utf-16-be" if stream.peek(2).startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
            codec = {"text": "latin-1", "utf8": "utf-8", "utf16": wide}.get(file_type.base, file.local.charset)
            text, mark = io.TextIOWrapper(stream, codec, newline="\n"), "\ufeff"
            while lines := "".join(text.readlines(PIECE_SIZE)):
                data = lines.removeprefix(mark).encode("latin-1" if file_type.base == "text" else "utf-8")
                digest.update(as_stored(data, file.local.line_end, file_type))
                mark = ""
    except (OSError, UnicodeError):
        return None
    return digest.hexdigest().upper().encode()
