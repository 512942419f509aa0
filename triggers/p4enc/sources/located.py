"""Local files as their workspace knows them: with their depot paths, types and history."""

import os
from collections.abc import Iterator, Sequence

from p4enc.model.errors import ServerError
from p4enc.model.file import File, escape_name, path_bytes
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.server import Server
from p4enc.sources.local import LocalSource, read_local_copies
from p4enc.sources.workspace import WorkspaceSource


def why_no_workspace(server: Server, must_answer: bool) -> str:
    """Empty if there is one. With `must_answer`, a server that is reached and then refuses is an error."""
    try:
        client = server.info.get("clientName", "*unknown*")
    except ServerError:
        return f"the server at {server.port} did not answer"
    if client == "*unknown*":
        return f"there is no workspace '{server.client}'"
    try:
        server.run("depots")
    except ServerError as error:
        if must_answer:
            raise
        return str(error)
    return ""


class ListedSource:
    history = None
    whereabouts = Whereabouts.ON_DISK

    def __init__(self) -> None:
        self.files: list[File] = []

    def listings(self) -> list[list[File]]:
        return [self.files]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        read_local_copies(files, receiver)


class LocatedSource:
    whereabouts = Whereabouts.OPENED

    def __init__(self, server: Server, local: LocalSource, keeps_types: bool) -> None:
        self._server = server
        self._local = local
        self._keeps_types = keeps_types
        self._workspace = WorkspaceSource(server, None)
        self.history = self._workspace.history
        self.outside = ListedSource()

    def listings(self) -> Iterator[list[File]]:
        opened = {self._server.folded(file.path): file for file in self._workspace.listing}
        for listing in self._local.listings():
            paths = self._depot_paths(listing)
            self.outside.files += (file for file in listing if file not in paths)
            closed = {file: path for file, path in paths.items() if self._server.folded(path) not in opened}
            yield [
                *(opened[self._server.folded(path)] for file, path in paths.items() if file not in closed),
                *self._as_synced(closed),
            ]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        self._workspace.read(files, receiver)

    def _depot_paths(self, files: Sequence[File]) -> dict[File, bytes]:
        by_location = {_key(file.name): file for file in files}
        names = [escape_name(self._server.as_typed(path_bytes(os.path.abspath(file.name)))) for file in files]
        paths = {}
        # Later lines of the view win. A file outside it is an error, and has no record.
        for record in self._server.attempt("where", names)[0] if names else ():
            if file := by_location.get(_key(self._server.local_path(record["path"]))):
                paths[file] = None if "unmap" in record else record["depotFile"]
        return {file: path for file, path in paths.items() if path}

    def _as_synced(self, paths: dict[File, bytes]) -> Iterator[File]:
        records = self._server.attempt("files", [path + b"#have" for path in paths.values()])[0] if paths else []
        synced = {self._server.folded(record["depotFile"]): record for record in records}
        for file, path in paths.items():
            record = synced.get(self._server.folded(path))
            if record is None or file.type == b"symlink":
                yield file._replace(path=path)
            else:
                file_type = file.type if self._keeps_types else record["type"]
                local = file.local and file.local._replace(is_type_detected=False)
                yield File(record["depotFile"], file_type, b"edit", record["rev"], local)


def _key(location: str) -> str:
    return os.path.normcase(os.path.abspath(location))
