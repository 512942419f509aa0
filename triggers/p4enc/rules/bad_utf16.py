"""A file of type `utf16` is not real UTF-16.

### Files
Those of type `utf16`. An empty file passes.

On disk (`check`, `precheck`) the file needs a BOM, in either byte order, an even length and
paired surrogates. The server sees none of that: the client strips the BOM, converts the file
to UTF-8, and itself refuses odd lengths and lone surrogates. So **only a local check can see
a missing UTF-16LE BOM**, which harms nobody else, because a sync adds one.

Everywhere, the rule recognises ASCII, UTF-8, ANSI, byte-swapped and UTF-32 content that was
read as UTF-16, and 8-bit lines appended to real UTF-16. A file of a few ideographs and no
line end can be both real and ASCII; that only warns.

### Why it matters
The client pairs up the bytes of whatever it is given. `[Core]` becomes three CJK characters,
and everyone who syncs gets the old bytes behind a BOM that makes them unreadable.

### Example
Unreal saves an `.int` file as 8-bit when every character fits in a byte. Its type is still
`utf16`, and the submit corrupts it.

### How to fix it
Save the file as UTF-16 with a BOM (`p4enc fix --to utf-16`), or give an ASCII file its own
type with `p4 reopen -t text FILE`. `p4enc fix` recovers 8-bit text from behind a false BOM.
"""

import re
from collections.abc import Iterator

from p4enc.reading.block import Block
from p4enc.rules import wording
from p4enc.rules.rule import WHOLE_MEANING, Advice, Check, Rule, file_check
from p4enc.text import sniffing
from p4enc.text.encodings import label
from p4enc.text.misread_utf16 import ANSI, ASCII, EIGHT_BIT, Misreading, find_misreading

_EIGHT_BIT_CRLF = "\u0a0d".encode()  # The bytes 0D 0A as one unit. Unicode has no such character.
_REFUSED_BY_CLIENT = rb"\xef\xb7[\x90-\xaf]"  # U+FDD0 to U+FDEF


def misreading_of(text: Block) -> Misreading | None:
    return find_misreading(text.data)


def _is_misread(text: Block, is_certain: bool) -> bool:
    misreading = text.shared(misreading_of)
    return misreading is not None and misreading.is_certain == is_certain


def _describe_missing_bom(text: Block) -> Advice:
    head = text.form.head
    if wide := sniffing.wide_codec(head):
        if "32" in wide:
            return _advice(text, f"this utf16 file is {label(wide)}, and would be stored as rubbish", None)
        return Advice(
            f"this utf16 file is {label(wide)} without a BOM, so programs have to guess how to read it",
            f"add a BOM: {wording.fix_command(text)}",
        )
    actual = ASCII if head.isascii() and b"\0" not in head else None
    return _advice(
        text,
        f"this utf16 file {'is ASCII, with' if actual else 'has'} no UTF-16 BOM; "
        "Perforce would pair up its bytes into other characters",
        actual,
    )


def _describe_misreading(text: Block) -> Advice:
    misreading = text.shared(misreading_of)
    assert misreading
    actual = misreading.actual + (f" ({wording.quote(misreading.preview)})" if misreading.preview.strip() else "")
    if misreading.is_certain:
        message = f"this utf16 file is really {actual}; read as UTF-16 it is rubbish, and would be synced so"
    else:
        message = f"this utf16 file is too short to tell: it may be CJK text, or {actual} read as UTF-16"
    return _advice(text, message, misreading.actual)


def _advice(text: Block, message: str, actual: str | None) -> Advice:
    fix = "save it as UTF-16 with a BOM"
    if actual in EIGHT_BIT:
        fix += f" ({wording.fix_command(text, 'utf-16', is_source_known=actual != ANSI)})"
    if actual == ASCII:
        fix += f", or keep it as ASCII and run: {wording.retype(text, 'text')}"
    return Advice(message, fix)


def _find_damage(text: Block) -> list[int]:
    offsets = [] if text.is_utf8 else list(text.invalid_offsets("utf-8"))
    for pattern in (_EIGHT_BIT_CRLF, _REFUSED_BY_CLIENT):
        offsets += (match.start() for match in re.finditer(pattern + rb"[^\n]*", text.data))
    return list(_first_on_each_line(text, sorted(offsets)))


def _first_on_each_line(text: Block, offsets: list[int]) -> Iterator[int]:
    line_end = -1
    for offset in offsets:
        if offset > line_end:
            line_end = text.line_span(offset)[1]
            yield offset


def _describe_damage(text: Block, offset: int) -> Advice:
    unit = text.data[offset : offset + 3]
    if unit == _EIGHT_BIT_CRLF:
        return Advice(
            "an 8-bit line end (0D 0A) is in this UTF-16 file, so the text around it is rubbish",
            "a tool appended 8-bit text, or the file was once synced as text: retype or restore these lines",
        )
    if surrogate := re.fullmatch(rb"\xed[\xa0-\xbf][\x80-\xbf]", unit):
        problem = f"U+{ord(surrogate[0].decode('utf-8', 'surrogatepass')):04X} is half of a surrogate pair"
    elif re.fullmatch(_REFUSED_BY_CLIENT, unit):
        problem = f"{wording.name_what_is_at(text, offset)} is not a character"
    elif text.file.local:
        problem = "the file has an odd length, so it ends in half of a character"
    else:
        problem = f"the stored content is damaged ({wording.name_what_is_at(text, offset)})"
    return Advice(f"{problem}; Perforce cannot convert this file", "delete it, and save the file again as UTF-16")


RULE = Rule(
    "bad-utf16",
    __doc__,
    lambda traits: traits.type.base == "utf16",
    (
        file_check(lambda text: not text.form.has_bom, _describe_missing_bom, WHOLE_MEANING),
        file_check(lambda text: _is_misread(text, is_certain=True), _describe_misreading, WHOLE_MEANING),
        file_check(lambda text: _is_misread(text, is_certain=False), _describe_misreading, only_warns=True),
        Check(_find_damage, _describe_damage),
    ),
    objects_to_plain_ascii=lambda _: True,
)
