"""Holds what a source has sent, so that files are judged afterwards, when the server can be asked questions again."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from p4enc.engine.file_check import MAX_WHOLE_FILE, FileCheck
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.source import PIECE_SIZE, Past, Source
from p4enc.text.plain import LONGEST_SIGN, is_plain_text

IN_MEMORY = 32 << 20  # Past this, the store moves to a temporary file.
_NEVER_ARRIVED = "its content never arrived"


class _Entry(NamedTuple):
    start: int
    size: int
    is_plain: bool


class Store:
    def __init__(self, origin: Source | Past) -> None:
        self._origin = origin
        self._spool = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._entries: dict[File, _Entry] = {}
        self._failures: dict[File, str] = {}
        self._size, self._is_plain, self._tail = 0, True, b""  # Of the file that is arriving.
        self._can_drop: Callable[[File, bytes], bool] | None = None

    def close(self) -> None:
        self._spool.close()

    def __contains__(self, file: File) -> bool:
        return file in self._entries or file in self._failures

    def fetch(self, files: Iterable[File], can_drop: Callable[[File, bytes], bool] | None = None) -> None:
        """Reads those that it lacks, all together. `can_drop` is asked of each small file of plain text."""
        if missing := dict.fromkeys((file for file in files if file not in self), _NEVER_ARRIVED):
            self._failures |= missing
            self._can_drop = can_drop
            self._origin.read(list(missing), self)

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self._size += len(piece)
        self._is_plain = self._is_plain and is_plain_text(self._tail + piece)
        is_whole = is_last and self._size == len(piece)
        if not (is_whole and self._is_plain and self._can_drop and self._can_drop(file, piece)):
            end = self._append(piece if self._size <= MAX_WHOLE_FILE else b"")
            if is_last:
                self._entries[file] = _Entry(end - self._size, self._size, self._is_plain)
        if is_last:
            del self._failures[file]
            self._size, self._is_plain, self._tail = 0, True, b""
        else:
            self._tail = (self._tail + piece[-LONGEST_SIGN:])[-LONGEST_SIGN:]

    def fail(self, file: File, reason: str) -> None:
        self._failures[file] = reason
        self._size, self._is_plain, self._tail = 0, True, b""

    def _append(self, piece: bytes) -> int:
        try:
            return self._spool.tell() + self._spool.write(piece)
        except OSError as error:
            raise CouldNotCheck(f"cannot write a temporary file: {error.strerror}. Make room, or set TMPDIR") from error

    def is_plain(self, file: File) -> bool:
        return file in self._entries and self._entries[file].is_plain

    def content(self, file: File) -> bytes | None:
        """None if it is too large to hold. Raises `CouldNotCheck` if it could not be read."""
        if file in self._failures:
            raise CouldNotCheck(self._failures[file])
        start, size, _ = self._entries[file]
        if size > MAX_WHOLE_FILE:
            return None
        self._spool.seek(start)
        content = self._spool.read(size)
        self._spool.seek(0, os.SEEK_END)
        return content

    def feed(self, check: FileCheck, content: bytes | None) -> FileCheck:
        """A file that was too large to hold is read again."""
        if content is None:
            stream = _Stream(check)
            self._origin.read([check.file], stream)
            if not stream.has_ended:
                raise CouldNotCheck(_NEVER_ARRIVED)
        else:
            for start in range(0, len(content) or 1, PIECE_SIZE):
                check.feed(content[start : start + PIECE_SIZE], start + PIECE_SIZE >= len(content))
        return check


class _Stream:
    def __init__(self, check: FileCheck) -> None:
        self._check = check
        self.has_ended = False

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self._check.feed(piece, is_last)
        self.has_ended = is_last

    def fail(self, file: File, reason: str) -> None:
        raise CouldNotCheck(reason)


def read_alone(file: File, origin: Source | Past) -> bytes | None:
    with closing(Store(origin)) as store:
        store.fetch([file])
        return store.content(file)
