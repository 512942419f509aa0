"""Judges a submit. The trigger, the dry run and the pre-check differ only in their source."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from p4enc.errors import PolicyError
from p4enc.files import DELETES, Collector, File, Source
from p4enc.findings import FileResult, Finding, Tally, Unchecked, Waiver
from p4enc.inspection import Allowance
from p4enc.perforce.depot_policy import load_from_server, read_head
from p4enc.perforce.protections import Protection, describe_blind_spot, own_protections
from p4enc.perforce.server import Server, text_of
from p4enc.pipeline import check_source
from p4enc.policy.loading import is_depot_path, load_fonts, load_policy
from p4enc.policy.model import Policy
from p4enc.policy.settings import ERROR
from p4enc.profiles import Profiles
from p4enc.sources.change import Changelist

BROKEN_POLICY = "broken-policy"


class Submission(Source, Protocol):
    may_hide_files: bool  # The listing is only what the account may see.

    @property
    def listing(self) -> list[File]: ...

    @property
    def changelist(self) -> Changelist | None: ...


class Gate:
    def __init__(self, server: Server, config: str | None, paths: Sequence[bytes]) -> None:
        self._server = server
        self._config = config
        self._paths = paths
        self._profiles: Profiles | None = None
        self.contact: str | None = None

    def judge(self, submission: Submission, tally: Tally, allowance: Allowance) -> None:
        head = self._head_policy
        if isinstance(head, PolicyError) and not is_depot_path(self._config or ""):
            raise head
        try:
            proposed = self._proposed_policy(submission)
        except _BreaksPolicy as breakage:
            tally.add(breakage.result)
            return
        # Only when head's is broken does a change's own policy judge it, so that a repair can get in.
        policy = proposed if isinstance(head, PolicyError) else head
        if policy is None:
            assert isinstance(head, PolicyError)
            raise head
        user = self._submitter(submission) if policy.exempt_users else None
        if user is not None and self._is_among(user, policy.exempt_users):
            tally.skipped["exempt account"] += len(submission.listing)
            tally.waiver = Waiver("exempt", f"the account '{user}' is exempt")
            return
        if submission.may_hide_files:
            # A change may carry the `skip` entry that mends a blind spot.
            blind_spot = self._blind_spot(policy) and self._blind_spot(proposed or policy)
            if blind_spot:
                tally.unchecked.append(Unchecked(None, blind_spot))
        check_source(submission, self._profiles_of(policy), tally, allowance)
        if tally.exit_status and policy.bypass:
            self._consider_bypass(policy, submission, tally)

    @cached_property
    def _head_policy(self) -> Policy | PolicyError:
        try:
            policy = load_from_server(self._server, self._config)
        except PolicyError as error:
            return error
        self.contact = policy.contact
        return policy

    def _proposed_policy(self, submission: Submission) -> Policy | None:
        """The policy as it will be after this submit, if the submit touches it or its fonts."""
        head = self._head_policy
        locations = [self._config or "", *([] if isinstance(head, PolicyError) else head.font_files)]
        listing = submission.listing
        if not any(map(is_depot_path, locations)):
            return None
        files = {self._fold(file.path): file for file in listing}
        touched = [files[path] for path in map(self._fold, map(os.fsencode, locations)) if path in files]
        if not touched:
            return None

        def read_after_submit(location: str) -> bytes:
            file = files.get(self._fold(os.fsencode(location)))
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

    def _consider_bypass(self, policy: Policy, submission: Submission, tally: Tally) -> None:
        assert policy.bypass
        tag, groups = policy.bypass
        description = submission.changelist.description if submission.changelist else ""
        if description is None:
            tally.note(
                f"this change is restricted, which hides its description, so a {tag} tag in it cannot be seen. "
                "To use one, make the change public."
            )
            return
        request = re.search(rf"(?<![\w-]){re.escape(tag)}(?![\w-])(.*)", description, re.IGNORECASE)
        if request is None:
            return
        reason, user = request[1].strip(" \t\r:=[]\uff1a\u3000"), self._submitter(submission)
        if not any(self._is_among(text_of(group["group"]), groups) for group in self._server.groups_of(user)):
            tally.note(f"{tag} is honoured only for members of {', '.join(groups)}, and '{user}' is not one.")
        elif not reason:
            tally.note(f"{tag} needs a reason after it, on the same line.")
        else:
            tally.waiver = Waiver("bypassed", reason[:500])

    def _submitter(self, submission: Submission) -> str:
        return submission.changelist.user if submission.changelist else self._server.user

    def _fold(self, name: bytes) -> bytes:
        return name.lower() if self._server.ignores_case else name

    def _is_among(self, name: str, names: Sequence[str]) -> bool:
        return self._fold(os.fsencode(name)) in [self._fold(os.fsencode(other)) for other in names]


class _BreaksPolicy(Exception):
    def __init__(self, file: File, error: PolicyError) -> None:
        message = f"after this submit the policy would not load, and every later submit would be refused: {error}"
        fix = "correct it, or revert it. To move the policy, first point the trigger at a copy (p4enc install --config)"
        finding = Finding(1, 1, BROKEN_POLICY, ERROR, message, fix, is_inherited=False, bom_repairs=False)
        self.result = FileResult(file.name, [finding], Counter({(BROKEN_POLICY, ERROR): 1}))
