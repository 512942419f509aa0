"""The streams that hold files in an unusual way.

A task stream shows its unedited files only to a workspace of its own. A sparse one branches a file when it is opened.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from p4enc.perforce.server import Record, Server, text_of

_Item = TypeVar("_Item")


class Streams:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._views: dict[bytes, Server | None] = {}

    @cached_property
    def _unusual(self) -> list[Record]:
        return self._server.run("streams", "-F", "Type=task|Type=sparsedev|Type=sparserel")

    @cached_property
    def tasks(self) -> list[bytes]:
        return [record["Stream"] for record in self._unusual if record["Type"] == b"task"]

    def holds(self, stream: bytes, path: bytes) -> bool:
        return self._server.folded(path).startswith(self._server.folded(stream) + b"/")

    def view_of(self, task: bytes) -> Server | None:
        """The server as a workspace of this stream sees it; None if it has no workspace."""
        if task not in self._views:
            found = self._server.run("clients", "-m1", "-S", task)
            self._views[task] = self._server.in_workspace(text_of(found[0]["client"])) if found else None
        return self._views[task]

    def grouped(
        self, items: Iterable[_Item], path_of: Callable[[_Item], bytes]
    ) -> Iterator[tuple[Server, list[_Item]]]:
        """The items, with the view of the server that can see their paths."""
        groups = defaultdict(list)
        for item in items:
            groups[next((task for task in self.tasks if self.holds(task, path_of(item))), None)].append(item)
        for task, group in groups.items():
            yield (self.view_of(task) if task else None) or self._server, group

    def path_in_sparse_parent(self, path: bytes) -> bytes | None:
        """For a file of a sparse stream: the one that the stream showed before it had its own."""
        for record in self._unusual:
            if record["Type"] != b"task" and self.holds(record["Stream"], path):
                parent: bytes = record.get("baseParent") or record["Parent"]
                return parent + path[len(record["Stream"]) :]
        return None
