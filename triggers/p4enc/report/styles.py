"""Lines that know which of their parts a terminal should colour. Everywhere else they are plain strings."""

from enum import Enum


class Style(Enum):
    """Each value is the look, in rich's words."""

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
