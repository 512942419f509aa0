"""What every format does: it takes results as they arrive, and then the totals."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from p4enc.engine.tally import Tally
from p4enc.model.finding import FileResult
from p4enc.model.paths import path_bytes
from p4enc.report.console import Console
from p4enc.report.table import Table

LISTED_PER_RULE = 100
COULD_NOT_CHECK = "could-not-check"  # Stands where a format wants a rule's name.


class Report(ABC):
    listed_per_rule = LISTED_PER_RULE  # In each file, unless the user says otherwise.

    def __init__(self, console: Console, fix_flags: Sequence[str]) -> None:
        self.console = console
        self.fix_flags = fix_flags
        self.subject = ""  # What is checked, for a title.
        self.is_summary = False
        self.must_be_utf8 = False
        self.change: int | None = None  # The change whose results are arriving, when there are several.
        self.spell_for_p4: Callable[[str], bytes] = path_bytes  # A depot path.
        self.conclusions: list[str] = []  # Sentences for people, beside the last line.
        self.tables: list[Table] = []  # Totals for people,
        self.fields: dict[str, Any] = {}  # and for programs.

    @abstractmethod
    def add(self, result: FileResult) -> None: ...

    def record(self, field: str, item: Mapping[str, Any], lines: Sequence[str]) -> None:  # noqa: B027
        """Something other than a finding: an item of a list for programs, and its lines for people."""

    @abstractmethod
    def finish(self, tally: Tally) -> None: ...
