"""Makes the four East Asian codecs follow Windows' tables, from which Python's differ.

After `install`, every `decode` and `encode` in the process does. Python's codec still does the work: a table is
used only around a character that it lacks or maps otherwise.
"""

import codecs
import encodings
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

_LARGER_ON_WINDOWS = ("gbk", "cp949", "cp950")
_HIGH_TRAILS = bytes(range(0xA1, 0xFF))
_GBK_TRAILS = bytes([*range(0x40, 0x7F), *range(0x80, 0xFF)])
_BIG5_TRAILS = bytes(range(0x40, 0x7F)) + _HIGH_TRAILS
# Some characters have two codes: the leads of those that Python writes, then the leads and trails of Windows' choice.
_TWICE_ENCODED = {
    "cp932": (b"\xed\xee", b"\xfa\xfb\xfc", _GBK_TRAILS),
    "cp950": (b"\xa2", b"\xf9", b"\xe9\xea\xeb\xf9"),
}
_TABLE_REACH = 256  # Bytes read by table before Python's codec is tried again.
_INVALID = "\ufffd"


def install() -> None:
    codecs.unregister(encodings.search_function)
    codecs.register(_search)
    # On Windows, Python has fallbacks that would now answer first for the machine's own code page.
    for name in ("_alias_mbcs", "win32_code_page_search_function"):
        if fallback := getattr(encodings, name, None):
            codecs.unregister(fallback)
            codecs.register(fallback)


def _search(name: str) -> codecs.CodecInfo | None:
    stock = encodings.search_function(name)
    if stock is None or stock.name not in ("cp932", *_LARGER_ON_WINDOWS):
        return stock
    codec, decode, new_decoder = stock.name, stock.decode, stock.incrementaldecoder
    if codec in _LARGER_ON_WINDOWS:
        decode, new_decoder = partial(_decode, codec), partial(_new_decoder, codec)
    return codecs.CodecInfo(
        partial(_encode, codec),
        decode,
        stock.streamreader,
        stock.streamwriter,
        stock.incrementalencoder,
        new_decoder,
        name=codec,
    )


@cache
def _stock(codec: str) -> Any:
    return encodings.search_function(codec)


def _decode(codec: str, data: Any, errors: str = "strict") -> tuple[str, int]:
    text, length = _stock(codec).decode(data, _error_handler(codec, errors))
    if codec == "cp950":
        misplaced, private = _misplaced_in_big5()
        text = text.translate(private) if misplaced.search(text) else text
    return text, length


def _new_decoder(codec: str, errors: str = "strict") -> Any:
    return _stock(codec).incrementaldecoder(_error_handler(codec, errors))


def _encode(codec: str, text: str, errors: str = "strict") -> tuple[bytes, int]:
    """Never writes a look-alike, as Python does for the cent sign or the wave dash."""
    try:
        data = _stock(codec).encode(text)[0]
    except UnicodeEncodeError as error:
        if errors == "strict" and not _may_be_windows_only(text[error.start]):
            _encode(codec, text[: error.start])  # It may fail sooner, on a look-alike.
            raise
    else:
        has_second_choice = codec in _TWICE_ENCODED and any(map(data.__contains__, _TWICE_ENCODED[codec][0]))
        if not has_second_choice and data.decode(codec) == text:
            return data, len(text)
    try:
        return text.translate(_encoding_table(codec, errors)).encode("latin-1"), len(text)
    except UnicodeEncodeError as error:
        at = text.index(error.object)
        raise UnicodeEncodeError(codec, text, at, at + 1, "not in this code page") from None


class _FilledOnUse(dict[Any, str]):
    """Works out each entry when it is first asked for."""

    def __init__(self, work_out: Callable[[Any], str]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Any) -> str:
        value = self[key] = self._work_out(key)
        return value


