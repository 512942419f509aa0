"""The trigger table, edited as text so that every line but p4enc's own stays as it is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Server

NAMES = {"change-content": "p4enc", "edge-content": "p4enc-edge", "push-content": "p4enc-push"}

_OWN_LINE = re.compile(rf"\s+({'|'.join(NAMES.values())})\s+\S+\s+(?:\"[^\"]*\"|\S+)\s+(.*)")


class TriggerTable(NamedTuple):
    text: str

    def own_lines(self) -> list[str]:
        return [line.strip() for line in self.text.split("\n") if _OWN_LINE.match(line)]

    def own_command(self) -> list[str]:
        """The words of the installed command, as p4d splits them; none if it is not installed."""
        for line in self.text.split("\n"):
            if own := _OWN_LINE.match(line):
                command = own[2].strip().strip('"').replace("%quote%", '"')
                return [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|[^\s"])+', command)]
        return []

    def with_own_lines(self, own_lines: Sequence[str]) -> "TriggerTable":
        """These in place of the old ones, or else last. Order matters: the first failure stops the rest."""
        lines = self.text.rstrip("\n").split("\n")
        if not any(line.startswith("Triggers:") for line in lines):
            lines.append("Triggers:")
        place = next((index for index, line in enumerate(lines) if _OWN_LINE.match(line)), len(lines))
        after = [line for line in lines[place:] if not _OWN_LINE.match(line)]
        return TriggerTable("\n".join([*lines[:place], *(f"\t{line}" for line in own_lines), *after, ""]))


def trigger_line(event: str, path: str, command: Sequence[str]) -> str:
    if any(re.search('["\n]', word) for word in (path, *command)):
        raise CouldNotCheck("a trigger line cannot hold a double quote or a line break")
    words = (f"%quote%{word}%quote%" if re.search(r"\s", word) else word for word in command)
    spelled = f'"{path}"' if " " in path else path
    return f'{NAMES[event]} {event} {spelled} "{" ".join(words)}"'


def read_table(server: Server) -> TriggerTable:
    form = b"\n".join(server.run("triggers", "-o", tagged=False))
    try:
        return TriggerTable(form.decode())
    except UnicodeDecodeError as error:
        raise CouldNotCheck(
            "the trigger table is not UTF-8, and P4Python would damage it: edit it with p4 triggers"
        ) from error


def write_table(server: Server, table: TriggerTable) -> None:
    server.run("triggers", "-i", input=table.text.encode("utf-8", "replace").decode())
