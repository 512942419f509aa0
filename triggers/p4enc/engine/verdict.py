"""The verdict. Every command's, and the trigger's, is decided here."""

from collections.abc import Iterable
from typing import NamedTuple

from p4enc.model.finding import Waiver


class Verdict(NamedTuple):
    name: str
    exit_status: int
    let_through_by: str | None = None  # The trigger's flag that keeps a refusal from taking effect.


ACCEPTED, REFUSED, UNCHECKED = Verdict("accepted", 0), Verdict("refused", 1), Verdict("unchecked", 2)


def verdict_of(errors: int, is_incomplete: bool, waiver: Waiver | None) -> Verdict:
    if waiver:
        return Verdict(waiver.verdict, 0)
    return UNCHECKED if is_incomplete else REFUSED if errors else ACCEPTED


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max((ACCEPTED, *verdicts), key=lambda verdict: verdict.exit_status)


def as_enforced(verdict: Verdict, errors: int, warn_only: bool, allow_unchecked: bool) -> Verdict:
    """What becomes of a submit, which has only two ways to go."""
    if verdict.exit_status == 0:
        return verdict
    if warn_only:
        return Verdict("warned", 0, "--warn-only")
    if allow_unchecked and not errors:
        return Verdict("warned", 0, "--on-error allow")
    return verdict._replace(name=REFUSED.name)
