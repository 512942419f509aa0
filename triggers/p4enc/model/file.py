"""The file record that every source yields."""

from typing import NamedTuple

from p4enc.model.paths import path_text

DELETES = frozenset({b"delete", b"move/delete"})
NEW_PATHS = frozenset({b"add", b"branch", b"move/add", b"import"})
WITHOUT_CONTENT = DELETES | {b"purge", b"archive"}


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
