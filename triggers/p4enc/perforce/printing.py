"""Streams `p4 print` to a receiver, and accounts for each file that does not arrive whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import P4

from p4enc.model.file import File
from p4enc.model.source import PIECE_SIZE, Receiver
from p4enc.perforce.server import FAILED, Record, Server

_NAMES_A_COMMAND = 5000  # The server holds them all in memory, and its tables locked, until the command ends.
_REPORT, _HANDLED, _CANCEL = 0, 1, 3

_Claim = Callable[[Record], File | None]  # Which file a record starts. With None, its content is dropped.


def file_of(record: Record) -> File:
    return File(record["depotFile"], record["type"], record["action"], record["rev"])


def listed_files(records: Sequence[Record]) -> list[File]:
    return list(map(file_of, records))


def print_matching(server: Server, arguments: list[bytes], files: Sequence[File], receiver: Receiver) -> None:
    """Prints wildcards that cover `files`. Whatever else they bring is dropped."""
    waiting = {file.path: file for file in files}
    print_claimed(server, arguments, lambda record: waiting.pop(record["depotFile"], None), receiver)
    _fail_unprinted(server, waiting.values(), receiver)


def print_revisions(server: Server, files: Sequence[File], receiver: Receiver) -> None:
    """Prints submitted revisions by name, which is cheap for them."""
    waiting = {(file.path, file.revision): file for file in files}
    names = list(map(b"#".join, waiting))
    print_claimed(server, names, lambda record: waiting.pop((record["depotFile"], record["rev"]), None), receiver)
    _fail_unprinted(server, waiting.values(), receiver)


def _fail_unprinted(server: Server, files: Iterable[File], receiver: Receiver) -> None:
    for file in files:
        receiver.fail(
            file,
            f"the server listed it but did not send it: the account '{server.user}' needs read access "
            "to it in the protections table, or the policy must skip it",
        )


def print_claimed(server: Server, arguments: list[bytes], claim: _Claim, receiver: Receiver) -> None:
    for batch in in_batches(arguments):
        handler = _Handler(claim, receiver)
        try:
            # -k keeps keywords such as $Author$ unexpanded. Newer servers call it -K, and still take -k.
            server.attempt("print", "-k", batch, handler=handler)
        finally:
            if handler.crash:
                raise handler.crash
        if handler.stray_errors:
            raise server.failure(handler.stray_errors[0])
        handler.finish_file()


def in_batches(names: list[bytes]) -> Iterator[list[bytes]]:
    return (names[start : start + _NAMES_A_COMMAND] for start in range(0, len(names), _NAMES_A_COMMAND))


class _Handler(P4.OutputHandler):  # type: ignore[misc]
    """P4Python loses exceptions raised in a handler, so each is kept for after the command."""

    def __init__(self, claim: _Claim, receiver: Receiver) -> None:
        self._claim = claim
        self._receiver = receiver
        self._record: Record | None = None
        self._file: File | None = None
        self._chunks: list[bytes] = []
        self._size = 0
        self.stray_errors: list[str] = []
        self.crash: BaseException | None = None

    def finish_file(self) -> None:
        # A file ends at the next record, not at its empty chunk: an error can still follow that.
        file, self._file = self._file, None
        if file is None or self._record is None:
            return
        if self._chunks or self._record.get("fileSize") == b"0":
            self._receiver.receive(file, b"".join(self._chunks), True)
        else:
            self._receiver.fail(file, "the server sent no content for it")

    def outputStat(self, record: Record) -> int:
        try:
            self.finish_file()
            self._record, self._file, self._chunks, self._size = record, self._claim(record), [], 0
        except BaseException as error:
            return self._cancel(error)
        return _HANDLED

    def outputText(self, chunk: bytes) -> int:
        if self._file is not None:
            self._chunks.append(chunk)
            self._size += len(chunk)
            if self._size >= PIECE_SIZE:
                piece, self._chunks, self._size = b"".join(self._chunks), [b""], 0
                try:
                    self._receiver.receive(self._file, piece, False)
                except BaseException as error:
                    return self._cancel(error)
        return _HANDLED

    outputBinary = outputText

    def outputMessage(self, message: Any) -> int:
        try:
            if message.severity >= FAILED and self._record is None:
                self.stray_errors.append(str(message))
            elif message.severity >= FAILED and self._file is not None:
                file, self._file = self._file, None
                self._receiver.fail(file, "the server could not send it: " + " ".join(str(message).split()))
        except BaseException as error:
            return self._cancel(error)
        return _REPORT  # HANDLED would hide even a lost connection.

    def _cancel(self, error: BaseException) -> int:
        self.crash = self.crash or error
        self._file, self._claim = None, lambda _: None
        return _CANCEL
