"""Plans a file's repair: makes it readable, restores its text and form, converts it, and repairs what is left."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from p4enc.model.limits import MAX_REPAIRED_LINES, MAX_TRIED
from p4enc.model.repair import UTF8, Declined, Edit, LinesLeft, Repair, Request, Unproved
from p4enc.model.settings import ERROR
from p4enc.reading.block import Block
from p4enc.repair.draft import Draft
from p4enc.repair.invariant import is_worse, require_no_worse, require_same_text
from p4enc.repair.search import Plan, WorkLimit, search, with_repair
from p4enc.rules.common.rule import Scope
from p4enc.syntax.kinds import Form, Outcome
from p4enc.targets.forms import is_unproved_utf16, repairs_going_back, vouched_target

_MOST_ROUNDS = 8  # A file can have met several accidents, one after another.
_NOW_UTF16 = "this edit made it UTF-16, and nothing says that its reader takes that. Name the right encoding with --to"
_NOT_VOUCHED = "nothing says which other encoding its reader takes. If you know, name it with --to"


def plan_repair(original: Draft, request: Request) -> Plan:
    if original.block.is_binary:
        request = Request()  # It has no encoding to convert from.
    if not (original.findings or request.target):
        return Plan(original, [])
    if len(original.content) > MAX_REPAIRED_LINES and max(map(original.content.count, b"\r\n")) > MAX_REPAIRED_LINES:
        reason = Declined(f"it has over {MAX_REPAIRED_LINES:,} lines, the limit for a repair. Split it first")
        return Plan(original, [reason], is_refused=request.target is not None)
    limit = WorkLimit()
    try:
        draft, declined, _ = _planned(original, request, limit)
    except Declined as reason:
        return Plan(original, [reason.bare()], is_refused=True)
    if limit.was_reached and draft.findings:
        # The other reasons may not last.
        declined = [_unfinished(draft is not original), *(each for each in declined if isinstance(each, LinesLeft))]
    elif draft.has_untried_findings:
        declined.append(Declined(f"it has over {MAX_TRIED:,} findings, and repairs were tried only for the first"))
    if not request.takes_guesses:
        offers = (*draft.offered_repairs(for_damage=True), *draft.offered_repairs(for_damage=False))
        declined += (Unproved(repair) for repair in offers if repair.is_guess)
    return Plan(draft, _each_once(declined))


def _each_once(reasons: list[Declined]) -> list[Declined]:
    return list({str(reason): reason for reason in reasons}.values())


def _planned(original: Draft, request: Request, limit: WorkLimit) -> Plan:
    """Raises `Declined` if the conversion cannot be made."""
    # A file that is not what it seems must be made readable before its text is restored or converted.
    is_masked = original.check.is_masked
    readable = search(original, original, Request(), limit) if is_masked else Plan(original, [])
    start = _in_earlier_form(readable.draft, request, misfits_type=True).draft if is_masked else original
    start, unproved, _ = restored(start, request.takes_guesses)
    start, stuck, _ = _in_earlier_form(start, request, is_masked)
    if request.target and (draft := _converted(start, request, limit)) is not start:
        plan = search(draft, start, request, limit, has_repaired=not is_worse(draft, start))
        if limit.was_reached and is_worse(plan.draft, start):
            raise _unfinished(has_repaired=False)
        require_no_worse(plan.draft, start)
    elif is_masked and start is readable.draft and not request.target:
        plan = readable
    else:
        plan = search(start, start, request, limit, has_repaired=start is not original)
    is_retyped = is_masked and plan.draft.file.type != original.file.type
    if is_retyped and not request.target and is_unproved_utf16(plan.draft.block):
        return Plan(original, [*stuck, Declined(_NOW_UTF16)])  # A new type would complete the accident.
    return Plan(plan.draft, [*unproved, *(stuck if plan.draft.findings else ()), *plan.declined])


def _unfinished(has_repaired: bool) -> Declined:
    advice = "Run p4enc fix --write on it until it repairs no more" if has_repaired else "Split it first"
    return Declined(f"it needs more work than the limit for one run. {advice}")


def restored(start: Draft, takes_guesses: bool) -> Plan:
    """Gives destroyed text back, before other repairs make the damage last. It says why any is left."""
    draft, left = start, _damaged_lines(start)
    declined: list[Declined] = []
    for _ in range(_MOST_ROUNDS):
        # Of equals, the first that the rules offer: an old revision knows better than a line alone.
        choices = []
        for step in _restoring_steps(draft, start, takes_guesses, declined):
            choices.append((_still_left(left, step.edits[len(draft.edits) :]) | _damaged_lines(step), step))
            if not step.errors:
                break
        if not choices:
            break
        left, draft = min(choices, key=lambda choice: (len(choice[0]), choice[1].errors))
    return Plan(draft, [*(declined[-1:] if draft is start else []), *([LinesLeft(left)] if left else [])])


def _restoring_steps(draft: Draft, start: Draft, takes_guesses: bool, declined: list[Declined]) -> Iterator[Draft]:
    for repair in draft.offered_repairs(for_damage=True):
        if repair.is_guess and not takes_guesses:
            continue
        try:
            step = with_repair(draft, repair, Request())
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


def _in_earlier_form(start: Draft, request: Request, misfits_type: bool) -> Plan:
    """A form that does not fit its type is an accident, and is undone even if another type would do as well."""
    best, declined = start, list[Declined]()
    for way in repairs_going_back(start.block) if misfits_type or start.findings else ():
        if request.target not in (None, way.convert_to):
            continue
        try:
            draft = with_repair(start, way, request)
            draft.has_earlier_form = way.goes_back and draft is not start
            require_same_text(draft)
            require_no_worse(draft, start)
        except Declined as reason:
            declined.append(reason.bare())
            continue
        if _faults(draft) < _faults(best) or (misfits_type and best is start):
            best = draft
    return Plan(best, declined if best is start else [])


def _faults(draft: Draft) -> tuple[bool, int, int]:
    return draft.check.is_masked, draft.errors, draft.findings


def _converted(start: Draft, request: Request, limit: WorkLimit) -> Draft:
    conversion = Repair("", convert_to=request.target)
    draft = with_repair(start, conversion, request)
    if draft is start:
        return start
    limit.spend(start, [conversion])
    try:
        require_same_text(draft)
    except Declined:
        if request.target != UTF8 or draft.block.reading(Form.UTF8_BOM) is not Outcome.WORKS:
            raise
        draft = with_repair(draft, Repair("add a BOM", bom=True), request)
        require_same_text(draft)
    return draft


def plan_any_target(original: Draft, request: Request) -> Plan:
    """Converts a file whose findings call for that; and if the user named an encoding, any file in a code page."""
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
        if not plan.draft.findings:
            return plan
    if not (must_convert and plans):
        # It comes first, so that a conversion has to do better.
        plans.insert(0, plan_repair(original, request._replace(target=None)))
    best = min(plans, key=lambda plan: (plan.draft.errors, plan.draft.findings))
    is_missed = refused and not best.draft.read_as and (must_convert or best.draft.findings)
    return Plan(best.draft, _each_once([*refused[0].declined, *best.declined]), True) if is_missed else best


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
