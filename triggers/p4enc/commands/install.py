"""Shows the trigger lines, and with --write adds or updates them. Flags that are not given keep their values."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import takewhile

from p4enc.admin.coverage_checks import uses_trigger_io
from p4enc.admin.doctor import diagnose, visible_table
from p4enc.admin.machine import this_program
from p4enc.admin.setup import Setup, is_healthy
from p4enc.admin.switching import on_trial, switch_off, switch_on, with_credential_files
from p4enc.admin.trigger_lines import wanted_lines
from p4enc.admin.way_back import WayBack, typed
from p4enc.commands import trigger_setup
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import read_table
from p4enc.perforce.published import LAST_COMMAND, read_properties
from p4enc.perforce.server import Login, Server
from p4enc.perforce.trigger_table import command_words, gate_command, own_lines
from p4enc.report.console import Console, open_console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="make the changes that are shown (needs super)")
    parser.add_argument("--remove", action="store_true", help="take p4enc's lines out")
    parser.add_argument("--reset", action="store_true", help="keep none of the installed flags but the account's")
    parser.add_argument("--force", action="store_true", help="write even if doctor finds a failure")
    parser.add_argument("--program", metavar="FILE", help="p4enc's path on the server (default: this one's)")
    parser.add_argument("--backup-dir", default=".", metavar="DIR", help="where old forms are saved (default: here)")
    trigger_setup.add_arguments(parser)


def run(arguments: Namespace) -> int:
    console, admin = open_console(), _connect(arguments)
    way_back = WayBack(admin, arguments.backup_dir)
    try:
        return (_remove if arguments.remove else _install)(arguments, admin, way_back, console)
    finally:
        if way_back.commands:
            console.line("To undo this run exactly, even without p4enc:")
        for command in way_back.commands:
            console.line(f"    {command}")


def _connect(arguments: Namespace) -> Server:
    return Server(Login(arguments.port, arguments.user, timeout=arguments.timeout))


def _install(arguments: Namespace, admin: Server, way_back: WayBack, console: Console) -> int:
    setup = with_credential_files(_wanted_setup(arguments, admin), admin)
    lines = wanted_lines(setup, admin)
    with on_trial(setup, admin, way_back) if arguments.write else nullcontext():
        # A connection keeps the triggers that it began with.
        diagnoses = diagnose(setup, _connect(arguments), is_installing=True)
    trigger_setup.show_diagnoses(console, diagnoses)
    for line in ("", *lines, ""):
        console.line(line)
    if not (is_healthy(diagnoses) or (arguments.force and arguments.write)):
        console.line("These lines were not written. Correct each FAIL, and run this again.")
        return 1
    if not arguments.write:
        console.line("Nothing was written. To do all this, add --write.")
        return 0
    if own_lines(read_table(admin, "triggers")) == lines:
        console.line("The trigger table already has these lines.")
    switch_on(setup, lines, admin, way_back)
    if setup.warn_only:
        console.line("The gate is on, and only warns. To make it refuse: p4enc install --write --no-warn-only")
    else:
        console.line("The gate is on.")
    console.line("To switch it off: p4enc install --remove --write")
    return 0


def _remove(arguments: Namespace, admin: Server, way_back: WayBack, console: Console) -> int:
    table = read_table(admin, "triggers")
    lines = own_lines(table)
    for line in lines or ["The trigger table has no p4enc line."]:
        console.line(line)
    if arguments.write:
        switch_off(admin, way_back)
    if lines and arguments.write:
        flag = _program_flag(list(takewhile(lambda word: word != "trigger", command_words(gate_command(table)))))
        console.line("The gate is off: those lines were removed.")
        console.line(f"To switch the same gate on again: p4enc install --write{flag}")
    elif lines:
        console.line("Nothing was written. To remove these lines, add --write.")
    return 0


def _wanted_setup(arguments: Namespace, admin: Server) -> Setup:
    setup = trigger_setup.with_given_flags(_kept_setup(arguments, admin), arguments)
    if not setup.user:
        raise CouldNotCheck("name the account that the trigger reads with: add --trigger-user NAME")
    if arguments.io is None and (uses_io := uses_trigger_io(admin)) is not None:
        setup = setup._replace(io=uses_io)
    if arguments.program and arguments.program != " ".join(setup.program):  # A kept one may be several words.
        return setup._replace(program=[arguments.program])
    return setup._replace(program=setup.program or this_program())


def _kept_setup(arguments: Namespace, admin: Server) -> Setup:
    """The installed gate, or else the last one."""
    table = visible_table(admin)
    installed = gate_command(table) if table else ""
    try:
        kept = trigger_setup.setup_of_command(installed or read_properties(admin).get(LAST_COMMAND, "")) or Setup("")
    except CouldNotCheck:
        if not arguments.reset:
            raise
        kept = Setup("")
    if arguments.reset:
        return Setup("") if arguments.trigger_user else Setup(kept.user, tickets=kept.tickets, trust=kept.trust)
    # An account with only admin access can set a property, and must not thereby choose what p4d runs.
    if not (installed or arguments.program) and (flag := _program_flag(kept.program)):
        raise CouldNotCheck(f"the last gate ran another program than this one. If that is right, add:{flag}")
    return kept


def _program_flag(program: Sequence[str]) -> str:
    return f" --program {typed(' '.join(program))}" if program and list(program) != this_program() else ""
