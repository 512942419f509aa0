"""The trigger's flags, and a finding about them."""

from collections.abc import Sequence
from typing import NamedTuple

from p4enc.model.paths import path_text

OK, WARN, FAIL, UNKNOWN = "ok", "warn", "FAIL", "?"
NEEDS_SUPER = "only a super user can see this: run as one, with --trigger-user"


class Diagnosis(NamedTuple):
    status: str
    topic: str
    text: str


class Setup(NamedTuple):
    user: str
    program: Sequence[str] = ()  # The words before `trigger`.
    config: str | None = None
    paths: Sequence[bytes] = ()
    tickets: str | None = None
    trust: str | None = None
    log: str | None = None
    timeout: int | None = None
    on_error: str | None = None
    io: bool = False
    warn_only: bool = False

    def flags(self) -> list[str]:
        flags = []
        for name, value in self._asdict().items():
            if name == "paths":
                flags += [word for path in value for word in ("--path", path_text(path))]
            elif value and name != "program":
                flags += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return flags
