"""Checks what is already in the depot, with totals by rule and by folder."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from contextlib import AbstractContextManager, nullcontext

from p4enc.commands import connecting, options, reporting
from p4enc.engine.filters import COUNT_ONLY
from p4enc.engine.source_check import check_source
from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.paths import path_bytes
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.protections import describe_blind_spot, own_protections
from p4enc.policy.checklists import Checklists
from p4enc.report.reports import Report, TextReport, json_text
from p4enc.sources.depot import DepotSource

_FOLDERS_SHOWN = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=_depot_argument, metavar="//DEPOT/PATH/...[@REV]")
    parser.add_argument(
        "--depth",
        type=options.positive_number,
        default=2,
        help="folder levels in the totals (default: %(default)s)",
    )
    parser.add_argument("--summary", action="store_true", help="print only the totals")
    options.add_config(parser)
    options.add_connection(parser)
    reporting.add_arguments(parser)


def _depot_argument(text: str) -> bytes:
    if not text.startswith("//"):
        raise ArgumentTypeError("give a depot path, such as //depot/Game/... (p4enc check reads local files)")
    return path_bytes(text)


def run(arguments: Namespace) -> int:
    report, limit = reporting.open_report(arguments)
    levels = re.split(rb"\.\.\.|[*@#]", arguments.path)[0].count(b"/") + arguments.depth
    by_folder: Counter[str] = Counter()

    def add(result: FileResult) -> None:
        by_folder["/".join(result.name.split("/")[:-1][:levels])] += result.counts.total()
        if not arguments.summary:
            report.add(result)

    tally = Tally(add)
    with tally.catching_failures():
        server = connecting.connect(arguments)
        # The trigger's --path does not apply: an audit comes before widening it.
        policy = load_from_server(server, connecting.find_policy(arguments, server).config)
        source = DepotSource(server, arguments.path)
        audited = Checklists(policy.limited_to([source.pattern.text]), server.traits)
        if blind_spot := describe_blind_spot(server.user, own_protections(server), audited):
            tally.unchecked.append(Unchecked(None, blind_spot))
        with _progress(report, source, tally):
            check_source(
                source,
                Checklists(policy, server.traits),
                tally,
                COUNT_ONLY if arguments.summary else limit,
            )
    _show_totals(report, "By rule", list(tally.by_rule.items()))
    _show_totals(report, "By folder", by_folder.most_common())
    report.finish(tally, {"folders": {json_text(folder): count for folder, count in by_folder.most_common()}})
    return tally.exit_status


def _progress(report: Report, source: DepotSource, tally: Tally) -> AbstractContextManager[None]:
    if not sys.stderr.isatty():
        return nullcontext()
    from p4enc.report.terminal import Terminal

    def done() -> int:
        # A copy, because this runs on the bar's own thread.
        skipped = dict(tally.skipped)
        return tally.checked + sum(skipped.values()) - skipped.get("deleted", 0) + len(tally.unchecked)

    # Findings and the bar must share one terminal object, or they overwrite each other.
    console = report.console if isinstance(report, TextReport) else None
    if console is None and sys.stdout.isatty():
        return nullcontext()
    terminal = console if isinstance(console, Terminal) else Terminal(sys.stderr)
    return terminal.progress(source.count(source.pattern.text), done)


def _show_totals(report: Report, heading: str, totals: list[tuple[str, int]]) -> None:
    if totals:
        report.say("")
        report.say(f"{heading}:")
    for name, count in totals[:_FOLDERS_SHOWN]:
        report.say(f"{count:>10,}  {name}")
    if len(totals) > _FOLDERS_SHOWN:
        report.say(
            f"{sum(count for _, count in totals[_FOLDERS_SHOWN:]):>10,}  in {len(totals) - _FOLDERS_SHOWN:,} others"
        )
