"""Checks that are kept for a later step, so that their files are not judged again."""

from p4enc.engine.file_check import FileCheck
from p4enc.model.file import File

_ROOM = 128 << 20


class KeptChecks:
    """Only as many as a bounded memory holds."""

    def __init__(self) -> None:
        self._kept: dict[bytes, tuple[FileCheck, bytes]] = {}
        self._room = _ROOM

    def keep(self, check: FileCheck, content: bytes) -> None:
        """`content` is the file as a workspace has it."""
        if _memory_for(content) <= self._room:
            self._room -= _memory_for(content)
            self._kept[check.file.path] = check, content

    def content_of(self, file: File) -> bytes | None:
        return self._kept[file.path][1] if file.path in self._kept else None

    def take(self, file: File, content: bytes) -> FileCheck | None:
        """None too if the file has changed since."""
        if file.path not in self._kept:
            return None
        check, checked = self._kept.pop(file.path)
        self._room += _memory_for(checked)
        return check if checked == content else None


def _memory_for(content: bytes) -> int:
    """Roughly, with what the rules have worked out."""
    return 5 * len(content) + 10_000
