"""A file holds text that is already damaged: U+FFFD, or the mojibake that a wrong reading leaves.

### Files
All text, of any Perforce type. No earlier revision is needed, so new files, `check` and `audit` are
covered too. Mojibake is found where text was read as Windows-1252, ISO 8859-1, MacRoman, Shift-JIS,
GBK, CP949 or Big5. It is an error where it is evident, and a warning where it is only likely.
U+FFFD is allowed alone in quotes, and on a line that names it, as code that handles Unicode does.

### Why it matters
The file is valid, so no tool complains, and players see the damage. Each further wrong save
makes the text harder to get back.

### Example
`Café` in UTF-8, read as Windows-1252 and saved as UTF-8, is `CafÃ©`. Shift-JIS that is read as UTF-8
turns into U+FFFD, and those bytes are gone.

### How to fix it
`p4enc fix` undoes mojibake where no byte was lost. For an opened file it also looks through the
history for the last revision where each line was whole. Otherwise, type the text again.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.rules.common import damage, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope, always
from p4enc.text.bulk import lines_beyond_ascii
from p4enc.text.encodings import is_valid, reads_in_pairs

if TYPE_CHECKING:
    from p4enc.text.damage.garbling import Examiner, Garbling

_MOST_FINDINGS = 50_000  # In one block.
# L for a byte that leads a character of UTF-8, and c for one that continues it.
_ANY_LENGTH_CLASSES = b"." * 10 + b"\n" + b"." * 117 + b"c" * 64 + b".." + b"L" * 46 + b"." * 16
_THREE_BYTE_CLASSES = _ANY_LENGTH_CLASSES[:0xC0] + b"." * 35 + _ANY_LENGTH_CLASSES[0xE3:]


def _garblings(block: Block) -> dict[int, "Garbling"]:
    """By where they start."""
    data, codec = block.data, block.codec
    if data.isascii() or (0 in data and not block.traits.type.is_textual):
        return {}
    is_legacy = codec not in (None, "utf-8")
    if not is_legacy and not block.is_utf8 and b"\xef\xbf\xbd" not in data:
        return {}
    if codec and is_legacy:
        return _in_code_page(block, codec)
    return {garbling.start: garbling for garbling in _examine(block, data)}


def _examine(block: Block, data: bytes) -> list["Garbling"]:
    examiner = block.for_the_file(_new_examiner)
    was_known = examiner.known
    found = block.take(examiner.find(data), _MOST_FINDINGS)
    if examiner.known != was_known and not examiner.gave_up:
        return block.take(examiner.find(data), _MOST_FINDINGS)  # What it learned settles earlier lines too.
    return found


def _new_examiner() -> "Examiner":
    from p4enc.text.damage.garbling import Examiner

    return Examiner()


def _in_code_page(block: Block, codec: str) -> dict[int, "Garbling"]:
    """Mojibake that was saved in the code page that it was read in is UTF-8 again, so it is quick to rule out."""
    has_pairs = reads_in_pairs(codec)
    classes, utf8 = (_THREE_BYTE_CLASSES, rb"LccLcc[^\n]*") if has_pairs else (_ANY_LENGTH_CLASSES, rb"Lc[^\n]*")
    if not re.search(utf8, lines_beyond_ascii(block.data).translate(classes)):
        return {}
    found = {}
    for match in re.finditer(utf8, block.data.translate(classes)):
        start, end = block.line_span(match.start())
        if is_valid(block.data[start:end], codec):
            text, known, last = block.decoded(start, end).encode(), 0, start
            for each in _examine(block, text):
                first = last + len(text[known : each.start].decode().encode(codec))
                known, last = each.end, first + len(text[each.start : each.end].decode().encode(codec))
                found[first] = each._replace(start=first, end=last)
            if _has_given_up(block):
                break
    return found


def _find(block: Block, is_evident: bool) -> Iterator[int]:
    line_end = -1
    for start, garbling in block.shared(_garblings).items():
        if garbling.is_evident == is_evident and start > line_end:
            line_end = block.line_span(start)[1]
            yield start


def _describe(block: Block, offset: int) -> Description:
    _, end, is_evident, accident, recovered, is_reversible = block.shared(_garblings)[offset]
    if accident is None or recovered is None:
        shown = "U+FFFD" if accident is None else f"{wording.quote(block.decoded(offset, end))}, which was U+FFFD,"
        return Description(
            f"Text on this line is lost. It has {shown} where a tool could not read the file's encoding.",
            "copy the line from an earlier revision, or type it again",
            (offset, end),
        )
    garbled, recovered = (wording.quote(text) for text in (block.decoded(offset, end), recovered))
    return Description(
        f"Readers {'will' if is_evident else 'may'} see garbled text. {garbled} was "
        f"{'' if is_reversible else 'probably '}{recovered}. {damage.name_accident(accident)}",
        f"write {recovered} in its place" if is_reversible else "check the text, and type it again if it is wrong",
        (offset, end),
    )


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    garblings, edits = block.shared(_garblings), []
    for start in block.shared(_starts_by_line)[block.line_span(offset)[0]]:
        garbling = garblings[start]
        if garbling.is_reversible and garbling.recovered:
            edits.append(block.edit(start, garbling.end, garbling.recovered))
    if edits:
        yield Repair("undo the mojibake", edits=tuple(edits))


def _starts_by_line(block: Block) -> dict[int, list[int]]:
    lines: dict[int, list[int]] = {}
    line_start = line_end = -1
    for start in block.shared(_garblings):
        if start > line_end:
            line_start, line_end = block.line_span(start)
        lines.setdefault(line_start, []).append(start)
    return lines


def _has_given_up(block: Block) -> bool:
    return _new_examiner in block.memory and block.for_the_file(_new_examiner).gave_up


def _find_limit(block: Block) -> list[int]:
    if not _has_given_up(block):
        return []
    examiner = block.for_the_file(_new_examiner)
    is_first_time, examiner.has_said_so = not examiner.has_said_so, True
    return [0] * is_first_time


def _describe_limit(_block: Block, _offset: int) -> Description:
    return Description(
        "Mojibake later in this file would not be seen. So much of its text is unusual that p4enc stopped looking.",
        "split the file, or check the rest by eye",
    )


RULE = Rule(
    "garbled-text",
    __doc__,
    Rank.DAMAGE,
    damage.applies,
    (
        Check(lambda block: _find(block, True), _describe, _repair, Scope.DAMAGE),
        Check(lambda block: _find(block, False), _describe, scope=Scope.DAMAGE, only_warns=True),
        Check(_find_limit, _describe_limit, scope=Scope.FILE, only_warns=True, identify=lambda _block, _offset: b""),
    ),
    may_find=lambda block: block.shared(_garblings) or _has_given_up(block),
    passes_plain_text=always,
)
