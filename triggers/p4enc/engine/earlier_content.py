"""Reads earlier revisions whole, as many at a time as a bounded memory holds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from p4enc.engine.file_check import MAX_WHOLE_FILE
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.model.source import History
from p4enc.policy.checklists import Checklists
from p4enc.reading.block import Block
from p4enc.reading.reader import read_whole

ROOM = MAX_WHOLE_FILE


def read_revisions(
    needs: Mapping[File, Sequence[File]], history: History, checklists: Checklists, tally: Tally
) -> Iterator[dict[File, list[Block]]]:
    """Every file comes once. A revision that cannot be read gets a note: nobody can change it, so it refuses nobody."""
    contents = _Contents(history, needs)
    sizes = contents.sizes
    if contents.is_complete or len(needs) == 1:
        yield contents.blocks(checklists, tally)
        return
    del contents  # That reading only measured them.
    group: dict[File, Sequence[File]] = {}
    room = ROOM
    for file, revisions in needs.items():
        size = sum(sizes[older] for older in revisions)
        if group and size > room:
            yield _Contents(history, group).blocks(checklists, tally)
            group, room = {}, ROOM
        group[file] = revisions
        room -= size
    yield _Contents(history, group).blocks(checklists, tally)


class _Contents:
    def __init__(self, history: History, needs: Mapping[File, Sequence[File]]) -> None:
        self._needs = needs
        self._pieces: dict[File, list[bytes]] = {}
        self._room = ROOM
        self.sizes: Counter[File] = Counter()
        wanted = (older for revisions in needs.values() for older in revisions if older.action not in WITHOUT_CONTENT)
        self._failures = dict.fromkeys(wanted, "its content never arrived")
        if self._failures:
            history.read(list(self._failures), self)

    @property
    def is_complete(self) -> bool:
        return self._room >= 0

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self.sizes[file] += len(piece)
        self._room -= len(piece)
        if not self.is_complete:
            self._pieces.pop(file, None)
            self.fail(file, f"p4enc compares a file with {ROOM >> 20} MiB of earlier revisions at most")
            return
        self._pieces.setdefault(file, []).append(piece)
        if is_last:
            del self._failures[file]

    def fail(self, file: File, reason: str) -> None:
        self._failures[file] = reason

    def blocks(self, checklists: Checklists, tally: Tally) -> dict[File, list[Block]]:
        read = {}
        for older in self._pieces.keys() - self._failures.keys():
            try:
                read[older] = read_whole(older, checklists.of(older).traits, b"".join(self._pieces.pop(older)))
            except CouldNotCheck as error:
                self.fail(older, str(error))
        for file, revisions in self._needs.items():
            for older in [each for each in revisions if each in self._failures][:1]:
                revision = f"{older.name}#{older.revision.decode()}"
                tally.note(f"{file.name} was not compared with {revision} for lost text: {self._failures[older]}")
        return {file: [read[older] for older in olders if older in read] for file, olders in self._needs.items()}
