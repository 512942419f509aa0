"""Plans the repair of each file of a source, and carries it out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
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
from p4enc.model.source import History, Source
from p4enc.policy.checklists import Checklists
from p4enc.repair.backups import Backup, CouldNotBackUp
from p4enc.repair.draft import Draft
from p4enc.repair.planning import plan_any_target, plan_repair
from p4enc.repair.remedies import with_remedies
from p4enc.repair.saving import why_unwritable
from p4enc.repair.search import Plan

Retype = Callable[[bytes, bytes], None]  # Gives an opened file another type.
_NOT_SENT = "a submit sends the branched or merged revision, and not your copy. Open it with p4 edit"


class FileRepair(NamedTuple):
    original: Draft
    plan: Plan
    is_retyped: bool  # Or will be, with --write. Otherwise a new type is left to the user.
    has_history: bool = True  # Damage that only history shows was looked for.

    @property
    def has_changes(self) -> bool:
        return self.plan.draft is not self.original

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

    def left_alone(self, reason: str) -> "FileRepair":
        return self._replace(plan=Plan(self.original, [Declined(reason)], is_refused=True), is_retyped=False)

    def why_unwritable(self, location: str) -> str | None:
        return why_unwritable(location) if self.plan.draft.content != self.original.content else None

    def write(self, backup: Backup, location: str, opened_in: str | None = None) -> None:
        """The caller changes the type afterwards."""
        original, draft = self.original, self.plan.draft
        if self.is_retyped or draft.content != original.content:
            new_type = draft.file.type if self.is_retyped else None
            backup.write(original.file, location, original.content, draft.content, new_type, opened_in=opened_in)


def repair_source(
    source: Source,
    checklists: Checklists,
    request: Request,
    tally: Tally,
    backup: Backup | None,
    retype: Retype | None,
    history: History | None = None,
) -> Iterator[FileRepair]:
    """It writes only through `backup`. What is left goes to the tally.

    With `history`, damage that only history shows is restored too.
    """
    planner = plan_any_target if request.source and not request.target else plan_repair
    repairs = planned(drafts_of(source, checklists, request, tally, history), planner, request, tally)
    for repair in _carried_out(repairs, tally, backup, retype):
        yield repair._replace(has_history=history is not None)
        if repair.plan.draft.findings:
            left = _what_is_left(repair, request)._replace(whereabouts=source.whereabouts)
            # A command with the changelist would not see what only history shows.
            tally.add(left._replace(file=left.file._replace(change=None)) if history else left)


def drafts_of(
    source: Source, checklists: Checklists, request: Request, tally: Tally, history: History | None
) -> Iterator[Draft]:
    """Each file that may need a repair, as a check of the source sees it."""
    options = Options(history=history, wants_plain=bool(request.target))
    for check, content in checks_of(source, checklists, tally, COUNT_ONLY, options):
        with failing_alone(check.file, tally):
            yield draft_of(check, content, source, checklists)


def draft_of(check: FileCheck, content: bytes | None, origin: Source | History, checklists: Checklists) -> Draft:
    is_read = check.checklist.reads_content  # If not, its content may still count once it has another type.
    if (content := content if is_read else Store(origin).fetch([check.file]).content(check.file)) is None:
        raise CouldNotCheck(f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for fix")
    return Draft(check.file, content, checklists, check.earlier, check if is_read else None)


def planned(
    drafts: Iterable[Draft], planner: Callable[[Draft, Request], Plan], request: Request, tally: Tally
) -> Iterator[FileRepair]:
    for original in drafts:
        with failing_alone(original.file, tally):
            plan = planner(original, request)
            yield FileRepair(original, plan, is_retyped=plan.draft.traits.type != original.traits.type)


@contextmanager
def failing_alone(file: File, tally: Tally) -> Iterator[None]:
    """What goes wrong with one file goes to the tally, and the run goes on."""
    try:
        yield
    except CouldNotBackUp:
        raise
    except OSError as error:
        tally.unchecked.append(Unchecked(file.name, error.strerror or str(error)))
    except Exception as error:
        tally.unchecked.append(Unchecked.because_of(error, file.name))


def _carried_out(
    repairs: Iterable[FileRepair], tally: Tally, backup: Backup | None, retype: Retype | None
) -> Iterator[FileRepair]:
    for repair in repairs:
        file = repair.original.file
        location = file.local.location if file.local and file.is_edited else None
        with failing_alone(file, tally):
            if not (retype and file.is_in_perforce):
                repair = repair._replace(is_retyped=False)
            if repair.has_changes and (obstacle := repair.why_unwritable(location) if location else _NOT_SENT):
                repair = repair.left_alone(obstacle)
            elif backup and location:
                repair.write(backup, location)
                if retype and repair.is_retyped:
                    retype(file.path, repair.plan.draft.file.type)
            yield repair


def _what_is_left(repair: FileRepair, request: Request) -> FileResult:
    draft, declined, _ = repair.plan
    check = draft.check.described(DisplayLimit(SHOWN_PER_RULE))
    if declined:
        return check.result  # The reason has been given, and the same command would give it again.
    return with_remedies(check, draft.content, draft.checklists, tried=[] if repair.has_changes else [request.target])
