"""The lines of a text report, which commands and the trigger share."""

from collections.abc import Iterator, Sequence

from p4enc.engine.tally import Tally
from p4enc.model.english import listed, plural
from p4enc.model.finding import FileResult, Finding, Unchecked
from p4enc.model.settings import ERROR
from p4enc.report.advice import advice_lines
from p4enc.report.console import Style, joined, styled
from p4enc.report.escaping import p4enc_word
from p4enc.rules import RULE_NAMES, rule_named


def each_finding(result: FileResult, fix_flags: Sequence[str]) -> Iterator[str]:
    for finding in result.findings:
        yield headline(result.name, finding, full_message(finding))
        first, *rest = advice_lines(result, finding, fix_flags)
        yield step("fix", first)
        yield from (f"       {line}" for line in rest)
    for (rule, severity), count in result.omitted.items():
        yield f"{result.name}: {not_shown(rule, severity, count)}"


def not_shown(rule: str, severity: str, count: int) -> str:
    return f"{plural(count, f'more {rule} {severity}')} not shown"


def one_line(result: FileResult, finding: Finding, fix_flags: Sequence[str]) -> str:
    advice = advice_lines(result, finding, fix_flags)
    return f"{full_message(finding)} Fix: {', '.join(advice)}"


def rule_summary(name: str) -> str:
    """Empty for a finding that is no rule's, such as that of a broken policy."""
    return rule_named(name).page.splitlines()[0].replace("`", "") if name in RULE_NAMES else ""


def full_message(finding: Finding) -> str:
    return finding.message + (" (Inherited: an earlier revision had it too.)" if finding.is_inherited else "")


def headline(name: str, finding: Finding, message: str) -> str:
    place = styled(f"{name}:{finding.line}:{finding.column}:", Style.STRONG)
    kind = styled(f"{finding.severity} {finding.rule}", Style.ERROR if finding.severity == ERROR else Style.WARNING)
    return joined(place, " ", kind, f": {message}")


def step(label: str, text: str) -> str:
    return joined("  ", styled(f"{label}:", Style.GOOD), f" {text}")


def unchecked_line(failure: Unchecked) -> str:
    return joined(
        styled("could not check", Style.ERROR), f" {failure.name}" if failure.name else "", f": {failure.reason}"
    )


def note(text: str) -> str:
    return joined(styled("note:", Style.NOTE), f" {text}")


def waiver_lines(tally: Tally) -> list[str]:
    return [note(f"{tally.waiver.verdict}: {tally.waiver.reason}")] if tally.waiver else []


def suggestion_lines(tally: Tally) -> list[str]:
    if not tally.suggestion:
        return []
    command = f"p4enc policy --write {tally.suggestion.flag} {p4enc_word(tally.suggestion.entry)}"
    return [f"The policy may be at fault: {tally.suggestion.reason}. If so, your admin can run: {command}"]


def note_lines(tally: Tally) -> list[str]:
    return [*map(note, tally.notes), *waiver_lines(tally), *suggestion_lines(tally)]


def closing_lines(tally: Tally) -> list[str]:
    return [*map(unchecked_line, tally.unchecked), *note_lines(tally)]


def totals(tally: Tally) -> str:
    found = f"{at_least(tally.has_uncounted)}{plural(tally.errors, 'error')} and {plural(tally.warnings, 'warning')}"
    return f"{found} in {plural(tally.files_with_findings, 'file')}" if tally.counts else "no findings"


def account(tally: Tally) -> str:
    """The last line of a report."""
    files = f"{plural(tally.checked, 'file')} checked, {tally.skipped.total():,} skipped"
    excused = f" Comments excuse {plural(tally.excused, 'finding')}." if tally.excused else ""
    if not tally.unchecked:
        return f"{files}: {totals(tally)}.{excused}"
    return f"The check is incomplete. {files}" + (f": {totals(tally)}." if tally.counts else ".") + excused


def status_lines(status: str, text: str, details: Sequence[str], style: Style = Style.PLAIN) -> list[str]:
    """One of doctor's findings, or of install's steps."""
    return [joined(styled(f"{status:<6}", style), text), *(f"{'':<10}{line}" for line in details)]


def some_of(names: Sequence[str], most: int) -> str:
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return listed([*names[:most], *more], "and")


def at_least(is_lower_bound: bool) -> str:
    return "at least " if is_lower_bound else ""
