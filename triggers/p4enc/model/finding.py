"""What checking produces."""

from collections import Counter
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck, explain_failure


class Finding(NamedTuple):
    line: int
    column: int
    rule: str
    severity: str
    message: str
    fix: str
    is_inherited: bool
    bom_repairs: bool


class FileResult(NamedTuple):
    name: str
    findings: list[Finding]  # The ones that were described, in the file's order.
    counts: Counter[tuple[str, str]]  # All of them, by rule and severity.


class Unchecked(NamedTuple):
    name: str | None  # None when it is not about one file.
    reason: str
    crash: Exception | None = None  # A bug, for the log.

    @classmethod
    def because_of(cls, error: Exception, name: str | None = None) -> "Unchecked":
        return cls(name, explain_failure(error), None if isinstance(error, CouldNotCheck) else error)


class Waiver(NamedTuple):
    verdict: str  # "bypassed" or "exempt"
    reason: str
