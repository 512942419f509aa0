"""Files that are partly UTF-16 and partly 8-bit text, as when one tool appends to what another wrote."""

import codecs
import re
from collections.abc import Iterator

from p4enc.text.encodings import is_valid
from p4enc.text.misread_utf16 import EIGHT_BIT, find_misreading
from p4enc.text.sniffing import count_controls
from p4enc.text.writing import reads_as_writing

EIGHT_BIT_CRLF = "\u0a0d"  # The bytes 0D 0A as one unit. Unicode has no such character.

_LONGEST_LINE = 1 << 16
_RUN_REACH = 600


def eight_bit_runs(stored: bytes) -> Iterator[int]:
    """Where 8-bit lines begin, in the UTF-8 that was made of a UTF-16 file. At most one for each line."""
    # A line feed in the high byte makes a Gurmukhi or Gujarati letter.
    for match in re.finditer(rb"\xe0[\xa8-\xab][^\n]*", stored):
        before = re.search(rb"[\x80-\xff]*", stored[max(0, match.start() - _RUN_REACH) : match.start()][::-1])
        start = match.start() - (before.end() if before else 0)
        start += len(stored[start : start + 3]) - len(stored[start : start + 3].lstrip(bytes(range(0x80, 0xC0))))
        run = stored[start : match.start() + 3].decode("utf-8", "ignore").lstrip("\ufeff")
        if (crlf := match[0].find(EIGHT_BIT_CRLF.encode())) >= 0:
            yield match.start() + crlf
        elif re.match(rb"(?:\xe0[\xa8-\xab].){3}", match[0]):
            continue  # A real word.
        elif len(run) >= 2 and min(run[:-1]) >= "\u0900" and sum(unit >= "\u2020" for unit in run) * 2 >= len(run):
            misreading = find_misreading(run.encode())
            if misreading and misreading.is_certain and misreading.actual in EIGHT_BIT:
                yield start


def first_wide_line(data: bytes) -> int | None:
    """Where UTF-16 lines begin, in 8-bit text whose lone CRs have become LFs."""
    if 0 not in data:
        return None
    found = re.search(rb"\n(?:(?:\xff\xfe)?(?:[\t -~]\0){3}|\xff\xfe[^\n\0]{1,200}\0|(?<=[^\0]\n)\0\n\0)", data)
    if found is None:
        return None
    return data.rfind(b"\n", 0, found.start()) + 1 if found[0] == b"\n\0\n\0" else found.start() + 1


def in_one_width(content: bytes) -> bytes:
    """In the width that the file starts with; unchanged unless it has both, and every piece can be read for certain."""
    pieces = list(_pieces(content))
    if len({is_wide for _, is_wide in pieces}) < 2:
        return content
    if not all(is_wide or _is_eight_bit(piece) for piece, is_wide in pieces):
        return content
    text = "".join(
        piece.decode("utf-16-le" if is_wide else "utf-8").removeprefix("\ufeff") for piece, is_wide in pieces
    )
    if pieces[0][1]:
        return codecs.BOM_UTF16_LE + text.encode("utf-16-le")
    return codecs.BOM_UTF8 * content.startswith(codecs.BOM_UTF8) + text.encode()


def _pieces(content: bytes) -> Iterator[tuple[bytes, bool]]:
    wide_line, start = re.compile(rb"(?:..){0,%d}?(?:\n\0|\Z)" % _LONGEST_LINE, re.DOTALL), 0
    while start < len(content):
        line = wide_line.match(content, start)
        is_wide = line is not None and _is_wide_line(line[0])
        if line and is_wide:
            end = line.end()
        else:
            nul = content.find(b"\0", start)
            end = len(content) if nul < 0 else content.rfind(b"\n", start, nul) + 1 or len(content)
        yield content[start:end], is_wide
        start = end


def _is_wide_line(line: bytes) -> bool:
    text = line.decode("utf-16-le") if 0 in line and is_valid(line, "utf-16-le") else "\0"
    return not re.search("[\0\u0a00-\u0aff]", text) and reads_as_writing(text)


def _is_eight_bit(lines: bytes) -> bool:
    return lines.endswith(b"\n") and is_valid(lines, "utf-8") and not count_controls(lines)
