"""Whether the typemap fits the policy, and can corrupt no file."""

from collections.abc import Iterator

from p4enc.admin.setup import OK, WARN, Diagnosis, Setup
from p4enc.admin.shipped import damage_policy
from p4enc.engine.file_check import check_whole
from p4enc.engine.filters import COUNT_ONLY
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, path_text
from p4enc.model.file_type import parse_type
from p4enc.model.settings import ERROR
from p4enc.perforce.forms import TableForm, line_of
from p4enc.perforce.protections import examples, is_checked
from p4enc.perforce.server import Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.model import settings_from
from p4enc.policy.patterns import Pattern
from p4enc.report.shell import p4enc_word
from p4enc.text.encodings import is_wide

_TOPIC = "typemap"
_MOST_TRIED = 200  # Of one line's example paths: each is a run of the rules.


def diagnose_typemap(
    server: Server, typemap: TableForm, checklists: Checklists, setup: Setup, is_on: bool = True
) -> list[Diagnosis]:
    diagnoses, unguarded = [], {}
    for row, paths in _lines_with_examples(server, typemap, checklists):
        file_type, line = row[0], line_of(row)
        checked = [path for path in paths if is_checked(path, checklists)][:_MOST_TRIED]
        if rules := sorted({rule for path in checked for rule in _broken_by_type(path, file_type, checklists)}):
            text = f"files added under '{file_type} {row[1]}' will break {', '.join(rules)}"
            diagnoses.append(Diagnosis(WARN, _TOPIC, text))
        if (guard := _guard_of(file_type)) and paths:
            gaps = (_gap_at(path, guard, checklists) for path in paths)
            if gap := _gap_everywhere(setup, checklists, is_on) or next(filter(None, gaps), None):
                unguarded[line] = gap
    if unguarded:
        diagnoses += _describe_unguarded(unguarded)
    return diagnoses or [Diagnosis(OK, _TOPIC, "it agrees with the policy")]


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
    yield Diagnosis(WARN, _TOPIC, text, list(gaps))
    audit = f"p4enc audit --config {p4enc_word(damage_policy())} //..."
    yield Diagnosis(WARN, _TOPIC, f"to find the files that have a wrong type already, run: {audit}")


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
