"""Source, policy, rules, tally. Every command checks through here, which is why they cannot disagree."""

from collections.abc import Callable, Mapping, Sequence

from p4enc.errors import CouldNotCheck
from p4enc.files import File, Source
from p4enc.findings import FileResult, Tally, Unchecked
from p4enc.inspection import COUNT_ONLY, Allowance, Inspection, Recogniser
from p4enc.inspector import Inspector
from p4enc.profiles import Profile, Profiles


def check_source(source: Source, profiles: Profiles, tally: Tally, allowance: Allowance) -> None:
    for listing in source.listings():
        wanted = _select(listing, profiles, tally)
        first_pass = _Pass(wanted, tally, allowance, defers=source.history is not None)
        first_pass.run(source)
        if first_pass.deferred and source.history:
            from p4enc.inheritance import recognisers_for

            recognisers = recognisers_for(list(first_pass.deferred), source.history, profiles, tally)
            _Pass(first_pass.deferred, tally, allowance, defers=False, recognisers=recognisers).run(source)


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
    """Files whose findings may be inherited are deferred: until that is known, so is what to describe."""

    def __init__(
        self,
        wanted: Mapping[File, Profile],
        tally: Tally,
        allowance: Allowance,
        defers: bool,
        recognisers: Callable[[File], Recogniser] | None = None,
    ) -> None:
        super().__init__(wanted)
        self._tally = tally
        self._allowance = allowance
        self._defers = defers
        self._recognisers = recognisers
        self.deferred: dict[File, Profile] = {}

    def start(self, file: File, profile: Profile) -> Inspection:
        if self._defers and profile.forgives_inherited:
            return Inspection(file, profile, COUNT_ONLY)
        recognise = self._recognisers(file) if self._recognisers else None
        return Inspection(file, profile, self._allowance, recognise)

    def on_clean(self) -> None:
        self._tally.checked += 1

    def on_findings(self, file: File, profile: Profile, result: FileResult) -> None:
        if self._defers and profile.forgives_inherited:
            self.deferred[file] = profile
        else:
            self._tally.add(result)

    def on_failure(self, file: File, failure: Unchecked) -> None:
        self._tally.unchecked.append(failure)
