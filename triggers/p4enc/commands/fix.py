"""Repairs what has one safe repair: in local files, in opened ones, or with --open in a whole depot path.

It writes only with --write, which --undo takes back.
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import nullcontext

from p4enc.commands import connecting, fix_files, fix_undo, local_files, options, reporting
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import REFUSED, worst
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes
from p4enc.model.repair import TARGETS, Request
from p4enc.policy.loading import is_depot_path
from p4enc.repair.backups import Backup
from p4enc.repair.depot_repair import DepotRepair
from p4enc.repair.planning import asks_to_convert
from p4enc.repair.source_repair import repair_source
from p4enc.report.console import open_console, progress_of
from p4enc.report.fix_open_report import FixOpenReport
from p4enc.report.fix_report import FixReport
from p4enc.report.shell import p4enc_word, path_named_by
from p4enc.sources.depot import DepotSource
from p4enc.sources.located import why_no_workspace
from p4enc.text.encodings import codec_named, is_wide


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "locations",
        nargs="*",
        type=path_named_by,
        metavar="PATH",
        help="a local file or folder, or a depot path (default: all opened files)",
    )
    parser.add_argument("--write", action="store_true", help="save the repairs, and change opened files' types")
    parser.add_argument("--all", action="store_true", help="show every changed line, and leave nothing out")
    parser.add_argument(
        "--undo", action="store_true", help="put back what the last --write in this workspace or folder changed"
    )
    parser.add_argument(
        "--open",
        action="store_true",
        help="repair depot paths: with --write, sync and open what needs it in one new changelist. It never submits",
    )
    parser.add_argument(
        "--to", type=_target, metavar="ENCODING", help="also convert to this: utf-8, utf-8-bom, utf-16, cp932..."
    )
    parser.add_argument(
        "--from",
        dest="source",
        type=_codecs,
        action="extend",
        metavar="ENCODING[,...]",
        help="convert what is not UTF-8 from this; with several, from the one that each file's text shows",
    )
    parser.add_argument(
        "--insist",
        action="store_true",
        help="make repairs that are only guesses; or with --from, only convert, whatever the text looks like",
    )
    parser.add_argument(
        "--ambiguous-as", type=_codec, metavar="ENCODING", help="how to read lines that are valid both ways"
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


def _codecs(names: str) -> list[str]:
    # PowerShell can pass a,b on as "a b", and an input method types a wide comma.
    return [_codec(name) for name in re.findall("[^\\s,\uff0c\u3001]+", names) or [names]]


def _target(name: str) -> str:
    spelled = name.lower().replace("_", "-").replace("utf8", "utf-8").replace("-sig", "-bom")
    return spelled if spelled in TARGETS else _codec(name).removesuffix("-le")


def _request(arguments: Namespace) -> Request:
    sources = list(dict.fromkeys(arguments.source or ()))
    if len(sources) > 1 and arguments.insist:
        raise CouldNotCheck("--insist takes one encoding: give --from only one")
    if len(sources) > 1 and any(map(is_wide, sources)):
        raise CouldNotCheck("a list after --from takes only code pages. UTF-16 and UTF-32 are found without it")
    if len(sources) > 1 and "utf-8" in sources:
        sources.remove("utf-8")  # It is always a candidate.
    request = Request(arguments.to, ",".join(sources) or None, arguments.ambiguous_as, arguments.insist)
    if request.ambiguous_as and not (asks_to_convert(request) or arguments.open):
        raise CouldNotCheck("--ambiguous-as goes with --from or --to")
    return request


def run(arguments: Namespace) -> int:
    if arguments.undo:
        return fix_undo.run(arguments)
    request = _request(arguments)
    with Backup() if arguments.write else nullcontext() as backup:
        if arguments.open:
            return _repair_depot(arguments, request, backup)
        return _repair_files(arguments, request, backup)


def _repair_files(arguments: Namespace, request: Request, backup: Backup | None) -> int:
    report = FixReport(open_console(), request, reporting.flags_for_fix(arguments), arguments.write, arguments.all)
    tally = Tally(report.add)
    try:
        with tally.catching_failures():
            for source, checklists, retype, workspace in fix_files.find(arguments, tally):
                if backup:
                    backup.workspace = workspace
                # A changelist gets only what precheck reports. Files that are named without one get old text back too.
                past = source.history if arguments.locations and not arguments.change else None
                for outcome in repair_source(source, checklists, request, tally, backup, retype, past):
                    report.show(outcome)
    except KeyboardInterrupt:
        report.show_repairs()
        if backup and backup.files:
            report.offer_to_undo()
        raise
    report.close(tally, arguments.locations, arguments.change)
    return _finish(report, tally, backup)


def _repair_depot(arguments: Namespace, request: Request, backup: Backup | None) -> int:
    _require_sense_with_open(arguments)
    server = connecting.connect(arguments)
    checklists = connecting.find_checklists(arguments, server)
    if reason := why_no_workspace(server, must_answer=True):
        raise CouldNotCheck(f"{reason}. --open needs a workspace that maps these files: set P4CLIENT, or give --client")
    if backup:
        backup.workspace = fix_files.workspace_of(server)
    depots = [DepotSource(server, path_bytes(location)) for location in arguments.locations]
    flags = reporting.flags_for_fix(arguments)
    report = FixOpenReport(
        open_console(), request, flags, arguments.write, arguments.locations, arguments.change, arguments.all
    )
    tally = Tally(report.add)
    work = DepotRepair(server, checklists, request, tally, arguments.change, backup)

    def total() -> int:
        return sum(depot.count(depot.pattern.text) for depot in depots)

    try:
        with tally.catching_failures(), progress_of(tally, total, report.console):
            for outcome in work.repair(depots):
                report.show(outcome)
    except KeyboardInterrupt:
        report.show_repairs()
        report.say("Stopped. Nothing is lost. To go on, run the same command again.")
        raise
    files_open = 0
    with tally.catching_failures():
        files_open = work.changelist.count()
    report.close_with_totals(tally, files_open)
    if files_open and work.changelist.number and not work.holds_cut_off_copy:
        named = {"-p": arguments.port, "-u": arguments.user, "-c": arguments.client}
        p4_flags = [f"{flag} {p4enc_word(value)}" for flag, value in named.items() if value]
        report.show_changelist(work.changelist.number, files_open, p4_flags)
    return _finish(report, tally, backup)


def _require_sense_with_open(arguments: Namespace) -> None:
    if not arguments.locations or not all(map(is_depot_path, arguments.locations)):
        raise CouldNotCheck("--open takes depot paths, such as //depot/Game/...")
    if any("@" in location or "#" in location for location in arguments.locations):
        raise CouldNotCheck(
            "--open repairs the head revisions, so give no revision. In a name, write @ as %40 and # as %23"
        )
    if arguments.change == "default":
        raise CouldNotCheck("--open uses a numbered changelist: give its number, or leave -c out")
    if arguments.type or arguments.depot_root:
        raise CouldNotCheck("--type and --depot-root are for local files, and do not go with --open")


def _finish(report: FixReport, tally: Tally, backup: Backup | None) -> int:
    if backup and backup.files:
        report.offer_to_undo()
    return (worst([tally.verdict, REFUSED]) if report.is_unfinished else tally.verdict).exit_status
