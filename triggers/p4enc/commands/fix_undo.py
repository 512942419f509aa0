"""`fix --undo`: what it says, and its exit status."""

import time
from argparse import Namespace
from collections import Counter
from contextlib import suppress

from p4enc.commands import connecting
from p4enc.model.errors import CouldNotCheck
from p4enc.model.words import plural
from p4enc.perforce.server import Login, Server
from p4enc.repair.backups import FixRun, tidy_after_kills
from p4enc.repair.undo import Undo, UndoneFile, UndoRequest, last_run
from p4enc.report.console import open_console
from p4enc.sources.workspace import WorkspaceSource


def run(arguments: Namespace) -> int:
    if arguments.to or arguments.source or arguments.ambiguous_as or arguments.insist:
        raise CouldNotCheck("--undo takes back the last fix --write. Give it only paths, or -c, or nothing")
    if arguments.change and arguments.locations:
        raise CouldNotCheck("give --undo paths or -c, but not both")
    server = connecting.connect(arguments)
    locations = arguments.locations
    if arguments.change:
        locations = [file.local.location for file in WorkspaceSource(server, arguments.change).listing if file.local]
        if not locations:
            open_console().line("Nothing to undo: no edited files are open in that changelist.")
            return 0
    here = UndoRequest(server.port, server.client, arguments.client is not None, locations)
    try:
        tidy_after_kills()
        return _undo(here, server, arguments.timeout)
    except OSError as error:
        if error.filename is None:
            raise
        raise CouldNotCheck(f"cannot use {error.filename}: {error.strerror}") from error


def _undo(here: UndoRequest, server: Server, timeout: int | None) -> int:
    console = open_console()
    if (last := last_run(here)) is None:
        where = "of these files" if here.locations else "in this workspace or folder"
        console.line(f"Nothing to undo: no fix --write {where} is left to take back.")
        return 0
    if workspace := last.header.workspace:
        server = Server(Login(workspace.port, workspace.user, client=workspace.client, timeout=timeout))
    statuses: Counter[int] = Counter()
    with last.held():
        console.line(f"Undoing the fix --write of {_time_of(last)}.")
        for result in Undo(last, here.locations, server).put_back():
            for line in _lines(result, last):
                console.line(line)
            statuses[2 if result.has_failed else 1 if result.obstacle else 0] += 1
    left = statuses.total() - statuses[0]
    console.line(f"{plural(statuses[0], 'file')} put back" + (f", {left:,} left alone." if left else "."))
    with suppress(CouldNotCheck):  # That is the next undo's trouble.
        if not left and (earlier := last_run(here)):
            console.line(f"The same command would next undo the fix --write of {_time_of(earlier)}.")
    return max(statuses, default=0)


def _time_of(run: FixRun) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(run.header.time))


def _lines(result: UndoneFile, run: FixRun) -> list[str]:
    entry = result.entry
    if not result.obstacle:
        with_type = f", with the type {entry.type_before}" if entry.type_before else ""
        return [f"{entry.location}: " + (f"put back{with_type}" if result.is_changed else "already as it was")]
    lines = [f"{entry.location}: left alone: {result.obstacle.rstrip('.')}."]
    if entry.type_before:
        lines.append(f"  Its type was {entry.type_before}.")
    if entry.copy:
        lines.append(f"  Its saved copy is: {run.folder / entry.copy}")
    return lines
