"""How the trigger is, or would be, run: what `install` writes and `doctor` proves."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

from p4enc.admin.setup import FAIL, Diagnosis, Setup
from p4enc.commands import options, trigger
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Login, Server
from p4enc.perforce.trigger_table import read_table
from p4enc.policy.loading import is_depot_path
from p4enc.report.console import Console


def add_arguments(parser: ArgumentParser) -> None:
    options.add_connection(parser)
    parser.add_argument(
        "--trigger-user",
        metavar="USER",
        help="the account that the trigger reads with (default: the installed trigger's, else yours)",
    )
    options.add_trigger_flags(parser)


def connect(arguments: Namespace) -> Server:
    """As the caller. With no other account named, the ticket and trust files are the caller's own."""
    login = Login(arguments.port, arguments.user, timeout=arguments.timeout)
    return Server(login if arguments.trigger_user else login._replace(tickets=arguments.tickets, trust=arguments.trust))


def wanted_setup(arguments: Namespace, server: Server) -> Setup:
    """The flags that were given, over those of the installed trigger."""
    installed = _installed_arguments(server)
    setup = Setup(user=server.user)
    if installed and not getattr(arguments, "reset", False):
        setup = setup._replace(user=installed.user, program=installed.program, **_given(installed))
    given = _given(arguments)
    # p4d runs the trigger in its own folder.
    for name in ("config", "tickets", "trust", "log"):
        if name in given and not is_depot_path(given[name]):
            given[name] = os.path.abspath(given[name])
    return setup._replace(user=arguments.trigger_user or setup.user, **given)


def _given(arguments: Namespace) -> dict[str, Any]:
    values = {name: getattr(arguments, name) for name in Setup._fields if name not in ("user", "program")}
    return {name: value for name, value in values.items() if value is not None}


def _installed_arguments(server: Server) -> Namespace | None:
    try:
        words = read_table(server).own_command()
    except CouldNotCheck:
        return None  # Only a super user may read the table.
    if "trigger" not in words:
        return None
    parser = ArgumentParser("the installed trigger line")
    trigger.add_arguments(parser)
    start = words.index("trigger")
    return parser.parse_known_args(words[start + 1 :], Namespace(program=words[:start]))[0]


def show_diagnoses(console: Console, diagnoses: Iterable[Diagnosis]) -> bool:
    """Whether none is a failure."""
    is_healthy = True
    for status, topic, text in diagnoses:
        console.line(f"{status:<6}{topic}: {text}")
        is_healthy = is_healthy and status != FAIL
    return is_healthy
