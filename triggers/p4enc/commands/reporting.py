"""The output flags of the checking commands, and the frame that each of them runs in."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from p4enc.commands import output_file
from p4enc.commands.options import positive_number
from p4enc.engine.filters import COUNT_ONLY, DisplayLimit
from p4enc.engine.tally import Tally
from p4enc.report.console import open_console
from p4enc.report.formats import FORMATS
from p4enc.report.report import LISTED_PER_RULE, Report
from p4enc.report.shell import p4enc_word


def add_arguments(parser: ArgumentParser, offers_summary: bool = False) -> None:
    parser.add_argument("--format", choices=FORMATS, type=str.lower, default="text")
    output_file.add_arguments(parser)
    parser.add_argument(
        "--max-per-rule",
        type=positive_number,
        metavar="N",
        help=f"list N findings of each rule in each file, and count the rest "
        f"(default: each cause once in text, else {LISTED_PER_RULE})",
    )
    parser.add_argument(
        "--all", dest="max_per_rule", action="store_const", const=sys.maxsize, help="list every finding by itself"
    )
    if offers_summary:
        parser.add_argument("--summary", action="store_true", help="count the findings, and list none")


@contextmanager
def reported(arguments: Namespace, subject: str) -> Iterator[tuple[Report, Tally, DisplayLimit]]:
    """Whatever goes wrong within, the report is finished, and says so."""
    with output_file.redirected(arguments):
        format_module = import_module(f"p4enc.report.formats.{arguments.format}")
        report: Report = format_module.REPORT(open_console(), flags_for_fix(arguments))
        report.subject, report.is_summary = subject, getattr(arguments, "summary", False)
        report.wants_utf8 = arguments.output is not None
        report.lists_each = arguments.max_per_rule is not None
        tally = Tally(report.add)
        lists_findings = report.listed_per_rule and not report.is_summary
        limit = DisplayLimit(arguments.max_per_rule or report.listed_per_rule) if lists_findings else COUNT_ONLY
        with tally.catching_failures():
            yield report, tally, limit
        report.finish(tally)


def flags_for_fix(arguments: Namespace) -> list[str]:
    """Those of this command's flags that `fix` needs, to see the files in the same way."""
    given = {
        name: getattr(arguments, name, None) for name in ("config", "type", "depot_root", "port", "user", "client")
    }
    given["line_end"] = getattr(arguments, "line_end", None) == "unix" and "unix"
    flags = [f"--{name.replace('_', '-')} {p4enc_word(os.fsdecode(value))}" for name, value in given.items() if value]
    return flags + ["--ignore-case"] * getattr(arguments, "ignore_case", False)
