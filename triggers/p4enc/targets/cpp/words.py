"""Judges one word of code that has a non-ASCII byte in it, as each compiler reads it."""

import re
from functools import cache
from typing import NamedTuple

from p4enc.targets.cpp import names
from p4enc.targets.cpp.code_pages import CLANG, CODEC_BY_PAGE, GCC, LEADS_BY_PAGE, MSVC, UTF8, has_bytewise_page
from p4enc.targets.cpp.source import CppSource
from p4enc.text.encodings import is_valid
from p4enc.text.lazy_pattern import lazy_pattern

REJECTED = "rejected"  # No name may have this character.
MISREAD = "misread"  # The name is sound, but the compiler reads other characters, which no name may have.
JOINED = "joined"  # The name's last byte hides the byte after it.
INVISIBLE, LOOK_ALIKE = "invisible", "look-alike"

_LEFT_TO_HAZARDS = b"\n\"'*\\%"
NAME_BYTE = rb"[\w$\x80-\xff]"
_ASCII_PUNCTUATION = lazy_pattern(r"[?@\[-^`{-~]")  # A trail byte that is read alone may be one of these.


class Stray(NamedTuple):
    offset: int
    length: int  # Of the character at fault; or of the word, where it is misread or joined.
    effect: str
    pages: tuple[int, ...] = ()  # MSVC's.
    compilers: tuple[str, ...] = ()
    is_in_pragma: bool = False


def judge_word(source: CppSource, word: bytes, after: bytes, is_in_pragma: bool) -> Stray | None:
    """`after` is the next two bytes. The offset is within the word."""
    return _in_itself(source, word, is_in_pragma) or (None if is_in_pragma else _joined(source, word, after))


def _in_itself(source: CppSource, word: bytes, is_in_pragma: bool) -> Stray | None:
    pages, compilers = _who_rejects(source, word, is_in_pragma)
    misread = Stray(0, len(word), MISREAD, pages, compilers, is_in_pragma) if compilers else None
    codec = source.codec
    if codec is None or not is_valid(word, codec):
        return misread
    meant = word.decode(codec)
    tests = [(REJECTED, names.outside_annex)] if compilers or not is_in_pragma else []
    if not is_in_pragma:
        tests += [(INVISIBLE, names.invisible), (LOOK_ALIKE, names.posing_as_ascii)]
        tests += [(REJECTED, names.outside_xid)] if CLANG in compilers else []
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
    pages = tuple(page for page in source.pages if _msvc_rejects(word, UTF8 if source.has_bom else page, is_in_pragma))
    # gcc and clang ignore a pragma that they do not know, though gcc 12 lexes it in C++.
    others = _others_that_reject(word, source.is_c) if has_bytewise_page(source.pages) and not is_in_pragma else ()
    return pages, (MSVC,) * bool(pages) + others


def _msvc_rejects(word: bytes, page: int, is_in_pragma: bool) -> bool:
    if page in LEADS_BY_PAGE:
        text = _read_in_pairs(word, page)
    elif is_valid(word, CODEC_BY_PAGE[page]):
        text = word.decode(CODEC_BY_PAGE[page])
    else:
        return True
    parts = _ASCII_PUNCTUATION.split(text)
    is_broken = bool(re.search(r"[@`]|\\.", text)) if is_in_pragma else len(parts) > 1
    return is_broken or any(names.outside_annex(part) is not None for part in parts)


def _read_in_pairs(word: bytes, page: int) -> str:
    read, is_ascii_so_far = [], True
    for code in _code_pattern(page).findall(word):
        character = _character_for(code, page) or "?" * is_ascii_so_far
        if not character:
            continue  # Once a name has had a non-ASCII character, MSVC drops a pair that the page lacks.
        read.append(character)
        is_ascii_so_far = character.isascii() and (is_ascii_so_far or bool(_ASCII_PUNCTUATION.match(character)))
    return "".join(read)


@cache
def _code_pattern(page: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?s)[%s].?|." % re.escape(LEADS_BY_PAGE[page]))


@cache
def _character_for(code: bytes, page: int) -> str | None:
    if is_valid(code, CODEC_BY_PAGE[page]):
        return code.decode(CODEC_BY_PAGE[page])
    return "\uf8ff" if code == b"\xff" else "\u30fb" if page == 932 else None


def _others_that_reject(word: bytes, is_c: bool) -> tuple[str, ...]:
    if not is_valid(word, "utf-8"):
        return GCC, CLANG
    text = word.decode()
    by_gcc = names.outside_annex(text) is not None
    test = names.outside_annex if is_c else names.outside_xid
    by_clang = any(test(part) is not None for part in text.split())  # It takes any Unicode space for a space.
    return (GCC,) * by_gcc + (CLANG,) * by_clang


def _joined(source: CppSource, word: bytes, after: bytes) -> Stray | None:
    if source.has_bom or not after or after[0] in _LEFT_TO_HAZARDS:
        return None
    if after[:1].isspace() and not re.match(NAME_BYTE, after[1:]):
        return None  # Losing a blank does no harm, unless that joins two words.
    pages = tuple(page for page in source.pages if (len(word) - len(word.rstrip(LEADS_BY_PAGE.get(page, b"")))) % 2)
    return Stray(0, len(word), JOINED, pages, (MSVC,)) if pages else None
