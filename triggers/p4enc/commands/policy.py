"""Prints the policy that the trigger uses, or changes it in the depot. It needs no workspace."""

import os
import re
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace

from p4enc.admin.policy_submit import (
    AWAITS_FIT,
    POLICY_NAME,
    PolicyChange,
    save_policy,
    spelling_with_files,
    text_to_submit,
)
from p4enc.admin.survey.census import Census
from p4enc.admin.survey.policy_text import samples_apart, surveyed_entries
from p4enc.commands import connecting, init, options
from p4enc.commands.reporting import flags_for_fix
from p4enc.commands.setup_flags import setup_of_command
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes
from p4enc.perforce.gate_settings import LAST_COMMAND, read_gate_settings, read_properties
from p4enc.perforce.server import Server
from p4enc.policy.editing import inline_entry, with_entries, with_entry
from p4enc.policy.loading import is_depot_path
from p4enc.report.console import Console
from p4enc.report.escaping import p4enc_word, path_named_by
from p4enc.report.lines import unchecked_line


def add_arguments(parser: ArgumentParser) -> None:
    way = parser.add_mutually_exclusive_group()
    way.add_argument("file", nargs="?", metavar="FILE", help="replace the policy with this local file")
    way.add_argument("--add", metavar="ENTRY", help='add one entry, such as "{match: //depot/ext/..., skip: true}"')
    way.add_argument(
        "--fit", type=init.depot_folder, metavar="//DEPOT/PATH/...", help="add init's entries for a new project"
    )
    way.add_argument("--edit", action="store_true", help="open it in your editor (P4EDITOR), and submit what you save")
    way.add_argument("-o", "--output", metavar="FILE", help="save it to this new file")
    parser.add_argument("--write", action="store_true", help="submit FILE or the entries; without it, only show")
    parser.add_argument("--force", action="store_true", help="though it undoes a later change or shows a hidden path")
    parser.add_argument("-d", "--description", metavar="TEXT", help="for the changelist")
    options.add_config(parser, "the trigger's")
    options.add_connection(parser)


def run(arguments: Namespace) -> int:
    server = connecting.connect(arguments)
    setup = setup_of_command(read_properties(server).get(LAST_COMMAND, ""), on_shelve=False)
    place = arguments.config or (setup and setup.config) or read_gate_settings(server).config
    if not place or not is_depot_path(place):
        where = f"is {place}, a local file: edit it there" if place else "has not been named"
        raise CouldNotCheck(
            f"the trigger's policy {where}. To keep one in the depot, run: "
            f"p4enc install --config {p4enc_word(place or 'FILE')} --policy-to //depot/admin/{POLICY_NAME} --write"
        )
    change = PolicyChange(server, place, setup.user if setup else "")
    if arguments.edit:
        _edit(server, change, arguments)
    elif arguments.file:
        _propose(change, text_to_submit(arguments.file), arguments.file, arguments)
    elif arguments.add is not None:
        # A refusal writes odd characters as escapes, as it does in a depot path.
        entry = path_named_by("//" + arguments.add.strip().removeprefix("- "))[2:]
        entry = entry if entry.startswith("{") else f"{{{entry}}}"
        text = change.text.decode("utf-8", "replace")
        is_there = f"- {entry}\n" in text and not arguments.force
        _propose(change, change.text if is_there else path_bytes(with_entry(text, entry, place)), place, arguments)
    elif arguments.fit:
        _fit(server, change, arguments)
    elif arguments.output:
        save_policy(change.text, arguments.output)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(change.text)
    return 0


def _fit(server: Server, change: PolicyChange, arguments: Namespace) -> None:
    """Files can be surveyed only in the depot, so a path that has none is skipped until it has."""
    text, path, console = change.text.decode("utf-8", "replace"), path_bytes(arguments.fit), Console(sys.stdout)
    waiting = f"{inline_entry([path], ['skip: true'])}  {AWAITS_FIT}"
    if not (spelling := spelling_with_files(server, path)):
        text = text if waiting in text else with_entry(text, waiting, change.place)
        _propose(change, path_bytes(text), change.place, arguments)
        again = " ".join(["p4enc policy --write", *flags_for_fix(arguments), "--fit", p4enc_word(arguments.fit)])
        console.line(f"That path has no files yet, and this entry lets any in. Once they are submitted, run: {again}")
        return
    census = Census(server, spelling)
    census.take()
    if census.tally.unchecked:
        raise CouldNotCheck(f"the survey is incomplete: {unchecked_line(census.tally.unchecked[0])}")
    entries, notes = samples_apart(surveyed_entries(census))
    if "\n".join(entries).strip() not in text:
        text = with_entries(text, ["", *entries[:-1]], change.place)
    text = re.sub(f"(?m)^ *- {re.escape(waiting)}\n", "", text)
    _propose(change, path_bytes(text), change.place, arguments)
    console.lines(notes)


def _edit(server: Server, change: PolicyChange, arguments: Namespace) -> None:
    editor = server.setting("P4EDITOR") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    name = os.path.join(tempfile.mkdtemp(prefix="p4enc-"), POLICY_NAME)
    save_policy(change.text, name)
    try:
        # As with p4, the setting is a program's path, or a command line.
        command = f'"{editor}"' if os.path.isfile(editor) else editor
        if subprocess.run(f'{command} "{name}"', shell=True, check=False).returncode:
            raise CouldNotCheck(f"the editor, {editor}, failed. Set P4EDITOR to another")
        _propose(change, text_to_submit(name), name, arguments)
    except CouldNotCheck as error:
        raise CouldNotCheck(
            f"{str(error).rstrip('.')}. Nothing was submitted. Your copy is kept. When it is ready, run: "
            f"p4enc policy --write {p4enc_word(name)}"
        ) from error
    os.remove(name)
    if not os.listdir(os.path.dirname(name)):
        os.rmdir(os.path.dirname(name))


def _propose(change: PolicyChange, text: bytes, name: str, arguments: Namespace) -> None:
    console = Console(sys.stdout)
    if text == change.text:
        console.line(f"{change.place} needs no change.")
        return
    console.lines(change.difference(text))
    change.validate(text, name)
    if not arguments.force:
        if arguments.file:
            change.require_latest_base(text, name)
        change.require_no_leak(text)
    if arguments.write or arguments.edit:
        change.submit(text, arguments.description or "Change the p4enc policy")
        console.line(f"Submitted {change.place}. It holds from the next submit on.")
    else:
        console.line("Nothing was changed. To submit this, add --write.")
