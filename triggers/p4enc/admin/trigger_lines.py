"""p4enc's lines in the trigger table: reading them, composing them, and switching them on and off.

The probe line lets doctor have p4d start the program.
p4d runs it before it checks the caller's rights, so it answers only to a secret from the trigger table, which only
super users can read. The secret stands in the line's pattern, as a command that does not exist. The program gets only
its digest, because p4d shows the whole command line to the caller when it cannot start it.
"""

import hashlib
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from p4enc.admin.machine import has_edges
from p4enc.admin.setup import Setup
from p4enc.admin.steps import Rollback
from p4enc.model.errors import CouldNotCheck, ServerError
from p4enc.model.paths import path_bytes, path_text
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.forms import Table, quoted, read_table, without_comment, words_of
from p4enc.perforce.published import LAST_COMMAND, LAST_ON_SHELVE, Published, read_properties
from p4enc.perforce.server import Server
from p4enc.policy.loading import is_depot_path

SUBMIT, EDGE, PUSH, SHELVE, PROBE = "change-content", "edge-content", "push-content", "shelve-commit", "command"
NAMES = {SUBMIT: "p4enc", EDGE: "p4enc-edge", PUSH: "p4enc-push", SHELVE: "p4enc-shelve", PROBE: "p4enc-doctor"}
REQUEST = ("--request", "%quote%%command%,%argsQuoted%%quote%")  # The caller's own text, so it comes last.

_OWN_LINE = re.compile(rf"({'|'.join(NAMES.values())})\s+(\S+)\s+(?:\"[^\"]*\"|\S+)\s+(.*)")
_PROBED_COMMAND = "ldaps"
_SECRET = re.compile(rf"(^{NAMES[PROBE]}\s+{PROBE}\s+pre-user-\({_PROBED_COMMAND}\|)([0-9a-f]{{32}})")
FIRST_RELEASE_WITH_PUSH_TRIGGERS = "2015.2"


def visible_table(admin: Server) -> Table | None:
    """The trigger table, which only a super user may read."""
    try:
        return read_table(admin, "triggers")
    except ServerError as error:
        if "permission" in str(error):
            return None
        raise


def own_lines(table: Table, *events: str) -> list[str]:
    """Those for some kinds of trigger, or else all."""
    return [line for line in table.lines if (own := _OWN_LINE.match(line)) and (not events or own[2] in events)]


def gate_command(table: Table) -> str:
    """The command that judges submits, as the table spells it; empty if there is none."""
    for line in own_lines(table, SUBMIT, EDGE):
        if own := _OWN_LINE.match(without_comment(line)):
            return own[3].strip('"')
    return ""


def with_own_lines(table: Table, lines: Sequence[str]) -> Table:
    """These in place of the old ones, or else last. Order matters: the first failure stops the rest."""
    place = next((index for index, line in enumerate(table.lines) if _OWN_LINE.match(line)), len(table.lines))
    after = [line for line in table.lines[place:] if not _OWN_LINE.match(line)]
    return table.with_lines([*table.lines[:place], *lines, *after])


def trigger_line(event: str, path: str, command: Sequence[str]) -> str:
    if any(re.search('["\n]', word) for word in (path, *command)):
        raise CouldNotCheck("a trigger line cannot hold a double quote or a line break")
    words = (f"%quote%{word}%quote%" if re.search(r"\s", word) else word for word in command)
    return f'{NAMES[event]} {event} {quoted(path)} "{" ".join(words)}"'


def command_words(command: str) -> list[str]:
    return words_of(command.replace("%quote%", '"'))


def wanted_lines(setup: Setup, admin: Server, table: Table | None) -> list[str]:
    command = _trigger_command(setup)
    paths = [path_text(path) for path in setup.paths]
    if paths:
        paths += _policy_files(setup, admin)  # Or a submit could break them unseen.
    commands = {SUBMIT: [*command, *REQUEST]}
    if has_edges(admin):
        commands = {SUBMIT: [*command, "--unless-from-edge", "%command%", *REQUEST], EDGE: commands[SUBMIT]}
    if admin.release >= FIRST_RELEASE_WITH_PUSH_TRIGGERS:
        commands[PUSH] = [*command, *REQUEST]
    if setup.on_shelve:
        # The log is of submits.
        commands[SHELVE] = [*_trigger_command(setup._replace(log=None, warn_only=True)), "--shelved", *REQUEST]
    lines = [trigger_line(event, path, words) for event, words in commands.items() for path in paths or ["//..."]]
    return [*lines, probe_line(setup, table)]


