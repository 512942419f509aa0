"""The copies that `fix --write` keeps for `fix --undo`: a numbered folder for each run.

Every later release must open them. docs/output.md describes the format.
"""

import hashlib
import json
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, path_text
from p4enc.repair.saving import replace_content, termination_as_interrupt, write_new

FORMAT = 1
STATE_VARIABLE = "P4ENC_STATE_DIR"
MAX_BYTES, MAX_RUNS = 256 << 20, 100  # Room for a depot's conversion, and few enough to read at each run.
_LAST_RUN_SECONDS = 30 * 86400  # For so long, the last run in each place is kept whatever the limits.
_START_SECONDS = 3600  # An older folder with no run.json was left by a kill.
_DAMAGED = (OSError, ValueError, KeyError, TypeError)


class CouldNotBackUp(CouldNotCheck):
    """It ends the run."""


class Workspace(NamedTuple):
    port: str
    user: str
    client: str


class SavedFile(NamedTuple):
    """What a run did to one file, or was about to do when it was killed."""

    location: str
    before: str  # The content's SHA-256.
    after: str
    copy: str | None  # Its name in the run's folder. None if only the type was changed.
    depot_path: str | None  # If it was open.
    type_before: str | None  # If the type was changed.
    type_after: str | None
    opened_in: str | None  # The changelist, if the run itself opened it.


class Header(NamedTuple):
    format: int
    time: float
    folder: str
    workspace: Workspace | None
    temporary: str  # The name of the file that is written beside another, to replace it.


