"""Sums up the trigger's log by week, user, rule, path and bypass, and says whom enforcing would have refused."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date

from p4enc.commands import options, reporting
from p4enc.report.console import open_console
from p4enc.report.log_reading import entries_of
from p4enc.report.log_summary import LogSummary
from p4enc.report.report import ROWS_SHOWN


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


def run(arguments: Namespace) -> int:
    if not arguments.locations:
        from p4enc.commands.setup_flags import installed_log  # A log that is named needs no Perforce library.

        arguments.locations = [installed_log(arguments)]
    summary, user = LogSummary(), (arguments.by or "").lower()
    with reporting.redirected(arguments):
        # Overlapping wildcards name a file twice.
        for location in {os.path.realpath(location): location for location in arguments.locations}.values():
            for entry in entries_of(location, summary.fail):
                if entry.day >= arguments.since and user in ("", str(entry.user).lower()):
                    summary.add(entry)
        if arguments.format == "json":
            print(json.dumps(summary.fields()))
        else:
            open_console().lines(summary.lines(arguments.rows))
    return 2 if summary.unread else 0
