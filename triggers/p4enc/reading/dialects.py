"""Which escapes a file has."""

from p4enc.reading.block import Block
from p4enc.syntax.languages import PROGRAM_SOURCES
from p4enc.text.escapes import Dialect


def dialect_of(block: Block) -> Dialect:
    return Dialect.PROGRAM if block.traits.language in PROGRAM_SOURCES else block.traits.syntax.dialect
