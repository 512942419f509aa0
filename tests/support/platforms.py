"""What a test may need that Windows does not have."""

import os
import shlex
import sys
from pathlib import Path

import pytest

WINDOWS = os.name == "nt"


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"on Windows, {reason}")


needs_byte_names = not_on_windows("a file's name cannot hold controls, a star, or bytes that are not text")
needs_modes = not_on_windows("files have no owner or mode that a test can set")


def symlink(target, location):
    """Windows allows one only in Developer Mode, and Wine says yes but makes none."""
    try:
        os.symlink(target, location)
    except OSError:
        if not WINDOWS:
            raise
    if not os.path.islink(location):
        pytest.skip("this Windows account cannot make symbolic links")


def typed_words(command):
    """A printed command's words, as this platform's shell would pass them on."""
    return [word.strip('"') for word in shlex.split(command, posix=False)] if WINDOWS else shlex.split(command)


def script(folder, name, python):
    """A trigger's command that runs this code."""
    Path(folder, f"{name}.py").write_text(python, "utf-8")
    return f"%quote%{sys.executable}%quote% -IS %quote%{Path(folder, name)}.py%quote%"
