"""Reads the older revisions of files, in which text that was destroyed long ago may still be whole."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from p4enc.engine.store import TOO_LARGE, Store, block_of
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.limits import MAX_WHOLE_FILE
from p4enc.model.source import History
from p4enc.policy.checklists import Checklists
from p4enc.reading.block import Block

_AT_ONCE = 200  # Files. Their revisions are held together.


def histories(
    newest: Sequence[File | None], history: History, checklists: Checklists, tally: Tally
) -> Iterator[list[tuple[Block, str]]]:
    """For each revision in turn: those before it that had text to lose, each with the change that followed it."""
    for start in range(0, len(newest), _AT_ONCE):
        batch = newest[start : start + _AT_ONCE]
        logs = history.histories(list(filter(None, batch)))
        store = Store(history).fetch((older for log in logs.values() for older, _ in log[1:]), lambda *_: True)
        for revision in batch:
            blocks, room = [], MAX_WHOLE_FILE
            for (_, change), (older, _) in pairwise(logs[revision] if revision else ()):
                try:
                    if older in store and older not in store.plain:
                        if room < 0:
                            raise CouldNotCheck(f"the later revisions are {TOO_LARGE}")
                        blocks.append((block_of(older, store, checklists), change))
                        room -= len(blocks[-1][0].data)
                except CouldNotCheck as error:
                    tally.note(f"text that was lost since {older.name_with_revision} would not be seen: {error}")
            yield blocks
