"""Runs every check, and makes those that need no policy: of the account, the trigger lines, and the ways round them."""

import os
from collections.abc import Iterator
from itertools import chain

from p4enc.admin import policy_checks
from p4enc.admin.account import has_user, locks_tickets
from p4enc.admin.machine import local_root, servers_of_kind
from p4enc.admin.rollback import shell_line
from p4enc.admin.self_test import SelfTest, run_self_test
from p4enc.admin.setup import FAIL, NEEDS_SUPER, NOTE, OK, UNKNOWN, WARN, Diagnosis, Setup, is_healthy
from p4enc.admin.trigger_lines import (
    FIRST_RELEASE_WITH_PUSH_TRIGGERS,
    PUSH,
    added_lines,
    command_words,
    gate_command,
    own_lines,
    switched_on,
    visible_table,
    wanted_lines,
)
from p4enc.model.english import listed
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_text
from p4enc.perforce.forms import TableForm, read_table, words_of
from p4enc.perforce.gate_settings import load_from_server, read_gate_settings
from p4enc.perforce.server import Record, Server, text_of
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path, load_fonts
from p4enc.policy.model import Policy

_UNGUARDED = "unguarded"
# The values with which changes can come in: others push to this server, or it fetches.
_WAYS_IN = {"p4 push": ("server.allowpush", ("2", "3")), "p4 fetch": ("server.allowfetch", ("1", "3"))}
_LIMITS = ("MaxResults", "MaxScanRows", "MaxLockTime", "MaxMemory")
_FIRST_RELEASE_WITH_GRAPH_DEPOTS = "2017.1"


def diagnose(setup: Setup, admin: Server, is_installing: bool = False, may_write: bool = False) -> list[Diagnosis]:
    """`admin` is the caller's own connection, for what the trigger's account may not see."""
    table = visible_table(admin)
    diagnoses, self_test = [], SelfTest([])
    if not has_user(admin, setup.user):
        diagnoses.append(_diagnose_missing_user(admin, setup.user))
    # Connecting as a missing user creates it, which takes a licence.
    if not diagnoses or (may_write and is_healthy(diagnoses)):
        self_test = run_self_test(setup, admin, table)
    diagnoses += [*self_test.diagnoses, *_diagnose_locked_ticket(setup, admin, self_test)]
    diagnoses += diagnose_user(admin, setup.user)
    diagnoses += diagnose_limits(setup.user, admin.groups_of(setup.user))
    if not self_test.has_failed("policy"):
        diagnoses += _diagnose_by_policy(setup, admin, self_test, table, is_installing)
    diagnoses += [*_diagnose_file_places(setup, admin), _diagnose_io(setup, admin)]
    if not is_installing:
        diagnoses.append(_diagnose_installation(setup, admin, table))
    if is_healthy(diagnoses):
        diagnoses += _diagnose_unproved(admin)
    return diagnoses


def _diagnose_by_policy(
    setup: Setup, admin: Server, self_test: SelfTest, table: TableForm | None, is_installing: bool
) -> Iterator[Diagnosis]:
    try:
        policy = load_from_server(admin, setup.config)
        load_fonts(policy)
    except CouldNotCheck as error:
        if any(each.topic == "policy" for each in self_test.diagnoses):
            where = "" if is_depot_path(setup.config or "") else ". Run doctor on the server's machine"
            text = f"protections, patterns and typemap: the trigger can read the policy, but you cannot: {error}{where}"
            yield Diagnosis(UNKNOWN, "not checked", text)
        else:
            yield Diagnosis(FAIL, "policy", str(error))
        return
    checklists = Checklists(policy.limited_to(setup.paths), admin.traits)
    yield from policy_checks.diagnose_protections(admin, setup.user, self_test.address, checklists)
    if setup.config:
        yield from policy_checks.diagnose_writers(admin, setup.config)
        yield from policy_checks.diagnose_patterns(admin, checklists, setup.config)
    yield from policy_checks.diagnose_secrets(setup, admin, is_super=table is not None)
    is_on = is_installing or table is None or bool(gate_command(table))
    yield from policy_checks.diagnose_typemap(admin, read_table(admin, "typemap"), checklists, setup, is_on)
    yield from _diagnose_ways_round(setup, admin, policy, None if is_installing else table)


def _diagnose_locked_ticket(setup: Setup, admin: Server, self_test: SelfTest) -> Iterator[Diagnosis]:
    if self_test.has_failed("ticket") and locks_tickets(admin):
        text = (
            f"auth.tickets.nounlocked ties a ticket to one address, and the trigger's is {self_test.address}. "
            f"Set P4TICKETS to its file, and run: p4 login -h {self_test.address} {setup.user}"
        )
        yield Diagnosis(NOTE, "ticket", text)


def _diagnose_file_places(setup: Setup, admin: Server) -> Iterator[Diagnosis]:
    root = local_root(admin)
    if not (root and os.path.islink(root)):
        return
    files = {"--tickets": setup.tickets, "--trust": setup.trust, "--log": setup.log}
    if inside := {flag: file for flag, file in files.items() if file and file.startswith(root + os.sep)}:
        text = (
            f"P4ROOT, {root}, is a link. If it is switched to another database, as the Server Deployment Package "
            "does, the trigger's files there are gone, and without its ticket every submit is refused. "
            "Move them to a folder that p4d's OS account can write, and run:"
        )
        moved = {flag: os.path.join(os.path.dirname(root), os.path.basename(file)) for flag, file in inside.items()}
        command = shell_line("p4enc", "install", "--write", *chain(*moved.items()))
        yield Diagnosis(WARN, "files", text, [command])


