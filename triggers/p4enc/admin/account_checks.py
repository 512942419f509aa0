"""Whether the trigger's account can do its job, today and next year."""

from collections.abc import Iterator

from p4enc.admin.setup import FAIL, OK, WARN, Diagnosis
from p4enc.model.paths import path_text
from p4enc.perforce.protections import checked_examples, describe_blind_spot, may_list, may_read, own_protections
from p4enc.perforce.server import Server, text_of
from p4enc.policy.checklists import Checklists

_OLDEST_RELEASE = "2015.1"
_DAY = 86_400
_LIMITS = {"maxResults": "MaxResults", "maxScanRows": "MaxScanRows", "maxLockTime": "MaxLockTime"}


def diagnose_connection(server: Server) -> Iterator[Diagnosis]:
    release = server.release
    mode = ("unicode, " if server.is_unicode else "") + (
        "case-insensitive" if server.ignores_case else "case-sensitive"
    )
    if release < _OLDEST_RELEASE:
        yield Diagnosis(FAIL, "connection", f"p4d {release} is older than {_OLDEST_RELEASE}")
    else:
        yield Diagnosis(OK, "connection", f"{server.port} as '{server.user}': p4d {release}, {mode}")
    yield Diagnosis(OK, "trust", "the fingerprint is trusted" if server.is_ssl else "not needed without ssl:")


def diagnose_ticket(server: Server) -> Iterator[Diagnosis]:
    seconds = server.ticket_seconds()
    if seconds is None:
        if server.setting("P4PASSWD"):
            yield Diagnosis(WARN, "ticket", "P4PASSWD is set here, and the trigger will not have it: use a ticket file")
        else:
            yield Diagnosis(OK, "ticket", "the account has no password, so it needs none")
    elif seconds < 30 * _DAY:
        yield Diagnosis(
            FAIL,
            "ticket",
            f"it expires in {seconds / 3600:.0f} hours, and then every submit is refused. "
            f"Put '{server.user}' in a group with Timeout: unlimited, and log it in again",
        )
    else:
        yield Diagnosis(OK, "ticket", f"{server.ticket_file} holds one that lasts {seconds // _DAY:,} more days")


def diagnose_limits(server: Server) -> Iterator[Diagnosis]:
    groups, limited = server.groups_of(server.user), []
    for field, name in _LIMITS.items():
        # 0 is unset and -1 unlimited. Of the groups that set a limit, the highest counts.
        values = [text_of(group.get(field, b"0")) for group in groups]
        numbers = [int(value) for value in values if value.isdigit()]
        if any(numbers) and not {"-1", "unlimited"} & set(values):
            limited.append(f"{name} is {max(numbers):,}")
    if limited:
        advice = f"so larger submits are refused. Put '{server.user}' in a group that sets them to unlimited"
        yield Diagnosis(FAIL, "limits", f"{', '.join(limited)}, {advice}")
    else:
        yield Diagnosis(OK, "limits", "none applies")


def diagnose_protections(server: Server, admin: Server, checklists: Checklists) -> Iterator[Diagnosis]:
    protections = own_protections(server, admin)
    if admin.configurable("dm.protects.hide") == "1":
        advice = "so the trigger cannot notice a path being hidden from it: run doctor after each change to the table"
        yield Diagnosis(WARN, "protections", f"dm.protects.hide is 1, {advice}")
    if protections is None:
        yield Diagnosis(WARN, "protections", "the table is empty, so anyone may remove the trigger")
        return
    if blind_spot := describe_blind_spot(server.user, protections, checklists):
        yield Diagnosis(FAIL, "protections", blind_spot)
        return
    unreadable = [
        path_text(line.pattern.text)
        for line in protections
        if (line.is_exclusion or line.level == "list")
        and any(
            may_list(protections, path) and not may_read(protections, path)
            for path in checked_examples(line.pattern, checklists)
        )
    ]
    if unreadable:
        yield Diagnosis(
            WARN,
            "protections",
            f"'{server.user}' can list but not read checked files in {', '.join(dict.fromkeys(unreadable))}, "
            "so submits of those are refused: give it read, or skip them in the policy",
        )
    else:
        yield Diagnosis(OK, "protections", f"'{server.user}' can read every checked path")
    if any(line.level in ("super", "admin") and not line.is_exclusion for line in protections):
        yield Diagnosis(WARN, "protections", f"'{server.user}' is an administrator; the trigger needs only read")
