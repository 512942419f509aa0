"""On Windows, `passwd` saves the new password as the OS user's P4PASSWD, in the registry, whatever P4ENVIRO says."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_KEY, _NAME = r"Software\Perforce\environment", "P4PASSWD"


@contextmanager
def keeping_saved_password() -> Iterator[None]:
    """For a `passwd` as another account than the caller's."""
    if sys.platform != "win32":
        yield
        return
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _KEY) as key:
        saved = None
        with suppress(FileNotFoundError):
            saved = winreg.QueryValueEx(key, _NAME)
        try:
            yield
        finally:
            if saved:
                winreg.SetValueEx(key, _NAME, 0, saved[1], saved[0])
            else:
                with suppress(FileNotFoundError):
                    winreg.DeleteValue(key, _NAME)
