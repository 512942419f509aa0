"""Shows the trigger lines, and with --write adds or updates them. Flags that are not given keep their values."""

import os
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import takewhile

from p4enc.admin.account import DEFAULT_USER, is_own_account, with_credential_files
from p4enc.admin.doctor import diagnose, uses_trigger_io
from p4enc.admin.install_plan import Extras, plan
from p4enc.admin.machine import this_program
from p4enc.admin.policy_submit import POLICY_NAME, default_place
from p4enc.admin.rollback import Rollback, shell_line
from p4enc.admin.setup import Setup, is_healthy
from p4enc.admin.trigger_lines import (
    added_lines,
    command_words,
    gate_command,
    last_gate,
    switch_off,
    switch_on,
    switched_off,
    switched_on,
    visible_table,
    wanted_lines,
    with_probe_line,
)
from p4enc.commands import connecting, options, setup_flags
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import TableForm, read_table
from p4enc.perforce.server import Server
from p4enc.policy.loading import is_depot_path
from p4enc.policy.patterns import Pattern
from p4enc.report.console import Console, open_console
from p4enc.report.lines import status_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="make the changes that are shown (needs super)")
    parser.add_argument("--remove", action="store_true", help="take p4enc's lines out")
    parser.add_argument("--reset", action="store_true", help="keep none of the installed flags but the account's")
    parser.add_argument("--force", action="store_true", help="write even if doctor finds a failure")
    parser.add_argument("--program", metavar="FILE", help="p4enc's path on the server (default: this one's)")
    parser.add_argument("--backup-dir", default=".", metavar="DIR", help="where old forms are saved (default: here)")
    parser.add_argument(
        "--create-account",
        action="store_true",
        help=f"also make the trigger's user, group, protections and ticket, and submit ./{POLICY_NAME} as the policy",
    )
    parser.add_argument(
        "--policy-to",
        type=_depot_file,
        metavar="//DEPOT/FILE",
        help=f"submit the local policy there, or 'none' (default with --create-account: //depot/admin/{POLICY_NAME})",
    )
    parser.add_argument(
        "--seal-policy",
        action="store_true",
        help="shut out of the depot's policy whoever may not see a path that it names, and take out its sample lines",
    )
    parser.add_argument("--typemap", metavar="NAME", help="merge a typemap: default, ue3, ue5, sci11, or a file")
    parser.add_argument("--on-shelve", action=BooleanOptionalAction, help="also warn when a change is shelved")
    setup_flags.add_arguments(parser)


def _depot_file(text: str) -> str:
    if text != "none" and (Pattern(options.depot_pattern(text)).wildcards or '"' in text):
        raise ArgumentTypeError(f"name one file, such as //depot/admin/{POLICY_NAME}")
    return text


def run(arguments: Namespace) -> int:
    console, admin = open_console(), connecting.connect(arguments)
    rollback = Rollback(admin, arguments.backup_dir)
    try:
        return (_remove if arguments.remove else _install)(arguments, admin, rollback, console)
    finally:
        if rollback.commands:
            console.line("To undo this run's changes to the server's settings, even without p4enc:")
            console.lines(f"    {command}" for command in rollback.commands)


def _install(arguments: Namespace, admin: Server, rollback: Rollback, console: Console) -> int:
    setup, extras = _with_extras(_wanted_setup(arguments, admin), arguments, admin)
    setup, steps = plan(setup, extras, lambda: connecting.connect(arguments), rollback)
    setup = with_credential_files(setup, admin)
    shown = _lines_to_show(wanted_lines(setup, admin), visible_table(admin))
    if arguments.write and steps:
        rollback.check_folder()
    for step in steps:
        console.lines(status_lines("now" if arguments.write else "to do", step.text, step.lines))
        if arguments.write:
            step.make()
    if steps and not arguments.write:
        console.lines(shown)
        console.line("Nothing was written. To do all this, and then test it, add --write.")
        return 0
    with with_probe_line(setup, admin, rollback) if arguments.write else nullcontext():
        # A connection keeps the triggers that it began with.
        diagnoses = diagnose(setup, connecting.connect(arguments), is_installing=True, may_write=arguments.write)
    console.lines(line for diagnosis in diagnoses for line in diagnosis.shown())
    lines, table = wanted_lines(setup, admin), visible_table(admin)  # The policy, now in the depot, may name fonts.
    console.lines(_lines_to_show(lines, table))
    if not (is_healthy(diagnoses) or (arguments.force and arguments.write)):
        console.line("These lines were not written. Correct each FAIL, and run this again.")
        return 1
    if not arguments.write:
        console.line("Nothing was written. To do all this, add --write.")
        return 0
    if table and switched_on(table, lines) == table:
        console.line("The trigger table already has these lines.")
    switch_on(setup, lines, admin, rollback)
    if setup.warn_only:
        console.line("The gate is on, and only warns. To make it refuse: p4enc install --write --no-warn-only")
    else:
        console.line("The gate is on.")
    console.line("To switch it off: p4enc install --remove --write")
    return 0


