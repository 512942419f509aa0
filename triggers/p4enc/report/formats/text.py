"""For people."""

from collections.abc import Mapping, Sequence
from typing import Any

from p4enc.engine.filters import SHOWN_PER_RULE
from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult
from p4enc.report import lines
from p4enc.report.report import Report


class TextReport(Report):
    listed_per_rule = SHOWN_PER_RULE

    def add(self, result: FileResult) -> None:
        if not (self.is_summary or result.same_as):
            for block in lines.finding_blocks(result, self.fix_flags):
                self.say(*block)

    def say(self, *texts: str) -> None:
        for text in texts:
            self.console.line(text)

    def record(self, field: str, item: Mapping[str, Any], lines: Sequence[str]) -> None:
        self.say(*lines)

    def finish(self, tally: Tally) -> None:
        if totals := [line for table in self.tables for line in table.lines()]:
            self.say("", *totals)
        self.say(*lines.closing_lines(tally), *self.conclusions, lines.account(tally))


REPORT = TextReport
