"""From flags, typed or in the installed line, to the set-up that `install` writes and `doctor` proves."""

import os
from argparse import ArgumentError, ArgumentParser, Namespace
from typing import Any

from p4enc.admin.setup import Setup
from p4enc.admin.trigger_lines import command_words, gate_command, visible_table
from p4enc.commands import connecting, options, trigger
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.gate_settings import LAST_COMMAND, read_properties
from p4enc.policy.loading import is_depot_path

_TRIGGER_FLAGS = ("config", "paths", "tickets", "trust", "log", "timeout", "on_error", "io", "warn_only")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_connection(parser)
    parser.add_argument(
        "--trigger-user",
        metavar="USER",
        help="the account that the trigger reads with (default: the installed trigger's)",
    )
    parser.add_argument(
        "--trigger-port", metavar="ADDRESS", help="the address that the trigger connects to (default: %%serverport%%)"
    )
    options.add_trigger_flags(parser)


def setup_of_command(command: str, on_shelve: bool) -> Setup | None:
    """`command` is spelled as in the trigger table."""
    words = command_words(command)
    if "trigger" not in words:
        return None
    parser = trigger.LineParser()
    trigger.add_arguments(parser)
    start = words.index("trigger")
    try:
        arguments = parser.parse_known_args(words[start + 1 :])[0]
    except ArgumentError as error:
        problem = f"the installed trigger line is wrong: {error}"
        raise CouldNotCheck(f"{problem}. To replace it: p4enc install --reset") from error
    return setup_of_arguments(arguments)._replace(program=words[:start], on_shelve=on_shelve)


def installed_log(arguments: Namespace) -> str:
    server = connecting.connect(arguments)
    table = visible_table(server)
    # Others than super users see only the line that `install` remembers.
    command = (gate_command(table) if table else "") or read_properties(server).get(LAST_COMMAND, "")
    if (setup := setup_of_command(command, on_shelve=False)) is None:
        raise CouldNotCheck(f"the account '{server.user}' sees no p4enc trigger on {server.port}. Name the log's file")
    if not setup.log:
        raise CouldNotCheck("the trigger keeps no log. To start one, run: p4enc install --log FILE --write")
    root = server.info.get("serverRoot", "")
    location = os.path.join(root, setup.log.replace("%serverroot%", root))  # p4d runs the trigger in its own folder.
    if not os.path.exists(location):
        raise CouldNotCheck(
            f"the trigger's log, {location}, is not here. It is on the server's machine, from the first submit on. "
            "Run this there, or name a copy"
        )
    return location


def setup_of_arguments(arguments: Namespace) -> Setup:
    """From flags as the trigger itself takes them."""
    return Setup(arguments.user, port=arguments.port, **_given(arguments))


def with_given_flags(setup: Setup, arguments: Namespace) -> Setup:
    given = _given(arguments)
    # p4d runs the trigger in its own folder.
    for name in ("config", "tickets", "trust", "log"):
        if given.get(name) and not is_depot_path(given[name]):
            given[name] = os.path.abspath(given[name])
    return setup._replace(user=arguments.trigger_user or setup.user, port=arguments.trigger_port or setup.port, **given)


def _given(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in _TRIGGER_FLAGS if (value := getattr(arguments, name)) is not None}
