"""Plans the repair of each file of a source, and carries it out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from p4enc.engine.file_check import FileCheck
from p4enc.engine.filters import COUNT_ONLY, SHOWN_PER_RULE, DisplayLimit
from p4enc.engine.source_check import Options, checks_of
from p4enc.engine.store import Store
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.limits import MAX_WHOLE_FILE
from p4enc.model.repair import Declined, LinesLeft, Request, Unproved
from p4enc.model.source import Past, Source
from p4enc.policy.checklists import Checklists
from p4enc.repair.backups import Backup, CouldNotBackUp
from p4enc.repair.draft import Draft
from p4enc.repair.planning import plan_best, plan_repair
from p4enc.repair.remedies import with_remedies
from p4enc.repair.saving import why_unwritable
from p4enc.repair.search import Plan

Retype = Callable[[bytes, bytes], None]  # Gives an opened file another type.


class FileRepair(NamedTuple):
    original: Draft
    plan: Plan
    is_retyped: bool  # Or will be, with --write. Otherwise a new type is left to the user.
    has_past: bool = True  # Damage that only history shows was looked for.

    @property
    def leaves_damage(self) -> bool:
        """Even if the gate would pass it."""
        draft, declined, _ = self.plan
        return draft.has_damage or any(isinstance(reason, LinesLeft | Unproved) for reason in declined)

    @property
    def waits_for_type(self) -> bool:
        """Whether errors remain until the user changes a type that is known, and was not merely detected."""
        local, draft = self.original.file.local, self.plan.draft
        if local and local.is_type_detected:
            return False
        is_only_retyped = draft.content == self.original.content
        return (self.original if is_only_retyped else draft.retyped(self.original.file.type.decode())).errors > 0


def repair_source(
    source: Source,
    checklists: Checklists,
    request: Request,
    tally: Tally,
    backup: Backup | None,
    retype: Retype | None,
    past: Past | None = None,
) -> Iterator[FileRepair]:
    """It writes only through `backup`. What is left goes to the tally.

    With `past`, damage that only history shows is restored too.
    """
    plan_for = plan_best if request.source and not request.target else plan_repair
    for original in drafts_of(source, checklists, request, tally, past):
        file, content = original.file, original.content
        try:
            plan = _unless_out_of_reach(original, plan_for(original, request))
            draft = plan.draft
            is_retyped = retype is not None and file.is_in_perforce and draft.traits.type != original.traits.type
            if backup and file.local and (is_retyped or draft.content != content):
                backup.write(file, file.local.location, content, draft.content, draft.file.type if is_retyped else None)
            if backup and retype and is_retyped:
                retype(file.path, draft.file.type)
        except CouldNotBackUp:
            raise
        except Exception as error:
            tally.unchecked.append(failure_of(file, error))
            continue
        yield FileRepair(original, plan, is_retyped, past is not None)
        if draft.findings:
            left = _what_is_left(original, plan, request, checklists)._replace(whereabouts=source.whereabouts)
            # A command with the changelist would not see what only history shows.
            tally.add(left._replace(file=left.file._replace(change=None)) if past else left)


def drafts_of(
    source: Source, checklists: Checklists, request: Request, tally: Tally, past: Past | None
) -> Iterator[Draft]:
    """Each file that may need a repair, as a check of the source sees it."""
    options = Options(past=past, wants_plain=bool(request.target))
    for check, content in checks_of(source, checklists, tally, COUNT_ONLY, options):
        try:
            yield draft_of(check, content, source, checklists)
        except CouldNotCheck as error:
            tally.unchecked.append(failure_of(check.file, error))


def draft_of(check: FileCheck, content: bytes | None, origin: Source | Past, checklists: Checklists) -> Draft:
    is_read = check.checklist.reads_content  # If not, its content may still count once it has another type.
    if (content := content if is_read else Store(origin).fetch([check.file]).content(check.file)) is None:
        raise CouldNotCheck(f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for fix")
    return Draft(check.file, content, checklists, check.ancestry, check if is_read else None)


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
    return with_remedies(
        check, plan.draft.content, checklists, tried=[request.target] if plan.draft is original else []
    )


def failure_of(file: File, error: Exception) -> Unchecked:
    if isinstance(error, OSError):
        return Unchecked(file.name, error.strerror or str(error))
    return Unchecked.because_of(error, file.name)
