"""The trigger's flags, and a finding about them."""

from collections.abc import Sequence
from typing import NamedTuple

from p4enc.model.file import path_text
from p4enc.perforce.gate_settings import GateSettings
from p4enc.perforce.server import Login, Server
from p4enc.report.console import Style
from p4enc.report.lines import status_lines

OK, NOTE, WARN, FAIL, UNKNOWN = "ok", "note", "warn", "FAIL", "?"
NEEDS_SUPER = "only a super user can see this: run as one, with --trigger-user"
SERVER_PORT = "%serverport%"


class Diagnosis(NamedTuple):
    status: str
    topic: str
    text: str
    lines: Sequence[str] = ()  # Commands, or lines of a table, to show under it.

    def shown(self) -> list[str]:
        style = {OK: Style.GOOD, FAIL: Style.ERROR}.get(self.status, Style.WARNING)
        return status_lines(self.status, f"{self.topic}: {self.text}", self.lines, style)


class Setup(NamedTuple):
    user: str
    program: Sequence[str] = ()  # The words before `trigger`.
    port: str = SERVER_PORT
    config: str | None = None
    paths: Sequence[bytes] = ()
    tickets: str | None = None
    trust: str | None = None
    log: str | None = None
    timeout: int | None = None
    on_error: str | None = None
    io: bool = False
    warn_only: bool = False
    on_shelve: bool = False

    def flags(self) -> list[str]:
        flags = ["--port", self.port]
        for name, value in self._asdict().items():
            if name == "paths":
                flags += [word for path in value for word in ("--path", path_text(path))]
            elif value and name not in ("program", "port", "on_shelve"):
                flags += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return flags

    def enforcing(self) -> "Setup":
        """Without the flags that only change how the trigger answers."""
        return self._replace(on_error=None, io=False, warn_only=False)

    def reaching(self, server_port: str) -> "Setup":
        """With the variable that p4d would expand."""
        return self._replace(port=server_port) if self.port == SERVER_PORT else self

    def connect(self) -> Server:
        return Server(Login(self.port, self.user, tickets=self.tickets, trust=self.trust, timeout=self.timeout))

    def gate_settings(self) -> GateSettings:
        return GateSettings(self.config, list(self.paths or [b"//..."]), self.warn_only)


def is_healthy(diagnoses: Sequence[Diagnosis]) -> bool:
    return all(diagnosis.status != FAIL for diagnosis in diagnoses)
