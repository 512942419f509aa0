"""The pending changelist of `fix --open`: syncs and opens files for it, without touching anyone's work."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from p4enc.model.english import listed
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, path_text
from p4enc.perforce.server import Record, Server, text_of

_NOT_OPENED = "Perforce did not open it. You need open access to it in the protections table"
_CUT_OFF = "the sync did not write all of it, so the copy was removed. Make room on the disk, and run this again"
_MARK = "p4enc fix --open"  # By this a later run knows the changelist.


class WorkspacePlace(NamedTuple):
    """Where a file is or will be on the disk, or what keeps it from being opened."""

    location: str = ""
    obstacle: str | None = None
    is_current: bool = False  # Then it needs no sync.


class RepairChangelist:
    def __init__(self, server: Server, number: str | None) -> None:
        """With no number, the one that an earlier run left in this workspace; else one is made when it is needed."""
        self._server = server
        self.number = number or self._earlier()
        self._is_new = False

    def _earlier(self) -> str | None:
        pending = self._server.run("changes", "-l", "-s", "pending", "-c", self._server.client)
        mine = (
            change
            for change in pending
            if self._server.folded(change["user"]) == self._server.folded(self._server.user)
        )
        return next((text_of(change["change"]) for change in mine if _MARK.encode() in change["desc"]), None)

    def _made(self) -> str:
        if self.number is None:
            self._server.run("change", "-i", input=f"Change: new\nDescription:\n\tRepair text encodings ({_MARK})\n")
            self.number, self._is_new = self._earlier(), True
        if self.number is None:
            raise CouldNotCheck("the server changed the new changelist's description. Name that changelist with -c")
        return self.number

    def places(self, files: Sequence[File]) -> dict[File, WorkspacePlace]:
        """Changes nothing."""
        records = self._status(files)
        places = {file: self._place(file, records.get(file, {})) for file in files}
        # A sync can overwrite an edit that was made with no `p4 edit`, and a revert always does.
        synced = [file for file, place in places.items() if os.path.lexists(place.location)]
        differing, errors = self._on_disk("diff", "-se", [file.path for file in synced]) if synced else ([], [])
        changed = {record["depotFile"] for record in differing if isinstance(record, dict)}
        for file in synced:
            if file.path in changed:
                places[file] = WorkspacePlace(
                    obstacle="your copy has changes, but is not open. Submit them, or undo them"
                )
            elif error := _error_about(file, places[file], errors):
                places[file] = WorkspacePlace(obstacle=error)
        return places

    def _place(self, file: File, record: Record) -> WorkspacePlace:
        if "clientFile" not in record:
            return WorkspacePlace(obstacle="it is not in this workspace's view")
        location = self._server.local_path(record["clientFile"])
        is_on_disk = os.path.lexists(location)
        others = listed(map(text_of, record["otherOpen"]), "and") if "otherOpen" in record else None
        if "action" in record:
            obstacle = f"you have it open, in change {text_of(record['change'])}"
        elif others and ("otherLock" in record or b"l" in record["headType"].partition(b"+")[2]):
            obstacle = f"it is locked, and open by {others}"
        elif others:
            obstacle = f"it is open by {others}, who would have to merge the repair"
        elif os.name != "nt" and os.fsencode(location) != record["clientFile"]:
            obstacle = "p4 spells its name in your P4CHARSET, and p4enc would sync it in UTF-8. Open it with p4 edit -c"
        elif record["headRev"] != file.revision:
            obstacle = "someone has just submitted it. Run this again"
        elif is_on_disk and "haveRev" not in record:
            obstacle = "a sync would overwrite a file on your disk that Perforce did not put there"
        else:
            return WorkspacePlace(location, is_current=is_on_disk and record["haveRev"] == file.revision)
        return WorkspacePlace(obstacle=obstacle)

    def open(self, places: dict[File, WorkspacePlace]) -> dict[File, WorkspacePlace]:
        """Syncs each file to its revision, and opens it for edit. One that failed gets an obstacle."""
        number, errors = self._made(), []
        stale = {file: os.path.lexists(place.location) for file, place in places.items() if not place.is_current}
        # Perforce may believe that the workspace has a file which has been deleted from the disk.
        for flag, is_on_disk in (("-s", True), ("-f", False)):
            if names := [b"%s#%s" % (file.path, file.revision) for file in stale if stale[file] == is_on_disk]:
                errors += self._on_disk("sync", flag, names)[1]
        synced = self._status(list(stale))
        current = [file for file in places if file not in stale or synced.get(file, {}).get("haveRev") == file.revision]
        cut_off = self._remove_cut_off([file for file in current if file in stale])
        current = [file for file in current if file not in cut_off]
        output, refusals = self._on_disk("edit", "-c", number, [file.path for file in current]) if current else ([], [])
        # Some refusals, and the warning that a stream only imports a file, come as plain lines.
        remarks = [text_of(line) for line in output if not isinstance(line, dict)]
        opened = {record["depotFile"] for record in output if isinstance(record, dict)}
        result = {}
        for file, place in places.items():
            said = _CUT_OFF if file in cut_off else _error_about(file, place, [*errors, *refusals, *remarks])
            result[file] = place if file.path in opened and not said else WorkspacePlace(obstacle=said or _NOT_OPENED)
        self.release([file for file in places if result[file].obstacle])
        return result

    def _remove_cut_off(self, synced: Sequence[File]) -> set[File]:
        """On a full disk, a sync can keep part of a file and report success. The server's digest tells."""
        records = self._on_disk("diff", "-sl", [file.path for file in synced])[0] if synced else []
        whole = {record["depotFile"] for record in records if isinstance(record, dict) and record["status"] == b"same"}
        if cut_off := {file for file in synced if file.path not in whole}:
            self._on_disk("sync", "-f", [file.path + b"#none" for file in cut_off])
        return cut_off

    def retype(self, paths: list[bytes], file_type: bytes) -> None:
        self._server.run("reopen", "-t", file_type, paths)

    def release(self, files: Sequence[File]) -> None:
        """Reverts those that are unchanged, so no work can be lost."""
        if files:
            self._on_disk("revert", "-a", "-c", self._made(), [file.path for file in files])

    def withdraw(self, files: Sequence[File]) -> None:
        """Releases these. A changelist of p4enc's own loses all its unchanged files, and is deleted once empty."""
        if self.number != self._earlier():
            self.release(files)
        elif self.number:
            self._on_disk("revert", "-a", "-c", self.number)
            self._server.attempt("change", "-d", self.number)  # The server keeps one that has files or a shelf.

    def count(self) -> int:
        """Of its files. If this run made it and it has none, it is deleted."""
        count = len(self._server.run("opened", "-c", self.number)) if self.number else 0
        if self.number and self._is_new and not count:
            self._server.run("change", "-d", self.number)
            self.number = None
        return count

    def _on_disk(self, *arguments: str | list[bytes]) -> tuple[list[Any], list[str]]:
        """Our connection speaks UTF-8, but a `unicode` file on the disk is in the user's own charset."""
        if not self._server.is_unicode:
            return self._server.attempt(*arguments)
        charset = self._server.user_charset
        return self._server.attempt(*arguments, charset="auto" if charset == "none" else charset)

    def _status(self, files: Sequence[File]) -> dict[File, Record]:
        folded = self._server.folded
        records = self._server.attempt("fstat", [file.path for file in files])[0] if files else []
        by_path = {folded(record["depotFile"]): record for record in records}
        return {file: by_path[folded(file.path)] for file in files if folded(file.path) in by_path}


def _error_about(file: File, place: WorkspacePlace, messages: Sequence[str]) -> str | None:
    names = (f"{path_text(file.path)} ", f"{path_text(file.path)}#", f"{place.location} ", f"{place.location}:")
    said = next((message for message in messages if any(name in f"{message} " for name in names)), None)
    return said and "Perforce said: " + " ".join(said.split()).rstrip(".")
