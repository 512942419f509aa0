"""Reads the revisions that files were made from, in batches."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from p4enc.engine.earlier_content import read_revisions
from p4enc.engine.file_check import Ancestry, FileCheck
from p4enc.engine.filters import COUNT_ONLY, Hits
from p4enc.engine.intake import Intake
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import Unchecked
from p4enc.model.source import History
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.block import Block

BATCH_SIZE = 1000


def ancestries(
    files: Mapping[File, Checklist], to_compare: set[File], history: History, checklists: Checklists, tally: Tally
) -> Iterator[dict[File, Ancestry]]:
    """Only the files in `to_compare` get their ancestors' content."""
    order = list(files)
    ancestors = history.ancestors(order, [file for file in order if files[file].forgives_inherited])
    for start in range(0, len(order), BATCH_SIZE):
        batch = order[start : start + BATCH_SIZE]
        forgiven = {older for file in batch if files[file].forgives_inherited for older in ancestors[file]}
        keys = _finding_keys(forgiven, history, checklists, tally)
        needs = {file: ancestors[file] if file in to_compare else () for file in batch}
        for blocks in read_revisions(needs, history, checklists, tally):
            found = {}
            for file, its_blocks in blocks.items():
                handing_down = [older for older in ancestors[file] if older in keys and files[file].forgives_inherited]
                found[file] = Ancestry([keys[older] for older in handing_down], its_blocks)
            yield found


def with_lineage(file: File, ancestry: Ancestry, history: History, checklists: Checklists, tally: Tally) -> Ancestry:
    """Adds the revisions before the one that the file replaces, each with the change that followed it."""
    revisions = history.lineage(ancestry.blocks[0].file) if ancestry.blocks else []
    followed_by = {older: change for (_, change), (older, _) in pairwise(revisions)}
    (blocks,) = read_revisions({file: list(followed_by)}, history, checklists, tally)
    return ancestry._replace(lineage=[(block, followed_by[block.file]) for block in blocks[file]])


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
            self.keys.extend(hits.keys(block))

    def _require_an_error(self) -> None:
        """What was not counted is simply not handed down."""
