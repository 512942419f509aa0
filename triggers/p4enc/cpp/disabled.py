"""The parts of a source file that `#if 0` keeps from every compiler."""

import re
from bisect import bisect_left
from functools import cached_property

from p4enc.cpp.lexer import CODE, Lexer

_NEVER = re.compile(rb"#[ \t]*if[ \t(]+0[ \t)]*(?:/\*[^*\n]*\*/[ \t]*)?(?://|\n)")
_CONDITIONAL = re.compile(rb"#[ \t]*(?:(if)(?:n?def)?|(endif)|else|elif(?:n?def)?)\b")


class DisabledCode:
    def __init__(self, text: bytes) -> None:
        self._text = text
        first = _NEVER.search(text)
        self._earliest = first.start() if first else len(text)

    def covers(self, start: int, end: int) -> bool:
        """Whether this stretch is disabled, and holds none of the directives that say so."""
        if start < self._earliest:
            return False
        offsets, disabled_after = self._conditionals
        following = bisect_left(offsets, start)
        return following > 0 and disabled_after[following - 1] and following == bisect_left(offsets, end + 1)

    def end_of_block(self, start: int) -> int | None:
        """Just past the `#endif`, if an `#if 0` with no other branch starts here."""
        if not _NEVER.match(self._text, start):
            return None
        offsets, disabled_after = self._conditionals
        for index in range(bisect_left(offsets, start), len(offsets)):
            if not disabled_after[index]:
                last = _CONDITIONAL.match(self._text, offsets[index])
                return last.end() if last and last[2] else None
        return None

    @cached_property
    def _conditionals(self) -> tuple[list[int], list[bool]]:
        text, lexer = self._text, Lexer(self._text)
        offsets, disabled_after = [], []
        depth = 0  # Of conditionals, counted from the `#if 0` that is open.
        for directive in _CONDITIONAL.finditer(text, self._earliest):
            offset = directive.start()
            if not depth and not _NEVER.match(text, offset):
                continue
            starts_line = not (b"\n" + text[max(0, offset - 200) : offset]).rpartition(b"\n")[2].strip()
            if not starts_line or lexer.token_at(offset) != (CODE, offset, offset + 1):
                continue
            if directive[1]:
                depth += 1
            elif directive[2] or depth == 1:
                depth -= 1
            offsets.append(offset)
            disabled_after.append(depth > 0)
        return offsets, disabled_after
