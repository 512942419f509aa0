"""Finds the revisions that a file was made from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Protocol

from p4enc.model.file import DELETES, WITHOUT_CONTENT, File
from p4enc.model.limits import MAX_KEYWORD_REVISIONS
from p4enc.model.source import Receiver
from p4enc.perforce.revisions import Revision, Revisions, digests_by_reading, has_keywords
from p4enc.perforce.server import Record

Sources = Mapping[bytes, Sequence[Revision]]

_REPLACING_ACTIONS = (b"edit", b"integrate", b"delete")
_TAKING_TEXT_AWAY = (b"edit", b"delete", b"move/add")


class Origins(Protocol):
    """What a change or a workspace knows about its own files."""

    def previous_revision(self, file: File) -> bytes: ...

    def sources(self, files: Sequence[File]) -> Sources: ...

    def in_changes_of(self, files: Sequence[File]) -> Sequence[File]: ...

    def digests(self, files: Sequence[File]) -> Mapping[bytes, bytes]:
        """Of the content as the server stores it, with no keyword expanded, by path."""

    def is_earlier(self, revision: File, file: File) -> bool: ...


class ServerHistory:
    def __init__(self, revisions: Revisions, origins: Origins) -> None:
        self._revisions = revisions
        self._origins = origins

    def ancestors(self, files: Sequence[File]) -> dict[File, list[File]]:
        sources = self._origins.sources(files)
        wanted: dict[File, list[Revision]] = {}
        for file in files:
            replaced = [(file.path, self._origins.previous_revision(file))] if file.action in _REPLACING_ACTIONS else []
            wanted[file] = [*replaced, *sources.get(file.path, ())]
        found = self._revisions.look_up(revision for revisions in wanted.values() for revision in revisions)
        return {file: list(dict.fromkeys(found[key] for key in keys if key in found)) for file, keys in wanted.items()}

    def before_deletion(self, added: Sequence[File]) -> dict[File, File]:
        wanted = {file: self._origins.previous_revision(file) for file in added}
        last: dict[File, File] = {}
        # A merge can delete a file that is deleted already.
        while wanted := {file: number for file, number in wanted.items() if number != b"0"}:
            found = self._revisions.look_up((file.path, number) for file, number in wanted.items())
            older = {file: found[file.path, number] for file, number in wanted.items() if (file.path, number) in found}
            last |= {file: each for file, each in older.items() if each.action not in WITHOUT_CONTENT}
            wanted = {file: b"%d" % (int(each.revision) - 1) for file, each in older.items() if each.action in DELETES}
        return last

    def companions(self, added: Sequence[File]) -> list[File]:
        return [file for file in self._origins.in_changes_of(added) if file.action in _TAKING_TEXT_AWAY]

    def lineages(self, newest: Sequence[File]) -> dict[File, list[tuple[File, str]]]:
        return self._revisions.lineages(newest)

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        self._revisions.read(files, receiver)

    def backed_out(self, files: Sequence[File]) -> dict[File, File]:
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
                earlier[file] = revisions[:MAX_KEYWORD_REVISIONS] if has_keywords(file) else revisions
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
