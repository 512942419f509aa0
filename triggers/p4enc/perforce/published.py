"""The trigger's policy, paths and mode, kept as server properties so that other commands need no flags."""

from collections.abc import Sequence
from typing import NamedTuple

from p4enc.model.paths import path_bytes, path_text
from p4enc.perforce.server import Server, text_of

_CONFIG, _PATHS, _WARN_ONLY = "p4enc.config", "p4enc.paths", "p4enc.warn-only"
_SEPARATOR = "#"  # No depot path holds one.


class Published(NamedTuple):
    config: str | None
    paths: Sequence[bytes]
    warn_only: bool = False


def read_published(server: Server) -> Published:
    values = _properties(server)
    paths = values[_PATHS].split(_SEPARATOR) if _PATHS in values else []
    return Published(values.get(_CONFIG), [path_bytes(path) for path in paths], _WARN_ONLY in values)


def publish(server: Server, published: Published) -> None:
    existing = _properties(server)
    for name, value in (
        (_CONFIG, published.config),
        (_PATHS, _SEPARATOR.join(map(path_text, published.paths))),
        (_WARN_ONLY, "1" if published.warn_only else None),
    ):
        if value:
            server.run("property", "-a", "-n", name, "-v", value)
        elif name in existing:
            server.run("property", "-d", "-n", name)


def _properties(server: Server) -> dict[str, str]:
    records = server.run("property", "-l", "-F", "name=p4enc.*")
    return {text_of(record["name"]): text_of(record["value"]) for record in records}
