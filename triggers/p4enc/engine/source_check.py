"""Checks all the files of a source. Every command that checks or repairs does so through here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import repeat
from typing import NamedTuple

from p4enc.engine.copies import CopiedFrom, exact_copies
from p4enc.engine.earlier import EarlierRevisions
from p4enc.engine.file_check import NOTHING_EARLIER, Earlier, FileCheck
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.history import histories
from p4enc.engine.store import Store, block_of
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.source import History, Source
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.block import Block
from p4enc.text.bulk import may_show_damage

Remedies = Callable[[FileCheck, bytes | None, Checklists], FileResult]  # Says which findings `fix` would repair.


class Options(NamedTuple):
    files: Sequence[File] | None = None  # Only these, of the source's latest listing.
    copied_from: CopiedFrom | None = None  # With it, the inherited warnings of exact copies may be left out.
    history: History | None = None  # With it, damage that only history shows is found too.
    wants_plain: bool = False  # Plain text is judged and given too, though no rule objects to it.
    remedies: Remedies | None = None  # Without it, no finding names `fix`.


USUAL = Options()


def check_source(
    source: Source, checklists: Checklists, tally: Tally, limit: DisplayLimit, options: Options = USUAL
) -> None:
    for check, content in checks_of(source, checklists, tally, limit, options):
        result = check.result
        limit.spend(result.findings)
        if options.remedies and any(limit.lists_inherited or not finding.is_inherited for finding in result.findings):
            result = options.remedies(check, content, checklists)
        if result.counts or result.excuses:
            with suppress(CouldNotCheck):
                result = result._replace(whereabouts=source.whereabouts)
            tally.add(result)
        else:
            tally.checked += 1
        if result.findings and limit.is_full_of_errors:
            tally.has_uncounted = True  # The submit is refused and the reply is full.
            return


def checks_of(
    source: Source, checklists: Checklists, tally: Tally, limit: DisplayLimit, options: Options
) -> Iterator[tuple[FileCheck, bytes | None]]:
    """Each file that was judged, with its content unless that is too large. The tally accounts for the others."""
    for listing in source.listings() if options.files is None else [options.files]:
        wanted = select(listing, checklists, tally)
        for file in exact_copies(wanted, checklists, options.copied_from) if options.copied_from else ():
            tally.skipped["exact copy"] += 1
            del wanted[file]
        yield from _checks(source, wanted, checklists, tally, limit, options)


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


def _checks(
    source: Source,
    wanted: Mapping[File, Checklist],
    checklists: Checklists,
    tally: Tally,
    limit: DisplayLimit,
    options: Options,
) -> Iterator[tuple[FileCheck, bytes | None]]:
    def content_of(file: File) -> bytes | None:
        return store.content(file) if wanted[file].reads_content else b""

    def may_have_old_damage(file: File, content: bytes | None) -> bool:
        return bool(options.history and wanted[file].compares and content and may_show_damage(content))

    def needs_no_rule(file: File, plain: bytes | None) -> bool:
        if options.wants_plain or not wanted[file].passes_plain_text or may_have_old_damage(file, plain):
            return False
        return not revisions or revisions.are_plain(file, plain)

    def start_of_history(file: File) -> File | None:
        with suppress(CouldNotCheck):  # It is reported when the file's turn comes.
            if may_have_old_damage(file, content_of(file)):
                # A source with nothing earlier lists submitted revisions.
                return next(iter(revisions.known(file)), None) if revisions else file
        return None

    def judged(file: File, content: bytes | None, history: Sequence[tuple[Block, str]]) -> FileCheck:
        earlier = revisions.of(file, content) if revisions else NOTHING_EARLIER
        blocks = earlier.blocks or ([block_of(file, store, checklists)] if history else [])
        # Whole, as its earlier revisions are, or a very long line would be cut differently.
        is_whole = content is not None and bool(blocks or earlier.old_hits)
        check = FileCheck(file, wanted[file], limit, Earlier(earlier.old_hits, blocks, history), is_whole)
        if wanted[file].reads_content:
            store.feed(file, check.feed)
        else:
            check.feed(b"", is_last=True)
        return check

    store = Store(source)
    revisions = EarlierRevisions(wanted, source.earlier, store, checklists, tally) if source.earlier else None
    store.fetch((file for file in wanted if wanted[file].reads_content), needs_no_rule)
    files = [file for file in wanted if file in store or not (wanted[file].reads_content or needs_no_rule(file, b""))]
    tally.checked += len(wanted) - len(files)
    if revisions:
        revisions.read_forgiven(files)
    # The search for back-outs is costly, and can only turn an error into a warning.
    backing_out = cache(lambda: revisions.read_forgiven(files, with_back_outs=True) if revisions else ())
    older = options.history and histories(list(map(start_of_history, files)), options.history, checklists, tally)
    for file, history in zip(files, older or repeat([]), strict=False):
        try:
            content = content_of(file)
            if file in store.plain and needs_no_rule(file, content):
                tally.checked += 1
                continue
            check = judged(file, content, history)
            if check.result.errors and wanted[file].forgives_inherited and file in backing_out():
                check = judged(file, content, history)
        except Exception as error:
            tally.unchecked.append(Unchecked.because_of(error, file.name))
        else:
            yield check, content
