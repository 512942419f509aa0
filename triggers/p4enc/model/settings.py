"""What the policy says about one path."""

from collections.abc import Mapping
from typing import NamedTuple

ERROR, WARNING, OFF = "error", "warning", "off"


class Settings(NamedTuple):
    """Each field is the policy key of the same name, with `-` for `_`."""

    rules: Mapping[str, str]
    skip: bool = False
    encoding: str | None = None
    compiler_code_pages: tuple[int, ...] = (1252, 932, 936, 949, 950)
    compiled_line_ends: str = "lf"
    inherited: str = ERROR
    allow_inline: bool = False
    engine: str = "none"
    font: int | str = 1280  # A glyph count, or where the .fon file is.
    utf8_text: str = "always"
    case_map: str = "unicode"

    def is_on(self, rule: str) -> bool:
        return self.rules.get(rule, OFF) != OFF
