"""Refuses a change of encoding or BOM that would change what a program does."""

import re

from p4enc.engine.repair.draft import Declined
from p4enc.engine.repair.source_text import non_ascii_tokens
from p4enc.reading.block import Block
from p4enc.syntax.c_lexer import CODE, COMMENTS
from p4enc.syntax.languages import CPP
from p4enc.targets.cpp.code_pages import UTF8

_UNICODE_PREFIX = re.compile(rb"(?<!\w)(?:u8|[uUL])R?\Z")


def require_same_meaning(before: Block, after: Block) -> None:
    if before.data.startswith(b"#!") and after.form.has_bom:
        raise Declined("a BOM before #! would stop this script from running")
    was_unicode, is_unicode = _compiles_as_unicode(before), _compiles_as_unicode(after)
    if before.traits.language != CPP or (was_unicode == is_unicode and before.codec == after.codec):
        return
    for token in non_ascii_tokens(before):
        if token.kind in COMMENTS or token.kind == CODE:
            continue
        line = before.position(token.start)[0]
        if not _UNICODE_PREFIX.search(before.data, max(0, token.start - 3), token.start):
            cause = "a BOM changes how MSVC encodes it" if before.codec == after.codec else "its bytes would change"
            raise Declined(
                f"line {line} has a non-ASCII narrow literal, and {cause}. The choice is yours: make it a u8 or L "
                "literal, or write its bytes as \\x escapes, and run this again"
            )
        if not is_unicode:
            raise Declined(f"line {line} has a non-ASCII literal that MSVC reads rightly only with a BOM or /utf-8")


def _compiles_as_unicode(text: Block) -> bool:
    return text.form.has_bom or text.traits.settings.compiler_code_pages == (UTF8,)
