"""Sums up the trigger's log by week, user, rule, path and bypass, and says whom enforcing would have refused."""

import json
import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date

from p4enc.commands import options, reporting
from p4enc.model.finding import Unchecked
from p4enc.model.words import plural
from p4enc.report.console import Style, joined, open_console, printable, styled
from p4enc.report.log_reading import entries_of
from p4enc.report.log_summary import LogSummary
from p4enc.report.report import ROWS_SHOWN

_MAX_NAMED = 1000


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 every line was read, 2 some could not be."
    parser.add_argument(
        "locations",
        nargs="*",
        metavar="FILE",
        help="a log, plain or .gz; - is standard input (default: the installed trigger's)",
    )
    parser.add_argument("--since", type=_day, default=date.min, metavar="YYYY-MM-DD", help="only from this day (UTC)")
    parser.add_argument("--by", metavar="USER", help="only this user's submits")
    parser.add_argument(
        "--rows",
        type=options.positive_number,
        default=ROWS_SHOWN,
        metavar="N",
        help="rows in each table of the text; the rest are summed (default: %(default)s)",
    )
    parser.add_argument("--format", choices=("text", "json"), type=str.lower, default="text")
    reporting.add_output(parser)
    options.add_connection(parser)


def _day(text: str) -> date:
    parts = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text.strip())
    try:
        return date(*map(int, parts.groups())) if parts else date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date with the year first, such as 2026-12-31") from None


class _Unread:
    def __init__(self) -> None:
        self.count = 0
        self.named: list[Unchecked] = []

    def add(self, failure: Unchecked) -> None:
        self.count += 1
        if self.count <= _MAX_NAMED:
            self.named.append(failure)


def run(arguments: Namespace) -> int:
    if not arguments.locations:
        from p4enc.commands.trigger_setup import installed_log  # A named log needs no Perforce library.

        arguments.locations = [installed_log(arguments)]
    with reporting.redirected(arguments):
        return _sum_up(arguments)


def _sum_up(arguments: Namespace) -> int:
    summary, unread = LogSummary(), _Unread()
    # Overlapping wildcards name a file twice.
    for location in {os.path.realpath(location): location for location in arguments.locations}.values():
        for entry in entries_of(location, unread.add):
            if entry.day >= arguments.since and (not arguments.by or arguments.by.lower() == str(entry.user).lower()):
                summary.add(entry)
    if arguments.format == "json":
        places = [{"place": printable(name or ""), "reason": printable(reason)} for name, reason, _ in unread.named]
        sys.stdout.write(json.dumps(summary.fields() | {"unread": places, "unread_count": unread.count}) + "\n")
    else:
        _show(summary, unread, arguments.rows)
    return 2 if unread.count else 0


def _show(summary: LogSummary, unread: _Unread, rows: int) -> None:
    console = open_console()
    for line in summary.lines(rows):
        console.line(line)
    for place, reason, _ in unread.named[:rows]:
        console.line(joined(styled("could not read", Style.ERROR), f" {place}: {reason}"))
    if unread.count:
        console.line(f"These totals are incomplete: {plural(unread.count, 'part')} of the log could not be read.")
