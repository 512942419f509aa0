"""The file record that every source yields. Its depot path is bytes, in no known encoding."""

from typing import NamedTuple

DELETES = frozenset({b"delete", b"move/delete"})
NEW_PATHS = frozenset({b"add", b"branch", b"move/add", b"import"})
WITHOUT_CONTENT = DELETES | {b"purge", b"archive"}
_ESCAPES = ((b"%", b"%25"), (b"@", b"%40"), (b"#", b"%23"), (b"*", b"%2A"))


class LocalCopy(NamedTuple):
    """A file on disk, and what the Perforce client would do to it on the way to the server."""

    location: str
    line_end: str
    charset: str = "utf-8"
    in_workspace: bool = False
    is_type_detected: bool = False  # From its first bytes, as `p4 add` would with no typemap.


class File(NamedTuple):
    path: bytes  # In depot syntax, with @ # % * escaped.
    type: bytes
    action: bytes = b"add"
    revision: bytes = b""
    local: LocalCopy | None = None
    native_name: str | None = None  # Its path as a Windows user reads and types it, where that is not UTF-8.
    change: str | None = None  # The pending changelist that it is open in, or "default", where that is known.

    @property
    def is_in_perforce(self) -> bool:
        return self.local is None or self.local.in_workspace

    @property
    def is_edited(self) -> bool:
        """Whether a submit sends the workspace's bytes. A branch or a merge needs `p4 edit` first."""
        return self.action in (b"add", b"edit", b"move/add")

    @property
    def name(self) -> str:
        if self.local and not self.local.in_workspace:
            return self.local.location
        return self.native_name or path_text(self.path)

    @property
    def name_with_revision(self) -> str:
        return f"{self.name}#{self.revision.decode()}"


def path_text(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def path_bytes(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def extension_of(path: bytes) -> bytes:
    _, dot, extension = path.rpartition(b".")
    return extension if dot and b"/" not in extension else b""


def escape_name(name: bytes) -> bytes:
    """A local name as the depot spells it."""
    for character, escape in _ESCAPES:
        name = name.replace(character, escape)
    return name
