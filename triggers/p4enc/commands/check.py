"""Checks local files and folders. It never connects to a server."""

from argparse import ArgumentParser, Namespace

from p4enc.commands import local_files, options, reporting
from p4enc.engine.source_check import Options, check_source
from p4enc.repair.remedies import with_remedies
from p4enc.report.advice import FEW_NAMES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("locations", nargs="+", metavar="PATH", help="a file or a folder")
    options.add_config(parser, f"{options.CONFIG_VARIABLE}, else the default preset")
    local_files.add_arguments(parser)
    reporting.add_arguments(parser)


def run(arguments: Namespace) -> int:
    with reporting.reported(arguments, " ".join(arguments.locations)) as (report, tally, limit):
        report.everything = arguments.locations if len(arguments.locations) <= FEW_NAMES else ()
        checklists = local_files.checklists_from(arguments)
        source = local_files.source_from(arguments, arguments.locations, tally)
        check_source(source, checklists, tally, limit, Options(remedies=with_remedies))
        local_files.note_unmapped(source, checklists, tally)
    return tally.exit_status
