"""A file on disk as lines of text, which can be edited without touching any other byte."""

from collections.abc import Sequence
from functools import cached_property

from p4enc.model.repair import Declined, Edit
from p4enc.reading.block import Block
from p4enc.reading.keywords import index_with_values
from p4enc.text.encodings import UTF8_BOM, is_wide, label
from p4enc.text.sniffing import wide_codec
from p4enc.text.utf16_recovery import is_sound

_UNPLACED = "p4enc cannot be sure where the edits belong"


class Document:
    def __init__(self, content: bytes, block: Block) -> None:
        """`block` is the same file as the rules see it."""
        self._block = block
        self._content = content
        local, base = block.file.local, block.traits.type.base
        self.charset = local.charset if local and base == "unicode" and local.charset != "utf-8" else None
        self.wide = self.charset if is_wide(self.charset or "") else None if self.charset else wide_codec(content)
        body = content.decode(self.wide, "replace").encode() if self.wide else content
        self.has_bom = body.startswith(UTF8_BOM)
        self.lines = body.removeprefix(UTF8_BOM).splitlines(keepends=True)
        if self.wide or self.has_bom:
            self.codec = "utf-8"
        else:
            self.codec = self.charset or ((block.codec or "ascii") if base in ("text", "binary") else "utf-8")

    @property
    def is_utf16_with_bom(self) -> bool:
        return self.has_bom and (self.wide or "").startswith("utf-16")

    @cached_property
    def text(self) -> list[str]:
        """A byte that is not valid, or is of an unknown encoding, is a surrogate."""
        return [line.decode(self.codec, "surrogateescape") for line in self.lines]

    def require_sound(self) -> None:
        if self.wide and not is_sound(self._content, self.wide):
            raise Declined(f"its {label(self.wide)} is damaged, so any change could lose text")

    def placed(self, edits: Sequence[Edit]) -> list[Edit]:
        """With this file's lines and columns, from 0, and the last first."""
        # The stored file may have other blank lines, since line ends such as CR CR LF are translated.
        stored = self._block.data.split(b"\n")
        stored[0] = stored[0][self._block.bom_length :]
        numbers = [number for number, line in enumerate(stored, 1) if line.strip(b"\r")]
        indexes = [index for index, line in enumerate(self.lines) if line.strip(b"\r\n")]
        index_of = dict(zip(numbers, indexes, strict=True)) if len(numbers) == len(indexes) else {}
        placed: list[Edit] = []
        for line, column, old, new in sorted(set(edits), reverse=True):
            if line not in index_of:
                raise Declined(_UNPLACED)
            index = index_of[line]
            start = index_with_values(self.text[index], column - 1, self._block.traits.type)
            overlaps = placed and placed[-1].line == index and start + len(old) > placed[-1].column
            if overlaps or not self.text[index].startswith(old, start):
                raise Declined(_UNPLACED)
            placed.append(Edit(index, start, old, new))
        return placed

    def edited(self, placed: Sequence[Edit]) -> bytes:
        """Bytes are spliced, because some encodings have two spellings of one character."""
        lines = {edit.line: bytearray(self.lines[edit.line]) for edit in placed}
        known = (-1, 0, 0)  # A line, and one place in it as characters and as bytes.
        for index, column, old, new in placed:
            _, characters, end = known if known[0] == index else (index, len(self.text[index]), len(lines[index]))
            start = end - len(self._encoded(self.text[index][column:characters]))
            lines[index][start : start + len(self._encoded(old))] = self._encoded(new)
            known = (index, column, start)
        return self._saved(b"".join(lines.get(index, line) for index, line in enumerate(self.lines)), self.has_bom)

    def with_bom(self, has_bom: bool) -> bytes:
        self.require_own_encoding()
        return self._saved(b"".join(self.lines), has_bom)

    def require_own_encoding(self) -> None:
        if self.charset:
            raise Declined(f"Perforce converts it from {label(self.charset)}, so it must stay in that")

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(self.codec, "surrogateescape")
        except UnicodeEncodeError as error:
            raise Declined(f"{label(self.codec)} cannot hold U+{ord(text[error.start]):04X}") from error

    def _saved(self, body: bytes, has_bom: bool) -> bytes:
        self.require_sound()
        body = UTF8_BOM * has_bom + body
        return body.decode().encode(self.wide) if self.wide else body
