"""Gives the trigger's verdict on submitted or shelved changes. Nothing is written."""

import re
from argparse import ArgumentParser, Namespace

from p4enc.commands import connecting, options, reporting
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import REFUSED, worst
from p4enc.gate.gate import Gate
from p4enc.model.errors import CouldNotCheck
from p4enc.model.words import plural
from p4enc.perforce.server import Server
from p4enc.report import lines
from p4enc.report.reports import Report
from p4enc.sources.change import ChangeSource

_POINT = r"@?(\d{4}/\d\d?/\d\d?(?:[: ]\d\d:\d\d:\d\d)?|\d{1,9}|now)"
_RANGE = re.compile(rf"{_POINT}(?:,|-|\.\.){_POINT}", re.ASCII)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "changes",
        nargs="+",
        metavar="CHANGE",
        help="a number, or a range of submitted changes such as 1200,1300 or 2026/12/01,now",
    )
    options.add_config(parser)
    options.add_connection(parser)
    reporting.add_arguments(parser)


def run(arguments: Namespace) -> int:
    report, limit = reporting.open_report(arguments)
    total = Tally(report.add)
    with total.catching_failures():
        server = connecting.connect(arguments)
        numbers = list(dict.fromkeys(number for text in arguments.changes for number in _expand(server, text)))
        published = connecting.find_policy(arguments, server)
        gate = Gate(server, published.config, published.paths)
        if len(arguments.changes) > 1 or _RANGE.fullmatch(arguments.changes[0]):
            return _judge_each(server, gate, numbers, report, limit)
        gate.judge(ChangeSource(server, numbers[0], is_in_flight=False), total, limit)
    report.finish(total)
    return total.exit_status


def _expand(server: Server, text: str) -> list[str]:
    if options.is_number(text.lstrip("@=")):
        return [text.lstrip("@=")]
    span = _RANGE.fullmatch(text)
    if span is None:
        raise CouldNotCheck(f"'{text}' is not a change number, or a range such as 1200,1300 or 2026/12/01,now")
    records = server.run("changes", "-s", "submitted", f"@{span[1]},@{span[2]}")
    if not records:
        raise CouldNotCheck(f"no change was submitted in {text}")
    return [record["change"].decode() for record in reversed(records)]


def _judge_each(server: Server, gate: Gate, numbers: list[str], report: Report, limit: DisplayLimit) -> int:
    total, verdicts, changes = Tally(report.add), [], []
    for number in numbers:
        source, tally, user = ChangeSource(server, number, is_in_flight=False), Tally(report.add), None
        report.change = int(number)
        with tally.catching_failures():
            user = source.changelist.user
            gate.judge(source, tally, limit)
        if tally.counts or tally.unchecked:
            for line in lines.waiver_lines(tally):
                report.say(line)
            found = f", {lines.totals(tally)}" if tally.counts else ""
            report.say(f"change {number}{f' by {user}' if user else ''}: {tally.verdict.name}{found}")
        changes.append({"change": int(number), "user": user, "verdict": tally.verdict.name})
        total.absorb(tally)
        verdicts.append(tally.verdict)
    report.say(f"{verdicts.count(REFUSED):,} of {plural(len(numbers), 'change')} would be refused.")
    report.finish(total, {"verdict": worst(verdicts).name, "changes": changes})
    return worst(verdicts).exit_status
