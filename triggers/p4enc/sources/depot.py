"""Depot paths at a revision, in batches that stay under the account's MaxResults."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import IO

from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck, RequestTooLarge
from p4enc.model.file import DELETES, File, path_text
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.printing import listed_files, print_matching, print_revisions
from p4enc.perforce.server import Record, Server
from p4enc.perforce.submitted import DIGEST_FIELDS, SubmittedFiles, head_of
from p4enc.policy.patterns import Pattern

BATCH_SIZE = 10_000  # Files in one listing, so that memory does not grow with the depot.

_NAME_BYTES = bytes(range(1, 256)).translate(None, b"/@#*")

# A wildcard with its revision, if the listed files are all that it matches; and those files.
_Part = tuple[bytes | None, list[File]]


class DepotSource:
    earlier = None
    whereabouts = Whereabouts.SUBMITTED

    def __init__(self, server: Server, argument: bytes, with_digests: bool = False) -> None:
        self._server = server
        self._with_digests = with_digests
        self.digests: dict[bytes, bytes] = {}  # Of the latest listing, by path, where the server has one.
        argument = server.as_typed(argument)
        path = re.split(b"[@#]", argument)[0]
        self._revision = argument[len(path) :]
        self.asked_revision = b"" if self._revision in (b"#head", b"@now") else self._revision
        if not self.asked_revision:
            # Pinned, so that submits during a long audit cannot come between listing and reading.
            latest = server.run("changes", "-m1", "-s", "submitted")
            self._revision = b"@" + latest[0]["change"] if latest else b""
        self.pattern = Pattern(path)
        self._folded = Pattern(server.folded(path))
        self._batch: list[_Part] = []

    def count(self, wildcard: bytes) -> int:
        """Of the files that are not deleted. MaxResults does not apply to this."""
        totals = self._server.run("sizes", "-s", self._at_revision(wildcard))
        return sum(int(total["fileCount"]) for total in totals)

    def _at_revision(self, wildcard: bytes) -> list[bytes]:
        return [each + self._revision for each in self._server.without_remote_depots(wildcard)]

    def covers(self, file: File) -> bool:
        return self._folded.matches(self._server.folded(file.path))

    def listings(self) -> Iterator[list[File]]:
        whole, streams = self._server, SubmittedFiles(self._server)
        tasks = [task for task in streams.task_streams if self._may_reach(task)]
        views = {task: view for task in tasks if (view := streams.view_of(task))}
        listed_any = False
        for task, view in [(None, whole), *views.items()]:
            # A task stream's unedited files show only to its own workspaces, so it is listed through one.
            self._server = view
            for listing in self._batches(task, others=() if task else tuple(views)):
                listed_any = listed_any or bool(listing)
                yield listing
        self._server = whole
        if hidden := [path_text(task) for task in tasks if task not in views]:
            raise CouldNotCheck(
                f"the unedited files of the task stream {', '.join(hidden)} were not checked. The server shows them "
                f"only to a workspace of that stream, and there is none. To make one: p4 client -S {hidden[0]} NAME"
            )
        if not listed_any:
            raise CouldNotCheck(
                f"{path_text(self.pattern.text + self._revision)} matches no file that the account "
                f"'{self._server.user}' can see (a folder is written with /... after it)"
            )

    def _may_reach(self, stream: bytes) -> bool:
        folder, prefix = self._server.folded(stream) + b"/", self._folded.prefix
        return prefix.startswith(folder) or (folder.startswith(prefix) and bool(self._folded.wildcards))

    def _batches(self, task: bytes | None, others: Sequence[bytes]) -> Iterator[list[File]]:
        """Of the whole pattern, or its part in one task stream; without what lies in the other streams."""
        wildcard = task + b"/..." if task and len(self.pattern.prefix) <= len(task) else self.pattern.text
        self.digests.clear()
        left_out = tuple(self._server.folded(stream) + b"/" for stream in others)
        self._batch, listing = [], []
        for argument, part in chain(*map(self._parts, self._server.without_remote_depots(wildcard))):
            kept = [file for file in part if not self._server.folded(file.path).startswith(left_out)]
            self._batch.append((argument if len(kept) == len(part) else None, kept))
            listing += kept
            if len(listing) >= BATCH_SIZE // 2:
                yield self._parents_first(listing)
                self._batch, listing = [], []
                self.digests.clear()
        yield self._parents_first(listing)

    @cached_property
    def _generations(self) -> dict[bytes, int]:
        """How far each stream is from its mainline. Only copies need it, and they are found by their digests."""
        records = self._server.run("streams", "-T", "Stream,Parent") if self._with_digests else []
        parents = {self._server.folded(record["Stream"]): self._server.folded(record["Parent"]) for record in records}

        def generation(stream: bytes) -> int:
            return next((count for count in range(len(parents)) if (stream := parents[stream]) not in parents), 0)

        return {stream: generation(stream) for stream in parents if self._may_reach(stream)}

    def _parents_first(self, files: list[File]) -> list[File]:
        """What streams share is shown under the first of them, which should be where it is repaired."""
        if len(self._generations) < 2:
            return files
        generation_of = cache(self._generation_of)
        return sorted(files, key=lambda file: generation_of(file.path.rpartition(b"/")[0]))

    def _generation_of(self, folder: bytes) -> int:
        """Of the stream that holds it, or else the least of those that it holds."""
        path = folder = self._server.folded(folder)
        while path and path not in self._generations:
            path = path.rpartition(b"/")[0]
        held = [path] if path else [stream for stream in self._generations if stream.startswith(folder + b"/")]
        return min(map(self._generations.__getitem__, held), default=0)

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        if self._revision.startswith(b"@="):
            # On a shelf, a file's revision number names the content that it was made from.
            print_matching(self._server, self._at_revision(self.pattern.text), files, receiver)
            return
        wanted = set(files)
        whole = [(argument, part) for argument, part in self._batch if argument and part and wanted.issuperset(part)]
        covered = [file for _, part in whole for file in part]
        if whole:
            print_matching(self._server, [argument for argument, _ in whole], covered, receiver)
        wanted.difference_update(covered)
        print_revisions(self._server, [file for file in files if file in wanted], receiver)

    def _list(self, wildcard: bytes, limited: bool) -> list[File] | None:
        """None if there are too many to take at once."""
        limit = ["-m", str(BATCH_SIZE + 1)] if limited else []
        command = ["fstat", "-Ol", "-T", DIGEST_FIELDS] if self._with_digests else ["files"]
        try:
            records = self._server.run(*command, *limit, wildcard + self._revision)
        except RequestTooLarge:
            return None
        if limited and len(records) > BATCH_SIZE:
            return None
        if not self._with_digests:
            return listed_files(records)
        self.digests.update((record["depotFile"], record["digest"]) for record in records if _has_true_digest(record))
        # One with no head is only opened, in the workspace of a task stream.
        return [head_of(record) for record in records if "headRev" in record]

    def _part(self, wildcard: bytes, files: list[File]) -> _Part:
        if wildcard == self.pattern.text:
            return wildcard + self._revision, files
        matching = [file for file in files if self.covers(file)]
        return (wildcard + self._revision if len(matching) == len(files) else None), matching

    def _parts(self, wildcard: bytes) -> Iterator[_Part]:
        if (files := self._list(wildcard, limited=True)) is None:
            yield from self._within(Pattern(wildcard).prefix.rpartition(b"/")[0])
        else:
            yield self._part(wildcard, files)

    def _within(self, folder: bytes) -> Iterator[_Part]:
        """A folder that is too large for one listing: its own files, then each subfolder."""
        if folder != b"/":
            yield from (self._part(wildcard, files) for wildcard, files in self._own_files(folder + b"/"))
        records = self._server.run("dirs", folder + b"/*" + self._revision)
        for record in sorted(records, key=lambda record: self._generation_of(record["dir"])):
            yield from self._parts(record["dir"] + b"/...")

    def _own_files(self, start: bytes) -> Iterator[tuple[bytes, list[File]]]:
        """The files of one folder whose paths begin so. Too many are split by their next byte."""
        files = self._list(start + b"*", limited=True)
        if files is None and self._server.is_unicode:
            files = self._list(start + b"*", limited=False)
        if files is not None:
            yield start + b"*", files
            return
        itself = [] if start.endswith((b"/", b"/.", b"/..")) else self._list(start, limited=False) or []
        yield start, itself
        found = _count_live(itself)
        for longer in filter(self._is_askable, (start + bytes([byte]) for byte in _NAME_BYTES)):
            for wildcard, files in self._own_files(longer):
                found += _count_live(files)
                yield wildcard, files
        if self._server.is_unicode and found < self.count(start + b"*"):
            raise CouldNotCheck(
                f"{path_text(start)}* holds more files than the MaxResults of '{self._server.user}', with names "
                "that cannot be split into batches: run the audit as an account with a higher limit"
            )

    def _is_askable(self, start: bytes) -> bool:
        if self._server.is_unicode and start[-1] > 127:
            return False  # Such a server takes no half characters.
        return not (start.endswith((b"...", b"%%")) or (self._server.ignores_case and start[-1:].isupper()))


def _has_true_digest(record: Record) -> bool:
    """An archive trigger (+X) may give other content each time."""
    return "digest" in record and b"X" not in record["headType"]


def _count_live(files: Sequence[File]) -> int:
    return sum(file.action not in DELETES for file in files)


class DepotPaths:
    earlier = None
    whereabouts = Whereabouts.SUBMITTED

    def __init__(self, server: Server, arguments: Sequence[bytes], tally: Tally) -> None:
        self._tally = tally
        self._depots = [DepotSource(server, argument, with_digests=True) for argument in arguments]
        self._current = self._depots[0]
        self.patterns = [depot.pattern.text for depot in self._depots]
        self.digests: dict[bytes, bytes] = {}  # Of the latest listing.

    def count(self) -> int:
        return sum(depot.count(depot.pattern.text) for depot in self._depots)

    def listings(self) -> Iterator[list[File]]:
        for index, depot in enumerate(self._depots):
            self._current = depot
            earlier = [other for other in self._depots[:index] if other.asked_revision == depot.asked_revision]
            with self._tally.catching_failures():  # A misspelt path does not keep the rest from being checked.
                for listing in depot.listings():
                    self.digests.clear()
                    self.digests.update(depot.digests)
                    yield [file for file in listing if not any(other.covers(file) for other in earlier)]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        self._current.read(files, receiver)


class ReadOnce:
    """Keeps files on disk as they are read, so that judging them again costs the server nothing."""

    earlier = None
    whereabouts = Whereabouts.SUBMITTED

    def __init__(self, source: DepotPaths, store: IO[bytes]) -> None:
        self._source = source
        self._store = store
        self._pieces: dict[File, list[tuple[int, int]]] = {}  # Each one's place in the store, and its length.
        self._whole: set[File] = set()
        self._receiver: Receiver

    def listings(self) -> Iterator[Sequence[File]]:
        for listing in self._source.listings():
            self._store.truncate(0)
            self._pieces, self._whole = {}, set()
            yield listing

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        unread = [file for file in files if file not in self._whole]
        for file in filter(self._whole.__contains__, files):
            for number, (start, length) in enumerate(self._pieces[file], 1):
                self._store.seek(start)
                receiver.receive(file, self._store.read(length), number == len(self._pieces[file]))
        if unread:
            self._receiver = receiver
            self._source.read(unread, self)

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self._pieces.setdefault(file, []).append((self._store.seek(0, os.SEEK_END), len(piece)))
        self._store.write(piece)
        if is_last:
            self._whole.add(file)
        self._receiver.receive(file, piece, is_last)

    def fail(self, file: File, reason: str) -> None:
        self._pieces.pop(file, None)
        self._receiver.fail(file, reason)
