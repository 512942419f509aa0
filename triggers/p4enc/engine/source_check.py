"""Checks all the files of a source. Every command that checks or repairs does so through here."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from typing import NamedTuple

from p4enc.engine.ancestry import Ancestries, Lineages
from p4enc.engine.copies import CopiedFrom, exact_copies
from p4enc.engine.file_check import NO_ANCESTRY, Ancestry, FileCheck, Lineage
from p4enc.engine.filters import COUNT_ONLY, DisplayLimit
from p4enc.engine.store import Store
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.source import Past, Source, Whereabouts
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.reader import read_whole
from p4enc.text.plain import may_show_damage

_LINEAGES_AT_ONCE = 200


class Options(NamedTuple):
    limit: DisplayLimit = COUNT_ONLY
    copied_from: CopiedFrom | None = None  # With it, the inherited warnings of exact copies may be left out.
    past: Past | None = None  # With it, damage that only history shows is found too.
    wants_plain: bool = False  # Plain text is judged and given too, though no rule objects to it.


class Checked(NamedTuple):
    check: FileCheck
    content: bytes | None  # None for a file that is too large to hold.


def check_source(
    source: Source,
    checklists: Checklists,
    tally: Tally,
    limit: DisplayLimit,
    copied_from: CopiedFrom | None = None,
    past: Past | None = None,
) -> None:
    with closing(checks_of(source, checklists, tally, Options(limit, copied_from, past))) as checks:
        for check, content in checks:
            result = check.result
            if result.findings:
                from p4enc.engine.repair.remedies import with_remedies

                limit.spend(result.findings)
                result = with_remedies(check, content, checklists)
            if result.counts or result.excuses:
                tally.add(_located(result, source))
            else:
                tally.checked += 1
            if result.findings and limit.is_full_of_errors:
                tally.has_uncounted = True  # The submit is refused and the reply is full.
                return


def _located(result: FileResult, source: Source) -> FileResult:
    with suppress(CouldNotCheck):
        return result._replace(whereabouts=source.whereabouts)
    return result._replace(whereabouts=Whereabouts.OPENED)


def checks_of(source: Source, checklists: Checklists, tally: Tally, options: Options) -> Generator[Checked, None, None]:
    """The files that rules were run on. The tally accounts for the others. No command is running at a yield."""
    for listing in source.listings():
        wanted = select(listing, checklists, tally)
        if options.copied_from:
            for file in exact_copies(wanted, checklists, options.copied_from):
                tally.skipped["exact copy"] += 1
                del wanted[file]
        yield from _ListingCheck(source, wanted, checklists, tally, options).run()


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


class _ListingCheck:
    def __init__(
        self, source: Source, wanted: Mapping[File, Checklist], checklists: Checklists, tally: Tally, options: Options
    ) -> None:
        self._wanted = wanted
        self._checklists = checklists
        self._tally = tally
        self._options = options
        self._store = Store(source)
        self._ancestries = source.history and Ancestries(wanted, source.history, self._store, checklists, tally)
        self._files: list[File] = []  # Those that did not pass as they arrived.

    def run(self) -> Iterator[Checked]:
        wanted, ancestries = self._wanted, self._ancestries
        with ExitStack() as stack:
            stack.callback(self._store.close)
            if ancestries:
                stack.callback(ancestries.close)
                ancestries.read_compared()
            self._store.fetch((file for file in wanted if wanted[file].reads_content), self._passes_as_it_arrives)
            self._files = [
                file for file in wanted if (file in self._store if wanted[file].reads_content else self._asks(file))
            ]
            self._tally.checked += len(wanted) - len(self._files)
            if ancestries:
                ancestries.read_forgiven(self._files)
            for start in range(0, len(self._files), _LINEAGES_AT_ONCE):
                yield from self._checks(self._files[start : start + _LINEAGES_AT_ONCE])

    def _asks(self, file: File) -> bool:
        """Whether it must be judged even if it is plain text."""
        return self._options.wants_plain or not self._wanted[file].passes_plain_text

    def _passes_as_it_arrives(self, file: File, plain: bytes) -> bool:
        if self._asks(file) or self._may_have_old_damage(file, plain):
            return False
        return not self._ancestries or self._ancestries.are_plain(file, plain)

    def _may_have_old_damage(self, file: File, content: bytes | None) -> bool:
        return bool(self._options.past and self._wanted[file].compares and content and may_show_damage(content))

    def _checks(self, files: Sequence[File]) -> Iterator[Checked]:
        past, newest = self._options.past, {}
        for file in files if past else ():
            with suppress(CouldNotCheck):  # It is reported below.
                if self._may_have_old_damage(file, self._content(file)):
                    # A source with no history lists submitted revisions.
                    newest[file] = self._ancestries.replaced(file) if self._ancestries else file
        with ExitStack() as stack:
            if past and (asked := [revision for revision in newest.values() if revision]):
                lineages = stack.enter_context(closing(Lineages(asked, past, self._checklists, self._tally)))
            for file in files:
                try:
                    revision = newest.get(file)
                    checked = self._checked(file, lineages.of(revision) if revision else [])
                except Exception as error:
                    self._tally.unchecked.append(Unchecked.because_of(error, file.name))
                    continue
                if checked:
                    yield checked
                else:
                    self._tally.checked += 1

    def _content(self, file: File) -> bytes | None:
        return self._store.content(file) if self._wanted[file].reads_content else b""

    def _checked(self, file: File, lineage: Lineage) -> Checked | None:
        checklist, content = self._wanted[file], self._content(file)
        ancestry = self._ancestry(file, content, lineage)
        if self._store.is_plain(file) and not self._asks(file) and ancestry.is_plain:
            return None
        check = self._store.feed(FileCheck(file, checklist, self._options.limit, ancestry), content)
        # The search for back-outs is costly, and can only turn an error into a warning.
        if check.result.errors and checklist.forgives_inherited and file in self._backing_out:
            check = FileCheck(file, checklist, self._options.limit, self._ancestry(file, content, lineage))
            self._store.feed(check, content)
        return Checked(check, content)

    def _ancestry(self, file: File, content: bytes | None, lineage: Lineage) -> Ancestry:
        if self._ancestries:
            return self._ancestries.of(file, content)._replace(lineage=lineage)
        if lineage and content:
            return Ancestry((), [read_whole(file, self._wanted[file].traits, content)], lineage)
        return NO_ANCESTRY

    @cached_property
    def _backing_out(self) -> set[File]:
        return self._ancestries.read_backed_out(self._files) if self._ancestries else set()
