"""What the policy says about one path."""

from collections.abc import Mapping
from typing import NamedTuple

from p4enc.filetypes import FileType
from p4enc.sci.font import Font

ERROR, WARNING, OFF = "error", "warning", "off"


class Settings(NamedTuple):
    """Each field is the policy key of the same name, with `-` for `_`."""

    rules: Mapping[str, str]
    skip: bool = False
    encoding: str | None = None
    compiler_code_pages: tuple[int, ...] = (1252, 932, 936, 949, 950)
    compiled_line_ends: str = "lf"
    inherited: str = ERROR
    engine: str = "none"
    font: int | str = 1280  # A glyph count, or where the .fon file is.
    utf8_text: str = "always"
    case_map: str = "unicode"

    def is_on(self, rule: str) -> bool:
        return self.rules.get(rule, OFF) != OFF


class Subject(NamedTuple):
    """All that is known of a file before it is read."""

    type: FileType
    language: str | None
    settings: Settings
    font: Font | None = None

    @property
    def holds_text(self) -> bool:
        """`p4 add` types much UTF-16 as binary, so a known extension counts as well as a text type."""
        return self.type.is_textual or self.language is not None
