"""The lines of a text report, which commands and the trigger share."""

from collections.abc import Iterator, Sequence

from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult, Finding, Unchecked
from p4enc.model.words import plural
from p4enc.report.advice import advice_lines

SHOWN_PER_RULE = 10
_EXAMPLES_OF_A_CAUSE = 2  # For each rule.


def finding_blocks(
    result: FileResult, fix_flags: Sequence[str] = (), severity: str | None = None
) -> Iterator[list[str]]:
    """The lines of each finding, and of each count of those left out."""
    findings = [finding for finding in result.findings if severity in (None, finding.severity)]
    omitted = {key: count for key, count in result.omitted.items() if severity in (None, key[1])}
    for cause in dict.fromkeys(finding.cause for finding in findings if finding.cause):
        alike = [finding for finding in findings if finding.cause == cause]
        rules = {finding.rule for finding in alike}
        count = len(alike) + sum(count for (rule, _), count in omitted.items() if rule in rules)
        if count > max(len(alike), SHOWN_PER_RULE):
            yield _one_cause(result, alike, count, fix_flags)
            findings = [finding for finding in findings if finding.cause != cause]
            omitted = {key: count for key, count in omitted.items() if key[0] not in rules}
    for finding in findings:
        yield [_headline(result.name, finding), *_fix_lines(result, finding, fix_flags)]
    for (rule, its_severity), count in omitted.items():
        yield [f"{result.name}: {plural(count, f'more {rule} {its_severity}')} not shown"]


def full_message(finding: Finding) -> str:
    return finding.message + (" (Inherited: an earlier revision had it too.)" if finding.is_inherited else "")


def _headline(name: str, finding: Finding) -> str:
    return f"{name}:{finding.line}:{finding.column}: {finding.severity} {finding.rule}: {full_message(finding)}"


def _fix_lines(result: FileResult, finding: Finding, fix_flags: Sequence[str]) -> list[str]:
    first, *rest = advice_lines(result, finding, fix_flags)
    return [f"  fix: {first}", *(f"       {line}" for line in rest)]


def _one_cause(result: FileResult, alike: list[Finding], count: int, fix_flags: Sequence[str]) -> list[str]:
    first = min(alike, key=lambda finding: finding.severity)  # An error, if there is one.
    assert first.cause
    summary = first._replace(
        message=f"{first.cause.message} This is the cause of {plural(count, 'finding')}.",
        advice=first.cause.advice,
        remedy=next((finding.remedy for finding in alike if finding.remedy), None),
    )
    lines = [_headline(result.name, summary)]
    for rule in dict.fromkeys(finding.rule for finding in alike):
        examples = [finding for finding in alike if finding.rule == rule][:_EXAMPLES_OF_A_CAUSE]
        lines += (f"  at line {finding.line}, {rule}: {finding.message}" for finding in examples)
    return lines + _fix_lines(result, summary, fix_flags)


def unchecked_line(failure: Unchecked) -> str:
    return f"could not check {failure.name}: {failure.reason}" if failure.name else f"could not check: {failure.reason}"


def waiver_lines(tally: Tally) -> list[str]:
    return [f"note: {tally.waiver.verdict}: {tally.waiver.reason}"] if tally.waiver else []


def note_lines(tally: Tally) -> list[str]:
    return [f"note: {note}" for note in tally.notes] + waiver_lines(tally)


def closing_lines(tally: Tally) -> list[str]:
    return [*map(unchecked_line, tally.unchecked), *note_lines(tally)]


def totals(tally: Tally) -> str:
    found = f"{plural(tally.errors, 'error')} and {plural(tally.warnings, 'warning')}"
    return f"{found} in {plural(tally.files_with_findings, 'file')}" if tally.counts else "no findings"
