"""Adds Check, Repair and Undo repair to the menu of a pending changelist in P4V. Your other tools stay."""

import os
import subprocess
import sys
from argparse import REMAINDER, SUPPRESS, ArgumentParser, Namespace
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from p4enc.admin.machine import shipped_folder, this_program
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.charsets import codec_of
from p4enc.repair.saving import replace_content, why_unwritable
from p4enc.report.console import open_console
from p4enc.sources.workspace import FROM_P4V

_HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n<!--perforce-xml-version=1.0-->\n'
_OUR_MARK = " (p4enc)"  # It has ended the name of each tool in every release.
_VARIABLES = {"--port": "P4PORT", "--user": "P4USER", "--client": "P4CLIENT"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take them out again")
    if sys.platform == "win32":
        parser.add_argument("--charset", type=str.lower, help="P4V's character encoding, if P4V does not pass it on")
        parser.add_argument("--window", nargs=REMAINDER, help=SUPPRESS)  # The tools themselves run this.


def run(arguments: Namespace) -> int:
    if charset := getattr(arguments, "charset", None):
        codec_of(charset)  # It refuses an unknown name.
    if words := getattr(arguments, "window", None):
        _open_window(words, charset)
        return 0
    location = Path.home() / ".p4qt" / "customtools.xml"
    tools = [] if arguments.remove else _our_tools(charset)
    try:
        _replace_our_tools(location.resolve(), tools)
    except OSError as error:
        raise CouldNotCheck(f"cannot change P4V's list of tools, {location}: {error.strerror}") from error
    console = open_console()
    console.line(f"{'Removed from' if arguments.remove else 'Added to'} P4V: Check, Repair and Undo repair.")
    next_step = "" if arguments.remove else " Then right-click a pending changelist."
    console.line(f"Close P4V and start it again.{next_step}")
    return 0


def _our_tools(charset: str | None) -> list[Element]:
    """As in deploy/, but they name this program, since P4V's PATH may not have it."""
    tools = list(ElementTree.parse(shipped_folder() / "p4v-custom-tools.xml").getroot())
    program, *words = this_program()
    if sys.platform == "win32":
        words += ["p4v", *(["--charset", charset] if charset else []), "--window"]
    for tool in tools:
        fields = {field.tag: field for field in tool.iter()}
        fields["Command"].text = program
        fields["Arguments"].text = " ".join([*words, fields["Arguments"].text or ""])
        if sys.platform == "win32":
            tool.remove(fields["Console"])
    return tools


def _replace_our_tools(location: Path, tools: list[Element]) -> None:
    location.parent.mkdir(exist_ok=True)
    if not location.exists():
        location.touch()
    old = location.read_bytes()
    try:
        root = ElementTree.fromstring(old.strip() or b'<CustomToolDefList varName="customtooldeflist"/>')
    except (ElementTree.ParseError, ValueError) as error:
        raise CouldNotCheck(f"P4V's list of tools, {location}, is damaged ({error}), so it was left alone") from error
    if why_unwritable(str(location)):
        raise CouldNotCheck(f"P4V's list of tools, {location}, is read-only or shared, so it was left alone")
    for menu in list(root.iter("CustomToolDefList")):
        menu[:] = [tool for tool in menu if not tool.findtext("Definition/Name", "").endswith(_OUR_MARK)]
    root.extend(tools)
    ElementTree.indent(root, " ")
    new = f"{_HEADER}{ElementTree.tostring(root, 'unicode')}\n".encode()
    replace_content(str(location), old, new, f".p4enc-{os.getpid()}", str(location.parent))


def _open_window(words: list[str], charset: str | None) -> None:
    """Runs a command in a Command Prompt that stays open, and where each command that p4enc prints can be pasted.

    P4V's own window takes no commands, and shows bytes in an encoding that p4enc cannot learn.
    """
    if sys.platform == "win32":
        program = this_program()
        environment = {_VARIABLES[flag]: value for flag, value in pairwise(words) if flag in _VARIABLES}
        environment[FROM_P4V] = "1"
        if charset and os.environ.get("P4CHARSET", "") in ("", "auto", "none"):
            environment["P4CHARSET"] = charset
        environment["PATH"] = os.path.dirname(program[0]) + os.pathsep + os.environ.get("PATH", "")
        environment["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # Each p4enc in that window is a program of its own.
        line = " ".join(f'"{word}"' for word in [*program, *words])
        # It is not waited for: while p4enc.exe runs, a sync cannot replace it.
        subprocess.Popen(
            f'cmd.exe /s /k "{line}"',
            executable=os.environ["COMSPEC"],
            env=os.environ | environment,
            creationflags=subprocess.CREATE_NEW_CONSOLE,
        )
