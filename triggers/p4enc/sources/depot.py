"""A depot path at a revision, in batches that stay under the account's MaxResults."""

import re
from collections.abc import Iterator, Sequence

from p4enc.model.errors import CouldNotCheck, RequestTooLarge
from p4enc.model.file import DELETES, File
from p4enc.model.paths import path_text
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.printing import listed_files, print_matching, print_revisions
from p4enc.perforce.server import Server
from p4enc.policy.patterns import Pattern

BATCH_SIZE = 10_000

_NAME_BYTES = bytes(range(1, 256)).translate(None, b"/@#*")

# A wildcard with its revision, if the listed files are all that it matches; and those files.
_Part = tuple[bytes | None, list[File]]


class DepotSource:
    history = None
    whereabouts = Whereabouts.SUBMITTED

    def __init__(self, server: Server, argument: bytes) -> None:
        self._server = server
        path = re.split(b"[@#]", argument)[0]
        self._revision = argument[len(path) :]
        if self._revision in (b"", b"#head", b"@now"):
            # Pinned, so that submits during a long audit cannot come between listing and reading.
            latest = server.run("changes", "-m1", "-s", "submitted")
            self._revision = b"@" + latest[0]["change"] if latest else b""
        self.pattern = Pattern(path)
        self._folded = Pattern(server.folded(path))
        self._batch: list[_Part] = []

    def count(self, wildcard: bytes) -> int:
        """Of the files that are not deleted. MaxResults does not apply to this."""
        totals = self._server.run("sizes", "-s", wildcard + self._revision)
        return sum(int(total["fileCount"]) for total in totals)

    def listings(self) -> Iterator[list[File]]:
        files = self._list(self.pattern.text, limited=True)
        folder = self.pattern.prefix.rpartition(b"/")[0]
        listing: list[File] = []
        listed_any = False
        for part in self._within(folder) if files is None else [(self.pattern.text + self._revision, files)]:
            self._batch.append(part)
            listing += part[1]
            listed_any = listed_any or bool(listing)
            if len(listing) >= BATCH_SIZE // 2:
                yield listing
                self._batch, listing = [], []
        if not listed_any:
            raise CouldNotCheck(
                f"{path_text(self.pattern.text + self._revision)} matches no file that the account "
                f"'{self._server.user}' can see (a folder is written with /... after it)"
            )
        yield listing

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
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
        try:
            records = self._server.run("files", *limit, wildcard + self._revision)
        except RequestTooLarge:
            return None
        return None if limited and len(records) > BATCH_SIZE else listed_files(records)

    def _part(self, wildcard: bytes, files: list[File]) -> _Part:
        matching = [file for file in files if self._folded.matches(self._server.folded(file.path))]
        return (wildcard + self._revision if len(matching) == len(files) else None), matching

    def _within(self, folder: bytes) -> Iterator[_Part]:
        """A folder that is too large for one listing: its own files, then each subfolder."""
        if folder != b"/":
            yield from (self._part(wildcard, files) for wildcard, files in self._own_files(folder + b"/"))
        for record in self._server.run("dirs", folder + b"/*" + self._revision):
            files = self._list(record["dir"] + b"/...", limited=True)
            if files is None:
                yield from self._within(record["dir"])
            else:
                yield self._part(record["dir"] + b"/...", files)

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


def _count_live(files: Sequence[File]) -> int:
    return sum(file.action not in DELETES for file in files)
