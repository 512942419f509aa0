"""Runs every check, connected as the trigger would be."""

import os
from collections.abc import Iterator

from p4enc.admin import account_checks, policy_checks
from p4enc.admin.setup import FAIL, NEEDS_SUPER, OK, UNKNOWN, WARN, Diagnosis, Setup
from p4enc.model.errors import CouldNotCheck, ServerError
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.published import Published, read_published
from p4enc.perforce.server import Login, Server
from p4enc.perforce.trigger_table import read_table
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import load_fonts


def connect_as_trigger(setup: Setup, port: str) -> Server:
    return Server(Login(port, setup.user, tickets=setup.tickets, trust=setup.trust, timeout=setup.timeout))


def diagnose(setup: Setup, admin: Server) -> Iterator[Diagnosis]:
    """`admin` is the caller's own connection, for what the trigger's account may not see."""
    topic = "connection"
    try:
        server = connect_as_trigger(setup, admin.port)
        yield from account_checks.diagnose_connection(server)
        topic = "ticket"
        yield from account_checks.diagnose_ticket(server)
        topic = "limits"
        yield from account_checks.diagnose_limits(server)
        topic = "policy"
        loaded = load_from_server(server, setup.config)
        load_fonts(loaded)
        yield Diagnosis(
            OK, topic, f"{setup.config} is valid" if setup.config else "none, so the default preset applies"
        )
        checklists = Checklists(loaded.limited_to(setup.paths), server.traits)
        topic = "protections"
        yield from account_checks.diagnose_protections(server, admin, checklists)
        if setup.config:
            topic = "policy writers"
            yield from policy_checks.diagnose_writers(admin, setup.config)
            topic = "patterns"
            yield from policy_checks.diagnose_patterns(server, checklists)
        topic = "typemap"
        yield from policy_checks.diagnose_typemap(server, checklists)
    except CouldNotCheck as error:
        is_trust = isinstance(error, ServerError) and "p4 trust" in str(error)
        yield Diagnosis(FAIL, "trust" if is_trust else topic, str(error))
        return
    yield _diagnose_io(setup, admin)
    if setup.log:
        yield _diagnose_log(setup.log)


def uses_trigger_io(admin: Server) -> bool | None:
    """None when the account may not ask."""
    value = admin.configurable("triggers.io")
    return None if value is None else value == "1"


def diagnose_installation(setup: Setup, admin: Server) -> Diagnosis:
    try:
        is_installed, published = bool(read_table(admin).own_lines()), read_published(admin)
    except CouldNotCheck:
        return Diagnosis(UNKNOWN, "trigger table", NEEDS_SUPER)
    if not is_installed:
        return Diagnosis(WARN, "trigger table", "it has no p4enc line, so nothing is checked: run p4enc install")
    if published != publication(setup):
        advice = "so precheck may give another verdict: run p4enc install --write"
        return Diagnosis(WARN, "trigger table", f"developers are not told of this policy and these paths, {advice}")
    return Diagnosis(OK, "trigger table", "p4enc is in it, and developers are told of its policy")


def publication(setup: Setup) -> Published:
    return Published(setup.config, list(setup.paths or [b"//..."]), setup.warn_only)


def _diagnose_io(setup: Setup, admin: Server) -> Diagnosis:
    uses_io = uses_trigger_io(admin)
    if uses_io is None:
        return Diagnosis(UNKNOWN, "triggers.io", NEEDS_SUPER)
    if uses_io == setup.io:
        return Diagnosis(OK, "triggers.io", f"it is {int(uses_io)}, as the trigger expects")
    if uses_io:
        return Diagnosis(FAIL, "triggers.io", "it is 1, so every submit would be refused: add --io")
    return Diagnosis(WARN, "triggers.io", "it is 0, so --io does nothing")


def _diagnose_log(location: str) -> Diagnosis:
    target = location if os.path.exists(location) else os.path.dirname(location)
    if os.access(target, os.W_OK) and not os.path.isdir(location):
        return Diagnosis(OK, "log", f"you can write {location}; p4d's own OS account must be able to as well")
    return Diagnosis(FAIL, "log", f"{location} cannot be written")
