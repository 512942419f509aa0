"""Gives the trigger's verdict on submitted or shelved changes. Nothing is written."""

import re
from argparse import ArgumentParser, Namespace
from collections import Counter

from p4enc.commands import connecting, options, reporting
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import REFUSED
from p4enc.gate.gate import Gate
from p4enc.model.english import plural
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Server
from p4enc.report import lines
from p4enc.report.escaping import json_text
from p4enc.report.report import Report, TotalsTable, by_rule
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
    reporting.add_arguments(parser, offers_summary=True)


def run(arguments: Namespace) -> int:
    with reporting.reported(arguments, f"change {' '.join(arguments.changes)}") as (report, tally, limit):
        server = connecting.connect(arguments)
        report.spell_for_p4, report.everything = server.as_read_by_p4, ()
        numbers = list(dict.fromkeys(number for text in arguments.changes for number in _expand(server, text)))
        settings = connecting.find_policy(arguments, server)
        gate = Gate(server, settings.config, settings.paths)
        if len(arguments.changes) > 1 or _RANGE.fullmatch(arguments.changes[0]):
            _judge_each(server, gate, numbers, report, tally, limit)
        else:
            gate.judge(ChangeSource(server, numbers[0], is_in_flight=False), tally, limit)
        if arguments.summary:
            report.tables.append(by_rule(tally))
    return tally.exit_status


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


def _judge_each(
    server: Server, gate: Gate, numbers: list[str], report: Report, total: Tally, limit: DisplayLimit
) -> None:
    judged: Counter[str | None] = Counter()  # By user.
    refused: Counter[str | None] = Counter()
    for number in numbers:
        source, tally, user = ChangeSource(server, number, is_in_flight=False), Tally(report.add), None
        report.change = int(number)
        with tally.catching_failures():
            user = source.changelist.user
            gate.judge(source, tally, limit)
        fields = {"change": int(number), "user": user and json_text(user), "verdict": tally.verdict.name}
        report.record("changes", fields, _verdict_lines(number, user, tally))
        total.absorb(tally)
        judged[user] += 1
        refused[user] += tally.verdict == REFUSED
    if report.is_summary:
        rows = {user or "(unknown)": (count, judged[user]) for user, count in refused.most_common()}
        report.tables.append(TotalsTable("By user", ("refused", "changes"), rows))
    report.conclusions.append(f"{refused.total():,} of {plural(len(numbers), 'change')} would be refused.")


def _verdict_lines(number: str, user: str | None, tally: Tally) -> list[str]:
    if not (tally.counts or tally.unchecked):
        return []
    found = f", {lines.totals(tally)}" if tally.counts else ""
    return [*lines.waiver_lines(tally), f"change {number}{f' by {user}' if user else ''}: {tally.verdict.name}{found}"]
