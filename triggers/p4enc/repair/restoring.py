"""Gives destroyed text back before any other repair is tried, since the others would keep the damage."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from p4enc.model.repair import Declined, Edit, LinesLeft, Request
from p4enc.model.settings import ERROR
from p4enc.repair.draft import Draft
from p4enc.repair.invariant import require_no_worse, require_same_text
from p4enc.repair.search import Plan, applied
from p4enc.rules.common.rule import Scope

_MOST_ROUNDS = 8  # A file can have met several accidents, one after another.


def restored(start: Draft, takes_guesses: bool) -> Plan:
    """The draft with the least damage left, and why that is left."""
    draft, left = start, _damaged_lines(start)
    declined: list[Declined] = []
    for _ in range(_MOST_ROUNDS):
        # Of equals, the first that the rules offer: an old revision knows better than a line alone.
        choices = []
        for step in _steps(draft, start, takes_guesses, declined) if left else ():
            choices.append((_still_left(left, step.edits[len(draft.edits) :]) | _damaged_lines(step), step))
            if not step.errors:
                break
        if not choices:
            break
        left, draft = min(choices, key=lambda choice: (len(choice[0]), choice[1].errors))
    return Plan(draft, [*(declined[-1:] if draft is start else []), *([LinesLeft(left)] if left else [])])


def _steps(draft: Draft, start: Draft, takes_guesses: bool, declined: list[Declined]) -> Iterator[Draft]:
    for repair in draft.offered_repairs(for_damage=True):
        if repair.is_guess and not takes_guesses:
            continue
        try:
            step = applied(draft, repair, Request())
            require_same_text(step)
            # A file that is refused for its damage loses nothing by being refused for its text.
            if step.check.is_masked or not any(start.places(ERROR, Scope.DAMAGE)):
                require_no_worse(step, start)
        except Declined as reason:
            declined.append(reason.bare())
            continue
        if step.content != draft.content:
            yield step


def _damaged_lines(draft: Draft) -> set[int]:
    return {line for _, line in draft.places(scope=Scope.DAMAGE)}


def _still_left(lines: set[int], edits: Sequence[Edit]) -> set[int]:
    """A line can stop being found without being restored, once the others that proved the accident are."""
    whole = {edit.line for edit in edits if not edit.leaves_damage}
    line_ends_put_back = sorted(edit.line for edit in edits for _ in range(edit.new.count("\n")))
    return {line + bisect_left(line_ends_put_back, line) for line in lines - whole}
