"""What a rule is shown: a block of one file, in an ASCII-compatible encoding whose lines end in LF or CRLF."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from p4enc.model.file import File
from p4enc.model.repair import Edit
from p4enc.reading.traits import FileTraits
from p4enc.syntax.declarations import Declaration
from p4enc.syntax.kinds import Form, Outcome
from p4enc.syntax.regions import Region, Regions
from p4enc.text import bulk, sniffing
from p4enc.text.encodings import UTF8_BOM, is_valid, is_wide
from p4enc.text.utf16 import first_wide_line

T = TypeVar("T")

_HIGH_BYTES = bytes(range(128, 256))


class SavedForm(NamedTuple):
    """How the file lies in a workspace."""

    wide: str | None  # Its UTF-16 or UTF-32 codec. Rules see such a file converted to UTF-8.
    has_bom: bool
    is_unicode: bool  # Its type or BOM says that the blocks are UTF-8, whatever the path's `encoding`.
    head: bytes = b""  # Its first bytes, unconverted.
    declared: str | None = None  # The encoding that it says it is in, or the first of them.
    saved_as: str | None = None  # What its declaration shows that it is in. "" if that changes along the file.
    declaration: Declaration | None = None

    def declared_codec(self, traits: FileTraits) -> str | None:
        encoding = traits.settings.encoding if self.saved_as is None else self.saved_as or None
        return "utf-8" if self.is_unicode else None if encoding is None or is_wide(encoding) else encoding


def byte_marker(wanted: bytes) -> bytes:
    """A `translate` table for `Block.lines_with`."""
    table = bytearray(b"." * 256)
    for byte in wanted:
        table[byte] = ord("!")
    table[10] = 10
    return bytes(table)


_HIGH = byte_marker(_HIGH_BYTES)


class Block:
    # For rules that need them: the revision that this file replaces, then those that were merged into it.
    # For an added file: its path's last revision before a delete, or those that its text seems to come from.
    earlier: Sequence["Block"] = ()
    # To find old damage: the revisions before the first of them, newest first, each with the next one's change.
    history: Sequence[tuple["Block", str]] = ()

    def __init__(
        self, file: File, traits: FileTraits, form: SavedForm, data: bytes, start: tuple[int, int] | None, is_last: bool
    ) -> None:
        self.file = file
        self.traits = traits
        self.form = form
        self.data = data
        self.declaration = form.declaration
        self.is_first = start is None
        self.is_whole = self.is_first and is_last
        self.bom_length = 3 if self.is_first and data.startswith(UTF8_BOM) else 0
        self.declared_codec = form.declared_codec(traits)
        self.start = start or (1, 1)
        self._last_position = (self.bom_length, *self.start)
        self._shared: dict[Any, Any] = {}
        self.memory: dict[Any, Any] = {}  # The blocks of one file share it.
        self.has_uncounted = False  # A search stopped at its limit,
        self.may_hide_errors = False  # and what it left out could be errors.

    @property
    def has_shebang(self) -> bool:
        return self.is_first and self.data.startswith((b"#!/", b"#! /"), self.bom_length)

    def reading(self, form: Form) -> Outcome:
        """What this file's own reader would do with it, if it were saved in `form` with text beyond ASCII.

        It is the kind's row, corrected by the file's `#!`, its declaration and the policy's `engine`. A declaration
        counts as rewritten to fit the form. The policy's `encoding` and the file's history are left to the caller.
        """
        kind = self.traits.kind
        if self.has_shebang and form in (Form.UTF8_BOM, Form.UTF16):
            return Outcome.FAILS
        if kind.unreal and self.traits.settings.engine == "ue5":
            return Outcome.FAILS if form is Form.CODE_PAGE else Outcome.WORKS
        if form is Form.UTF8_BOM and self.declaration and not self.declaration.allows_bom(self.data):
            return Outcome.FAILS
        if self.form.declared and form in (Form.UTF8, Form.CODE_PAGE):
            return Outcome.WORKS
        return kind.reads.of(form)

    @cached_property
    def is_binary(self) -> bool:
        """Whether the file is not text in any encoding."""
        if not self.is_first or self.form.wide or not sniffing.may_be_binary(self.data):
            return False
        head = self.data[: sniffing.HEAD_SIZE]
        wide_from = first_wide_line(head)
        return sniffing.is_binary(head if wide_from is None else head[:wide_from])

    @property
    def is_data(self) -> bool:
        """Whether it only shares a text file's extension."""
        return not self.traits.type.is_textual and self.is_binary

    @cached_property
    def is_utf8(self) -> bool:
        return bulk.is_utf8(self.data)

    @cached_property
    def is_as_declared(self) -> bool:
        if self.declared_codec == "utf-8":
            return self.is_utf8
        if self.declared_codec is None or self.data.isascii():
            return True
        if not is_valid(bulk.lines_beyond_ascii(self.data), self.declared_codec):
            return False
        if not self.is_utf8 or self.traits.type.base == "unicode":
            return True
        from p4enc.text.ranking import is_plainly_utf8  # Slow to load, and few files are valid both ways.

        return not is_plainly_utf8(self.data, self.declared_codec)

    @property
    def confirmed_codec(self) -> str | None:
        """The declared one, if the block is valid in it."""
        return self.declared_codec if self.is_as_declared else None

    @cached_property
    def codec(self) -> str | None:
        """The encoding, where it is evident. Legacy encodings cannot be told apart, so none is guessed."""
        if self.form.is_unicode or (self.declared_codec and self.is_as_declared):
            return self.declared_codec
        if self.is_utf8:
            return "utf-8"
        return None if self.declared_codec in ("utf-8", "ascii") else self.declared_codec

    @cached_property
    def _regions(self) -> Regions | None:
        return Regions(self.data, self.codec, self.traits.syntax) if self.is_whole else None

    def region_at(self, offset: int) -> Region | None:
        """The comment or literal that holds this non-ASCII byte. Part of a file does not show where they are."""
        return self._regions.at(offset) if self._regions else None

    def take(self, search: Iterable[T], most: int, may_be_errors: bool = True) -> list[T]:
        """Bounds the cost of a search, and records that it did."""
        found = list(islice(search, most + 1))
        if len(found) > most:
            self.has_uncounted, self.may_hide_errors = True, self.may_hide_errors or may_be_errors
            found.pop()
        return found

    def shared(self, analyse: Callable[["Block"], T]) -> T:
        """Runs an analysis once for all the rules that use it."""
        if analyse not in self._shared:
            self._shared[analyse] = analyse(self)
        result: T = self._shared[analyse]
        return result

    def lines_with(self, marker: bytes = _HIGH, start: int = 0) -> Iterator[re.Match[bytes]]:
        """For each line with a marked byte (by default, one above 127): from that byte to the line's end."""
        # A pattern that starts with a literal is searched many times faster than a character class.
        return re.compile(rb"![^\n]*").finditer(self.data.translate(marker), start)

    def invalid_offsets(self, codec: str) -> Iterator[int]:
        """The first byte on each line that is not valid in `codec`."""
        for line in self.lines_with():
            try:
                self.data[line.start() : line.end()].decode(codec)
            except UnicodeDecodeError as error:
                yield line.start() + error.start

    def line_span(self, offset: int, reach: int | None = None) -> tuple[int, int]:
        """The line around `offset` without its line end, no further than `reach` bytes each way."""
        low, high = (0, len(self.data)) if reach is None else (max(0, offset - reach), offset + reach)
        end = self.data.find(b"\n", offset, high)
        return max(low, self.data.rfind(b"\n", low, offset) + 1), min(high, len(self.data)) if end < 0 else end

    def line_at(self, offset: int, reach: int | None = None) -> bytes:
        start, end = self.line_span(offset, reach)
        return self.data[start:end].strip()

    def decoded(self, start: int, end: int) -> str:
        """With a surrogate for each byte that is not valid, or is of an unknown encoding."""
        return self.data[start:end].decode(self.codec or "ascii", "surrogateescape")

    def excerpt(self, offset: int, reach: int) -> str:
        return self.decoded(*self.excerpt_span(offset, reach)).rstrip()

    def excerpt_span(self, offset: int, reach: int) -> tuple[int, int]:
        """A long line is cut before `offset` only at a byte that is never part of another character."""
        start, end = self.line_span(offset, reach)
        if start and self.data[start - 1] != ord("\n"):
            boundary = re.compile(rb"[\0-\x2f]").search(self.data, start, offset)
            start = boundary.start() if boundary else offset
        return max(start, self.bom_length), end

    def edit(self, start: int, end: int, new: str) -> Edit:
        return Edit(*self.position(start), self.decoded(start, end), new)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, from 1. Columns count characters where the encoding is evident, else bytes."""
        offset = max(offset, self.bom_length)
        if offset < self._last_position[0]:
            self._last_position = (self.bom_length, *self.start)
        known, line, column = self._last_position
        if line_ends := self.data.count(b"\n", known, offset):
            known, line, column = self.data.rfind(b"\n", known, offset) + 1, line + line_ends, 1
        column += len(self.decoded(known, offset))
        self._last_position = (offset, line, column)
        return line, column

    def character_at(self, offset: int) -> str | None:
        """The character that starts here, if the encoding is evident and the bytes are valid in it."""
        for length in range(1, 5):
            encoded = self.data[offset : offset + length]
            if is_valid(encoded, self.codec or "ascii"):
                return encoded.decode(self.codec or "ascii")[:1]
        return None
