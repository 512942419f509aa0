"""The formats that are plain lines of text."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from p4enc.engine.filters import SHOWN_PER_RULE
from p4enc.engine.tally import Tally
from p4enc.model.file import escape_name
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.settings import ERROR
from p4enc.report import lines
from p4enc.report.causes import Causes
from p4enc.report.console import Console
from p4enc.report.report import COULD_NOT_CHECK, Report


class TextReport(Report):
    """For people."""

    listed_per_rule = SHOWN_PER_RULE

    def start(self) -> None:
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
        self.console.lines(texts)

    def record(self, field: str, item: Mapping[str, Any], texts: Sequence[str]) -> None:
        self._show_causes()
        self.say(*texts)

    def finish(self, tally: Tally) -> None:
        self._show_causes()
        if self._hides_some:
            self.say("To list each finding, add --all.")
        if totals := [line for table in self.tables for line in table.lines()]:
            self.say("", *totals)
        self.say(*lines.closing_lines(tally), *self.conclusions, lines.account(tally))


class MsvcReport(Report):
    """One line a finding, as Visual Studio, MSBuild and most CI servers read a compiler's."""

    def add(self, result: FileResult) -> None:
        name = result.file.local.location if result.file.local else result.name  # An editor cannot open a depot path.
        for finding in result.findings:
            text = lines.one_line(result, finding, self.fix_flags)
            self.console.line(f"{name}({finding.line},{finding.column}): {finding.severity} {finding.rule}: {text}")
        for (rule, severity), count in result.omitted.items():
            self.console.line(f"{name}(1,1): {severity} {rule}: {lines.not_shown(rule, severity, count)}")

    def finish(self, tally: Tally) -> None:
        for name, reason, _ in tally.unchecked:
            self.console.line(f"{f'{name}(1,1)' if name else 'p4enc '}: {ERROR} {COULD_NOT_CHECK}: {reason}")
        self.console.lines(self.remarks(tally))


class FilesReport(Report):
    """The paths alone, as `p4 -x` reads them. All else goes to standard error."""

    listed_per_rule = 0

    def start(self) -> None:
        self._listed: set[str] = set()  # Only with several changes can a file come twice.
        self._unlisted: list[str] = []

    def add(self, result: FileResult) -> None:
        if result.counts:
            self._list(result.name)

    def _list(self, name: str) -> None:
        if name in self._listed:
            return
        if self.change is not None:
            self._listed.add(name)
        spelling = self._spelling(name)
        if spelling is None or b"\n" in spelling or b"\r" in spelling:
            self._unlisted.append(name)
        else:
            sys.stdout.buffer.write(spelling + b"\n")

    def _spelling(self, name: str) -> bytes | None:
        """None if the character set that p4 reads the list in cannot hold the name."""
        try:
            if name.startswith("//"):
                return name.encode() if self.wants_utf8 else self.spell_for_p4(name)
            name = f"./{name}" if name.startswith("-") else name
            if self.wants_utf8:
                return escape_name(name.encode())
            return escape_name(name.encode("mbcs") if os.name == "nt" else os.fsencode(name))
        except UnicodeEncodeError:
            return None

    def finish(self, tally: Tally) -> None:
        for failure in tally.unchecked:
            if failure.name:
                self._list(failure.name)
        for name in self._unlisted:
            tally.fail(
                Unchecked(name, "p4 -x cannot read this name: it has a line break, or is outside p4's character set")
            )
        Console(sys.stderr).lines([*lines.closing_lines(tally), *([lines.account(tally)] if tally.unchecked else [])])
