"""A cap on the work of one plan. It counts work and not time, so a file gets the same repair on every machine."""

from collections.abc import Iterable

from p4enc.engine.filters import Hits
from p4enc.engine.repair.draft import Draft
from p4enc.model.repair import Declined, Repair
from p4enc.rules.common.rule import Rank, Scope

# A unit is about a microsecond.
_ONCE_IT_HAS_REPAIRED, _IN_ALL = 1_000_000, 2_000_000
_BYTES_A_UNIT = 40
_FOR_AN_EDIT = 12
_FOR_A_FINDING, _FOR_A_PROGRAM_FINDING, _FOR_DAMAGE = 2, 15, 200


class Unfinished(Declined):
    def __init__(self, has_repaired: bool) -> None:
        advice = "Run p4enc fix --write on it until it repairs no more" if has_repaired else "Split it first"
        super().__init__(f"it needs more work than the limit for one run. {advice}")


class Allowance:
    def __init__(self) -> None:
        self._spent = 0
        self.has_run_out = False

    def spend(self, draft: Draft, repairs: Iterable[Repair], has_repaired: bool) -> bool:
        """Whether these may be tried. The first always may. Each result costs about as much to judge as `draft`."""
        self.has_run_out |= self._spent > (_ONCE_IT_HAS_REPAIRED if has_repaired else _IN_ALL)
        to_judge = len(draft.content) // _BYTES_A_UNIT + sum(map(_cost_of, draft.check.hits))
        self._spent += sum(to_judge + _FOR_AN_EDIT * len(repair.edits) for repair in repairs)
        return not self.has_run_out


def _cost_of(hits: Hits) -> int:
    if hits.check.scope is Scope.DAMAGE:
        return len(hits.offsets) * _FOR_DAMAGE
    return len(hits.offsets) * (_FOR_A_PROGRAM_FINDING if hits.rule.rank is Rank.PROGRAM else _FOR_A_FINDING)
