"""Phrases that the rules for C and C++ share."""

from collections.abc import Sequence

from p4enc.model.finding import Cause
from p4enc.model.words import listed
from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.cpp_source import has_bom, source_of
from p4enc.syntax.c_lexer import CODE
from p4enc.syntax.c_survey import tokens_outside_comments
from p4enc.targets.cpp.code_pages import LOCALE_BY_PAGE, MSVC, UTF8
from p4enc.targets.cpp.literals import WIDE, width_of
from p4enc.text.encodings import label

_NO_BOM = "MSVC will misread this file, because it is UTF-8 without a BOM."
BY_POLICY = "If builds use /utf-8, ask for compiler-code-pages: [65001]"
_ONE_BOM_REPAIRS = Cause(_NO_BOM, f"save the file as UTF-8 with a BOM. {BY_POLICY}")
# A BOM changes how MSVC encodes a string with no prefix.
_BOM_CHANGES_LITERALS = Cause(
    _NO_BOM, f"put u8 or L before each non-ASCII string, and save the file as UTF-8 with a BOM. {BY_POLICY}"
)
_NOT_ASCII = Cause(
    "", "write the whole file in ASCII, with escapes in its strings", (*wording.COMPILER_RULES, "non-ascii")
)
_MAX_LITERALS_SEEN = 1000


def name_compilers(pages: Sequence[int], compilers: Sequence[str] = (MSVC,)) -> str:
    names = [name for name in compilers if name != MSVC]
    if MSVC in compilers:
        names.append(f"MSVC {_name_machines(pages)}".rstrip())
    return listed(names, "and")


def _name_machines(pages: Sequence[int]) -> str:
    if len(pages) == 1 and pages[0] in LOCALE_BY_PAGE:
        return f"on {LOCALE_BY_PAGE[pages[0]]} Windows (code page {pages[0]})"
    special = {(): "", (1252,): "on Western Windows", (UTF8,): "with /utf-8"}
    return special[tuple(pages)] if tuple(pages) in special else f"on code page {listed(map(str, sorted(pages)))}"


def name_saved(block: Block, start: int, end: int) -> str:
    """A character with its bytes."""
    character = block.character_at(start)
    if character is None or block.codec is None:
        return wording.name_bytes(block.data[start:end])
    return f"U+{ord(character):04X} ({block.data[start:end].hex(' ').upper()} in {label(block.codec)})"


def cause_in_file(block: Block) -> Cause | None:
    """The cause of all that MSVC misreads in a file that must be ASCII, or is UTF-8."""
    if wording.must_be_ascii(block):
        return _NOT_ASCII
    if has_bom(block) or block.codec != "utf-8" or not block.shared(source_of):
        return None
    return _ONE_BOM_REPAIRS if block.shared(has_only_wide_literals) else _BOM_CHANGES_LITERALS


def has_only_wide_literals(block: Block) -> bool:
    """Of those that are not ASCII."""
    source = block.shared(source_of)
    assert source
    lexer, seen = source.lexer(), 0
    for stretch in source.stretches():
        for token in tokens_outside_comments(lexer, stretch) if stretch.other_literals else ():
            seen += 1
            is_text = token.kind != CODE and not block.data[token.start : token.end].isascii()
            if seen > _MAX_LITERALS_SEEN or (is_text and width_of(block.data, token.start, token.end) != WIDE):
                return False
    return True


def easier_of(advice: str, cause: Cause | None) -> str:
    """Nobody turns a sentence into escapes by hand, where a BOM would do."""
    is_untyped = advice.startswith("write the text with")
    return cause.advice.removesuffix(f". {BY_POLICY}") if cause and cause.message and is_untyped else advice


def advise_bom_or(block: Block, by_hand: str) -> str:
    return by_hand if wording.must_be_ascii(block) else f"save the file as UTF-8 with a BOM, or {by_hand}"


def assumptions(block: Block) -> list[str]:
    if block.traits.type.base == "unicode" and block.traits.settings.encoding is None:
        return ["The policy names no encoding here, so p4enc assumes that workspaces get this file as UTF-8."]
    return []
