"""Replaces a file in one step, so that a failure leaves the old one whole."""

import contextlib
import errno
import os
import shutil
import signal
import stat
from collections.abc import Iterator
from pathlib import Path

from p4enc.model.errors import CouldNotCheck


def why_unwritable(location: str) -> str | None:
    status = os.lstat(location)
    if stat.S_ISLNK(status.st_mode):
        return "it is a symbolic link"
    if status.st_nlink > 1:
        return "it has other hard links, which would keep the old content"
    # The mode, not os.access: to root every file is writable, but Perforce means "not opened".
    return None if status.st_mode & stat.S_IWUSR else "it is read-only. Open it with p4 edit"


def has_content(location: str, content: bytes) -> bool:
    try:
        with open(location, "rb") as stream:
            return stream.read(len(content) + 1) == content
    except OSError:
        return False


def write_new(location: str | Path, content: bytes, mode: int = stat.S_IRUSR | stat.S_IWUSR) -> None:
    with open(location, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def replace_content(location: str, old: bytes, new: bytes, temporary_name: str, elsewhere: str) -> None:
    """The temporary file is made `elsewhere` if it can be, so that not even a kill leaves it in the workspace."""
    # On Windows, a file that is moved keeps the access rights of the folder that it was made in.
    if os.name != "nt" and os.stat(elsewhere).st_dev == os.stat(location).st_dev:
        try:
            return _replace_through(os.path.join(elsewhere, temporary_name), location, old, new)
        except OSError as error:
            if error.errno != errno.EXDEV:  # One disk can be mounted twice.
                raise
    return _replace_through(os.path.join(os.path.dirname(location), temporary_name), location, old, new)


def _replace_through(temporary: str, location: str, old: bytes, new: bytes) -> None:
    status = os.stat(location)
    try:
        write_new(temporary, new)
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        shutil.copystat(location, temporary)
        os.utime(temporary)  # A build must see that it has changed.
        if not has_content(location, old):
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
def termination_as_interrupt() -> Iterator[None]:
    """So that the temporary file is removed."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
