"""Colour, real characters and a progress bar. The trigger never imports this."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import rich.console
from rich.markdown import Markdown
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from p4enc.report.console import Console, printable

_STYLES = {
    r"^\S.*?:\d+:\d+:": "bold",
    r"(?<=\d: )error [\w-]+|^could not check|^FAIL": "bold red",
    r"(?<=\d: )warning [\w-]+|^warn\b": "bold yellow",
    r"^  fix:|^ok\b|^\+.*": "green",
    r"^-.*": "red",
    r"^note:|^@@.*": "cyan",
}


class Terminal(Console):
    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._rich = rich.console.Console(file=stream, highlight=False, soft_wrap=True)

    def line(self, text: str = "") -> None:
        shown = printable(re.sub(r"\bU\+([0-9A-F]{4,5})\b", _with_character, text))
        styled = Text(self.encodable(shown))
        for pattern, style in _STYLES.items():
            styled.highlight_regex(pattern, style)
        self._rich.print(styled)

    def page(self, markdown: str) -> None:
        self._rich.print(Markdown(self.encodable(markdown)), soft_wrap=False, width=min(self._rich.width, 100))

    @contextmanager
    def progress(self, total: int, done: Callable[[], int]) -> Iterator[None]:
        class Polling(Progress):
            def get_renderables(self) -> Iterable[rich.console.RenderableType]:
                for task in self.task_ids:
                    self.update(task, completed=done())
                return super().get_renderables()

        columns = (BarColumn(), MofNCompleteColumn(), "files", TimeRemainingColumn())
        with Polling(*columns, console=self._rich, transient=True, redirect_stdout=False) as progress:
            progress.add_task("", total=total)
            yield


def _with_character(code: re.Match[str]) -> str:
    character = chr(int(code[1], 16))
    return f"{code[0]} '{character}'" if character.isprintable() else code[0]
