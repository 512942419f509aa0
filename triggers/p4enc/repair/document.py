"""A file on disk as text, which can be edited without touching any other byte.

Text is held as UTF-8, because a string can take four times the room. A byte that is not valid, or is of an unknown
encoding, is a surrogate in it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter

from p4enc.model.repair import Declined, Edit
from p4enc.reading.block import Block
from p4enc.reading.synced import indexes_with_values
from p4enc.rules.common.wording import name_character
from p4enc.syntax.declarations import Declaration
from p4enc.text.encodings import UTF8_BOM, is_wide, label
from p4enc.text.lines import count_lines, from_wide, join_pieces, lines_at, lines_of, pieces_of, with_changed_lines
from p4enc.text.sniffing import wide_codec
from p4enc.text.utf16 import is_sound

_UNPLACED = "p4enc cannot be sure where the edits belong"

EditsByLine = Mapping[int, Sequence[Edit]]  # By the index of the workspace file's line: in order, with its columns.


class Document:
    def __init__(self, content: bytes, block: Block, read_as: str | None = None) -> None:
        """`block` is the same file as the rules see it. `read_as` is its encoding, if a rule knows better."""
        self._block = block
        self._content = content
        local, base = block.file.local, block.traits.type.base
        self.charset = local.charset if local and base == "unicode" and local.charset != "utf-8" else None
        self.wide = self.charset if is_wide(self.charset or "") else None if self.charset else wide_codec(content)
        self.has_bom = content[:8].decode(self.wide or "utf-8", "replace").startswith("\ufeff")
        if self.wide or self.has_bom:
            self.codec = "utf-8"
        else:
            own = read_as or block.codec or "ascii"
            self.codec = self.charset or (own if base in ("text", "binary") else "utf-8")

    @property
    def is_utf16_with_bom(self) -> bool:
        return self.has_bom and (self.wide or "").startswith("utf-16")

    def body(self) -> bytes:
        """Its bytes with no BOM, and in UTF-8 if it is wide."""
        body = from_wide(self._content, self.wide) if self.wide else self._content
        return body.removeprefix(UTF8_BOM)

    def text(self) -> bytes:
        return self.body() if self.wide else join_pieces(self._text_pieces())

    def reads_as(self, text: bytes) -> bool:
        at = 0
        for piece in self._text_pieces():
            if not text.startswith(piece, at):
                return False
            at += len(piece)
        return at == len(text)

    def _text_pieces(self) -> Iterator[bytes]:
        return (_as_text(self._decoded(piece)) for piece in pieces_of(self.body()))

    @cached_property
    def _is_sound(self) -> bool:
        return is_sound(self._content, self.wide or "")

    def require_sound(self) -> None:
        if self.wide and not self._is_sound:
            raise Declined(f"its {label(self.wide)} is damaged, so any change could lose text")

    def placed(self, edits: Sequence[Edit]) -> EditsByLine:
        body, file_type = self.body(), self._block.traits.type
        index_of = self._indexes(body, {edit.line for edit in edits})
        lines, placed = lines_at(body, index_of.values()), {}
        # A set would lose the order that they mostly have already, which makes the sort cheap.
        for number, group in groupby(sorted(dict.fromkeys(edits)), key=attrgetter("line")):
            index, on_line = index_of.get(number, -1), list(group)
            line, end = self._decoded(lines.get(index, b"")), 0
            if index not in lines:
                raise Declined(_UNPLACED)
            if "$" in line:  # An RCS keyword is longer in a workspace.
                starts = indexes_with_values(line, [edit.column - 1 for edit in on_line], file_type)
                on_line = [edit._replace(column=start + 1) for edit, start in zip(on_line, starts, strict=True)]
            for edit in on_line:
                if edit.column <= end or not line.startswith(edit.old, edit.column - 1):
                    raise Declined(_UNPLACED)
                end = edit.column - 1 + len(edit.old)
            placed[index] = on_line
        return placed

    def _indexes(self, body: bytes, numbers: set[int]) -> dict[int, int]:
        """Where these lines of the stored file are. It may have other blank lines, since CR CR LF is translated."""
        stored = self._block.data
        if count_lines(stored) == count_lines(body):
            return {number: number - 1 for number in numbers}
        stored_numbers, indexes = _not_blank(stored[self._block.bom_length :], 1), _not_blank(body, 0)
        try:
            return {number: index for number, index in zip(stored_numbers, indexes, strict=True) if number in numbers}
        except ValueError:
            raise Declined(_UNPLACED) from None

    def edited(self, placed: EditsByLine) -> bytes:
        return self._saved(with_changed_lines(self.body(), placed, self._spliced), self.has_bom)

    def _spliced(self, line: bytes, edits: Sequence[Edit]) -> bytes:
        """Bytes are spliced, because some encodings have two spellings of one character."""
        text, pieces = self._decoded(line), []
        characters, end = len(text), len(line)  # One place in the line.
        for edit in reversed(edits):
            start = end - len(self._encoded(text[edit.column - 1 : characters]))
            pieces += [line[start + len(self._encoded(edit.old)) : end], self._encoded(edit.new)]
            characters, end = edit.column - 1, start
        return b"".join([line[:end], *reversed(pieces)])

    def with_bom(self, has_bom: bool) -> bytes:
        self.require_own_encoding()
        return self._saved(self.body(), has_bom)

    def require_own_encoding(self) -> None:
        if self.charset:
            raise Declined(f"Perforce converts it from {label(self.charset)}, so it must stay in that")

    def _decoded(self, data: bytes) -> str:
        return data.decode(self.codec, "surrogateescape")

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(self.codec, "surrogateescape") if text else b""
        except UnicodeEncodeError as error:
            raise Declined(f"{label(self.codec)} cannot hold U+{ord(text[error.start]):04X}") from error

    def _saved(self, body: bytes, has_bom: bool) -> bytes:
        self.require_sound()
        return encoded_as(self.wide, body, has_bom) if self.wide else UTF8_BOM * has_bom + body


def as_string(text: bytes) -> str:
    return text.decode("utf-8", "surrogatepass")


def _as_text(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def encoded_as(codec: str, text: bytes, has_bom: bool = False) -> bytes:
    """Surrogates stand for bytes that are in that encoding already."""
    pieces = chain([UTF8_BOM * has_bom], pieces_of(text))
    return join_pieces(as_string(piece).encode(codec, "surrogateescape") for piece in pieces)


def saved_as(codec: str, text: bytes) -> bytes:
    """With a BOM if it is wide, and little-endian unless the name says otherwise."""
    try:
        return encoded_as(f"{codec}-le" if codec in ("utf-16", "utf-32") else codec, text, has_bom=is_wide(codec))
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        line = count_lines(text[: text.index(_as_text(character)) + 1])
        name = "an invalid byte" if "\udc80" <= character <= "\udcff" else name_character(character)
        raise Declined(f"line {line} has {name}, which {label(codec)} does not have") from None


def redeclared(text: bytes, declaration: Declaration | None, codec: str) -> bytes:
    return declaration.rewritten(text, codec) if declaration else text


def with_edits(text: bytes, placed: EditsByLine) -> bytes:
    def edited(data: bytes, edits: Sequence[Edit]) -> bytes:
        line, pieces, copied = as_string(data), [], 0
        for edit in edits:
            pieces += [line[copied : edit.column - 1], edit.new]
            copied = edit.column - 1 + len(edit.old)
        return _as_text("".join([*pieces, line[copied:]]))

    return with_changed_lines(text, placed, edited)


def _not_blank(data: bytes, first: int) -> Iterator[int]:
    return (index for index, line in enumerate(lines_of(data), first) if line.strip(b"\r\n"))
