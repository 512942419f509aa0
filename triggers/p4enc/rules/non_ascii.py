"""A `text` file holds a byte other than printable ASCII, NUL, tab, CR or LF.

### Files
Those of type `text`, with any modifiers. The first such byte on each line is reported.
A UTF-8 BOM counts, except on a path where `missing-bom` asks for one.

### Why it matters
Perforce stores `text` byte for byte and records no encoding. Each editor, compiler and
engine then reads the bytes in its own machine's code page, so the text changes from office
to office, and the next save can destroy it.

### Example
`Copyright (c)` typed with the real sign is A9 in Windows-1252, which Japanese Windows shows
as a half-width katakana.

### How to fix it
Write the character in ASCII; `p4enc fix` does so for curly quotes and dashes in comments.
If the text is meant to be there, save the file as UTF-16 with type `utf16`, or as UTF-8 with
type `utf8` (servers from 2015.2). The `cjk-source` and `ue5` presets turn this rule off for C++.
"""

from collections.abc import Iterator

from p4enc.reading.block import Block, byte_marker
from p4enc.rules import wording
from p4enc.rules.rule import Advice, Check, Rule
from p4enc.text.encodings import PLAIN_ASCII

ASCII_FOR_PUNCTUATION = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2014\u2015", "--"),
    "\u2026": "...",
}
_ASCII_FOR_SIGNS = {"\xa9": "(c)", "\xae": "(R)", "\u2122": "(TM)", "\xa0": "a space", "\u3000": "a space"}
_FORBIDDEN = byte_marker(bytes(range(1, 256)).translate(None, PLAIN_ASCII))


def _find(text: Block) -> Iterator[int]:
    start = text.bom_length if text.traits.settings.is_on("missing-bom") else 0
    return (line.start() for line in text.lines_with(_FORBIDDEN, start))


def _describe(text: Block, offset: int) -> Advice:
    found, character = wording.name_what_is_at(text, offset), text.character_at(offset) or ""
    if text.data[offset] < 0x80:
        return Advice(
            f"control character {found} in a text file; tools drop it, or stop reading at it",
            "delete it, or write it as an escape sequence",
        )
    if offset < text.bom_length:
        return Advice(
            f"this text file starts with {found}, which tools that expect ASCII read as three stray characters",
            f"save it without the BOM, or on a server from 2015.2 run: {wording.retype(text, 'utf8')}",
        )
    if character in ASCII_FOR_PUNCTUATION:
        if ASCII_FOR_PUNCTUATION[character] in "'\"":
            found += ", a curly quote,"
        fix = f"write {ASCII_FOR_PUNCTUATION[character]} in its place; in comments: {wording.fix_command(text)}"
    elif character in _ASCII_FOR_SIGNS:
        fix = f"write {_ASCII_FOR_SIGNS[character]} in its place"
    elif text.traits.language in ("c++", "shader"):
        fix = "write it in ASCII (in a literal, as a \\u or \\x escape), or ask for this path to allow other text"
    else:
        fix = f"write it in ASCII, or save the file as UTF-16 and run: {wording.retype(text, 'utf16')}"
    return Advice(
        f"{found} in a text file is not ASCII; a machine with another code page will show and save something else",
        fix,
    )


RULE = Rule("non-ascii", __doc__, lambda traits: traits.type.base == "text", (Check(_find, _describe),))
