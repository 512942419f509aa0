"""Runs every check, and makes those of the gate itself: whether it is in place, and what goes round it."""

import os
from collections.abc import Iterator
from itertools import chain

from p4enc.admin import access_checks, policy_checks, typemap_checks
from p4enc.admin.machine import local_root, servers_of_kind
from p4enc.admin.self_test import SelfTest, run_self_test
from p4enc.admin.setup import FAIL, NEEDS_SUPER, NOTE, OK, UNKNOWN, WARN, Diagnosis, Setup, is_healthy
from p4enc.admin.steps import typed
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
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_text
from p4enc.model.words import listed
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.forms import TableForm, read_table, words_of
from p4enc.perforce.published import read_published
from p4enc.perforce.server import Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path, load_fonts
from p4enc.policy.model import Policy

_UNGUARDED = "unguarded"
# The values with which changes can come in: others push to this server, or it fetches.
_WAYS_IN = {"p4 push": ("server.allowpush", ("2", "3")), "p4 fetch": ("server.allowfetch", ("1", "3"))}


def diagnose(setup: Setup, admin: Server, is_installing: bool = False, may_write: bool = False) -> list[Diagnosis]:
    """`admin` is the caller's own connection, for what the trigger's account may not see."""
    table = visible_table(admin)
    diagnoses, self_test = [], SelfTest([])
    if not access_checks.has_user(admin, setup.user):
        diagnoses.append(access_checks.diagnose_missing_user(admin, setup.user))
    # Connecting as a missing user creates it, which takes a licence.
    if not diagnoses or (may_write and is_healthy(diagnoses)):
        self_test = run_self_test(setup, admin, table)
    diagnoses += [*self_test.diagnoses, *_diagnose_locked_ticket(setup, admin, self_test)]
    diagnoses += access_checks.diagnose_user(admin, setup.user)
    diagnoses += access_checks.diagnose_limits(setup.user, admin.groups_of(setup.user))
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
    yield from access_checks.diagnose_protections(admin, setup.user, self_test.address, checklists)
    if setup.config:
        yield from policy_checks.diagnose_writers(admin, setup.config)
        yield from policy_checks.diagnose_patterns(admin, checklists)
    yield from policy_checks.diagnose_secrets(setup, admin, is_super=table is not None)
    is_on = is_installing or table is None or bool(gate_command(table))
    yield from typemap_checks.diagnose_typemap(admin, read_table(admin, "typemap"), checklists, setup, is_on)
    yield from _diagnose_ways_round(setup, admin, policy, None if is_installing else table)


def _diagnose_locked_ticket(setup: Setup, admin: Server, self_test: SelfTest) -> Iterator[Diagnosis]:
    if self_test.has_failed("ticket") and access_checks.locks_tickets(admin):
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
        command = typed("p4enc", "install", "--write", *chain(*moved.items()))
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
    published, wanted = read_published(admin), setup.published()
    if published._replace(warn_only=setup.warn_only) != wanted:
        text = "developers are not told of this policy and these paths, so precheck may give another verdict"
        return Diagnosis(WARN, topic, f"{text}: {advice}")
    if published != wanted or switched_on(table, wanted_lines(setup, admin)) != table:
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
    if admin.release >= "2017.1" and admin.attempt("depots", "-t", "graph")[0]:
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
