"""p4enc's own lines in the trigger table."""

import re
from collections.abc import Sequence

from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import Table, quoted, without_comment, words_of

SUBMIT, EDGE, PUSH, SHELVE, PROBE = "change-content", "edge-content", "push-content", "shelve-commit", "command"
NAMES = {SUBMIT: "p4enc", EDGE: "p4enc-edge", PUSH: "p4enc-push", SHELVE: "p4enc-shelve", PROBE: "p4enc-doctor"}
REQUEST = ("--request", "%quote%%command%,%argsQuoted%%quote%")  # The caller's own text, so it comes last.

_OWN_LINE = re.compile(rf"({'|'.join(NAMES.values())})\s+(\S+)\s+(?:\"[^\"]*\"|\S+)\s+(.*)")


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
