"""Encodings by name, and facts about them."""

import codecs
from functools import cache

from p4enc.text import windows_codecs

windows_codecs.install()

UTF8_BOM = codecs.BOM_UTF8
PLAIN_ASCII = bytes([9, 10, 13, *range(32, 127)])
SIGN_EXTENDED = "sign-extended"  # Not a codec: a signed char, cast to a wide one, makes U+FF80 of the byte 80.

# People name the standard and save with Windows' larger version of it.
_AS_WINDOWS_SAVES_IT = {
    "shift_jis": "cp932",
    "gb2312": "gbk",
    "big5": "cp950",
    "euc_kr": "cp949",
    "utf-8-sig": "utf-8",
}
_LABELS = {"cp932": "Shift-JIS", "cp950": "Big5", "cp1252": "Windows-1252", "iso8859-1": "ISO 8859-1"}
_LABELS |= {SIGN_EXTENDED: "one wide character for each byte"}
_ASCII_PROBE = "A +AGE- ~{ \\u0041 \x1b$B"

ASCII_BYTES = bytes(range(128))
SHIFT_JIS_LEADS = bytes([*range(0x81, 0xA0), *range(0xE0, 0xFD)])
FULL_RANGE_LEADS = bytes(range(0x81, 0xFF))
# The encodings in which an ASCII byte can be the second half of a character, and the bytes that can be the first.
LEADS_BY_CODEC = {
    **dict.fromkeys(("cp932", "shift_jis_2004", "shift_jisx0213"), SHIFT_JIS_LEADS),
    **dict.fromkeys(("gbk", "gb18030", "cp949", "cp950", "big5hkscs", "johab"), FULL_RANGE_LEADS),
}


def codec_named(name: str) -> str | None:
    """Python's own name for an encoding, or None if it is not one that files are saved in."""
    try:
        codec = codecs.lookup(name).name
        codec = _AS_WINDOWS_SAVES_IT.get(codec, codec)
        # Escapes and shift states make ASCII bytes mean something else; no compiler or engine reads them.
        if is_wide(codec) or "shift_jis" in codec or _ASCII_PROBE.encode().decode(codec, "replace") == _ASCII_PROBE:
            return codec
    except (LookupError, ValueError):
        pass
    return None


def is_wide(codec: str) -> bool:
    return codec.startswith(("utf-16", "utf-32"))


def if_code_page(codec: str | None) -> str | None:
    """ASCII counts as one."""
    return None if codec is None or codec.startswith("utf-") else codec


def label(codec: str) -> str:
    return _LABELS.get(codec) or codec.upper().replace("_", "-").replace("-LE", "LE").replace("-BE", "BE")


def first_invalid(data: bytes, codec: str) -> int | None:
    try:
        data.decode(codec)
    except UnicodeDecodeError as error:
        return error.start
    return None


def is_valid(data: bytes, codec: str) -> bool:
    return first_invalid(data, codec) is None


def count_high_bytes(data: bytes) -> int:
    return len(data.translate(None, ASCII_BYTES))


@cache
def reads_in_pairs(codec: str) -> bool:
    """Whether it takes two bytes for a character, as the East Asian code pages do."""
    return len(b"\xe0\xe0".decode(codec, "replace")) == 1


def is_plain(data: bytes) -> bool:
    """Printable ASCII, tabs and line ends: what nearly every file is, and nearly no rule objects to."""
    return data.isascii() and not data.translate(None, PLAIN_ASCII)
