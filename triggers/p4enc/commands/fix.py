"""Repairs what has one safe repair: in local files, in opened ones, or with --open in a whole depot path.

It writes only with --write, which --undo takes back.
"""

import re
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import partial

from p4enc.admin.machine import damage_policy
from p4enc.commands import check, connecting, options, reporting
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import REFUSED, worst
from p4enc.model.english import plural
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes
from p4enc.model.repair import TARGETS, Request
from p4enc.model.source import Source
from p4enc.perforce.gate_settings import load_from_server
from p4enc.perforce.server import Login, Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path
from p4enc.repair.backups import Backup, FixRun, Workspace, tidy_after_kills
from p4enc.repair.depot_repair import DepotRepair
from p4enc.repair.planning import asks_to_convert
from p4enc.repair.source_repair import repair_source
from p4enc.repair.undo import Undo, UndoRequest, last_run
from p4enc.report.console import open_console, progress_of
from p4enc.report.escaping import path_named_by, typed_flags
from p4enc.report.fix_report import FixOpenReport, FixReport, undone_lines
from p4enc.sources.depot import DepotSource
from p4enc.sources.workspace import NamedFiles, WorkspaceSource, why_no_workspace
from p4enc.text.encodings import codec_named, is_wide

# Files, the policy that their submit would meet, and their server if they are in a workspace.
_Found = tuple[Source, Checklists, Server | None]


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
    check.add_local_flags(parser)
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
        return _undo(arguments)
    request, flags = _request(arguments), reporting.flags_for_fix(arguments)
    report = (FixOpenReport if arguments.open else FixReport)(
        open_console(), request, flags, arguments.write, arguments.all, arguments.locations, arguments.change
    )
    tally = Tally(report.add)
    with Backup() if arguments.write else nullcontext() as backup:
        if isinstance(report, FixOpenReport):
            _repair_depot(arguments, request, report, tally, backup)
        else:
            _repair_files(arguments, request, report, tally, backup)
        if backup and backup.files:
            report.offer_to_undo()
    return (worst([tally.verdict, REFUSED]) if report.is_unfinished else tally.verdict).exit_status


def _repair_files(
    arguments: Namespace, request: Request, report: FixReport, tally: Tally, backup: Backup | None
) -> None:
    try:
        with tally.catching_failures():
            for source, checklists, server in _find_files(arguments, tally):
                if backup:
                    backup.workspace = _workspace_of(server) if server else None
                retype = partial(_retype, server) if server else None
                # A changelist gets only what precheck reports. Files that are named without one get old text back too.
                history = source.earlier if arguments.locations and not arguments.change else None
                for outcome in repair_source(source, checklists, request, tally, backup, retype, history):
                    report.show(outcome)
    except KeyboardInterrupt:
        report.show_repairs()
        if backup and backup.files:
            report.offer_to_undo()
        raise
    report.finish(tally)


def _retype(server: Server, path: bytes, file_type: bytes) -> None:
    server.run("reopen", "-t", file_type, path)


def _repair_depot(
    arguments: Namespace, request: Request, report: FixOpenReport, tally: Tally, backup: Backup | None
) -> None:
    _require_sense_with_open(arguments)
    server = connecting.connect(arguments)
    checklists = connecting.find_checklists(arguments, server)
    if reason := why_no_workspace(server, must_answer=True):
        raise CouldNotCheck(f"{reason}. --open needs a workspace that maps these files: set P4CLIENT, or give --client")
    if backup:
        backup.workspace = _workspace_of(server)
    depots = [DepotSource(server, path_bytes(location)) for location in arguments.locations]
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
    report.finish(tally, files_open)
    if files_open and work.changelist.number and not work.holds_cut_off_copy:
        p4_flags = typed_flags({"-p": arguments.port, "-u": arguments.user, "-c": arguments.client})
        report.show_changelist(work.changelist.number, files_open, p4_flags)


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


def _find_files(arguments: Namespace, tally: Tally) -> Iterator[_Found]:
    depot_paths = [path_bytes(location) for location in arguments.locations if is_depot_path(location)]
    if len(depot_paths) == len(arguments.locations):
        yield _opened_files(arguments, depot_paths, tally)
    elif depot_paths or arguments.change:
        raise CouldNotCheck("give local paths, or opened files (depot paths, -c), but not both")
    else:
        yield from _local_files(arguments, tally)


