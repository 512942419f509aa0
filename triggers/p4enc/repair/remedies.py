"""Learns which findings `fix` would repair, by making its plans. So a finding names it only when it works."""

from collections import defaultdict
from collections.abc import Container

from p4enc.engine.file_check import FileCheck
from p4enc.model.file import LocalCopy
from p4enc.model.finding import FileResult, Finding
from p4enc.model.limits import MAX_REMEDY_BYTES, MAX_REMEDY_FINDINGS, MAX_REMEDY_LEGACY_BYTES
from p4enc.model.repair import LinesLeft, Remedy, Repair, Request
from p4enc.policy.checklists import Checklists
from p4enc.reading.synced import as_synced
from p4enc.repair.draft import Draft
from p4enc.repair.planning import plan_repair
from p4enc.repair.search import Plan
from p4enc.rules.common.rule import Scope
from p4enc.targets.forms import repairs_going_back

_ANY_WORKSPACE = LocalCopy("", "unix")


def with_remedies(
    check: FileCheck, stored: bytes | None, checklists: Checklists, tried: Container[str | None] = ()
) -> FileResult:
    """`tried` has the `--to`, or None, of a run of `fix` that could do nothing with this file."""
    result = check.result
    if stored is None or len(stored) > MAX_REMEDY_BYTES or result.counts.total() > MAX_REMEDY_FINDINGS:
        return _with_untried_remedies(check, tried)
    if len(stored) > MAX_REMEDY_LEGACY_BYTES and check.block and not check.block.is_utf8:
        return _with_untried_remedies(check, tried)
    file, content = check.file, stored
    if not file.local:
        file, content = (
            file._replace(local=_ANY_WORKSPACE),
            as_synced(content, check.checklist.traits.type, _ANY_WORKSPACE),
        )
    original = Draft(file, content, checklists, check.earlier, check if content is stored else None)
    targets = sorted((target for target in original.offered_conversions() if target not in tried), key=bool)
    return result._replace(findings=_remedied(result.findings, original, targets))


def _remedied(findings: list[Finding], original: Draft, targets: list[str | None]) -> list[Finding]:
    findings, waiting = list(findings), set(range(len(findings)))
    # Once a file is what it seems, the same rule may have something else to say of line 1.
    masking = original.check.hits[-1].rule.name if original.check.is_masked else None
    for target in targets:
        if not waiting:
            break
        remedy, (draft, declined, _) = _outcome(original, target)
        if draft is original:
            continue
        lost = {line for reason in declined if isinstance(reason, LinesLeft) for line in reason.lines}
        left = {*draft.places(), *(place for place in original.places(scope=Scope.DAMAGE) if place[1] in lost)}
        edits = defaultdict(list)
        for edit in draft.edits:
            edits[edit.line].append(edit)
        for index in sorted(waiting):
            finding = findings[index]
            if finding.rule == masking or (finding.rule, finding.line) not in left:
                findings[index] = finding._replace(remedy=remedy, edits=tuple(edits[finding.line]))
                waiting.remove(index)
    return findings


def _outcome(original: Draft, target: str | None) -> tuple[Remedy, Plan]:
    request = Request(target)
    plan = plan_repair(original, request)
    if plan.is_refused and (suggestion := plan.declined[0].suggested_source()):
        request = Request(target, suggestion)
        plan = plan_repair(original, request)
    draft = plan.draft
    only_type = draft.file.type.decode() if draft.content == original.content else None
    return Remedy(request, only_type, needs_a_look=request.source is not None), plan


def _with_untried_remedies(check: FileCheck, tried: Container[str | None]) -> FileResult:
    """For a file that is too large to try: the preview of what its last block's rules offer."""
    remedies: dict[str, Remedy] = {}
    for hits in check.hits:
        # Even to offer destroyed text back, a rule has to work through the whole file.
        offers = [Repair("")] if hits.check.scope is Scope.DAMAGE else check.block and repairs_going_back(check.block)
        for repair in offers or (hits.check.repair(check.block, hits.offsets[0]) if check.block else ()):
            if repair.needed_target not in tried:
                remedies.setdefault(hits.rule.name, Remedy(Request(repair.needed_target), needs_a_look=True))
    findings = [finding._replace(remedy=remedies.get(finding.rule)) for finding in check.result.findings]
    return check.result._replace(findings=findings)
