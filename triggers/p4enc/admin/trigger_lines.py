"""p4enc's lines in the trigger table: reading them, composing them, and switching them on and off.

An administrator may add lines under p4enc's names, such as an exclusion. Those are never dropped or moved.

The probe line lets doctor have p4d start the program. p4d runs it before it checks the caller's rights, so it answers
only to a secret. The line holds just a digest: a spec depot keeps copies of the table, and p4d shows a command line
that it cannot start. The secret is a property of a group that does not exist, so only administrators can list it.
"""

import hashlib
import re
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from p4enc.admin.machine import servers_of_kind
from p4enc.admin.rollback import Rollback
from p4enc.admin.setup import Setup
from p4enc.model.errors import CouldNotCheck, ServerError
from p4enc.model.file import path_bytes, path_text
from p4enc.perforce.forms import TableForm, quoted, read_table, without_comment, words_of
from p4enc.perforce.gate_settings import (
    LAST_COMMAND,
    LAST_ON_SHELVE,
    GateSettings,
    load_from_server,
    read_gate_settings,
    read_properties,
)
from p4enc.perforce.server import Server, text_of
from p4enc.policy.loading import is_depot_path

SUBMIT, EDGE, PUSH, SHELVE, PROBE = "change-content", "edge-content", "push-content", "shelve-commit", "command"
NAMES = {SUBMIT: "p4enc", EDGE: "p4enc-edge", PUSH: "p4enc-push", SHELVE: "p4enc-shelve", PROBE: "p4enc-doctor"}
FIRST_RELEASE_WITH_PUSH_TRIGGERS = "2015.2"
WITHOUT_TRIGGERS = "To use p4enc with no trigger, see docs/ci.md"

_REQUEST = ("--request", "%quote%%command%,%argsQuoted%%quote%")  # The caller's own text, so it comes last.
_PROBED_COMMAND = "ldaps"  # It is read-only, and seldom used.
_SECRET_PROPERTY = "p4enc.doctor-secret"
_OFF = "-off"  # After the name of an added line, whose path is then an exclusion, while the gate is off.


class _Line(NamedTuple):
    name: str
    event: str
    path: str
    command: str
    comment: str

    @property
    def text(self) -> str:
        return f'{self.name} {self.event} {quoted(self.path)} "{self.command}"{self.comment}'

    @property
    def trigger(self) -> tuple[str, str]:
        """To p4d, adjacent lines with the same one are one trigger, which runs the first line's command."""
        return self.name, self.event

    @property
    def is_exclusion(self) -> bool:
        return self.path.startswith("-")


def visible_table(admin: Server) -> TableForm | None:
    """The trigger table, which only a super user may read."""
    try:
        return read_table(admin, "triggers")
    except ServerError as error:
        if "permission" in str(error):
            return None
        if "not allowed" in str(error):  # As P4 Cloud answers.
            raise CouldNotCheck(f"this server allows no triggers. {WITHOUT_TRIGGERS}. {error}") from error
        raise


def own_lines(table: TableForm, *events: str) -> list[str]:
    """Those that `install` writes, for some kinds of trigger or else all."""
    own = _own(_parsed(table.lines))
    return [table.lines[index] for index, line in own.items() if not events or line.event in events]


def added_lines(table: TableForm) -> list[str]:
    """The others under p4enc's names."""
    lines = _parsed(table.lines)
    return [table.lines[index] for index in sorted(lines.keys() - _own(lines).keys())]


def gate_command(table: TableForm) -> str:
    """The command that judges submits, as the table spells it; empty if there is none."""
    commands = _commands(_parsed(table.lines))
    return next((command for (_, event), command in commands.items() if event in (SUBMIT, EDGE)), "")


def last_gate(admin: Server, table: TableForm | None) -> tuple[str, bool]:
    """The command of the installed gate, or else of the last one; and whether it warns of shelves."""
    memory = (table and _memory_of(table)) or read_properties(admin)
    if table and LAST_COMMAND not in memory:
        memory = _memory_of(_with_added_lines_on(table))
    return memory.get(LAST_COMMAND) or "", bool(memory.get(LAST_ON_SHELVE))


def command_words(command: str) -> list[str]:
    return words_of(command.replace("%quote%", '"'))


def _parsed(texts: Sequence[str]) -> dict[int, _Line]:
    """The lines with p4enc's names, by their place."""
    lines = {}
    for index, text in enumerate(texts):
        bare = without_comment(text)
        if len(words := words_of(bare)) == 4 and words[0].removesuffix(_OFF) in NAMES.values() and words[1] in NAMES:
            lines[index] = _Line(words[0], words[1], words[2], words[3], text[len(bare) :])
    return lines


