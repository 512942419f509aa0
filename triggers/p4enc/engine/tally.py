"""The running totals of a check."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from p4enc.engine.verdict import UNCHECKED, Verdict, verdict_of, worst
from p4enc.model.finding import FileResult, Unchecked, Waiver
from p4enc.model.settings import ERROR, WARNING


class Suggestion(NamedTuple):
    """A sign that a refusal is the policy's fault."""

    reason: str
    entry: str  # That would mend it, on one line; or a path to survey.
    flag: str = "--add"  # With which `p4enc policy` takes that.


class Tally:
    """Accounts for every listed file. Results pass straight on to a report, so that memory stays flat."""

    def __init__(self, on_result: Callable[[FileResult], None]) -> None:
        self._on_result = on_result
        self.checked = 0
        self.skipped: Counter[str] = Counter()
        self.unchecked: list[Unchecked] = []
        self.counts: Counter[tuple[str, str]] = Counter()
        self.files_with_findings = 0
        self.files_by_rule: Counter[str] = Counter()
        self.excused = 0
        self.has_uncounted = False  # The verdict is exact, but the totals are "at least".
        self.waiver: Waiver | None = None
        self.suggestion: Suggestion | None = None
        self.notes: dict[str, None] = {}  # An ordered set.
        self._absorbed: set[Verdict] = set()  # Of other checks, each with its own waiver.

    def add(self, result: FileResult) -> None:
        self.checked += 1
        self.excused += len(result.excuses)
        self.has_uncounted |= result.has_uncounted
        if result.counts:
            self.files_with_findings += 1
            self.counts.update(result.counts)
            self.files_by_rule.update({rule for rule, _ in result.counts})
        self._on_result(result)

    @contextmanager
    def watching(self, watcher: Callable[[FileResult], None]) -> Iterator[None]:
        """Meanwhile, each result goes to `watcher` as well."""
        on_result = self._on_result

        def to_both(result: FileResult) -> None:
            watcher(result)
            on_result(result)

        self._on_result = to_both
        try:
            yield
        finally:
            self._on_result = on_result

    def fail(self, failure: Unchecked) -> None:
        self.unchecked.append(failure)
        if self._absorbed:
            self._absorbed.add(UNCHECKED)

    def absorb(self, other: "Tally") -> None:
        self.checked += other.checked
        self.skipped += other.skipped
        self.unchecked += [failure for failure in other.unchecked if failure.name or failure not in self.unchecked]
        self.counts += other.counts
        self.notes |= other.notes
        self.suggestion = self.suggestion or other.suggestion
        self.files_with_findings += other.files_with_findings
        self.files_by_rule += other.files_by_rule
        self.excused += other.excused
        self.has_uncounted |= other.has_uncounted
        self._absorbed.add(other.verdict)

    @contextmanager
    def catching_failures(self) -> Iterator[None]:
        """The error boundary of a check: whatever goes wrong, the findings so far stand, and it is not clean."""
        try:
            yield
        except BrokenPipeError:
            raise
        except Exception as error:
            self.fail(Unchecked.because_of(error))

    def note(self, text: str) -> None:
        self.notes[text] = None

    def total(self, severity: str) -> int:
        return sum(count for (_, its_severity), count in self.counts.items() if its_severity == severity)

    @property
    def errors(self) -> int:
        return self.total(ERROR)

    @property
    def warnings(self) -> int:
        return self.total(WARNING)

    @property
    def by_rule(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for (rule, _), count in self.counts.items():
            totals[rule] += count
        return dict(totals.most_common())

    @property
    def verdict(self) -> Verdict:
        return worst(self._absorbed) if self._absorbed else verdict_of(self.errors, bool(self.unchecked), self.waiver)

    @property
    def exit_status(self) -> int:
        return self.verdict.exit_status
