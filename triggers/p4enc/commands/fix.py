"""Repairs what has one safe repair, in the given files or the opened ones. It writes only with --write."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from p4enc.commands import fix_files, local_files, options, reporting
from p4enc.engine.repair.source_repair import repair_source
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import REFUSED, worst
from p4enc.model.errors import CouldNotCheck
from p4enc.model.repair import TARGETS, Request
from p4enc.report.console import open_console
from p4enc.report.fix_report import FixReport
from p4enc.report.shell import path_named_by
from p4enc.text.encodings import codec_named


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "locations",
        nargs="*",
        type=path_named_by,
        metavar="PATH",
        help="a local file or folder, or the depot path of opened files (default: all opened files)",
    )
    parser.add_argument("--write", action="store_true", help="save the repairs, and change opened files' types")
    parser.add_argument("--to", type=_target, metavar="|".join(TARGETS), help="also convert the files' encoding")
    parser.add_argument(
        "--from",
        dest="source",
        type=_codec,
        metavar="ENCODING",
        help="with --to: what the lines that are not UTF-8 are in",
    )
    parser.add_argument(
        "--ambiguous-as", type=_codec, metavar="ENCODING", help="with --to: how to read lines that are valid both ways"
    )
    options.add_config(parser)
    local_files.add_arguments(parser)
    options.add_workspace(parser)
    options.add_connection(parser)


def _codec(name: str) -> str:
    codec = codec_named(name)
    if codec is None:
        raise ArgumentTypeError(f"{name!r} is not a known encoding")
    return codec


def _target(name: str) -> str:
    spelled = name.lower().replace("_", "-").replace("utf8", "utf-8").replace("-sig", "-bom")
    target = spelled if spelled in TARGETS else (codec_named(name) or "").removesuffix("-le")
    if target not in TARGETS:
        raise ArgumentTypeError(f"{name!r} is not one of {', '.join(TARGETS)}")
    return target


def run(arguments: Namespace) -> int:
    request = Request(arguments.to, arguments.source, arguments.ambiguous_as)
    if any(request) and not request.target:
        raise CouldNotCheck("--from and --ambiguous-as go with --to")
    report = FixReport(open_console(), request, reporting.flags_for_fix(arguments), arguments.write)
    tally = Tally(report.add)
    with tally.catching_failures():
        for source, checklists, retype in fix_files.find(arguments, tally):
            for outcome in repair_source(source, checklists, request, tally, arguments.write, retype):
                report.show(outcome)
    report.close(tally, arguments.locations, arguments.change)
    return worst([tally.verdict, *[REFUSED] * report.is_unfinished]).exit_status
