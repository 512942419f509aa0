"""Registers Perforce's `eucjp` as a codec: EUC-JP with Windows' symbols, such as U+2460, and its user-defined area."""

import codecs
from encodings import euc_jp

NAME = "euc_jp_ms"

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

    codecs.register_error(f"{NAME}-{errors}", handle)
    return f"{NAME}-{errors}"


class _Decoder(codecs.IncrementalDecoder):
    def __init__(self, errors: str = "strict") -> None:
        self._standard = euc_jp.IncrementalDecoder(_extended(errors))

    def decode(self, input: bytes, final: bool = False) -> str:  # type: ignore[override]
        return self._standard.decode(input, final).translate(_TRANSLATION)


_CODEC = codecs.CodecInfo(
    lambda text, errors="strict": (text.encode("euc_jp", _extended(errors)), len(text)),
    lambda data, errors="strict": (_Decoder(errors).decode(bytes(data), True), len(data)),
    incrementaldecoder=_Decoder,
    name=NAME,
)
codecs.register(lambda name: _CODEC if name == NAME else None)
