"""What stands around a place in C-family source: the calls that hold it, and the macros that the file defines."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from p4enc.syntax.c_lexer import CHARACTER, RAW_STRING, SPLICE, STRING, Lexer
from p4enc.text.encodings import UTF8_BOM

_REACH = 400  # For a name, and the blanks beside it.
_MOST_NESTED = 50  # Calls. It bounds the work on a file of brackets.
_OPENER = re.compile(rb"/[/*\\]|[\"']")
_DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(?:define[ \t]+([\w$]+)(?:\([^)\n]*\))?|(pragma[ \t]+\w+|\w*))([^\n]*)")
_STRINGS = re.compile(rb'"["\s]*(?<=")')
_WORD_OR_SIGN = re.compile(rb"\s*([\w$]+|\S?)")
_NAME = re.compile(rb"[\w$]+")


class Code:
    """A file less its directives, or the body of one. Comments are blank, and a literal is all quotes."""

    def __init__(self, text: bytes, start: int = 0, directive: bytes = b"", macro: bytes = b"") -> None:
        self.text, self.start = text, start
        self.directive, self.macro = directive, macro  # Such as `#define`, and the name that it defines.

    def before(self, index: int) -> tuple[bytes, int]:
        """The word or sign that ends before this, and where it starts."""
        end = index
        while end and self.text[max(0, end - _REACH) : end].isspace():
            end = max(0, end - _REACH)
        found = _WORD_OR_SIGN.match(self.text[max(0, end - 2 * _REACH) : end][::-1])
        assert found
        return found[1][::-1], end - found.end()

    def after(self, index: int) -> bytes:
        return _WORD_OR_SIGN.match(self.text, index)[1]  # type: ignore[index]

    def strings_around(self, index: int) -> tuple[int, int]:
        """The adjacent strings that this byte is in."""
        return self._strings[bisect_right(self._strings, (index, len(self.text))) - 1]

    def calls_around(self, index: int) -> Iterator[bytes]:
        """What stands before each bracket that is open here, the innermost first."""
        offsets, open_after = self._brackets
        for _ in range(_MOST_NESTED):
            index = open_after[bisect_right(offsets, index - 1) - 1]
            if index < 0:
                return
            yield self.before(index)[0]

    @cached_property
    def _strings(self) -> list[tuple[int, int]]:
        return [found.span() for found in _STRINGS.finditer(self.text)]

    @cached_property
    def _brackets(self) -> tuple[list[int], list[int]]:
        """Each bracket, and the innermost that is open after it."""
        offsets, open_after, stack = [-1], [-1], [-1]
        for found in re.finditer(rb"[()]", self.text):
            if found[0] == b"(":
                stack.append(found.start())
            elif len(stack) > 1:
                stack.pop()
            offsets.append(found.start())
            open_after.append(stack[-1])
        return offsets, open_after


class Place(NamedTuple):
    code: Code
    start: int  # In the code's own text.
    end: int


class Outline:
    def __init__(self, text: bytes) -> None:
        outside = _blanked(text)
        self.macros: dict[bytes, list[Code]] = {}
        self._directives: list[Code] = []
        for found in _DIRECTIVE.finditer(bytes(outside)):
            name = b"define" if found[1] else b" ".join(found[2].split())
            self._directives.append(Code(found[3], found.start(3), b"#" + name, found[1] or b""))
            if found[1]:
                self.macros.setdefault(found[1], []).append(self._directives[-1])
            outside[found.start() : found.end()] = b" " * len(found[0])
        self._code = Code(bytes(outside))

    def place_of(self, start: int, end: int) -> Place:
        index = bisect_right(self._directives, start, key=lambda directive: directive.start) - 1
        code = self._directives[index] if index >= 0 else self._code
        code = code if start < code.start + len(code.text) else self._code
        return Place(code, start - code.start, end - code.start)

    def uses_of(self, macro: bytes) -> list[Place]:
        return self._uses.get(macro, [])

    @cached_property
    def _uses(self) -> dict[bytes, list[Place]]:
        uses = defaultdict(list)
        for code in (self._code, *(directive for directive in self._directives if directive.macro)):
            for found in _NAME.finditer(code.text):
                if found[0] in self.macros:
                    uses[found[0]].append(Place(code, *found.span()))
        return uses


def _blanked(text: bytes) -> bytearray:
    blanked, lexer, offset = bytearray(text), Lexer(text), 0
    if text.startswith(UTF8_BOM):
        blanked[:3] = b"   "
    for splice in SPLICE.finditer(text):
        blanked[splice.start() : splice.end()] = b" " * len(splice[0])
    while found := _OPENER.search(text, offset):
        kind, start, offset = lexer.token_from(found.start())
        start -= kind == RAW_STRING  # Its R.
        filling = b'"' if kind in (STRING, RAW_STRING) else b"'" if kind == CHARACTER else b" "
        blanked[start:offset] = filling * (offset - start)
    return blanked
