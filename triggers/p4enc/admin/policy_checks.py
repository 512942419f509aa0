"""Whether the policy is safe from tampering, and fits the depot and the typemap."""

import os
import stat
from collections.abc import Iterator

from p4enc.admin.setup import NEEDS_SUPER, OK, UNKNOWN, WARN, Diagnosis
from p4enc.engine.file_check import check_whole
from p4enc.engine.filters import COUNT_ONLY
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.paths import extension_of, path_text
from p4enc.perforce.forms import Table
from p4enc.perforce.protections import checked_examples, protection_from
from p4enc.perforce.server import Server, text_of
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path
from p4enc.policy.patterns import Pattern
from p4enc.syntax.languages import LOCALISATION
from p4enc.text.encodings import is_wide

_WRITE_LEVELS = ("write", "=write", "owner", "admin", "super")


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
        elif not line.is_exclusion and line.level in _WRITE_LEVELS:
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


def diagnose_typemap(server: Server, typemap: Table, checklists: Checklists) -> Iterator[Diagnosis]:
    mappings = [(row[0], Pattern(server.folded(row[1].lstrip("-+"))), row[1].startswith("-")) for row in typemap.rows]
    is_sound = True
    for index, (file_type, pattern, is_exclusion) in enumerate(mappings):
        if is_exclusion or file_type.startswith("+"):
            continue
        # Later lines win.
        later = [other for _, other, _ in mappings[index + 1 :]]
        paths = [
            path for path in checked_examples(pattern, checklists) if not any(other.matches(path) for other in later)
        ]
        if rules := sorted({rule for path in paths[:200] for rule in _broken_by_type(path, file_type, checklists)}):
            is_sound = False
            yield Diagnosis(
                WARN,
                "typemap",
                f"files added under '{file_type} {path_text(pattern.text)}' will break {', '.join(rules)}",
            )
    if is_sound:
        yield Diagnosis(OK, "typemap", "it agrees with the policy")


def _broken_by_type(path: bytes, file_type: str, checklists: Checklists) -> list[str]:
    """Asks the rules themselves about a file that is as the policy wants it in all but its type."""
    file = File(path, file_type.encode(), b"edit")  # So that its name is not judged.
    try:
        checklist = checklists.of(file)
    except CouldNotCheck:
        return []
    settings, base = checklist.traits.settings, checklist.traits.type.base
    # Unreal Engine 3 has no .po files, so one in its folders is not its localisation.
    is_localisation = checklist.traits.language == LOCALISATION and extension_of(path).lower() != b"po"
    if base == "utf16":
        content = b"A=1\n"  # As the server stores it.
    elif (settings.engine == "ue3" and is_localisation) or is_wide(settings.encoding or ""):
        content = "A=\xe9\n".encode("utf-16")
    else:
        content = "A=1\n".encode("utf-8-sig" if settings.is_on("missing-bom") and base != "utf8" else "ascii")
    return [rule for rule, _ in check_whole(file, checklist, content, COUNT_ONLY).result.counts]
