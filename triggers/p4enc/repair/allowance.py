"""A cap on the work of one plan. It counts work and not time, so a file gets the same repair on every machine."""

from collections.abc import Sequence

from p4enc.engine.filters import Hits
from p4enc.model.limits import MAX_REPAIR_WORK
from p4enc.model.repair import Declined, Repair
from p4enc.repair.draft import Draft
from p4enc.rules.common.rule import Rank, Scope

_FOR_A_KILOBYTE, _FOR_A_SCANNED_KILOBYTE = 25, 100
_FOR_A_FINDING, _FOR_A_PROGRAM_FINDING, _FOR_DAMAGE = 2, 15, 200
_FOR_AN_EDIT = 12


class Allowance:
    def __init__(self) -> None:
        self._spent = 0
        self.has_run_out = False

    def spend(self, draft: Draft, repairs: Sequence[Repair]) -> None:
        """For trying these. Each result costs about as much to judge as `draft` did."""
        for_a_kilobyte = _FOR_A_SCANNED_KILOBYTE if draft.checklist.needs_whole_file else _FOR_A_KILOBYTE
        to_judge = len(draft.content) // 1000 * for_a_kilobyte + sum(map(_cost_of, draft.check.hits))
        self._spent += sum(to_judge + _FOR_AN_EDIT * len(repair.edits) for repair in repairs)

    def refuses(self) -> bool:
        """To be asked only when there is more to try."""
        self.has_run_out = self._spent > MAX_REPAIR_WORK
        return self.has_run_out


def unfinished(has_repaired: bool) -> Declined:
    advice = "Run p4enc fix --write on it until it repairs no more" if has_repaired else "Split it first"
    return Declined(f"it needs more work than the limit for one run. {advice}")


def _cost_of(hits: Hits) -> int:
    if hits.check.scope is Scope.DAMAGE:
        return len(hits.offsets) * _FOR_DAMAGE
    return len(hits.offsets) * (_FOR_A_PROGRAM_FINDING if hits.rule.rank is Rank.PROGRAM else _FOR_A_FINDING)
