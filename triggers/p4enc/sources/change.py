"""A change on the server: in flight, shelved or submitted."""

from collections.abc import Sequence
from functools import cached_property

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.model.paths import path_bytes, path_text
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.history import ServerHistory, Sources, sources_of_opened, sources_of_submitted
from p4enc.perforce.printing import listed_files, print_matching
from p4enc.perforce.server import Server
from p4enc.perforce.wildcards import cover
from p4enc.sources.submission import Changelist

# What reading a file by accident is taken to cost: assets are far larger than text.
_TEXT_COST, _ASSET_COST = 1, 100


class ChangeSource:
    may_hide_files = True

    def __init__(self, server: Server, number: str, is_in_flight: bool) -> None:
        self._server = server
        self._is_in_flight = is_in_flight
        self._at_change = b"@=" + number.encode()
        self.changelist = Changelist(server, number)
        self.history = ServerHistory(server, self._previous_revision, self._sources)

    @cached_property
    def listing(self) -> list[File]:
        # `describe` lists nothing during populate, and too much with revertunchanged.
        files = listed_files(self._server.run("files", b"//..." + self._at_change))
        if not files and not self.changelist.is_submitted:
            self._refuse_if_only_pending()
        return files

    @cached_property
    def whereabouts(self) -> Whereabouts:
        if self.changelist.is_submitted:
            return Whereabouts.SUBMITTED
        if self._describes_files():
            return Whereabouts.OPENED
        return Whereabouts.SHELVED if not self._is_in_flight or self._describes_files("-S") else Whereabouts.POPULATED

    def _describes_files(self, *flags: str) -> bool:
        return any(
            "depotFile" in record for record in self._server.run("describe", "-s", *flags, self.changelist.number)
        )

    def listings(self) -> list[list[File]]:
        return [self.listing]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        def spelling(path: bytes) -> str:
            return path_text(self._server.folded(path))

        wanted = {file.path for file in files}
        unwanted = {
            spelling(file.path): _ASSET_COST if b"text" not in file.type else _TEXT_COST
            for file in self.listing
            if file.path not in wanted and file.action not in WITHOUT_CONTENT
        }
        patterns = cover([spelling(file.path) for file in files] if unwanted else [], unwanted)
        arguments = [path_bytes(pattern) + self._at_change for pattern in patterns]
        print_matching(self._server, arguments, files, receiver)

    def _refuse_if_only_pending(self) -> None:
        number = self.changelist.number
        # In flight, a change with no files at all is one of a stream spec, or of files that the policy skips.
        if self._is_in_flight and not self._describes_files():
            return
        raise CouldNotCheck(
            f"change {number} is pending, and the server has none of its content. Shelve it (p4 shelve -c {number}), "
            f"or in its workspace run: p4enc precheck -c {number}"
            + (". A trigger must be of type change-content, not change-submit" if self._is_in_flight else "")
        )

    def _previous_revision(self, file: File) -> bytes:
        if self.changelist.is_submitted:
            return b"%d" % (int(file.revision) - 1)
        # A shelf lists the revision that it was made from.
        return b"head" if self._is_in_flight else file.revision

    def _sources(self) -> Sources:
        run, everything = self._server.run, b"//..." + self._at_change
        if self.changelist.is_submitted:
            return sources_of_submitted(run("filelog", "-m1", everything))
        shelved = run("fstat", "-Or", "-Rs", "-e", self.changelist.number, "//...")
        if any("depotFile" in record for record in shelved):
            return sources_of_opened(shelved)
        return sources_of_opened(self._server.in_workspace(self.changelist.client).run("fstat", "-Or", everything))
