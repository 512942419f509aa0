"""Surveys a depot path, and prints a commented policy that fits it. It writes nothing to the server."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from p4enc.admin.policy_submit import save_policy
from p4enc.admin.survey.census import Census
from p4enc.admin.survey.policy_text import policy_lines, samples_apart
from p4enc.commands import connecting, options
from p4enc.model.english import plural
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes
from p4enc.report.console import Console
from p4enc.report.escaping import ascii_line, p4enc_word, path_named_by, typed_flags
from p4enc.report.lines import unchecked_line

_FAILURES_SHOWN = 5  # They mostly have one cause.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=depot_folder, metavar="//DEPOT/PATH/...")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write the policy to this new file, in UTF-8. Samples of your text are only shown",
    )
    options.add_connection(parser)


def depot_folder(text: str) -> str:
    if not text.startswith("//"):
        raise ArgumentTypeError("give a depot path, such as //depot/Game/...")
    return path_named_by(text)


def run(arguments: Namespace) -> int:
    if arguments.output and os.path.lexists(arguments.output):
        raise CouldNotCheck(f"{arguments.output} exists already, and init never overwrites a file. Give another name")
    if arguments.output and not os.path.isdir(os.path.dirname(arguments.output) or "."):
        raise CouldNotCheck(f"there is no local folder for {arguments.output}")
    census = Census(connecting.connect(arguments), path_bytes(arguments.path))
    census.take()
    tally = census.tally
    lines, notes = samples_apart(policy_lines(census))
    notes += (unchecked_line(failure) for failure in tally.unchecked[:_FAILURES_SHOWN])
    if tally.unchecked:
        notes.append(f"The survey is incomplete: {plural(len(tally.unchecked), 'file')} could not be read.")
        lines.insert(1, f"# {notes[-1]}")
    if arguments.output:
        notes.append(_save(lines, arguments))
    else:
        _print(lines)
    Console(sys.stderr).lines(notes)
    return tally.exit_status


def _save(lines: list[str], arguments: Namespace) -> str:
    save_policy(path_bytes("".join(line + os.linesep for line in lines)), arguments.output)
    flags = " ".join(typed_flags({"--config": arguments.output, "--port": arguments.port, "--user": arguments.user}))
    audit = f"p4enc audit --summary {flags} {p4enc_word(arguments.path)}"
    return f"Wrote {arguments.output}. Read it. To see what it finds, run: {audit}"


def _print(lines: list[str]) -> None:
    """A shell may decode what it redirects in a code page, and save it in another. Only ASCII is safe from that."""
    Console(sys.stdout).lines(lines if sys.stdout.isatty() else map(ascii_line, lines))
