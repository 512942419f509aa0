"""Perforce's names for character sets, and how this machine spells names."""

import os

from p4enc.model.errors import CouldNotCheck
from p4enc.text.encodings import codec_named, is_wide

# Python knows the others by Perforce's names. Without a BOM, Perforce takes the machine's byte order.
_CODECS = {
    "utf8unchecked": "utf-8",
    "utf16": "utf-16-le",
    "utf16le": "utf-16-le",
    "utf16be": "utf-16-be",
    "utf32": "utf-32-le",
    "utf32le": "utf-32-le",
    "utf32be": "utf-32-be",
    "shiftjis": "cp932",
    "winansi": "cp1252",
    "winoem": "cp437",
    "macosroman": "mac-roman",
}
# The client knows only these in LANG, and takes any other for UTF-8.
_UNIX_CODESETS = {
    **{f"iso8859-{part}": f"iso8859-{part}" for part in (1, 2, 5, 7, 15)},
    "jisx0201.1976-0": "shiftjis",
    "jisx0208.1983-0": "shiftjis",
    "euc-jp": "eucjp",
    "gb2312.1980-0": "cp936",
    "gb18030": "cp936",
    "ksc5601.1987-0": "cp949",
}


def codec_of(charset: str) -> str:
    """The codec for a value of P4CHARSET. On a unicode server, unset means auto."""
    name = _automatic() if charset in ("", "auto", "none") else charset.removesuffix("-bom").removesuffix("-nobom")
    if name == "eucjp":
        from p4enc.perforce.euc_jp_ms import NAME  # It builds its tables as it loads.

        return NAME
    codec = codec_named(_CODECS.get(name, name))
    if codec is None:
        raise CouldNotCheck(f"p4enc cannot read unicode files in P4CHARSET={charset}")
    return codec


def codec_of_names(charset: str, command_charset: str | None) -> str:
    """What the p4 program takes file, user and workspace names to be in, on a unicode server."""
    codec = codec_of(command_charset or charset)
    return "utf-8" if is_wide(codec) else codec


def _automatic() -> str:
    """As the p4 program chooses: by the console's code page on Windows, and by LANG elsewhere."""
    if os.name == "nt":
        import ctypes

        kernel = ctypes.CDLL("kernel32")
        page = kernel.GetConsoleCP() or kernel.GetACP()
        return "eucjp" if page == 20932 else f"cp{page}"
    codeset = os.environ.get("LANG", "").partition(".")[2].partition("@")[0].lower()
    return _UNIX_CODESETS.get(codeset, "utf8")


def native_bytes(name: str) -> bytes:
    """As a client sends it to a server that is not unicode-mode: on Windows, in the ANSI code page."""
    return name.encode("mbcs", "replace") if os.name == "nt" else os.fsencode(name)


def native_text(name: bytes) -> str:
    return name.decode("mbcs", "replace") if os.name == "nt" else os.fsdecode(name)
