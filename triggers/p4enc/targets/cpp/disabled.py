"""The parts of a source file that `#if 0` keeps from every compiler."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from p4enc.syntax.c_lexer import CODE, Lexer
from p4enc.syntax.effort import STEP, Effort
from p4enc.text.encodings import UTF8_BOM
from p4enc.text.lazy_pattern import lazy_pattern

_NEVER = lazy_pattern(rb"#[ \t]*if[ \t(]+0[ \t)]*(?:/\*[^*\n]*\*/[ \t]*)?(?://|\r?\n)")
_CONDITIONAL = lazy_pattern(rb"#[ \t]*(?:(if)(?:n?def)?|(endif)|else|elif(?:n?def)?)\b")


class _Conditionals(NamedTuple):
    offsets: list[int]
    disabled_after: list[bool]
    block_ends: dict[int, int]


class DisabledCode:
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
            starts_line = not text[max(0, offset - 200) : offset].rpartition(b"\n")[2].removeprefix(UTF8_BOM).strip()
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
