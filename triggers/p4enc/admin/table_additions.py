"""Lines that `install` adds to the protections and the typemap. It never changes or removes one."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from p4enc.admin.new_account import DEFAULT_USER
from p4enc.admin.policy_secrets import Exposure, describe_outsiders
from p4enc.admin.shipped import shipped_folder, shipped_form
from p4enc.admin.step import Step
from p4enc.admin.way_back import WayBack
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import Table, check_writable, parse_table, quoted, read_table, without_comment, words_of
from p4enc.perforce.protections import own_protections
from p4enc.perforce.server import Server, text_of
from p4enc.policy.patterns import Pattern

_SUBMITS = ("open", "write", "admin")
_SEALING = (
    "add to the protections. The policy names {}, so they may not read it. The gate still checks their submits, "
    "but their precheck and fix need --config, with a copy that has only their own paths. "
    "Anyone whom you add later needs read on it, or a group that has"
)
_READS = ("read", "review", *_SUBMITS, "super")


class PolicyToGuard(NamedTuple):
    place: str
    text: bytes  # Of all its revisions.
    trigger_user: str
    is_new: bool


def protection_steps(
    admin: Server, way_back: WayBack, user: str | None, policy: PolicyToGuard | None
) -> Iterator[Step]:
    """For a new account, a policy, or both."""
    outsiders: dict[str, str] = {}

    def extended(table: Table) -> Table:
        if user:
            rows = parse_table("protect", shipped_form("protections")).rows
            table = _appended(table, [[user if word == DEFAULT_USER else word for word in row] for row in rows[:2]])
        if not policy:
            return table
        guarded = _guarding(table, policy.place, admin) if policy.is_new else table
        exposure = Exposure(admin, guarded, policy.text, policy.trigger_user)
        if not (found := exposure.outsiders(policy.place)):
            return guarded
        outsiders.update(found)
        rows = exposure.sealing_rows(policy.place)
        return table.with_lines([*table.lines, *(" ".join(map(quoted, row)) for row in rows)])

    if own_protections(admin) is not None:
        for step in _table_steps("add to the protections:", admin, way_back, "protect", extended):
            yield step._replace(text=f"{_SEALING.format(describe_outsiders(outsiders))}:") if outsiders else step
    elif user:
        # The form of an empty table is Perforce's default: write for all, and super for the caller.
        default = read_table(admin, "protect")
        table = extended(default)
        text = f"start the protections table, which is empty. Only '{admin.user}' stays a super user:"
        yield Step(text, lambda: way_back.replace_table(default.with_lines(()), table), table.lines)


def _appended(table: Table, rows: list[list[str]]) -> Table:
    if all(row in table.rows for row in rows):
        return table
    return table.with_lines([*table.lines, *(" ".join(map(quoted, row)) for row in rows)])


def _guarding(table: Table, policy: str, admin: Server) -> Table:
    """Whoever submits may read the policy, for precheck, and only the caller may change it."""
    readers = [
        row[1:4]
        for row in table.rows
        if row[0] in _READS and Pattern(admin.folded(row[4])).matches(admin.folded(policy))
    ]
    lines = []
    for line in table.lines:
        lines.append(line)
        row = words_of(without_comment(line))
        submits = bool(row) and row[0] in _SUBMITS and not row[4].startswith("-")
        if submits and row[1:4] not in readers and ["user", "*", "*"] not in readers:
            # Here and not at the end, so that later lines that shut someone out still do.
            lines.append(" ".join(map(quoted, ["read", *row[1:4], policy])))
            readers.append(row[1:4])
    hosts = [
        text_of(line["host"]) for line in admin.run("protects") if line["perm"] == b"super" and "unmap" not in line
    ]
    rows = [["=write", "user", "*", "*", f"-{policy}"]]
    rows += (["write", "user", admin.user, host, policy] for host in dict.fromkeys(hosts or ["*"]))
    return _appended(table.with_lines(lines), rows)


def typemap_steps(admin: Server, way_back: WayBack, name: str) -> Iterator[Step]:
    text = _typemap_text(name)
    wanted = parse_table("typemap", text)
    if "TypeMap:" not in text or any(len(row) != 2 for row in wanted.rows):
        raise CouldNotCheck(f"{name} is not a typemap: it needs a TypeMap: line, and then a type and a path on each")

    def merged(table: Table) -> Table:
        mapped = {admin.folded(row[1].lstrip("-")) for row in table.rows}
        rows = [row for row in wanted.rows if admin.folded(row[1].lstrip("-")) not in mapped]
        return table.with_lines([*(" ".join(map(quoted, row)) for row in rows), *table.lines])

    yield from _table_steps(
        "add to the top of the typemap, so that your own lines win:", admin, way_back, "typemap", merged
    )


def _typemap_text(name: str) -> str:
    presets = {path.stem.removeprefix("typemap-"): path for path in shipped_folder().glob("typemap-*.txt")}
    if name not in presets and not os.path.exists(name):
        raise CouldNotCheck(f"--typemap takes a file, or one of: {', '.join(sorted(presets))}")
    try:
        with open(presets.get(name, name), encoding="utf-8-sig") as stream:
            return stream.read()
    except (OSError, UnicodeDecodeError) as error:
        raise CouldNotCheck(f"cannot read {name} as UTF-8 text: {getattr(error, 'strerror', error)}") from error


def _table_steps(
    text: str, admin: Server, way_back: WayBack, command: str, extended: Callable[[Table], Table]
) -> Iterator[Step]:
    def make() -> None:
        latest = read_table(admin, command)
        way_back.replace_table(latest, extended(latest))

    table = read_table(admin, command)
    if (new := extended(table)) != table:
        check_writable(new)
        yield Step(text, make, list((Counter(new.lines) - Counter(table.lines)).elements()))
