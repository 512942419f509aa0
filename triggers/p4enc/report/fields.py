"""The JSON fields that reports and the log share."""

from typing import Any

from p4enc.engine.tally import Tally
from p4enc.model.finding import Excuse
from p4enc.report.console import printable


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
