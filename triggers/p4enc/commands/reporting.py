"""The output flags of the checking commands, and the report that they ask for."""

from argparse import ArgumentParser, Namespace

from p4enc.commands.options import positive_number
from p4enc.engine.file_check import DisplayLimit
from p4enc.report.console import open_console
from p4enc.report.lines import SHOWN_PER_RULE
from p4enc.report.reports import LISTED_PER_RULE, JsonReport, Report, TextReport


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
    if arguments.format == "json":
        return JsonReport(), DisplayLimit(arguments.max_per_rule or LISTED_PER_RULE)
    return TextReport(open_console()), DisplayLimit(arguments.max_per_rule or SHOWN_PER_RULE)
