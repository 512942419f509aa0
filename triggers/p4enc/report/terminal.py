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
from p4enc.report.styles import parts_of


class Terminal(Console):
    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._rich = rich.console.Console(file=stream, highlight=False, soft_wrap=True)

    def line(self, text: str = "") -> None:
        self._rich.print(Text.assemble(*((self._shown(part), style.value) for part, style in parts_of(text))))

    def _shown(self, text: str) -> str:
        return self.encodable(printable(re.sub(r"\bU\+([0-9A-F]{4,5})\b", _with_character, text)))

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
