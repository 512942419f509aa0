"""Finds and reads the revisions that the files of one listing were made from."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from p4enc.engine.donors import Donors
from p4enc.engine.file_check import MAX_WHOLE_FILE, Ancestry, FileCheck
from p4enc.engine.filters import COUNT_ONLY, Hits
from p4enc.engine.store import Store
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import DELETES, WITHOUT_CONTENT, File
from p4enc.model.source import History, Past
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.block import Block
from p4enc.reading.reader import read_whole
from p4enc.text.plain import may_show_damage

_TOO_LARGE = f"over {MAX_WHOLE_FILE >> 20} MiB, the limit for a comparison"


class Ancestries:
    def __init__(
        self, wanted: Mapping[File, Checklist], history: History, new: Store, checklists: Checklists, tally: Tally
    ) -> None:
        self._wanted = wanted
        self._history = history
        self._new = new
        self._old = Store(history)
        self._checklists = checklists
        self._tally = tally
        self._ancestors: dict[File, Sequence[File]] = {}
        self._before_deletion: Mapping[File, File] = {}  # Compared with, but it hands nothing down.
        self._orphans: set[File] = set()  # Added from nowhere, in a change that takes text from other files.
        self._companions: list[File] = []
        self._last_blocks: dict[File, Block] = {}  # The parts of a file that was split come one after another.

    def close(self) -> None:
        self._old.close()

    def read_compared(self) -> None:
        # A branched file has its source's bytes: one that is edited as well is an add.
        files = [file for file, checklist in self._wanted.items() if checklist.compares and file.action != b"branch"]
        self._learn(files)
        if added := [file for file in files if file.action == b"add" and not self._ancestors[file]]:
            self._before_deletion = self._history.before_deletion(added)
            if orphans := [file for file in added if file not in self._before_deletion]:
                self._companions = list(filter(self._is_compared_as_edit, self._history.companions(orphans)))
                self._orphans = set(orphans if self._companions else ())
        self._old.fetch(older for file in files for older in self._known(file))

    def read_forgiven(self, files: Sequence[File]) -> None:
        """For those that were not compared, and may have findings."""
        files = [file for file in files if self._wanted[file].forgives_inherited and file not in self._ancestors]
        self._learn(files)
        self._read_for(files)

    def read_backed_out(self, files: Sequence[File]) -> set[File]:
        """Those that equal an earlier revision, which is now an ancestor too."""
        equal = self._history.backed_out([file for file in files if self._wanted[file].forgives_inherited])
        for file, older in equal.items():
            self._ancestors[file] = list(dict.fromkeys([*self._ancestors[file], older]))
        self._read_for(equal)
        return set(equal)

    def _learn(self, files: Sequence[File]) -> None:
        if files := [file for file in files if file not in self._ancestors]:
            for file, ancestors in self._history.ancestors(files).items():
                self._ancestors[file] = [older for older in ancestors if older.action not in WITHOUT_CONTENT]

    def _read_for(self, files: Iterable[File]) -> None:
        self._old.fetch(older for file in files if self._wanted[file].reads_content for older in self._ancestors[file])

    def _known(self, file: File) -> Sequence[File]:
        return [self._before_deletion[file]] if file in self._before_deletion else self._ancestors.get(file, ())

    def _is_compared_as_edit(self, file: File) -> bool:
        with suppress(CouldNotCheck):
            return self._checklists.of(file._replace(action=b"edit")).compares
        return False

    def replaced(self, file: File) -> File | None:
        return next(iter(self._known(file)), None)

    def are_plain(self, file: File, content: bytes) -> bool:
        """Whether all that the file can be compared with is plain text."""
        if file in self._orphans and may_show_damage(content):
            return False
        return not self._wanted[file].compares or all(map(self._old.is_plain, self._known(file)))

    def of(self, file: File, content: bytes | None) -> Ancestry:
        """`content` is None for a file that is too large to hold."""
        checklist, blocks = self._wanted[file], {}
        for older in self._known(file) if checklist.compares else ():
            try:
                if content is None:
                    raise CouldNotCheck(f"it is {_TOO_LARGE}")
                blocks[older] = self._last_blocks.get(older) or self._block(older)
            except CouldNotCheck as error:
                if not self._old.is_plain(older):  # Which had nothing to lose.
                    self._not_compared(file, older, error)
        if file in self._orphans and content and may_show_damage(content):
            likely = self._donors.of(file, read_whole(file, checklist.traits, content).data)
            blocks = {older: self._last_blocks.get(older) or self._block(older) for older in likely}
        self._last_blocks = blocks
        handing_down = self._ancestors.get(file, ()) if checklist.forgives_inherited else ()
        keys = [self._keys(older, is_needed_now=content is None) for older in handing_down]
        return Ancestry([each for each in keys if each is not None], list(blocks.values()))

    def _not_compared(self, file: File, older: File, error: CouldNotCheck) -> None:
        problem = f"was not compared with {_name_of(older)}: {error}"
        if not (rule := self._wanted[file].refuses_losses):
            self._tally.note(f"{file.name} {problem}")
            return
        raise CouldNotCheck(
            f"it may have lost text, and {problem}. To submit it all the same, ask your admin to set "
            f"'rules: {{{rule}: warning}}' for this path in the policy"
        )

    def _block(self, older: File) -> Block:
        return _block_of(older, self._old, self._checklists)

    def _keys(self, older: File, is_needed_now: bool) -> Iterable[int] | None:
        """Judged where it lay: a file in a skipped path had no findings to hand down."""
        try:
            if (checklist := self._checklists.of(older)).skip_reason:
                return None
            self._old.fetch([older] if checklist.reads_content else [])
            content = self._old.content(older) if checklist.reads_content else b""
        except CouldNotCheck as error:
            _note_nothing_inherited(older, error, self._tally)
            return None
        keys = _FindingKeys(older, checklist, self._old, content, self._tally)
        # While a large file streams in, the server can send nothing else.
        return keys.all if is_needed_now else keys

    @cached_property
    def _donors(self) -> Donors:
        self._learn(self._companions)
        previous = {file: self._ancestors[file][0] for file in self._companions if self._ancestors[file]}
        self._old.fetch(previous.values())
        had_text = {file for file, older in previous.items() if not self._old.is_plain(older)}
        self._new.fetch(file for file in previous if file in had_text and file.action not in DELETES)
        successors = {older: file for file, older in previous.items() if file in had_text or file.action in DELETES}

        def texts_of(older: File) -> tuple[bytes, bytes]:
            try:
                file = successors[older]
                now = b"" if file.action in DELETES else _block_of(file, self._new, self._checklists).data
                return self._block(older).data, now
            except CouldNotCheck as error:
                self._tally.note(f"the added files were not compared with {_name_of(older)}: {error}")
                return b"", b""

        return Donors(list(successors) if had_text else [], texts_of)


class Lineages:
    """The revisions before these, for finding damage that only history shows."""

    def __init__(self, newest: Sequence[File], past: Past, checklists: Checklists, tally: Tally) -> None:
        self._checklists = checklists
        self._tally = tally
        self._store = Store(past)
        self._followed_by = {
            file: {older: change for (_, change), (older, _) in pairwise(revisions)}
            for file, revisions in past.lineages(newest).items()
        }
        # Plain text had nothing to lose.
        self._store.fetch((older for each in self._followed_by.values() for older in each), lambda *_: True)

    def close(self) -> None:
        self._store.close()

    def of(self, newest: File) -> list[tuple[Block, str]]:
        lineage, room = [], MAX_WHOLE_FILE
        for older, change in self._followed_by.get(newest, {}).items():
            if older in self._store and not self._store.is_plain(older):
                try:
                    lineage.append((_block_of(older, self._store, self._checklists), change))
                    room -= len(lineage[-1][0].data)
                except CouldNotCheck as error:
                    self._tally.note(f"text that was lost since {_name_of(older)} would not be seen: {error}")
            if room < 0:
                self._tally.note(f"text that was lost before {_name_of(older)} would not be seen: that is {_TOO_LARGE}")
                break
        return lineage


def _block_of(file: File, store: Store, checklists: Checklists) -> Block:
    content = store.content(file)
    if content is None:
        raise CouldNotCheck(f"that revision is {_TOO_LARGE}")
    return read_whole(file, checklists.of(file).traits, content)


def _name_of(older: File) -> str:
    return f"{older.name}#{older.revision.decode()}"


def _note_nothing_inherited(older: File, error: CouldNotCheck, tally: Tally) -> None:
    tally.note(f"no findings count as inherited from {_name_of(older)}: {error}")


class _FindingKeys:
    """They are worked out only for a file that has findings."""

    def __init__(self, older: File, checklist: Checklist, store: Store, content: bytes | None, tally: Tally) -> None:
        self._older, self._checklist = older, checklist
        self._store, self._content = store, content
        self._tally = tally

    def __iter__(self) -> Iterator[int]:
        return iter(self.all)

    @cached_property
    def all(self) -> Sequence[int]:
        collector = _KeyCollector(self._older, self._checklist)
        try:
            self._store.feed(collector, self._content)
        except CouldNotCheck as error:
            _note_nothing_inherited(self._older, error, self._tally)
            return ()
        return collector.keys


class _KeyCollector(FileCheck):
    def __init__(self, file: File, checklist: Checklist) -> None:
        super().__init__(file, checklist, COUNT_ONLY)
        self.keys = array("q")

    def record(self, block: Block, all_hits: Iterable[Hits]) -> None:
        for hits in all_hits:
            self.keys.extend(hits.keys(block))

    def _require_an_error(self) -> None:
        """What was not counted is simply not handed down."""
