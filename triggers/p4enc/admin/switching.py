"""Switches the gate on and off."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from p4enc.admin.access_checks import has_user
from p4enc.admin.probe import probe_line
from p4enc.admin.setup import Setup
from p4enc.admin.way_back import WayBack
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import Table, read_table
from p4enc.perforce.published import LAST_COMMAND, LAST_ON_SHELVE, Published, read_properties
from p4enc.perforce.server import Server
from p4enc.perforce.trigger_table import PROBE, SHELVE, gate_command, own_lines, with_own_lines


def with_credential_files(setup: Setup, admin: Server) -> Setup:
    """Names the caller's ticket and trust files if the account works with them, since p4d would not look there."""
    if (setup.tickets and setup.trust) or not has_user(admin, setup.user):
        return setup
    with suppress(CouldNotCheck):  # doctor says why.
        server = setup._replace(port=admin.port).connect()
        if server.ticket_seconds() is not None and not setup.tickets:
            setup = setup._replace(tickets=os.path.abspath(server.ticket_file))
        if server.is_ssl and not setup.trust:
            default = os.path.expanduser("~/p4trust.txt" if os.name == "nt" else "~/.p4trust")
            setup = setup._replace(trust=os.path.abspath(server.setting("P4TRUST") or default))
    return setup


@contextmanager
def on_trial(setup: Setup, admin: Server, way_back: WayBack) -> Iterator[None]:
    """Lets doctor have p4d try a set-up, while submits still meet the old gate."""
    table = read_table(admin, "triggers")
    before, probes = own_lines(table), own_lines(table, PROBE)
    try:
        _set_lines(admin, [*(line for line in before if line not in probes), probe_line(setup, table)], way_back)
        yield
    finally:
        _set_lines(admin, before, way_back)


def switch_on(setup: Setup, lines: list[str], admin: Server, way_back: WayBack) -> None:
    table = _set_lines(admin, lines, way_back)
    way_back.set_properties(setup.published().as_properties() | _memory_of(table))


def switch_off(admin: Server, way_back: WayBack) -> None:
    memory = _memory_of(read_table(admin, "triggers"))
    _set_lines(admin, [], way_back)
    way_back.set_properties(Published(None, ()).as_properties() | memory)


def last_gate(admin: Server, table: Table | None) -> tuple[str, bool]:
    """The command of the installed gate, or else of the last one; and whether it warns of shelves."""
    memory = (table and _memory_of(table)) or read_properties(admin)
    return memory.get(LAST_COMMAND) or "", bool(memory.get(LAST_ON_SHELVE))


def _memory_of(table: Table) -> dict[str, str | None]:
    command = gate_command(table)
    return {LAST_COMMAND: command, LAST_ON_SHELVE: "1" if own_lines(table, SHELVE) else None} if command else {}


def _set_lines(admin: Server, lines: list[str], way_back: WayBack) -> Table:
    """The table is read afresh, in case someone else has just changed it."""
    old = read_table(admin, "triggers")
    new = old if own_lines(old) == lines else with_own_lines(old, lines)
    way_back.replace_table(old, new)
    return new
