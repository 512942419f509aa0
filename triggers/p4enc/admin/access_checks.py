"""Whether the server's users, groups and protections let the trigger's account work, today and next year."""

from collections.abc import Iterator

from p4enc.admin.setup import FAIL, NEEDS_SUPER, OK, UNKNOWN, WARN, Diagnosis
from p4enc.model.file import path_text
from p4enc.perforce.protections import (
    Protection,
    checked_examples,
    describe_blind_spot,
    is_about_files,
    may_list,
    may_read,
    own_protections,
    protection_from,
)
from p4enc.perforce.server import Record, Server, text_of
from p4enc.policy.checklists import Checklists

_LIMITS = ("MaxResults", "MaxScanRows", "MaxLockTime", "MaxMemory")


def has_user(admin: Server, user: str) -> bool:
    records, errors = admin.attempt("users", "-a", user)
    return bool(records) or any("no such user" not in error for error in errors)


def diagnose_missing_user(admin: Server, user: str) -> Diagnosis:
    advice = "To make it: p4enc install --create-account"
    if (admin.configurable("dm.user.noautocreate") or "0") != "0" or (admin.configurable("security") or "0") != "0":
        return Diagnosis(FAIL, "account", f"there is no user '{user}', so every submit would be refused. {advice}")
    text = f"there is no user '{user}'. The trigger's first connection creates it, with no password"
    return Diagnosis(WARN, "account", f"{text}. {advice}")


def locks_tickets(admin: Server) -> bool:
    """Whether the server gives none that is valid from every address."""
    return admin.configurable("auth.tickets.nounlocked") in ("1", "2")


def diagnose_user(admin: Server, user: str) -> Iterator[Diagnosis]:
    for form in admin.attempt("user", "-o", user)[0]:
        if text_of(form.get("AuthMethod", "")).endswith("+2fa"):
            text = "needs a multi-factor login, which a trigger cannot answer, so submits are refused when it runs out"
            yield Diagnosis(FAIL, "account", f"'{user}' {text}. Take +2fa out of AuthMethod in: p4 user -f {user}")
        if (kind := text_of(form.get("Type", "standard"))) != "standard":
            yield Diagnosis(FAIL, "account", f"'{user}' is a {kind} user, which may not read files: use a standard one")


def diagnose_limits(user: str, groups: list[Record]) -> Iterator[Diagnosis]:
    limited = [
        f"{name} is {limit:,}" for name in _LIMITS if (limit := _limit(groups, name[0].lower() + name[1:])) is not None
    ]
    if limited:
        advice = f"so larger submits are refused. Put '{user}' in a group that sets them to unlimited"
        yield Diagnosis(FAIL, "limits", f"{', '.join(limited)}, {advice}")
    else:
        yield Diagnosis(OK, "limits", "none applies")
    if (seconds := _limit(groups, "passTimeout")) is not None:
        text = f"the password expires after {seconds:,} seconds, and then every submit is refused"
        yield Diagnosis(WARN, "limits", f"{text}. Put '{user}' in a group with PasswordTimeout: unlimited")


def _limit(groups: list[Record], field: str) -> int | None:
    """0 is unset and -1 unlimited. Of the groups that set a limit, the highest counts."""
    values = {text_of(group.get(field, b"0")) for group in groups}
    highest = max((int(value) for value in values if value.isdigit()), default=0)
    return highest if highest and not values & {"-1", "unlimited"} else None


def diagnose_protections(admin: Server, user: str, address: str, checklists: Checklists) -> Iterator[Diagnosis]:
    topic = "protections"
    if admin.configurable("dm.protects.hide") == "1":
        advice = "so the trigger cannot notice a path being hidden from it: run doctor after each change to the table"
        yield Diagnosis(WARN, topic, f"dm.protects.hide is 1, {advice}")
    if (protections := own_protections(admin)) is None:
        yield Diagnosis(WARN, topic, "the table is empty, so anyone may remove the trigger")
        return
    if admin.folded(user) != admin.folded(admin.user):
        records, errors = admin.attempt("protects", "-u", user, "-h", address or admin.info["clientAddress"])
        if any("permission" in error for error in errors):
            yield Diagnosis(UNKNOWN, topic, NEEDS_SUPER)
            return
        protections = [protection_from(admin, record) for record in records if is_about_files(text_of(record["perm"]))]
    if blind_spot := describe_blind_spot(admin, protections, checklists, user):
        yield Diagnosis(FAIL, topic, blind_spot)
        return
    if unreadable := _unreadable(protections, checklists):
        yield Diagnosis(
            WARN,
            topic,
            f"'{user}' can list but not read checked files in {', '.join(unreadable)}, "
            "so submits of those are refused: give it read, or skip them in the policy",
        )
    else:
        yield Diagnosis(OK, topic, f"'{user}' can read every checked path")
    if is_administrator(admin, user):
        yield Diagnosis(WARN, topic, f"'{user}' is an administrator; the trigger needs only read")


def is_administrator(admin: Server, user: str) -> bool:
    records = admin.attempt("protects", "-m", "-u", user)[0]
    return any(record.get("permMax") in (b"super", b"admin") for record in records)


def _unreadable(protections: list[Protection], checklists: Checklists) -> list[str]:
    places = (
        path_text(line.pattern.text)
        for line in protections
        if (line.is_exclusion or line.level == "list")
        and any(
            may_list(protections, path) and not may_read(protections, path)
            for path in checked_examples(line.pattern, checklists)
        )
    )
    return list(dict.fromkeys(places))
