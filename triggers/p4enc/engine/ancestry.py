"""Reads the revisions that files were made from, in batches."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence

from p4enc.engine.file_check import MAX_WHOLE_FILE, Ancestry, FileCheck
from p4enc.engine.filters import COUNT_ONLY, Hits
from p4enc.engine.intake import Intake
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.model.finding import Unchecked
from p4enc.model.source import History
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.block import Block
from p4enc.reading.reader import read_whole

MAX_FINDINGS = 500_000  # Remembered of one revision. Any more count as new.
BATCH_SIZE = 1000


def ancestries(
    files: Mapping[File, Checklist], to_compare: set[File], history: History, checklists: Checklists, tally: Tally
) -> Iterator[dict[File, Ancestry]]:
    """Only the files in `to_compare` get their ancestors' content. One that cannot is left out, as unchecked."""
    order = list(files)
    ancestors = history.ancestors(order)
    for start in range(0, len(order), BATCH_SIZE):
        batch = order[start : start + BATCH_SIZE]
        forgiven = {older for file in batch if files[file].forgives_inherited for older in ancestors[file]}
        keys = _finding_keys(forgiven, history, checklists, tally)
        contents = _Contents(checklists)
        contents.read({older for file in batch if file in to_compare for older in ancestors[file]}, history)
        found = {}
        for file in batch:
            try:
                blocks = contents.blocks_of(ancestors[file]) if file in to_compare else []
            except CouldNotCheck as error:
                tally.unchecked.append(Unchecked(file.name, str(error)))
                continue
            handed_down = [keys[older] for older in ancestors[file] if older in keys and files[file].forgives_inherited]
            found[file] = Ancestry(handed_down, blocks)
        yield found


def _finding_keys(
    ancestors: set[File], history: History, checklists: Checklists, tally: Tally
) -> dict[File, Sequence[int]]:
    def note_unread(older: File, failure: Unchecked) -> None:
        tally.note(f"no findings count as inherited from {older.name}#{older.revision.decode()}: {failure.reason}")

    def keep(check: FileCheck) -> None:
        assert isinstance(check, _KeyCollector)
        keys[check.file] = check.keys

    keys: dict[File, Sequence[int]] = {}
    wanted = {}
    for older in ancestors:
        try:
            # Judged where it lay: a file in a skipped path had no findings to hand down.
            if not (checklist := checklists.of(older)).skip_reason:
                wanted[older] = checklist
        except CouldNotCheck as error:
            note_unread(older, Unchecked.because_of(error))
    Intake(wanted, _KeyCollector, keep, note_unread).run(history)
    return keys


class _KeyCollector(FileCheck):
    def __init__(self, file: File, checklist: Checklist) -> None:
        super().__init__(file, checklist, COUNT_ONLY)
        self.keys = array("q")

    def record(self, block: Block, all_hits: Iterable[Hits]) -> None:
        for hits in all_hits:
            self.keys.extend(hits._replace(offsets=hits.offsets[: MAX_FINDINGS - len(self.keys)]).keys(block))


class _Contents:
    """Receives earlier revisions whole."""

    def __init__(self, checklists: Checklists) -> None:
        self._checklists = checklists
        self._contents: dict[File, bytearray] = {}
        self._failures: dict[File, str] = {}

    def read(self, revisions: set[File], history: History) -> None:
        self._failures = {
            older: "its content never arrived" for older in revisions if older.action not in WITHOUT_CONTENT
        }
        if self._failures:
            history.read(list(self._failures), self)

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        content = self._contents.setdefault(file, bytearray())
        if len(content) <= MAX_WHOLE_FILE:
            content += piece
        if len(content) > MAX_WHOLE_FILE:
            self.fail(file, f"it is over {MAX_WHOLE_FILE >> 20} MiB")
        elif is_last:
            del self._failures[file]

    def fail(self, file: File, reason: str) -> None:
        self._failures[file] = reason

    def blocks_of(self, revisions: Sequence[File]) -> list[Block]:
        for older in revisions:
            if older in self._failures:
                revision = f"{older.name}#{older.revision.decode()}"
                raise CouldNotCheck(f"it cannot be compared with {revision}: {self._failures[older]}")
        return [
            read_whole(older, self._checklists.of(older).traits, bytes(self._contents[older]))
            for older in revisions
            if older in self._contents
        ]
