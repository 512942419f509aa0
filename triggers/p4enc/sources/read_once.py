"""Keeps files on disk as they are read, so that judging them again costs the server nothing."""

import os
from collections.abc import Iterator, Sequence
from typing import IO

from p4enc.model.file import File
from p4enc.model.source import Receiver, Source


class ReadOnce:
    history = None

    def __init__(self, source: Source, store: IO[bytes]) -> None:
        self._source = source
        self._store = store
        self._pieces: dict[File, list[tuple[int, int]]] = {}  # Each one's place in the store, and its length.
        self._whole: set[File] = set()
        self._receiver: Receiver
        self.whereabouts = source.whereabouts

    def listings(self) -> Iterator[Sequence[File]]:
        for listing in self._source.listings():
            self._store.truncate(0)
            self._pieces, self._whole = {}, set()
            yield listing

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        unread = [file for file in files if file not in self._whole]
        for file in filter(self._whole.__contains__, files):
            for number, (start, length) in enumerate(self._pieces[file], 1):
                self._store.seek(start)
                receiver.receive(file, self._store.read(length), number == len(self._pieces[file]))
        if unread:
            self._receiver = receiver
            self._source.read(unread, self)

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self._pieces.setdefault(file, []).append((self._store.seek(0, os.SEEK_END), len(piece)))
        self._store.write(piece)
        if is_last:
            self._whole.add(file)
        self._receiver.receive(file, piece, is_last)

    def fail(self, file: File, reason: str) -> None:
        self._pieces.pop(file, None)
        self._receiver.fail(file, reason)
