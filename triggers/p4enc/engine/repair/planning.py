"""Chooses the smallest repair that the path's policy accepts."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from p4enc.engine.repair import comments, encoding
from p4enc.engine.repair.draft import Declined, Draft
from p4enc.rules.cpp_hazards import HAZARD_RULES
from p4enc.text.encodings import UTF8_BOM, is_plain, label
from p4enc.text.misread_utf16 import EIGHT_BIT, find_misreading
from p4enc.text.sniffing import count_controls, has_utf16_bom, wide_codec

_FOR_A_BOM_TO_REPAIR = {*HAZARD_RULES, "missing-bom", "unwanted-bom", "undrawable-text"}


class Plan(NamedTuple):
    draft: Draft
    declined: list[str]  # Why more was not done.


def plan_repair(original: Draft, target: str | None, stated_source: str | None) -> Plan:
    local = original.file.local
    if original.traits.type.base == "unicode" and local and local.charset != "utf-8":
        reason = f"left alone, because Perforce converts it from {label(local.charset)}"
        return Plan(original, [reason] if original.counts or target else [])
    draft = encoding.recover_from_false_bom(original)
    if original.counts or target:
        draft = encoding.add_utf16_bom(draft)
    draft = _with_fitting_type(draft)
    declined: list[str] = []
    if target:
        try:
            converted = encoding.convert(draft, target, stated_source)
            if target != "utf-16" and converted.content != draft.content and converted.traits.type.base == "utf16":
                converted = converted.retyped("text")
            converted = _with_fitting_type(converted)
            best = _best(converted, declined, target)
            if new_errors := best.errors.keys() - draft.errors.keys():
                raise Declined(f"as {target} it would break {', '.join(sorted(new_errors))}")
            return Plan(best, declined)
        except Declined as reason:
            return Plan(original, [f"not converted: {reason}"])
    return Plan(_best(draft, declined, None), declined)


def _with_fitting_type(draft: Draft) -> Draft:
    """Mends a type that would corrupt the content."""
    base, content = draft.traits.type.base, draft.content
    if base in ("text", "utf8", "unicode") and has_utf16_bom(content):
        return draft.retyped("utf16")
    if base == "utf16" and content and not wide_codec(content) and _is_eight_bit(draft):
        return draft.retyped("text")
    return draft


def _is_eight_bit(draft: Draft) -> bool:
    misreading = find_misreading(draft.text.data)
    is_evident = draft.content.startswith(UTF8_BOM) or is_plain(draft.content)
    return is_evident or (misreading is not None and misreading.actual in EIGHT_BIT)


def _best(start: Draft, declined: list[str], target: str | None) -> Draft:
    if not start.counts:
        return start
    reasons: list[str] = []
    has_bom = start.content.startswith(UTF8_BOM)
    candidates = [
        typed
        for draft in _contents(start, reasons)
        if draft.content.startswith(UTF8_BOM) or not (has_bom and target == "utf-8-bom")
        for typed in _types(draft, may_be_utf8=has_bom or target is not None)
        if not typed.errors - start.errors  # No repair may trade one error for another.
    ]
    best = min(
        candidates,
        key=lambda draft: (draft.errors.total(), draft.counts.total(), draft.file.type != start.file.type, draft.size),
    )
    if _FOR_A_BOM_TO_REPAIR & {rule for rule, _ in best.counts}:
        declined += dict.fromkeys(reasons)
    return best


def _contents(start: Draft, reasons: list[str]) -> Iterator[Draft]:
    def changes(draft: Draft, step: Callable[[Draft], Draft]) -> list[Draft]:
        try:
            changed = step(draft) if draft.counts else draft
        except Declined as reason:
            reasons.append(f"BOM left as it is: {reason}")
            return []
        return [] if changed is draft else [changed]

    for punctuated in (start, *changes(start, comments.replace_punctuation)):
        bom_changes = changes(punctuated, encoding.add_utf8_bom) + changes(punctuated, encoding.remove_utf8_bom)
        for draft in (punctuated, *bom_changes):
            yield draft
            yield from changes(draft, comments.end_hazardous_comments)


def _types(draft: Draft, may_be_utf8: bool) -> Iterator[Draft]:
    yield draft
    base, form = draft.traits.type.base, draft.text.form
    if not draft.counts:
        return
    if base == "binary":
        if form.wide:
            yield from [draft.retyped("utf16")] if form.has_bom and "16" in form.wide else []
        elif not count_controls(form.head):
            yield draft.retyped("text")
        yield draft.retyped("binary", "l")
    elif base == "utf8":
        yield draft.retyped("text")
    elif base == "text" and may_be_utf8 and draft.text.codec == "utf-8":
        yield draft.retyped("utf8")
