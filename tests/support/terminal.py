"""Runs the installed command on a pseudo-terminal."""

import contextlib
import os
import subprocess

import pytest

from support.p4d import P4ENC


def on_a_terminal(*arguments):
    if not hasattr(os, "openpty"):
        pytest.skip("Python has no pseudo-terminal on Windows")
    reader, writer = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "PYTHONUTF8": "1"}
    environment.pop("NO_COLOR", None)
    with subprocess.Popen([P4ENC, *arguments], stdout=writer, stderr=writer, env=environment):
        os.close(writer)
        output = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(reader, 1 << 16):
                output += chunk
    os.close(reader)
    return output.decode()
