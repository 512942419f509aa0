"""What every format does: it takes results as they arrive, and then the totals."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from p4enc.engine.tally import Tally
from p4enc.model.english import plural
from p4enc.model.file import path_bytes
from p4enc.model.finding import FileResult
from p4enc.model.limits import BLOCK_SIZE
from p4enc.report import lines
from p4enc.report.console import Console, Style, styled

ROWS_SHOWN = 30  # Of a table: about a screenful.
LISTED_PER_RULE = 100  # In each file. One wrong encoding can put a finding on every line.
COULD_NOT_CHECK = "could-not-check"  # Stands where a format wants a rule's name.


class Report(ABC):
    listed_per_rule = LISTED_PER_RULE  # In each file, unless the user says otherwise.

    def __init__(self, console: Console, fix_flags: Sequence[str]) -> None:
        self.console = console
        self.fix_flags = fix_flags
        self.subject = ""  # What is checked, for a title.
        self.is_summary = False
        self.lists_each = False  # For people too, who otherwise get each cause once.
        # Set where the findings are one piece of work: the names that give `fix` all that is checked, beside any -c.
        self.everything: Sequence[str] | None = None
        self.wants_utf8 = False
        self.change: int | None = None  # The change whose results are arriving, when there are several.
        self.spell_for_p4: Callable[[str], bytes] = path_bytes  # A depot path.
        self.conclusions: list[str] = []  # Sentences for people, beside the last line.
        self.tables: list[TotalsTable] = []  # Totals for people,
        self.fields: dict[str, Any] = {}  # and for programs.
        self.start()

    def start(self) -> None:  # noqa: B027
        """Before the first result."""

    def remarks(self, tally: Tally) -> list[str]:
        """What closes a report that has told of failures in its own way."""
        return [*lines.note_lines(tally), *self.conclusions, lines.account(tally)]

    @abstractmethod
    def add(self, result: FileResult) -> None: ...

    def record(self, field: str, item: Mapping[str, Any], texts: Sequence[str]) -> None:  # noqa: B027
        """Something other than a finding: an item of a list for programs, and its lines for people."""

    @abstractmethod
    def finish(self, tally: Tally) -> None: ...


class TotalsTable(NamedTuple):
    """Totals for people: columns of figures, with a name at the end of each row, where its width does not matter."""

    heading: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[int]]  # In the order to show them.
    is_breakdown: bool = False  # Of the findings, by rule or folder. A format with charts has no need of it.

    def shown(self, limit: int = ROWS_SHOWN) -> list[tuple[str, Sequence[int]]]:
        rows = list(self.rows.items())
        if rest := rows[limit:]:
            sums = [sum(column) for column in zip(*(figures for _, figures in rest), strict=True)]
            rows[limit:] = [(f"({plural(len(rest), 'other')})", sums)]
        return rows

    def lines(self, limit: int = ROWS_SHOWN) -> Iterator[str]:
        if not self.rows:
            return
        widths = [max(len(column) + 2, 10) for column in self.columns]
        yield styled(f"{self.heading}:", Style.STRONG)
        yield "".join(map(str.rjust, self.columns, widths))
        for name, figures in self.shown(limit):
            yield "".join(f"{figure:>{width},}" for figure, width in zip(figures, widths, strict=True)) + f"  {name}"
        yield ""


def by_rule(tally: Tally) -> TotalsTable:
    rows = {rule: (count, tally.files_by_rule[rule]) for rule, count in tally.by_rule.items()}
    return TotalsTable("By rule", ("findings", "files"), rows, is_breakdown=True)


class Spool:
    """Holds the part of a report that cannot be written yet, so that memory stays flat.

    Items go in one by one, and come out once, as pieces of one text with `separator` between the items.
    """

    def __init__(self, separator: str = "") -> None:
        self._separator = separator
        self._file = SpooledTemporaryFile(BLOCK_SIZE, "w+", encoding="ascii", newline="")  # noqa: SIM115
        self.count = 0

    def append(self, item: str) -> None:
        self._file.write(self._separator + item if self.count else item)
        self.count += 1

    def __iter__(self) -> Iterator[str]:
        with self._file as file:
            file.seek(0)
            while piece := file.read(BLOCK_SIZE):
                yield piece
