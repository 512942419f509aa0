"""A progress bar for a command that goes through a depot path."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from p4enc.engine.tally import Tally
from p4enc.report.console import Console


def progress_of(tally: Tally, total: Callable[[], int], console: Console | None = None) -> AbstractContextManager[None]:
    """Only on a terminal. `console` is what the command writes to meanwhile."""
    if not sys.stderr.isatty():
        return nullcontext()
    from p4enc.report.terminal import Terminal

    def done() -> int:
        # A copy, because this runs on the bar's own thread.
        skipped = dict(tally.skipped)
        return tally.checked + sum(skipped.values()) - skipped.get("deleted", 0) + len(tally.unchecked)

    # Lines and the bar must share one terminal object, or they overwrite each other.
    return (console if isinstance(console, Terminal) else Terminal(sys.stderr)).progress(total(), done)
