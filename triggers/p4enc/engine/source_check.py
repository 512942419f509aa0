"""Source, policy, rules, tally. Every command checks through here, which is why they cannot disagree."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from p4enc.engine.file_check import DisplayLimit, Inspection, Recogniser
from p4enc.engine.inheritance import Fingerprinter, recognisers_for
from p4enc.engine.intake import Inspector
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.settings import WARNING
from p4enc.model.source import History, Source
from p4enc.policy.checklists import Checklist, Checklists


def check_source(source: Source, checklists: Checklists, tally: Tally, limit: DisplayLimit) -> None:
    for listing in source.listings():
        wanted = _select(listing, checklists, tally)
        history = source.history
        if history is None:
            _Pass(wanted, tally, limit).run(source)
            continue
        first_pass = _FirstPass(wanted, tally, limit)
        first_pass.run(source)
        if first_pass.deferred:
            _weigh_against_ancestors(first_pass, source, history, checklists, tally, limit)


def _select(listing: Sequence[File], checklists: Checklists, tally: Tally) -> dict[File, Checklist]:
    wanted = {}
    for file in listing:
        try:
            checklist = checklists.of(file)
        except CouldNotCheck as error:
            tally.unchecked.append(Unchecked(file.name, str(error)))
            continue
        if checklist.skip_reason:
            tally.skipped[checklist.skip_reason] += 1
        else:
            wanted[file] = checklist
    return wanted


class _Pass(Inspector):
    def __init__(
        self,
        wanted: Mapping[File, Checklist],
        tally: Tally,
        limit: DisplayLimit,
        recognisers: Callable[[File], Recogniser | None] = lambda _: None,
    ) -> None:
        super().__init__(wanted)
        self._tally = tally
        self._limit = limit
        self._recognisers = recognisers

    def start(self, file: File, checklist: Checklist) -> Inspection:
        return Inspection(file, checklist, self._limit, self._recognisers(file))

    def on_clean(self) -> None:
        self._tally.checked += 1

    def on_findings(self, file: File, checklist: Checklist, result: FileResult) -> None:
        self._tally.add(result)

    def on_failure(self, file: File, failure: Unchecked) -> None:
        self._tally.unchecked.append(failure)


class _FirstPass(_Pass):
    """Defers the files whose findings may be inherited: which to describe depends on which are new."""

    def __init__(self, wanted: Mapping[File, Checklist], tally: Tally, limit: DisplayLimit) -> None:
        super().__init__(wanted, tally, limit)
        self.fingerprinter = Fingerprinter()
        self.deferred: dict[File, tuple[Checklist, FileResult]] = {}

    def start(self, file: File, checklist: Checklist) -> Inspection:
        return (
            self.fingerprinter.start(file, checklist)
            if checklist.forgives_inherited
            else super().start(file, checklist)
        )

    def on_findings(self, file: File, checklist: Checklist, result: FileResult) -> None:
        if checklist.forgives_inherited:
            self.deferred[file] = (checklist, result)
        else:
            super().on_findings(file, checklist, result)


def _weigh_against_ancestors(
    first_pass: _FirstPass, source: Source, history: History, checklists: Checklists, tally: Tally, limit: DisplayLimit
) -> None:
    recognisers = recognisers_for(list(first_pass.deferred), history, checklists, tally)
    to_describe: dict[File, Checklist] = {}
    for file, (checklist, result) in first_pass.deferred.items():
        found = first_pass.fingerprinter.found[file]
        has_room = len(to_describe) < limit.left(WARNING)
        if has_room or len(found) < result.counts.total() or not all(map(recognisers(file), found)):
            to_describe[file] = checklist
        else:
            # All inherited, and past what the report will show: there is no need to read it again.
            warnings: Counter[tuple[str, str]] = Counter()
            for (rule, _), count in result.counts.items():
                warnings[rule, WARNING] += count
            tally.add(result._replace(counts=warnings))
    _Pass(to_describe, tally, limit, recognisers).run(source)
