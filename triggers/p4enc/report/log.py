"""Writes the trigger's log: one JSON line a run."""

import json
import os
import time
import traceback
from collections.abc import Sequence
from heapq import nsmallest
from itertools import islice
from typing import Any, NamedTuple

from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult
from p4enc.report.fields import excuse_fields, json_text, summary_fields

FORMAT_VERSION = 1
_MAX_LISTED = 50  # Of files with findings, of excuses, and of what could not be checked.
_MAX_LINES = 10  # For each rule in a file.
_MAX_LIST_BYTES = 20_000


class Run(NamedTuple):
    change: str
    user: str | None
    client: str | None
    is_shelf: bool
    verdict: str
    would_refuse: bool  # Without --warn-only.


def append_to_log(location: str, run: Run, tally: Tally, results: Sequence[FileResult], seconds: float) -> None:
    line = (json.dumps(_entry(run, tally, results, seconds)) + "\n").encode()
    # One write to a file opened for appending is never interleaved with another process's.
    # O_NONBLOCK keeps a pipe that nobody reads from holding up the submit.
    descriptor = os.open(location, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0), 0o640)
    try:
        if os.write(descriptor, line) < len(line):
            raise OSError("only part of the line was written")
    finally:
        os.close(descriptor)


def _entry(run: Run, tally: Tally, results: Sequence[FileResult], seconds: float) -> dict[str, Any]:
    summary = summary_fields(tally)
    crash = next((failure.crash for failure in tally.unchecked if failure.crash), None)
    files = nsmallest(_MAX_LISTED, (result for result in results if result.counts), lambda result: not result.errors)
    excuses = (
        {"path": json_text(result.name), **excuse_fields(excuse)} for result in results for excuse in result.excuses
    )
    return {
        "format": FORMAT_VERSION,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "seconds": round(seconds, 3),
        "change": int(run.change) if run.change.isascii() and run.change.isdigit() else None,
        "user": run.user and json_text(run.user),
        "client": run.client and json_text(run.client),
        "shelf": run.is_shelf,
        **summary,
        "verdict": run.verdict,
        "would_refuse": run.would_refuse,
        "files": _within_cap(list(map(_file_fields, files))),
        "excuses": _within_cap(list(islice(excuses, _MAX_LISTED))),
        "unchecked": summary["unchecked"][:_MAX_LISTED],
        "unchecked_count": len(tally.unchecked),
        "notes": [json_text(note) for note in islice(tally.notes, _MAX_LISTED)],
        "traceback": json_text("".join(traceback.format_exception(crash))) if crash else None,
    }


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
