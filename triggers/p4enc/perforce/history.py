"""Finds the revisions that a file was made from."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from p4enc.model.file import File
from p4enc.model.source import Receiver
from p4enc.perforce.printing import listed_files, print_revisions
from p4enc.perforce.server import Record, Server

Revision = tuple[bytes, bytes]  # A depot path, and a revision number or b"head".
Sources = Mapping[bytes, Sequence[Revision]]

_REPLACING_ACTIONS = (b"edit", b"integrate")


class ServerHistory:
    def __init__(self, server: Server, previous: Callable[[File], bytes], find_sources: Callable[[], Sources]) -> None:
        self._server = server
        self._previous = previous
        self._find_sources = find_sources

    def ancestors(self, files: Sequence[File]) -> dict[File, list[File] | None]:
        sources = self._find_sources()
        revisions: dict[File, list[Revision]] = {}
        for file in files:
            revisions[file] = list(sources.get(file.path, ()))
            if file.action in _REPLACING_ACTIONS:
                revisions[file].append((file.path, self._previous(file)))
        found = self._look_up({revision for wanted in revisions.values() for revision in wanted})
        return {
            # Only populate branches a file without revealing from where.
            file: None
            if file.action == b"branch" and not sources
            else [found[key] for key in map(self._key, wanted) if key in found]
            for file, wanted in revisions.items()
        }

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        print_revisions(self._server, files, receiver)

    def _key(self, revision: Revision) -> Revision:
        return self._server.folded(revision[0]), revision[1]

    def _look_up(self, revisions: set[Revision]) -> dict[Revision, File]:
        found = {}
        for at_head in (True, False):
            names = sorted(b"#".join(revision) for revision in revisions if (revision[1] == b"head") == at_head)
            # A source that the account may not see is an error here, and simply hands nothing down.
            for file in listed_files(self._server.attempt("files", names)[0]) if names else ():
                found[self._key((file.path, b"head" if at_head else file.revision))] = file
        return found


def sources_of_opened(records: Iterable[Record]) -> Sources:
    """From `fstat -Or`."""
    return {
        record["depotFile"]: _taken(record["resolveAction"], record["resolveFromFile"], record["resolveEndFromRev"])
        for record in records
        if "resolveFromFile" in record
    }


def sources_of_submitted(records: Iterable[Record]) -> Sources:
    """From `filelog -m1`."""
    return {
        record["depotFile"]: _taken(record["how"][0], record["file"][0], record["erev"][0])
        for record in records
        if "how" in record
    }


def _taken(actions: Sequence[bytes], paths: Sequence[bytes], revisions: Sequence[bytes]) -> list[Revision]:
    return [
        (path, revision.lstrip(b"#"))
        for action, path, revision in zip(actions, paths, revisions, strict=False)
        # "ignored" took nothing from its source, and "... into" points the other way.
        if path and revision and (action or b"").endswith(b" from")
    ]
