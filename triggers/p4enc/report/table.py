"""Totals for people: columns of figures, with a name at the end of each row, where its width does not matter."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from p4enc.engine.tally import Tally
from p4enc.model.words import plural
from p4enc.report.styles import Style, styled

ROWS_SHOWN = 30


class Table(NamedTuple):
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


def by_rule(tally: Tally) -> Table:
    rows = {rule: (count, tally.files_by_rule[rule]) for rule, count in tally.by_rule.items()}
    return Table("By rule", ("findings", "files"), rows, is_breakdown=True)
