"""The codec for each of Perforce's character sets."""

import codecs
import os
from encodings import euc_jp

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
_EUC_JP_PAGE = 20932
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
        return _EUC_JP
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
        import ctypes  # Some builds of Python for Unix lack it.

        kernel = ctypes.CDLL("kernel32")
        page = kernel.GetConsoleCP() or kernel.GetACP()
        return "eucjp" if page == _EUC_JP_PAGE else f"cp{page}"
    codeset = os.environ.get("LANG", "").partition(".")[2].partition("@")[0].lower()
    return _UNIX_CODESETS.get(codeset, "utf8")


# Perforce's `eucjp` is EUC-JP with Windows' symbols, such as U+2460, and its user-defined area.
_EUC_JP = "euc_jp_ms"
_CELLS = range(0xA1, 0xFF)
_USER_DEFINED = [lead + bytes([row, cell]) for lead in (b"", b"\x8f") for row in range(0xF5, 0xFF) for cell in _CELLS]
_EXTRA = {code: chr(0xE000 + index) for index, code in enumerate(_USER_DEFINED)}
for _index, _cell in enumerate(_CELLS):
    _symbol = bytes([0x87, 0x40 + _index + (_index > 62)]).decode("cp932", "ignore")
    if _symbol > "\x7f":
        _EXTRA[bytes([0xAD, _cell])] = _symbol
_AS_ON_WINDOWS = dict(zip("\u301c\u2016\u2212\xa2\xa3\xac", "\uff5e\u2225\uff0d\uffe0\uffe1\uffe2", strict=True))
_TRANSLATION = str.maketrans(_AS_ON_WINDOWS)
_CODES = {character: code for code, character in _EXTRA.items()}
_CODES |= {character: standard.encode("euc_jp") for standard, character in _AS_ON_WINDOWS.items()}


def _extended(errors: str) -> str:
    """The name of an error handler that knows the extra characters, and leaves the rest to `errors`."""

    def handle(error: UnicodeError) -> tuple[str | bytes, int]:
        if isinstance(error, UnicodeDecodeError):
            code = error.object[error.start : error.start + 2 + (error.object[error.start] == 0x8F)]
            if code in _EXTRA:
                return _EXTRA[code], error.start + len(code)
        elif isinstance(error, UnicodeEncodeError) and error.object[error.start] in _CODES:
            return _CODES[error.object[error.start]], error.start + 1
        return codecs.lookup_error(errors)(error)  # type: ignore[arg-type]

    codecs.register_error(f"{_EUC_JP}-{errors}", handle)
    return f"{_EUC_JP}-{errors}"


class _Decoder(codecs.IncrementalDecoder):
    def __init__(self, errors: str = "strict") -> None:
        self._standard = euc_jp.IncrementalDecoder(_extended(errors))

    def decode(self, input: bytes, final: bool = False) -> str:  # type: ignore[override]
        return self._standard.decode(input, final).translate(_TRANSLATION)


_CODEC = codecs.CodecInfo(
    lambda text, errors="strict": (text.encode("euc_jp", _extended(errors)), len(text)),
    lambda data, errors="strict": (_Decoder(errors).decode(bytes(data), True), len(data)),
    incrementaldecoder=_Decoder,
    name=_EUC_JP,
)
codecs.register(lambda name: _CODEC if name == _EUC_JP else None)