def _commands(lines: dict[int, _Line]) -> dict[tuple[str, str], str]:
    """Of each trigger that can run."""
    live = {line.trigger for line in lines.values() if not line.is_exclusion}
    commands: dict[tuple[str, str], str] = {}
    for line in lines.values():
        if line.trigger in live:
            commands.setdefault(line.trigger, line.command)
    return commands


def _own(lines: dict[int, _Line]) -> dict[int, _Line]:
    """Known by their paths, which `install` takes from the command's flags."""
    commands = _commands(lines)

    def is_own(line: _Line) -> bool:
        words = command_words(line.command)
        if line.event == PROBE:
            return "--as-trigger" in words
        has_its_path = line.path in words if "--path" in words else line.path == "//..."
        return has_its_path and "trigger" in words and line.command == commands.get(line.trigger)

    return {index: line for index, line in lines.items() if line.name == NAMES[line.event] and is_own(line)}


def _memory_of(table: TableForm) -> dict[str, str | None]:
    if not (command := gate_command(table)):
        return {}
    lines = _parsed(table.lines).values()
    paths = [line.path for line in lines if line.event in (SUBMIT, EDGE) and not line.is_exclusion]
    if "--path" not in command_words(command) and "//..." not in paths:  # Narrowed by hand, and it must stay so.
        flags = _joined([word for path in dict.fromkeys(paths) for word in ("--path", path)])
        command = command.replace(" trigger ", f" trigger {flags} ", 1)
    return {LAST_COMMAND: command, LAST_ON_SHELVE: "1" if own_lines(table, SHELVE) else None}


def wanted_lines(setup: Setup, admin: Server) -> list[str]:
    command = _trigger_command(setup)
    paths = [path_text(path) for path in setup.paths]
    if paths:
        paths += _policy_files(setup, admin)  # Or a submit could break them unseen.
    commands = {SUBMIT: command}
    if servers_of_kind(admin, "edge-server"):
        commands = {SUBMIT: [*command, "--unless-from-edge", "%command%"], EDGE: command}
    if admin.release >= FIRST_RELEASE_WITH_PUSH_TRIGGERS:
        commands[PUSH] = command
    if setup.on_shelve:
        # The log is of submits.
        commands[SHELVE] = [*_trigger_command(setup._replace(log=None, warn_only=True)), "--shelved"]
    lines = [_line_for(event, path, words) for event, words in commands.items() for path in paths or ["//..."]]
    return [*lines, _probe_line(setup, _stored_secret(admin) or _new_secret())]


def _trigger_command(setup: Setup) -> list[str]:
    return [*setup.program, "trigger", "--change", "%change%", *setup.flags()]


def _policy_files(setup: Setup, admin: Server) -> list[str]:
    try:
        fonts = load_from_server(admin, setup.config).font_files
    except CouldNotCheck:
        fonts = []  # doctor says why.
    return [location for location in (setup.config or "", *fonts) if is_depot_path(location)]


def _line_for(event: str, path: str, command: Sequence[str]) -> str:
    if any(re.search('["\n]', word) for word in (path, *command)):
        raise CouldNotCheck("a trigger line cannot hold a double quote or a line break")
    return _Line(NAMES[event], event, path, _joined([*command, *_REQUEST]), "").text


def _joined(words: Sequence[str]) -> str:
    return " ".join(f"%quote%{word}%quote%" if re.search(r"\s", word) else word for word in words)


def switched_on(table: TableForm, lines: Sequence[str]) -> TableForm:
    for (name, event), command in _commands(_parsed(table.lines)).items():
        if event != PROBE and name == NAMES[event] and "trigger" not in command_words(command):
            raise CouldNotCheck(
                f"the trigger '{name}' runs {command}, which install did not write, and p4d would run only one "
                "command of that name. Rename or delete its lines in p4 triggers, and run this again"
            )
    return _replaced(_with_added_lines_on(table), lines, NAMES)


def _with_added_lines_on(table: TableForm) -> TableForm:
    texts = list(table.lines)
    for index, line in _parsed(texts).items():
        if line.name.endswith(_OFF):
            texts[index] = line._replace(name=line.name.removesuffix(_OFF), path=line.path[1:]).text
    return table.with_lines(texts)


def switched_off(table: TableForm, admin: Server) -> TableForm:
    texts = list(_replaced(table, [], NAMES if _may_publish(table, admin) else [PROBE]).lines)
    for index, line in _parsed(texts).items():
        if not line.is_exclusion and line.event != PROBE:
            texts[index] = line._replace(name=line.name + _OFF, path=f"-{line.path}").text
    return table.with_lines(texts)


