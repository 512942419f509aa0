"""All that is known of a file before it is read."""

from typing import NamedTuple

from p4enc.model.file_type import FileType
from p4enc.model.font import Font
from p4enc.model.server_traits import ServerTraits
from p4enc.model.settings import Settings
from p4enc.syntax.languages import Syntax


class FileTraits(NamedTuple):
    type: FileType
    syntax: Syntax
    settings: Settings
    server: ServerTraits
    has_new_non_ascii_path: bool = False
    font: Font | None = None

    @property
    def kind(self) -> Syntax:
        return self.syntax

    @property
    def language(self) -> str | None:
        return self.syntax.language

    @property
    def holds_text(self) -> bool:
        """`p4 add` types much UTF-16 as binary, so a known extension counts as well as a text type."""
        return self.type.is_textual or self.language is not None
