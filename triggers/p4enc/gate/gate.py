"""Judges a submit. The trigger, the dry run and the pre-check differ only in their source."""

from collections.abc import Sequence
from functools import cached_property

from p4enc.engine.copies import CopiedFrom
from p4enc.engine.file_check import FileCheck
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.gate.policy_guard import BreaksPolicy, proposed_policy
from p4enc.gate.waivers import consider_bypass, exemption, sparse_exemption
from p4enc.model.errors import PolicyError
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.protections import Protection, describe_blind_spot, own_protections
from p4enc.perforce.server import Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path
from p4enc.policy.model import Policy
from p4enc.sources.submission import Submission


class Gate:
    def __init__(self, server: Server, config: str | None, paths: Sequence[bytes]) -> None:
        self._server = server
        self._config = config
        self._paths = paths
        self._checklists: Checklists | None = None
        self.contact: str | None = None
        self.listing: Sequence[File] = ()  # Of the last submit, if it got so far.

    def judge(
        self, submission: Submission, tally: Tally, limit: DisplayLimit, copied_from: CopiedFrom | None = None
    ) -> None:
        try:
            policy, proposed = self._policies(submission)
        except BreaksPolicy as breakage:
            self.listing = submission.listing
            tally.add(breakage.result)
            return
        self.listing = listing = submission.listing  # The first command, from which the server's case mode is learnt.
        tally.waiver = exemption(self._server, policy, submission)
        if tally.waiver:
            tally.skipped["exempt account"] += len(listing)
            return
        blind_spot = self._blind_spot(policy) if submission.may_hide_files else None
        if blind_spot and proposed is not policy:
            blind_spot = self._blind_spot(proposed)  # A change may carry the `skip` entry that mends it.
        if blind_spot:
            tally.unchecked.append(Unchecked(None, blind_spot))
        results: list[FileResult] = []
        options = Options(copied_from=copied_from, remedies=_with_remedies)
        with tally.watching(lambda result: results.append(result._replace(findings=[]))):
            check_source(submission, self._checklists_of(policy), tally, limit, options)
        if tally.errors:
            tally.waiver = sparse_exemption(submission)
        if tally.exit_status:
            consider_bypass(self._server, policy, submission, tally)
        if tally.errors and not tally.waiver:
            from p4enc.gate.misfits import find_misfit  # Only a refusal waits for it.

            tally.misfit = find_misfit(self._server, submission, self._checklists_of(policy), results)

    def _policies(self, submission: Submission) -> tuple[Policy, Policy]:
        """The policy that judges this submit, and the one that it leaves behind."""
        head, config = self._head_policy, self._config
        if isinstance(head, Policy):
            return head, proposed_policy(self._server, config, head.font_files, submission) or head
        # Only when head's is broken does a change's own policy judge it, so that a repair can get in.
        if is_depot_path(config or "") and (repaired := proposed_policy(self._server, config, [], submission)):
            return repaired, repaired
        raise head

    @cached_property
    def _head_policy(self) -> Policy | PolicyError:
        try:
            policy = load_from_server(self._server, self._config)
        except PolicyError as error:
            return error
        self.contact = policy.contact
        return policy

    def _checklists_of(self, policy: Policy) -> Checklists:
        limited = policy.limited_to(self._paths)
        if self._checklists is None or self._checklists.policy != limited:
            self._checklists = Checklists(limited, self._server.traits)
        return self._checklists

    @cached_property
    def _protections(self) -> list[Protection] | None:
        return own_protections(self._server)

    def _blind_spot(self, policy: Policy) -> str | None:
        return describe_blind_spot(self._server, self._protections, self._checklists_of(policy))


def _with_remedies(check: FileCheck, stored: bytes | None, checklists: Checklists) -> FileResult:
    from p4enc.repair.remedies import with_remedies  # Only a submit with findings waits for it.

    return with_remedies(check, stored, checklists)
