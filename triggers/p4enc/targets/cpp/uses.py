"""Learns what a program does with a literal, and so which escapes would keep its value.

There is no preprocessor here. A macro that the file does not define is known by its name alone.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from p4enc.syntax.c_lexer import CHARACTER, PROSE_DIRECTIVES, Token
from p4enc.syntax.c_outline import Code, Outline, Place
from p4enc.targets.cpp.literals import JOINED_TO_WIDE, NARROW, width_of

BYTES, CHARACTERS = "bytes", "characters"
MESSAGE = "message"  # Only the compiler shows it. From C++26 it may not have a \x.
NAME = "name"  # Of a file, say, or code for an assembler. Escapes do not work.

_MOST_USES = 200  # Followed from one literal, through the macros that hold it.
_SURROUNDINGS = "the code around it"
_TEXT_MACRO = re.compile(rb"_{0,2}TEXT|__?T|wxT")
_TAKES_NAME = re.compile(
    rb"_Pragma|__pragma|(?:__)?(?:asm|volatile)(?:__)?|goto|__has_include|__has_embed|extern|import"
)
_LOOKS_LIKE_MACRO = re.compile(rb"[A-Z][A-Z0-9_$]*|_[\w$]*|wx[A-Z][A-Z0-9_]*|Q\w*Literal")
# The standard's, gettext's and those of the usual test frameworks. None makes a literal wide.
_KEEPS_NARROW = re.compile(
    rb"(?:PRI|SCN)[diouxX]\w+|__(?:FILE|LINE|DATE|TIME|func|FUNCTION|VA_ARGS|VA_OPT)__|NULL|N_|FMT_(?:STRING|COMPILE)"
    rb"|(?:EXPECT|ASSERT)_(?:EQ|NE|[LG][TE]|STR(?:CASE)?(?:EQ|NE)|THAT)|(?:BOOST_)?(?:CHECK|REQUIRE)_(?:EQ|EQUAL|NE)"
    rb"|TEST_CASE|SECTION|SUBCASE|_v?(?:sn|sc)printf(?:_s)?|_str(?:n?icmp|dup)|_mbs\w+"
)
_NAMED_FOR_QUOTING = re.compile(rb"(?i:\w*stringi[fzs]\w*)|_*(?:\w+_)?(?:X?STR|TO_?STR(?:ING)?|QUOTE|[GH]LSL)_*")
_QUOTES = re.compile(rb"(?<!#)#(?!#)")
_PREFIX = rb"(?<![\w$])(u8|[LuU])"
_MAY_WIDEN = re.compile(rb'##(?!\s*__VA_ARGS__)|%s"' % _PREFIX)
_PREFIX_AFTER, _PREFIX_BEFORE = re.compile(rb'\s*%s"' % _PREFIX), re.compile(rb"""%s["']""" % _PREFIX)
_WORD = re.compile(rb"[A-Za-z_$][\w$]*")


class Use(NamedTuple):
    kind: str
    widener: str = ""  # What may make a narrow literal wide, in words.
    quoter: str = ""  # The macro that may make a string of its spelling, escapes and all.
    opener: str = ""  # What makes a further part of a wide literal wide: `L`, say, or `) TEXT(`.
    lacks_opener: bool = False


