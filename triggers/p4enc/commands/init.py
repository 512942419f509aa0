"""Surveys a depot path, and prints a commented policy that fits it. It writes nothing to the server."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable

from p4enc.admin.survey.census import Census
from p4enc.admin.survey.policy_text import Sample, policy_lines
from p4enc.commands import connecting, options
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes
from p4enc.model.words import plural
from p4enc.perforce.server import Server
from p4enc.report.console import Console, ascii_line, progress_of
from p4enc.report.lines import unchecked_line
from p4enc.report.shell import p4enc_word, path_named_by
from p4enc.sources.depot import DepotSource

_FAILURES_SHOWN = 5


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
    census, tally = survey(connecting.connect(arguments), arguments.path)
    files = tally.checked + tally.skipped.total() - tally.skipped["deleted"]
    lines, notes = without_samples(policy_lines(census, files))
    notes += (unchecked_line(failure) for failure in tally.unchecked[:_FAILURES_SHOWN])
    if tally.unchecked:
        notes.append(f"The survey is incomplete: {plural(len(tally.unchecked), 'file')} could not be read.")
        lines.insert(1, f"# {notes[-1]}")
    if arguments.output:
        notes.append(_save(lines, arguments))
    else:
        _print(lines)
    for note in notes:
        Console(sys.stderr).line(note)
    return tally.exit_status


def survey(server: Server, path: str) -> tuple[Census, Tally]:
    depot, tally = DepotSource(server, path_bytes(path), with_digests=True), Tally(lambda _: None)
    census = Census(server, depot, tally)
    with progress_of(tally, lambda: depot.count(depot.pattern.text)):
        census.take()
    return census, tally


def without_samples(surveyed: Iterable[str]) -> tuple[list[str], list[str]]:
    """The lines for the policy, and those for the admin's eyes."""
    lines = list(surveyed)
    samples = [line for line in lines if isinstance(line, Sample)]
    notes = ["Read each sample. If its text is wrong, so is the encoding.", *samples] if samples else []
    return [line for line in lines if not isinstance(line, Sample)], notes


def _save(lines: list[str], arguments: Namespace) -> str:
    text = "".join(f"{line}\n" for line in lines)
    try:
        # Without a BOM, some Windows editors would open its folders' names in a code page.
        with open(arguments.output, "x", encoding="ascii" if text.isascii() else "utf-8-sig") as file:
            file.write(text)
    except OSError as error:
        raise CouldNotCheck(f"cannot write {arguments.output}: {error.strerror}") from error
    given = {"--config": arguments.output, "--port": arguments.port, "--user": arguments.user}
    flags = " ".join(f"{flag} {p4enc_word(value)}" for flag, value in given.items() if value)
    audit = f"p4enc audit --summary {flags} {p4enc_word(arguments.path)}"
    return f"Wrote {arguments.output}. Read it. To see what it finds, run: {audit}"


def _print(lines: list[str]) -> None:
    """A shell may decode what it redirects in a code page, and save it in another. Only ASCII is safe from that."""
    shown = lines if sys.stdout.isatty() else list(map(ascii_line, lines))
    for line in shown:
        Console(sys.stdout).line(line)
