"""The work of `fix --undo`: finds the last run here, and puts its files back."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck, ServerError
from p4enc.model.file import File, path_bytes
from p4enc.model.file_type import parse_type
from p4enc.perforce.server import Record, Server
from p4enc.policy.loading import is_depot_path
from p4enc.policy.patterns import Pattern
from p4enc.repair.backups import FORMAT, FixRun, SavedFile, digest, runs
from p4enc.repair.changelist import RepairChangelist
from p4enc.repair.saving import why_unwritable


class UndoRequest(NamedTuple):
    """Where the user is, and which files they mean."""

    port: str
    client: str
    is_client_named: bool  # Then a run in another workspace is not meant, wherever it was started.
    locations: Sequence[str]


class UndoneFile(NamedTuple):
    entry: SavedFile
    is_changed: bool = False
    obstacle: str | None = None
    has_failed: bool = False  # The obstacle is a failure, and not something that the user did.


class _Left(Exception):
    """Why a file is left as it is."""


def last_run(here: UndoRequest) -> FixRun | None:
    """The newest that has something to undo."""
    folder = os.getcwd()
    for run in runs():
        header = run.header
        is_in_workspace = header.workspace and (header.workspace.port, header.workspace.client) == here[:2]
        if header.workspace and here.is_client_named and header.workspace.client != here.client:
            continue
        is_here = is_in_workspace or Path(header.folder) == Path(folder)
        if not header.format or (header.format > FORMAT and is_here):
            cause = "a newer p4enc saved it: upgrade" if header.format else "it is damaged: move its folder away"
            raise CouldNotCheck(f"cannot read {run.folder / 'run.json'}, since {cause}. The saved copies are beside it")
        if header.format == FORMAT and _chosen(run, here.locations or ([] if is_here else [folder])):
            return run
    return None


def _chosen(run: FixRun, locations: Sequence[str]) -> dict[int, SavedFile]:
    patterns = [Pattern(path_bytes(location)) for location in locations if is_depot_path(location)]
    named = {Path(os.path.realpath(location)) for location in locations if not is_depot_path(location)}
    return {
        number: entry
        for number, entry in run.entries().items()
        if not locations
        or not named.isdisjoint([Path(entry.location), *Path(entry.location).parents])
        or any(pattern.matches(path_bytes(entry.depot_path or "")) for pattern in patterns)
    }


class Undo:
    def __init__(self, run: FixRun, locations: Sequence[str], server: Server) -> None:
        """`server` is the run's own. It is asked only about files that were open."""
        self._run = run
        self._server = server
        self._entries = _chosen(run, locations)

    def put_back(self) -> Iterator[UndoneFile]:
        """It can be stopped at any point, and run again."""
        opened_by_run: dict[int, SavedFile] = {}
        for number, entry in self._entries.items():
            try:
                is_changed = self._put_back(entry)
            except _Left as reason:
                yield UndoneFile(entry, obstacle=str(reason))
            except (OSError, CouldNotCheck) as error:
                yield UndoneFile(entry, obstacle=getattr(error, "strerror", None) or str(error), has_failed=True)
            else:
                if entry.opened_in:
                    opened_by_run[number] = entry
                else:
                    self._run.mark_undone(number)
                yield UndoneFile(entry, is_changed)
        for change in {entry.opened_in for entry in opened_by_run.values()}:
            files = [File(path_bytes(entry.depot_path or ""), b"") for entry in opened_by_run.values()]
            RepairChangelist(self._server, change).withdraw(files)
        for number in opened_by_run:
            self._run.mark_undone(number)

    def _put_back(self, entry: SavedFile) -> bool:
        """False if it was back already."""
        if not os.path.isfile(entry.location):
            raise _Left("it has been moved or deleted since")
        content = Path(entry.location).read_bytes()
        if (now := digest(content)) not in (entry.before, entry.after):
            raise _Left("it has changed since")
        status = self._status_of(entry)
        needs_type = status is not None and _needs_type(entry, status)
        if now == entry.before and not needs_type:
            return False
        if status is not None and "action" not in status:
            raise _Left("it is no longer open. To take back a repair that was submitted, open it with p4 edit")
        if now != entry.before:
            if obstacle := why_unwritable(entry.location):
                raise _Left(obstacle)
            saved = (self._run.folder / str(entry.copy)).read_bytes()
            if digest(saved) != entry.before:
                raise CouldNotCheck("its saved copy has been changed")
            self._run.replace(entry.location, content, saved)
        if needs_type:
            self._server.run("reopen", "-t", str(entry.type_before), str(entry.depot_path))
        return True

    def _status_of(self, entry: SavedFile) -> Record | None:
        if entry.depot_path is None:
            return None
        try:
            return self._statuses.get(self._server.folded(entry.depot_path), {})
        except ServerError:
            if entry.type_before or entry.opened_in:
                raise
            return None  # Its content needs no server.

    @cached_property
    def _statuses(self) -> Mapping[bytes, Record]:
        paths = [path_bytes(entry.depot_path) for entry in self._entries.values() if entry.depot_path]
        return {self._server.folded(record["depotFile"]): record for record in self._server.run("fstat", paths)}


def _needs_type(entry: SavedFile, status: Record) -> bool:
    now = status.get("type") or status.get("headType")
    if not (now and entry.type_before and entry.type_after):
        return False
    kind, before, after = map(_meaning, (now, entry.type_before.encode(), entry.type_after.encode()))
    if kind not in (before, after):
        raise _Left(f"its type has been changed since, to {now.decode()}")
    return kind != before


def _meaning(spelling: bytes) -> tuple[str, list[str]]:
    base, modifiers = parse_type(spelling)
    return base, sorted(modifiers)
