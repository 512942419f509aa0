"""Source, policy, rules, tally. Every command checks through here, which is why they cannot disagree."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from p4enc.errors import CouldNotCheck
from p4enc.files import File, History, Source
from p4enc.findings import FileResult, Tally, Unchecked
from p4enc.inheritance import Fingerprinter, recognisers_for
from p4enc.inspection import Allowance, Inspection, Recogniser
from p4enc.inspector import Inspector
from p4enc.policy.settings import WARNING
from p4enc.profiles import Profile, Profiles


def check_source(source: Source, profiles: Profiles, tally: Tally, allowance: Allowance) -> None:
    for listing in source.listings():
        wanted = _select(listing, profiles, tally)
        history = source.history
        if history is None:
            _Pass(wanted, tally, allowance).run(source)
            continue
        first_pass = _FirstPass(wanted, tally, allowance)
        first_pass.run(source)
        if first_pass.deferred:
            _weigh_against_ancestors(first_pass, source, history, profiles, tally, allowance)


def _select(listing: Sequence[File], profiles: Profiles, tally: Tally) -> dict[File, Profile]:
    wanted = {}
    for file in listing:
        try:
            profile = profiles.of(file)
        except CouldNotCheck as error:
            tally.unchecked.append(Unchecked(file.name, str(error)))
            continue
        if profile.skip_reason:
            tally.skipped[profile.skip_reason] += 1
        else:
            wanted[file] = profile
    return wanted


class _Pass(Inspector):
    def __init__(
        self,
        wanted: Mapping[File, Profile],
        tally: Tally,
        allowance: Allowance,
        recognisers: Callable[[File], Recogniser | None] = lambda _: None,
    ) -> None:
        super().__init__(wanted)
        self._tally = tally
        self._allowance = allowance
        self._recognisers = recognisers

    def start(self, file: File, profile: Profile) -> Inspection:
        return Inspection(file, profile, self._allowance, self._recognisers(file))

    def on_clean(self) -> None:
        self._tally.checked += 1

    def on_findings(self, file: File, profile: Profile, result: FileResult) -> None:
        self._tally.add(result)

    def on_failure(self, file: File, failure: Unchecked) -> None:
        self._tally.unchecked.append(failure)


class _FirstPass(_Pass):
    """Defers the files whose findings may be inherited: which to describe depends on which are new."""

    def __init__(self, wanted: Mapping[File, Profile], tally: Tally, allowance: Allowance) -> None:
        super().__init__(wanted, tally, allowance)
        self.fingerprinter = Fingerprinter()
        self.deferred: dict[File, tuple[Profile, FileResult]] = {}

    def start(self, file: File, profile: Profile) -> Inspection:
        return self.fingerprinter.start(file, profile) if profile.forgives_inherited else super().start(file, profile)

    def on_findings(self, file: File, profile: Profile, result: FileResult) -> None:
        if profile.forgives_inherited:
            self.deferred[file] = (profile, result)
        else:
            super().on_findings(file, profile, result)


def _weigh_against_ancestors(
    first_pass: _FirstPass, source: Source, history: History, profiles: Profiles, tally: Tally, allowance: Allowance
) -> None:
    recognisers = recognisers_for(list(first_pass.deferred), history, profiles, tally)
    to_describe: dict[File, Profile] = {}
    for file, (profile, result) in first_pass.deferred.items():
        found = first_pass.fingerprinter.found[file]
        has_room = len(to_describe) < allowance.left(WARNING)
        if has_room or len(found) < result.counts.total() or not all(map(recognisers(file), found)):
            to_describe[file] = profile
        else:
            # All inherited, and past what the report will show: there is no need to read it again.
            warnings: Counter[tuple[str, str]] = Counter()
            for (rule, _), count in result.counts.items():
                warnings[rule, WARNING] += count
            tally.add(result._replace(counts=warnings))
    _Pass(to_describe, tally, allowance, recognisers).run(source)
