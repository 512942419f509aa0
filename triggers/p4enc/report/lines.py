"""The lines of a text report, which commands and the trigger share."""

from collections import Counter
from collections.abc import Iterator

from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult, Finding, Unchecked
from p4enc.model.words import plural
from p4enc.rules.cpp_hazards import HAZARD_RULES

SHOWN_PER_RULE = 10
_EXAMPLES_BESIDE_BOM_ADVICE = 2


def finding_blocks(result: FileResult, severity: str | None = None) -> Iterator[list[str]]:
    """The lines of each finding, and of each count of those left out."""
    findings = [finding for finding in result.findings if severity in (None, finding.severity)]
    counts = Counter({key: count for key, count in result.counts.items() if severity in (None, key[1])})
    hazards = [finding for finding in findings if finding.rule in HAZARD_RULES]
    hazard_count = sum(count for (rule, _), count in counts.items() if rule in HAZARD_RULES)
    if hazards and hazards[0].bom_repairs and hazard_count > max(len(hazards), SHOWN_PER_RULE):
        yield _one_bom(result.name, hazards, hazard_count)
        counts = Counter({key: count for key, count in counts.items() if key[0] not in HAZARD_RULES})
        findings = [finding for finding in findings if finding.rule not in HAZARD_RULES]
    for finding in findings:
        counts[finding.rule, finding.severity] -= 1
        yield [_headline(result.name, finding), f"  fix: {finding.fix}"]
    for (rule, its_severity), count in (+counts).items():
        yield [f"{result.name}: {plural(count, f'more {rule} {its_severity}')} not shown"]


def full_message(finding: Finding) -> str:
    return finding.message + (" (inherited: an earlier revision had it too)" if finding.is_inherited else "")


def _headline(name: str, finding: Finding) -> str:
    return f"{name}:{finding.line}:{finding.column}: {finding.severity} {finding.rule}: {full_message(finding)}"


def _one_bom(name: str, hazards: list[Finding], count: int) -> list[str]:
    first = min(hazards, key=lambda finding: finding.severity)  # An error, if there is one.
    message = (
        f"{plural(count, 'compiler hazard')} here have one cause: the file is UTF-8 without a BOM, "
        "so MSVC on East Asian Windows reads it in that machine's code page. One BOM repairs them all"
    )
    lines = [_headline(name, first._replace(message=message))]
    for rule in HAZARD_RULES:
        examples = [finding for finding in hazards if finding.rule == rule][:_EXAMPLES_BESIDE_BOM_ADVICE]
        lines += (f"  at line {finding.line}, {rule}: {finding.message}" for finding in examples)
    return [
        *lines,
        "  fix: save it as UTF-8 with a BOM (p4enc fix does, unless a narrow literal would change). If no build is "
        "exposed, say so in the policy: compiled-line-ends: crlf when every Windows workspace gets CRLF, "
        "or compiler-code-pages: [65001] when MSVC is given /utf-8",
    ]


def unchecked_line(failure: Unchecked) -> str:
    return f"could not check {failure.name}: {failure.reason}" if failure.name else f"could not check: {failure.reason}"


def note_lines(tally: Tally) -> list[str]:
    waiver = [f"note: {tally.waiver.verdict}: {tally.waiver.reason}"] if tally.waiver else []
    return [f"note: {note}" for note in tally.notes] + waiver


def closing_lines(tally: Tally) -> list[str]:
    return [*map(unchecked_line, tally.unchecked), *note_lines(tally)]


def totals(tally: Tally) -> str:
    found = f"{plural(tally.errors, 'error')} and {plural(tally.warnings, 'warning')}"
    return f"{found} in {plural(tally.files_with_findings, 'file')}" if tally.counts else "no findings"
