"""Finds the invisible and control characters that a file's own tool rejects, and those that an input method leaves."""

import re
from collections.abc import Iterator

from p4enc.reading.block import Block
from p4enc.syntax.kinds import CPP
from p4enc.syntax.regions import regions_of
from p4enc.syntax.syntaxes import CONTROLS, MAX_LEXED
from p4enc.text.bulk import high_bytes
from p4enc.text.encodings import UTF8_BOM, is_valid

_NOT_BLANK_CONTROL = rb"([\x01-\x08\x0b\x0c\x0e-\x1f])[^\n]*"
# Backspace, unless it overstrikes as in a manual page. Games use the other three as codes, so those count only
# beside the kind of text that an input method makes.
_FROM_INPUT_METHOD = (
    rb"(\x08(?<!_\x08)(?<!\x08\x08)(?!\x08)|[\x10\x1c\x1d](?:(?=[\x80-\xff])|(?<=[\x80-\xff].)))(?=(.?))[^\n]*"
)


def rejected(block: Block, has_controls: bool) -> set[int]:
    syntax, offsets = block.traits.syntax, set[int]()
    if has_controls and syntax.rejects_controls:
        offsets.update(match.start() for match in re.finditer(_NOT_BLANK_CONTROL, block.data))
    # Part of a file does not show where its comments and literals are.
    is_whole = block.is_whole and (len(block.data) <= MAX_LEXED or block.traits.language == CPP)
    if syntax.rejects_in_code and is_whole and syntax.is_proved_by(block.data):
        offsets.update(_in_code(block))
    return offsets


def _in_code(block: Block) -> Iterator[int]:
    syntax, codec = block.traits.syntax, block.codec or "ascii"
    text = block.decoded(block.bom_length, len(block.data))
    regions = regions_of(block.data, block.codec, syntax, holding=rb"[\x80-\xff%s]" % CONTROLS.encode())
    region, offset, done = None, block.bom_length, 0
    pattern, resume = re.compile(syntax.rejects_in_code, re.MULTILINE), 0
    while match := pattern.search(text, resume):
        resume = match.end()
        offset, done = offset + len(text[done : match.start(1)].encode(codec, "surrogateescape")), match.start(1)
        while (region is None or region.end <= offset) and (following := next(regions, None)):
            region = following
        if region is None or not region.start <= offset < region.end:
            yield offset
            resume = text.find("\n", done) + 1 or len(text)


def left_by_input_method(block: Block) -> Iterator[int]:
    for match in re.finditer(_FROM_INPUT_METHOD, block.data):
        if not match[2] or block.data[match.start() - 1 : match.start()] != match[2]:
            yield match.start()


def stray_marks(block: Block) -> Iterator[int]:
    """U+FEFF past the start."""
    if block.codec not in ("utf-8", None) or high_bytes(block.data).find(UTF8_BOM, block.bom_length) < 0:
        return
    for match in re.compile(UTF8_BOM + rb"[^\n]*").finditer(block.data, block.bom_length):
        # In a legacy encoding these bytes can be parts of ordinary characters.
        if block.codec or is_valid(block.line_at(match.start()), "utf-8"):
            yield match.start()
