"""One C or C++ file, its compilers, and the work that the searches of it share."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from p4enc.syntax.c_lexer import CODE, STEP, Effort, Lexer, lazy_pattern
from p4enc.syntax.c_survey import Stretch, stretches
from p4enc.targets.cpp.code_pages import LEADS_BY_PAGE
from p4enc.targets.trails import MASK, mask_trails, unmask_doubled
from p4enc.text.encodings import LEADS_BY_CODEC, UTF8_BOM
from p4enc.text.lines import line_before

_NEVER = lazy_pattern(rb"#[ \t]*if[ \t(]+0[ \t)]*(?:/\*[^*\n]*\*/[ \t]*)?(?://|\r?\n)")
_CONDITIONAL = lazy_pattern(rb"#[ \t]*(?:(if)(?:n?def)?|(endif)|else|elif(?:n?def)?)\b")


class _Conditionals(NamedTuple):
    offsets: list[int]
    disabled_after: list[bool]
    block_ends: dict[int, int]


class DisabledCode:
    """The parts of a file that `#if 0` keeps from every compiler."""

    def __init__(self, text: bytes, effort: Effort) -> None:
        self._text, self._effort = text, effort
        first = _NEVER.search(text)
        self._earliest = first.start() if first else len(text)

    def covers(self, start: int, end: int) -> bool:
        """Whether this stretch is disabled, and holds none of the directives that say so."""
        if start < self._earliest:
            return False
        offsets, disabled_after, _ = self._conditionals
        following = bisect_left(offsets, start)
        return following > 0 and disabled_after[following - 1] and following == bisect_left(offsets, end + 1)

    def end_of_block(self, start: int) -> int | None:
        """Just past the `#endif`, if an `#if 0` with no other branch starts here."""
        return self._conditionals.block_ends.get(start) if start >= self._earliest else None

    @cached_property
    def _conditionals(self) -> _Conditionals:
        text, lexer, found = self._text, Lexer(self._text, self._effort), _Conditionals([], [], {})
        depth = opened_at = 0  # Depth counts from the `#if 0` that is open.
        for directive in _CONDITIONAL.finditer(text, self._earliest):
            offset = directive.start()
            self._effort.spend(STEP)
            if not depth and not _NEVER.match(text, offset):
                continue
            starts_line = not line_before(text, offset).removeprefix(UTF8_BOM).strip()
            if not starts_line or lexer.token_at(offset) != (CODE, offset, offset + 1):
                continue
            opened_at = opened_at if depth else offset
            if directive[1]:
                depth += 1
            elif directive[2] or depth == 1:
                depth -= 1
            if directive[2] and not depth:
                found.block_ends[opened_at] = directive.end()
            found.offsets.append(offset)
            found.disabled_after.append(depth > 0)
        return found


class CppSource:
    def __init__(
        self,
        data: bytes,
        codec: str | None,  # None for a legacy encoding that nobody has named.
        pages: Sequence[int],
        has_bom: bool = False,  # When it reaches the compiler, whether or not `data` has one.
        has_lf: bool = True,  # If not, each line feed gets a CR before it.
        is_c: bool = False,
        is_valid: bool = False,  # It is known to be valid in `codec`.
    ) -> None:
        self.data, self.codec, self.pages = data, codec, tuple(pages)
        self.has_bom, self.has_lf, self.is_c = has_bom, has_lf, is_c
        self.effort = Effort()
        # `intended` has each 5C masked that is half of a character, unless it is one of the `doubled`.
        self.intended, self.doubled = unmask_doubled(data, mask_trails(data, codec, pages), self.effort)
        own_leads = LEADS_BY_CODEC.get(codec or "") if is_valid and not self.doubled else None
        self.disputing_pages = () if has_bom else _disputing(self.pages, own_leads, self.intended is not data)
        self._surveyed: list[Stretch] = []
        self._survey = stretches(self.intended, len(UTF8_BOM) if data.startswith(UTF8_BOM) else 0, self.effort)

    def lexer(self) -> Lexer:
        return Lexer(self.intended, self.effort)

    def stretches(self) -> Iterable[Stretch]:
        """Surveyed once, and only as far as some search goes."""
        return self._surveyed if self._surveyed and self._surveyed[-1].end >= len(self.data) else self._surveying()

    def _surveying(self) -> Iterator[Stretch]:
        for index in count():
            if index == len(self._surveyed):
                self.effort.spend(0)  # A survey that ran out of effort has stopped, and must not look finished.
                if (stretch := next(self._survey, None)) is None:
                    return
                self._surveyed.append(stretch)
            yield self._surveyed[index]

    @property
    def has_text_outside_comments(self) -> bool:
        return any(each.wide_literals or each.other_literals or each.code for each in self.stretches())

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


def _disputing(pages: tuple[int, ...], own_leads: bytes | None, has_trails: bool) -> tuple[int, ...]:
    """Those that may pair the bytes otherwise than the author did."""
    return tuple(page for page in pages if (LEADS_BY_PAGE[page] != own_leads if page in LEADS_BY_PAGE else has_trails))
