"""SARIF 2.1.0, for code review and analysis tools."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from p4enc import __version__
from p4enc.engine.tally import Tally
from p4enc.model.file import path_bytes
from p4enc.model.finding import FileResult, Finding
from p4enc.model.settings import ERROR
from p4enc.report import lines
from p4enc.report.escaping import printable
from p4enc.report.report import COULD_NOT_CHECK, Report
from p4enc.rules import RULE_NAMES, rule_named

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_DEPOT = "DEPOT"  # Stands for the `//` of a depot path.


class SarifReport(Report):
    def start(self) -> None:
        self._separator = ""
        sys.stdout.write(f'{{"$schema": "{_SCHEMA}", "version": "2.1.0", "runs": [{{"results": [')

    def add(self, result: FileResult) -> None:
        artifact = _artifact(result.file.local.location if result.file.local else result.name)
        properties = {} if self.change is None else {"properties": {"change": self.change}}
        seen: Counter[str] = Counter()
        for finding in result.findings:
            fingerprint = finding.fingerprint
            seen[fingerprint] += 1  # Lines that are alike have one fingerprint.
            self._write(
                finding.rule,
                finding.severity,
                lines.one_line(result, finding, self.fix_flags),
                {"artifactLocation": artifact, **_regions(finding)},
                partialFingerprints={"p4enc/v1": f"{fingerprint}:{seen[fingerprint]}"},
                **properties,
            )
        for (rule, severity), count in result.omitted.items():
            self._write(rule, severity, lines.not_shown(rule, severity, count), _whole(artifact), **properties)

    def _write(self, rule: str, level: str, text: str, place: dict[str, Any], **rest: object) -> None:
        locations = [{"physicalLocation": place}]
        result = {"ruleId": rule, "level": level, "message": _message(text), "locations": locations, **rest}
        sys.stdout.write(f"{self._separator}\n{json.dumps(result)}")
        self._separator = ","

    def finish(self, tally: Tally) -> None:
        failures = list(map(lines.unchecked_line, tally.unchecked))
        # These are results too, since many viewers show no notifications.
        for failure, text in zip(tally.unchecked, failures, strict=True):
            # GitHub rejects a result with no location, so a failure of the whole check is at the root folder.
            self._write(COULD_NOT_CHECK, ERROR, text, _whole(_artifact(failure.name or ".")))
        notes = self.remarks(tally)
        invocation = {
            "executionSuccessful": not failures,
            "exitCode": tally.exit_status,
            "toolExecutionNotifications": [{"level": ERROR, "message": _message(text)} for text in failures]
            + [{"level": "note", "message": _message(text)} for text in notes],
        }
        rules = [_rule(name) for name in [*sorted(tally.by_rule), *([COULD_NOT_CHECK] if failures else [])]]
        rest = {
            "tool": {"driver": {"name": "p4enc", "version": __version__, "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "originalUriBaseIds": {_DEPOT: {"description": {"text": "The root of all Perforce depots."}}},
            "invocations": [invocation],
        }
        sys.stdout.write("],\n" + json.dumps(rest)[1:] + "]}\n")


def _message(text: str) -> dict[str, str]:
    """Braces would be placeholders, and square brackets a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def _artifact(name: str) -> dict[str, str]:
    if name.startswith("//"):
        return {"uri": quote(unquote_to_bytes(path_bytes(name[2:]))), "uriBaseId": _DEPOT}
    return {"uri": Path(name).as_uri() if Path(name).is_absolute() else quote(path_bytes(name.replace(os.sep, "/")))}


def _whole(artifact: dict[str, str]) -> dict[str, Any]:
    return {"artifactLocation": artifact, "region": {"startLine": 1}}


def _regions(finding: Finding) -> dict[str, Any]:
    region = {"startLine": finding.line, "startColumn": finding.column, "endColumn": finding.column + finding.length}
    # A snippet must be the file's own text, and is of no use where it is not valid.
    is_text = finding.excerpt.replace("\t", " ").isprintable()
    end = finding.excerpt_column + len(finding.excerpt)
    if not is_text or end < region["endColumn"] or len(finding.excerpt) <= finding.length:
        return {"region": region}
    context = {"startLine": finding.line, "startColumn": finding.excerpt_column, "endColumn": end}
    return {"region": region, "contextRegion": {**context, "snippet": {"text": finding.excerpt}}}


def _rule(name: str) -> dict[str, Any]:
    if name not in RULE_NAMES:
        return {"id": name}
    page = rule_named(name).page
    return {
        "id": name,
        "shortDescription": {"text": lines.rule_summary(name)},
        "help": {"text": page, "markdown": page},
    }
