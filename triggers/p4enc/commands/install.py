"""Shows the trigger lines, and with --write adds or updates them. Flags that are not given keep their values."""

import os
import sys
import sysconfig
import tempfile
import time
from argparse import ArgumentParser, Namespace

from p4enc.admin.doctor import connect_as_trigger, diagnose, publication, uses_trigger_io
from p4enc.admin.setup import Setup
from p4enc.commands import trigger_setup
from p4enc.model.errors import CouldNotCheck
from p4enc.model.paths import path_text
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.published import Published, publish
from p4enc.perforce.server import Server
from p4enc.perforce.trigger_table import TriggerTable, read_table, trigger_line, write_table
from p4enc.policy.loading import is_depot_path
from p4enc.report.console import Console, open_console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="change the trigger table (needs super)")
    parser.add_argument("--remove", action="store_true", help="take p4enc's lines out")
    parser.add_argument("--reset", action="store_true", help="keep none of the installed line's flags")
    parser.add_argument("--force", action="store_true", help="write even if doctor finds a failure")
    parser.add_argument("--program", metavar="FILE", help="p4enc's path on the server (default: this one's)")
    parser.add_argument("--backup-dir", default=".", metavar="DIR", help="where the old table is saved (default: here)")
    trigger_setup.add_arguments(parser)


def run(arguments: Namespace) -> int:
    console, admin = open_console(), trigger_setup.connect(arguments)
    if arguments.remove:
        return _remove(arguments, admin, console)
    setup = trigger_setup.wanted_setup(arguments, admin)
    if arguments.io is None and (uses_io := uses_trigger_io(admin)) is not None:
        setup = setup._replace(io=uses_io)
    setup = setup._replace(program=[arguments.program] if arguments.program else setup.program or _this_program())
    is_healthy = trigger_setup.show_diagnoses(console, diagnose(setup, admin))
    own_lines = _lines(_with_credential_files(setup, admin) if is_healthy else setup, admin)
    console.line()
    for line in own_lines:
        console.line(line)
    console.line()
    if not (is_healthy or (arguments.force and arguments.write)):
        console.line("Nothing was written. Mend each FAIL first.")
        return 1
    if not arguments.write:
        console.line("Nothing was written. To put these lines in the trigger table, add --write.")
        return 0
    _write(admin, own_lines, arguments.backup_dir, console)
    publish(admin, publication(setup))
    console.line("The gate is on" + (", and only warns." if setup.warn_only else "."))
    console.line("To switch it off: p4enc install --remove --write")
    return 0


def _remove(arguments: Namespace, admin: Server, console: Console) -> int:
    own_lines = read_table(admin).own_lines()
    for line in own_lines:
        console.line(line)
    if not own_lines:
        console.line("The trigger table has no p4enc line.")
    elif not arguments.write:
        console.line("Nothing was written. To remove these lines, add --write.")
    else:
        _write(admin, [], arguments.backup_dir, console)
        publish(admin, Published(None, ()))
        console.line("The gate is off: those lines were removed.")
    return 0


def _with_credential_files(setup: Setup, admin: Server) -> Setup:
    """Names the files that doctor has just used, since p4d's environment is not this one."""
    server = connect_as_trigger(setup, admin.port)
    if not setup.tickets and server.ticket_seconds() is not None:
        setup = setup._replace(tickets=os.path.abspath(server.ticket_file))
    if not setup.trust and server.is_ssl:
        default = os.path.expanduser("~/p4trust.txt" if os.name == "nt" else "~/.p4trust")
        setup = setup._replace(trust=os.path.abspath(server.setting("P4TRUST") or default))
    return setup


def _lines(setup: Setup, admin: Server) -> list[str]:
    command = [*setup.program, "trigger", "--change", "%change%", "--port", "%serverport%", *setup.flags()]
    paths = [path_text(path) for path in setup.paths]
    if paths:
        paths += _policy_files(setup, admin)  # Or a submit could break them unseen.
    commands = {"change-content": command}
    if any(record.get("Services") == b"edge-server" for record in admin.attempt("servers")[0]):
        commands = {"change-content": [*command, "--unless-from-edge", "%command%"], "edge-content": command}
    if admin.release >= "2015.2":
        commands["push-content"] = command  # Or push, fetch and unzip would go round the gate.
    return [trigger_line(event, path, words) for event, words in commands.items() for path in paths or ["//..."]]


def _policy_files(setup: Setup, admin: Server) -> list[str]:
    try:
        fonts = load_from_server(admin, setup.config).font_files
    except CouldNotCheck:
        fonts = []  # doctor has said why.
    return [location for location in (setup.config or "", *fonts) if is_depot_path(location)]


def _this_program() -> list[str]:
    script = os.path.join(sysconfig.get_path("scripts"), "p4enc.exe" if os.name == "nt" else "p4enc")
    return [script] if os.path.exists(script) else [sys.executable, "-m", "p4enc"]


def _write(admin: Server, own_lines: list[str], backup_dir: str, console: Console) -> None:
    old = read_table(admin)
    if old.own_lines() == own_lines:
        console.line("The trigger table already has these lines.")
        return
    console.line(f"The old table is saved in {_save(old, backup_dir)} (p4 triggers -i restores it).")
    write_table(admin, old.with_own_lines(own_lines))


def _save(table: TriggerTable, folder: str) -> str:
    try:
        # Other triggers' lines may hold secrets, so only the owner may read it.
        descriptor, location = tempfile.mkstemp(".txt", time.strftime("p4-triggers-%Y%m%d-%H%M%S-"), folder)
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(table.text.encode())
    except OSError as error:
        raise CouldNotCheck(f"cannot save the old table in {folder} ({error.strerror}): give --backup-dir") from error
    return location
