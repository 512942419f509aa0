"""Shows the trigger lines, and with --write adds or updates them. Flags that are not given keep their values."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from contextlib import nullcontext
from itertools import takewhile

from p4enc.admin.doctor import diagnose, visible_table
from p4enc.admin.policy_submit import POLICY_NAME
from p4enc.admin.preparing import plan
from p4enc.admin.probe import without_secret
from p4enc.admin.setup import is_healthy
from p4enc.admin.switching import on_trial, switch_off, switch_on, with_credential_files
from p4enc.admin.trigger_lines import wanted_lines
from p4enc.admin.way_back import WayBack
from p4enc.commands import options, trigger_setup
from p4enc.commands.install_setup import program_flag, wanted_setup, with_wishes
from p4enc.perforce.forms import read_table
from p4enc.perforce.server import Login, Server
from p4enc.perforce.trigger_table import command_words, gate_command, own_lines
from p4enc.policy.patterns import Pattern
from p4enc.report.console import Console, open_console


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
    trigger_setup.add_arguments(parser)


def _depot_file(text: str) -> str:
    if text != "none" and (Pattern(options.depot_pattern(text)).wildcards or '"' in text):
        raise ArgumentTypeError(f"name one file, such as //depot/admin/{POLICY_NAME}")
    return text


def run(arguments: Namespace) -> int:
    console, admin = open_console(), _connect(arguments)
    way_back = WayBack(admin, arguments.backup_dir)
    try:
        return (_remove if arguments.remove else _install)(arguments, admin, way_back, console)
    finally:
        if way_back.commands:
            console.line("To undo this run's changes to the server's settings, even without p4enc:")
        for command in way_back.commands:
            console.line(f"    {command}")


def _connect(arguments: Namespace) -> Server:
    return Server(Login(arguments.port, arguments.user, timeout=arguments.timeout))


def _install(arguments: Namespace, admin: Server, way_back: WayBack, console: Console) -> int:
    setup, wishes = with_wishes(wanted_setup(arguments, admin), arguments, admin)
    setup, steps = plan(setup, wishes, lambda: _connect(arguments), way_back)
    setup = with_credential_files(setup, admin)
    lines = wanted_lines(setup, admin, visible_table(admin))
    if arguments.write and steps:
        way_back.check_folder()
    for step in steps:
        console.line(f"{'now' if arguments.write else 'to do':<6}{step.text}")
        for line in step.lines:
            console.line(f"{'':<10}{line}")
        if arguments.write:
            step.make()
    if steps and not arguments.write:
        _show_lines(lines, console)
        console.line("Nothing was written. To do all this, and then test it, add --write.")
        return 0
    if steps:
        lines = wanted_lines(setup, admin, visible_table(admin))  # The policy, now in the depot, may name fonts.
    with on_trial(setup, admin, way_back) if arguments.write else nullcontext():
        # A connection keeps the triggers that it began with.
        diagnoses = diagnose(setup, _connect(arguments), is_installing=True, may_write=arguments.write)
    trigger_setup.show_diagnoses(console, diagnoses)
    _show_lines(lines, console)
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


def _show_lines(lines: list[str], console: Console) -> None:
    for line in ("", *lines, ""):
        console.line(without_secret(line))


def _remove(arguments: Namespace, admin: Server, way_back: WayBack, console: Console) -> int:
    table = read_table(admin, "triggers")
    lines = own_lines(table)
    for line in lines or ["The trigger table has no p4enc line."]:
        console.line(without_secret(line))
    if arguments.write:
        switch_off(admin, way_back)
    if lines and arguments.write:
        flag = program_flag(list(takewhile(lambda word: word != "trigger", command_words(gate_command(table)))))
        console.line("The gate is off: those lines were removed.")
        console.line(f"To switch the same gate on again: p4enc install --write{flag}")
    elif lines:
        console.line("Nothing was written. To remove these lines, add --write.")
    return 0
