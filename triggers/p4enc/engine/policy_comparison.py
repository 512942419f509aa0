"""Judges the same files under two policies, to learn which of them change their verdict."""

from collections import Counter
from collections.abc import Callable, Sequence

from p4enc.engine.filters import COUNT_ONLY, DisplayLimit
from p4enc.engine.shared_content import SharedContent
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult
from p4enc.policy.checklists import Checklists


class PolicyComparison:
    """The tally gets the results of newly refused files alone. A file that either policy cannot check is neither."""

    def __init__(
        self, current: Checklists, proposed: Checklists, tally: Tally, on_relieved: Callable[[FileResult], None]
    ) -> None:
        self._current, self._proposed = current, proposed
        self._tally = tally
        self._on_relieved = on_relieved
        self._shown: set[str] = set()
        self.errors_now: Counter[str] = Counter()  # By rule.
        self.errors_proposed: Counter[str] = Counter()
        self.newly_refused = self.no_longer_refused = self.still_refused = 0

    def check(self, listing: Sequence[File], content: SharedContent, limit: DisplayLimit) -> None:
        before: dict[File, FileResult] = {}
        after: dict[File, FileResult] = {}
        now, proposed = Tally(_keeping_refused(before)), Tally(_keeping_refused(after))
        try:
            content.check(listing, self._current, now, COUNT_ONLY)
            # Describing findings costs far more than counting them.
            at_risk = {file: None for file in listing if file not in before and self._is_judged_otherwise(file)}
            content.check([file for file in listing if file not in at_risk], self._proposed, proposed, COUNT_ONLY)
            content.check(list(at_risk), self._proposed, proposed, limit)
        finally:
            failures = list(dict.fromkeys(now.unchecked + proposed.unchecked))
            self._tally.unchecked += failures
        failed = {failure.name for failure in failures}
        checked_before = self._tally.checked
        for file in listing:
            if (file in before or file in after) and file.name not in failed:
                self._classify(before.get(file), after.get(file))
        self._tally.checked = checked_before + proposed.checked
        self._tally.skipped += proposed.skipped

    def _is_judged_otherwise(self, file: File) -> bool:
        try:
            return self._current.of(file).traits != self._proposed.of(file).traits
        except CouldNotCheck:
            return True

    def _classify(self, before: FileResult | None, after: FileResult | None) -> None:
        self.errors_now.update(before.errors if before else ())
        self.errors_proposed.update(after.errors if after else ())
        if before and after:
            self.still_refused += 1
        elif before:
            self.no_longer_refused += 1
            self._on_relieved(before)
        elif after:
            self.newly_refused += 1
            if after.same_as not in self._shown:
                after = after._replace(same_as=None)  # The current policy refuses the file that it is a copy of.
                self._shown.add(after.name)
            self._tally.add(after)


def _keeping_refused(results: dict[File, FileResult]) -> Callable[[FileResult], None]:
    return lambda result: results.update({result.file: result} if result.errors else {})
