"""Learns which findings `fix` would repair, by making its plans. So a finding names it only when it works."""

import codecs
from functools import cache

from p4enc.engine.file_check import NO_ANCESTRY, FileCheck
from p4enc.engine.repair.conversion import UnknownEncoding
from p4enc.engine.repair.draft import Draft
from p4enc.engine.repair.planning import plan_repair
from p4enc.engine.repair.restoring import unrestored
from p4enc.model.file import LocalCopy
from p4enc.model.finding import FileResult, Finding
from p4enc.model.repair import Remedy, Request
from p4enc.policy.checklists import Checklists
from p4enc.text.encodings import UTF8_BOM

_MAX_FINDINGS = 5000  # In a file with more, the plans would hold up the report.
_MAX_LEGACY_BYTES = 256 << 10  # So would weighing each line of a larger file that is not UTF-8.


def with_remedies(check: FileCheck, checklists: Checklists) -> FileResult:
    result = check.result
    if check.content is None or result.counts.total() > _MAX_FINDINGS:
        return _with_untried_remedies(check)
    if len(check.content) > _MAX_LEGACY_BYTES and check.block and not check.block.is_utf8:
        return _with_untried_remedies(check)
    file = check.file if check.file.local else check.file._replace(local=LocalCopy("", "unix"))
    original = Draft(file, _as_in_a_workspace(check, check.content), checklists, check.ancestry or NO_ANCESTRY)
    if original.content is check.content and check.block and check.block.is_whole:
        original.check = check
    return result._replace(findings=remedied(result.findings, original))


def remedied(findings: list[Finding], original: Draft) -> list[Finding]:
    @cache
    def outcome(target: str | None) -> tuple[Remedy, Draft, set[tuple[str, int]]]:
        request = Request(target)
        plan = plan_repair(original, request)
        reason = plan.declined[0] if plan.is_refused else None
        is_unknown = isinstance(reason, UnknownEncoding)
        if isinstance(reason, UnknownEncoding) and (suggestion := reason.evidence.suggestion()):
            request = Request(target, suggestion)
            plan = plan_repair(original, request)
        draft = plan.draft
        only_type = draft.file.type.decode() if draft.content == original.content else None
        left = set(draft.places()) | unrestored(original, draft)
        return Remedy(request, only_type, needs_a_look=is_unknown), draft, left

    def with_remedy(finding: Finding) -> Finding:
        for target in targets:
            remedy, draft, left = outcome(target)
            # Once a file is what it seems, the same rule may have something else to say of line 1.
            is_unmasked = original.check.is_masked and finding.rule == original.check.hits[-1].rule.name
            if draft is not original and (is_unmasked or (finding.rule, finding.line) not in left):
                return finding._replace(
                    remedy=remedy, edits=tuple(edit for edit in draft.edits if edit.line == finding.line)
                )
        return finding

    targets = sorted(original.offered_conversions(), key=bool)
    return list(map(with_remedy, findings))


def _with_untried_remedies(check: FileCheck) -> FileResult:
    """For a file that is too large to try: the preview of what its last block's rules offer."""
    remedies: dict[str, Remedy] = {}
    for hits in check.hits:
        for repair in hits.check.repair(check.block, hits.offsets[0]) if check.block else ():
            request = Request(repair.convert_to if repair.on_request else None)
            remedies.setdefault(hits.rule.name, Remedy(request, needs_a_look=True))
    findings = [finding._replace(remedy=remedies.get(finding.rule)) for finding in check.result.findings]
    return check.result._replace(findings=findings)


def _as_in_a_workspace(check: FileCheck, content: bytes) -> bytes:
    base = check.checklist.traits.type.base
    if check.file.local or not content:
        return content
    if base == "utf16":
        return codecs.BOM_UTF16_LE + content.decode("utf-8", "surrogateescape").encode("utf-16-le", "surrogatepass")
    return UTF8_BOM + content if base == "utf8" else content
