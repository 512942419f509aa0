"""The table of misreadings, and what an editor shows after one."""

import codecs
import re
from functools import cache
from typing import NamedTuple

from p4enc.text.encodings import SIGN_EXTENDED  # Importing it gives the double-byte codecs Windows' tables.

DOUBLE_BYTE = ("cp932", "gbk", "cp949", "cp950")
BYTES_OF_A_WORD = re.compile(r"[^\0-/:->]+")  # With the signs that can be half of a double-byte character.
MOST_TIMES = 4  # A script that misreads a file does so on each run.
REPLACEMENT = "\ufffd"
REPLACEMENT_BYTES = REPLACEMENT.encode()

_OTHER_SCRIPTS = (*DOUBLE_BYTE, "euc_jp", "cp1251", "koi8-r", "cp1253", "cp1255", "cp1256")
# Each encoding that tools wrongly read text in. With an earlier revision to prove it, any text may have met any.
# Listed for each is what the text may have been in where the file alone can show it, with that accident's surprise.
MISREADINGS: dict[str, dict[str, int]] = {
    "utf-8": {},
    "cp1252": {"utf-8": -4} | dict.fromkeys(_OTHER_SCRIPTS, 14),
    "iso8859-1": {"utf-8": -4} | dict.fromkeys(_OTHER_SCRIPTS, 14),
    "mac-roman": {"utf-8": -2} | dict.fromkeys(_OTHER_SCRIPTS, 16) | dict.fromkeys(("cp1252", "cp1250", "cp1254"), 10),
    **{page: {"utf-8": 4} | {actual: 18 for actual in DOUBLE_BYTE if actual != page} for page in DOUBLE_BYTE},
    "iso8859-15": dict.fromkeys(_OTHER_SCRIPTS, 18),
    **{page: {"utf-8": 0} for page in ("cp1251", "cp1250", "cp437", "cp850", SIGN_EXTENDED)},
    **{page: {} for page in ("cp1254", "cp1257", "cp1253", "cp1255", "cp1256")},
    **{page: {} for page in ("cp874", "cp866", "koi8-r", "iso8859-2", "iso8859-7", "euc_jp", "euc_kr", "gb2312")},
    "ascii": {},
}
_LAST_BYTE = {"gbk": "\uf8f5", "cp949": "\uf8f7", "cp950": "\uf8f8"}  # As Windows reads FF, which leads no pair.
_WIDENED = {byte: 0xFF00 + byte for byte in range(0x80, 0x100)}
_NARROWED = _WIDENED | {wide: byte for byte, wide in _WIDENED.items()}  # Swapped, so that Latin-1's own are refused.


class Accident(NamedTuple):
    actual: str  # The encoding that the text was in.
    read_as: str
    saved_as: str = "utf-8"  # "ascii" stands for any code page, where nothing is left to tell them apart.


def read(data: bytes, codec: str, as_windows: bool = False) -> str:
    """What an editor shows. Windows drops the byte after a bad one, and other tools keep it."""
    if codec == SIGN_EXTENDED:
        return data.decode("latin-1").translate(_WIDENED)
    if as_windows and codec.startswith("cp12"):
        return codecs.charmap_decode(data, "strict", _characters_of(codec))[0]
    return data.decode(codec, "p4enc-windows-reads" if as_windows and codec in (*DOUBLE_BYTE, "utf-8") else "replace")


def unread(text: str, codec: str) -> bytes | None:
    """The bytes that an editor shows as this text, if there are any."""
    try:
        if codec == SIGN_EXTENDED:
            return text.translate(_NARROWED).encode("latin-1")
        if codec.startswith("cp12"):
            return codecs.charmap_encode(text, "strict", _encoding_map(_characters_of(codec)))[0]
        return text.encode(codec)
    except UnicodeEncodeError:
        return None


@cache
def _characters_of(codec: str) -> str:
    # Windows reads a byte that the code page lacks as the control with that number.
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in range(256))


_encoding_map = cache(codecs.charmap_build)


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if error.encoding == "utf-8":
        takes_second = pair[0] in b"\xe0\xed\xf0\xf4" and b"\x80" <= pair[1:] < b"\xc0"
        return REPLACEMENT, max(error.end, error.start + 1 + takes_second)
    if pair[0] == 0xFF:  # Shift-JIS has a character for it, so it is no error there.
        return _LAST_BYTE[error.encoding], error.start + 1
    return "・" if error.encoding == "cp932" else "?", error.start + len(pair.rstrip(b"\r\n"))


codecs.register_error("p4enc-windows-reads", _read_as_windows)
