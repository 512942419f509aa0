"""A cap on the work of one plan. It counts work and not time, so a file gets the same repair on every machine."""

from p4enc.engine.repair.draft import Draft
from p4enc.model.repair import Declined
from p4enc.rules.common.rule import Scope

_ALLOWANCE = 1_000_000  # A unit is about a microsecond.
_BYTES_A_UNIT = 20
_FOR_A_FINDING, _FOR_DAMAGE = 10, 100


class Unfinished(Declined):
    def __init__(self) -> None:
        super().__init__("it needs more work than one run does. Run p4enc fix --write on it until it repairs no more")


class Allowance:
    """It stops only a plan that has repaired something, so each run gets further than the last."""

    def __init__(self) -> None:
        self._left = _ALLOWANCE
        self.has_stopped = False

    def spend(self, draft: Draft) -> None:
        """For one try at repairing `draft`, whose result costs about as much to judge as it did."""
        self._left -= len(draft.content) // _BYTES_A_UNIT
        for hits in draft.check.hits:
            self._left -= len(hits.offsets) * (_FOR_DAMAGE if hits.check.scope is Scope.DAMAGE else _FOR_A_FINDING)

    def stops(self, has_repaired: bool) -> bool:
        self.has_stopped |= has_repaired and self._left < 0
        return self.has_stopped
