"""Checks all the files of a source. Every command that checks does so through here."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from p4enc.engine.copies import CopiedFrom, exact_copies
from p4enc.engine.file_check import MAX_WHOLE_FILE, NO_ANCESTRY, Ancestry, FileCheck
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.intake import Intake
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.source import History, Source, Whereabouts
from p4enc.policy.checklists import Checklist, Checklists

_MAX_KEPT_IN_ALL = 48 << 20
_MAX_PAUSED_IN_ALL = 100 << 20
_MANY_ADDED = 100


def check_source(
    source: Source, checklists: Checklists, tally: Tally, limit: DisplayLimit, copied_from: CopiedFrom | None = None
) -> None:
    """With `copied_from`, the inherited warnings of exact copies may be left out."""
    for listing in source.listings():
        wanted = select(listing, checklists, tally)
        if copied_from:
            for file in exact_copies(wanted, checklists, copied_from):
                tally.skipped["exact copy"] += 1
                del wanted[file]
        _ListingCheck(source, checklists, tally, limit).run(wanted)


def select(listing: Sequence[File], checklists: Checklists, tally: Tally) -> dict[File, Checklist]:
    """The files that some rule looks at. The others are accounted for."""
    wanted = {}
    for file in listing:
        try:
            checklist = checklists.of(file)
        except CouldNotCheck as error:
            tally.unchecked.append(Unchecked(file.name, str(error)))
            continue
        if checklist.skip_reason:
            tally.skipped[checklist.skip_reason] += 1
        else:
            wanted[file] = checklist
    return wanted


def _with_history(wanted: Mapping[File, Checklist], history: History) -> set[File]:
    """The files that may replace something. An added one does if it was branched, which is worth asking of many."""
    added = [file for file in wanted if file.action == b"add"]
    ancestors = history.ancestors(added, may_back_out=()) if len(added) >= _MANY_ADDED else {}
    return {file for file in wanted if ancestors.get(file, True)}


class _Settled(Exception):
    """The submit is refused and the reply is full, so the other files need not be read."""


class _ListingCheck:
    def __init__(self, source: Source, checklists: Checklists, tally: Tally, limit: DisplayLimit) -> None:
        self._source = source
        self._checklists = checklists
        self._tally = tally
        self._limit = limit
        self._results: list[FileResult] = []
        self._deferred: dict[File, Checklist] = {}
        self._to_compare: set[File] = set()
        self._with_history: set[File] = set()
        self._kept: dict[File, bytes] = {}
        self._room = _MAX_KEPT_IN_ALL
        self._paused: dict[File, FileCheck] = {}
        self._room_for_paused = _MAX_PAUSED_IN_ALL

    def run(self, wanted: Mapping[File, Checklist]) -> None:
        history = self._source.history
        try:
            self._with_history = _with_history(wanted, history) if history else set()
            self._check(wanted, dict.fromkeys(wanted, NO_ANCESTRY) if history is None else {})
            if history and self._deferred:
                from p4enc.engine.ancestry import ancestries

                for batch in ancestries(self._deferred, self._to_compare, history, self._checklists, self._tally):
                    to_restart = {file: self._deferred[file] for file in batch if file not in self._paused}
                    for file in [file for file in batch if file in self._paused]:
                        self._resume(self._paused.pop(file), batch[file])
                    self._check(to_restart, batch)
        except _Settled:
            self._tally.has_uncounted = True
        finally:
            self._report()

    def _check(self, wanted: Mapping[File, Checklist], known: Mapping[File, Ancestry]) -> None:
        def start(file: File, checklist: Checklist) -> FileCheck:
            return FileCheck(file, checklist, self._limit, known.get(file), is_new=file not in self._with_history)

        def take_plain(file: File, content: bytes) -> bool:
            if ancestry := known.get(file):
                if not all(block.data.isascii() for block in ancestry.blocks):
                    return False
            elif file in self._with_history and wanted[file].needs_earlier_revisions(content):
                self._to_compare.add(file)
                self._defer(file, wanted[file], content)
                return True
            self._tally.checked += 1
            return True

        intake = Intake(wanted, start, self._on_checked, lambda _, why: self._tally.unchecked.append(why), take_plain)
        intake.run(self._source, self._kept)

    def _on_checked(self, check: FileCheck) -> None:
        if check.awaits_ancestry:
            self._pause(check)
        elif check.result.findings:
            from p4enc.engine.repair.remedies import with_remedies

            self._limit.spend(check.result.findings)
            self._results.append(with_remedies(check, self._checklists))
            if self._limit.is_full_of_errors:
                raise _Settled
        elif check.result.counts or check.result.excuses:
            self._results.append(check.result)
        else:
            self._tally.checked += 1

    def _pause(self, check: FileCheck) -> None:
        if check.may_need_earlier_revisions and check.is_too_large_to_compare:
            self._tally.note(f"{check.file.name} was not checked for lost text: it is over {MAX_WHOLE_FILE >> 20} MiB")
        elif check.may_need_earlier_revisions:
            self._to_compare.add(check.file)
        memory = check.memory_while_paused
        if memory and memory <= self._room_for_paused:
            self._room_for_paused -= memory
            self._paused[check.file] = check
        self._defer(check.file, check.checklist, None if check.file in self._paused else check.content)

    def _resume(self, check: FileCheck, ancestry: Ancestry) -> None:
        try:
            check.resume(ancestry)
        except Exception as error:
            self._tally.unchecked.append(Unchecked.because_of(error, check.file.name))
        else:
            self._on_checked(check)

    def _defer(self, file: File, checklist: Checklist, content: bytes | None) -> None:
        self._deferred[file] = checklist
        if content is not None and len(content) <= self._room:
            self._room -= len(content)
            self._kept[file] = content

    def _report(self) -> None:
        """Only now, since a source cannot answer questions while it hands over content."""
        whereabouts = Whereabouts.OPENED
        if self._results:
            with suppress(CouldNotCheck):
                whereabouts = self._source.whereabouts
        for result in self._results:
            self._tally.add(result._replace(whereabouts=whereabouts))
