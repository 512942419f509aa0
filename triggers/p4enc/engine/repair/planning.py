"""Searches the repairs that rules offer for the smallest that is safe and leaves the least."""

from collections.abc import Iterator
from typing import NamedTuple

from p4enc.engine.repair.allowance import Allowance, unfinished
from p4enc.engine.repair.draft import MAX_TRIED, Draft
from p4enc.engine.repair.invariant import is_worse, require_no_worse, require_same_text
from p4enc.model.repair import UTF8, UTF8_WITH_BOM, Declined, Repair, Request

_MAX_DRAFTS = 16
MAX_LINES = 1_000_000  # Each costs a few microseconds.


class Plan(NamedTuple):
    draft: Draft
    declined: list[Declined]  # Why more was not done.
    is_refused: bool = False  # The conversion that was asked for cannot be made.


def plan_repair(original: Draft, request: Request) -> Plan:
    if original.check.is_data or not (original.findings or request.target):
        return Plan(original, [])
    if len(original.content) > MAX_LINES and max(map(original.content.count, b"\r\n")) > MAX_LINES:
        reason = Declined(f"it has over {MAX_LINES:,} lines, the limit for a repair. Split it first")
        return Plan(original, [reason], is_refused=request.target is not None)
    allowance = Allowance()
    try:
        draft, declined, _ = _planned(original, request, allowance)
    except Declined as reason:
        return Plan(original, [_bare(reason)], is_refused=True)
    if allowance.has_run_out and draft.findings:
        declined = [unfinished(has_repaired=draft is not original)]  # The other reasons may not last.
    elif draft.has_untried_findings:
        declined.append(Declined(f"it has over {MAX_TRIED:,} findings, and repairs were tried only for the first"))
    return Plan(draft, list({str(reason): reason for reason in declined}.values()))


def _planned(original: Draft, request: Request, allowance: Allowance) -> Plan:
    """Raises `Declined` if the conversion cannot be made."""
    # A file that is not what it seems must be made readable before its text is restored or converted.
    is_masked = original.check.is_masked
    readable = _search(original, original, Request(), allowance) if is_masked else Plan(original, [])
    start, unproved = _restored(readable.draft, allowance)
    if request.target and (draft := _converted(start, request, allowance)) is not start:
        plan = _search(draft, start, request, allowance, has_repaired=not is_worse(draft, start))
        if allowance.has_run_out and is_worse(plan.draft, start):
            raise unfinished(has_repaired=False)
        require_no_worse(plan.draft, start)
    elif is_masked and start is readable.draft and not request.target:
        plan = readable
    else:
        plan = _search(start, start, request, allowance, has_repaired=start is not original)
    return Plan(plan.draft, [*unproved, *plan.declined])


def _restored(start: Draft, allowance: Allowance) -> tuple[Draft, list[Declined]]:
    if not start.has_damage:
        return start, []
    from p4enc.engine.repair.restoring import restored

    def apply(draft: Draft, repair: Repair) -> Draft:
        # Until some text is back there are only a few alternatives, and any of them may be the right one.
        if draft.edits and allowance.refuses(has_repaired=True):
            raise unfinished(has_repaired=True)
        allowance.spend(draft, [repair])
        return _applied(draft, repair, Request())

    return restored(start, apply)


def _converted(start: Draft, request: Request, allowance: Allowance) -> Draft:
    draft = _convert(start, request)
    if draft is start:
        return start
    allowance.spend(start, [Repair("", convert_to=request.target)])
    try:
        require_same_text(draft)
    except Declined:
        if request.target != UTF8 or not draft.traits.syntax.skips_bom:
            raise
        draft = _applied(draft, Repair("add a BOM", bom=True), request)
        require_same_text(draft)
    return draft


def _convert(draft: Draft, request: Request) -> Draft:
    from p4enc.engine.repair.conversion import convert  # Most refusals need no ranking of code pages.

    return convert(draft, request)


def _search(start: Draft, baseline: Draft, request: Request, allowance: Allowance, has_repaired: bool = False) -> Plan:
    """The cheapest first, so that the first to leave nothing is the answer.

    `has_repaired` says that `start` is worth writing as it is.
    """

    def cost(draft: Draft) -> tuple[bool, int]:
        return draft.file.type != start.file.type, draft.size

    def merit(draft: Draft) -> tuple[bool, int, int, tuple[bool, int]]:
        return draft.check.is_masked, draft.errors, draft.findings, cost(draft)

    def identity(draft: Draft) -> tuple[int, int, bytes]:
        return len(draft.content), hash(draft.content), draft.file.type

    best, declined = start, list[Declined]()
    waiting, seen = [start], {identity(start)}
    for _ in range(_MAX_DRAFTS):
        if not (waiting and best.findings):
            break
        waiting.sort(key=cost)
        draft = waiting.pop(0)
        if merit(draft) < merit(best):
            try:
                require_same_text(draft)
                require_no_worse(draft, baseline)
                best, has_repaired = draft, True
            except Declined as reason:
                declined.append(_bare(reason))
        repairs = _to_try(draft, request)
        if (repairs or waiting) and has_repaired and allowance.refuses(has_repaired):
            break
        # Otherwise those that wait are still judged: the cheapest repair is often not a safe one.
        if repairs and not allowance.refuses(has_repaired):
            allowance.spend(draft, repairs)
            for following in _following(draft, repairs, baseline, request, declined):
                if identity(following) not in seen:
                    seen.add(identity(following))
                    waiting.append(following)
    return Plan(best, declined if best.findings else [])


def _bare(reason: Declined) -> Declined:
    """Its traceback would keep the drafts in memory."""
    reason.__context__ = reason.__cause__ = None
    return reason.with_traceback(None)


def _to_try(draft: Draft, request: Request) -> list[Repair]:
    def is_wanted(repair: Repair) -> bool:
        undoes_request = repair.bom is False and request.target == UTF8_WITH_BOM
        return not undoes_request and repair.needed_target in (None, request.target)

    return list(filter(is_wanted, draft.offered_repairs(for_damage=False)))


def _following(
    draft: Draft, repairs: list[Repair], baseline: Draft, request: Request, declined: list[Declined]
) -> Iterator[Draft]:
    for repair in repairs:
        try:
            following = _applied(draft, repair, request)
            # An edit makes its line new, and with it any finding that the line had inherited.
            if (
                repair.edits
                and draft.ancestry.finding_keys
                and (harmed := {line for _, line in following.errors_beyond(baseline)})
            ):
                edits = tuple(edit for edit in repair.edits if edit.line not in harmed)
                yield following
                following = _applied(draft, repair._replace(edits=edits), request)
            yield following
        except Declined as reason:
            declined.append(_bare(reason))


def _applied(start: Draft, repair: Repair, request: Request) -> Draft:
    draft = start
    if repair.recover and (content := repair.recover(draft.content)) != draft.content:
        draft = draft.recovered(content)
    if repair.convert_to and not repair.on_request:
        draft = _convert(
            draft, request._replace(target=repair.convert_to, source=repair.convert_from or request.source)
        )
    if repair.edits:
        draft = draft.edited(repair.edits)
    if repair.save_as:
        draft = draft.saved_as(repair.save_as)
    if repair.bom is not None and repair.bom != draft.document.has_bom:
        draft = draft.with_bom(repair.bom)
    if repair.summary and draft is not start:
        draft.steps += (repair.summary,)
    return draft.retyped(repair.type) if repair.type else draft
