"""Something that `install` shows first, and does only with --write."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Step(NamedTuple):
    text: str
    make: Callable[[], object]
    lines: Sequence[str] = ()  # Those that it adds to a table.
