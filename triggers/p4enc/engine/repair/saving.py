"""Replaces a file in one step, so that a failure leaves the old one whole."""

import contextlib
import os
import signal
import stat
import tempfile
from collections.abc import Iterator

from p4enc.model.errors import CouldNotCheck


def why_unwritable(location: str) -> str | None:
    status = os.lstat(location)
    if stat.S_ISLNK(status.st_mode):
        return "it is a symbolic link"
    if status.st_nlink > 1:
        return "it has other hard links, which would keep the old content"
    # The mode, not os.access: to root every file is writable, but Perforce means "not opened".
    return None if status.st_mode & stat.S_IWUSR else "it is read-only. Open it with p4 edit"


def holds(location: str, content: bytes) -> bool:
    try:
        with open(location, "rb") as stream:
            return stream.read(len(content) + 1) == content
    except OSError:
        return False


def replace_content(location: str, old: bytes, new: bytes) -> None:
    status = os.stat(location)
    with _termination_as_interrupt():
        descriptor, temporary = tempfile.mkstemp(prefix=".p4enc-", dir=os.path.dirname(location) or ".")
        try:
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(new)
                stream.flush()
                os.fsync(descriptor)
            if hasattr(os, "chown"):
                with contextlib.suppress(PermissionError):
                    os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
            if not holds(location, old):
                raise CouldNotCheck("it changed while it was being repaired, so it was left alone")
            _replace(temporary, location)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(temporary)


def _replace(temporary: str, location: str) -> None:
    try:
        os.replace(temporary, location)
    except PermissionError as error:
        if os.name != "nt":
            raise
        raise CouldNotCheck("another program has it open. Close it there, and run this again") from error


@contextlib.contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """So that the temporary file is removed."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
