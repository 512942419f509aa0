"""Looks up and reads submitted revisions, wherever they lie."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise, takewhile, zip_longest
from typing import Any

from p4enc.model.file import NEW_PATHS, WITHOUT_CONTENT, File
from p4enc.model.limits import MAX_REVISIONS
from p4enc.model.source import Receiver
from p4enc.perforce.printing import NAMES_A_COMMAND, listed_files, print_revisions
from p4enc.perforce.server import Record, Server
from p4enc.perforce.streams import Streams

Revision = tuple[bytes, bytes]  # A depot path, and a revision number or b"head".

DIGEST_FIELDS = "depotFile,headType,headAction,headRev,digest"


class Revisions:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.streams = Streams(server)

    def look_up(self, revisions: Iterable[Revision]) -> dict[Revision, File]:
        """Those that exist, and that the account may see."""
        wanted, found, folded = set(revisions), {}, self.server.folded
        for at_head in (True, False):
            names = [b"#".join(revision) for revision in wanted if (revision[1] == b"head") == at_head]
            for file in listed_files(self.ask(["files"], names)):
                found[folded(file.path), b"head" if at_head else file.revision] = file
        return {(path, number): match for path, number in wanted if (match := found.get((folded(path), number)))}

    def with_digests(self, names: Iterable[bytes], *flags: str | bytes) -> list[tuple[File, bytes]]:
        """The revisions with content that `fstat` gives for these names or wildcards."""
        return digested_files(self.ask(["fstat", "-Ol", "-T", DIGEST_FIELDS, *flags], names))

    def digests_of(self, revisions: set[Revision]) -> dict[Revision, tuple[File, bytes]]:
        """Each with its digest. Those of a copy are mostly the heads of one folder, and a wildcard costs far less."""

        def by_revision(files: list[tuple[File, bytes]]) -> dict[Revision, tuple[File, bytes]]:
            return {(file.path, file.revision): (file, digest) for file, digest in files}

        first, last = (revision[0].split(b"/")[:-1] for revision in (min(revisions), max(revisions)))
        folder = b"/".join(
            name for name, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
        )
        found = by_revision(self.with_digests([folder + b"/..."], "-m", str(2 * len(revisions))))
        return found | by_revision(self.with_digests(b"#".join(each) for each in revisions - found.keys()))

    def by_content(self, paths: Iterable[bytes]) -> dict[tuple[bytes, bytes], list[File]]:
        """Every revision of these files, by folded path and digest, the newest first."""
        found = defaultdict(list)
        for file, digest in self.with_digests(paths, "-Of"):
            found[self.server.folded(file.path), digest].append(file)
        return {key: sorted(files, key=lambda file: -int(file.revision)) for key, files in found.items()}

    def lineages(self, newest: Sequence[File]) -> dict[File, list[tuple[File, str]]]:
        """Back through renames and branches, newest first, each with its change. What is hidden is left out."""
        names = (file.path + b"#" + file.revision for file in newest)
        logged: dict[Revision, tuple[File, str]] = {}
        previous: dict[Revision, Revision] = {}
        sources: dict[Revision, Revision] = {}
        # The records do not say which name they answer, so each lineage is followed through them all.
        for record in self.ask(["filelog", "-i", "-s", f"-m{MAX_REVISIONS}"], names):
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

        def lineage(revision: Revision | None) -> Iterator[tuple[File, str]]:
            while revision and revision in logged:
                yield logged[revision]
                revision = previous.get(revision)

        return {
            file: [
                each
                for each in islice(lineage((file.path, file.revision)), MAX_REVISIONS)
                if each[0].action not in WITHOUT_CONTENT
            ]
            for file in newest
        }

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        for view, group in self.streams.grouped(files, lambda file: file.path):
            print_revisions(view, group, receiver)

    def ask(self, command: Sequence[str | bytes], names: Iterable[bytes]) -> list[Record]:
        records = []
        for view, group in self.streams.grouped(sorted(set(names)), lambda name: name):
            for start in range(0, len(group), NAMES_A_COMMAND):
                # A name that the account may not see is an error here, and simply hands nothing down.
                records += view.attempt(*command, group[start : start + NAMES_A_COMMAND])[0]
        return records


def digested_files(records: Iterable[Record]) -> list[tuple[File, bytes]]:
    return [
        (File(record["depotFile"], record["headType"], record["headAction"], record["headRev"]), record["digest"])
        for record in records
        if "digest" in record and record["headAction"] not in WITHOUT_CONTENT
    ]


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
