"""Looks up and reads submitted revisions, wherever they lie.

A task stream shows its unedited files only to a workspace of its own. A sparse one branches a file when it is opened.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise, zip_longest
from typing import Any, TypeVar

from p4enc.model.file import NEW_PATHS, WITHOUT_CONTENT, File
from p4enc.model.limits import MAX_REVISIONS
from p4enc.model.source import Receiver
from p4enc.perforce.printing import file_of, in_batches, print_claimed, print_revisions
from p4enc.perforce.server import Record, Server, text_of
from p4enc.policy.patterns import common_start

Revision = tuple[bytes, bytes]  # A depot path, and a revision number or b"head".
_Item = TypeVar("_Item")

DIGEST_FIELDS = "depotFile,headType,headAction,headRev,digest"


class SubmittedFiles:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._views: dict[bytes, Server | None] = {}

    def look_up(self, revisions: Iterable[Revision]) -> dict[Revision, File]:
        """Those that exist, and that the account may see."""
        wanted, found, folded = set(revisions), {}, self.server.folded
        for at_head in (True, False):
            names = [b"#".join(revision) for revision in wanted if (revision[1] == b"head") == at_head]
            for file in map(file_of, self._ask(["files"], names)):
                found[folded(file.path), b"head" if at_head else file.revision] = file
        return {(path, number): match for path, number in wanted if (match := found.get((folded(path), number)))}

    def look_up_by_reading(self, numbers: dict[bytes, bytes], receiver: Receiver) -> dict[Revision, File]:
        """One revision of each path. `print` describes what it sends, so it saves a command. Some may be left out."""
        found = {}

        def claim(record: Record) -> File | None:
            if (path := record["depotFile"]) not in numbers:
                return None
            file = found[path, numbers[path]] = file_of(record)
            return None if file.action in WITHOUT_CONTENT else file

        for view, paths in self._by_view(list(numbers), lambda path: path):
            print_claimed(view, [path + b"#" + numbers[path] for path in paths], claim, receiver)
        return found

    def with_digests(self, names: Iterable[bytes], *flags: str | bytes) -> list[tuple[File, bytes]]:
        """The revisions with content that `fstat` gives for these names or wildcards."""
        records = self._ask(["fstat", "-Ol", "-T", DIGEST_FIELDS, *flags], names)
        digested = ((head_of(record), record["digest"]) for record in records if "digest" in record)
        return [(file, digest) for file, digest in digested if file.action not in WITHOUT_CONTENT]

    def digests_of(self, revisions: set[Revision]) -> dict[Revision, tuple[File, bytes]]:
        """Each with its digest. Those of a copy are mostly the heads of one folder, and a wildcard costs far less."""
        folder = common_start([path for path, _ in revisions]).rpartition(b"/")[0]
        # Twice as many, since the folder may have other files too.
        heads = self.with_digests([folder + b"/..."], "-m", str(2 * len(revisions)))
        rest = revisions - {(file.path, file.revision) for file, _ in heads}
        found = [*heads, *self.with_digests(map(b"#".join, rest))]
        return {(file.path, file.revision): (file, digest) for file, digest in found}

    def by_content(self, paths: Iterable[bytes]) -> dict[tuple[bytes, bytes], list[File]]:
        """Every revision of these files, by folded path and digest, the newest first."""
        found = defaultdict(list)
        for file, digest in self.with_digests(paths, "-Of"):
            found[self.server.folded(file.path), digest].append(file)
        return {key: sorted(files, key=lambda file: -int(file.revision)) for key, files in found.items()}

    def histories(self, newest: Sequence[File]) -> dict[File, list[tuple[File, str]]]:
        """Back through renames and branches, newest first, each with its change. What is hidden is left out."""
        names = (file.path + b"#" + file.revision for file in newest)
        logged: dict[Revision, tuple[File, str]] = {}
        previous: dict[Revision, Revision] = {}
        sources: dict[Revision, Revision] = {}
        # The records do not say which name they answer, so each history is followed through them all.
        for record in self._ask(["filelog", "-i", "-s", f"-m{MAX_REVISIONS}"], names):
            path, numbers = record["depotFile"], record["rev"]
            previous |= {(path, number): (path, before) for number, before in pairwise(numbers)}
            fields = (record.get(name, ()) for name in ("change", "action", "type", "how", "file", "erev"))
            for number, change, action, file_type, hows, paths, ends in zip_longest(numbers, *fields):
                logged[path, number] = File(path, file_type, action, number), change.decode()
                for how, source, end in zip(hows or (), paths or (), ends or (), strict=False):
                    is_first = how.endswith(b" from") and (path, number) not in sources
                    if action in NEW_PATHS and (is_first or how == b"moved from"):
                        sources[path, number] = source, end.lstrip(b"#")
        previous |= {revision: source for revision, source in sources.items() if source in logged}

        def history(revision: Revision | None) -> Iterator[tuple[File, str]]:
            while revision and revision in logged:
                yield logged[revision]
                revision = previous.get(revision)

        return {
            file: [
                each
                for each in islice(history((file.path, file.revision)), MAX_REVISIONS)
                if each[0].action not in WITHOUT_CONTENT
            ]
            for file in newest
        }

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        for view, group in self._by_view(files, lambda file: file.path):
            print_revisions(view, group, receiver)

    def _ask(self, command: Sequence[str | bytes], names: Iterable[bytes]) -> Iterator[Record]:
        for view, group in self._by_view(sorted(set(names)), lambda name: name):
            for batch in in_batches(group):
                # A name that the account may not see is an error here, and simply hands nothing down.
                yield from view.attempt(*command, batch)[0]

    def _by_view(
        self, items: Sequence[_Item], path_of: Callable[[_Item], bytes]
    ) -> Iterator[tuple[Server, list[_Item]]]:
        """The items, with the view of the server that can see their paths."""
        groups, tasks = defaultdict(list), self.task_streams if items else ()
        for item in items:
            task = next((task for task in tasks if self._holds(task, path_of(item))), None) if tasks else None
            groups[task].append(item)
        for task, group in groups.items():
            yield (self.view_of(task) if task else None) or self.server, group

    @cached_property
    def _unusual_streams(self) -> list[Record]:
        return self.server.run("streams", "-F", "Type=task|Type=sparsedev|Type=sparserel")

    @cached_property
    def task_streams(self) -> list[bytes]:
        return [record["Stream"] for record in self._unusual_streams if record["Type"] == b"task"]

    def _holds(self, stream: bytes, path: bytes) -> bool:
        return self.server.folded(path).startswith(self.server.folded(stream) + b"/")

    def view_of(self, task: bytes) -> Server | None:
        """The server as a workspace of this stream sees it; None if it has no workspace."""
        if task not in self._views:
            found = self.server.run("clients", "-m1", "-S", task)
            self._views[task] = self.server.in_workspace(text_of(found[0]["client"])) if found else None
        return self._views[task]

    def path_in_sparse_parent(self, path: bytes) -> bytes | None:
        """For a file of a sparse stream: the one that the stream showed before it had its own."""
        for record in self._unusual_streams:
            if record["Type"] != b"task" and self._holds(record["Stream"], path):
                parent: bytes = record.get("baseParent") or record["Parent"]
                return parent + path[len(record["Stream"]) :]
        return None


def head_of(record: Record) -> File:
    """From `fstat`."""
    return File(record["depotFile"], record["headType"], record["headAction"], record["headRev"])


def has_keywords(file: File) -> bool:
    """The server's digest of such a file covers its expanded keywords, so equal revisions have different ones."""
    return b"k" in file.type


def digests_by_reading(read: Callable[[Sequence[File], Receiver], None], files: Sequence[File]) -> dict[File, bytes]:
    """Of the content as it is printed, with no keyword expanded."""
    digester = _Digester()
    if files:
        read(files, digester)
    return digester.digests


class _Digester:
    def __init__(self) -> None:
        self.digests: dict[File, bytes] = {}
        self._unfinished: dict[File, Any] = {}

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        import hashlib  # Only files with keywords need it, and it would cost every submit 9 ms.

        self._unfinished.setdefault(file, hashlib.md5(usedforsecurity=False)).update(piece)
        if is_last:
            self.digests[file] = self._unfinished.pop(file).hexdigest().upper().encode()

    def fail(self, file: File, reason: str) -> None:
        """With no digest, it equals nothing."""
