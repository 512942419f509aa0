"""Writes the trigger's log: one JSON line a run. `--format json` has its fields for totals and excuses too."""

import json
import os
import time
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from p4enc.engine.tally import Tally
from p4enc.model.finding import Excuse, FileResult
from p4enc.report.escaping import json_text, printable

FORMAT_VERSION = 1
_MAX_LISTED = 50  # Of files with findings, of excuses, and of what could not be checked.
_MAX_LINES = 10  # For each rule in a file.
_MAX_LIST_BYTES = 20_000  # So that long names cannot make an entry too large for one write.


def append_to_log(location: str, run: Mapping[str, Any], tally: Tally, results: Sequence[FileResult]) -> None:
    """`run` has the fields that only the trigger knows."""
    line = (json.dumps(_entry(run, tally, results)) + "\n").encode()
    # One write to a file opened for appending is never interleaved with another process's.
    # O_NONBLOCK keeps a pipe that nobody reads from holding up the submit.
    descriptor = os.open(location, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0), 0o640)
    try:
        if os.write(descriptor, line) < len(line):
            raise OSError("only part of the line was written")
    finally:
        os.close(descriptor)


def _entry(run: Mapping[str, Any], tally: Tally, results: Sequence[FileResult]) -> dict[str, Any]:
    summary = summary_fields(tally)
    crash = next((failure.crash for failure in tally.unchecked if failure.crash), None)
    files = sorted((result for result in results if result.counts), key=lambda result: not result.errors)
    excuses = (
        {"path": json_text(result.name), **excuse_fields(excuse)} for result in results for excuse in result.excuses
    )
    return {
        "format": FORMAT_VERSION,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        **{field: json_text(value) if isinstance(value, str) else value for field, value in run.items()},
        **summary,
        "verdict": run["verdict"],  # As it was enforced.
        "files": _within_cap(list(map(_file_fields, files[:_MAX_LISTED]))),
        "excuses": _within_cap(list(islice(excuses, _MAX_LISTED))),
        "unchecked": summary["unchecked"][:_MAX_LISTED],
        "unchecked_count": len(tally.unchecked),
        "notes": [json_text(note) for note in islice(tally.notes, _MAX_LISTED)],
        "traceback": _traceback(crash) if crash else None,
    }


def _traceback(crash: Exception) -> str:
    import traceback  # It would cost every submit a millisecond.

    return json_text("".join(traceback.format_exception(crash)))


def _file_fields(result: FileResult) -> dict[str, Any]:
    def lines_of(rule: str, severity: str) -> list[int]:
        lines = (finding.line for finding in result.findings if (finding.rule, finding.severity) == (rule, severity))
        return list(dict.fromkeys(lines))[:_MAX_LINES]

    findings = [
        {"rule": rule, "severity": severity, "count": count, "lines": lines_of(rule, severity)}
        for (rule, severity), count in result.counts.items()
    ]
    return {"path": json_text(result.name), "findings": findings}


def _within_cap(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    size = 0
    return [item for item in items if (size := size + len(json.dumps(item))) <= _MAX_LIST_BYTES]


def summary_fields(tally: Tally) -> dict[str, Any]:
    return {
        "verdict": tally.verdict.name,
        "checked": tally.checked,
        "skipped": tally.skipped.total(),
        "errors": tally.errors,
        "warnings": tally.warnings,
        "at_least": tally.has_uncounted,
        "rules": tally.by_rule,
        "files_with_findings": tally.files_with_findings,
        "excused": tally.excused,
        "skipped_because": tally.skipped,
        "unchecked": [
            {"path": failure.name and json_text(failure.name), "reason": printable(failure.reason)}
            for failure in tally.unchecked
        ],
        "bypass": printable(tally.waiver.reason) if tally.waiver else None,
    }


def excuse_fields(excuse: Excuse) -> dict[str, Any]:
    return {"line": excuse.line, "rule": excuse.rule, "reason": printable(excuse.reason)}
