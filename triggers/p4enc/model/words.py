"""English that every layer writes."""

from collections.abc import Iterable
from itertools import groupby


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def line_spans(numbers: Iterable[int]) -> str:
    """Such as "lines 1, 2, 5-9"."""
    ordered, spans = sorted(numbers), []
    for _, group in groupby(enumerate(ordered), lambda each: each[1] - each[0]):
        run = [str(number) for _, number in group]
        spans += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return f"{'lines' if ordered[1:] else 'line'} {', '.join(spans)}"


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last