def _lines_to_show(lines: list[str], table: TableForm | None) -> list[str]:
    """It raises if the table cannot take them."""
    kept = added_lines(switched_on(table, lines)) if table else []
    return ["", *lines, *(["These lines were added by hand, and stay:", *kept] if kept else []), ""]


def _remove(arguments: Namespace, admin: Server, rollback: Rollback, console: Console) -> int:
    table = read_table(admin, "triggers")
    off = switched_off(table, admin)
    lines = [line for line in table.lines if line not in off.lines]
    console.lines(lines or ["The trigger table has no p4enc line that runs."])
    if kept := added_lines(off):
        console.lines(["Lines that were added by hand stay, as exclusions, until the gate is on again:", *kept])
    if arguments.write:
        switch_off(table, admin, rollback)
    if lines and arguments.write:
        flag = _program_flag(list(takewhile(lambda word: word != "trigger", command_words(gate_command(table)))))
        console.line("The gate is off: those lines were removed.")
        console.line(f"To switch the same gate on again: p4enc install --write{flag}")
    elif lines:
        console.line("Nothing was written. To remove these lines, add --write.")
    return 0


def _wanted_setup(arguments: Namespace, admin: Server) -> Setup:
    kept = _kept_setup(arguments, admin)
    if arguments.create_account:
        user = arguments.trigger_user or (kept.user if kept.user and is_own_account(admin, kept.user) else DEFAULT_USER)
        kept = kept if user == kept.user else kept._replace(user=user, tickets=None, trust=None)
    setup = setup_flags.with_given_flags(kept, arguments)
    if arguments.on_shelve is not None:
        setup = setup._replace(on_shelve=arguments.on_shelve)
    if not setup.user:
        raise CouldNotCheck("the trigger needs an account to read with: add --create-account, or --trigger-user NAME")
    if arguments.io is None and (uses_io := uses_trigger_io(admin)) is not None:
        setup = setup._replace(io=uses_io)
    if arguments.program and arguments.program != " ".join(setup.program):  # A kept one may be several words.
        return setup._replace(program=[arguments.program])
    return setup._replace(program=setup.program or this_program())


def _with_extras(setup: Setup, arguments: Namespace, admin: Server) -> tuple[Setup, Extras]:
    place, is_named_now = arguments.policy_to, arguments.config is not None
    if (arguments.create_account or place) and setup.config is None and os.path.isfile(POLICY_NAME):
        setup, is_named_now = setup._replace(config=os.path.abspath(POLICY_NAME)), True
    is_local = bool(setup.config) and not is_depot_path(setup.config or "")
    if place is None and arguments.create_account and is_local and is_named_now:
        place = default_place(admin)
    elif place == "none" or place == setup.config:
        place = None
    elif place and not is_local:
        raise CouldNotCheck("--policy-to needs a local policy to submit: add --config FILE")
    return setup, Extras(arguments.create_account, place, arguments.typemap, arguments.seal_policy)


def _kept_setup(arguments: Namespace, admin: Server) -> Setup:
    """The installed gate, or else the last one."""
    table = visible_table(admin)
    installed = gate_command(table) if table else ""
    try:
        kept = setup_flags.setup_of_command(*last_gate(admin, table)) or Setup("")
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
    return f" --program {shell_line(' '.join(program))}" if program and list(program) != this_program() else ""
