"""The files that are open in a workspace, as a submit would send them."""

import os
from collections.abc import Sequence
from functools import cached_property

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, LocalCopy
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.charsets import codec_of
from p4enc.perforce.history import ServerHistory, sources_of_opened
from p4enc.perforce.server import Record, Server
from p4enc.sources.local import read_local_copies
from p4enc.sources.submission import Changelist


class WorkspaceSource:
    may_hide_files = False
    whereabouts = Whereabouts.OPENED

    def __init__(self, server: Server, change: str | None, paths: Sequence[bytes] = ()) -> None:
        self._server = server
        self._change = change
        self._paths = list(paths)
        self.changelist = Changelist(server, change) if change and change != "default" else None
        self.history = ServerHistory(server, lambda file: file.revision, lambda: sources_of_opened(self._opened))

    @cached_property
    def _opened(self) -> list[Record]:
        server = self._server
        if server.info.get("clientName", "*unknown*") == "*unknown*":
            raise CouldNotCheck(f"there is no workspace '{server.client}': set P4CLIENT, or pass --client")
        if self.changelist and (
            self.changelist.is_submitted or server.folded(self.changelist.client) != server.folded(server.client)
        ):
            raise CouldNotCheck(
                f"change {self._change} is not pending in the workspace '{server.client}'. "
                f"For a submitted or shelved change, run: p4enc change {self._change}"
            )
        records = server.run("fstat", "-Ro", "-Or", self._paths or f"//{server.client}/...")
        return [record for record in records if self._change is None or record["change"] == self._change.encode()]

    @cached_property
    def listing(self) -> list[File]:
        opened = self._opened
        line_end = self._server.run("client", "-o")[0].get("LineEnd", "local")
        if line_end == "local":
            line_end = "win" if os.name == "nt" else "unix"
        charset = (
            codec_of(self._server.user_charset) if any(b"unicode" in record["type"] for record in opened) else "utf-8"
        )
        return [
            File(
                record["depotFile"],
                record["type"],
                record["action"],
                record.get("haveRev", b"head"),
                LocalCopy(self._server.local_path(record["clientFile"]), line_end, charset, in_workspace=True),
            )
            for record in opened
        ]

    def listings(self) -> list[list[File]]:
        return [self.listing]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        read_local_copies(files, receiver)
