"""The output flags of the checking commands, and the frame that each of them runs in."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from io import TextIOWrapper
from pkgutil import resolve_name
from tempfile import TemporaryFile

from p4enc.commands import options
from p4enc.engine.filters import COUNT_ONLY, DisplayLimit
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.report.console import open_console
from p4enc.report.escaping import typed_flags
from p4enc.report.formats import FORMATS
from p4enc.report.report import LISTED_PER_RULE, Report

_SHARED_WITH_FIX = ("config", "type", "depot_root", "port", "user", "client")


def add_arguments(parser: ArgumentParser, offers_summary: bool = False) -> None:
    parser.add_argument("--format", choices=FORMATS, type=str.lower, default="text")
    add_output(parser)
    parser.add_argument(
        "--max-per-rule",
        type=options.positive_number,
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
    with redirected(arguments):
        report_class = resolve_name(f"p4enc.report.formats.{FORMATS[arguments.format]}")
        report: Report = report_class(open_console(), flags_for_fix(arguments))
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
    given = {name: getattr(arguments, name, None) or "" for name in _SHARED_WITH_FIX}
    flags = typed_flags({f"--{name.replace('_', '-')}": os.fsdecode(value) for name, value in given.items()})
    if getattr(arguments, "line_end", None) == "unix":
        flags.append("--line-end unix")
    return [*flags, "--ignore-case"] if getattr(arguments, "ignore_case", False) else flags


def add_output(parser: ArgumentParser) -> None:
    """A shell's `>` would choose its own encoding."""
    parser.add_argument("--output", metavar="FILE", help="write the report to this file, in UTF-8")


@contextmanager
def redirected(arguments: Namespace) -> Iterator[None]:
    """The file is emptied at once and filled at the end, so a check of its folder finds nothing in it."""
    location: str | None = arguments.output
    if location is None:
        yield
        return
    config = options.config_from(arguments) if "config" in arguments else None
    for name in (*getattr(arguments, "locations", ()), config, getattr(arguments, "compare", None)):
        with suppress(OSError):
            if name and os.path.samefile(name, location):
                raise CouldNotCheck(f"--output would overwrite {name}, which this command reads")
    try:
        with open(location, "wb") as output, TemporaryFile() as held, TextIOWrapper(held, "utf-8") as report:
            with redirect_stdout(report):
                yield
            report.seek(0)
            output.writelines(held)
    except OSError as error:
        raise CouldNotCheck(f"cannot write {location}: {error.strerror or error}") from error
