"""Checks local files and folders. It never connects to a server."""

from argparse import ArgumentParser, Namespace

from p4enc.commands import local_files, options, reporting
from p4enc.engine.source_check import check_source


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("locations", nargs="+", metavar="PATH", help="a file or a folder")
    options.add_config(parser, f"{options.CONFIG_VARIABLE}, else the default preset")
    local_files.add_arguments(parser)
    reporting.add_arguments(parser)


def run(arguments: Namespace) -> int:
    with reporting.reported(arguments, " ".join(arguments.locations)) as (_, tally, limit):
        checklists = local_files.checklists_from(arguments)
        source = local_files.source_from(arguments, arguments.locations, tally)
        check_source(source, checklists, tally, limit)
        local_files.note_unmapped(source, checklists, tally)
    return tally.exit_status
