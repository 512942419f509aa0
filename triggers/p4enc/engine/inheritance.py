"""Learns which findings a file's ancestors had, whatever lines they were on."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from p4enc.engine.file_check import COUNT_ONLY, Inspection, Recogniser
from p4enc.engine.intake import Inspector
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.source import History
from p4enc.policy.checklists import Checklist, Checklists

MAX_FINDINGS = 500_000  # Remembered of one revision. Any more count as new.


def recognisers_for(
    files: Sequence[File], history: History, checklists: Checklists, tally: Tally
) -> Callable[[File], Recogniser]:
    ancestors = history.ancestors(files)
    wanted = {}
    for older in {older for revisions in ancestors.values() for older in revisions or ()}:
        try:
            # Judged where it lay: a file in a skipped path had no findings to hand down.
            checklist = checklists.of(older)
        except CouldNotCheck as error:
            _note_unread(tally, older, str(error))
            continue
        if not checklist.skip_reason:
            wanted[older] = checklist
    ancestor_pass = _AncestorPass(wanted, tally)
    ancestor_pass.run(history)
    # Made on demand, since a counter is ten times the size of the fingerprints that it counts.
    return lambda file: _recogniser(ancestors[file], ancestor_pass.fingerprinter.found)


def _recogniser(ancestors: Sequence[File] | None, fingerprints: Mapping[File, Sequence[int]]) -> Recogniser:
    if ancestors is None:
        return lambda _: True
    left: Counter[int] = Counter()
    for older in ancestors:
        left |= Counter(fingerprints.get(older, ()))

    def recognise(fingerprint: int) -> bool:
        # Each old finding excuses one: a pasted copy of a bad line is new.
        if left.get(fingerprint, 0) == 0:
            return False
        left[fingerprint] -= 1
        return True

    return recognise


def _note_unread(tally: Tally, older: File, reason: str) -> None:
    tally.note(f"no findings count as inherited from {older.name}#{older.revision.decode()}: {reason}")


class Fingerprinter:
    """Inspects files only to remember what identifies each finding."""

    def __init__(self) -> None:
        self.found: dict[File, Sequence[int]] = {}

    def start(self, file: File, checklist: Checklist) -> Inspection:
        from array import array

        found = self.found[file] = array("q")

        def remember(fingerprint: int) -> bool:
            if len(found) < MAX_FINDINGS:
                found.append(fingerprint)
            return False

        return Inspection(file, checklist, COUNT_ONLY, remember)


class _AncestorPass(Inspector):
    def __init__(self, wanted: Mapping[File, Checklist], tally: Tally) -> None:
        super().__init__(wanted)
        self._tally = tally
        self.fingerprinter = Fingerprinter()

    def start(self, file: File, checklist: Checklist) -> Inspection:
        return self.fingerprinter.start(file, checklist)

    def on_clean(self) -> None:
        """A clean ancestor leaves no fingerprints."""

    def on_findings(self, file: File, checklist: Checklist, result: FileResult) -> None:
        """`start` has collected them."""

    def on_failure(self, file: File, failure: Unchecked) -> None:
        _note_unread(self._tally, file, failure.reason)
