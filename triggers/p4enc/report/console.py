"""Writes text so that nothing from a file, a name or a description acts on a terminal.

Only a terminal needs rich, which is slow to import.
"""

import codecs
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import Enum
from typing import TYPE_CHECKING, TextIO

from p4enc.model.words import name_script
from p4enc.report.shell import escaped, with_typable_program

if TYPE_CHECKING:
    from p4enc.engine.tally import Tally

_MOST_ESCAPES = 2  # In a row. An accent that was misread is two characters.


def printable(text: str) -> str:
    """With control and invisible characters, and bytes that are not UTF-8, written as escapes."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def _visible(character: str) -> str:
    if character.isprintable() or character in "\xa0\u3000":
        return character
    if character == "\t":
        return " "
    return {"\n": "\\n", "\r": "\\r"}.get(character) or escaped(character)


class _Visible(dict[int, str]):
    """A `translate` table that fills itself."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _visible(chr(code)))


_VISIBLE = _Visible()


def _escape_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(escaped, error.object[error.start : error.end])), error.end


codecs.register_error("p4enc-escape", _escape_unencodable)


def ascii_line(text: str) -> str:
    return printable(text).encode("ascii", "p4enc-escape").decode()


def without_rows_of_escapes(text: str, encoding: str) -> str:
    """Nobody can read those, so text that the encoding lacks, or that is full of controls, is only named."""

    def shown(run: re.Match[str]) -> str:
        lacking = sum(_visible(each) != each or not each.encode(encoding, "ignore") for each in run[0])
        return run[0] if lacking <= _MOST_ESCAPES else f"<{name_script(run[0]) or 'non-ASCII'} text>"

    # Text in another script has ASCII spaces, digits and marks in it, and misread text has single letters.
    return re.sub(r"[^\0-\x7f](?:(?:[ !#-@]{0,3}|[A-~])[^\0-\x7f])*", shown, text)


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

    def encodable(self, text: str) -> str:
        if text.isascii():
            return text
        return text.encode(self.encoding, "p4enc-escape").decode(self.encoding)

    def page(self, markdown: str) -> None:
        for line in markdown.splitlines():
            self.line(line)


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

        self._rich.print(Markdown(self.encodable(markdown)), soft_wrap=False, width=min(self._rich.width, 100))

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


def with_characters(text: str) -> str:
    """With the character itself after each U+ number."""

    def shown(code: re.Match[str]) -> str:
        character = chr(int(code[1], 16))
        return f"{code[0]} '{character}'" if character.isprintable() else code[0]

    return re.sub(r"\bU\+([0-9A-F]{4,5})\b", shown, text)


def open_console() -> Console:
    return Terminal(sys.stdout) if sys.stdout.isatty() else Console(sys.stdout)


def progress_of(
    tally: "Tally", total: Callable[[], int], console: Console | None = None
) -> AbstractContextManager[None]:
    """A bar, only on a terminal. `console` is what the command writes to meanwhile."""
    if not sys.stderr.isatty():
        return nullcontext()

    def done() -> int:
        # A copy, because this runs on the bar's own thread.
        skipped = dict(tally.skipped)
        return tally.checked + sum(skipped.values()) - skipped.get("deleted", 0) + len(tally.unchecked)

    # Lines and the bar must share one terminal object, or they overwrite each other.
    return (console if isinstance(console, Terminal) else Terminal(sys.stderr)).progress(total(), done)
