"""The lines of a text report, which commands and the trigger share."""

from collections.abc import Iterator, Sequence

from p4enc.engine.filters import SHOWN_PER_RULE
from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult, Finding, Unchecked
from p4enc.model.settings import ERROR
from p4enc.model.words import plural
from p4enc.report.advice import advice_lines, commands_for
from p4enc.report.console import Style, joined, styled
from p4enc.report.shell import p4enc_word
from p4enc.rules import RULE_NAMES, rule_named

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
        if count > max(len(alike), SHOWN_PER_RULE) or (cause.is_one_step and 1 < count <= SHOWN_PER_RULE):
            yield _one_cause(result, alike, count, fix_flags)
            findings = [finding for finding in findings if finding.cause != cause]
            omitted = {key: count for key, count in omitted.items() if key[0] not in rules}
    for finding in findings:
        yield [_headline(result.name, finding), *_fix_lines(result, finding, fix_flags)]
    for (rule, its_severity), count in omitted.items():
        yield [f"{result.name}: {not_shown(rule, its_severity, count)}"]


def not_shown(rule: str, severity: str, count: int) -> str:
    return f"{plural(count, f'more {rule} {severity}')} not shown"


def one_line(result: FileResult, finding: Finding, fix_flags: Sequence[str]) -> str:
    advice = advice_lines(result, finding, commands_for(result, finding, fix_flags))
    return f"{full_message(finding)} Fix: {', '.join(advice)}"


def rule_summary(name: str) -> str:
    """Empty for a finding that is no rule's, such as that of a broken policy."""
    return rule_named(name).page.splitlines()[0].replace("`", "") if name in RULE_NAMES else ""


def full_message(finding: Finding) -> str:
    return finding.message + (" (Inherited: an earlier revision had it too.)" if finding.is_inherited else "")


def _headline(name: str, finding: Finding) -> str:
    place = styled(f"{name}:{finding.line}:{finding.column}:", Style.STRONG)
    kind = styled(f"{finding.severity} {finding.rule}", Style.ERROR if finding.severity == ERROR else Style.WARNING)
    return joined(place, " ", kind, f": {full_message(finding)}")


def _fix_lines(result: FileResult, finding: Finding, fix_flags: Sequence[str]) -> list[str]:
    first, *rest = advice_lines(result, finding, commands_for(result, finding, fix_flags))
    return [joined("  ", styled("fix:", Style.GOOD), f" {first}"), *(f"       {line}" for line in rest)]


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
    return joined(
        styled("could not check", Style.ERROR), f" {failure.name}" if failure.name else "", f": {failure.reason}"
    )


def _note(text: str) -> str:
    return joined(styled("note:", Style.NOTE), f" {text}")


def waiver_lines(tally: Tally) -> list[str]:
    return [_note(f"{tally.waiver.verdict}: {tally.waiver.reason}")] if tally.waiver else []


def misfit_lines(tally: Tally) -> list[str]:
    if not tally.misfit:
        return []
    command = f"p4enc policy --write --add {p4enc_word(tally.misfit.entry)}"
    return [f"The policy may be at fault: {tally.misfit.reason}. If so, your admin can run: {command}"]


def note_lines(tally: Tally) -> list[str]:
    return [*map(_note, tally.notes), *waiver_lines(tally), *misfit_lines(tally)]


def closing_lines(tally: Tally) -> list[str]:
    return [*map(unchecked_line, tally.unchecked), *note_lines(tally)]


def totals(tally: Tally) -> str:
    found = (
        f"{'at least ' * tally.has_uncounted}{plural(tally.errors, 'error')} and {plural(tally.warnings, 'warning')}"
    )
    return f"{found} in {plural(tally.files_with_findings, 'file')}" if tally.counts else "no findings"


def account(tally: Tally) -> str:
    """The last line of a report."""
    files = f"{plural(tally.checked, 'file')} checked, {tally.skipped.total():,} skipped"
    excused = f" Comments excuse {plural(tally.excused, 'finding')}." if tally.excused else ""
    if not tally.unchecked:
        return f"{files}: {totals(tally)}.{excused}"
    return f"The check is incomplete. {files}" + (f": {totals(tally)}." if tally.counts else ".") + excused
