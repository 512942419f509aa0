"""The command line: picks a command, and is the last error boundary."""

import argparse
import contextlib
import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from p4enc import __version__

COMMANDS = {
    "precheck": "check the files open in your workspace, as a submit would",
    "check": "check local files and folders, with no server",
    "fix": "repair what has one safe repair",
    "explain": "show a rule's manual page, or the settings for a depot path",
    "p4v": "add Check, Repair and Undo repair to P4V's menus",
    "change": "dry-run the trigger on submitted or shelved changes",
    "audit": "check what is already in the depot",
    "log": "sum up the trigger's log",
    "init": "survey a depot path, and print a policy that fits it",
    "policy": "print the policy in the depot, or change it",
    "install": "show, add or remove the trigger lines",
    "doctor": "prove that the trigger's set-up works",
    "trigger": "check a change in flight (run by p4d)",
}
_EXIT_STATUS = "Exit status: 0 no errors, 1 errors found, 2 could not check."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from p4enc.report.escaping import printable

        super().error(printable(message))  # It may quote a file's name, from the shell's wildcard.


def main(arguments: Sequence[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        _overview().parse_args(arguments[:1])
    name, *words = arguments
    if name == "trigger":
        return _run_trigger(words)
    try:
        status = _run(name, words, _Parser, argparse.Namespace())
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if _is_closed_pipe(error):
            return 2
        if os.environ.get("P4ENC_DEBUG"):
            raise
        from p4enc.model.errors import explain_failure
        from p4enc.report.console import Console

        Console(sys.stderr).line(f"p4enc: {explain_failure(error)}")
        return 2
    return status


def _run(name: str, words: list[str], parser_class: type[argparse.ArgumentParser], given: argparse.Namespace) -> int:
    # Only the chosen command is imported: every submit waits for the trigger to start.
    command = import_module(f"p4enc.commands.{name}")
    parser = parser_class(f"p4enc {name}", description=command.__doc__, epilog=_EXIT_STATUS)
    command.add_arguments(parser)
    status: int = command.run(parser.parse_args(words, given))
    return status


def _run_trigger(words: list[str]) -> int:
    """p4d gets a proper answer, and --warn-only and --on-error hold, even if the rest of p4enc cannot be imported."""
    from p4enc.commands.trigger import Exchange, LineParser

    exchange = Exchange(words)
    try:
        return _run("trigger", exchange.arguments, LineParser, argparse.Namespace(exchange=exchange))
    except argparse.ArgumentError as error:
        return exchange.answer_failure(f"the trigger's command line is wrong: {error}")
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("P4ENC_DEBUG"):
            raise
        return exchange.answer_failure(f"internal error in p4enc ({type(error).__name__}: {error})")


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument, with no file named."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid)


def _overview() -> argparse.ArgumentParser:
    parser = _Parser("p4enc", description="Keeps badly encoded text out of a Perforce depot.", epilog=_EXIT_STATUS)
    parser.add_argument("--version", action="version", version=f"p4enc {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", title="commands")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def run() -> NoReturn:
    # Imports and listings make many objects and few cycles, so collecting them is mostly wasted time.
    gc.set_threshold(100_000)
    status = main(sys.argv[1:])
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)  # Tearing the interpreter down would add a tenth to a small submit's wait.
