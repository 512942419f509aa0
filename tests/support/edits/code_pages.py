"""Reads and writes text as Windows does in a code page, with its best-fit letters."""

import json
import struct
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).resolve().parents[2] / "data" / "edits"
LANGUAGES = {
    874: "th",
    932: "ja",
    936: "zh_CN",
    949: "ko",
    950: "zh_TW",
    1250: "pl cs hu hr sk",
    1251: "ru uk bg",
    1252: "de fr es pt_BR sv it fi",
    1253: "el",
    1254: "tr",
    1255: "he",
    1256: "ar",
    1257: "lt",
    1258: "vi",
}
PAGE_OF = {language: page for page, languages in LANGUAGES.items() for language in languages.split()}
DOUBLE_BYTE = (932, 936, 949, 950)


class CodePage(NamedTuple):
    reads: dict  # From one or two bytes to a character.
    writes: dict  # From a character to bytes, best fits included.
    unreadable: str  # What bad bytes are read as.

    def decode(self, data):
        """A lead byte takes the next one with it, even where the two mean nothing."""
        characters, at = [], 0
        while at < len(data):
            code = data[at : at + 1] if data[at : at + 1] in self.reads else data[at : at + 2]
            characters.append(self.reads.get(code, self.unreadable))
            at += len(code)
        return "".join(characters)

    def encode(self, text):
        """A character beyond the BMP is two to Windows."""
        return b"".join(self.writes.get(each, b"??" if each > "\uffff" else b"?") for each in text)


@cache
def from_nls(folder, number):
    """The whole page, from a c_NNNN.nls file such as Wine has."""
    data = Path(folder, f"c_{number}.nls").read_bytes()
    words = struct.unpack(f"<{len(data) // 2}H", data)
    singles = words[0] + 1
    glyphs, wide = singles + 256, singles + words[words[0]]
    offsets = glyphs + (258 if words[glyphs] else 2)
    reads = {}
    for byte in range(256):
        if number in DOUBLE_BYTE and (row := words[offsets + byte]):
            reads |= {bytes([byte, trail]): chr(words[offsets + row + trail]) for trail in range(256)}
        else:
            reads[bytes([byte])] = chr(words[singles + byte])
    codes = words[wide:] if number in DOUBLE_BYTE else data[2 * wide :]
    writes = {chr(point): codes[point].to_bytes(2 if codes[point] > 255 else 1, "big") for point in range(0x10000)}
    return CodePage(reads, writes, chr(words[4]))


@cache
def recorded(number):
    """Python's own table, with Windows' private characters, and the best fits that were recorded for phrases.txt."""
    decode = import_module("encodings." + ("gbk" if number == 936 else f"cp{number}")).getregentry().decode
    singles = {bytes([byte]): decode(bytes([byte]), "ignore")[0] for byte in range(256)}
    if number in DOUBLE_BYTE:
        pairs = [lead + bytes([trail]) for lead, read in singles.items() if not read for trail in range(0x40, 0xFF)]
        readings = singles | {pair: decode(pair, "replace")[0] for pair in pairs}
        reads = {code: read for code, read in readings.items() if len(read) == 1 and read != "\ufffd"}
        reads |= _only_in_windows(number, reads)
    else:
        reads = {code: read or chr(code[0]) for code, read in singles.items()}
    writes = {read: code for code, read in reversed(reads.items())}
    best_fits = json.loads((DATA / "best-fit.json").read_bytes()).get(str(number), {})
    writes |= {wanted: writes[written] for wanted, written in best_fits.items()}
    return CodePage(reads, writes, "・" if number == 932 else "?")


def _only_in_windows(number, known):
    """It numbers the user-defined areas from U+E000, and then whatever else GBK leaves empty."""

    def area(leads, first=0xA1, last=0xFE):
        return [bytes([lead, trail]) for lead in leads for trail in range(first, last + 1) if trail != 0x7F]

    if number == 936:
        codes = area([*range(0xAA, 0xB0), *range(0xF8, 0xFF)]) + area(range(0xA1, 0xA8), 0x40, 0xA0)
        codes += (code for code in area(range(0x81, 0xFF), 0x40) if code not in known)
        singles = {b"\x80": "€", b"\xff": "\uf8f5"}
    elif number == 949:
        codes, singles = area([0xC9, 0xFE]), {b"\x80": "\x80", b"\xff": "\uf8f7"}
    else:
        return {}
    return singles | {code: chr(point) for point, code in enumerate(dict.fromkeys(codes), 0xE000)}
