"""Gives destroyed text back before any other repair is tried, since the others would keep the damage."""

from collections.abc import Callable, Iterator

from p4enc.engine.repair.draft import Draft
from p4enc.engine.repair.invariant import require_no_worse, require_same_text
from p4enc.model.repair import Declined, Repair
from p4enc.model.settings import ERROR
from p4enc.rules.common.rule import Scope

_MOST_ROUNDS = 4  # A file can have met several accidents, or need converting first.
_LINES_LISTED = 30


def restored(start: Draft, apply: Callable[[Draft, Repair], Draft]) -> tuple[Draft, list[Declined]]:
    """The draft with the least damage left, and why that is left."""
    best = draft = start
    declined: list[Declined] = []
    for _ in range(_MOST_ROUNDS):
        # Of equals, the first that the rules offer: an old revision knows better than a line alone.
        choices = sorted(
            _steps(draft, start, apply, declined),
            key=lambda step: (len({line for _, line in unrestored(start, step)}), step.errors),
        )
        if not choices:
            break
        draft = choices[0]
        if len(draft.edits) > len(best.edits):
            best = draft
    left = sorted({line for _, line in unrestored(start, best)})
    if not left:
        return best, []
    if best is start and declined:
        return best, declined[-1:]
    listed = ", ".join(map(str, left[:_LINES_LISTED])) + (
        f" and {len(left) - _LINES_LISTED:,} more" * (len(left) > _LINES_LISTED)
    )
    return best, [Declined(f"nothing proves what the text was on line{'s' * (len(left) > 1)} {listed}")]


def _steps(
    draft: Draft, start: Draft, apply: Callable[[Draft, Repair], Draft], declined: list[Declined]
) -> Iterator[Draft]:
    for repair in draft.offered_repairs(for_damage=True):
        try:
            step = apply(draft, repair)
            if repair.convert_from and any(source.is_utf8 for source in draft.block.earlier[:1]):
                step = step.saved_as("utf-8")  # Its literals only get back the bytes that they had.
            require_same_text(step)
            # A file that is refused for its damage loses nothing by being refused for its text.
            if step.check.is_masked or not _damage(start, ERROR):
                require_no_worse(step, start)
        except Declined as reason:
            declined.append(reason.bare())
            continue
        if step.content != draft.content:
            yield step


def _damage(draft: Draft, severity: str | None = None) -> set[tuple[str, int]]:
    """The rule and line of each finding about destroyed text."""
    return set(draft.places(severity, Scope.DAMAGE))


def unrestored(start: Draft, draft: Draft) -> set[tuple[str, int]]:
    """A line can stop being found without being restored, once the other lines that proved the accident are."""
    edited = {edit.line for edit in draft.edits}
    return _damage(draft) | {(rule, line) for rule, line in _damage(start) if line not in edited}
