"""Perforce's forms, edited as text so that comments and every line but p4enc's own stay as they are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Server

_TABLE_FIELDS = {"triggers": "Triggers", "protect": "Protections", "typemap": "TypeMap"}


class TableForm(NamedTuple):
    """A form whose one field is a list of lines."""

    command: str
    heading: str
    lines: tuple[str, ...]  # Not indented. Comments are lines too.

    @property
    def text(self) -> str:
        return self.heading + "".join(f"\t{line}\n" for line in self.lines)

    @property
    def rows(self) -> list[list[str]]:
        """The words of each line that is not a comment."""
        return [words for line in self.lines if (words := words_of(without_comment(line)))]

    def with_lines(self, lines: Sequence[str]) -> "TableForm":
        return self._replace(lines=tuple(lines))

    def with_rows(self, rows: Sequence[Sequence[str]]) -> "TableForm":
        """At the end."""
        return self.with_lines([*self.lines, *map(line_of, rows)])


def parse_table(command: str, text: str) -> TableForm:
    field = _TABLE_FIELDS[command]
    heading, *body = re.split(rf"(?m)^{field}:", text, maxsplit=1)
    lines = (line.strip(" \t\r") for line in "".join(body).split("\n"))
    return TableForm(command, f"{heading}{field}:\n", tuple(filter(None, lines)))


def read_form(server: Server, *command: str) -> str:
    """Bytes that are not UTF-8 are kept as surrogates."""
    parts = server.run(command[0], "-o", *command[1:], tagged=False)
    return b"\n".join(parts).decode("utf-8", "surrogateescape") + "\n"


def read_table(server: Server, command: str) -> TableForm:
    return parse_table(command, read_form(server, command))


def check_writable(table: TableForm) -> None:
    try:
        table.text.encode()
    except UnicodeEncodeError as error:
        raise CouldNotCheck(
            f"the {table.command} form is not UTF-8, and P4Python would damage it: edit it with p4 {table.command}"
        ) from error


def write_table(server: Server, table: TableForm) -> None:
    check_writable(table)
    server.run(table.command, "-i", input=table.text)


def words_of(line: str) -> list[str]:
    """As p4d splits a line: at ASCII white space, outside double quotes."""
    return [word.replace('"', "") for word in re.findall(r'(?a)(?:"[^"]*"|[^\s"])+', line)]


def without_comment(line: str) -> str:
    return re.sub(r'("[^"]*")|##.*', r"\1", line).strip()


def line_of(row: Sequence[str]) -> str:
    return " ".join(map(quoted, row))


def quoted(word: str) -> str:
    return f'"{word}"' if " " in word else word