def _opened_files(arguments: Namespace, depot_paths: list[bytes], tally: Tally) -> _Found:
    server = connecting.connect(arguments)
    checklists = _checklists(arguments, server, tally)
    source = WorkspaceSource(server, arguments.change, depot_paths)
    if depot_paths and not source.listing:
        if arguments.change:
            raise CouldNotCheck(f"no such file is open in change {arguments.change}. To see its change, run: p4 opened")
        raise CouldNotCheck(f"no such file is open in the workspace '{server.client}': run p4 edit first")
    return source, checklists, server


def _local_files(arguments: Namespace, tally: Tally) -> Iterator[_Found]:
    local = check.source_from(arguments, arguments.locations, tally)
    has_config = options.config_from(arguments) is not None
    source: Source = local
    reason = "--depot-root was given"
    if not arguments.depot_root:
        server = connecting.connect(arguments)
        is_named = arguments.port or server.setting("P4PORT")
        reason = why_no_workspace(server, must_answer=not has_config) if is_named else "P4PORT is not set"
        if not reason:
            located = NamedFiles(server, local, keeps_types=arguments.type is not None)
            yield located, _checklists(arguments, server, tally), server
            if not located.outside.files:
                return
            source, reason = located.outside, f"some files are not in the workspace '{server.client}'"
    checklists = check.checklists_from(arguments)
    if not has_config:
        tally.note(
            f"the default preset was applied, and not your studio's policy, because {reason}. "
            "To name a policy, give --config."
        )
    yield source, checklists, None
    check.note_unmapped(local, checklists, tally)


def _checklists(arguments: Namespace, server: Server, tally: Tally) -> Checklists:
    """A refusal prints the same commands for a vendor, who may not read the policy."""
    try:
        return connecting.find_checklists(arguments, server)
    except connecting.ClosedPolicy:
        tally.note(
            "you may not read the studio's policy, so this repairs only destroyed text and file types, and converts "
            'only as --from or --to says. If a submit is still refused, do what its "or:" line says.'
        )
        return Checklists(load_from_server(server, damage_policy()), server.traits)


def _workspace_of(server: Server) -> Workspace:
    return Workspace(server.port, server.user, server.client)


def _undo(arguments: Namespace) -> int:
    if arguments.to or arguments.source or arguments.ambiguous_as or arguments.insist:
        raise CouldNotCheck("--undo takes back the last fix --write. Give it only paths, or -c, or nothing")
    if arguments.change and arguments.locations:
        raise CouldNotCheck("give --undo paths or -c, but not both")
    server = connecting.connect(arguments)
    locations = arguments.locations
    if arguments.change:
        locations = [file.local.location for file in WorkspaceSource(server, arguments.change).listing if file.local]
        if not locations:
            open_console().line("Nothing to undo: no edited files are open in that changelist.")
            return 0
    here = UndoRequest(server.port, server.client, arguments.client is not None, locations)
    try:
        tidy_after_kills()
        return _put_back(here, server, arguments.timeout)
    except OSError as error:
        if error.filename is None:
            raise
        raise CouldNotCheck(f"cannot use {error.filename}: {error.strerror}") from error


def _put_back(here: UndoRequest, server: Server, timeout: int | None) -> int:
    console = open_console()
    if (last := last_run(here)) is None:
        where = "of these files" if here.locations else "in this workspace or folder"
        console.line(f"Nothing to undo: no fix --write {where} is left to take back.")
        return 0
    if workspace := last.header.workspace:
        server = Server(Login(workspace.port, workspace.user, client=workspace.client, timeout=timeout))
    statuses: Counter[int] = Counter()
    with last.held():
        console.line(f"Undoing the fix --write of {_time_of(last)}.")
        for result in Undo(last, here.locations, server).put_back():
            console.lines(undone_lines(result, last))
            statuses[2 if result.has_failed else 1 if result.obstacle else 0] += 1
    left = statuses.total() - statuses[0]
    console.line(f"{plural(statuses[0], 'file')} put back" + (f", {left:,} left alone." if left else "."))
    with suppress(CouldNotCheck):  # That is the next undo's trouble.
        if not left and (earlier := last_run(here)):
            console.line(f"The same command would next undo the fix --write of {_time_of(earlier)}.")
    return max(statuses, default=0)


def _time_of(run: FixRun) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(run.header.time))
