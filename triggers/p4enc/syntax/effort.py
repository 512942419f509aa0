"""A cap on the work that Python, as opposed to `re` and `bytes`, does for one file."""

from p4enc.model.errors import CouldNotCheck
from p4enc.model.limits import MAX_CLOSE_LOOKS

STEP = 8  # What a close look at one place costs. A unit is about a microsecond.


class Effort:
    """It counts work and not time, so a file gets the same verdict on every machine."""

    def __init__(self) -> None:
        self._left = MAX_CLOSE_LOOKS * STEP

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise CouldNotCheck(
                f"it has too many places that need a close look (the limit is about {MAX_CLOSE_LOOKS:,}). "
                "Split it, or have the policy skip it"
            )