def store_folder() -> Path:
    if named := os.environ.get(STATE_VARIABLE):
        return Path(named, "undo").absolute()
    variable, usual = {
        "win32": ("LOCALAPPDATA", "AppData/Local"),
        "darwin": ("XDG_STATE_HOME", "Library/Application Support"),
    }.get(sys.platform, ("XDG_STATE_HOME", ".local/state"))
    base = os.environ.get(variable, "")
    return (Path(base) if os.path.isabs(base) else Path.home() / usual) / "p4enc" / "undo"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class FixRun:
    def __init__(self, folder: Path, header: Header) -> None:
        self.folder = folder
        self.header = header

    def entries(self) -> dict[int, SavedFile]:
        """Those that have not been undone, by number."""
        entries = {}
        for record in self.folder.glob("*.json"):
            try:
                if record.stem.isdecimal():
                    fields = json.loads(record.read_bytes())
                    entries[int(record.stem)] = SavedFile(*(fields[name] for name in SavedFile._fields))
            except FileNotFoundError:
                continue  # Another process has just undone or dropped it.
            except _DAMAGED as error:
                raise CouldNotCheck(f"cannot read {record}. The saved copies are beside it") from error
        return dict(sorted(entries.items()))

    def mark_undone(self, number: int) -> None:
        os.replace(self.folder / f"{number}.json", self.folder / f"{number}.undone")

    def replace(self, location: str, old: bytes, new: bytes) -> None:
        replace_content(location, old, new, self.header.temporary, str(self.folder))

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other processes off it. If this one is killed, the next to hold it tidies up."""
        with open(self.folder / "lock", "ab") as lock, termination_as_interrupt():
            try:
                _lock(lock.fileno())
            except BlockingIOError:
                raise CouldNotCheck("another p4enc fix is still at work here. Wait for it to end") from None
            busy = self.folder / "busy"
            if busy.exists():
                for folder in {Path(entry.location).parent for entry in self.entries().values()}:
                    with suppress(OSError):
                        (folder / self.header.temporary).unlink()
                (self.folder / self.header.temporary).unlink(missing_ok=True)
            busy.touch()
            yield
            busy.unlink(missing_ok=True)


def runs() -> Iterator[FixRun]:
    """The newest first."""
    for folder in _run_folders():
        try:
            fields = json.loads((folder / "run.json").read_bytes())
            workspace = fields["workspace"] and Workspace(*(fields["workspace"][name] for name in Workspace._fields))
            header = Header(int(fields["format"]), fields["time"], fields["folder"], workspace, fields["temporary"])
        except FileNotFoundError:
            continue  # It has written nothing yet.
        except _DAMAGED:
            header = Header(0, 0, "", None, "")
        yield FixRun(folder, header)


def _run_folders() -> list[Path]:
    numbered = (folder for folder in store_folder().glob("*") if folder.name.isdecimal() and folder.is_dir())
    return sorted(numbered, key=lambda folder: int(folder.name), reverse=True)


def tidy_after_kills() -> None:
    with suppress(OSError):
        for run in runs():
            if run.header.format == FORMAT and (run.folder / "busy").exists():
                with suppress(OSError, CouldNotCheck), run.held():
                    pass


class Backup(ExitStack):
    """Writes the repairs of one `fix --write`, each after its copy. Nothing is stored until the first."""

    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.files = 0
        self._numbers = count(1)
        self._run: FixRun | None = None
        tidy_after_kills()

    def start(self) -> FixRun:
        if self._run is None:
            with _backing_up():
                header = Header(FORMAT, time.time(), os.getcwd(), self.workspace, f".p4enc-{secrets.token_hex(6)}")
                run = FixRun(_new_folder(), header)
                self.callback(self._finish, run)
                self.enter_context(run.held())
                workspace = self.workspace and self.workspace._asdict()
                _write_record(run.folder / "run.json", header._asdict() | {"workspace": workspace})
            self._run = run
        return self._run

    def write(
        self, file: File, location: str, old: bytes, new: bytes, new_type: bytes | None, opened_in: str | None = None
    ) -> None:
        """The caller changes the type afterwards."""
        run, number = self.start(), next(self._numbers)
        record = run.folder / f"{number}.json"
        # The extension lets an editor open it, and the end of a long name has that.
        copy = f"{number}-saved-{os.path.basename(location)[-40:]}" if new != old else None
        entry = SavedFile(
            os.path.join(os.path.realpath(os.path.dirname(location)), os.path.basename(location)),
            digest(old),
            digest(new),
            copy,
            path_text(file.path) if file.is_in_perforce else None,
            file.type.decode() if new_type else None,
            new_type.decode() if new_type else None,
            opened_in,
        )
        try:
            with _backing_up():
                if copy:
                    write_new(run.folder / copy, old, stat.S_IRUSR)  # Read-only, so that no `fix` repairs it.
                _write_record(record, entry._asdict())
            if copy:
                run.replace(location, old, new)
        except (OSError, CouldNotCheck):
            for unneeded in [record, run.folder / copy] if copy else [record]:
                with suppress(OSError):
                    _remove_file(unneeded)
            raise
        self.files += 1

    def _finish(self, run: FixRun) -> None:
        with suppress(OSError):
            if any(run.folder.glob("[0-9]*")):
                _prune()
            else:
                _remove(run.folder)


@contextmanager
def _backing_up() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CouldNotBackUp(
            f"fix stopped, because it cannot save a copy in {store_folder()} ({error.strerror or error}). It changes "
            f"no file without one. Make room there, or set {STATE_VARIABLE} to a folder outside the workspace"
        ) from error


def _new_folder() -> Path:
    """Numbers give the order, since a clock can go back."""
    store = store_folder()
    store.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    number = max((int(folder.name) for folder in _run_folders()), default=0)
    while True:
        number += 1
        with suppress(FileExistsError):
            (store / str(number)).mkdir(stat.S_IRWXU)
            return store / str(number)


def _write_record(location: Path, fields: dict[str, Any]) -> None:
    """It is whole, or is not there."""
    part = location.with_suffix(".part")
    write_new(part, json.dumps(fields, indent=1).encode() + b"\n")
    os.replace(part, location)


def _prune() -> None:
    size, places = 0, set()
    for index, run in enumerate(runs()):
        with suppress(OSError, CouldNotCheck):
            size += sum(item.stat().st_size for item in run.folder.iterdir())
            place = run.header.folder, run.header.workspace
            is_last_there = place not in places and time.time() - run.header.time < _LAST_RUN_SECONDS
            places.add(place)
            if index and not is_last_there and (size > MAX_BYTES or index >= MAX_RUNS):
                with run.held():
                    (run.folder / "run.json").unlink()
                _remove(run.folder)
    for folder in _run_folders():
        if not (folder / "run.json").exists() and time.time() - folder.stat().st_mtime > _START_SECONDS:
            _remove(folder)


def _remove(folder: Path) -> None:
    for item in folder.iterdir():
        _remove_file(item)
    folder.rmdir()


def _remove_file(location: Path) -> None:
    location.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows removes no read-only file.
    location.unlink()


def _lock(descriptor: int) -> None:
    """Until the file is closed, or the process ends."""
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError as error:  # Its number differs between C runtimes.
            raise BlockingIOError from error
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