class Uses:
    def __init__(self, text: bytes, is_header: bool) -> None:
        self._text, self._is_header = text, is_header
        self._outline = Outline(text)
        self._quoting: dict[bytes, bool] = {}
        self._widening: dict[bytes, bool] = {}

    def of(self, token: Token) -> Use:
        code, start, _ = own = self._outline.place_of(token.start, token.end)
        place = own if token.kind == CHARACTER else Place(code, *code.strings_around(start))
        if kind := _kind_if_no_value(place):
            return Use(kind)
        places, width = list(self._with_uses(place)), width_of(self._text, token.start, token.end)
        calls = (call for each in places for call in each.code.calls_around(each.start))
        quoter = next(filter(self._quotes, calls), b"").decode()
        prefix = _PREFIX_BEFORE.search(code.text, max(0, place.start - 2), place.start + 1)
        prefix, call = prefix or _PREFIX_AFTER.match(code.text, place.end), next(code.calls_around(start), b"")
        if width != NARROW and (prefix or (_TEXT_MACRO.fullmatch(call) and self._may_widen(call))):
            opener = prefix[1] if prefix else b") %s(" % call
            return Use(CHARACTERS, "", quoter, opener.decode(), lacks_opener=width == JOINED_TO_WIDE)
        if width != NARROW or prefix or len(places) > _MOST_USES:
            return Use(BYTES, _SURROUNDINGS, quoter)  # An #if may stand between it and a wide string, say.
        return Use(BYTES, next(filter(None, map(self._widener, places)), ""), quoter)

    def _with_uses(self, place: Place) -> Iterator[Place]:
        """A macro carries its literal to wherever it is used."""
        waiting, seen = [place], set[bytes]()
        for _ in range(_MOST_USES + 1):
            if not waiting:
                return
            yield (place := waiting.pop())
            if _is_bare_in_macro(place) and place.code.macro not in seen:
                seen.add(place.code.macro)
                waiting += map(_with_strings_beside, self._outline.uses_of(place.code.macro)[: _MOST_USES + 1])

    def _widener(self, place: Place) -> str:
        """A macro can paste L before its argument, or join a wide string to it, or itself be a wide string."""
        code, start, end = place
        if _is_bare_in_macro(place) and self._is_header:
            return f"every use of {code.macro.decode()}"
        (before, at), after = code.before(start), code.after(end)
        if not {before, after}.isdisjoint((b"#", b"L", b"u", b"U", b"u8")):
            return _SURROUNDINGS
        before = next(code.calls_around(at), b"") if before == b")" else before
        names = [before] if _WORD.fullmatch(before) else []
        if names or before in (b"(", b","):
            names += islice(code.calls_around(start), 1)
        if code.text[end : end + 1].isspace():  # With no blank it is a suffix.
            names.append(after)
        return next((f"the macro {name.decode()}" for name in names if self._may_widen(name)), "")

    def _may_widen(self, name: bytes) -> bool:
        if name not in self._outline.macros:
            return bool(_LOOKS_LIKE_MACRO.fullmatch(name)) and not _KEEPS_NARROW.fullmatch(name)
        if name not in self._widening:
            bodies = list(self._bodies_behind(name))
            names = (word for body in bodies for word in _WORD.findall(body.text) if word not in self._outline.macros)
            self._widening[name] = (
                len(bodies) > _MOST_USES
                or any(_MAY_WIDEN.search(body.text) for body in bodies)
                or any(map(self._may_widen, names))
            )
        return self._widening[name]

    def _quotes(self, name: bytes) -> bool:
        if name not in self._outline.macros:
            return bool(_NAMED_FOR_QUOTING.fullmatch(name))
        if name not in self._quoting:
            self._quoting[name] = any(_QUOTES.search(body.text) for body in self._bodies_behind(name))
        return self._quoting[name]

    def _bodies_behind(self, name: bytes) -> Iterator[Code]:
        """Its definitions, and those of the macros that they use."""
        waiting, seen = list(self._outline.macros[name]), {name}
        for _ in range(_MOST_USES + 1):
            if not waiting:
                return
            yield (body := waiting.pop())
            for word in _WORD.findall(body.text):
                waiting += self._outline.macros.get(word, []) if word not in seen else []
                seen.add(word)


def _is_bare_in_macro(place: Place) -> bool:
    return bool(place.code.macro) and next(place.code.calls_around(place.start), None) is None


def _with_strings_beside(place: Place) -> Place:
    code, start, end = place
    before, at = code.before(start)
    start = code.strings_around(at)[0] if before == b'"' else start
    end = code.strings_around(code.text.index(b'"', end))[1] if code.after(end) == b'"' else end
    return Place(code, start, end)


def _kind_if_no_value(place: Place) -> str | None:
    code, start, end = place
    if code.directive in (*PROSE_DIRECTIVES, b"#pragma message"):
        return MESSAGE
    calls, before = list(code.calls_around(start)), code.before(start)[0]
    if code.directive not in (b"", b"#define", b"#if", b"#elif") or any(map(_TAKES_NAME.fullmatch, [before, *calls])):
        return NAME
    call = calls[0] if calls else b""
    is_last = code.after(end) == b")" and re.fullmatch(rb",|u8|[LuU]", before)
    is_message = call in (b"deprecated", b"nodiscard") or (call in (b"static_assert", b"_Static_assert") and is_last)
    return MESSAGE if is_message else None
