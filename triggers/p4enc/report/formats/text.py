"""For people."""

from collections.abc import Mapping, Sequence
from typing import Any

from p4enc.engine.filters import SHOWN_PER_RULE
from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult
from p4enc.report import lines
from p4enc.report.causes import Causes
from p4enc.report.console import Console
from p4enc.report.report import Report


class TextReport(Report):
    listed_per_rule = SHOWN_PER_RULE

    def __init__(self, console: Console, fix_flags: Sequence[str]) -> None:
        super().__init__(console, fix_flags)
        self._causes = Causes()
        self._hides_some = False

    def add(self, result: FileResult) -> None:
        if self.is_summary or result.same_as or not result.counts:
            return
        if self.lists_each:
            self.say(*lines.each_finding(result, self.fix_flags))
            return
        self._causes.add(result)
        if self.everything is None:
            self._show_causes()

    def _show_causes(self) -> None:
        causes, self._causes = self._causes, Causes()
        self._hides_some |= causes.hides_some
        for block in causes.blocks(self.console.encoding, self.fix_flags, self.everything):
            self.say(*block)
        self.say(*causes.old_lines())

    def say(self, *texts: str) -> None:
        for text in texts:
            self.console.line(text)

    def record(self, field: str, item: Mapping[str, Any], lines: Sequence[str]) -> None:
        self._show_causes()
        self.say(*lines)

    def finish(self, tally: Tally) -> None:
        self._show_causes()
        if self._hides_some:
            self.say("To list each finding, add --all.")
        if totals := [line for table in self.tables for line in table.lines()]:
            self.say("", *totals)
        self.say(*lines.closing_lines(tally), *self.conclusions, lines.account(tally))


REPORT = TextReport
