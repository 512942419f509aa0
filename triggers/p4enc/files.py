"""The file record that every source yields, and how a source hands over content."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from p4enc.errors import PolicyError

PIECE_SIZE = 1 << 20
DELETES = frozenset({b"delete", b"move/delete"})
WITHOUT_CONTENT = DELETES | {b"purge", b"archive"}


class LocalCopy(NamedTuple):
    """A file on disk, and what the Perforce client would do to it on the way to the server."""

    location: str
    line_end: str
    charset: str = "utf-8"
    in_workspace: bool = False
    flags: tuple[str, ...] = ()  # What `fix` must be given to see the file as `check` did.


class File(NamedTuple):
    path: bytes  # In depot syntax, with @ # % * escaped.
    type: bytes
    action: bytes = b"add"
    revision: bytes = b""
    local: LocalCopy | None = None

    @property
    def is_in_perforce(self) -> bool:
        return self.local is None or self.local.in_workspace

    @property
    def name(self) -> str:
        return self.local.location if self.local and not self.local.in_workspace else path_text(self.path)


def path_text(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def path_bytes(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


class Receiver(Protocol):
    """Takes files one after another. Each ends with a last piece or with a failure."""

    def receive(self, file: File, piece: bytes, is_last: bool) -> None: ...

    def fail(self, file: File, reason: str) -> None: ...


class History(Protocol):
    def ancestors(self, files: Sequence[File]) -> Mapping[File, Sequence[File] | None]:
        """The revisions that each file was made from; None where the server does not say."""

    def read(self, files: Sequence[File], receiver: Receiver) -> None: ...


class Source(Protocol):
    @property
    def history(self) -> History | None: ...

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
