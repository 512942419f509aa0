"""Searches the repairs that rules offer for the smallest that is safe and leaves the least."""

from collections.abc import Iterator
from typing import NamedTuple

from p4enc.engine.repair.conversion import convert
from p4enc.engine.repair.draft import Draft
from p4enc.engine.repair.invariant import require_no_worse, require_same_text
from p4enc.engine.repair.restoring import restored
from p4enc.model.repair import UTF8, UTF8_WITH_BOM, Declined, Repair, Request

_MAX_DRAFTS = 16
MAX_LINES = 1_000_000  # Each costs about a kilobyte of memory.


class Plan(NamedTuple):
    draft: Draft
    declined: list[Declined]  # Why more was not done.
    is_refused: bool = False  # The conversion that was asked for cannot be made.


def plan_repair(original: Draft, request: Request) -> Plan:
    if original.check.is_data:
        return Plan(original, [])
    if (original.findings or request.target) and max(map(original.content.count, b"\r\n")) > MAX_LINES:
        reason = Declined(f"it has over {MAX_LINES:,} lines, the limit for a repair. Split it first")
        return Plan(original, [reason], is_refused=request.target is not None)
    # A file that is not what it seems must be made readable before its text is restored or converted.
    readable = _search(original, original, Request()) if original.check.is_masked else Plan(original, [])
    start, unproved = restored(readable.draft, lambda draft, repair: _applied(draft, repair, Request()))
    if request.target is None:
        plan = readable if original.check.is_masked and start is readable.draft else _search(start, start, request)
    else:
        try:
            plan = _converted(start, request)
        except Declined as reason:
            return Plan(original, [reason], is_refused=True)
    return plan._replace(declined=[*unproved, *plan.declined])


def _converted(start: Draft, request: Request) -> Plan:
    draft = convert(start, request)
    if draft is start:
        return _search(start, start, request)
    try:
        require_same_text(draft)
    except Declined:
        if request.target != UTF8 or not draft.traits.syntax.skips_bom:
            raise
        draft = _applied(draft, Repair("add a BOM", bom=True), request)
        require_same_text(draft)
    plan = _search(draft, start, request)
    require_no_worse(plan.draft, start)
    return plan


def _search(start: Draft, baseline: Draft, request: Request) -> Plan:
    """The cheapest first, so that the first to leave nothing is the answer."""

    def cost(draft: Draft) -> tuple[bool, int]:
        return draft.file.type != start.file.type, draft.size

    def merit(draft: Draft) -> tuple[bool, int, int, tuple[bool, int]]:
        return draft.check.is_masked, draft.errors, draft.findings, cost(draft)

    best, declined = start, list[Declined]()
    waiting, seen = [start], {(start.content, start.file.type)}
    for _ in range(_MAX_DRAFTS):
        if not (waiting and best.findings):
            break
        waiting.sort(key=cost)
        draft = waiting.pop(0)
        if merit(draft) < merit(best):
            try:
                require_same_text(draft)
                require_no_worse(draft, baseline)
                best = draft
            except Declined as reason:
                declined.append(reason)
        for following in _following(draft, baseline, request, declined):
            if (following.content, following.file.type) not in seen:
                seen.add((following.content, following.file.type))
                waiting.append(following)
    return Plan(best, list({str(reason): reason for reason in declined}.values()) if best.findings else [])


def _following(draft: Draft, baseline: Draft, request: Request, declined: list[Declined]) -> Iterator[Draft]:
    for repair in draft.offered_repairs(for_damage=False):
        undoes_request = repair.bom is False and request.target == UTF8_WITH_BOM
        if undoes_request or (repair.on_request and repair.convert_to != request.target):
            continue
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
            declined.append(reason)


def _applied(start: Draft, repair: Repair, request: Request) -> Draft:
    draft = start
    if repair.recover and (content := repair.recover(draft.content)) != draft.content:
        draft = draft.recovered(content)
    if repair.convert_to and not repair.on_request:
        draft = convert(draft, request._replace(target=repair.convert_to, source=repair.convert_from or request.source))
    if repair.edits:
        draft = draft.edited(repair.edits)
    if repair.save_as:
        draft = draft.saved_as(repair.save_as)
    if repair.bom is not None and repair.bom != draft.document.has_bom:
        draft = draft.with_bom(repair.bom)
    if repair.summary and draft is not start:
        draft.steps += (repair.summary,)
    return draft.retyped(repair.type) if repair.type else draft
