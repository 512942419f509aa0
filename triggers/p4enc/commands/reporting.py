"""The output flags of the checking commands, and the report that they ask for."""

import os
from argparse import ArgumentParser, Namespace

from p4enc.commands.options import positive_number
from p4enc.engine.filters import DisplayLimit
from p4enc.report.console import open_console
from p4enc.report.lines import SHOWN_PER_RULE
from p4enc.report.reports import LISTED_PER_RULE, JsonReport, Report, TextReport
from p4enc.report.shell import p4enc_word


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), type=str.lower, default="text")
    parser.add_argument(
        "--max-per-rule",
        type=positive_number,
        metavar="N",
        help=f"list N findings of each rule in each file, and count the rest "
        f"(default: {SHOWN_PER_RULE}; in JSON, {LISTED_PER_RULE})",
    )


def open_report(arguments: Namespace) -> tuple[Report, DisplayLimit]:
    flags = flags_for_fix(arguments)
    if arguments.format == "json":
        return JsonReport(flags), DisplayLimit(arguments.max_per_rule or LISTED_PER_RULE)
    return TextReport(open_console(), flags), DisplayLimit(arguments.max_per_rule or SHOWN_PER_RULE)


def flags_for_fix(arguments: Namespace) -> list[str]:
    """Those of this command's flags that `fix` needs, to see the files in the same way."""
    given = {
        name: getattr(arguments, name, None) for name in ("config", "type", "depot_root", "port", "user", "client")
    }
    given["line_end"] = getattr(arguments, "line_end", None) == "unix" and "unix"
    flags = [f"--{name.replace('_', '-')} {p4enc_word(os.fsdecode(value))}" for name, value in given.items() if value]
    return flags + ["--ignore-case"] * getattr(arguments, "ignore_case", False)
