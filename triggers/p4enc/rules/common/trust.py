"""Whether a file's encoding is sure enough for its characters to be written as escapes."""

from itertools import islice

from p4enc.reading.block import Block
from p4enc.text.ranking import Doubt, Evidence

_MAX_LINES_WEIGHED = 500
_REACH = 1000


def is_in_its_encoding(block: Block) -> bool:
    return block.codec is not None and block.declared_codec in (None, block.confirmed_codec)


def reads_well(block: Block, text: bytes) -> bool:
    """Text can be valid in the policy's code page, and yet be written in another."""
    if block.codec == "utf-8" or not (doubt := block.shared(_doubt_of_file)):
        return True
    return not doubt.is_whole_file and not _doubt(block, [text])


def _doubt_of_file(block: Block) -> Doubt | None:
    lines = islice(block.lines_with(), _MAX_LINES_WEIGHED)
    return _doubt(block, [block.line_at(line.start(), _REACH) for line in lines])


def _doubt(block: Block, lines: list[bytes]) -> Doubt | None:
    assert block.codec
    return Evidence(lines).choose([block.codec], block.codec)[1]
