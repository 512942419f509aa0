"""Finds and reads the revisions that the files of one listing were made from."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from p4enc.engine.file_check import Earlier
from p4enc.engine.inheritance import OldRevision
from p4enc.engine.store import TOO_LARGE, Store, block_of
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import DELETES, WITHOUT_CONTENT, File
from p4enc.model.source import EarlierSource
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.reader import read_whole
from p4enc.text.bulk import may_show_damage

if TYPE_CHECKING:
    from p4enc.engine.donors import Donors


class EarlierRevisions:
    def __init__(
        self, wanted: Mapping[File, Checklist], source: EarlierSource, new: Store, checklists: Checklists, tally: Tally
    ) -> None:
        """Reads the revisions that the files will be compared with."""
        self._wanted, self._source, self._checklists, self._tally = wanted, source, checklists, tally
        self._new, self._old = new, Store(source)
        self._made_from: dict[File, list[File]] = {}
        self._namesakes: dict[File, list[File]] = {}  # For a file that was moved with an add and a delete.
        # The parts of a file that was split come one after another.
        self._block = lru_cache(2)(partial(block_of, store=self._old, checklists=checklists))
        # A branched file has its source's bytes: one that is edited as well is an add.
        files = [file for file, checklist in wanted.items() if checklist.compares and file.action != b"branch"]
        self._learn(files, self._old)
        added = [file for file in files if file.action == b"add" and not self._made_from[file]]
        self._before_deletion = source.before_deletion(added)
        orphans = [file for file in added if file not in self._before_deletion]
        self._companions = list(filter(self._is_compared_as_edit, source.companions(orphans) if orphans else ()))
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
            self._find_namesakes([file for file in files if file.action == b"add" and not self._made_from[file]])
        equal = self._source.backed_out(files) if with_back_outs else {}
        for file, older in equal.items():
            self._made_from[file] = list(dict.fromkeys([*self._made_from[file], older]))
        self._old.fetch(
            older for file in files if self._wanted[file].reads_content for older in self._handing_down(file)
        )
        return equal

    def _find_namesakes(self, added: Sequence[File]) -> None:
        deleted = [file for file in self._source.companions(added) if file.action == b"delete"] if added else []
        moves = _paired_by_name(added, deleted)
        self._learn(list(moves.values()))
        self._namesakes = {file: self._made_from[gone][:1] for file, gone in moves.items()}

    def _handing_down(self, file: File) -> list[File]:
        return [*self._made_from.get(file, ()), *self._namesakes.get(file, ())]

    def _learn(self, files: Sequence[File], store: Store | None = None) -> None:
        if files := [file for file in files if file not in self._made_from]:
            for file, earlier in self._source.made_from(files, store).items():
                self._made_from[file] = [older for older in earlier if older.action not in WITHOUT_CONTENT]

    def known(self, file: File) -> Sequence[File]:
        """What it is compared with, short of a guess."""
        known = [self._before_deletion[file]] if file in self._before_deletion else self._made_from.get(file, ())
        return known if self._wanted[file].compares else ()

    def are_plain(self, file: File, content: bytes | None) -> bool:
        are_alike = all(older in self._old.plain and older.type == file.type for older in self.known(file))
        return are_alike and not self._needs_guess(file, content)

    def _needs_guess(self, file: File, content: bytes | None) -> bool:
        return file in self._orphans and content is not None and may_show_damage(content)

    def of(self, file: File, content: bytes | None) -> Earlier:
        """`content` is None for a file that is too large to hold. A guessed donor hands no findings down."""
        checklist, blocks, earlier = self._wanted[file], [], self.known(file)
        if content and self._needs_guess(file, content):
            earlier = self._donors.of(file, read_whole(file, checklist.traits, content).data)
        for older in earlier:
            try:
                if content is None:
                    raise CouldNotCheck(f"it is {TOO_LARGE}")
                blocks.append(self._block(older))
            except CouldNotCheck as error:
                if older not in self._old.plain:  # Which had nothing to lose.
                    self._not_compared(file, older, error)
        handing_down = self._handing_down(file) if checklist.forgives_inherited else ()
        old = [OldRevision(older, self._old, self._block, self._checklists, self._tally) for older in handing_down]
        if content is None:  # While a large file streams in, the server can send nothing else.
            old = [each for each in old if each.findings]
        return Earlier([each.hits_of for each in old], blocks)

    def _not_compared(self, file: File, older: File, error: CouldNotCheck) -> None:
        if rule := self._wanted[file].refuses_losses:
            # It names no other path, and the cause comes last, since a reply withholds what a submitter may not see.
            raise CouldNotCheck(
                "it may have lost text. To submit it all the same, ask your admin to set "
                f"'rules: {{{rule}: warning}}' for it. It was not compared with its earlier revision: {error}"
            )
        self._tally.note(f"{file.name} was not compared with {older.name_with_revision}: {error}")

    @cached_property
    def _donors(self) -> "Donors":
        from p4enc.engine.donors import Donors  # Few changes need it, and every one would wait for it.

        self._learn(self._companions)
        successors = {older: file for file in self._companions for older in self._made_from[file][:1]}
        had_text = successors.keys() - self._old.fetch(successors).plain
        successors = {older: file for older, file in successors.items() if older in had_text or file.action in DELETES}
        self._new.fetch(file for file in successors.values() if file.action not in DELETES)

        def texts_of(older: File) -> tuple[bytes, bytes]:
            file = successors[older]
            try:
                now = b"" if file.action in DELETES else block_of(file, self._new, self._checklists).data
                return self._block(older).data, now
            except CouldNotCheck as error:
                self._tally.note(f"the added files were not compared with {older.name_with_revision}: {error}")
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
