"""The work of `fix --open`: repairs depot paths into one pending changelist.

Each repair is planned from the server's copy, so only a file that will change is ever synced or opened.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from p4enc.engine.file_check import Ancestry, FileCheck
from p4enc.engine.filters import COUNT_ONLY, OldHits
from p4enc.engine.source_check import Options, checks_of
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Declined, Request
from p4enc.model.words import plural
from p4enc.perforce.revisions import Revisions
from p4enc.perforce.server import Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.patterns import Pattern
from p4enc.reading.reader import read_whole
from p4enc.reading.synced import as_synced
from p4enc.repair.backups import Backup, CouldNotBackUp
from p4enc.repair.changelist import RepairChangelist
from p4enc.repair.draft import Draft
from p4enc.repair.planning import asks_to_convert, is_in_a_code_page, plan_best
from p4enc.repair.saving import holds, why_unwritable
from p4enc.repair.search import Plan
from p4enc.repair.source_repair import FileRepair, draft_of, drafts_of, failure_of
from p4enc.sources.depot import DepotSource
from p4enc.sources.workspace import WorkspaceSource, written_form

_BATCH_FILES, _BATCH_BYTES = 200, 8 << 20
_DISK_BLOCK = 512  # A full disk ends a file at a multiple of this, and a person who deletes lines seldom does.
_CUT_OFF = "your open copy is only the start of the file, as a sync to a full disk leaves it. Undo it with p4 revert"


class DepotRepair:
    def __init__(
        self,
        server: Server,
        checklists: Checklists,
        request: Request,
        tally: Tally,
        change: str | None,
        backup: Backup | None,
    ) -> None:
        self._server = server
        self._checklists = checklists
        self._request = request
        self._tally = tally
        self._backup = backup  # None for a preview.
        self._past = Revisions(server)
        self._seen: set[bytes] = set()  # Folded paths, since two arguments may cover one file.
        self._on_disk: set[bytes] = set()  # Those that are open, and are planned from the workspace's copy.
        self._opened_now: set[bytes] = set()
        self.holds_cut_off_copy = False  # Then the changelist must not be submitted.
        self.changelist = RepairChangelist(server, change)

    def repair(self, depots: Sequence[DepotSource]) -> Iterator[FileRepair]:
        folded = self._server.folded
        # An earlier run may have been stopped, and a person may have edited its files since.
        earlier = self._opened().listing if self.changelist.number else []
        patterns = [Pattern(folded(depot.pattern.text)) for depot in depots]
        self._on_disk = {folded(file.path) for file in earlier if any(it.matches(folded(file.path)) for it in patterns)}
        self._seen = set(self._on_disk)
        for depot in depots:
            for batch in _batches(self._planned(self._as_if_opened(depot))):
                yield from self._at_head(batch)
        if self._on_disk:
            yield from self._from_disk()

    def _opened(self) -> WorkspaceSource:
        return WorkspaceSource(self._server, self.changelist.number)

    def _as_if_opened(self, depot: DepotSource) -> Iterator[Draft]:
        """The head revisions that may need a repair, as a sync and `p4 edit` would leave them."""
        for check, stored in checks_of(depot, self._checklists, self._tally, COUNT_ONLY, Options(past=self._past)):
            head, path = check.file, self._server.folded(check.file.path)
            self._tally.checked += 1
            if path in self._seen or not self._is_suspect(check):
                continue
            self._seen.add(path)
            try:
                yield self._once_opened(draft_of(check, stored, self._past, self._checklists))
            except CouldNotCheck as error:
                self._tally.unchecked.append(failure_of(head, error))

    def _is_suspect(self, check: FileCheck) -> bool:
        if check.is_data or check.block is None:
            return False
        may_be_in_a_code_page = not check.block.is_whole or is_in_a_code_page(check.block)
        return bool(check.result.counts) or (asks_to_convert(self._request) and may_be_in_a_code_page)

    def _once_opened(self, head: Draft) -> Draft:
        """It is then its own ancestor."""
        file = head.file._replace(action=b"edit", local=self._form)
        checklist, keys = head.checklist, []
        if checklist.forgives_inherited:
            keys.append([OldHits(hits, head.block, keeps_block=True) for hits in head.check.hits])
        earlier = [read_whole(head.file, head.traits, head.content)] if checklist.compares else []
        content = as_synced(head.content, head.traits.type, self._form)
        return Draft(file, content, self._checklists, Ancestry(keys, earlier, head.ancestry.lineage))

    @cached_property
    def _form(self) -> LocalCopy:
        return written_form(self._server, needs_charset=self._server.is_unicode)

    def _at_head(self, outcomes: Sequence[FileRepair]) -> Iterator[FileRepair]:
        ready: dict[File, FileRepair] = {}
        for outcome in outcomes:
            if outcome.plan.draft is outcome.original:
                yield outcome
            else:
                ready[outcome.original.file] = outcome
        places = self.changelist.places(list(ready))
        if self._backup and (free := {file: place for file, place in places.items() if not place.obstacle}):
            self._backup.start()
            places |= self.changelist.open(free)
            self._opened_now.update(self._server.folded(file.path) for file in free)
        to_save = []
        for file, outcome in ready.items():
            location, obstacle, _ = places[file]
            if obstacle:
                yield _left_alone(outcome.original, Declined(obstacle))
            elif self._backup and not holds(location, outcome.original.content):
                self._on_disk.add(self._server.folded(file.path))  # The sync expanded its keywords, say.
            else:
                to_save.append((location, outcome))
        yield from self._saved(to_save)

    def _from_disk(self) -> Iterator[FileRepair]:
        opened, untouched = self._opened(), []
        opened.listing = [
            file for file in opened.listing if self._server.folded(file.path) in self._on_disk and file.is_edited
        ]
        for outcome in self._planned(drafts_of(opened, self._checklists, self._request, self._tally, self._past)):
            file = outcome.original.file
            if _is_cut_off(outcome.original):
                self.holds_cut_off_copy = True
                yield _left_alone(outcome.original, Declined(_CUT_OFF))
            elif outcome.plan.draft is not outcome.original and file.local:
                yield from self._saved([(file.local.location, outcome)])
            else:
                if outcome.plan.declined:
                    untouched.append(file)
                yield outcome
        if self._backup:
            self.changelist.release(untouched)

    def _planned(self, drafts: Iterable[Draft]) -> Iterator[FileRepair]:
        for original in drafts:
            try:
                plan = plan_best(original, self._request)
            except Exception as error:
                self._tally.unchecked.append(failure_of(original.file, error))
                continue
            if plan.draft is not original and plan.draft.errors:
                # One such file would keep the whole changelist out.
                errors = plural(plan.draft.errors, "error")
                reason = Declined(f"a repair would leave {errors}, so the submit would be refused")
                yield FileRepair(original, plan._replace(draft=original, declined=plan.declined or [reason]), False)
            else:
                yield FileRepair(original, plan, plan.draft.traits.type != original.traits.type)

    def _saved(self, outcomes: Sequence[tuple[str, FileRepair]]) -> Iterator[FileRepair]:
        """Content comes before type: if this is stopped between them, the next run sees that the type is wrong."""
        if not self._backup:
            yield from (outcome for _, outcome in outcomes)
            return
        saved, by_type = set(), defaultdict(list)
        try:
            for location, outcome in outcomes:
                file = outcome.original.file
                try:
                    self._write(self._backup, location, outcome)
                except CouldNotBackUp:
                    self.changelist.release([it.original.file for _, it in outcomes if it.original.file not in saved])
                    raise
                except Exception as error:
                    self._tally.unchecked.append(failure_of(file, error))
                    self.changelist.release([file])
                    continue
                saved.add(file)
                if outcome.is_retyped:
                    by_type[outcome.plan.draft.file.type].append(file.path)
                yield outcome
        finally:
            for file_type, paths in by_type.items():
                self.changelist.retype(paths, file_type)

    def _write(self, backup: Backup, location: str, outcome: FileRepair) -> None:
        original, draft = outcome.original, outcome.plan.draft
        if draft.content != original.content and (obstacle := why_unwritable(location)):
            raise CouldNotCheck(obstacle)
        new_type = draft.file.type if outcome.is_retyped else None
        opened_in = self.changelist.number if self._server.folded(original.file.path) in self._opened_now else None
        backup.write(original.file, location, original.content, draft.content, new_type, opened_in)


def _batches(outcomes: Iterable[FileRepair]) -> Iterator[list[FileRepair]]:
    """Small enough to hold in memory."""
    batch, size = [], 0
    for outcome in outcomes:
        batch.append(outcome)
        original = outcome.original
        size += len(original.content) + sum(len(block.data) for block, _ in original.ancestry.lineage)
        if len(batch) == _BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _is_cut_off(opened: Draft) -> bool:
    """An earlier release could leave such a copy open."""
    data = opened.block.data
    lines = data[: data.rfind(b"\n") + 1]  # The cut may be inside a character.
    return any(
        whole.data.startswith(lines)
        and whole.data.count(b"\n") > data.count(b"\n")
        and len(opened.content) % _DISK_BLOCK == 0
        for whole in opened.ancestry.blocks[:1]
    )


def _left_alone(original: Draft, reason: Declined) -> FileRepair:
    return FileRepair(original, Plan(original, [reason], is_refused=True), is_retyped=False)
