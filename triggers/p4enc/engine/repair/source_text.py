"""Where a C-family source file's non-ASCII text is."""

import re
from collections.abc import Iterator

from p4enc.reading.block import Block
from p4enc.syntax.c_lexer import Lexer, Token
from p4enc.targets.cpp.pairing import find_disputes


def non_ascii_tokens(text: Block) -> Iterator[Token]:
    intended = find_disputes(text.data, text.codec, pages=(), has_lf=False).intended
    lexer, high_byte = Lexer(intended), re.compile(rb"[\x80-\xff]")
    offset = text.bom_length
    while found := high_byte.search(intended, offset):
        token = lexer.token_at(found.start())
        yield token
        offset = token.end
