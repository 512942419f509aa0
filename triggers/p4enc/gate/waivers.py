"""Exempt accounts, and the bypass for emergencies."""

import re
from collections.abc import Iterable

from p4enc.engine.tally import Tally
from p4enc.model.finding import Waiver
from p4enc.perforce.server import Server
from p4enc.policy.model import Policy
from p4enc.sources.submission import Submission

_MAX_REASON = 500


def exemption(server: Server, policy: Policy, submission: Submission) -> Waiver | None:
    if policy.exempt_users and _share_a_name(server, [user := _submitter(server, submission)], policy.exempt_users):
        return Waiver("exempt", f"the account '{user}' is exempt")
    return None


def sparse_exemption(submission: Submission) -> Waiver | None:
    """Refusing would keep a file from being opened, even to repair it."""
    if submission.only_opens_sparse_files():
        return Waiver("exempt", "it only opens files that the sparse stream already showed")
    return None


def consider_bypass(server: Server, policy: Policy, submission: Submission, tally: Tally) -> None:
    if policy.bypass is None or submission.changelist is None:
        return
    (tag, groups), description = policy.bypass, submission.changelist.description
    if description is None:
        tally.note(
            f"this change is restricted, which hides its description, so a {tag} tag in it cannot be seen. "
            "To use one, make the change public."
        )
        return
    request = re.search(rf"(?<![\w-]){re.escape(tag)}(?![\w-])(.*)", description, re.IGNORECASE)
    if request is None:
        return
    reason, user = request[1].strip(" \t\r:=[]\uff1a\u3000"), _submitter(server, submission)
    if not _share_a_name(server, [group["group"] for group in server.groups_of(user)], groups):
        tally.note(f"{tag} is honoured only for members of the policy's bypass groups, and '{user}' is not one.")
    elif not reason:
        tally.note(f"{tag} needs a reason after it, on the same line.")
    else:
        tally.waiver = Waiver("bypassed", reason[:_MAX_REASON])


def _submitter(server: Server, submission: Submission) -> str:
    return submission.changelist.user if submission.changelist else server.user


def _share_a_name(server: Server, names: Iterable[bytes | str], others: Iterable[str]) -> bool:
    return not set(map(server.folded, names)).isdisjoint(map(server.folded, others))
