"""Holds the part of a report that cannot be written yet, so that memory stays flat."""

import json
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from p4enc.report.styles import Style, joined, parts_of, styled


class Spool:
    """Items go in one by one, and come out once, as pieces of one text with `separator` between the items."""

    def __init__(self, separator: str = "") -> None:
        self._separator = separator
        self._file = SpooledTemporaryFile(1 << 20, "w+", encoding="ascii", newline="")  # noqa: SIM115
        self.count = 0

    def append(self, item: str) -> None:
        self._file.write(self._separator + item if self.count else item)
        self.count += 1

    def __iter__(self) -> Iterator[str]:
        with self._file as file:
            file.seek(0)
            while piece := file.read(1 << 16):
                yield piece


class LineSpool(Spool):
    """Lines for people, which keep their styles."""

    def extend(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.append(json.dumps([(text, style.name) for text, style in parts_of(line)]) + "\n")

    def __iter__(self) -> Iterator[str]:
        with self._file as file:
            file.seek(0)
            for line in file:
                yield joined(*(styled(text, Style[name]) for text, name in json.loads(line)))
