"""Plans the repair of each file of a source, and carries it out."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from p4enc.engine.ancestry import ancestries, with_lineage
from p4enc.engine.file_check import MAX_WHOLE_FILE, NO_ANCESTRY, check_whole
from p4enc.engine.filters import COUNT_ONLY, SHOWN_PER_RULE, DisplayLimit
from p4enc.engine.repair.as_needed import plan_as_needed
from p4enc.engine.repair.draft import Draft
from p4enc.engine.repair.kept_checks import KeptChecks
from p4enc.engine.repair.planning import plan_repair
from p4enc.engine.repair.remedies import with_remedies
from p4enc.engine.repair.saving import replace_content, why_unwritable
from p4enc.engine.repair.search import Plan
from p4enc.engine.source_check import select
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.repair import Declined, Request
from p4enc.model.source import Source
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.text.damage.triage import shows_damage
from p4enc.text.plain import is_plain_text

Retype = Callable[[bytes, bytes], None]  # Gives an opened file another type.


class Outcome(NamedTuple):
    original: Draft
    plan: Plan
    is_retyped: bool  # Or will be, with --write. Otherwise a new type is left to the user.

    @property
    def waits_for_type(self) -> bool:
        """Whether errors remain until the user changes a type that is known, and was not merely detected."""
        local, draft = self.original.file.local, self.plan.draft
        if local and local.is_type_detected:
            return False
        is_only_retyped = draft.content == self.original.content
        return (self.original if is_only_retyped else draft.retyped(self.original.file.type.decode())).errors > 0


def repair_source(
    source: Source, checklists: Checklists, request: Request, tally: Tally, writes: bool, retype: Retype | None
) -> Iterator[Outcome]:
    """What is left goes to the tally."""
    plan_for = plan_as_needed if request.source and not request.target else plan_repair
    for original in drafts_of(source, checklists, request, tally):
        file, content = original.file, original.content
        try:
            plan = _unless_out_of_reach(original, plan_for(original, request))
            draft = plan.draft
            is_retyped = retype is not None and file.is_in_perforce and draft.traits.type != original.traits.type
            if writes and file.local and draft.content != content:
                replace_content(file.local.location, content, draft.content)
            if writes and retype and is_retyped:
                retype(file.path, draft.file.type)
        except Exception as error:
            tally.unchecked.append(failure_of(file, error))
            continue
        yield Outcome(original, plan, is_retyped)
        if draft.findings:
            tally.add(_what_is_left(original, plan, request, checklists)._replace(whereabouts=source.whereabouts))


def drafts_of(
    source: Source, checklists: Checklists, request: Request, tally: Tally, begun: KeptChecks | None = None
) -> Iterator[Draft]:
    """Each file that may need a repair, with its history. `begun` has checks that the caller has started."""
    for listing in source.listings():
        yield from _drafts(
            select(listing, checklists, tally), source, checklists, request, tally, begun or KeptChecks()
        )


def _drafts(
    wanted: Mapping[File, Checklist],
    source: Source,
    checklists: Checklists,
    request: Request,
    tally: Tally,
    begun: KeptChecks,
) -> Iterator[Draft]:
    """Those that need their history come last, so that it is read in batches."""
    history, deferred, to_compare = source.history, {}, set()
    for file, checklist in wanted.items():
        content = _content_of(file, source, tally)
        if content is None:
            continue
        # The raw bytes count too: a file whose type is wrong shows its text only once that is repaired.
        is_suspect = history is not None and checklist.needs_earlier_revisions(content)
        if not (request.target or is_suspect) and checklist.passes_plain_text and is_plain_text(content):
            continue
        check = begun.take(file, content)
        if history and checklist.uses_history:
            try:
                check = None if is_suspect else check or check_whole(file, checklist, content, COUNT_ONLY, None)
            except Exception as error:
                tally.unchecked.append(failure_of(file, error))
                continue
            if not check or check.awaits_ancestry or (request.target and checklist.forgives_inherited):
                deferred[file] = checklist
                if not check or check.may_need_earlier_revisions:
                    to_compare.add(file)
                else:
                    begun.keep(check, content)
                check = None
                continue
        yield Draft(file, content, checklists, NO_ANCESTRY, check)
    if history is None or not deferred:
        return
    for batch in ancestries(deferred, to_compare, history, checklists, tally):
        for file, ancestry in batch.items():
            if (content := _content_of(file, source, tally)) is None:
                continue
            # Only what the replaced revision had already can be older damage.
            if any(shows_damage(block.data) for block in ancestry.blocks[:1]):
                ancestry = with_lineage(file, ancestry, history, checklists, tally)
            yield Draft(file, content, checklists, ancestry, begun.take(file, content))


class _Content:
    """Receives one file whole."""

    def __init__(self) -> None:
        self.content = bytearray()

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self.content += piece
        if len(self.content) > MAX_WHOLE_FILE:
            raise CouldNotCheck(f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for fix")

    def fail(self, file: File, reason: str) -> None:
        raise CouldNotCheck(reason)


def _content_of(file: File, source: Source, tally: Tally) -> bytes | None:
    receiver = _Content()
    try:
        source.read([file], receiver)
    except CouldNotCheck as error:
        tally.unchecked.append(failure_of(file, error))
        return None
    return bytes(receiver.content)


def _unless_out_of_reach(original: Draft, plan: Plan) -> Plan:
    file, draft = original.file, plan.draft
    if draft is original:
        return plan
    if not (file.is_edited and file.local):
        obstacle: str | None = "a submit sends the branched or merged revision, and not your copy. Open it with p4 edit"
    else:
        obstacle = why_unwritable(file.local.location) if draft.content != original.content else None
    return Plan(original, [Declined(obstacle)], is_refused=True) if obstacle else plan


def _what_is_left(original: Draft, plan: Plan, request: Request, checklists: Checklists) -> FileResult:
    check = plan.draft.check.described(DisplayLimit(SHOWN_PER_RULE))
    if plan.declined:
        return check.result  # The reason has been given, and the same command would give it again.
    return with_remedies(check, checklists, tried=[request.target] if plan.draft is original else [])


def failure_of(file: File, error: Exception) -> Unchecked:
    if isinstance(error, OSError):
        return Unchecked(file.name, error.strerror or str(error))
    return Unchecked.because_of(error, file.name)