def uses_trigger_io(admin: Server) -> bool | None:
    """None when the account may not ask."""
    value = admin.configurable("triggers.io")
    return None if value is None else value == "1"


def _diagnose_io(setup: Setup, admin: Server) -> Diagnosis:
    uses_io = uses_trigger_io(admin)
    if uses_io is None:
        return Diagnosis(UNKNOWN, "triggers.io", NEEDS_SUPER)
    if uses_io == setup.io:
        return Diagnosis(OK, "triggers.io", f"it is {int(uses_io)}, as the trigger expects")
    if uses_io:
        return Diagnosis(FAIL, "triggers.io", "it is 1, so every submit is refused: run p4enc install --write --io")
    return Diagnosis(WARN, "triggers.io", "it is 0, so --io does nothing")


def _diagnose_installation(setup: Setup, admin: Server, table: TableForm | None) -> Diagnosis:
    topic, advice = "trigger table", "run p4enc install --write"
    if table is None:
        return Diagnosis(UNKNOWN, topic, NEEDS_SUPER)
    if (command := gate_command(table)) and "trigger" not in command_words(command):
        return Diagnosis(UNKNOWN, topic, f"its p4enc line runs {command}, whose flags doctor cannot see")
    if not command:
        return Diagnosis(WARN, topic, "it has no p4enc line, so nothing is checked: run p4enc install")
    settings, wanted = read_gate_settings(admin), setup.gate_settings()
    if settings._replace(warn_only=setup.warn_only) != wanted:
        text = "developers are not told of this policy and these paths, so precheck may give another verdict"
        return Diagnosis(WARN, topic, f"{text}: {advice}")
    if settings != wanted or switched_on(table, wanted_lines(setup, admin)) != table:
        return Diagnosis(WARN, topic, f"its p4enc lines are not those that this release writes here: {advice}")
    return Diagnosis(OK, topic, "p4enc is in it, and developers are told of its policy")


def _diagnose_ways_round(setup: Setup, admin: Server, policy: Policy, table: TableForm | None) -> Iterator[Diagnosis]:
    """`table` is the one to judge by; None for the one that `install` would write."""
    has_triggers = admin.release >= FIRST_RELEASE_WITH_PUSH_TRIGGERS
    guards_pushes = has_triggers and (table is None or bool(own_lines(table, PUSH)))
    for command, (name, open_values) in _WAYS_IN.items():
        value = admin.configurable(name)
        if value is None and not guards_pushes:
            yield Diagnosis(UNKNOWN, _UNGUARDED, f"{command}, if {name} allows it; {NEEDS_SUPER}")
        elif value in open_values and not guards_pushes:
            advice = "Run p4enc install --write" if has_triggers else "This server runs no trigger for it"
            yield Diagnosis(WARN, _UNGUARDED, f"{command} brings in files unchecked ({name} is {value}). {advice}")
    unzip = "p4 unzip, unless it is given --enable-dvcs-triggers" if guards_pushes else "p4 unzip"
    yield Diagnosis(NOTE, _UNGUARDED, f"{unzip}; p4 duplicate; p4 retype. They need admin. After one, run p4enc audit")
    if admin.release >= _FIRST_RELEASE_WITH_GRAPH_DEPOTS and admin.attempt("depots", "-t", "graph")[0]:
        yield Diagnosis(NOTE, _UNGUARDED, "graph depots, which p4enc does not read")
    if setup.paths:
        yield Diagnosis(NOTE, _UNGUARDED, f"all outside {', '.join(map(path_text, setup.paths))} (--path)")
    if table and (exclusions := [line for line in added_lines(table) if words_of(line)[2].startswith("-")]):
        text = "a change whose files these lines all exclude. To leave a path out always, skip it in the policy"
        yield Diagnosis(NOTE, _UNGUARDED, text, exclusions)
    if setup.warn_only:
        yield Diagnosis(NOTE, _UNGUARDED, "every submit goes through, because the gate only warns (--warn-only)")
    elif setup.on_error == "allow":
        yield Diagnosis(NOTE, _UNGUARDED, "a submit that could not be checked goes through (--on-error allow)")
    if policy.exempt_users:
        yield Diagnosis(NOTE, _UNGUARDED, f"submits by {', '.join(policy.exempt_users)} (exempt-users)")
    if policy.bypass:
        yield Diagnosis(NOTE, _UNGUARDED, f"members of {', '.join(policy.bypass.groups)} may use {policy.bypass.tag}")


def _diagnose_unproved(admin: Server) -> Iterator[Diagnosis]:
    text = "no submit was made. To see the gate work, submit a text file that breaks the policy"
    yield Diagnosis(NOTE, "not proved", text)
    for kind, when in (("edge-server", "submits there"), ("standby", "all submits after a failover")):
        if names := servers_of_kind(admin, kind):
            text = (
                f"{listed(names, 'and')} must have the program, and a ticket and trust file made there, at the same "
                f"paths, or {when} are refused. On each machine, to make those files and test them, run:"
            )
            yield Diagnosis(NOTE, "not proved", text, ["p4enc install --write --create-account -p ADDRESS"])


def _diagnose_missing_user(admin: Server, user: str) -> Diagnosis:
    advice = "To make it: p4enc install --create-account"
    if (admin.configurable("dm.user.noautocreate") or "0") != "0" or (admin.configurable("security") or "0") != "0":
        return Diagnosis(FAIL, "account", f"there is no user '{user}', so every submit would be refused. {advice}")
    text = f"there is no user '{user}'. The trigger's first connection creates it, with no password"
    return Diagnosis(WARN, "account", f"{text}. {advice}")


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