def _trigger_command(setup: Setup) -> list[str]:
    return [*setup.program, "trigger", "--change", "%change%", *setup.flags()]


def _policy_files(setup: Setup, admin: Server) -> list[str]:
    try:
        fonts = load_from_server(admin, setup.config).font_files
    except CouldNotCheck:
        fonts = []  # doctor says why.
    return [location for location in (setup.config or "", *fonts) if is_depot_path(location)]


@contextmanager
def with_probe_line(setup: Setup, admin: Server, rollback: Rollback) -> Iterator[None]:
    """Lets doctor have p4d try a set-up, while submits still meet the old gate."""
    table = read_table(admin, "triggers")
    before, probes = own_lines(table), own_lines(table, PROBE)
    try:
        _set_lines(admin, [*(line for line in before if line not in probes), probe_line(setup, table)], rollback)
        yield
    finally:
        _set_lines(admin, before, rollback)


def switch_on(setup: Setup, lines: list[str], admin: Server, rollback: Rollback) -> None:
    table = _set_lines(admin, lines, rollback)
    rollback.set_properties(setup.published().as_properties() | _memory_of(table))


def switch_off(admin: Server, rollback: Rollback) -> None:
    memory = _memory_of(read_table(admin, "triggers"))
    _set_lines(admin, [], rollback)
    rollback.set_properties(Published(None, ()).as_properties() | memory)


def last_gate(admin: Server, table: Table | None) -> tuple[str, bool]:
    """The command of the installed gate, or else of the last one; and whether it warns of shelves."""
    memory = (table and _memory_of(table)) or read_properties(admin)
    return memory.get(LAST_COMMAND) or "", bool(memory.get(LAST_ON_SHELVE))


def _memory_of(table: Table) -> dict[str, str | None]:
    command = gate_command(table)
    return {LAST_COMMAND: command, LAST_ON_SHELVE: "1" if own_lines(table, SHELVE) else None} if command else {}


def _set_lines(admin: Server, lines: list[str], rollback: Rollback) -> Table:
    """The table is read afresh, in case someone else has just changed it."""
    old = read_table(admin, "triggers")
    new = old if own_lines(old) == lines else with_own_lines(old, lines)
    rollback.replace_table(old, new)
    return new


def probe_line(setup: Setup, table: Table | None) -> str:
    """It keeps the table's secret, if that has one."""
    secret = secret_in(table) or new_secret()
    return trigger_line(PROBE, f"pre-user-({_PROBED_COMMAND}|{secret})$", [*_probe_command(setup, secret), *REQUEST])


def secret_in(table: Table | None) -> str | None:
    lines = own_lines(table, PROBE) if table else []
    return next((found[2] for line in lines if (found := _SECRET.match(line))), None)


def without_secret(line: str) -> str:
    """For output, which people paste into tickets."""
    return _SECRET.sub(r"\1SECRET", line)


def knock(secret: str) -> list[str]:
    """The p4 command that the line answers."""
    return [_PROBED_COMMAND, "-t", secret]


def knocked_command(setup: Setup) -> list[str]:
    """What p4d would run for a knock."""
    secret = new_secret()
    return [*_probe_command(setup, secret), REQUEST[0], "user-" + ",".join(knock(secret))]


def is_knock(request: str, digest: str) -> bool:
    return _digest(request.rpartition(",")[2]) == digest


def _probe_command(setup: Setup, secret: str) -> list[str]:
    return [*setup.program, "doctor", "--as-trigger", _digest(secret), *setup.enforcing().flags()]


def _digest(secret: str) -> str:
    return hashlib.sha256(path_bytes(secret)).hexdigest()[:32]


def new_secret() -> str:
    return secrets.token_hex(16)
