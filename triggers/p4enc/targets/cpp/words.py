"""Judges one word of code that has a non-ASCII byte in it, as each compiler reads it."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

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
from p4enc.text.encodings import is_valid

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
NAME_BYTE = rb"[\w$\x80-\xff]"
_ASCII_PUNCTUATION = re.compile(r"[?@\[-^`{-~]")  # A trail byte that is read alone may be one of these.


def outside_annex(word: str) -> int | None:
    found = _OUTSIDE_ANNEX.search(word)
    return found.start() if found else None


def outside_xid(word: str) -> int | None:
    if word[0].isascii():
        word = "_" + word[1:]
    if word.replace("$", "_").isidentifier():
        return None
    return next(at for at, each in enumerate(word) if each != "$" and not ("_" + each if at else each).isidentifier())


def invisible(word: str) -> int | None:
    found = _INVISIBLE.search(word)
    return found.start() if found else None


def posing_as_ascii(word: str) -> int | None:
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
    tests = [(REJECTED, outside_annex)] if compilers or not is_in_pragma else []
    if not is_in_pragma:
        tests += [(INVISIBLE, invisible), (LOOK_ALIKE, posing_as_ascii)]
        tests += [(REJECTED, outside_xid)] if CLANG in compilers else []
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
    return is_broken or any(outside_annex(part) is not None for part in parts)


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
    by_gcc = outside_annex(text) is not None
    test = outside_annex if is_c else outside_xid
    by_clang = any(test(part) is not None for part in text.split())  # It takes any Unicode space for a space.
    return tuple(name for name, rejects in ((GCC, by_gcc), (CLANG, by_clang)) if rejects)


def _joined(source: CppSource, word: bytes, after: bytes) -> Stray | None:
    if source.has_bom or not after or after[0] in _LEFT_TO_HAZARDS:
        return None
    if after[:1].isspace() and not re.match(NAME_BYTE, after[1:]):
        return None  # Losing a blank does no harm, unless that joins two words.
    pages = tuple(page for page in source.pages if ends_in_lead(word, page))
    return Stray(0, len(word), JOINED, pages, (MSVC,)) if pages else None
