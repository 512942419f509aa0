"""Flags that several commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace

from p4enc.model.file import path_bytes
from p4enc.model.limits import DEFAULT_TIMEOUT
from p4enc.policy.patterns import problem_with
from p4enc.report.escaping import path_named_by

CONFIG_VARIABLE = "P4ENC_CONFIG"
_MOST_DIGITS = 9  # The server's numbers have 32 bits.


def add_config(parser: ArgumentParser, default: str = f"{CONFIG_VARIABLE}, else the trigger's") -> None:
    parser.add_argument(
        "--config",
        type=path_named_by,
        metavar="FILE",
        help=f"the policy: a local file or a depot path (default: {default})",
    )


def config_from(arguments: Namespace) -> str | None:
    config: str | None = arguments.config
    return config if config is not None else os.environ.get(CONFIG_VARIABLE) or None


def add_connection(parser: ArgumentParser, required: bool = False) -> None:
    port, user = ("", "") if required else (" (default: P4PORT)", " (default: P4USER)")
    parser.add_argument("-p", "--port", required=required, help=f"the server's address{port}")
    parser.add_argument("-u", "--user", required=required, help=f"the account to connect as{user}")
    parser.add_argument(
        "--timeout",
        type=positive_number,
        metavar="SECONDS",
        help=f"give up when the server is silent for this long (default: {DEFAULT_TIMEOUT})",
    )


def add_workspace(parser: ArgumentParser) -> None:
    parser.add_argument("-c", "--change", type=_pending_change, metavar="N", help="only this changelist, or 'default'")
    parser.add_argument("--client", metavar="NAME", help="the workspace (default: P4CLIENT)")


def _pending_change(text: str) -> str:
    return "default" if text.lower() == "default" else str(positive_number(text))


def add_trigger_flags(parser: ArgumentParser) -> None:
    """What the trigger takes, and so what `install` and `doctor` take for it."""
    add_config(parser, "the default preset")
    parser.add_argument(
        "--path",
        dest="paths",
        action="append",
        type=depot_pattern,
        metavar="//DEPOT/...",
        help="check only this part of the depot; may be repeated",
    )
    parser.add_argument("--tickets", metavar="FILE", help="the ticket file of the trigger's account")
    parser.add_argument("--trust", metavar="FILE", help="the trigger's trust file, for ssl:")
    parser.add_argument("--log", metavar="FILE", help="append one JSON line for each run")
    parser.add_argument("--io", action=BooleanOptionalAction, help="for a server with triggers.io=1")
    parser.add_argument("--warn-only", action=BooleanOptionalAction, help="report and log, but never refuse")
    parser.add_argument(
        "--on-error",
        choices=("refuse", "allow"),
        help="what to do with a submit that could not be checked (default: refuse)",
    )


def depot_pattern(text: str) -> bytes:
    if problem := problem_with(text):
        raise ArgumentTypeError(problem)
    return path_bytes(text)


def positive_number(text: str) -> int:
    if not is_number(text) or int(text) == 0:
        raise ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS
