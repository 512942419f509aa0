"""JUnit XML, for the test results of a CI server. A file with findings is a test, which fails if it has errors."""

import sys
from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from p4enc.engine.tally import Tally
from p4enc.model.english import plural
from p4enc.model.finding import FileResult
from p4enc.report import lines
from p4enc.report.escaping import printable
from p4enc.report.report import COULD_NOT_CHECK, Report, Spool


class JunitReport(Report):
    def start(self) -> None:
        self._cases = Spool("\n")  # The totals come first in the file.
        self._outcomes: Counter[str] = Counter()

    def add(self, result: FileResult) -> None:
        if not result.counts:
            return
        name = result.name if self.change is None else f"{result.name}@{self.change}"
        text = lines.each_finding(result, self.fix_flags)
        if errors := result.errors:
            self._case(name, "failure", text, message=f"{plural(errors.total(), 'error')}: {', '.join(errors)}")
        else:
            self._case(name, "system-out", text)

    def _case(self, name: str, outcome: str, text: Iterable[str], **attributes: str) -> None:
        # `printable` also keeps out the characters that XML cannot hold.
        case = Element("testcase", classname="p4enc", name=printable(name))
        SubElement(case, outcome, attributes).text = "\n".join(map(printable, text))
        self._cases.append(tostring(case, "us-ascii").decode())
        self._outcomes[outcome] += 1

    def finish(self, tally: Tally) -> None:
        reasons: dict[str, list[str]] = {}
        for failure in tally.unchecked:
            reasons.setdefault(failure.name or "the whole check", []).append(failure.reason)
        for name, text in reasons.items():
            self._case(name, "error", text, type=COULD_NOT_CHECK, message=printable(text[0]))
        # Jenkins takes a report with no test at all for a failure.
        if tally.counts or not tally.unchecked:
            self._case("summary", "system-out", self.remarks(tally))
        totals = (
            f'tests="{self._cases.count}" failures="{self._outcomes["failure"]}" errors="{self._outcomes["error"]}"'
        )
        sys.stdout.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {totals}>\n')
        sys.stdout.write(f'<testsuite name="p4enc" {totals} skipped="0">\n')
        sys.stdout.writelines(self._cases)
        sys.stdout.write("\n</testsuite>\n</testsuites>\n")
