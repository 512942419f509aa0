"""doctor's checks of the policy: that it is safe from tampering, shows no one what is hidden from them, and fits the
depot, the protections and the typemap.
"""

import os
import stat
from collections.abc import Iterator

from p4enc.admin.account import is_administrator
from p4enc.admin.machine import damage_policy
from p4enc.admin.policy_secrets import Exposure, describe_outsiders, some_people, without_samples
from p4enc.admin.policy_submit import AWAITS_FIT, PolicyChange, revisions_of, spelling_with_files
from p4enc.admin.rollback import shell_line_for
from p4enc.admin.setup import FAIL, NEEDS_SUPER, NOTE, OK, UNKNOWN, WARN, Diagnosis, Setup
from p4enc.engine.file_check import check_whole
from p4enc.engine.filters import COUNT_ONLY
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, path_text
from p4enc.model.file_type import parse_type
from p4enc.model.settings import ERROR
from p4enc.perforce.forms import TableForm, line_of, read_table
from p4enc.perforce.protections import (
    WRITE_LEVELS,
    Protection,
    checked_examples,
    describe_blind_spot,
    examples,
    is_about_files,
    is_checked,
    may_list,
    may_read,
    own_protections,
    protection_from,
)
from p4enc.perforce.server import Server, text_of
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path
from p4enc.policy.model import settings_from
from p4enc.policy.patterns import Pattern
from p4enc.report.escaping import p4enc_word
from p4enc.text.encodings import is_wide

_SECRETS = "secrets"
_TYPEMAP = "typemap"
_MOST_TRIED = 200  # Of one line's example paths: each is a run of the rules.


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


def diagnose_patterns(admin: Server, checklists: Checklists, location: str) -> Iterator[Diagnosis]:
    lines = path_text(PolicyChange(admin, location).text).split("\n") if is_depot_path(location) else []
    awaiting = {f"{location}:{number}" for number, line in enumerate(lines, 1) if line.rstrip().endswith(AWAITS_FIT)}
    is_each_used = True
    for match in (match for match in checklists.policy.matches if match.place.startswith(f"{location}:")):
        path = path_text(match.pattern)
        if match.place in awaiting:
            has_files = spelling_with_files(admin, match.pattern) is not None
            state = "has files now, and none is checked. Run" if has_files else "is not checked. After its import, run"
            command = shell_line_for(admin, "p4enc", "policy", "--write", "--fit", path)
            yield Diagnosis(WARN if has_files else NOTE, "new project", f"{path} ({match.place}) {state}:", [command])
            is_each_used &= has_files
        elif _matches_nothing(admin, match.pattern):
            is_each_used = False
            yield Diagnosis(WARN, "patterns", f"{path} ({match.place}) matches no file")
    if is_each_used:
        yield Diagnosis(OK, "patterns", "each matches a file")


def _matches_nothing(admin: Server, pattern: bytes) -> bool:
    files, errors = admin.attempt("files", "-m1", pattern)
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
        yield Diagnosis(FAIL, _SECRETS, text, [shell_line_for(admin, "p4enc", "install", "--write", "--path", "//...")])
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
        text = f"{some_people(needy)} {problem} exits 2. Add at the end of p4 protect:"
        yield Diagnosis(WARN, topic, text, list(map(line_of, rows)))
    if outsiders := [person.label for person, hosts in shut_out.items() if not hosts]:
        yield Diagnosis(
            NOTE, topic, f"{some_people(outsiders)} {problem} needs --config. It names paths hidden from them"
        )


def _diagnose_policy(admin: Server, policy: str, revisions: dict[int, bytes], outsiders: dict[str, str]) -> Diagnosis:
    sampled = [number for number, text in revisions.items() if without_samples(text) != text]
    faults = [f"names {describe_outsiders(outsiders)}, who may read it"] if outsiders else []
    if max(revisions) in sampled:
        faults.append("has sample lines of your files")
    if faults:
        # No obliterate yet: it could take the only revision, and then every submit would be refused.
        text = f"{policy}, or an old revision of it, {'; and it '.join(faults)}. Run this, and then doctor again:"
        return Diagnosis(WARN, _SECRETS, text, [shell_line_for(admin, "p4enc", "install", "--write", "--seal-policy")])
    if sampled:
        text = "old revisions of the policy have sample lines of your files. To destroy those revisions, run:"
        commands = [
            shell_line_for(admin, "p4", "obliterate", "-y", f"{policy}#{number},{number}") for number in sampled
        ]
        return Diagnosis(WARN, _SECRETS, text, commands)
    return Diagnosis(OK, _SECRETS, "the policy shows no one a path that is hidden from them")


def diagnose_protections(admin: Server, user: str, address: str, checklists: Checklists) -> Iterator[Diagnosis]:
    topic = "protections"
    if admin.configurable("dm.protects.hide") == "1":
        advice = "so the trigger cannot notice a path being hidden from it: run doctor after each change to the table"
        yield Diagnosis(WARN, topic, f"dm.protects.hide is 1, {advice}")
    if (protections := own_protections(admin)) is None:
        yield Diagnosis(WARN, topic, "the table is empty, so anyone may remove the trigger")
        return
    if admin.folded(user) != admin.folded(admin.user):
        records, errors = admin.attempt("protects", "-u", user, "-h", address or admin.info["clientAddress"])
        if any("permission" in error for error in errors):
            yield Diagnosis(UNKNOWN, topic, NEEDS_SUPER)
            return
        protections = [protection_from(admin, record) for record in records if is_about_files(text_of(record["perm"]))]
    if blind_spot := describe_blind_spot(admin, protections, checklists, user):
        yield Diagnosis(FAIL, topic, blind_spot)
        return
    if unreadable := _unreadable(protections, checklists):
        yield Diagnosis(
            WARN,
            topic,
            f"'{user}' can list but not read checked files in {', '.join(unreadable)}, "
            "so submits of those are refused: give it read, or skip them in the policy",
        )
    else:
        yield Diagnosis(OK, topic, f"'{user}' can read every checked path")
    if is_administrator(admin, user):
        yield Diagnosis(WARN, topic, f"'{user}' is an administrator; the trigger needs only read")


