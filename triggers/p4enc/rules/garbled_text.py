r"""A file holds text that is already damaged: mojibake, U+FFFD, a translation of question marks, or zero bytes.

### Files
All text, including escapes such as `\u00e9` and `&#233;`. It recognises text that was read as Windows-1250, 1251 or
1252, ISO 8859-1, MacRoman, 437, 850, Shift-JIS, GBK, CP949 or Big5, or cast from `char` to a wide type. Mojibake that
is only likely warns.

These pass: a font's list of characters, examples in a file about encodings, `???` as a placeholder, and U+FFFD on a
line that names it or alone in quotes (but not as a narrow character in C).

### Why it matters
The file is valid, so no tool complains, but players see the damage.

### Example
`Café` in UTF-8, read as Windows-1252, becomes `CafÃ©`.

### How to fix it
`p4enc fix` undoes mojibake where it is sure, and for an opened file it also looks in the history. Otherwise, type the
text again.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import TYPE_CHECKING

from p4enc.model.finding import Cause
from p4enc.model.repair import Edit, Repair
from p4enc.reading.block import Block
from p4enc.reading.spelt_text import SpeltText
from p4enc.rules.common import wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope, always
from p4enc.syntax.kinds import CPP
from p4enc.text.bulk import high_bytes, lines_beyond_ascii
from p4enc.text.encodings import reads_in_pairs
from p4enc.text.sniffing import FEWEST_ZEROS, count_controls

if TYPE_CHECKING:
    from p4enc.text.damage.garbling import Examiner, Garbling

_ONE_ACCIDENT = Cause("", "type the text again, or get a copy that is not garbled", ("garbled-text",))
_MOST_FINDINGS = 50_000  # In one block.
_SAMPLED = 40  # Findings, to tell whether a file is about encodings.
_TESTS_AND_MANUALS = rb"(?i)[\\/]tests?[\\/]|\.(?:md|rst|adoc)$"
# Lost words have many lengths. Placeholders are few, or alike.
_FEWEST_MARKED_LINES, _FEWEST_LENGTHS, _LEAST_SHARE = 5, 4, 0.05
_MARKED_VALUE = (  # It starts with its first mark, which `re` finds fast, and looks back for what opens a value.
    rb"""\?(?:(?<![^\t\n"',;=>|~]\?)|(?<=[\t\n"',:;=>|~][ (\[]\?))[? .,!:()\]-]*(?=[\t\r\n"',;<|~]|\\n|\Z)"""
)
# L for a byte that leads a character of UTF-8, and c for one that continues it.
_ANY_LENGTH_CLASSES = b"." * 128 + b"c" * 64 + b".." + b"L" * 46 + b"." * 16
_THREE_BYTE_CLASSES = _ANY_LENGTH_CLASSES[:0xC0] + b"." * 35 + _ANY_LENGTH_CLASSES[0xE3:]


def _garblings(block: Block) -> dict[int, "Garbling"]:
    """By where they start."""
    if (0 in block.data and not block.traits.type.is_textual) or not _may_be_garbled(block):
        return {}
    text = block.shared(SpeltText)
    if text.data.isascii():
        return {}
    examiner = _examiner(block)
    was_known = examiner.known
    found = block.take(takewhile(lambda _: examiner.known == was_known, _damage(block, examiner)), _MOST_FINDINGS)
    if examiner.known != was_known:
        found = block.take(_damage(block, examiner), _MOST_FINDINGS)  # What it learned settles earlier lines too.
    sample = found[:: len(found) // _SAMPLED + 1]
    if 2 * sum(_is_an_example(block, each) for each in sample) > len(sample):
        return {}  # An accident strikes anywhere, so words that happen to be near a few lines excuse nothing.
    pairs = zip(found, _placed(text, found), strict=True)
    return {placed.start: placed for each, placed in pairs if not _names_replacement(block, text, each, placed)}


def _is_legacy(block: Block) -> bool:
    return block.codec not in (None, "utf-8") and not block.data.isascii()


def _may_be_garbled(block: Block) -> bool:
    """Mojibake that was saved in the code page that it was read in is UTF-8 again, so it is quick to rule out."""
    if not block.codec or not _is_legacy(block):
        return block.is_utf8 or "\ufffd".encode() in block.data
    if not block.is_as_declared and block.traits.settings.is_on("invalid-encoding"):
        return False  # No tool has saved it as it read it. Its bytes are whole, and a conversion repairs it.
    classes, utf8 = (_THREE_BYTE_CLASSES, b"LccLcc") if reads_in_pairs(block.codec) else (_ANY_LENGTH_CLASSES, b"Lc")
    return utf8 in lines_beyond_ascii(block.data).translate(classes)


def _examiner(block: Block) -> "Examiner":
    from p4enc.text.damage.garbling import Examiner

    examiner: Examiner = block.memory.setdefault(Examiner, Examiner(block.traits.language == CPP))
    return examiner


def _damage(block: Block, examiner: "Examiner") -> Iterator["Garbling"]:
    found = examiner.find(block.shared(SpeltText).data)
    return (each for each in found if each.accident and each.accident.actual == "utf-8") if _is_legacy(block) else found


def _names_replacement(block: Block, text: SpeltText, found: "Garbling", placed: "Garbling") -> bool:
    """People write U+FFFD as an escape to name it. A tool leaves a row of them, or one in a word."""
    if found.accident or "\ufffd" in block.decoded(placed.start, placed.end):
        return False
    around = text.data[max(0, found.start - 4) : found.end + 4].decode("utf-8", "ignore")
    is_in_a_word = not block.traits.kind.is_program and re.search(r"\w\ufffd|(?<!-)\ufffd\w", around)
    return not is_in_a_word and "\ufffd\ufffd" not in around


def _is_an_example(block: Block, found: "Garbling") -> bool:
    from p4enc.text.damage.garbling import is_an_example

    is_technical = block.traits.kind.is_program or bool(re.search(_TESTS_AND_MANUALS, block.file.path))
    return is_an_example(block.shared(SpeltText).data, found.start, found.end, found.recovered, is_technical)


def _placed(text: SpeltText, found: list["Garbling"]) -> list["Garbling"]:
    offsets = text.in_block(chain.from_iterable(each[:2] for each in found))
    return [each._replace(start=next(offsets), end=next(offsets)) for each in found]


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
            "type the text again, or copy it from a file that still has it",
            (offset, end),
            _ONE_ACCIDENT,
        )
    is_sure = is_evident and is_reversible
    garbled, recovered = (wording.quote(text) for text in (block.decoded(offset, end), recovered))
    return Description(
        f"Readers {'will' if is_evident else 'may'} see garbled text. {garbled} was "
        f"{'' if is_sure else 'probably '}{recovered}. {wording.name_accident(accident)}",
        # A client may show ? for the right text, so the advice never depends on it.
        "type the text again" if is_sure else "check the text, and type it again if it is wrong",
        (offset, end),
        _ONE_ACCIDENT,
    )


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    """The file is undone as a whole. Each finding has the edits up to the next, so that none is offered twice."""
    edits_by_line, is_proved = block.shared(_undoing)
    if edits := edits_by_line.get(block.line_span(offset)[0]):
        yield Repair("undo the mojibake", edits=tuple(edits), is_guess=not is_proved)


def _undoing(block: Block) -> tuple[dict[int, list[Edit]], bool]:
    from p4enc.text.damage.garbling import undo_whole

    text, reported = block.shared(SpeltText), block.shared(_garblings)
    accidents = Counter(each.accident for each in reported.values() if each.is_evident and each.is_reversible)
    proofs = (undo_whole(text.data, accident) for accident, _ in accidents.most_common(3) if accident)
    proved = next(filter(None, proofs), [])
    found = proved or [each for each in _damage(block, _examiner(block)) if each.is_reversible]
    if block.traits.kind.is_program:  # A program may look for mojibake, and be garbled elsewhere.
        meant = {each for each in found if _is_an_example(block, each)}
        found, proved = [each for each in found if each not in meant], [] if meant else proved
    lines = [block.line_span(start)[0] for start in sorted([*_find(block, True), *_find(block, False)])]
    edits: dict[int, list[Edit]] = {}
    for start, end, _, _, recovered, _ in _placed(text, found):
        edit = block.edit(start, end, text.spell(recovered or "", block.decoded(start, end)))
        edits.setdefault(lines[max(0, bisect_left(lines, start + 1) - 1)], []).append(edit)
    return edits, bool(proved)


def _find_marks(block: Block) -> list[int]:
    """The lines where a whole value is question marks, if there is more of that than of text beyond ASCII."""
    if b"???" not in block.data or 0 in block.data:
        return []
    values = [value for value in re.finditer(_MARKED_VALUE, block.data) if b"??" in value[0]]
    runs = list(map(len, re.findall(rb"\?+", b" ".join([value[0] for value in values]))))
    if len(set(runs)) < _FEWEST_LENGTHS or 2 * sum(runs) < len(high_bytes(block.data)):
        return []
    starts, line_end = [], -1
    for value in values:
        if value.start() > line_end:
            starts.append(value.start())
            line_end = block.line_span(value.end())[1]
    return starts if len(starts) >= max(_FEWEST_MARKED_LINES, block.data.count(b"\n") * _LEAST_SHARE) else []


def _describe_marks(_block: Block, _offset: int) -> Description:
    return Description(
        "Text on this line is lost. It is all question marks, because the file was saved in a code page that lacks it.",
        "get the text again from its author, saved as UTF-8",
    )


def _find_zeros(block: Block) -> list[int]:
    """Only text goes before them: a binary file has other controls, or zeros among its data."""
    if 0 not in block.data or block.memory.setdefault(_find_zeros, block.start) != block.start:
        return []
    text = block.data.rstrip(b"\0")
    is_long = len(block.data) - len(text) >= FEWEST_ZEROS
    return [len(text)] if is_long and not count_controls(text) else []


def _describe_zeros(block: Block, offset: int) -> Description:
    lost = "This file's text" if block.is_first and not offset else "The rest of this file"
    return Description(
        f"{lost} is lost. Only zero bytes are left, as after a crash or a power cut during a save.",
        "get the text back from your editor's backup, or revert the file and make your edit again",
    )


RULE = Rule(
    "garbled-text",
    __doc__,
    Rank.DAMAGE,
    lambda traits: traits.may_hold_text,
    (
        Check(_find_zeros, _describe_zeros, scope=Scope.DAMAGE),
        Check(lambda block: _find(block, True), _describe, _repair, Scope.DAMAGE),
        Check(_find_marks, _describe_marks, scope=Scope.DAMAGE),
        Check(lambda block: _find(block, False), _describe, _repair, Scope.DAMAGE, only_warns=True),
    ),
    may_find=lambda block: block.shared(_garblings) or 0 in block.data or b"???" in block.data,
    passes_plain_text=always,
)
