"""Holds what a source has sent, so that files are judged afterwards, when the server can be asked questions again."""

import os
import weakref
from collections.abc import Callable, Iterable
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.limits import IN_MEMORY, MAX_WHOLE_FILE
from p4enc.model.source import History, Source
from p4enc.policy.checklists import Checklists
from p4enc.reading.block import Block
from p4enc.reading.reader import read_whole
from p4enc.text.bulk import LONGEST_SIGN, is_plain_text

TOO_LARGE = f"over {MAX_WHOLE_FILE >> 20} MiB, the limit for a comparison"
_NEVER_ARRIVED = "its content never arrived"


class Store:
    def __init__(self, origin: Source | History) -> None:
        self._origin = origin
        self._room = IN_MEMORY
        self._held: dict[File, list[bytes | range] | None] = {}  # Pieces, or where they are on the disk.
        self._failures: dict[File, str] = {}
        self._can_drop: Callable[[File, bytes], bool] | None = None
        self._size, self._tail = 0, b""  # Of the file that is arriving.
        self.plain: set[File] = set()

    def __contains__(self, file: File) -> bool:
        return file in self._held or file in self._failures

    def fetch(self, files: Iterable[File], can_drop: Callable[[File, bytes], bool] | None = None) -> "Store":
        """Reads those that it lacks, all together. `can_drop` is asked of each small file of plain text."""
        if missing := dict.fromkeys((file for file in files if file not in self), _NEVER_ARRIVED):
            self._failures |= missing
            self._can_drop = can_drop
            self._origin.read(list(missing), self)
            self._can_drop = None  # A cycle would keep the store in memory.
            self.plain -= self._failures.keys()
        return self

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        if is_last:
            self._failures.pop(file, None)
        if file not in self._held:
            if is_plain_text(piece):
                if is_last and self._can_drop and self._can_drop(file, piece):
                    return
                self.plain.add(file)
            self._held[file], self._size = [], 0
        elif file in self.plain and not is_plain_text(self._tail + piece):
            self.plain.remove(file)
        self._tail = (self._tail[: self._size] + piece[-LONGEST_SIGN:])[-LONGEST_SIGN:]
        self._size += len(piece)
        pieces = self._held[file] = self._held[file] if self._size <= MAX_WHOLE_FILE else None
        if pieces is not None:
            self._room -= len(piece)
            pieces.append(piece if self._room >= 0 else self._written(piece))

    def fail(self, file: File, reason: str) -> None:
        self._failures[file] = reason
        self.plain.discard(file)

    @cached_property
    def _disk(self) -> IO[bytes]:
        disk = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, disk.close)
        return disk

    def _written(self, piece: bytes) -> range:
        try:
            return range(start := self._disk.seek(0, os.SEEK_END), start + self._disk.write(piece))
        except OSError as error:
            raise CouldNotCheck(f"cannot write a temporary file: {error.strerror}. Make room, or set TMPDIR") from error

    def _loaded(self, piece: bytes | range) -> bytes:
        if isinstance(piece, bytes):
            return piece
        self._disk.seek(piece.start)
        return self._disk.read(len(piece))

    def _pieces(self, file: File) -> list[bytes | range] | None:
        if file in self._failures:
            raise CouldNotCheck(self._failures[file])
        return self._held[file]

    def content(self, file: File) -> bytes | None:
        """None if it is too large to hold. Raises `CouldNotCheck` if it could not be read."""
        pieces = self._pieces(file)
        return None if pieces is None else b"".join(map(self._loaded, pieces))

    def is_too_large(self, file: File) -> bool:
        return self._pieces(file) is None

    def feed(self, file: File, take: Callable[[bytes, bool], None]) -> None:
        """`take` gets each piece, and whether it is the last. A file that was too large to hold is read again."""
        if (pieces := self._pieces(file)) is None:
            self._origin.read([file], stream := _Stream(take))
            if stream.failure or not stream.has_ended:
                raise stream.failure or CouldNotCheck(_NEVER_ARRIVED)
        else:
            for number, piece in enumerate(pieces, 1):
                take(self._loaded(piece), number == len(pieces))


def block_of(file: File, store: Store, checklists: Checklists) -> Block:
    if (content := store.content(file)) is None:
        raise CouldNotCheck(f"that revision is {TOO_LARGE}")
    return read_whole(file, checklists.of(file).traits, content)


class _Stream:
    """It keeps a failure for later, since one raised inside a command would end the connection."""

    def __init__(self, take: Callable[[bytes, bool], None]) -> None:
        self._take = take
        self.failure: Exception | None = None
        self.has_ended = False

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self.has_ended = is_last
        try:
            if not self.failure:
                self._take(piece, is_last)
        except Exception as error:
            self.failure = error

    def fail(self, file: File, reason: str) -> None:
        self.failure = CouldNotCheck(reason)
