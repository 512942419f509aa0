"""Plans a file's repair: makes it readable, restores its text and form, converts it, and repairs what is left."""

from p4enc.model.limits import MAX_REPAIRED_LINES, MAX_TRIED
from p4enc.model.repair import UTF8, Declined, LinesLeft, Repair, Request, Unproved
from p4enc.reading.block import Block
from p4enc.repair.allowance import Allowance, unfinished
from p4enc.repair.draft import Draft
from p4enc.repair.invariant import is_worse, require_no_worse, require_same_text
from p4enc.repair.restoring import restored
from p4enc.repair.search import Plan, applied, search
from p4enc.syntax.kinds import Form, Outcome
from p4enc.targets.forms import is_unproved_utf16, vouched_target, ways_back

_SLIPPED = "this edit made it UTF-16, and nothing says that its reader takes that. Name the right encoding with --to"
_NOT_VOUCHED = "nothing says which other encoding its reader takes. If you know, name it with --to"


def plan_repair(original: Draft, request: Request) -> Plan:
    if original.check.is_data or not (original.findings or request.target):
        return Plan(original, [])
    if original.block.is_binary:
        request = Request()  # It has no encoding to convert from.
    if len(original.content) > MAX_REPAIRED_LINES and max(map(original.content.count, b"\r\n")) > MAX_REPAIRED_LINES:
        reason = Declined(f"it has over {MAX_REPAIRED_LINES:,} lines, the limit for a repair. Split it first")
        return Plan(original, [reason], is_refused=request.target is not None)
    allowance = Allowance()
    try:
        draft, declined, _ = _planned(original, request, allowance)
    except Declined as reason:
        return Plan(original, [reason.bare()], is_refused=True)
    if allowance.has_run_out and draft.findings:
        # The other reasons may not last.
        declined = [unfinished(draft is not original), *(each for each in declined if isinstance(each, LinesLeft))]
    elif draft.has_untried_findings:
        declined.append(Declined(f"it has over {MAX_TRIED:,} findings, and repairs were tried only for the first"))
    if draft.findings and not request.takes_guesses:
        offers = (*draft.offered_repairs(for_damage=True), *draft.offered_repairs(for_damage=False))
        declined += (Unproved(repair) for repair in offers if repair.is_guess)
    return Plan(draft, list({str(reason): reason for reason in declined}.values()))


def _planned(original: Draft, request: Request, allowance: Allowance) -> Plan:
    """Raises `Declined` if the conversion cannot be made."""
    # A file that is not what it seems must be made readable before its text is restored or converted.
    is_masked = original.check.is_masked
    readable = search(original, original, Request(), allowance) if is_masked else Plan(original, [])
    start = _gone_back(readable.draft, request, is_slip=True).draft if is_masked else original
    start, unproved, _ = restored(start, request.takes_guesses)
    start, stuck, _ = _gone_back(start, request, is_masked)
    if request.target and (draft := _converted(start, request, allowance)) is not start:
        plan = search(draft, start, request, allowance, has_repaired=not is_worse(draft, start))
        if allowance.has_run_out and is_worse(plan.draft, start):
            raise unfinished(has_repaired=False)
        require_no_worse(plan.draft, start)
    elif is_masked and start is readable.draft and not request.target:
        plan = readable
    else:
        plan = search(start, start, request, allowance, has_repaired=start is not original)
    is_retyped = is_masked and plan.draft.file.type != original.file.type
    if is_retyped and not request.target and is_unproved_utf16(plan.draft.block):
        return Plan(original, [*stuck, Declined(_SLIPPED)])  # A new type would complete the accident.
    return Plan(plan.draft, [*unproved, *(stuck if plan.draft.findings else ()), *plan.declined])


def _gone_back(start: Draft, request: Request, is_slip: bool) -> Plan:
    """A form that does not fit its type is a slip, and is undone even if another type would do as well."""
    best, declined = start, list[Declined]()
    for way in ways_back(start.block) if is_slip or start.findings else ():
        if request.target not in (None, way.convert_to):
            continue
        try:
            draft = applied(start, way, request)
            draft.is_back = way.goes_back and draft is not start
            require_same_text(draft)
            require_no_worse(draft, start)
        except Declined as reason:
            declined.append(reason.bare())
            continue
        if _faults(draft) < _faults(best) or (is_slip and best is start):
            best = draft
    return Plan(best, declined if best is start else [])


def _faults(draft: Draft) -> tuple[bool, int, int]:
    return draft.check.is_masked, draft.errors, draft.findings


def _converted(start: Draft, request: Request, allowance: Allowance) -> Draft:
    conversion = Repair("", convert_to=request.target)
    draft = applied(start, conversion, request)
    if draft is start:
        return start
    allowance.spend(start, [conversion])
    try:
        require_same_text(draft)
    except Declined:
        if request.target != UTF8 or draft.block.reading(Form.UTF8_BOM) is not Outcome.WORKS:
            raise
        draft = applied(draft, Repair("add a BOM", bom=True), request)
        require_same_text(draft)
    return draft


def plan_best(original: Draft, request: Request) -> Plan:
    """Converts a file whose findings call for that; and if the user named an encoding, any file in a code page."""
    if original.check.is_data:
        return Plan(original, [])
    if original.block.is_binary:
        return plan_repair(original, request)
    must_convert = asks_to_convert(request) and is_in_a_code_page(original.block)
    plans: list[Plan] = []
    refused: list[Plan] = []
    targets = _targets(original, request, must_convert)
    if must_convert and not targets:
        refused.append(Plan(original, [Declined(_NOT_VOUCHED)]))
    for target in targets:
        plan = plan_repair(original, request._replace(target=target))
        (refused if plan.is_refused else plans).append(plan)
        if not plan.is_refused and not plan.draft.findings:
            return plan
    if not (must_convert and plans):
        # It comes first, so that a conversion has to do better.
        plans.insert(0, plan_repair(original, request._replace(target=None)))
    best = min(plans, key=lambda plan: (plan.draft.errors, plan.draft.findings))
    is_missed = refused and not best.draft.read_as and (must_convert or best.draft.findings)
    return Plan(best.draft, [*refused[0].declined, *best.declined], is_refused=True) if is_missed else best


def asks_to_convert(request: Request) -> bool:
    return bool(request.target or request.source)


def is_in_a_code_page(block: Block) -> bool:
    base = block.traits.type.base
    return (base == "text" or (base == "binary" and block.traits.language is not None)) and not block.is_utf8


def _targets(original: Draft, request: Request, must_convert: bool) -> list[str | None]:
    """In the order in which they are tried. None stands for no conversion."""
    if request.target:
        return [request.target] if must_convert or original.findings else []
    offered = list(filter(None, original.offered_conversions()))
    if must_convert:
        return list(filter(None, dict.fromkeys([*offered, vouched_target(original.block)])))
    return [None, *offered] if offered else []
