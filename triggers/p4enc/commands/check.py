"""Checks local files and folders. It never connects to a server."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence

from p4enc.commands import options, reporting
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck, PolicyError
from p4enc.model.file import LocalCopy, path_text
from p4enc.model.file_type import parse_type
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import load_policy, read_local_file
from p4enc.reading.traits import ServerTraits
from p4enc.repair.remedies import with_remedies
from p4enc.report.advice import FEW_NAMES
from p4enc.report.escaping import path_named_by
from p4enc.sources.local import LocalSource


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("locations", nargs="+", metavar="PATH", help="a file or a folder")
    options.add_config(parser, f"{options.CONFIG_VARIABLE}, else the default preset")
    add_local_flags(parser)
    reporting.add_arguments(parser)


def run(arguments: Namespace) -> int:
    with reporting.reported(arguments, " ".join(arguments.locations)) as (report, tally, limit):
        report.everything = arguments.locations if len(arguments.locations) <= FEW_NAMES else ()
        checklists = checklists_from(arguments)
        source = source_from(arguments, arguments.locations, tally)
        check_source(source, checklists, tally, limit, Options(remedies=with_remedies))
        note_unmapped(source, checklists, tally)
    return tally.exit_status


def add_local_flags(parser: ArgumentParser) -> None:
    """`fix` takes these too, so that it sees the files in the same way."""
    parser.add_argument("-t", "--type", type=_file_type, help="the Perforce type (default: what p4 add would detect)")
    parser.add_argument("--depot-root", type=_depot_folder, metavar="//DEPOT/X", help="where the current folder maps")
    parser.add_argument(
        "--line-end",
        choices=("win", "unix"),
        default="win",
        help="win judges CRLF in text files as the LF that Perforce will store (the default); unix keeps the bytes",
    )
    parser.add_argument("--ignore-case", action="store_true", help="match paths as a case-insensitive server does")


def _file_type(text: str) -> bytes:
    try:
        parse_type(os.fsencode(text))
    except CouldNotCheck as error:
        raise ArgumentTypeError(str(error)) from error
    return os.fsencode(text)


def _depot_folder(text: str) -> bytes:
    return options.depot_pattern(path_named_by(text).removesuffix("...").rstrip("/"))


def checklists_from(arguments: Namespace) -> Checklists:
    def read_workspace_copy(location: str) -> bytes:
        root = path_text(arguments.depot_root or b"\0") + "/"
        if not location.startswith(root):
            raise PolicyError(
                f"{location} is in the depot, and this command never connects: pass your workspace's copy of it"
            )
        return read_local_file(location.removeprefix(root))

    return Checklists(
        load_policy(options.config_from(arguments), read_workspace_copy), ServerTraits(arguments.ignore_case)
    )


def source_from(arguments: Namespace, locations: Sequence[str], tally: Tally) -> LocalSource:
    template = LocalCopy("", arguments.line_end, is_type_detected=arguments.type is None)
    return LocalSource(locations, arguments.type, arguments.depot_root, template, tally)


def note_unmapped(source: LocalSource, checklists: Checklists, tally: Tally) -> None:
    rooted = [match for match in checklists.policy.matches if not match.pattern.startswith(b"//...")]
    if source.has_unmapped_files and rooted:
        tally.note(
            f"patterns such as {path_text(rooted[0].pattern)} ({rooted[0].place}) were not applied to files whose "
            "depot path is unknown. Run in a folder above them, and say where it maps with --depot-root."
        )
