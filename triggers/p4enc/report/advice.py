"""Turns a finding's remedy into commands that work where its file is."""

from collections.abc import Sequence

from p4enc.model.file import File
from p4enc.model.finding import FileResult, Finding
from p4enc.model.repair import Request
from p4enc.model.source import Whereabouts
from p4enc.report.shell import p4_word, p4enc_word
from p4enc.text.encodings import label


def fix_command(names: Sequence[str], request: Request, flags: Sequence[str], writes: bool) -> str:
    """`flags` are those that `fix` must be given to see the files as this command did."""
    values = {"--from": request.source, "--to": request.target, "--ambiguous-as": request.ambiguous_as}
    conversion = [f"{flag} {value}" for flag, value in values.items() if value]
    return " ".join(["p4enc fix", *["--write"] * writes, *flags, *conversion, *map(p4enc_word, names)])


def change_flags(file: File) -> list[str]:
    """With these, `fix` repairs only what a check of the changelist reports, and no older damage."""
    return [f"-c {file.change}"] if file.change else []


def retype_command(file: File, file_type: str, verb: str = "reopen") -> str | None:
    name = p4_word(file)
    return name and f"p4 {verb} -t {file_type} {name}"


def commands_for(result: FileResult, finding: Finding, flags: Sequence[str]) -> list[str]:
    remedy, file = finding.remedy, result.file
    if remedy is None or result.whereabouts is Whereabouts.POPULATED:
        return []
    # The server does not see what a sync did to the workspace's copy, so there only a new file is merely retyped.
    is_seen_as_it_is = file.local is not None or file.action == b"add"
    needs_opening = _needs_opening(result)
    can_retype = remedy.only_type and is_seen_as_it_is and not needs_opening
    if can_retype and (command := retype_command(file, str(remedy.only_type))):
        return [command]
    opening = [f"p4 edit {name}"] if needs_opening and (name := p4_word(file)) else []
    flags = [*flags, *change_flags(file)]
    return [*opening, fix_command([file.name], remedy.request, flags, writes=not remedy.needs_a_look)]


def advice_lines(result: FileResult, finding: Finding, commands: Sequence[str]) -> list[str]:
    """Each command ends a line, so that it is easy to copy."""
    if not (commands and finding.remedy):
        return [finding.advice]
    source = finding.remedy.request.source
    opening = "open the file for edit and " if _needs_opening(result) and len(commands) == 1 else ""
    if source:
        lead = f". If this text is {label(source)}, p4enc can convert it. To see how it reads, {opening}run"
    else:
        lead = f". To see what p4enc can repair, {opening}run" if finding.remedy.needs_a_look else f", or {opening}run"
    return [f"{finding.advice}{lead}: {commands[0]}", *(f"then run: {command}" for command in commands[1:])]


def _needs_opening(result: FileResult) -> bool:
    return result.whereabouts is Whereabouts.SUBMITTED or not result.file.is_edited
