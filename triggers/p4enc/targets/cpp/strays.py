"""Finds the non-ASCII text outside comments and literals that a compiler rejects, or that a reader cannot see."""

import re
from collections.abc import Iterator

from p4enc.syntax.c_lexer import CODE, HEADER_DIRECTIVES, STEP
from p4enc.syntax.c_survey import WINDOW, Stretch, tokens_outside_comments
from p4enc.targets.cpp.code_pages import LEADS_BY_PAGE
from p4enc.targets.cpp.source import CppSource
from p4enc.targets.cpp.words import NAME_BYTE, Stray, judge_word
from p4enc.text.encodings import FULL_RANGE_LEADS, LEADS_BY_CODEC

_IGNORED_DIRECTIVES = (b"#error", b"#warning", b"#else", b"#endif", b"#line", *HEADER_DIRECTIVES)
_MAX_WORD = 200
_ASSEMBLY = rb"_asm(?:\s*\{[^}]*|[ \t]+(?!volatile|__volatile)\w[^\n}(]*)"  # A block that is still open, or one line.
_LONGEST_ASSEMBLY = 1 << 15


def find_strays(source: CppSource) -> Iterator[Stray]:
    """In order, and at most one a word. U+FEFF is left to the caller, since it is stray in any text."""
    judge = _Judge(source)
    for stretch in source.stretches():
        if stretch.code:
            yield from judge.strays_in(stretch)


class _Judge:
    def __init__(self, source: CppSource) -> None:
        self._source = source
        self._lexer = source.lexer()
        self._words = _word_pattern(LEADS_BY_CODEC.get(source.codec, b"") if source.codec else FULL_RANGE_LEADS)
        self._known: dict[tuple[bytes, bytes, bool], Stray | None] = {}

    def strays_in(self, stretch: Stretch) -> Iterator[Stray]:
        source = self._source
        if self._is_all_sound(stretch):
            return
        for token in tokens_outside_comments(self._lexer, stretch):
            source.effort.spend(1)
            if token.kind != CODE:
                continue
            before = source.intended[max(0, token.start - _MAX_WORD) : token.start]
            start = token.start - len(re.match(rb"[\w$]*", before[::-1])[0])  # type: ignore[index]
            for found in self._words.finditer(source.data, start, token.end + _MAX_WORD):
                if found.start() >= token.end:
                    break
                if stray := self._in_context(found):
                    yield stray._replace(offset=found.start() + stray.offset)
                else:
                    source.effort.spend(STEP // 2)

    def _is_all_sound(self, stretch: Stretch) -> bool:
        code = self._source.unmasked(stretch.code)
        if code is None or len(code) > 2 * WINDOW:
            return False
        if self._pairs_bytes() and re.search(rb'[\x80-\xff]\s?"', code):
            return False  # The quote stands for a byte that the extract lacks, and that byte may be hidden.
        words = self._words.findall(code)
        self._source.effort.spend(len(words) // 4)
        # An extract lacks the ASCII start of each piece's first word.
        return not any(self._judge(start + word, after, False) for word, after in set(words) for start in (b"", b"a"))

    def _pairs_bytes(self) -> bool:
        return not self._source.has_bom and any(page in LEADS_BY_PAGE for page in self._source.pages)

    def _in_context(self, found: re.Match[bytes]) -> Stray | None:
        directive = self._lexer.directive_at(found.start())
        if directive in _IGNORED_DIRECTIVES:
            return None
        stray = self._judge(found[1], found[2], directive.startswith(b"#pragma"))
        if not stray or self._source.disabled.covers(found.start(), found.start()):
            return None
        return None if self._is_in_assembly_comment(found.start()) else stray

    def _is_in_assembly_comment(self, offset: int) -> bool:
        """In MSVC's `__asm`, a semicolon starts one."""
        text, earliest = self._source.intended, max(0, offset - _LONGEST_ASSEMBLY)
        line_start = text.rfind(b"\n", earliest, offset) + 1
        semicolon = text.find(b";", max(earliest, line_start), offset)
        keyword = text.rfind(b"_asm", earliest, semicolon) if semicolon >= 0 else -1
        if keyword < 0 or self._lexer.token_at(keyword).kind != CODE:
            return False
        is_keyword = not re.search(rb"[^\W_]_?\Z", text[max(0, keyword - 2) : keyword])
        return is_keyword and re.compile(_ASSEMBLY).fullmatch(text, keyword, semicolon) is not None

    def _judge(self, word: bytes, after: bytes, is_in_pragma: bool) -> Stray | None:
        key = word, after, is_in_pragma
        if key not in self._known:
            self._source.effort.spend(STEP * 3 + len(word) * len(self._source.pages))
            self._known[key] = judge_word(self._source, *key)
        return self._known[key]


def _word_pattern(leads: bytes) -> re.Pattern[bytes]:
    """A word with a non-ASCII byte in it, and the two bytes after it."""
    pair = rb"[%s][@-~\x80-\xfe]|" % leads if leads else b""
    return re.compile(
        rb"(?s)((?:(?<![\w$])[\w$]+)?(?=[\x80-\xff])(?:%s%s){1,%d})(?=(.{0,2}))" % (pair, NAME_BYTE, _MAX_WORD)
    )
