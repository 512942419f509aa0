"""Learns which findings a file's ancestors had, whatever lines they were on."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from p4enc.errors import CouldNotCheck
from p4enc.files import File, History
from p4enc.findings import FileResult, Tally, Unchecked
from p4enc.inspection import COUNT_ONLY, Inspection, Recogniser
from p4enc.inspector import Inspector
from p4enc.profiles import Profile, Profiles

MAX_FINDINGS = 500_000  # Remembered of one revision. Any more count as new.


def recognisers_for(
    files: Sequence[File], history: History, profiles: Profiles, tally: Tally
) -> Callable[[File], Recogniser]:
    ancestors = history.ancestors(files)
    wanted = {}
    for older in {older for revisions in ancestors.values() for older in revisions or ()}:
        try:
            # Judged where it lay: a file in a skipped path had no findings to hand down.
            profile = profiles.of(older)
        except CouldNotCheck as error:
            _note_unread(tally, older, str(error))
            continue
        if not profile.skip_reason:
            wanted[older] = profile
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

    def start(self, file: File, profile: Profile) -> Inspection:
        from array import array

        found = self.found[file] = array("q")

        def remember(fingerprint: int) -> bool:
            if len(found) < MAX_FINDINGS:
                found.append(fingerprint)
            return False

        return Inspection(file, profile, COUNT_ONLY, remember)


class _AncestorPass(Inspector):
    def __init__(self, wanted: Mapping[File, Profile], tally: Tally) -> None:
        super().__init__(wanted)
        self._tally = tally
        self.fingerprinter = Fingerprinter()

    def start(self, file: File, profile: Profile) -> Inspection:
        return self.fingerprinter.start(file, profile)

    def on_clean(self) -> None:
        """A clean ancestor leaves no fingerprints."""

    def on_findings(self, file: File, profile: Profile, result: FileResult) -> None:
        """`start` has collected them."""

    def on_failure(self, file: File, failure: Unchecked) -> None:
        _note_unread(self._tally, file, failure.reason)
