"""Finds and reads the revisions that the files of one listing were made from."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from p4enc.engine.file_check import Ancestry, FileCheck
from p4enc.engine.filters import COUNT_ONLY, Hits, OldHits
from p4enc.engine.store import Store
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import DELETES, WITHOUT_CONTENT, File
from p4enc.model.limits import MAX_WHOLE_FILE
from p4enc.model.source import History, Past
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.block import Block
from p4enc.reading.reader import read_whole
from p4enc.text.bulk import may_show_damage

if TYPE_CHECKING:
    from p4enc.engine.donors import Donors

_LINEAGES_AT_ONCE = 200
_TOO_LARGE = f"over {MAX_WHOLE_FILE >> 20} MiB, the limit for a comparison"


class Ancestries:
    def __init__(
        self, wanted: Mapping[File, Checklist], history: History, new: Store, checklists: Checklists, tally: Tally
    ) -> None:
        """Reads the revisions that the files will be compared with."""
        self._wanted, self._history, self._checklists, self._tally = wanted, history, checklists, tally
        self._new, self._old = new, Store(history)
        self._ancestors: dict[File, list[File]] = {}
        self._namesakes: dict[File, list[File]] = {}  # For a file that was moved with an add and a delete.
        # The parts of a file that was split come one after another.
        self._block = lru_cache(2)(partial(block_of, store=self._old, checklists=checklists))
        # A branched file has its source's bytes: one that is edited as well is an add.
        files = [file for file, checklist in wanted.items() if checklist.compares and file.action != b"branch"]
        self._learn(files)
        added = [file for file in files if file.action == b"add" and not self._ancestors[file]]
        self._before_deletion = history.before_deletion(added)
        orphans = [file for file in added if file not in self._before_deletion]
        self._companions = list(filter(self._is_compared_as_edit, history.companions(orphans) if orphans else ()))
        self._orphans = set(orphans if self._companions else ())
        self._old.fetch(older for file in files for older in self.known(file))

    def _is_compared_as_edit(self, file: File) -> bool:
        with suppress(CouldNotCheck):
            return self._checklists.of(file._replace(action=b"edit")).compares
        return False

    def read_forgiven(self, files: Sequence[File], with_back_outs: bool = False) -> Container[File]:
        """Reads what these files can inherit from. Gives those that are found to equal an earlier revision."""
        files = [file for file in files if self._wanted[file].forgives_inherited]
        self._learn(files)
        if not with_back_outs:
            self._find_namesakes([file for file in files if file.action == b"add" and not self._ancestors[file]])
        equal = self._history.backed_out(files) if with_back_outs else {}
        for file, older in equal.items():
            self._ancestors[file] = list(dict.fromkeys([*self._ancestors[file], older]))
        self._old.fetch(
            older for file in files if self._wanted[file].reads_content for older in self._handing_down(file)
        )
        return equal

    def _find_namesakes(self, added: Sequence[File]) -> None:
        deleted = [file for file in self._history.companions(added) if file.action == b"delete"] if added else []
        moves = _paired_by_name(added, deleted)
        self._learn(list(moves.values()))
        self._namesakes = {file: self._ancestors[gone][:1] for file, gone in moves.items()}

    def _handing_down(self, file: File) -> list[File]:
        return [*self._ancestors.get(file, ()), *self._namesakes.get(file, ())]

    def _learn(self, files: Sequence[File]) -> None:
        if files := [file for file in files if file not in self._ancestors]:
            for file, ancestors in self._history.ancestors(files).items():
                self._ancestors[file] = [older for older in ancestors if older.action not in WITHOUT_CONTENT]

    def known(self, file: File) -> Sequence[File]:
        """What it is compared with, short of a guess."""
        known = [self._before_deletion[file]] if file in self._before_deletion else self._ancestors.get(file, ())
        return known if self._wanted[file].compares else ()

    def are_plain(self, file: File, content: bytes | None) -> bool:
        are_alike = all(older in self._old.plain and older.type == file.type for older in self.known(file))
        return are_alike and not self._needs_guess(file, content)

    def _needs_guess(self, file: File, content: bytes | None) -> bool:
        return file in self._orphans and content is not None and may_show_damage(content)

    def of(self, file: File, content: bytes | None) -> Ancestry:
        """`content` is None for a file that is too large to hold. A guessed donor hands no findings down."""
        checklist, blocks, earlier = self._wanted[file], [], self.known(file)
        if content and self._needs_guess(file, content):
            earlier = self._donors.of(file, read_whole(file, checklist.traits, content).data)
        for older in earlier:
            try:
                if content is None:
                    raise CouldNotCheck(f"it is {_TOO_LARGE}")
                blocks.append(self._block(older))
            except CouldNotCheck as error:
                if older not in self._old.plain:  # Which had nothing to lose.
                    self._not_compared(file, older, error)
        handing_down = self._handing_down(file) if checklist.forgives_inherited else ()
        old = [_OldFindings(older, self._old, self._checklists, self._tally) for older in handing_down]
        # While a large file streams in, the server can send nothing else.
        return Ancestry([each.all for each in old] if content is None else old, blocks)

    def _not_compared(self, file: File, older: File, error: CouldNotCheck) -> None:
        if rule := self._wanted[file].refuses_losses:
            # It names no other path, and the cause comes last, since a reply withholds what a submitter may not see.
            raise CouldNotCheck(
                "it may have lost text. To submit it all the same, ask your admin to set "
                f"'rules: {{{rule}: warning}}' for it. It was not compared with its earlier revision: {error}"
            )
        self._tally.note(f"{file.name} was not compared with {_name_of(older)}: {error}")

    @cached_property
    def _donors(self) -> "Donors":
        from p4enc.engine.donors import Donors  # Few changes need it, and every one would wait for it.

        self._learn(self._companions)
        successors = {older: file for file in self._companions for older in self._ancestors[file][:1]}
        had_text = successors.keys() - self._old.fetch(successors).plain
        successors = {older: file for older, file in successors.items() if older in had_text or file.action in DELETES}
        self._new.fetch(file for file in successors.values() if file.action not in DELETES)

        def texts_of(older: File) -> tuple[bytes, bytes]:
            file = successors[older]
            try:
                now = b"" if file.action in DELETES else block_of(file, self._new, self._checklists).data
                return self._block(older).data, now
            except CouldNotCheck as error:
                self._tally.note(f"the added files were not compared with {_name_of(older)}: {error}")
                return b"", b""

        return Donors(list(successors) if had_text else [], texts_of)


def _paired_by_name(added: Sequence[File], deleted: Sequence[File]) -> dict[File, File]:
    """Those whose paths end alike for longest go first. Each serves once, since a second copy is new."""
    pairs: dict[File, File] = {}
    for depth in range(max((file.path.count(b"/") for file in deleted), default=0), 0, -1):
        taken = set(pairs.values())
        by_ending = {tuple(gone.path.split(b"/")[-depth:]): gone for gone in deleted if gone not in taken}
        for file in added:
            if file not in pairs and (gone := by_ending.pop(tuple(file.path.split(b"/")[-depth:]), None)):
                pairs[file] = gone
    return pairs


def lineages(
    newest: Sequence[File | None], past: Past, checklists: Checklists, tally: Tally
) -> Iterator[list[tuple[Block, str]]]:
    """For each revision in turn: those before it that had text to lose, each with the change that followed it."""
    for start in range(0, len(newest), _LINEAGES_AT_ONCE):
        batch = newest[start : start + _LINEAGES_AT_ONCE]
        logs = past.lineages(list(filter(None, batch)))
        store = Store(past).fetch((older for log in logs.values() for older, _ in log[1:]), lambda *_: True)
        for revision in batch:
            lineage, room = [], MAX_WHOLE_FILE
            for (_, change), (older, _) in pairwise(logs[revision] if revision else ()):
                try:
                    if older in store and older not in store.plain:
                        if room < 0:
                            raise CouldNotCheck(f"the later revisions are {_TOO_LARGE}")
                        lineage.append((block_of(older, store, checklists), change))
                        room -= len(lineage[-1][0].data)
                except CouldNotCheck as error:
                    tally.note(f"text that was lost since {_name_of(older)} would not be seen: {error}")
            yield lineage


def block_of(file: File, store: Store, checklists: Checklists) -> Block:
    if (content := store.content(file)) is None:
        raise CouldNotCheck(f"that revision is {_TOO_LARGE}")
    return read_whole(file, checklists.of(file).traits, content)


def _name_of(older: File) -> str:
    return f"{older.name}#{older.revision.decode()}"


class _OldFindings:
    """An ancestor's, which are worked out only for a file that has findings."""

    def __init__(self, older: File, store: Store, checklists: Checklists, tally: Tally) -> None:
        self._older, self._store, self._checklists, self._tally = older, store, checklists, tally

    def __iter__(self) -> Iterator[OldHits]:
        return iter(self.all)

    @cached_property
    def all(self) -> Sequence[OldHits]:
        try:
            # Judged where it lay: a file in a skipped path had no findings to hand down.
            if not (checklist := self._checklists.of(self._older)).skip_reason:
                self._store.fetch([self._older] if checklist.reads_content else [])
                # In the same blocks as the new revision, or a very long line would be cut differently.
                is_whole = checklist.compares and self._store.content(self._older) is not None
                self._store.feed(collector := _HitCollector(self._older, checklist, is_whole))
                return collector.found
        except CouldNotCheck as error:
            self._tally.note(f"no findings count as inherited from {_name_of(self._older)}: {error}")
        return ()


class _HitCollector(FileCheck):
    def __init__(self, file: File, checklist: Checklist, in_one_block: bool) -> None:
        super().__init__(file, checklist, COUNT_ONLY, in_one_block=in_one_block)
        self.found: list[OldHits] = []

    def record(self, block: Block, all_hits: Iterable[Hits]) -> None:
        self.found += (OldHits(hits, block, keeps_block=self._size <= MAX_WHOLE_FILE) for hits in all_hits)

    def _require_an_error(self) -> None:
        """What was not counted is simply not handed down."""
