"""Judges a submit: finds the policy for it, checks its files, and grants a waiver.

The trigger, the dry run and the pre-check differ only in their source.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from p4enc.engine.copies import CopiedFrom
from p4enc.engine.file_check import FileCheck
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.errors import PolicyError
from p4enc.model.file import DELETES, File
from p4enc.model.finding import FileResult, Finding, Unchecked, Waiver
from p4enc.model.settings import ERROR
from p4enc.model.source import Collector
from p4enc.perforce.gate_settings import load_from_server, read_head
from p4enc.perforce.protections import Protection, describe_blind_spot, own_protections
from p4enc.perforce.server import Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path, load_fonts, load_policy
from p4enc.policy.model import Bypass, Policy
from p4enc.sources.change import ChangeSource
from p4enc.sources.submission import Changelist, Submission

BROKEN_POLICY = "broken-policy"
_MAX_REASON = 500  # Characters of a bypass's reason. It is the submitter's text, and goes into the log.


class _BreaksPolicy(Exception):
    def __init__(self, file: File, error: PolicyError) -> None:
        message = f"Every later submit would be refused, because the policy would not load: {error}"
        fix = "correct it, or revert the file. To move the policy, first point p4enc install --config at a copy"
        finding = Finding(1, 1, BROKEN_POLICY, ERROR, message, fix)
        self.result = FileResult(file, [finding], Counter({(BROKEN_POLICY, ERROR): 1}))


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
        except _BreaksPolicy as breakage:
            self.listing = submission.listing
            tally.add(breakage.result)
            return
        self.listing = listing = submission.listing  # The first command, from which the server's case mode is learnt.
        changelist = submission.changelist
        if policy.exempt_users:
            user = changelist.user if changelist else self._server.user
            if self._share_a_name([user], policy.exempt_users):
                tally.waiver = Waiver("exempt", f"the account '{user}' is exempt")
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
        if tally.errors and isinstance(submission, ChangeSource) and submission.only_opens_sparse_files():
            # Refusing would keep a file from being opened, even to repair it.
            tally.waiver = Waiver("exempt", "it only opens files that the sparse stream already showed")
        if tally.exit_status and policy.bypass and changelist:
            self._consider_bypass(policy.bypass, changelist, tally)
        if tally.errors and not tally.waiver:
            from p4enc.gate.suggestions import suggest_entry  # Only a refusal waits for it.

            tally.suggestion = suggest_entry(self._server, submission, self._checklists_of(policy), results)

    def _policies(self, submission: Submission) -> tuple[Policy, Policy]:
        """The policy that judges this submit, and the one that it leaves behind."""
        head = self._head_policy
        if isinstance(head, Policy):
            return head, self._proposed_policy(head.font_files, submission) or head
        # Only when head's is broken does a change's own policy judge it, so that a repair can get in.
        if repaired := self._proposed_policy([], submission):
            return repaired, repaired
        raise head

    def _proposed_policy(self, fonts: Sequence[str], submission: Submission) -> Policy | None:
        """The policy as it will be after this submit, if the submit touches it or its fonts. It must still load."""
        folded = self._server.folded
        locations = list(filter(is_depot_path, (self._config or "", *fonts)))
        files = {folded(file.path): file for file in submission.listing} if locations else {}
        touched = [files[path] for path in map(folded, locations) if path in files]
        if not touched:
            return None

        def read_after_submit(location: str) -> bytes:
            file = files.get(folded(location))
            if file is None:
                return read_head(self._server, location)
            if file.action in DELETES:
                raise PolicyError(f"{location} would be deleted or moved")
            collector = Collector()
            submission.read([file], collector)
            return collector.content()

        try:
            policy = load_policy(self._config, read_after_submit)
            load_fonts(policy)
        except PolicyError as error:
            raise _BreaksPolicy(touched[0], error) from error
        return policy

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

    def _consider_bypass(self, bypass: Bypass, changelist: Changelist, tally: Tally) -> None:
        tag, description, user = bypass.tag, changelist.description, changelist.user
        if description is None:
            tally.note(
                f"this change is restricted, which hides its description, so a {tag} tag in it cannot be seen. "
                "To use one, make the change public."
            )
        elif request := re.search(rf"(?<![\w-]){re.escape(tag)}(?![\w-])(.*)", description, re.IGNORECASE):
            if not self._share_a_name([group["group"] for group in self._server.groups_of(user)], bypass.groups):
                tally.note(
                    f"{tag} is honoured only for members of the policy's bypass groups, and '{user}' is not one."
                )
            elif reason := request[1].strip(" \t\r:=[]\uff1a\u3000"):
                tally.waiver = Waiver("bypassed", reason[:_MAX_REASON])
            else:
                tally.note(f"{tag} needs a reason after it, on the same line.")

    def _share_a_name(self, names: Iterable[bytes | str], others: Iterable[str]) -> bool:
        return not set(map(self._server.folded, names)).isdisjoint(map(self._server.folded, others))


def _with_remedies(check: FileCheck, stored: bytes | None, checklists: Checklists) -> FileResult:
    from p4enc.repair.remedies import with_remedies  # Only a submit with findings waits for it.

    return with_remedies(check, stored, checklists)
