"""A command's report, written as results arrive."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult
from p4enc.model.words import plural
from p4enc.report import lines
from p4enc.report.advice import advice_lines, commands_for
from p4enc.report.console import Console, printable

LISTED_PER_RULE = 100


class Report(Protocol):
    change: int | None  # The change whose results are arriving, when there are several.

    def add(self, result: FileResult) -> None: ...

    def say(self, line: str) -> None:
        """Adds a line for people, which programs get through `finish`."""

    def finish(self, tally: Tally, extra: Mapping[str, Any] | None = None) -> None: ...


class TextReport:
    change: int | None = None

    def __init__(self, console: Console, fix_flags: Sequence[str]) -> None:
        self.fix_flags = fix_flags
        self.console = console

    def add(self, result: FileResult) -> None:
        for block in lines.finding_blocks(result, self.fix_flags):
            for line in block:
                self.console.line(line)

    def say(self, line: str) -> None:
        self.console.line(line)

    def finish(self, tally: Tally, extra: Mapping[str, Any] | None = None) -> None:
        for line in lines.closing_lines(tally):
            self.console.line(line)
        accounts = f"{plural(tally.checked, 'file')} checked, {tally.skipped.total():,} skipped"
        if not tally.unchecked:
            self.console.line(f"{accounts}: {lines.totals(tally)}.")
        elif tally.checked:
            self.console.line(
                f"The check is incomplete. {accounts}" + (f": {lines.totals(tally)}." if tally.counts else ".")
            )


class JsonReport:
    change: int | None = None

    def __init__(self, fix_flags: Sequence[str]) -> None:
        self._fix_flags = fix_flags
        self._separator = ""
        self._omitted: list[dict[str, object]] = []
        sys.stdout.write('{"findings": [')

    def add(self, result: FileResult) -> None:
        place: dict[str, object] = {"path": json_text(result.name)}
        if self.change is not None:
            place["change"] = self.change
        for finding in result.findings:
            fields = {
                "line": finding.line,
                "column": finding.column,
                "rule": finding.rule,
                "severity": finding.severity,
                "message": printable(lines.full_message(finding)),
                "fix": printable(", ".join(advice_lines(result, finding, self._fix_flags))),
                "commands": commands_for(result, finding, self._fix_flags),
                "inherited": finding.is_inherited,
                "end_column": finding.column + finding.length,
                "excerpt": json_text(finding.excerpt),
                "edits": [
                    {"column": column, "old": json_text(old), "new": new} for _, column, old, new in finding.edits
                ],
                "fingerprint": finding.fingerprint,
            }
            sys.stdout.write(f"{self._separator}\n{json.dumps(place | fields)}")
            self._separator = ","
        for (rule, severity), count in result.omitted.items():
            self._omitted.append(place | {"rule": rule, "severity": severity, "count": count})

    def say(self, line: str) -> None:
        """Programs read the same from the fields."""

    def finish(self, tally: Tally, extra: Mapping[str, Any] | None = None) -> None:
        rest = {**summary_fields(tally), "omitted": self._omitted, "notes": list(map(printable, tally.notes))}
        sys.stdout.write("],\n" + json.dumps({**rest, **(extra or {})})[1:] + "\n")


def json_text(text: str) -> str:
    """Lone surrogates, which stand for bytes that are not UTF-8, would break strict JSON parsers."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def summary_fields(tally: Tally) -> dict[str, Any]:
    return {
        "verdict": tally.verdict.name,
        "checked": tally.checked,
        "skipped": tally.skipped.total(),
        "errors": tally.errors,
        "warnings": tally.warnings,
        "rules": tally.by_rule,
        "skipped_because": tally.skipped,
        "unchecked": [
            {"path": failure.name and json_text(failure.name), "reason": printable(failure.reason)}
            for failure in tally.unchecked
        ],
        "bypass": printable(tally.waiver.reason) if tally.waiver else None,
    }