def _replaced(table: TableForm, lines: Sequence[str], events: Collection[str]) -> TableForm:
    """Each trigger stays in its place, since the first failure stops the rest, and later paths win."""
    old, wanted = _parsed(table.lines), _parsed(lines).values()
    commands, new_commands = _commands(old), {line.trigger: line.command for line in wanted}
    outdated = {index: line for index, line in _own(old).items() if line.event in events}
    outdated |= {index: line for index, line in old.items() if any(line[:3] == new[:3] for new in wanted)}
    comments = {line[:3]: line.comment for line in outdated.values()}
    places = [[] if index in outdated else [text] for index, text in enumerate(table.lines)]
    for index, line in old.items():
        if index not in outdated and line.trigger in new_commands and line.command == commands.get(line.trigger):
            places[index] = [line._replace(command=new_commands[line.trigger]).text]  # Its copy may be the one in use.
    last = max(old, default=len(places) - 1) + 1
    places.insert(last, [])
    for trigger in reversed(new_commands):
        place = next((index for index, line in (outdated | old).items() if line.trigger == trigger), last)
        new = (line._replace(comment=comments.get(line[:3], "")) for line in wanted if line.trigger == trigger)
        places[place][:0] = (line.text for line in new)
    return table.with_lines([text for place in places for text in place])


def switch_on(setup: Setup, lines: list[str], admin: Server, rollback: Rollback) -> None:
    table = read_table(admin, "triggers")  # Afresh, in case someone else has just changed it.
    rollback.replace_table(table, new := switched_on(table, lines))
    rollback.set_properties(setup.gate_settings().as_properties() | _memory_of(new))


def _may_publish(table: TableForm, admin: Server) -> bool:
    """Everyone can read a property, so a `--path` that was written by hand must stay in the table."""
    words = command_words(gate_command(table).replace("--path=", "--path "))
    named = {path for flag, path in pairwise(words) if flag == "--path"}
    return named <= {"//...", *map(path_text, read_gate_settings(admin).paths)}


def switch_off(table: TableForm, admin: Server, rollback: Rollback) -> None:
    rollback.replace_table(table, switched_off(table, admin))
    memory = _memory_of(table)
    if memory and not (memory[LAST_COMMAND] == gate_command(table) and _may_publish(table, admin)):
        memory[LAST_COMMAND] = None  # Everyone can read it, and the table still has the paths that were given by hand.
    rollback.set_properties(GateSettings(None, ()).as_properties() | memory)


@contextmanager
def with_probe_line(setup: Setup, admin: Server, rollback: Rollback) -> Iterator[None]:
    """Lets doctor have p4d try a set-up, while submits still meet the old gate."""

    def set_probe(lines: list[str]) -> None:
        table = read_table(admin, "triggers")
        rollback.replace_table(table, _replaced(table, lines, [PROBE]))

    if not (secret := _stored_secret(admin)):
        which = ("-n", _SECRET_PROPERTY, "-g", f"p4enc-nobody-{secrets.token_hex(4)}")
        admin.run("property", "-a", *which, "-v", secret := _new_secret())
        rollback.add("property", "-d", *which)
    before = own_lines(read_table(admin, "triggers"), PROBE)
    try:
        set_probe([_probe_line(setup, secret)])
        yield
    finally:
        set_probe(before)


def probe_request(setup: Setup, admin: Server, table: TableForm | None) -> list[str] | None:
    """The p4 command that the table's probe line answers, if it has one for this set-up."""
    secret = _stored_secret(admin)
    if table and secret and list(map(without_comment, own_lines(table, PROBE))) == [_probe_line(setup, secret)]:
        return [_PROBED_COMMAND, "-t", secret]
    return None


def probe_command(setup: Setup) -> list[str]:
    """What p4d would run for such a request."""
    secret = _new_secret()
    return [*_probe_words(setup, secret), _REQUEST[0], f"user-{_PROBED_COMMAND},-t,{secret}"]


def is_probe_request(request: str, digest: str) -> bool:
    return _digest(request.rpartition(",")[2]) == digest


def _probe_line(setup: Setup, secret: str) -> str:
    return _line_for(PROBE, f"pre-user-{_PROBED_COMMAND}$", _probe_words(setup, secret))


def _probe_words(setup: Setup, secret: str) -> list[str]:
    return [*setup.program, "doctor", "--as-trigger", _digest(secret), *setup.enforcing().flags()]


def _stored_secret(admin: Server) -> str | None:
    records = admin.attempt("property", "-l", "-A", "-n", _SECRET_PROPERTY)[0]
    return text_of(records[0]["value"]) if records else None


def _new_secret() -> str:
    return secrets.token_hex(16)


def _digest(secret: str) -> str:
    return hashlib.sha256(path_bytes(secret)).hexdigest()[:32]
