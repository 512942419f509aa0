"""Turns a file's pieces into blocks of what the server stores, however the pieces were cut."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from p4enc.model.file import File
from p4enc.model.file_type import FileType
from p4enc.model.limits import BLOCK_SIZE
from p4enc.reading.block import Block, SavedForm
from p4enc.reading.synced import without_keyword_values
from p4enc.reading.traits import FileTraits
from p4enc.syntax.kinds import kind_shown_by
from p4enc.text import sniffing
from p4enc.text.encodings import UTF8_BOM, if_code_page, is_valid, is_wide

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
            yield self._block(data, self._form, is_last=True)
        else:
            self._waiting.append(data)

    def _begin(self, data: bytes) -> tuple[SavedForm, bytes]:
        """Finds the file's form, and drops a BOM that the client would drop."""
        base, local = self._traits.type.base, self._file.local
        head = data[: sniffing.HEAD_SIZE]
        if base == "utf16":
            if local is None:
                # The bytes that a workspace has matter only where one of them may be a damaged line end.
                as_synced = head.decode("utf-8-sig", "ignore") if b"\xe0\xa8" in head else ""
                return SavedForm("utf-16", True, True, f"\ufeff{as_synced}".encode("utf-16-le")), data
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
            return SavedForm(wide, has_bom=bool(marked), is_unicode=True, head=head), data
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
        # In slices, because a string can take four times the room.
        texts = (self._decoder.decode(piece[at : at + BLOCK_SIZE]) for at in range(0, len(piece), BLOCK_SIZE))
        parts = [text.encode("utf-8", "surrogatepass") for text in texts]
        try:
            parts += [self._decoder.decode(b"", True).encode("utf-8", "surrogatepass")] if is_last else []
        except UnicodeDecodeError:
            parts.append(ODD_BYTE)
        return b"".join(parts)

    def _cut_point(self, data: bytes, form: SavedForm) -> int:
        """After the last line end that fits in a block; failing that, after the last whole character."""
        if line_end := data.rfind(b"\n", 0, BLOCK_SIZE) + 1 or data.rfind(b"\r", 0, BLOCK_SIZE) + 1:
            rest = re.match(rb"\r\r?\n", data[line_end - 1 : line_end + 2])
            return line_end + (rest.end() - 1 if rest else 0)
        decoder = codecs.getincrementaldecoder(form.declared_codec(self._traits) or "utf-8")("ignore")
        decoder.decode(data[:BLOCK_SIZE])
        return BLOCK_SIZE - len(decoder.getstate()[0])

    def _block(self, data: bytes, form: SavedForm, is_last: bool = False) -> Block:
        local = self._file.local
        if local and self._traits.type.is_textual:
            data = as_stored(data, local.line_end, self._traits.type)
        if b"\r" in data:
            # A lone CR ends a line too. Rules need then know only LF, and CR as a blank before it.
            data = _with_lone_crs_as_lfs(data)
        if self._previous is None:
            kind = kind_shown_by(data[: sniffing.HEAD_SIZE].removeprefix(UTF8_BOM), self._file.path, self._traits.kind)
            if kind is not self._traits.kind:
                self._traits = self._traits.as_kind(kind)
            form = self._form = _with_declaration(form, self._traits, data)
        if self._traits.type.base == "unicode" and not form.wide:
            data, form = self._as_synced(data, form)
        start = self._previous.position(len(self._previous.data)) if self._previous else None
        block = Block(self._file, self._traits, form, data, start, is_last)
        block.memory, self._previous = (self._previous or block).memory, block
        return block

    def _as_synced(self, data: bytes, form: SavedForm) -> tuple[bytes, SavedForm]:
        """Workspaces get a `unicode` file in their own charset, which the path's `encoding` stands for."""
        encoding = self._traits.settings.encoding
        if encoding is not None and encoding != "utf-8" and not is_wide(encoding):
            with suppress(UnicodeError):  # Then it stays UTF-8, and invalid-encoding says why.
                return data.decode().encode(encoding), form._replace(is_unicode=False)
        return data, form


def read_whole(file: File, traits: FileTraits, content: bytes) -> Block:
    return next(Reader(file, traits, in_one_block=True).blocks(content, is_last=True))


def _with_declaration(form: SavedForm, traits: FileTraits, data: bytes) -> SavedForm:
    declaration = traits.syntax.declaration_in(data)
    declared = [codec for _, _, codec in declaration.find(data) if codec] if declaration else []
    if declaration:
        form = form._replace(declaration=declaration, declared=declared[0] if declared else None)
    if not declared and traits.kind.wants_utf8 and if_code_page(traits.settings.encoding):
        return form._replace(saved_as="utf-8") if is_valid(data, "utf-8") else form
    if not declared or form.is_unicode or is_wide(declared[0]) or data.isascii():
        return form
    if _is_really_utf8(data, declared[0]):
        return form._replace(saved_as="utf-8")
    return form._replace(saved_as=declared[0] if len(set(declared)) == 1 else "")


def _is_really_utf8(data: bytes, declared: str) -> bool:
    """As after an editor has saved the file, and left its declaration alone."""
    if declared == "utf-8" or not is_valid(data, "utf-8"):
        return False
    from p4enc.text.ranking import is_plainly_utf8  # Slow to load, and few files declare a code page.

    return is_plainly_utf8(data, declared)


def as_stored(lines: bytes, line_end: str, file_type: FileType) -> bytes:
    """Whole lines of a workspace's text file, with the line ends and keywords that the server stores."""
    return without_keyword_values(_with_stored_line_ends(lines, line_end), file_type)


def _with_stored_line_ends(data: bytes, line_end: str) -> bytes:
    if line_end == "unix" or b"\r" not in data:
        return data
    data = data if line_end == "mac" else data.replace(b"\r\n", b"\n")
    return data if line_end == "win" else data.replace(b"\r", b"\n")


def _with_lone_crs_as_lfs(data: bytes) -> bytes:
    """In slices, because `re.sub` holds an object for each match."""
    slices = (data[start : start + BLOCK_SIZE + 1] for start in range(0, len(data), BLOCK_SIZE))
    return b"".join(re.sub(rb"\r(?!\n)", b"\n", each)[:BLOCK_SIZE] for each in slices)
