"""For scripts: one object, whose findings are written as they arrive."""

import json
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult, Finding
from p4enc.report import lines
from p4enc.report.advice import advice_lines, commands_for
from p4enc.report.escaping import json_text, printable
from p4enc.report.log import excuse_fields, summary_fields
from p4enc.report.report import Report, Spool


class JsonReport(Report):
    def start(self) -> None:
        self._separator = ""
        self._lists: dict[str, Spool] = defaultdict(lambda: Spool(", "), omitted=Spool(", "), excuses=Spool(", "))
        sys.stdout.write('{"findings": [')

    def add(self, result: FileResult) -> None:
        place: dict[str, object] = {"path": json_text(result.name)}
        if self.change is not None:
            place["change"] = self.change
        if result.same_as:
            place["same_as"] = json_text(result.same_as)
        for excuse in result.excuses:
            self.record("excuses", place | excuse_fields(excuse))
        if self.is_summary:
            return
        for finding in result.findings:
            sys.stdout.write(f"{self._separator}\n{json.dumps(place | self._fields(result, finding))}")
            self._separator = ","
        for (rule, severity), count in result.omitted.items():
            self.record("omitted", place | {"rule": rule, "severity": severity, "count": count})

    def _fields(self, result: FileResult, finding: Finding) -> dict[str, object]:
        return {
            "line": finding.line,
            "column": finding.column,
            "rule": finding.rule,
            "severity": finding.severity,
            "message": printable(lines.full_message(finding)),
            "fix": printable(", ".join(advice_lines(result, finding, self.fix_flags))),
            "commands": list(map(json_text, commands_for(result, finding, self.fix_flags))),
            "inherited": finding.is_inherited,
            "end_column": finding.column + finding.length,
            "excerpt": json_text(finding.excerpt),
            "excerpt_column": finding.excerpt_column,
            "edits": [
                {"column": column, "old": json_text(old), "new": new} for _, column, old, new, *_ in finding.edits
            ],
            "fingerprint": finding.fingerprint,
        }

    def record(self, field: str, item: Mapping[str, Any], texts: Sequence[str] = ()) -> None:
        self._lists[field].append(json.dumps(item))

    def finish(self, tally: Tally) -> None:
        for field, items in self._lists.items():
            sys.stdout.write(f'],\n"{field}": [')
            sys.stdout.writelines(items)
        rest = summary_fields(tally) | {
            "files_by_rule": dict(tally.files_by_rule.most_common()),
            "notes": list(map(printable, tally.notes)),
        }
        rest |= {field: value for field, value in self.fields.items() if field not in self._lists}
        sys.stdout.write("],\n" + json.dumps(rest)[1:] + "\n")
