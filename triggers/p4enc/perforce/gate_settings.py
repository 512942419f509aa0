"""What the gate keeps on the server: its policy in the depot, and properties that tell other commands its flags."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from p4enc.model.errors import PolicyError
from p4enc.model.file import WITHOUT_CONTENT, path_bytes, path_text
from p4enc.model.source import Collector
from p4enc.perforce.printing import listed_files, print_revisions
from p4enc.perforce.server import Server, text_of
from p4enc.policy.loading import load_policy
from p4enc.policy.model import Policy

# These outlive the trigger lines, so that off and on again gives the same gate.
LAST_COMMAND, LAST_ON_SHELVE = "p4enc.last-command", "p4enc.last-on-shelve"
_CONFIG, _PATHS, _WARN_ONLY = "p4enc.config", "p4enc.paths", "p4enc.warn-only"
_SEPARATOR = "#"  # No depot path holds one.


class GateSettings(NamedTuple):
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


def read_gate_settings(server: Server) -> GateSettings:
    values = read_properties(server)
    paths = values[_PATHS].split(_SEPARATOR) if _PATHS in values else []
    return GateSettings(values.get(_CONFIG), [path_bytes(path) for path in paths], _WARN_ONLY in values)


def read_properties(server: Server) -> dict[str, str]:
    records = server.run("property", "-l", "-F", "name=p4enc.*")
    return {text_of(record["name"]): text_of(record["value"]) for record in records}


def property_command(name: str, value: str | None) -> list[str]:
    return ["property", "-a", "-n", name, "-v", value] if value else ["property", "-d", "-n", name]


def changed_properties(server: Server, wanted: Mapping[str, str | None]) -> dict[str, str | None]:
    """The present values of those that differ."""
    existing = read_properties(server)
    return {name: existing.get(name) for name, value in wanted.items() if existing.get(name) != value}


def load_from_server(server: Server, config: str | None) -> Policy:
    return load_policy(config, lambda location: read_head(server, location))


def read_head(server: Server, location: str) -> bytes:
    """A small depot file's newest revision."""
    records, errors = server.attempt("files", location)
    files = listed_files(records)
    if errors and "must refer to client" not in errors[0]:
        raise server.failure(errors[0])
    if len(files) != 1 or files[0].action in WITHOUT_CONTENT:
        raise PolicyError(f"cannot read {location}: no such depot file, or the account '{server.user}' may not see it")
    collector = Collector()
    print_revisions(server, files, collector)
    return collector.content()
