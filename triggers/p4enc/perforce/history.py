"""Finds the revisions that a file was made from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Protocol

from p4enc.model.file import File
from p4enc.model.source import Receiver
from p4enc.perforce.revisions import Revision, Revisions, digests_by_reading, has_keywords
from p4enc.perforce.server import Record

Sources = Mapping[bytes, Sequence[Revision]]

_REPLACING_ACTIONS = (b"edit", b"integrate")
_MAX_READ = 10  # Earlier revisions of a file with keywords, which have to be read to be compared.


class Origins(Protocol):
    """What a change or a workspace knows about its own files."""

    def previous_revision(self, file: File) -> bytes: ...

    def sources(self, files: Sequence[File]) -> Sources: ...

    def digests(self, files: Sequence[File]) -> Mapping[bytes, bytes]:
        """Of the content as the server stores it, with no keyword expanded, by path."""

    def is_earlier(self, revision: File, file: File) -> bool: ...


class ServerHistory:
    def __init__(self, revisions: Revisions, origins: Origins) -> None:
        self._revisions = revisions
        self._origins = origins

    def ancestors(self, files: Sequence[File], may_back_out: Sequence[File] | None = None) -> dict[File, list[File]]:
        """First the revision that each file replaces, or a rename's source. Then merged ones, and an equal one."""
        sources = self._origins.sources(files)
        wanted: dict[File, list[Revision]] = {}
        for file in files:
            replaced = [(file.path, self._origins.previous_revision(file))] if file.action in _REPLACING_ACTIONS else []
            wanted[file] = [*replaced, *sources.get(file.path, ())]
        found = self._revisions.look_up(revision for revisions in wanted.values() for revision in revisions)
        ancestors = {file: [found[key] for key in revisions if key in found] for file, revisions in wanted.items()}
        searched = files if may_back_out is None else may_back_out
        for file, equal in self._restored_revisions(searched).items() if searched else ():
            ancestors[file].append(equal)
        return {file: list(dict.fromkeys(revisions)) for file, revisions in ancestors.items()}

    def lineage(self, newest: File) -> list[tuple[File, str]]:
        from p4enc.perforce.lineage import lineage

        ((view, _),) = self._revisions.streams.grouped([newest], lambda file: file.path)
        return lineage(view, newest)

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        self._revisions.read(files, receiver)

    def _restored_revisions(self, files: Sequence[File]) -> dict[File, File]:
        """For a file that backs out an edit or a delete: the earlier revision that it equals."""
        folded = self._revisions.server.folded
        stored = dict(self._revisions.with_digests((file.path for file in files if file.action != b"branch"), "-Of"))
        by_path = defaultdict(list)
        for revision in sorted(stored, key=lambda revision: -int(revision.revision)):
            by_path[folded(revision.path)].append(revision)
        earlier = {}
        for file in files:
            revisions = [
                revision for revision in by_path[folded(file.path)] if self._origins.is_earlier(revision, file)
            ]
            if revisions:
                earlier[file] = revisions[:_MAX_READ] if has_keywords(file) else revisions
        to_read = [revision for file in filter(has_keywords, earlier) for revision in earlier[file]]
        stored |= digests_by_reading(self.read, to_read)
        digests = self._origins.digests(list(earlier)) if earlier else {}
        restored = {}
        for file, revisions in earlier.items():
            if equal := [revision for revision in revisions if stored[revision] == digests.get(file.path)]:
                restored[file] = next((revision for revision in equal if revision.type == file.type), equal[0])
        return restored


def sources_of_opened(records: Iterable[Record]) -> Sources:
    """From `fstat -Or`."""
    return {
        record["depotFile"]: _taken(
            record["resolveAction"],
            record["resolveFromFile"],
            [b"%d" % (int(first) - 1) if first and first.isdigit() else b"" for first in record["resolveStartFromRev"]],
            record["resolveEndFromRev"],
        )
        for record in records
        if "resolveFromFile" in record
    }


def sources_of_submitted(records: Iterable[Record]) -> Sources:
    """From `filelog -m1`."""
    return {
        record["depotFile"]: _taken(record["how"][0], record["file"][0], record["srev"][0], record["erev"][0])
        for record in records
        if "how" in record
    }


def _taken(
    actions: Sequence[bytes], paths: Sequence[bytes], before: Sequence[bytes], last: Sequence[bytes]
) -> list[Revision]:
    """Each action is about a range of revisions: those after `before`, up to `last`."""
    taken: list[Revision] = []
    for action, path, start, end in zip_longest(actions, paths, before, last):
        # "ignored" took nothing from its source, and "... into" points the other way.
        revision = start if action == b"undid" else end if (action or b"").endswith(b" from") else None
        if path and revision and (number := revision.lstrip(b"#")).isdigit():
            taken.insert(0 if action == b"moved from" else len(taken), (path, number))
    return taken
