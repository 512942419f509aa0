"""Spells a literal so that every compiler gives it the value that was meant, with as few escapes as it can."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from p4enc.syntax.c_lexer import CHARACTER, RAW_STRING, SPLICE, Token
from p4enc.targets.cpp.code_pages import CODEC_BY_PAGE, LEADS_BY_PAGE, UTF8_PAGE
from p4enc.targets.cpp.source import CppSource
from p4enc.targets.cpp.uses import BYTES, CHARACTERS, Use
from p4enc.text.encodings import is_valid

_HIGH_BYTE, _HIGH_BYTE_OR_ESCAPE = re.compile(rb"[\x80-\xff]"), re.compile(rb"[\x80-\xff]|\\[\0-\xff]")
_HEX_DIGIT = re.compile(rb"(?:%s)*[0-9A-Fa-f]" % SPLICE.pattern)
_HARMLESS_TRAIL = re.compile(rb"[@-\[\]-~]?")
_SUFFIX = re.compile(rb"[\w$]*")
_LAST_LATIN = "\u024f"  # A word stays readable with an escape for a letter up to here.
_FIRST_NAMEABLE = "\xa0"  # C has no \u for what comes before.
_remembered = lru_cache(1 << 14)  # The East Asian codecs are slow to call, and characters recur.


class Rewrite(NamedTuple):
    start: int
    end: int
    new: str


class Spelling(NamedTuple):
    changes: list[Rewrite]  # In order, and each within a line.
    hides_words: bool


class _Character(NamedTuple):
    start: int
    end: int  # Past the backslash that doubles its 5C, if it has one.
    text: str
    value: bytes


def respell(source: CppSource, token: Token, use: Use, escapes_all: bool, with_comments: bool) -> Spelling | None:
    """None where no escape can keep the value. A comment keeps the words that escapes would hide."""
    runs = _runs(source, token)
    if not runs or (
        use.kind != BYTES and (not source.codec or min(each.text for run in runs for each in run) < _FIRST_NAMEABLE)
    ):
        return None
    if token.kind == CHARACTER and use.kind == BYTES and token.end - token.start > len(b"'a'"):
        return _as_number(token, runs, source.data, with_comments)
    if use.kind == CHARACTERS:
        pieces = [] if source.has_bom else runs
    else:
        pieces = runs if escapes_all else [piece for run in runs for piece in _to_escape(source, run)]
    hides_words = _hides_words(pieces, runs)
    opening = token.start - (token.kind == RAW_STRING)
    changes = [Rewrite(opening, opening, use.opener)] if use.lacks_opener else []
    if token.kind == RAW_STRING:
        changes += (_out_of_raw(source.data, token, piece, use, with_comments) for piece in pieces)
        return Spelling(changes, hides_words)
    for piece in pieces:
        is_before_digit = bool(_HEX_DIGIT.match(source.data, piece[-1].end))
        changes.append(Rewrite(piece[0].start, piece[-1].end, _escapes(piece, use, is_before_digit)))
    if hides_words and with_comments and source.codec:
        end = _SUFFIX.match(source.data, token.end).end()  # type: ignore[union-attr]
        changes.append(Rewrite(end, end, _comment(_words(source.data, runs))))
    return Spelling(changes, hides_words)


def _runs(source: CppSource, token: Token) -> list[list[_Character]] | None:
    """Of characters beyond ASCII. With no known encoding, each byte stands for one."""
    data, codec, is_raw = source.data, source.codec or "latin-1", token.kind == RAW_STRING
    runs, offset = list[list[_Character]](), token.start
    while found := (_HIGH_BYTE if is_raw else _HIGH_BYTE_OR_ESCAPE).search(data, offset, token.end):
        start, offset = found.span()
        if found[0].isascii():
            continue
        text, value = _decoded(data[start : start + 2], codec) or _decoded(data[start : start + 4], codec) or ("", b"")
        if not value or len(found[0]) > 1 or (not source.codec and data.startswith(b"\\", offset)):
            return None  # It is not valid, or follows a backslash, or may end in one.
        offset = start + len(value)
        offset += not is_raw and offset - 1 in source.doubled
        if not runs or runs[-1][-1].end != start:
            runs.append([])
        runs[-1].append(_Character(start, offset, text, value))
    return runs


@_remembered
def _decoded(data: bytes, codec: str) -> tuple[str, bytes] | None:
    """The first character, and its bytes."""
    parts = (data[:length] for length in range(1, len(data) + 1))
    return next(((part.decode(codec), part) for part in parts if is_valid(part, codec)), None)


def _to_escape(source: CppSource, run: list[_Character]) -> Iterator[list[_Character]]:
    """The characters with a 5C; and of the text between them nothing, or its last character, or all."""
    if _survives(source, run):
        return
    escaped: list[_Character] = []
    for has_5c, group in groupby(run, lambda character: b"\\" in character.value):
        part = list(group)
        kept = [] if has_5c else next(each for each in (part, part[:-1], []) if _survives(source, each, part))
        if kept and escaped:
            yield escaped
            escaped = []
        escaped += part[len(kept) :]
    if escaped:
        yield escaped


def _survives(source: CppSource, kept: list[_Character], part: list[_Character] | None = None) -> bool:
    """Whether every compiler keeps these bytes, and sees what follows them. That is an escape if `part` goes on."""
    if not kept:
        return True
    data, end = b"".join(character.value for character in kept), kept[-1].end
    if len(data) != end - kept[0].start:
        return False
    if len(kept) == len(part or kept):
        data += _HARMLESS_TRAIL.match(source.data, end)[0]  # type: ignore[index]
    return all(_comes_back(data, page, source.codec) for page in source.pages)


@_remembered
def _comes_back(data: bytes, page: int, own_codec: str | None) -> bool:
    if page not in LEADS_BY_PAGE and page != UTF8_PAGE:
        return b"\\" not in data
    codec = CODEC_BY_PAGE[page]
    try:
        text = data.decode(codec)
        return "\\" not in text and (codec == own_codec or text.encode(codec) == data)
    except UnicodeError:
        return False


def _escapes(piece: Sequence[_Character], use: Use, is_before_digit: bool = False) -> str:
    if use.kind != BYTES:
        codes = (ord(character) for each in piece for character in each.text)
        return "".join(f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}" for code in codes)
    # A \x would take the digit too. An octal escape ends after three.
    return "".join(f"\\{byte:03o}" if is_before_digit else f"\\x{byte:02X}" for each in piece for byte in each.value)


def _out_of_raw(data: bytes, token: Token, piece: list[_Character], use: Use, with_comments: bool) -> Rewrite:
    """Ends the raw string, adds an ordinary one, and starts the raw string again."""
    delimiter = data[token.start + 1 : data.index(b"(", token.start)].decode()
    start, end, new = piece[0].start, piece[-1].end, f'"{_escapes(piece, use)}"'
    gap = use.opener if use.opener.startswith(")") else f" {use.opener}"
    comment = _comment(_words(data, [piece])) if with_comments and _hides_words([piece], [piece]) else ""
    if start == token.start + len(delimiter) + 2:
        start = token.start - 1
    else:
        new = f'){delimiter}"{gap}{new}'
    if end != token.end - len(delimiter) - 2:
        return Rewrite(start, end, f'{new}{comment}{gap}R"{delimiter}(')
    suffix = _SUFFIX.match(data, token.end)[0]  # type: ignore[index]
    return Rewrite(start, token.end + len(suffix), new + suffix.decode() + comment)


def _as_number(token: Token, runs: list[list[_Character]], data: bytes, with_comments: bool) -> Spelling | None:
    """MSVC puts the escapes of a multi-byte constant in reverse order."""
    first, *others = (character for run in runs for character in run)
    is_alone = not others and (first.start, first.end) == (token.start + 1, token.end - 1)
    # Four bytes would make a number that is no int.
    if not is_alone or len(first.value) > 3 or _SUFFIX.match(data, token.end)[0]:  # type: ignore[index]
        return None
    comment = _comment(first.text) if with_comments else ""
    return Spelling([Rewrite(token.start, token.end, f"(0x{first.value.hex().upper()}{comment})")], hides_words=False)


def _hides_words(pieces: Sequence[Sequence[_Character]], runs: Sequence[Sequence[_Character]]) -> bool:
    """One escape hides nothing, and nor do a few in a long sentence."""
    hidden, total = (
        sum(each.text > _LAST_LATIN and each.text.isalpha() for run in part for each in run) for part in (pieces, runs)
    )
    return hidden > max(1, total // 4)


def _words(data: bytes, runs: Sequence[Sequence[_Character]]) -> str:
    """From the first run to the last."""
    words, end = [], runs[0][0].start
    for run in runs:
        words += [SPLICE.sub(b"", data[end : run[0].start]).decode(), *(character.text for character in run)]
        end = run[-1].end
    return "".join(words)


def _comment(text: str) -> str:
    # A character that cannot be seen, such as one that reorders text, has no place in a comment.
    shown = "".join(character if character.isprintable() else " " for character in text)
    return f" /* {shown.replace('*/', '* /').replace('/*', '/ *')} */"
