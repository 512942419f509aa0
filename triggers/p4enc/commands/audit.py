"""Checks what is already in the depot, with totals by rule and by folder."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from tempfile import TemporaryFile

from p4enc.commands import connecting, options, reporting
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.policy_comparison import PolicyComparison
from p4enc.engine.shared_content import SharedContent
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import path_bytes, path_text
from p4enc.model.finding import Unchecked
from p4enc.perforce.gate_settings import load_from_server
from p4enc.perforce.protections import describe_blind_spot, own_protections
from p4enc.perforce.server import Server
from p4enc.perforce.submitted import SubmittedFiles
from p4enc.policy.checklists import Checklists
from p4enc.repair.remedies import with_remedies
from p4enc.report.audit_totals import AuditTotals, show_comparison, show_relieved
from p4enc.report.console import progress_of
from p4enc.report.formats.text import TextReport
from p4enc.report.report import Report
from p4enc.sources.depot import DepotPaths, ReadOnce


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=_depot_argument, metavar="//DEPOT/PATH/...[@REV]")
    parser.add_argument(
        "--depth",
        type=options.positive_number,
        default=2,
        help="folder levels in the totals (default: %(default)s)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--history", action="store_true", help="also list text that earlier changes destroyed (slower)")
    mode.add_argument(
        "--compare", metavar="OTHER.yaml", help="show what this policy would newly refuse, or stop refusing"
    )
    options.add_config(parser)
    options.add_connection(parser)
    reporting.add_arguments(parser, offers_summary=True)


def _depot_argument(text: str) -> bytes:
    if not text.startswith("//"):
        raise ArgumentTypeError("give a depot path, such as //depot/Game/... (p4enc check reads local files)")
    return path_bytes(text)


def run(arguments: Namespace) -> int:
    with reporting.reported(arguments, " ".join(map(path_text, arguments.paths))) as (report, tally, limit):
        levels = max(re.split(rb"\.\.\.|[*@#]", path)[0].count(b"/") for path in arguments.paths)
        totals = AuditTotals(report, levels + arguments.depth)
        with tally.catching_failures(), tally.watching(totals.add):
            _audit(arguments, report, tally, limit)
        totals.finish(tally)
    return tally.exit_status


def _audit(arguments: Namespace, report: Report, tally: Tally, limit: DisplayLimit) -> None:
    server = connecting.connect(arguments)
    report.spell_for_p4 = server.as_read_by_p4
    config = connecting.find_policy(arguments, server).config
    source = DepotPaths(server, arguments.paths, tally)
    checklists = _checklists(server, config, source, tally)
    if arguments.history:
        # Copies differ in their history, so none stands for another.
        with _progress(report, source, tally):
            check_source(
                source, checklists, tally, limit, Options(history=SubmittedFiles(server), remedies=with_remedies)
            )
        return
    if arguments.compare is None:
        content = SharedContent(source, source.digests, with_remedies)
        with _progress(report, source, tally), closing(content):
            for listing in source.listings():
                content.check(listing, checklists, tally, limit)
        return
    report.fix_flags = reporting.flags_for_fix(Namespace(**vars(arguments) | {"config": arguments.compare}))
    proposed = _checklists(server, arguments.compare, source, tally)
    comparison = PolicyComparison(checklists, proposed, tally, partial(show_relieved, report))
    with tally.catching_failures(), _progress(report, source, tally), TemporaryFile() as store:
        kept = ReadOnce(source, store)
        with closing(SharedContent(kept, source.digests, with_remedies)) as content:
            for files in kept.listings():
                comparison.check(files, content, limit)
    show_comparison(report, comparison, arguments.compare)


def _checklists(server: Server, config: str | None, source: DepotPaths, tally: Tally) -> Checklists:
    # The trigger's --path does not apply: an audit comes before widening it.
    policy = load_from_server(server, config)
    audited = Checklists(policy.limited_to(source.patterns), server.traits)
    blind_spot = describe_blind_spot(server, own_protections(server), audited)
    if blind_spot and Unchecked(None, blind_spot) not in tally.unchecked:
        tally.fail(Unchecked(None, blind_spot))
    return Checklists(policy, server.traits)


def _progress(report: Report, source: DepotPaths, tally: Tally) -> AbstractContextManager[None]:
    if sys.stdout.isatty() and not isinstance(report, TextReport):
        return nullcontext()  # The bar would be drawn through the report.
    return progress_of(tally, source.count, report.console)
