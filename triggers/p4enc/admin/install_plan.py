"""All that `install` makes before the trigger lines. It only adds to the protections and the typemap."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from p4enc.admin.account import DEFAULT_USER, account_steps, trust_steps, with_default_files
from p4enc.admin.machine import shipped_folder, shipped_form
from p4enc.admin.policy_secrets import Exposure, describe_outsiders
from p4enc.admin.policy_submit import policy_steps, revisions_of, sample_removal_steps, text_to_submit
from p4enc.admin.rollback import Rollback, Step
from p4enc.admin.setup import Setup
from p4enc.admin.trigger_lines import WITHOUT_TRIGGERS, command_words, gate_command, visible_table
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import (
    TableForm,
    check_writable,
    line_of,
    parse_table,
    read_table,
    without_comment,
    words_of,
)
from p4enc.perforce.gate_settings import load_from_server
from p4enc.perforce.protections import own_protections
from p4enc.perforce.server import Server, text_of
from p4enc.policy.loading import is_depot_path
from p4enc.policy.patterns import Pattern

_SUBMITS = ("open", "write", "admin")
_SEALING = (
    "add to the protections. The policy names {}, so they may not read it. The gate still checks their submits, "
    "but their precheck needs --config, with a copy that has only their own paths. "
    "Anyone whom you add later needs read on it, or a group that has"
)
_READS = ("read", "review", *_SUBMITS, "super")


class Extras(NamedTuple):
    create_account: bool
    policy_place: str | None  # Where in the depot the set-up's local policy goes.
    typemap: str | None
    seal_policy: bool


def plan(setup: Setup, extras: Extras, connect: Callable[[], Server], rollback: Rollback) -> tuple[Setup, list[Step]]:
    """The set-up that the steps lead to. Whatever can be seen to be wrong is raised here, before any is taken."""
    if not any(extras):
        return setup, []
    admin = connect()
    if (table := visible_table(admin)) is None:
        raise CouldNotCheck(f"only a super user can do this, and '{admin.user}' is not one. {WITHOUT_TRIGGERS}")
    submit: list[Step] = []
    guarded_text = None  # Of the policy that the protections are to guard, with all its revisions.
    if extras.policy_place and setup.config:
        submit += policy_steps(admin, setup.config, extras.policy_place)
        guarded_text = text_to_submit(setup.config) if submit else None
        setup = setup._replace(config=extras.policy_place)
    is_new = bool(submit)
    if not is_new:
        load_from_server(admin, setup.config)
    if extras.seal_policy and not is_new:
        if not (setup.config and is_depot_path(setup.config)):
            raise CouldNotCheck("--seal-policy is for a policy that is in the depot, and this gate has none")
        guarded_text = b"\n".join(revisions_of(admin, setup.config).values())
        submit += sample_removal_steps(admin, setup.config)
    access = list(_protection_steps(admin, rollback, setup, extras.create_account, guarded_text, is_new))
    steps = [*access, *submit]
    if extras.create_account:
        setup = with_default_files(setup, admin)
        is_in_use = setup.user in command_words(gate_command(table))
        steps = [
            *account_steps(setup, admin, rollback, is_in_use, access),
            *submit,
            *trust_steps(setup, connect, rollback),
        ]
    if extras.typemap:
        steps += _typemap_steps(admin, rollback, extras.typemap)
    return setup, steps


def _protection_steps(
    admin: Server, rollback: Rollback, setup: Setup, adds_account: bool, policy: bytes | None, is_new: bool
) -> Iterator[Step]:
    """For a new account, a policy, or both."""
    outsiders: dict[str, str] = {}
    user, place = setup.user, setup.config or ""

    def extended(table: TableForm) -> TableForm:
        if adds_account:
            rows = parse_table("protect", shipped_form("protections")).rows
            table = _appended(table, [[user if word == DEFAULT_USER else word for word in row] for row in rows[:2]])
        if policy is None:
            return table
        guarded = _guarding(table, place, admin) if is_new else table
        exposure = Exposure(admin, guarded, policy, user, place)
        if is_new and (rows := exposure.opening_rows(place)):
            guarded = guarded.with_rows(rows)
            exposure = Exposure(admin, guarded, policy, user, place)
        if not (found := exposure.outsiders(place)):
            return guarded
        outsiders.update(found)
        return table.with_rows(exposure.sealing_rows(place))

    if own_protections(admin) is not None:
        for step in _table_steps("add to the protections:", admin, rollback, "protect", extended):
            yield step._replace(text=f"{_SEALING.format(describe_outsiders(outsiders))}:") if outsiders else step
    elif adds_account:
        # The form of an empty table is Perforce's default: write for all, and super for the caller.
        default = read_table(admin, "protect")
        # Without super, a replica's or an edge's account could no longer follow this server.
        services = [text_of(each["User"]) for each in admin.run("users", "-a") if each["Type"] != b"standard"]
        table = extended(default.with_rows([["super", "user", name, "*", "//..."] for name in services]))
        text = f"start the protections table, which is empty. Only '{admin.user}' stays a super user"
        text += ", with the service and operator accounts:" if services else ":"
        yield Step(text, lambda: rollback.replace_table(default.with_lines(()), table), table.lines)


def _appended(table: TableForm, rows: list[list[str]]) -> TableForm:
    return table if all(row in table.rows for row in rows) else table.with_rows(rows)


def _guarding(table: TableForm, policy: str, admin: Server) -> TableForm:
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
            lines.append(line_of(["read", *row[1:4], policy]))
            readers.append(row[1:4])
    hosts = [
        text_of(line["host"]) for line in admin.run("protects") if line["perm"] == b"super" and "unmap" not in line
    ]
    rows = [["=write", "user", "*", "*", f"-{policy}"]]
    rows += (["write", "user", admin.user, host, policy] for host in dict.fromkeys(hosts or ["*"]))
    return _appended(table.with_lines(lines), rows)


def _typemap_steps(admin: Server, rollback: Rollback, name: str) -> Iterator[Step]:
    text = _typemap_text(name)
    wanted = parse_table("typemap", text)
    if "TypeMap:" not in text or any(len(row) != 2 for row in wanted.rows):
        raise CouldNotCheck(f"{name} is not a typemap: it needs a TypeMap: line, and then a type and a path on each")

    def merged(table: TableForm) -> TableForm:
        mapped = {admin.folded(row[1].lstrip("-")) for row in table.rows}
        rows = [row for row in wanted.rows if admin.folded(row[1].lstrip("-")) not in mapped]
        return table.with_lines([*map(line_of, rows), *table.lines])

    yield from _table_steps(
        "add to the top of the typemap, so that your own lines win:", admin, rollback, "typemap", merged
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
    text: str, admin: Server, rollback: Rollback, command: str, extended: Callable[[TableForm], TableForm]
) -> Iterator[Step]:
    def make() -> None:
        latest = read_table(admin, command)
        rollback.replace_table(latest, extended(latest))

    table = read_table(admin, command)
    if (new := extended(table)) != table:
        check_writable(new)
        yield Step(text, make, list((Counter(new.lines) - Counter(table.lines)).elements()))
