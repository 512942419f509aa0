"""Whether the policy is safe from tampering, fits the depot, and shows no one what is hidden from them."""

import os
import stat
from collections.abc import Iterator

from p4enc.admin.policy_secrets import Exposure, describe_outsiders, some_of, without_samples
from p4enc.admin.policy_submit import revisions_of
from p4enc.admin.setup import FAIL, NEEDS_SUPER, NOTE, OK, UNKNOWN, WARN, Diagnosis, Setup
from p4enc.admin.steps import typed
from p4enc.model.file import path_text
from p4enc.perforce.forms import line_of, read_table
from p4enc.perforce.protections import WRITE_LEVELS, protection_from
from p4enc.perforce.server import Server, text_of
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path

_SECRETS = "secrets"


def diagnose_writers(admin: Server, location: str) -> Iterator[Diagnosis]:
    topic = "policy writers"
    if not is_depot_path(location):
        is_open = os.name != "nt" and os.stat(location).st_mode & stat.S_IWOTH
        yield Diagnosis(*((WARN, topic, "every user of this machine") if is_open else (OK, topic, "the file's owners")))
        yield Diagnosis(
            WARN, "policy", "it is a local file, so developers need a copy for precheck: keep it in the depot"
        )
        return
    records, errors = admin.attempt("protects", "-a", location)
    if errors:
        yield Diagnosis(UNKNOWN, topic, NEEDS_SUPER)
        return
    writers = {} if records else {"user *": None}
    for record in records:
        line = protection_from(admin, record)
        who = f"{'group' if 'isgroup' in record else 'user'} {text_of(record['user'])}"
        if line.is_exclusion and line.level not in ("=read", "=branch"):
            writers = {} if who == "user *" else {writer: None for writer in writers if writer != who}
        elif not line.is_exclusion and line.level in WRITE_LEVELS:
            writers[who] = None
    if {"user *", "group *"} & writers.keys():
        yield Diagnosis(WARN, topic, f"everyone, so anyone can switch the rules off. Add: =write user * * -{location}")
    else:
        yield Diagnosis(OK, topic, ", ".join(writers) or "nobody")


def diagnose_patterns(server: Server, checklists: Checklists) -> Iterator[Diagnosis]:
    own = [match for match in checklists.policy.matches if match.place.startswith(f"{checklists.policy.location}:")]
    idle = [match for match in own if _matches_nothing(server, match.pattern)]
    for match in idle:
        yield Diagnosis(WARN, "patterns", f"{path_text(match.pattern)} ({match.place}) matches no file")
    if not idle:
        yield Diagnosis(OK, "patterns", "each matches a file")


def _matches_nothing(server: Server, pattern: bytes) -> bool:
    files, errors = server.attempt("files", "-m1", pattern)
    return not files and not any(error.startswith("Remote depot") for error in errors)  # Its server may be down.


def diagnose_secrets(setup: Setup, admin: Server, is_super: bool) -> Iterator[Diagnosis]:
    policy = setup.config if setup.config and is_depot_path(setup.config) else None
    if not (policy or setup.paths):
        return
    if not is_super:
        yield Diagnosis(UNKNOWN, _SECRETS, NEEDS_SUPER)
        return
    table = read_table(admin, "protect")
    paths = b" ".join(b'"%s"' % path for path in setup.paths)
    if paths and (outsiders := Exposure(admin, table, paths, setup.user).outsiders()):
        text = (
            f"p4 property -l shows everyone the gate's --path, which has {describe_outsiders(outsiders)}. "
            "Set the limit in the policy, with skip: true for //... and skip: false for these paths. Then run:"
        )
        yield Diagnosis(FAIL, _SECRETS, text, [_command(admin, "p4enc", "install", "--write", "--path", "//...")])
    if policy:
        revisions = revisions_of(admin, policy)
        exposure = Exposure(admin, table, b"\n".join(revisions.values()), setup.user, policy)
        yield _diagnose_policy(admin, policy, revisions, exposure.outsiders(policy))
        yield from _diagnose_readers(exposure, policy)


def _diagnose_readers(exposure: Exposure, policy: str) -> Iterator[Diagnosis]:
    topic, shut_out = "policy readers", exposure.shut_out(policy)
    problem = "may submit, but not read the policy, so their precheck"
    if rows := exposure.opening_rows(policy):
        needy = [person.label for person, hosts in shut_out.items() if hosts]
        text = f"{some_of(needy)} {problem} exits 2. Add at the end of p4 protect:"
        yield Diagnosis(WARN, topic, text, list(map(line_of, rows)))
    if outsiders := [person.label for person, hosts in shut_out.items() if not hosts]:
        yield Diagnosis(NOTE, topic, f"{some_of(outsiders)} {problem} needs --config. It names paths hidden from them")


def _diagnose_policy(admin: Server, policy: str, revisions: dict[int, bytes], outsiders: dict[str, str]) -> Diagnosis:
    sampled = [number for number, text in revisions.items() if without_samples(text) != text]
    faults = [f"names {describe_outsiders(outsiders)}, who may read it"] if outsiders else []
    if max(revisions) in sampled:
        faults.append("has sample lines of your files")
    if faults:
        # No obliterate yet: it could take the only revision, and then every submit would be refused.
        text = f"{policy}, or an old revision of it, {'; and it '.join(faults)}. Run this, and then doctor again:"
        return Diagnosis(WARN, _SECRETS, text, [_command(admin, "p4enc", "install", "--write", "--seal-policy")])
    if sampled:
        text = "old revisions of the policy have sample lines of your files. To destroy those revisions, run:"
        commands = [_command(admin, "p4", "obliterate", "-y", f"{policy}#{number},{number}") for number in sampled]
        return Diagnosis(WARN, _SECRETS, text, commands)
    return Diagnosis(OK, _SECRETS, "the policy shows no one a path that is hidden from them")


def _command(admin: Server, program: str, *words: str) -> str:
    if program == "p4":
        return typed(program, "-p", admin.port, "-u", admin.user, *words)
    return typed(program, *words, "--port", admin.port, "--user", admin.user)
