"""Plans a repair when the conversion, if any, has to be chosen for each file."""

from p4enc.model.repair import Declined, Request
from p4enc.reading.block import Block
from p4enc.repair.draft import Draft
from p4enc.repair.planning import plan_repair
from p4enc.repair.search import Plan
from p4enc.targets.forms import vouched_target

_NOT_VOUCHED = "nothing says which other encoding its reader takes. If you know, name it with --to"


def plan_as_needed(original: Draft, request: Request) -> Plan:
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
