"""One line a finding, as Visual Studio, MSBuild and most CI servers read a compiler's."""

from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult
from p4enc.model.settings import ERROR
from p4enc.report import lines
from p4enc.report.report import COULD_NOT_CHECK, Report


class MsvcReport(Report):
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
        for line in [*lines.note_lines(tally), *self.conclusions, lines.account(tally)]:
            self.console.line(line)


REPORT = MsvcReport