@cache
def _error_handler(codec: str, errors: str) -> str:
    is_lenient = errors in ("ignore", "replace", "surrogateescape", "backslashreplace")
    table = _FilledOnUse(partial(_decode_character, codec, errors if is_lenient else "replace"))
    split = re.compile(rb"(?s)[\x81-\xfe].|.").findall

    def read_by_table(error: UnicodeError) -> tuple[str | bytes, int]:
        assert isinstance(error, UnicodeDecodeError)
        data, start = error.object, error.start
        if not is_lenient and _INVALID in table[split(data, start, start + 2)[0]]:
            return codecs.lookup_error(errors)(error)
        characters = split(data, start, start + _TABLE_REACH)
        if start + _TABLE_REACH < len(data):
            characters.pop()  # It may be cut in half.
        text = "".join(map(table.__getitem__, characters))
        if not is_lenient and _INVALID in text:
            text = text[: text.index(_INVALID)]
            del characters[len(text) :]
        return text, start + len(b"".join(characters))

    name = f"p4enc {codec} {errors}"
    codecs.register_error(name, read_by_table)
    return name


def _decode_character(codec: str, errors: str, code: bytes) -> str:
    try:
        return str(_stock(codec).decode(code)[0])
    except UnicodeDecodeError:
        return _windows_only(codec).get(code) or code.decode("ascii", errors)


@cache
def _encoding_table(codec: str, errors: str) -> _FilledOnUse:
    """From a code point to its bytes, spelled in Latin-1."""
    python_leads = _TWICE_ENCODED[codec][0] if codec in _TWICE_ENCODED else b""

    def encode_character(code_point: int) -> str:
        character = chr(code_point)
        code = _windows_only_codes(codec).get(character) if _may_be_windows_only(character) else None
        code = code or _stock(codec).encode(character, "ignore")[0]
        if code.decode(codec) != character:
            code = character.encode("ascii", errors)
        elif code[0] in python_leads:
            code = _preferred_codes(codec).get(character, code)
        return code.decode("latin-1")

    return _FilledOnUse(encode_character)


def _may_be_windows_only(character: str) -> bool:
    return character in "\x80\u20ac" or "\ue000" <= character <= "\uf8ff"


@cache
def _preferred_codes(codec: str) -> dict[str, bytes]:
    return {code.decode(codec, "replace"): code for code in _codes(*_TWICE_ENCODED[codec][1:])}


@cache
def _windows_only_codes(codec: str) -> dict[str, bytes]:
    return {character: code for code, character in _windows_only(codec).items()}


@cache
def _windows_only(codec: str) -> dict[bytes, str]:
    """Byte 80, and the codes left for users to define, which Windows numbers from U+E000 in this order."""
    if codec == "gbk":
        codes = [
            *_codes(bytes([*range(0xAA, 0xB0), *range(0xF8, 0xFF)]), _HIGH_TRAILS),
            *_codes(bytes(range(0xA1, 0xA8)), _GBK_TRAILS[:96]),
        ]
        areas = set(codes)
        gaps = _codes(bytes([*range(0xA2, 0xAA), 0xD7, 0xFE]), _GBK_TRAILS)
        codes += [code for code in gaps if code not in areas and _INVALID in _stock(codec).decode(code, "replace")[0]]
    elif codec == "cp949":
        codes = list(_codes(b"\xc9\xfe", _HIGH_TRAILS))
    elif codec == "cp950":
        codes = [
            *_codes(bytes([*range(0xFA, 0xFF), *range(0x8E, 0xA1), *range(0x81, 0x8E)]), _BIG5_TRAILS),
            *_codes(b"\xc6", _HIGH_TRAILS),
            *_codes(b"\xc7\xc8", _BIG5_TRAILS),
        ]
    else:
        return {}
    return {code: chr(0xE000 + index) for index, code in enumerate(codes)} | {
        b"\x80": "\u20ac" if codec == "gbk" else "\x80"
    }


@cache
def _misplaced_in_big5() -> tuple[re.Pattern[str], dict[int, str]]:
    """Python has kana and Cyrillic in two rows that Windows leaves for users to define."""
    codes = {code: to for code, to in _windows_only("cp950").items() if code[0] in b"\xc6\xc7"}
    read = {_stock("cp950").decode(code, "replace")[0]: to for code, to in codes.items()}
    private = {ord(character): to for character, to in read.items() if _INVALID not in character}
    return re.compile(f"[{''.join(map(chr, private))}]"), private


def _codes(leads: bytes, trails: bytes) -> Iterator[bytes]:
    return (bytes([lead, trail]) for lead in leads for trail in trails)
