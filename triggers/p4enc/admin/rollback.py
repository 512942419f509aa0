"""What `install` does to a server: each step is shown first, and made only once the way to undo it is known."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import TableForm, check_writable, write_table
from p4enc.perforce.gate_settings import changed_properties, property_command
from p4enc.perforce.server import Server


class Step(NamedTuple):
    text: str
    make: Callable[[], object]
    lines: Sequence[str] = ()  # Those that it adds to a table.


class Rollback:
    def __init__(self, admin: Server, folder: str) -> None:
        self._admin = admin
        self._folder = folder
        self._commands: list[str] = []
        self._backups: dict[str, tuple[TableForm, str]] = {}

    @property
    def commands(self) -> list[str]:
        """To be typed in this order."""
        return self._commands[::-1]

    def check_folder(self) -> None:
        if not (os.path.isdir(self._folder) and os.access(self._folder, os.W_OK)):
            raise CouldNotCheck(f"cannot save the old forms in {self._folder}: give --backup-dir")

    def add(self, *p4_arguments: str) -> None:
        self._commands.append(shell_line_for(self._admin, "p4", *p4_arguments))

    def replace_table(self, old: TableForm, new: TableForm) -> None:
        if new == old:
            return
        check_writable(new)
        if old.command not in self._backups:
            self._backups[old.command] = (old, self._save(old))
            self._commands.append(self._restoring(old.command))
        write_table(self._admin, new)
        first, location = self._backups[old.command]
        if new == first:
            self._commands.remove(self._restoring(old.command))
            del self._backups[old.command]
            os.remove(location)

    def set_properties(self, wanted: Mapping[str, str | None]) -> None:
        for name, old in changed_properties(self._admin, wanted).items():
            self._admin.run(*property_command(name, wanted[name]))
            self.add(*property_command(name, old))

    def _restoring(self, command: str) -> str:
        return f"{shell_line_for(self._admin, 'p4', command, '-i')} < {shell_line(self._backups[command][1])}"

    def _save(self, table: TableForm) -> str:
        try:
            # Other triggers' lines may hold secrets, so only the owner may read it.
            prefix = time.strftime(f"p4-{table.command}-%Y%m%d-%H%M%S-")
            descriptor, location = tempfile.mkstemp(".txt", prefix, self._folder)
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(table.text.encode("utf-8", "surrogateescape"))
        except OSError as error:
            problem = f"cannot save the old {table.command} form in {self._folder} ({error.strerror})"
            raise CouldNotCheck(f"{problem}: give --backup-dir") from error
        return os.path.abspath(location)


def shell_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def shell_line_for(server: Server, program: str, *words: str) -> str:
    """A command of p4 or of p4enc, for this server and user."""
    if program == "p4":
        return shell_line(program, "-p", server.port, "-u", server.user, *words)
    return shell_line(program, *words, "--port", server.port, "--user", server.user)
