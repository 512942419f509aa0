"""`--output FILE`. A shell's `>` would choose its own encoding."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from io import TextIOWrapper
from tempfile import TemporaryFile

from p4enc.commands import options
from p4enc.model.errors import CouldNotCheck


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--output", metavar="FILE", help="write the report to this file, in UTF-8")


@contextmanager
def redirected(arguments: Namespace) -> Iterator[None]:
    """The file is emptied at once and filled at the end, so a check of its folder finds nothing in it."""
    location: str | None = arguments.output
    if location is None:
        yield
        return
    config = options.config_from(arguments) if "config" in arguments else None
    for name in (*getattr(arguments, "locations", ()), config, getattr(arguments, "compare", None)):
        with suppress(OSError):
            if name and os.path.samefile(name, location):
                raise CouldNotCheck(f"--output would overwrite {name}, which this command reads")
    try:
        with open(location, "wb") as output, TemporaryFile() as held, TextIOWrapper(held, "utf-8") as report:
            with redirect_stdout(report):
                yield
            report.seek(0)
            output.writelines(held)
    except OSError as error:
        raise CouldNotCheck(f"cannot write {location}: {error.strerror or error}") from error
