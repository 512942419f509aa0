"""What editors make of bytes that they cannot read, and of characters that they cannot save."""

import codecs
import re
import unicodedata
from functools import cache
from typing import NamedTuple

DOUBLE_BYTE = ("cp932", "gbk", "cp949", "cp950")
REPLACEMENT = "\ufffd"
REPLACEMENT_BYTES = REPLACEMENT.encode()
# Bytes that are never half of a double-byte character end a word.
WORD = re.compile(rb"[^\0-/:->]+")


class Accident(NamedTuple):
    actual: str  # The encoding that the text was in.
    read_as: str
    saved_as: str = "utf-8"  # "ascii" stands for any code page, where nothing is left to tell them apart.


def read(data: bytes, codec: str, as_windows: bool = False) -> str:
    """What an editor shows. Windows reads some codes that other tools do not, and drops the byte after a bad one."""
    if as_windows and codec.startswith("cp12"):
        return codecs.charmap_decode(data, "strict", _characters_of(codec))[0]
    return data.decode(codec, "p4enc-windows-reads" if as_windows and codec in (*DOUBLE_BYTE, "utf-8") else "replace")


def unread(text: str, codec: str) -> bytes | None:
    """The bytes that an editor shows as this text, if there are any."""
    try:
        if codec.startswith("cp12"):
            return codecs.charmap_encode(text, "strict", _encoding_map(_characters_of(codec)))[0]
        return text.encode(codec, "p4enc-windows-wrote" if codec in DOUBLE_BYTE else "strict")
    except UnicodeEncodeError:
        return None


def save(text: str, codec: str, as_windows: bool = False) -> bytes:
    """What an editor writes: "?" for each character that the codec lacks, or on Windows a look-alike if it has one."""
    if as_windows and codec != "utf-8":
        return unread(text.translate(_look_alikes(codec)), codec) or b""
    return text.encode(codec, "replace")


@cache
def _characters_of(codec: str) -> str:
    # Windows reads a byte that the code page lacks as the control with that number.
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in range(256))


@cache
def _known_only_to_windows(codec: str) -> dict[bytes, str]:
    """Chiefly the user-defined areas, which Python's codecs refuse."""
    if codec == "gbk":
        pairs = [bytes([lead, trail]) for lead in (*range(0xA1, 0xB0), 0xD7, *range(0xF8, 0xFF)) for trail in _TRAILS]
        return {b"\x80": "€"} | {pair: pair.decode("gb18030") for pair in pairs}
    if codec == "cp950":
        leads = (*range(0xFA, 0xFF), *range(0x8E, 0xA1), *range(0x81, 0x8E))
        pairs = [bytes([lead, trail]) for lead in leads for trail in _TRAILS if not 0x80 <= trail <= 0xA0]
        return {b"\x80": "\x80"} | {pair: chr(0xE000 + index) for index, pair in enumerate(pairs)}
    return {b"\x80": "\x80"}


_encoding_map = cache(codecs.charmap_build)
_TRAILS = (*range(0x40, 0x7F), *range(0x80, 0xFF))


@cache
def _written_only_by_windows(codec: str) -> dict[str, bytes]:
    return {character: code for code, character in _known_only_to_windows(codec).items()}


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if error.encoding == "utf-8":
        takes_second = pair[0] in b"\xe0\xed\xf0\xf4" and b"\x80" <= pair[1:] < b"\xc0"
        return REPLACEMENT, max(error.end, error.start + 1 + takes_second)
    known = _known_only_to_windows(error.encoding)
    for code in (pair[:1], pair):
        if code in known:
            return known[code], error.start + len(code)
    return "・" if error.encoding == "cp932" else "?", error.start + len(pair.rstrip(b"\r\n"))


def _write_as_windows(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    code = _written_only_by_windows(error.encoding).get(error.object[error.start])
    if code is None:
        raise error
    return code, error.start + 1


codecs.register_error("p4enc-windows-reads", _read_as_windows)
codecs.register_error("p4enc-windows-wrote", _write_as_windows)


class _LookAlikes(dict[int, str]):
    """A table for `str.translate`, after Windows' "best fit": A for Ａ, and c for č."""

    _WITH_NO_DECOMPOSITION = str.maketrans("ŁłĐđı‐−", "LlDdi--")

    def __init__(self, codec: str) -> None:
        self._codec = codec

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if code > 0xFFFF:
            return "??"  # One for each half of the surrogate pair.
        if unread(character, self._codec) is None:
            plain = unicodedata.normalize("NFKD", character.translate(self._WITH_NO_DECOMPOSITION))
            plain = plain.encode("ascii", "ignore").decode()
            character = plain if len(plain) == 1 else "?"
        self[code] = character
        return character


_look_alikes = cache(_LookAlikes)
