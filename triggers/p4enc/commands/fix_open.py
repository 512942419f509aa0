"""`fix --open`: its arguments, and its exit status."""

from argparse import Namespace

from p4enc.commands import connecting, fix_files, reporting
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import REFUSED, worst
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes
from p4enc.model.repair import Request
from p4enc.policy.loading import is_depot_path
from p4enc.repair.backups import Backup
from p4enc.repair.depot_repair import DepotRepair
from p4enc.report.console import open_console, progress_of
from p4enc.report.fix_open_report import FixOpenReport
from p4enc.report.shell import p4enc_word
from p4enc.sources.depot import DepotSource
from p4enc.sources.located import why_no_workspace


def run(arguments: Namespace, request: Request, backup: Backup | None) -> int:
    _require_sense(arguments)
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
    if backup and backup.files:
        report.offer_to_undo()
    return worst([tally.verdict, *[REFUSED] * report.is_unfinished]).exit_status


def _require_sense(arguments: Namespace) -> None:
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
