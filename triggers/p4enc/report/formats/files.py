"""The paths alone, as `p4 -x` reads them. All else goes to standard error."""

import os
import sys
from collections.abc import Sequence

from p4enc.engine.tally import Tally
from p4enc.model.file import escape_name
from p4enc.model.finding import FileResult, Unchecked
from p4enc.report import lines
from p4enc.report.console import Console
from p4enc.report.report import Report


class FilesReport(Report):
    listed_per_rule = 0

    def __init__(self, console: Console, fix_flags: Sequence[str]) -> None:
        super().__init__(console, fix_flags)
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
        errors = Console(sys.stderr)
        for line in [*lines.closing_lines(tally), *[lines.account(tally)] * bool(tally.unchecked)]:
            errors.line(line)


REPORT = FilesReport
