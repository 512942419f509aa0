"""Text that a file spells in ASCII, as `\\u653b`, `\\xE9`, `&#233;` or `&eacute;`."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache

_HEX = "[0-9A-Fa-f]"
# A doubled backslash is matched so that its second half starts nothing.
_EVERYWHERE = (
    rf"\\(?:\\|u{_HEX}{{4}}(?:\\u{_HEX}{{4}})*|U00{_HEX}{{6}}|u\{{{_HEX}{{1,6}}\}})"
    rf"|&(?:#[0-9]{{1,7}}|#[xX]{_HEX}{{1,6}}|[A-Za-z][A-Za-z0-9]{{1,7}});"
)
_BY_NUMBER = rf"|\\x{_HEX}{{2}}"
_YAML_NAMES = {"\\_": "\xa0", "\\N": "\x85", "\\L": "\u2028", "\\P": "\u2029", "\\ ": " "}
_BACKSLASH_START = re.compile(rb"\\(?:[uU][0-9A-Fa-f{]|x[89A-Fa-f]|[_NLP])")
# Not those of markup, which are many. C++ has `&name;` too, so the others are looked up.
_REFERENCE = re.compile(rb"&(?!lt;|gt;|amp;|quot;)(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,7});")


class Dialect(Enum):
    """Which escapes a kind of file has. One that only wraps a long string stands for no text."""

    PROGRAM = _EVERYWHERE  # Its \x is a byte, in an encoding that the file does not name.
    DATA = _EVERYWHERE + _BY_NUMBER
    YAML = _EVERYWHERE + _BY_NUMBER + r"|\\[_NLP ]|\\\r?\n[ \t]*"
    PO = _EVERYWHERE + r'|"\r?\n"'


def may_have_escapes(data: bytes) -> bool:
    """False only if no dialect reads a character beyond ASCII from it."""
    if b"\\" in data and _BACKSLASH_START.search(data):
        return True
    return b"&" in data and any(map(_is_beyond_ascii, (found[0] for found in _REFERENCE.finditer(data))))


@lru_cache(1000)
def _is_beyond_ascii(reference: bytes) -> bool:
    return not _meaning(reference.decode()).isascii()


def unescaped(text: str, dialect: Dialect) -> str:
    may_have_any = "\\" in text or "&" in text or "\n" in text  # Many times quicker than the pattern.
    return re.sub(dialect.value, lambda escape: _meaning(escape[0]), text) if may_have_any else text


def escapes_in(text: str, dialect: Dialect) -> Iterator[tuple[int, int, str]]:
    """The start, end and meaning of each. A surrogate pair is one."""
    for escape in re.finditer(dialect.value, text):
        spelling, start = escape[0], escape.start()
        if (meaning := _meaning(spelling)) == spelling:
            continue
        if len(meaning) > 1 and spelling.startswith("\\u"):
            for character in meaning:
                end = start + (12 if character > "\uffff" else 6)
                yield start, end, character
                start = end
        else:
            yield start, escape.end(), meaning


def escaped_like(examples: str, character: str, has_long_escapes: bool) -> str:
    """In the style of these escapes. `has_long_escapes` is for a language that takes no surrogate pairs."""
    code, case = ord(character), "X" if re.search(r"[\dxu][A-F]", examples) else "x"
    if not re.search(r"\\[uUx]", examples):
        from html.entities import codepoint2name

        if re.search("&[A-Za-z]+(?<!amp|&lt|&gt)(?<!quot|apos);", examples) and code in codepoint2name:
            return f"&{codepoint2name[code]};"
        return f"&#x{code:{case}};" if "&#x" in examples else f"&#{code};"
    if "\\u{" in examples:
        return f"\\u{{{code:{case}}}}"
    if "\\x" in examples and code <= 0xFF:
        return f"\\x{code:02{case}}"
    if code > 0xFFFF and has_long_escapes:
        return f"\\U{code:08{case}}"
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{int(unit, 16):04{case}}" for unit in units)


def _meaning(escape: str) -> str:
    """One that means nothing stands for itself. A line end reads as a space, so that lines keep their numbers."""
    if "\n" in escape:
        return ""
    if escape[0] == "&":
        from html import unescape

        is_numbered = escape[1] == "#"
        meaning = _numbered(escape[2:-1].lower(), escape) if is_numbered else unescape(escape)
        meaning = meaning if len(meaning) == 1 else escape
    elif escape[1] == "u" and escape[2] != "{":
        meaning = bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
        if "\ufffd" in meaning and "fffd" not in escape.lower():
            return escape  # Half of a surrogate pair, as in a program's ranges.
    elif escape[1] in "uUx":
        meaning = _numbered("x" + escape[2:].strip("{}"), escape)
    else:
        meaning = _YAML_NAMES.get(escape, escape)
    return meaning.replace("\n", " ").replace("\r", " ")


def _numbered(digits: str, escape: str) -> str:
    number = int(digits[1:], 16) if digits[0] == "x" else int(digits)
    return escape if number > 0x10FFFF or 0xD800 <= number <= 0xDFFF else chr(number)
