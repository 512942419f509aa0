"""Whether the policy is safe from tampering, and fits the depot and the typemap."""

import os
import stat
from collections.abc import Iterator

from p4enc.admin.setup import NEEDS_SUPER, OK, UNKNOWN, WARN, Diagnosis
from p4enc.model.paths import path_text
from p4enc.perforce.protections import WRITE_LEVELS, protection_from
from p4enc.perforce.server import Server, text_of
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path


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
    return not server.attempt("files", "-m1", pattern)[0]
