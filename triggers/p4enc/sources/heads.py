"""The head revisions that may need a repair, as if each had been synced and opened for edit. Nothing is synced."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from p4enc.engine.file_check import MAX_KEPT, MAX_WHOLE_FILE, FileCheck
from p4enc.engine.filters import COUNT_ONLY
from p4enc.engine.intake import Intake
from p4enc.engine.repair.kept_checks import KeptChecks
from p4enc.engine.source_check import select
from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy
from p4enc.model.file_type import parse_type
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.history import ServerHistory, Sources
from p4enc.perforce.revisions import Revisions
from p4enc.policy.checklists import Checklists
from p4enc.reading.synced import as_synced
from p4enc.sources.depot import DepotSource

_BATCH_FILES, _BATCH_BYTES = 200, 8 << 20


def suspect_heads(
    depot: DepotSource,
    checklists: Checklists,
    tally: Tally,
    is_suspect: Callable[[FileCheck], bool],
    local: LocalCopy,
    kept: KeptChecks,
) -> Iterator[list[File]]:
    """In batches that are small enough to hold in memory. The other files are accounted for.

    `kept` gets the checks that also hold for a copy in the workspace, which writes files as `local` says.
    """
    sizes: dict[File, int] = {}

    def sort(check: FileCheck) -> None:
        if is_suspect(check):
            sizes[check.file] = MAX_KEPT if check.content is None else len(check.content)
            if check.content and _holds_once_opened(check, check.content):
                kept.keep(check, as_synced(check.content, check.checklist.traits.type, local))
        else:
            tally.checked += 1

    def take_plain(file: File, content: bytes) -> bool:
        is_sound = not wanted[file].needs_earlier_revisions(content)
        tally.checked += is_sound
        return is_sound

    for listing in depot.listings():
        sizes.clear()
        wanted = select(listing, checklists, tally)
        intake = Intake(
            wanted,
            lambda file, checklist: FileCheck(file, checklist, COUNT_ONLY, None, is_new=True),
            sort,
            lambda _, failure: tally.unchecked.append(failure),
            take_plain,
        )
        intake.run(depot)
        batch, room = [], _BATCH_BYTES
        for file in sorted(sizes):
            batch.append(file)
            room -= sizes[file]
            if len(batch) == _BATCH_FILES or room <= 0:
                yield batch
                batch, room = [], _BATCH_BYTES
        if batch:
            yield batch


def _holds_once_opened(check: FileCheck, stored: bytes) -> bool:
    """Whether rules would see the same after a sync and `p4 edit`, and would ask for no earlier revision."""
    checklist, block = check.checklist, check.block
    if (
        checklist.traits.type.base != "text"
        or checklist.traits.has_new_non_ascii_path
        or not (block and block.is_whole)
    ):
        return False
    return not (b"\r" in stored or block.form.wide or 0 in stored or checklist.needs_earlier_revisions(stored))


class HeadSource:
    """One batch."""

    whereabouts = Whereabouts.SUBMITTED

    def __init__(self, revisions: Revisions, heads: Sequence[File], local: LocalCopy, kept: KeptChecks) -> None:
        """`local` says how the workspace writes files. It has no location."""
        self._local = local
        self._files = [head._replace(action=b"edit", local=local) for head in heads]
        self._stored: dict[bytes, bytearray] = defaultdict(bytearray)
        self._failures: dict[bytes, str] = {}
        self.history = ServerHistory(revisions, self)
        self._synced = {head.path: content for head in heads if (content := kept.content_of(head))}
        revisions.read([head for head in heads if head.path not in self._synced], self)

    def listings(self) -> list[list[File]]:
        return [self._files]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        for file in files:
            if file.path in self._failures:
                receiver.fail(file, self._failures[file.path])
            elif file.path in self._synced:
                receiver.receive(file, self._synced[file.path], is_last=True)
            else:
                content = as_synced(bytes(self._stored[file.path]), parse_type(file.type), self._local)
                receiver.receive(file, content, is_last=True)

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        if len(self._stored[file.path]) > MAX_WHOLE_FILE:
            self.fail(file, f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for fix")
        else:
            self._stored[file.path] += piece

    def fail(self, file: File, reason: str) -> None:
        self._failures[file.path] = reason

    def previous_revision(self, file: File) -> bytes:
        return file.revision

    def sources(self, files: Sequence[File]) -> Sources:
        return {}

    def digests(self, files: Sequence[File]) -> Mapping[bytes, bytes]:
        return {}

    def is_earlier(self, revision: File, file: File) -> bool:
        return False  # Nothing is being backed out.
