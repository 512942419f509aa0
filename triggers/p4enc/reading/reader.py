"""Turns a file's pieces into blocks of what the server stores, however the pieces were cut."""

import codecs
import re
from collections.abc import Iterator

from p4enc.model.file import File
from p4enc.reading.block import Block, SavedForm
from p4enc.reading.traits import FileTraits
from p4enc.text import sniffing
from p4enc.text.encodings import UTF8_BOM, is_wide

BLOCK_SIZE = 1 << 20
ODD_BYTE = b"\xff"  # Stands for half a UTF-16 unit: it is not UTF-8, so it cannot pass.


class Reader:
    def __init__(self, file: File, traits: FileTraits, in_one_block: bool) -> None:
        self._file = file
        self._traits = traits
        self._in_one_block = in_one_block
        self._form: SavedForm | None = None
        self._decoder: codecs.IncrementalDecoder | None = None
        self._head = b""
        self._waiting: list[bytes] = []
        self._previous: Block | None = None

    def blocks(self, piece: bytes, is_last: bool) -> Iterator[Block]:
        if self._form is None:
            self._head += piece
            if len(self._head) < sniffing.HEAD_SIZE and not is_last:
                return
            self._form, piece = self._begin(self._head)
            self._head = b""
        self._waiting.append(self._to_utf8(piece, is_last))
        if self._in_one_block and not is_last:
            return
        data = b"".join(self._waiting)
        self._waiting.clear()
        while len(data) > BLOCK_SIZE + 1 and not self._in_one_block:
            cut = self._cut_point(data, self._form)
            yield self._block(data[:cut], self._form)
            data = data[cut:]
        if is_last:
            yield self._block(data, self._form)
        else:
            self._waiting.append(data)

    def _begin(self, data: bytes) -> tuple[SavedForm, bytes]:
        """Finds the file's form, and drops a BOM that the client would drop."""
        base, local = self._traits.type.base, self._file.local
        head = data[: sniffing.HEAD_SIZE]
        if base == "utf16":
            if local is None:
                return SavedForm("utf-16", has_bom=True, is_unicode=True), data
            codec = "utf-16-be" if head.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
            self._convert_from(codec)
            body = data.removeprefix(sniffing.WIDE_BOMS[codec])
            return SavedForm("utf-16", has_bom=len(body) < len(data) or not data, is_unicode=True, head=head), body
        if local and base == "unicode" and local.charset != "utf-8":
            self._convert_from(local.charset)
            return SavedForm(None, has_bom=False, is_unicode=True), data
        marked = sniffing.wide_by_bom(head)
        if wide := marked or sniffing.wide_without_bom(head):
            self._convert_from(wide)
            return SavedForm(wide, has_bom=bool(marked), is_unicode=True), data
        if base in ("utf8", "unicode"):
            body = data.removeprefix(UTF8_BOM) if local else data
            return SavedForm(None, has_bom=base == "utf8" and bool(body), is_unicode=True), body
        has_bom = head.startswith(UTF8_BOM)
        return SavedForm(None, has_bom, is_unicode=has_bom, head=head), data

    def _convert_from(self, codec: str) -> None:
        # Bad input becomes surrogates, which the rules then find as invalid UTF-8.
        errors = "surrogatepass" if "utf-16" in codec else "replace" if is_wide(codec) else "surrogateescape"
        self._decoder = codecs.getincrementaldecoder(codec)(errors)

    def _to_utf8(self, piece: bytes, is_last: bool) -> bytes:
        if self._decoder is None:
            return piece
        text = self._decoder.decode(piece)
        try:
            text += self._decoder.decode(b"", True) if is_last else ""
        except UnicodeDecodeError:
            return text.encode("utf-8", "surrogatepass") + ODD_BYTE
        return text.encode("utf-8", "surrogatepass")

    def _cut_point(self, data: bytes, form: SavedForm) -> int:
        """After the last line end that fits in a block; failing that, after the last whole character."""
        if line_end := data.rfind(b"\n", 0, BLOCK_SIZE) + 1 or data.rfind(b"\r", 0, BLOCK_SIZE) + 1:
            rest = re.match(rb"\r\r?\n", data[line_end - 1 : line_end + 2])
            return line_end + (rest.end() - 1 if rest else 0)
        decoder = codecs.getincrementaldecoder(form.declared_codec(self._traits) or "utf-8")("ignore")
        decoder.decode(data[:BLOCK_SIZE])
        return BLOCK_SIZE - len(decoder.getstate()[0])

    def _block(self, data: bytes, form: SavedForm) -> Block:
        if b"\r" in data:
            data = self._with_stored_line_ends(data)
        if self._file.local and self._traits.type.is_textual and "k" in self._traits.type.modifiers:
            data = _without_keyword_values(data, is_old_style="ko" in self._traits.type.modifiers)
        start = self._previous.position(len(self._previous.data)) if self._previous else None
        self._previous = Block(self._file, self._traits, form, data, start)
        return self._previous

    def _with_stored_line_ends(self, data: bytes) -> bytes:
        local = self._file.local
        if local and self._traits.type.is_textual and local.line_end != "unix":
            data = data if local.line_end == "mac" else data.replace(b"\r\n", b"\n")
            data = data if local.line_end == "win" else data.replace(b"\r", b"\n")
        # A lone CR ends a line too. Rules need then know only LF, and CR as a blank before it.
        return re.sub(rb"\r(?!\n)", b"\n", data)


def _without_keyword_values(data: bytes, is_old_style: bool) -> bytes:
    """The server stores `$Author$`, whatever name a sync has put in it."""
    names = b"Id|Header" if is_old_style else b"Id|Header|Author|Change|File|Revision|Date(?:Time)?(?:UTC|TZ)?"
    return re.sub(rb"\$(%s):[^$\n]*\$" % names, rb"$\1$", data)
