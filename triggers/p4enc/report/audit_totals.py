"""What an audit adds to a report: totals by folder, what streams share, and what another policy changes."""

from collections import Counter

from p4enc.engine.policy_comparison import PolicyComparison
from p4enc.engine.tally import Tally
from p4enc.model.english import plural
from p4enc.model.finding import FileResult
from p4enc.report.console import Style, joined, styled
from p4enc.report.escaping import json_text
from p4enc.report.report import Report, TotalsTable, by_rule


class AuditTotals:
    def __init__(self, report: Report, levels: int) -> None:
        """A folder's name is cut to `levels` parts, of which `//` is two."""
        self._report = report
        self._levels = levels
        self._findings: Counter[str] = Counter()
        self._files: Counter[str] = Counter()
        self._shared_findings: Counter[tuple[str, str]] = Counter()
        self._shared_files: Counter[tuple[str, str]] = Counter()

    def add(self, result: FileResult) -> None:
        if not (count := result.counts.total()):
            return
        folder = "/".join(result.name.split("/")[:-1][: self._levels])
        self._findings[folder] += count
        self._files[folder] += 1
        if result.same_as:
            roots = _where_they_part(result.name, result.same_as)
            self._shared_findings[roots] += count
            self._shared_files[roots] += 1

    def finish(self, tally: Tally) -> None:
        folders = {folder: (count, self._files[folder]) for folder, count in self._findings.most_common()}
        shared = [(*roots, count, self._shared_files[roots]) for roots, count in self._shared_findings.most_common()]
        self._report.tables += [
            by_rule(tally),
            TotalsTable("By folder", ("findings", "files"), folders, is_breakdown=True),
            TotalsTable(
                "Copies, whose findings are listed only once",
                ("findings", "files"),
                {f"{copy}, the same as in {first}": figures for copy, first, *figures in shared},
            ),
        ]
        self._report.fields |= {
            "folders": {json_text(folder): findings for folder, (findings, _) in folders.items()},
            "files_by_folder": {json_text(folder): files for folder, (_, files) in folders.items()},
            "shared": [
                {"folder": json_text(copy), "same_as": json_text(first), "findings": findings, "files": files}
                for copy, first, findings, files in shared
            ],
        }
        if copies := self._shared_files.total():
            distinct = tally.counts.total() - self._shared_findings.total()
            self._report.conclusions.append(
                f"Without the copies: {plural(distinct, 'finding')} "
                f"in {plural(tally.files_with_findings - copies, 'file')}."
            )


def _where_they_part(copy: str, first: str) -> tuple[str, str]:
    """The two folders below which the paths are the same."""
    one, other = copy.split("/"), first.split("/")
    while min(len(one), len(other)) > 3 and one[-1] == other[-1]:
        del one[-1], other[-1]
    return "/".join(one), "/".join(other)


def show_relieved(report: Report, result: FileResult) -> None:
    errors = ", ".join(f"{count:,} {rule}" for rule, count in result.errors.items())
    line = joined(f"{result.name}: ", styled("no longer refused", Style.GOOD), f" (now: {errors})")
    item = {"path": json_text(result.name), "rules": result.errors}
    if not report.is_summary:
        report.record("no_longer_refused", item, [line])


def show_comparison(report: Report, comparison: PolicyComparison, policy: str) -> None:
    now, proposed = comparison.errors_now, comparison.errors_proposed
    rules = {rule: (now[rule], proposed[rule]) for rule, _ in (now + proposed).most_common()}
    report.tables.insert(0, TotalsTable("Errors in all files", ("now", "proposed"), rules))
    report.conclusions += [
        f"{policy} would newly refuse {plural(comparison.newly_refused, 'file')}, and stop refusing "
        f"{comparison.no_longer_refused:,}. Both policies refuse {comparison.still_refused:,}.",
        "Only the findings of newly refused files are listed and counted.",
    ]
    report.fields["no_longer_refused"] = []
    report.fields["comparison"] = {
        "newly_refused": comparison.newly_refused,
        "no_longer_refused": comparison.no_longer_refused,
        "still_refused": comparison.still_refused,
        "errors_now": now,
        "errors_proposed": proposed,
    }
