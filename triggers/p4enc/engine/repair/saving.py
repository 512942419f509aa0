"""Replaces a file in one step, so that a failure leaves the old one whole."""

import contextlib
import os
import stat
import tempfile

from p4enc.model.errors import CouldNotCheck


def is_read_only(location: str) -> bool:
    # The mode, not os.access: to root every file is writable, but Perforce means "not opened".
    return not os.stat(location).st_mode & stat.S_IWUSR


def replace_content(location: str, old: bytes, new: bytes) -> None:
    status = os.stat(location)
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
        with open(location, "rb") as stream:
            if stream.read() != old:
                raise CouldNotCheck("it changed while it was being repaired, so it was left alone")
        os.replace(temporary, location)
    except BaseException:
        os.unlink(temporary)
        raise
