"""The work of `fix --open`: repairs depot paths into one pending changelist.

Each repair is planned from the server's copy, so only a file that will change is ever synced or opened.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from p4enc.engine.file_check import Earlier, FileCheck
from p4enc.engine.filters import COUNT_ONLY
from p4enc.engine.inheritance import OldFindings
from p4enc.engine.source_check import Options, checks_of
from p4enc.engine.tally import Tally
from p4enc.model.english import plural
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Declined, Request
from p4enc.perforce.server import Server
from p4enc.perforce.submitted import SubmittedFiles
from p4enc.policy.checklists import Checklists
from p4enc.policy.patterns import Pattern
from p4enc.reading.reader import read_whole
from p4enc.reading.synced import as_synced
from p4enc.repair.backups import Backup
from p4enc.repair.changelist import RepairChangelist
from p4enc.repair.draft import Draft
from p4enc.repair.planning import asks_to_convert, is_in_a_code_page, plan_any_target
from p4enc.repair.saving import has_content
from p4enc.repair.search import Plan
from p4enc.repair.source_repair import FileRepair, draft_of, drafts_of, failing_alone, planned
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
        self._history = SubmittedFiles(server)
        self._seen: set[bytes] = set()  # Folded paths, since two arguments may cover one file.
        self._on_disk: set[bytes] = set()  # Those that are open, and are planned from the workspace's copy.
        self._opened_now: set[bytes] = set()
        self.holds_cut_off_copy = False  # Then the changelist must not be submitted.
        self.changelist = RepairChangelist(server, change)

    def repair(self, depots: Sequence[DepotSource]) -> Iterator[FileRepair]:
        # An earlier run may have been stopped, and a person may have edited its files since.
        earlier = self._opened().listing if self.changelist.number else []
        patterns = [Pattern(self._server.folded(depot.pattern.text)) for depot in depots]
        self._on_disk = {key for key in map(self._key, earlier) if any(each.matches(key) for each in patterns)}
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
        for check, stored in checks_of(
            depot, self._checklists, self._tally, COUNT_ONLY, Options(history=self._history)
        ):
            self._tally.checked += 1
            if self._key(check.file) not in self._seen and self._is_suspect(check):
                self._seen.add(self._key(check.file))
                with failing_alone(check.file, self._tally):
                    yield self._once_opened(draft_of(check, stored, self._history, self._checklists))

    def _is_suspect(self, check: FileCheck) -> bool:
        if check.is_data or check.block is None:
            return False
        may_be_in_a_code_page = not check.block.is_whole or is_in_a_code_page(check.block)
        return bool(check.result.counts) or (asks_to_convert(self._request) and may_be_in_a_code_page)

    def _once_opened(self, head: Draft) -> Draft:
        """It is then its own earlier revision."""
        file = head.file._replace(action=b"edit", local=self._form)
        checklist = head.checklist
        old_hits = [OldFindings(head.file, checklist, head.block).of] if checklist.forgives_inherited else []
        earlier = [read_whole(head.file, head.traits, head.content)] if checklist.compares else []
        content = as_synced(head.content, head.traits.type, self._form)
        return Draft(file, content, self._checklists, Earlier(old_hits, earlier, head.earlier.history))

    @cached_property
    def _form(self) -> LocalCopy:
        return written_form(self._server, needs_charset=self._server.is_unicode)

    def _at_head(self, repairs: Sequence[FileRepair]) -> Iterator[FileRepair]:
        yield from (repair for repair in repairs if not repair.has_changes)
        ready = {repair.original.file: repair for repair in repairs if repair.has_changes}
        places = self.changelist.places(list(ready))
        if self._backup and (free := {file: place for file, place in places.items() if not place.obstacle}):
            self._backup.start()
            places |= self.changelist.open(free)
            self._opened_now.update(map(self._key, free))
        to_save = []
        for file, repair in ready.items():
            location, obstacle, _ = places[file]
            if obstacle:
                yield repair.left_alone(obstacle)
            elif self._backup and not has_content(location, repair.original.content):
                self._on_disk.add(self._key(file))  # The sync expanded its keywords, say.
            else:
                to_save.append((location, repair))
        yield from self._saved(to_save)

    def _from_disk(self) -> Iterator[FileRepair]:
        opened, untouched = self._opened(), []
        opened.listing = [file for file in opened.listing if self._key(file) in self._on_disk and file.is_edited]
        for repair in self._planned(drafts_of(opened, self._checklists, self._request, self._tally, self._history)):
            file = repair.original.file
            if _is_cut_off(repair.original):
                self.holds_cut_off_copy = True
                yield repair.left_alone(_CUT_OFF)
            elif repair.has_changes and file.local:
                yield from self._saved([(file.local.location, repair)])
            else:
                if repair.plan.declined:
                    untouched.append(file)
                yield repair
        if self._backup:
            self.changelist.release(untouched)

    def _planned(self, drafts: Iterable[Draft]) -> Iterator[FileRepair]:
        return planned(drafts, _plan_that_passes, self._request, self._tally)

    def _saved(self, repairs: Sequence[tuple[str, FileRepair]]) -> Iterator[FileRepair]:
        """Content comes before type: if this is stopped between them, the next run sees that the type is wrong."""
        if not self._backup:
            yield from (repair for _, repair in repairs)
            return
        unsaved, by_type = dict.fromkeys(repair.original.file for _, repair in repairs), defaultdict(list)
        try:
            for location, repair in repairs:
                file = repair.original.file
                with failing_alone(file, self._tally):
                    if obstacle := repair.why_unwritable(location):
                        raise CouldNotCheck(obstacle)
                    opened_in = self.changelist.number if self._key(file) in self._opened_now else None
                    repair.write(self._backup, location, opened_in)
                    del unsaved[file]
                    if repair.is_retyped:
                        by_type[repair.plan.draft.file.type].append(file.path)
                    yield repair
        finally:
            for file_type, paths in by_type.items():
                self.changelist.retype(paths, file_type)
            self.changelist.release(list(unsaved))

    def _key(self, file: File) -> bytes:
        return self._server.folded(file.path)


def _plan_that_passes(original: Draft, request: Request) -> Plan:
    """One file with an error would keep the whole changelist out."""
    plan = plan_any_target(original, request)
    if plan.draft is original or not plan.draft.errors:
        return plan
    reason = Declined(f"a repair would leave {plural(plan.draft.errors, 'error')}, so the submit would be refused")
    return plan._replace(draft=original, declined=plan.declined or [reason])


def _batches(repairs: Iterable[FileRepair]) -> Iterator[list[FileRepair]]:
    """Small enough to hold in memory."""
    batch, size = [], 0
    for repair in repairs:
        batch.append(repair)
        original = repair.original
        size += len(original.content) + sum(len(block.data) for block, _ in original.earlier.history)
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
        for whole in opened.earlier.blocks[:1]
    )
