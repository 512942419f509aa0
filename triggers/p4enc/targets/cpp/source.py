"""One C or C++ file, its compilers, and the work that the searches of it share."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, islice

from p4enc.syntax.c_lexer import Lexer
from p4enc.syntax.c_survey import Stretch, stretches
from p4enc.syntax.effort import Effort
from p4enc.targets.cpp.code_pages import LEADS_BY_PAGE
from p4enc.targets.cpp.disabled import DisabledCode
from p4enc.targets.cpp.trails import MASK, mask_trails, unmask_doubled
from p4enc.text.encodings import UTF8_BOM


class Source:
    def __init__(
        self,
        data: bytes,
        codec: str | None,  # None for a legacy encoding that nobody has named.
        pages: Sequence[int],
        has_bom: bool = False,  # When it reaches the compiler, whether or not `data` has one.
        has_lf: bool = True,  # If not, each line feed gets a CR before it.
        is_c: bool = False,
    ) -> None:
        self.data, self.codec, self.pages = data, codec, tuple(pages)
        self.has_bom, self.has_lf, self.is_c = has_bom, has_lf, is_c
        self.has_bytewise_page = any(page not in LEADS_BY_PAGE for page in pages)
        self.effort = Effort()
        # `intended` has each 5C masked that is half of a character, unless it is one of the `doubled`.
        self.intended, self.doubled = unmask_doubled(data, mask_trails(data, codec, pages), self.effort)
        self._surveyed: list[Stretch] = []
        self._survey = stretches(self.intended, len(UTF8_BOM) if data.startswith(UTF8_BOM) else 0, self.effort)

    def lexer(self) -> Lexer:
        return Lexer(self.intended, self.effort)

    def stretches(self) -> Iterator[Stretch]:
        """Surveyed once, and only as far as some search goes."""
        for index in count():
            if index == len(self._surveyed):
                self.effort.spend(0)  # A survey that ran out of effort has stopped, and must not look finished.
                self._surveyed += islice(self._survey, 1)
            if index == len(self._surveyed):
                return
            yield self._surveyed[index]

    def is_trail(self, offset: int) -> bool:
        return self.intended[offset] != self.data[offset]

    def unmasked(self, extract: bytes) -> bytes | None:
        """The file's own bytes for a stretch's extract, unless the mask is a byte that the file has too."""
        if self.intended is self.data or MASK not in extract:
            return extract
        return None if self._has_mask_byte else extract.replace(bytes([MASK]), b"\\")

    @cached_property
    def _has_mask_byte(self) -> bool:
        return MASK in self.data

    @cached_property
    def disabled(self) -> DisabledCode:
        return DisabledCode(self.intended, self.effort)
