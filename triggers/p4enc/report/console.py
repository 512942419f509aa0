"""Writes lines for people. Only a terminal needs rich, which is slow to import."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import Enum
from typing import TextIO

from p4enc.engine.tally import Tally
from p4enc.report.escaping import printable, with_characters, with_typable_program

_PAGE_WIDTH = 100  # Columns. Longer lines of prose are hard to follow.


class Style(Enum):
    """How a terminal shows a part of a line, in rich's words. Everywhere else lines are plain strings."""

    PLAIN = ""
    STRONG = "bold"
    ERROR = "bold red"
    WARNING = "bold yellow"
    GOOD = "green"
    REMOVED = "red"
    NOTE = "cyan"


class _Styled(str):
    parts: list[tuple[str, Style]]


def styled(text: str, style: Style) -> str:
    line = _Styled(text)
    line.parts = [(text, style)]
    return line


def joined(*texts: str) -> str:
    """Unlike `+` or an f-string, this keeps their styles."""
    line = _Styled("".join(texts))
    line.parts = [part for text in texts for part in parts_of(text)]
    return line


def parts_of(text: str) -> list[tuple[str, Style]]:
    return text.parts if isinstance(text, _Styled) else [(text, Style.PLAIN)]


class Console:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.encoding = stream.encoding or "ascii"

    def line(self, text: str = "") -> None:
        self._stream.write(self.encodable(printable(text)) + "\n")

    def lines(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.line(text)

    def encodable(self, text: str) -> str:
        if text.isascii():
            return text
        return text.encode(self.encoding, "p4enc-escape").decode(self.encoding)

    def page(self, markdown: str) -> None:
        self.lines(markdown.splitlines())


class Terminal(Console):
    """With colour, real characters and a progress bar."""

    def __init__(self, stream: TextIO) -> None:
        import rich.console

        super().__init__(stream)
        self._rich = rich.console.Console(file=stream, highlight=False, soft_wrap=True)

    def line(self, text: str = "") -> None:
        from rich.text import Text

        parts = ((self.encodable(printable(with_characters(part))), style.value) for part, style in parts_of(text))
        self._rich.print(Text.assemble(*((with_typable_program(part), style) for part, style in parts)))

    def page(self, markdown: str) -> None:
        from rich.markdown import Markdown

        self._rich.print(Markdown(self.encodable(markdown)), soft_wrap=False, width=min(self._rich.width, _PAGE_WIDTH))

    @contextmanager
    def progress(self, total: int, done: Callable[[], int]) -> Iterator[None]:
        from rich.console import RenderableType
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        class Polling(Progress):
            def get_renderables(self) -> Iterable[RenderableType]:
                for task in self.task_ids:
                    self.update(task, completed=done())
                return super().get_renderables()

        columns = (BarColumn(), MofNCompleteColumn(), "files", TimeRemainingColumn())
        with Polling(*columns, console=self._rich, transient=True, redirect_stdout=False) as progress:
            progress.add_task("", total=total)
            yield


def open_console() -> Console:
    return Terminal(sys.stdout) if sys.stdout.isatty() else Console(sys.stdout)


def progress_of(tally: Tally, total: Callable[[], int], console: Console | None = None) -> AbstractContextManager[None]:
    """A bar, only on a terminal. `console` is what the command writes to meanwhile."""
    if not sys.stderr.isatty():
        return nullcontext()

    def done() -> int:
        # A copy, because this runs on the bar's own thread.
        skipped = dict(tally.skipped)
        return tally.checked + sum(skipped.values()) - skipped.get("deleted", 0) + len(tally.unchecked)

    # Lines and the bar must share one terminal object, or they overwrite each other.
    return (console if isinstance(console, Terminal) else Terminal(sys.stderr)).progress(total(), done)
