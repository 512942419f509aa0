"""Checks local files and folders. It never connects to a server."""

from argparse import ArgumentParser, Namespace

from p4enc.commands import local_files, options, reporting
from p4enc.findings import Tally
from p4enc.pipeline import check_source


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("locations", nargs="+", metavar="PATH", help="a file or a folder")
    options.add_config(parser, f"{options.CONFIG_VARIABLE}, else the default preset")
    local_files.add_arguments(parser)
    reporting.add_arguments(parser)


def run(arguments: Namespace) -> int:
    report, allowance = reporting.open_report(arguments)
    tally = Tally(report.add)
    with tally.catching_failures():
        profiles = local_files.profiles_from(arguments)
        source = local_files.source_from(arguments, arguments.locations, tally)
        check_source(source, profiles, tally, allowance)
        local_files.note_unmapped(source, profiles, tally)
    report.finish(tally)
    return tally.exit_status
