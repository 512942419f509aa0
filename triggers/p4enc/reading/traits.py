"""All that is known of a file before it is read."""

from typing import NamedTuple

from p4enc.model.file_type import FileType
from p4enc.model.font import Font
from p4enc.model.settings import Settings


class FileTraits(NamedTuple):
    type: FileType
    language: str | None
    settings: Settings
    font: Font | None = None

    @property
    def holds_text(self) -> bool:
        """`p4 add` types much UTF-16 as binary, so a known extension counts as well as a text type."""
        return self.type.is_textual or self.language is not None
