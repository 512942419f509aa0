"""The trigger's policy, paths and mode, kept as server properties so that other commands need no flags."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from p4enc.model.file import path_bytes, path_text
from p4enc.perforce.server import Server, text_of

# These outlive the trigger lines, so that off and on again gives the same gate.
LAST_COMMAND, LAST_ON_SHELVE = "p4enc.last-command", "p4enc.last-on-shelve"
_CONFIG, _PATHS, _WARN_ONLY = "p4enc.config", "p4enc.paths", "p4enc.warn-only"
_SEPARATOR = "#"  # No depot path holds one.


class Published(NamedTuple):
    config: str | None
    paths: Sequence[bytes]
    warn_only: bool = False

    def as_properties(self) -> dict[str, str | None]:
        """None stands for a property that is not set."""
        return {
            _CONFIG: self.config or None,
            _PATHS: _SEPARATOR.join(map(path_text, self.paths)) or None,
            _WARN_ONLY: "1" if self.warn_only else None,
        }


def read_published(server: Server) -> Published:
    values = read_properties(server)
    paths = values[_PATHS].split(_SEPARATOR) if _PATHS in values else []
    return Published(values.get(_CONFIG), [path_bytes(path) for path in paths], _WARN_ONLY in values)


def read_properties(server: Server) -> dict[str, str]:
    records = server.run("property", "-l", "-F", "name=p4enc.*")
    return {text_of(record["name"]): text_of(record["value"]) for record in records}


def property_command(name: str, value: str | None) -> list[str]:
    return ["property", "-a", "-n", name, "-v", value] if value else ["property", "-d", "-n", name]


def changed_properties(server: Server, wanted: Mapping[str, str | None]) -> dict[str, str | None]:
    """The present values of those that differ."""
    existing = read_properties(server)
    return {name: existing.get(name) for name, value in wanted.items() if existing.get(name) != value}
