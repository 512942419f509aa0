"""A block's text as its readers get it, whatever code page or escapes the file spells it in."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from p4enc.reading.block import Block
from p4enc.text.escapes import Dialect, escaped_like, escapes_in, may_have_escapes

# Mojibake and U+FFFD take one of these. Most files with escapes have only others, and need not be decoded.
_STARTS = ((b"\\", rb"\\(?:[uU][\dA-Fa-f]{4}|u\{|x[89A-Fa-f])"), (b"&", rb"&(?!lt;|gt;|amp;|quot;|nbsp;)#?\w{2,8};"))
_EXAMPLES = 40  # Of escapes: enough to meet a letter among the digits.


class SpeltText:
    """`data` is the text in UTF-8. An escape that stands for ASCII is left as it is."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._codec = block.codec if block.codec not in (None, "utf-8") else "utf-8"
        self._escapes = list(self._find_escapes()) if block.codec and (block.codec != "utf-8" or block.is_utf8) else []
        self._shifts = [(0, 0)]  # From each place in the text on, how much further it is in the spelling.
        self.data = block.data
        if self._escapes or self._codec != "utf-8":
            self.data = "".join(self._pieces()).encode("utf-8", "replace")

    @cached_property
    def _spelling(self) -> str:
        return self._block.data.decode(self._codec, "surrogateescape")

    def _find_escapes(self) -> Iterator[tuple[int, int, str]]:
        data = self._block.data
        if not any(mark in data and re.search(start, data) for mark, start in _STARTS) or not may_have_escapes(data):
            return
        # Outside YAML, \xC3\xA9 is more often the bytes of a sound é than two characters.
        dialect = Dialect.YAML if self._block.traits.kind.dialect is Dialect.YAML else Dialect.PROGRAM
        yield from (each for each in escapes_in(self._spelling, dialect) if len(each[2]) == 1 and each[2] > "\x7f")

    def _pieces(self) -> Iterator[str]:
        copied = shift = 0
        for start, end, meaning in self._escapes:
            yield self._spelling[copied:start] + meaning
            copied, shift = end, shift + end - start - 1
            self._shifts.append((end - shift, shift))
        yield self._spelling[copied:]

    def in_block(self, offsets: Iterable[int]) -> Iterator[int]:
        """Where these offsets of `data`, which ascend, are in the block."""
        if self.data is self._block.data:
            yield from offsets
            return
        last = index = spelt = place = 0
        for offset in offsets:
            last, index = offset, index + len(self.data[last:offset].decode())
            known, spelt = spelt, index + self._shifts[bisect_right(self._shifts, (index + 1,)) - 1][1]
            place += len(self._spelling[known:spelt].encode(self._codec, "surrogateescape"))
            yield place

    def spell(self, text: str, old: str) -> str:
        """As the file spells `old`, which it is to replace."""
        if not self._escapes or not old.isascii():
            return text
        is_yaml, is_python = self._block.traits.kind.dialect is Dialect.YAML, self._block.file.path.endswith(b".py")
        has_long_escapes = is_yaml or is_python or self._block.traits.syntax.is_c_family
        examples = old + self._backslash_escapes if re.search(r"\\[uUx]", old) else old
        return re.sub("[^\0-\x7f]", lambda found: escaped_like(examples, found[0], has_long_escapes), text)

    @cached_property
    def _backslash_escapes(self) -> str:
        """They show the case of its digits, and whether it has YAML's short ones."""
        spellings = {self._spelling[start:end] for start, end, _ in self._escapes}
        return "".join(sorted((each for each in spellings if re.match(r"\\[ux]\w", each)), reverse=True)[:_EXAMPLES])
