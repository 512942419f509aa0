"""All that is known of a file before it is read."""

from typing import NamedTuple

from p4enc.model.file_type import FileType
from p4enc.model.settings import Settings
from p4enc.syntax.kinds import Kind
from p4enc.syntax.syntaxes import Syntax

_UTF8_PAGE = 65001


class Font(NamedTuple):
    """The glyphs that a game's font has."""

    slots: range
    blank_slots: frozenset[int] = frozenset()


class ServerTraits(NamedTuple):
    """What a server's kind changes about a check. The defaults stand for a server that is not known."""

    ignores_case: bool = False
    has_utf8_type: bool = True  # From 2015.2.
    is_unicode: bool | None = None


class FileTraits(NamedTuple):
    type: FileType
    kind: Kind
    settings: Settings
    server: ServerTraits
    has_new_non_ascii_path: bool = False
    font: Font | None = None

    def as_kind(self, kind: Kind) -> "FileTraits":
        settings = self.settings._replace(compiler_code_pages=(_UTF8_PAGE,)) if kind.only_clang else self.settings
        return self._replace(kind=kind, settings=settings)

    @property
    def syntax(self) -> Syntax:
        return self.kind.syntax

    @property
    def language(self) -> str | None:
        return self.kind.language

    @property
    def holds_text(self) -> bool:
        """`p4 add` types much UTF-16 as binary, so a known extension counts as well as a text type."""
        return self.type.is_textual or self.language is not None

    @property
    def may_hold_text(self) -> bool:
        """Any known kind: `p4 add` types a .csv as binary for being UTF-16, or for one control character."""
        return self.holds_text or bool(self.kind.name)
