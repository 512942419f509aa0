"""What to do about a finding: commands that work where its file is, and steps in the words of the likely tool."""

import re
from collections.abc import Iterable, Sequence

from p4enc.model.file import File, extension_of
from p4enc.model.finding import FileResult, Finding
from p4enc.model.repair import Remedy, Request
from p4enc.model.source import Whereabouts
from p4enc.report.escaping import p4_word, p4enc_word
from p4enc.syntax.kinds import EXCEL, VISUAL_STUDIO, kind_named_by
from p4enc.text.encodings import label

PLAIN = Request()
FEW_NAMES = 3  # More make a command hard to read.
_MOST_NAMES = 30  # cmd.exe takes 8,191 characters, and a path may have 260.

_NOTEPAD = "Notepad"  # Every Windows machine has it.
# Where each editor chooses an encoding, and what it calls each.
_MENUS = {EXCEL: "Save As", VISUAL_STUDIO: "Save As, Save with Encoding", _NOTEPAD: "Save As, Encoding"}
_ENCODINGS = {
    "UTF-8": {EXCEL: "CSV UTF-8", VISUAL_STUDIO: "UTF-8 without signature", _NOTEPAD: "UTF-8"},
    "UTF-8 without a BOM": {VISUAL_STUDIO: "UTF-8 without signature", _NOTEPAD: "UTF-8"},
    "UTF-8 with a BOM": {EXCEL: "CSV UTF-8", VISUAL_STUDIO: "UTF-8 with signature", _NOTEPAD: "UTF-8 with BOM"},
    "UTF-16": {VISUAL_STUDIO: "Unicode - Codepage 1200", _NOTEPAD: "UTF-16 LE"},
    "UTF-16 with a BOM": {VISUAL_STUDIO: "Unicode - Codepage 1200", _NOTEPAD: "UTF-16 LE"},
}
# The phrases in which rules give these steps.
_SAVING = r"(?<=save the file as )(?!ASCII)(?:ISO )?[A-Z][\w-]*(?: with(?:out)? a BOM)?"
_OTHER_STEPS = {
    r"change its file type to [\w+]+": "P4V: Change Filetype",
    r"revert the file": "P4V: Revert",
    r"rename (?:the file|its folder)": "P4V: Rename/Move",
    r"revision #\d+": "P4V: File History",
    r"own line ends": "VS Code: Change End of Line Sequence",
}


def in_words_of_tools(advice: str, files: Iterable[File]) -> str:
    editors = set(map(_editor_of, files))
    editor = _NOTEPAD if len(editors) > 1 else editors.pop()

    def as_its_menu_has_it(encoding: re.Match[str]) -> str:
        if not (names := _ENCODINGS.get(encoding[0])):
            return f"{encoding[0]} (VS Code: Save with Encoding)"  # Notepad has only the machine's own code page.
        tool = editor if editor in names else _NOTEPAD
        return f'"{names[tool]}" ({tool}: {_MENUS[tool]})'

    advice = advice.replace("remove the BOM", "remove the BOM: save the file as UTF-8 without a BOM")
    for step, menu in _OTHER_STEPS.items():
        advice = re.sub(step, rf"\g<0> ({menu})", advice, count=1)
    return re.sub(_SAVING, as_its_menu_has_it, advice, count=1)


def _editor_of(file: File) -> str:
    editor = kind_named_by(file.path).editor
    # Excel would save a table of tabs with commas, or in UTF-16.
    return editor if editor and extension_of(file.path).lower() != b"tsv" else _NOTEPAD


def fix_command(names: Sequence[str], request: Request, flags: Sequence[str], writes: bool) -> str:
    """`flags` are those that `fix` must be given to see the files as this command did."""
    values = {"--from": request.source, "--to": request.target, "--ambiguous-as": request.ambiguous_as}
    conversion = [f"{flag} {value}" for flag, value in values.items() if value]
    words = ["p4enc fix --write" if writes else "p4enc fix", *flags, *(["--insist"] if request.insists else [])]
    return " ".join([*words, *conversion, *map(p4enc_word, names)])


def change_flags(file: File) -> list[str]:
    """With these, `fix` repairs only what a check of the changelist reports, and no older damage."""
    return [f"-c {file.change}"] if file.change else []


def retype_command(file: File, file_type: str, verb: str = "reopen") -> str | None:
    name = p4_word(file)
    return name and f"p4 {verb} -t {file_type} {name}"


def commands_for(result: FileResult, finding: Finding, flags: Sequence[str]) -> list[str]:
    return commands_for_all([result], finding.remedy, flags) if finding.remedy else []


def commands_for_all(
    results: Sequence[FileResult],
    remedy: Remedy,
    flags: Sequence[str],
    everything: Sequence[str] | None = None,
    wildcard: str | None = None,
) -> list[str]:
    """The files are of one changelist. With `everything`, a command may take all that was checked, by those names."""
    if results[0].whereabouts is Whereabouts.POPULATED:
        return []
    files, closed = [result.file for result in results], [result.file for result in results if _needs_opening(result)]
    # The server does not see what a sync did to the workspace's copy, so there only a new file is merely retyped.
    are_seen_as_they_are = all(file.local is not None or file.action == b"add" for file in files)
    can_retype = remedy.only_type and are_seen_as_they_are and not closed and len(files) <= FEW_NAMES
    if can_retype and all(words := [p4_word(file) or "" for file in files]):
        return [f"p4 reopen -t {remedy.only_type} {' '.join(words)}"]
    opening = [f"p4 edit {' '.join(some)}" for some in _in_batches(list(filter(None, map(p4_word, closed))))]
    flags = [*flags, *change_flags(files[0])]
    # A conversion would also be made of files that do not need it.
    if everything is not None and remedy.request == PLAIN and (everything or files[0].change):
        batches = [everything]
    else:
        batches = _in_batches([wildcard] if wildcard else [file.name for file in files])
    return [*opening, *(fix_command(names, remedy.request, flags, not remedy.needs_a_look) for names in batches)]


def _in_batches(names: Sequence[str]) -> list[Sequence[str]]:
    return [names[start : start + _MOST_NAMES] for start in range(0, len(names), _MOST_NAMES)]


def must_open_by_hand(result: FileResult) -> bool:
    return _needs_opening(result) and not p4_word(result.file)


def advice_lines(result: FileResult, finding: Finding, flags: Sequence[str]) -> list[str]:
    """For a format that lists each finding. Each command ends a line, so that it is easy to copy."""
    commands = commands_for(result, finding, flags)
    if not (commands and finding.remedy):
        return [finding.advice]
    source = finding.remedy.request.source
    opening = "open the file for edit and " if must_open_by_hand(result) else ""
    if source:
        lead = f". If this text is {label(source)}, p4enc can convert it. To see how it reads, {opening}run"
    else:
        lead = f". To see what p4enc can repair, {opening}run" if finding.remedy.needs_a_look else f", or {opening}run"
    return [f"{finding.advice}{lead}: {commands[0]}", *(f"then run: {command}" for command in commands[1:])]


def _needs_opening(result: FileResult) -> bool:
    return result.whereabouts is Whereabouts.SUBMITTED or not result.file.is_edited
