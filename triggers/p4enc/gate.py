"""Judges a submit. The trigger, the dry run and the pre-check differ only in their source."""

from collections.abc import Sequence
from functools import cached_property

from p4enc.errors import PolicyError
from p4enc.findings import Tally, Unchecked
from p4enc.inspection import Allowance
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.protections import Protection, describe_blind_spot, own_protections
from p4enc.perforce.server import Server
from p4enc.pipeline import check_source
from p4enc.policy.loading import is_depot_path
from p4enc.policy.model import Policy
from p4enc.policy_guard import BreaksPolicy, proposed_policy
from p4enc.profiles import Profiles
from p4enc.sources.submission import Submission
from p4enc.waivers import consider_bypass, exemption


class Gate:
    def __init__(self, server: Server, config: str | None, paths: Sequence[bytes]) -> None:
        self._server = server
        self._config = config
        self._paths = paths
        self._profiles: Profiles | None = None
        self.contact: str | None = None

    def judge(self, submission: Submission, tally: Tally, allowance: Allowance) -> None:
        try:
            policy, proposed = self._policies(submission)
        except BreaksPolicy as breakage:
            tally.add(breakage.result)
            return
        listing = submission.listing  # The first command, from which the server's case mode is learnt.
        tally.waiver = exemption(self._server, policy, submission)
        if tally.waiver:
            tally.skipped["exempt account"] += len(listing)
            return
        blind_spot = self._blind_spot(policy) if submission.may_hide_files else None
        if blind_spot and proposed is not policy:
            blind_spot = self._blind_spot(proposed)  # A change may carry the `skip` entry that mends it.
        if blind_spot:
            tally.unchecked.append(Unchecked(None, blind_spot))
        check_source(submission, self._profiles_of(policy), tally, allowance)
        if tally.exit_status:
            consider_bypass(self._server, policy, submission, tally)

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

    def _profiles_of(self, policy: Policy) -> Profiles:
        limited = policy.limited_to(self._paths)
        if self._profiles is None or self._profiles.policy != limited:
            self._profiles = Profiles(limited, self._server.ignores_case)
        return self._profiles

    @cached_property
    def _protections(self) -> list[Protection] | None:
        return own_protections(self._server)

    def _blind_spot(self, policy: Policy) -> str | None:
        return describe_blind_spot(self._server.user, self._protections, self._profiles_of(policy))
