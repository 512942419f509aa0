"""Finds the non-ASCII text outside comments and literals that a compiler rejects, or that a reader cannot see."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from p4enc.syntax.c_lexer import CODE, HEADER_DIRECTIVES, STEP
from p4enc.syntax.c_survey import WINDOW, Stretch, tokens_outside_comments
from p4enc.targets.cpp.code_pages import (
    CLANG,
    CODEC_BY_PAGE,
    GCC,
    LEADS_BY_PAGE,
    MSVC,
    UTF8_PAGE,
    ends_in_lead,
    has_bytewise_page,
)
from p4enc.targets.cpp.source import CppSource
from p4enc.text.encodings import FULL_RANGE_LEADS, LEADS_BY_CODEC, is_valid

# Which characters a name may have, as measured over the Basic Multilingual Plane with MSVC 19.44, gcc 12 and clang 14.
# MSVC and gcc follow C++11's Annex E, and so does clang in C. In C++, clang follows Unicode's XID properties.
_OUTSIDE_ANNEX = re.compile(
    "[\x80-\xa7\xa9\xab\xac\xae\xb0\xb1\xb6\xbb\xbf\xd7\xf7\u1680\u180e\u2000-\u200a\u200e-\u2029\u202f-\u203e"
    "\u2041-\u2053\u2055-\u205f\u2190-\u245f\u2500-\u2775\u2794-\u2bff\u2e00-\u2e7f\u3000-\u3003\u3008-\u3020\u3030"
    "\ue000-\uf8ff\ufd3e\ufd3f\ufdd0-\ufdef\ufe45\ufe46\ufffe\uffff\U000efffe-\U0010ffff]"
    "|^[\u0300-\u036f\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]"
)
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180d\u200b-\u200d\u2060-\u206f\u3164\ufe00-\ufe0f\uffa0]"
)
# Cyrillic and Greek letters that most fonts draw as Latin ones.
_LATIN_TWINS = dict(
    zip(map(ord, "аеорсухіјѕАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"), "aeopcyxijsABEKMHOPCTXIJSoABEZHIKMNOPTYX", strict=True)
)

REJECTED = "rejected"  # No name may have this character.
MISREAD = "misread"  # The name is sound, but the compiler reads other characters, which no name may have.
JOINED = "joined"  # The name's last byte hides the byte after it.
INVISIBLE, LOOK_ALIKE = "invisible", "look-alike"

_LEFT_TO_HAZARDS = b"\n\"'*\\%"
_NAME_BYTE = rb"[\w$\x80-\xff]"
_ASCII_PUNCTUATION = re.compile(r"[?@\[-^`{-~]")  # A trail byte that is read alone may be one of these.

_IGNORED_DIRECTIVES = (b"#error", b"#warning", b"#else", b"#endif", b"#line", *HEADER_DIRECTIVES)
_MAX_WORD = 200  # Characters. A longer name is judged in parts.
_ASSEMBLY = rb"_asm(?:\s*\{[^}]*|[ \t]+(?!volatile|__volatile)\w[^\n}(]*)"  # A block that is still open, or one line.
_LONGEST_ASSEMBLY = 1 << 15  # Bytes searched for the start of an `__asm` block.


def _outside_annex(word: str) -> int | None:
    found = _OUTSIDE_ANNEX.search(word)
    return found.start() if found else None


def _outside_xid(word: str) -> int | None:
    if word[0].isascii():
        word = "_" + word[1:]
    if word.replace("$", "_").isidentifier():
        return None
    return next(at for at, each in enumerate(word) if each != "$" and not ("_" + each if at else each).isidentifier())


def _invisible(word: str) -> int | None:
    found = _INVISIBLE.search(word)
    return found.start() if found else None


def _posing_as_ascii(word: str) -> int | None:
    """Full-width punctuation; or any look-alike, in a word that would pass for ASCII. `敵ＨＰ` poses as nothing."""
    has_latin = any(each.isascii() and each.isalpha() for each in word)
    looks = [(at, ascii_twin(each, has_latin)) for at, each in enumerate(word) if not each.isascii()]
    if looks and all(twin for _, twin in looks):
        return looks[0][0]
    return next((at for at, twin in looks if twin and not twin.isalnum() and twin != "_"), None)


def ascii_twin(character: str, among_latin: bool = True) -> str | None:
    if "\uff01" <= character <= "\uff5e" or "\ufe50" <= character <= "\ufe6b" or character == "\u037e":
        twin = unicodedata.normalize("NFKC", character)
        return twin if twin.isascii() else None
    return _LATIN_TWINS.get(ord(character)) if among_latin else None


class Stray(NamedTuple):
    offset: int
    length: int  # Of the character at fault; or of the word, where it is misread or joined.
    effect: str
    pages: tuple[int, ...] = ()  # MSVC's.
    compilers: tuple[str, ...] = ()
    is_in_pragma: bool = False


def _judge_word(source: CppSource, word: bytes, after: bytes, is_in_pragma: bool) -> Stray | None:
    """`after` is the next two bytes. The offset is within the word."""
    return _in_itself(source, word, is_in_pragma) or (None if is_in_pragma else _joined(source, word, after))


def _in_itself(source: CppSource, word: bytes, is_in_pragma: bool) -> Stray | None:
    pages, compilers = _who_rejects(source, word, is_in_pragma)
    misread = Stray(0, len(word), MISREAD, pages, compilers, is_in_pragma) if compilers else None
    codec = source.codec
    if codec is None or not is_valid(word, codec):
        return misread
    meant = word.decode(codec)
    tests = [(REJECTED, _outside_annex)] if compilers or not is_in_pragma else []
    if not is_in_pragma:
        tests += [(INVISIBLE, _invisible), (LOOK_ALIKE, _posing_as_ascii)]
        tests += [(REJECTED, _outside_xid)] if CLANG in compilers else []
    for effect, test in tests:
        if (at := test(meant)) is not None:
            offset, length = len(meant[:at].encode(codec)), len(meant[at].encode(codec))
            if effect != REJECTED:
                return Stray(offset, length, effect)
            if not is_in_pragma:
                pages, compilers = _who_rejects(source, word[: offset + length], is_in_pragma)
                if meant[at].isspace():
                    # Where MSVC misreads it as a letter, it still does not part two words.
                    pages, compilers = source.pages, tuple(dict.fromkeys((MSVC, *compilers)))
            return Stray(offset, length, effect, pages, compilers, is_in_pragma)
    return misread


def _who_rejects(source: CppSource, word: bytes, is_in_pragma: bool) -> tuple[tuple[int, ...], tuple[str, ...]]:
    pages = tuple(
        page for page in source.pages if _msvc_rejects(word, UTF8_PAGE if source.has_bom else page, is_in_pragma)
    )
    # gcc and clang ignore a pragma that they do not know, though gcc 12 lexes it in C++.
    others = _others_that_reject(word, source.is_c) if has_bytewise_page(source.pages) and not is_in_pragma else ()
    return pages, (MSVC, *others) if pages else others


def _msvc_rejects(word: bytes, page: int, is_in_pragma: bool) -> bool:
    if page in LEADS_BY_PAGE:
        text = _read_in_pairs(word, page)
    elif is_valid(word, CODEC_BY_PAGE[page]):
        text = word.decode(CODEC_BY_PAGE[page])
    else:
        return True
    parts = _ASCII_PUNCTUATION.split(text)
    is_broken = bool(re.search(r"[@`]|\\.", text)) if is_in_pragma else len(parts) > 1
    return is_broken or any(_outside_annex(part) is not None for part in parts)


def _read_in_pairs(word: bytes, page: int) -> str:
    read, is_ascii_so_far = [], True
    for code in re.findall(rb"(?s)[%s].?|." % LEADS_BY_PAGE[page], word):
        character = _character_for(code, page) or ("?" if is_ascii_so_far else "")
        if not character:
            continue  # Once a name has had a non-ASCII character, MSVC drops a pair that the page lacks.
        read.append(character)
        is_ascii_so_far = character.isascii() and (is_ascii_so_far or bool(_ASCII_PUNCTUATION.match(character)))
    return "".join(read)


@cache
def _character_for(code: bytes, page: int) -> str | None:
    if is_valid(code, CODEC_BY_PAGE[page]):
        return code.decode(CODEC_BY_PAGE[page])
    return "\uf8ff" if code == b"\xff" else "\u30fb" if page == 932 else None


def _others_that_reject(word: bytes, is_c: bool) -> tuple[str, ...]:
    if not is_valid(word, "utf-8"):
        return GCC, CLANG
    text = word.decode()
    by_gcc = _outside_annex(text) is not None
    test = _outside_annex if is_c else _outside_xid
    by_clang = any(test(part) is not None for part in text.split())  # It takes any Unicode space for a space.
    return tuple(name for name, rejects in ((GCC, by_gcc), (CLANG, by_clang)) if rejects)


def _joined(source: CppSource, word: bytes, after: bytes) -> Stray | None:
    if source.has_bom or not after or after[0] in _LEFT_TO_HAZARDS:
        return None
    if after[:1].isspace() and not re.match(_NAME_BYTE, after[1:]):
        return None  # Losing a blank does no harm, unless that joins two words.
    pages = tuple(page for page in source.pages if ends_in_lead(word, page))
    return Stray(0, len(word), JOINED, pages, (MSVC,)) if pages else None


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
            self._known[key] = _judge_word(self._source, *key)
        return self._known[key]


def _word_pattern(leads: bytes) -> re.Pattern[bytes]:
    """A word with a non-ASCII byte in it, and the two bytes after it."""
    pair = rb"[%s][@-~\x80-\xfe]|" % leads if leads else b""
    return re.compile(
        rb"(?s)((?:(?<![\w$])[\w$]+)?(?=[\x80-\xff])(?:%s%s){1,%d})(?=(.{0,2}))" % (pair, _NAME_BYTE, _MAX_WORD)
    )