def _unreadable(protections: list[Protection], checklists: Checklists) -> list[str]:
    places = (
        path_text(line.pattern.text)
        for line in protections
        if (line.is_exclusion or line.level == "list")
        and any(
            may_list(protections, path) and not may_read(protections, path)
            for path in checked_examples(line.pattern, checklists)
        )
    )
    return list(dict.fromkeys(places))


def diagnose_typemap(
    server: Server, typemap: TableForm, checklists: Checklists, setup: Setup, is_on: bool = True
) -> list[Diagnosis]:
    diagnoses, unguarded = [], {}
    for row, paths in _lines_with_examples(server, typemap, checklists):
        file_type, line = row[0], line_of(row)
        checked = [path for path in paths if is_checked(path, checklists)][:_MOST_TRIED]
        if rules := sorted({rule for path in checked for rule in _broken_by_type(path, file_type, checklists)}):
            text = f"files added under '{file_type} {row[1]}' will break {', '.join(rules)}"
            diagnoses.append(Diagnosis(WARN, _TYPEMAP, text))
        if (guard := _guard_of(file_type)) and paths:
            gaps = (_gap_at(path, guard, checklists) for path in paths)
            if gap := _gap_everywhere(setup, checklists, is_on) or next(filter(None, gaps), None):
                unguarded[line] = gap
    if unguarded:
        diagnoses += _describe_unguarded(unguarded)
    return diagnoses or [Diagnosis(OK, _TYPEMAP, "it agrees with the policy")]


def _lines_with_examples(
    server: Server, typemap: TableForm, checklists: Checklists
) -> Iterator[tuple[list[str], list[bytes]]]:
    """Each line that sets a base type, with paths that get their type from it."""
    patterns = [Pattern(server.folded(row[1].lstrip("-+"))) for row in typemap.rows]
    policy_file = server.folded(checklists.policy.location or "")
    for index, row in enumerate(typemap.rows):
        if not (row[1].startswith("-") or row[0].startswith("+")):
            later = patterns[index + 1 :]  # They win.
            paths = (path for path in examples(patterns[index], checklists) if path != policy_file)
            yield row, [path for path in paths if not any(other.matches(path) for other in later)]


def _guard_of(file_type: str) -> str | None:
    """The rule that refuses a file which this type would corrupt. Other types are stored byte for byte."""
    try:
        parsed = parse_type(file_type.encode())
    except CouldNotCheck:
        return None
    if parsed.base == "utf16":
        return "bad-utf16"
    return "wrong-type" if parsed.is_textual else None


def _gap_everywhere(setup: Setup, checklists: Checklists, is_on: bool) -> str | None:
    if not is_on:
        return "the gate is off"
    if setup.warn_only:
        return "the gate only warns (--warn-only)"
    if setup.on_error == "allow":
        return "a submit that could not be checked goes through (--on-error allow)"
    return "some accounts are not checked (exempt-users)" if checklists.policy.exempt_users else None


def _gap_at(path: bytes, guard: str, checklists: Checklists) -> str | None:
    assignments = checklists.assignments(path)
    settings, where = settings_from(assignments), path_text(path).replace("~any~", "*").replace("**", "*")
    if settings.skip:
        return f"the policy skips {where} ({assignments['skip'].place})"
    return None if settings.rules.get(guard) == ERROR else f"{guard} is not an error for {where}"


def _describe_unguarded(gaps: dict[str, str]) -> Iterator[Diagnosis]:
    text = (
        "these lines can corrupt a new file, such as a UTF-16 resource.h, by forcing the wrong type on it, and the "
        f"gate would not refuse it, because {next(iter(gaps.values()))}. Without them, p4 add detects the type. "
        "Delete them in p4 typemap, or keep only their +modifiers:"
    )
    yield Diagnosis(WARN, _TYPEMAP, text, list(gaps))
    audit = f"p4enc audit --config {p4enc_word(damage_policy())} //..."
    yield Diagnosis(WARN, _TYPEMAP, f"to find the files that have a wrong type already, run: {audit}")


def _broken_by_type(path: bytes, file_type: str, checklists: Checklists) -> list[str]:
    """Asks the rules themselves about a file that is as the policy wants it in all but its type."""
    file = File(path, file_type.encode(), b"edit")  # So that its name is not judged.
    try:
        checklist = checklists.of(file)
    except CouldNotCheck:
        return []
    settings, base = checklist.traits.settings, checklist.traits.type.base
    # Unreal Engine 3 has no .po files, so one in its folders is not its localisation.
    is_localisation = checklist.traits.kind.name == "unreal-localisation"
    if base == "utf16":
        content = b"A=1\n"  # As the server stores it.
    elif (settings.engine == "ue3" and is_localisation) or is_wide(settings.encoding or ""):
        content = "A=\xe9\n".encode("utf-16")
    else:
        content = "A=1\n".encode("utf-8-sig" if settings.is_on("missing-bom") and base != "utf8" else "ascii")
    return [rule for rule, _ in check_whole(file, checklist, content, COUNT_ONLY).result.counts]
