"""Searches the repairs that rules offer for the smallest that is safe and leaves the least."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from p4enc.engine.hits import Hits
from p4enc.model.file import File
from p4enc.model.limits import MAX_REPAIR_WORK, MAX_TRIED
from p4enc.model.repair import UTF8_WITH_BOM, Declined, Repair, Request
from p4enc.repair.draft import Draft, size_of
from p4enc.repair.invariant import require_no_worse, require_same_text
from p4enc.rules.common.rule import Rank, Scope

_MAX_DRAFTS = 16  # In one search. Each costs a whole check.
# What it costs to judge a draft, in about microseconds.
_FOR_A_KILOBYTE, _FOR_A_SCANNED_KILOBYTE = 25, 100
_FOR_A_FINDING, _FOR_A_PROGRAM_FINDING, _FOR_DAMAGE = 2, 15, 200
_FOR_AN_EDIT = 12


class Plan(NamedTuple):
    draft: Draft
    declined: list[Declined]  # Why more was not done.
    is_refused: bool = False  # The conversion that was asked for cannot be made.


class WorkLimit:
    """For one plan. It counts work and not time, so a file gets the same repair on every machine."""

    def __init__(self) -> None:
        self._spent = 0
        self.was_reached = False

    def spend(self, draft: Draft, repairs: Sequence[Repair]) -> None:
        """For trying these. Each result costs about as much to judge as `draft` did."""
        for_a_kilobyte = _FOR_A_SCANNED_KILOBYTE if draft.checklist.needs_whole_file else _FOR_A_KILOBYTE
        to_judge = len(draft.content) // 1000 * for_a_kilobyte + sum(map(_cost_of, draft.check.hits))
        self._spent += sum(to_judge + _FOR_AN_EDIT * len(repair.edits) for repair in repairs)

    def is_reached(self) -> bool:
        """To be asked only when there is more to try."""
        self.was_reached = self._spent > MAX_REPAIR_WORK
        return self.was_reached


def _cost_of(hits: Hits) -> int:
    if hits.check.scope is Scope.DAMAGE:
        return len(hits.offsets) * _FOR_DAMAGE
    return len(hits.offsets) * (_FOR_A_PROGRAM_FINDING if hits.rule.rank is Rank.PROGRAM else _FOR_A_FINDING)


def search(start: Draft, baseline: Draft, request: Request, limit: WorkLimit, has_repaired: bool = False) -> Plan:
    """The cheapest first, so that the first to leave nothing is the answer.

    `has_repaired` says that `start` is worth writing as it is.
    """

    def merit(draft: Draft) -> tuple[bool, int, int, int, tuple[bool, int]]:
        # Where the count stops at its limit, only the edits show how far a draft has got.
        progress = len(draft.edits) if baseline.block.may_hide_errors else 0
        return draft.check.is_masked, draft.errors, draft.findings, -progress, waiting.cost(draft)

    best, declined = start, list[Declined]()
    waiting = _Candidates(start, baseline, request, declined)
    for _ in range(_MAX_DRAFTS):
        if not best.findings or (draft := waiting.cheapest()) is None:
            break
        if merit(draft) < merit(best):
            try:
                require_same_text(draft)
                require_no_worse(draft, baseline)
                best, has_repaired = draft, True
            except Declined as reason:
                declined.append(reason.bare())
        has_more = waiting or draft.findings > MAX_TRIED
        if has_more and has_repaired and best.findings and limit.is_reached():
            break
        # Otherwise those that wait are still judged: the cheapest repair is often not a safe one.
        if (repairs := _to_try(draft, request)) and not limit.is_reached():
            limit.spend(draft, repairs)
            for repair in repairs:
                waiting.add(draft, repair)
    return Plan(best, declined if best.findings else [])


def _to_try(draft: Draft, request: Request) -> list[Repair]:
    return [
        repair
        for repair in draft.offered_repairs(for_damage=False)
        if repair.needed_target in (None, request.target)
        and (request.takes_guesses or not repair.is_guess)
        and not (repair.recover and draft.only_looks_damaged)
        and not (repair.bom is False and request.target == UTF8_WITH_BOM)
    ]


class _PlannedEdits(NamedTuple):
    """Edits whose cost is known. Often one BOM repairs everything first, and they need never be made."""

    file: File
    size: int
    draft: Draft
    repair: Repair


class _Candidates:
    """The drafts that have yet to be judged."""

    def __init__(self, start: Draft, baseline: Draft, request: Request, declined: list[Declined]) -> None:
        self._type = start.file.type
        self._baseline = baseline
        self._request = request
        self._declined = declined
        self._seen: set[tuple[int, int, bytes]] = set()
        self._waiting: list[Draft | _PlannedEdits] = [start] if self._is_new(start) else []

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def cost(self, draft: Draft | _PlannedEdits) -> tuple[bool, int]:
        return draft.file.type != self._type, draft.size

    def add(self, draft: Draft, repair: Repair) -> None:
        if repair.edits and repair == Repair(repair.summary, edits=repair.edits) and not draft.earlier.old_hits:
            self._waiting.append(_PlannedEdits(draft.file, draft.size + size_of(repair.edits), draft, repair))
        else:
            self._waiting += self._new_drafts(draft, repair)

    def cheapest(self) -> Draft | None:
        self._waiting.sort(key=self.cost)
        while self._waiting:
            first = self._waiting.pop(0)
            if isinstance(first, Draft):
                return first
            self._waiting[:0] = self._new_drafts(first.draft, first.repair)
        return None

    def _new_drafts(self, draft: Draft, repair: Repair) -> list[Draft]:
        return list(filter(self._is_new, self._made(draft, repair)))

    def _is_new(self, draft: Draft) -> bool:
        identity = len(draft.content), hash(draft.content), draft.file.type
        is_new = identity not in self._seen
        self._seen.add(identity)
        return is_new

    def _made(self, draft: Draft, repair: Repair) -> Iterator[Draft]:
        try:
            yield (following := with_repair(draft, repair, self._request))
            # An edit of the offending text makes a finding new that the line had inherited.
            if (
                repair.edits
                and draft.earlier.old_hits
                and (harmed := {line for _, line in following.errors_beyond(self._baseline)})
            ):
                edits = tuple(edit for edit in repair.edits if edit.line not in harmed)
                yield with_repair(draft, repair._replace(edits=edits), self._request)
        except Declined as reason:
            self._declined.append(reason.bare())


def with_repair(start: Draft, repair: Repair, request: Request) -> Draft:
    draft = start
    if repair.recover and (content := repair.recover(draft.content)) != draft.content:
        draft = draft.with_mended_bytes(content)
    if repair.convert_to and not repair.on_request:
        from p4enc.repair.conversion import convert_draft  # Most refusals need no ranking of code pages.

        source = None if request.source else repair.convert_from
        proved = Request(repair.convert_to, source, source, insists=True)
        draft = convert_draft(draft, proved if source else request._replace(target=repair.convert_to))
    if repair.read_as:
        draft = draft.rewritten(repair.edits, repair.read_as, repair.save_as)
    elif repair.edits:
        draft = draft.edited(repair.edits)
    if repair.bom is not None and repair.bom != draft.document.has_bom:
        draft = draft.with_bom(repair.bom)
    if repair.summary and draft is not start:
        draft.steps += (repair.summary,)
    return draft.retyped(repair.type) if repair.type else draft
