"""How a source lists files and hands over their content."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Protocol

from p4enc.model.errors import PolicyError
from p4enc.model.file import File

PIECE_SIZE = 1 << 20  # Large enough that the work for each piece does not show.


class Whereabouts(Enum):
    """Where a source's files are, which decides the commands that can repair them."""

    ON_DISK = auto()
    OPENED = auto()
    SHELVED = auto()
    SUBMITTED = auto()
    POPULATED = auto()  # Being branched with no workspace.


class Receiver(Protocol):
    """Takes files one after another. Each ends with a last piece or with a failure."""

    def receive(self, file: File, piece: bytes, is_last: bool) -> None: ...

    def fail(self, file: File, reason: str) -> None: ...


class History(Protocol):
    """Submitted revisions."""

    def histories(self, newest: Sequence[File]) -> Mapping[File, Sequence[tuple[File, str]]]:
        """Each revision and those before it, newest first, each with its change."""

    def read(self, files: Sequence[File], receiver: Receiver) -> None: ...


class EarlierSource(History, Protocol):
    """What the files of a change or a workspace were made from."""

    def made_from(self, files: Sequence[File], receiver: Receiver | None = None) -> Mapping[File, Sequence[File]]:
        """For each file: first the revision that it replaces, or a rename's source. Then merged ones.

        A receiver is sent those that are as cheap to read as to find.
        """

    def backed_out(self, files: Sequence[File]) -> Mapping[File, File]:
        """For a file that backs out an edit or a delete: the earlier revision that it equals."""

    def before_deletion(self, added: Sequence[File]) -> Mapping[File, File]:
        """For a file whose path was deleted: the last revision before that."""

    def companions(self, added: Sequence[File]) -> Sequence[File]:
        """The files that the changes of these delete, edit or rename."""


class Source(Protocol):
    @property
    def earlier(self) -> EarlierSource | None: ...

    @property
    def whereabouts(self) -> Whereabouts:
        """Asked only when there is something to repair, so it may cost a command."""

    def listings(self) -> Iterable[Sequence[File]]: ...

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        """Hands over these files of the latest listing."""


class Collector:
    """Receives one small file, such as a policy, whole. Past two pieces it only has to be too large."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self._failure: str | None = None

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        if len(self._pieces) < 2:
            self._pieces.append(piece)

    def fail(self, file: File, reason: str) -> None:
        self._failure = f"cannot read {file.name}: {reason}"

    def content(self) -> bytes:
        if self._failure:
            raise PolicyError(self._failure)
        return b"".join(self._pieces)
