"""Repairs of C and C++. A literal gets escapes where its meaning is known, and advice on what to type where not."""

import re
from collections.abc import Iterator
from itertools import islice

from p4enc.model.file import extension_of
from p4enc.model.limits import MAX_LITERAL_BYTES, MAX_OUTLINED
from p4enc.model.repair import Edit, Repair
from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.cpp import assumptions, bom_repairs, is_surely_c, source_of
from p4enc.syntax.c_lexer import CHARACTER, CODE, COMMENTS, RAW_STRING, Lexer, Token
from p4enc.syntax.c_survey import tokens_outside_comments
from p4enc.syntax.kinds import CPP
from p4enc.targets.cpp.escaping import Rewrite, Spelling, respell
from p4enc.targets.cpp.hazards import LINE_LOST, NEVER_ENDS, TRAIL, Hazard
from p4enc.targets.cpp.literals import WIDE, is_exempt, may_have_wide_literals, width_of
from p4enc.targets.cpp.uses import BYTES, CHARACTERS, MESSAGE, NAME, Use, Uses
from p4enc.text.damage.garbling import Examiner
from p4enc.text.encodings import count_high_bytes
from p4enc.text.ranking import Doubt, Evidence

_SUMMARY = "write literals so that every compiler reads them alike"
_MAX_FILE = 5 * MAX_OUTLINED  # Escapes and their comment make text five times as long, and a repair must finish.
_MAX_TYPED = 80  # Characters. Nobody types more from a message.
_MOST_ESCAPES = 6  # Nor reads a longer row of them.
_FEW_BYTES = 8  # Beyond ASCII, in all the literals of a file. Their escapes are a smaller change than a conversion.
_MAX_LITERALS_SEEN = 1000  # Past these, a file is taken to have a narrow one.
_NEVER_INCLUDED = (b"c", b"cc", b"cp", b"cpp", b"cxx", b"c++", b"m", b"mm", b"cu")
_BY_BYTE, _BY_CHARACTER = "\\x escapes, one for each byte", "\\u escapes"
_MAX_LINES_WEIGHED, _LINE_REACH = 500, 1000  # Enough to tell whether a file is in another code page.


def hazard_repairs(block: Block, hazard: Hazard) -> Iterator[Repair]:
    offset, is_trail = hazard.offset, hazard.rule == TRAIL
    # With no known encoding, the 5C may be a backslash that was meant.
    if hazard.token.is_comment and (block.codec or not is_trail) and block.shared(is_surely_c):
        # Editors strip a trailing space, and after a backslash gcc ignores it.
        ending = block.edit(offset + is_trail, offset + is_trail, "." if hazard.effect == LINE_LOST else " ")
        yield Repair("end comments with an ASCII character", edits=(ending,))
    elif hazard.token.kind not in (CODE, *COMMENTS):
        hidden_end = offset if hazard.effect == NEVER_ENDS and not is_trail else None
        yield from literal_repairs(block, hazard.token, hidden_end)
    if block.codec == "utf-8":
        yield from bom_repairs(block)


def literal_repairs(block: Block, token: Token, hidden_end: int | None = None) -> list[Repair]:
    """`hidden_end` is where a compiler misses the literal's end, if it does."""
    use = _use_of(block, token)
    if not use or use.kind == NAME or use.quoter or not _has_known_text(block, token, use):
        return []
    if use.kind == MESSAGE and hidden_end and not _must_be_ascii(block) and is_exempt(Lexer(block.data), token):
        return [Repair(_SUMMARY, edits=(block.edit(hidden_end, hidden_end, " "),))]
    offered = block.shared(_offered)  # One literal may have many findings.
    if token not in offered:
        offered[token] = list(_repairs(block, token, use))
    return offered[token]


def _offered(_: Block) -> dict[Token, list[Repair]]:
    return {}


def _repairs(block: Block, token: Token, use: Use) -> Iterator[Repair]:
    fewest = _spelling(block, token, use)
    if not fewest or not fewest.changes:
        return
    if use.widener:
        # Few macros make a literal wide.
        yield Repair("write literals as if their macros leave them narrow", edits=_edits(block, fewest), is_guess=True)
        return
    is_legacy, may_add_bom = block.codec != "utf-8", not wording.must_be_ascii(block)
    is_much = fewest.hides_words or block.shared(_has_much_text)
    if is_legacy and is_much and may_add_bom and block.shared(has_only_wide_literals):
        return  # Converting the file keeps its words.
    yield Repair(_SUMMARY, edits=_edits(block, fewest))
    if use.kind == BYTES and may_add_bom and not is_legacy and block.shared(_may_have_wide_literals):
        # With the narrow literals all in ASCII, a BOM spares the wide ones their escapes.
        whole = _spelling(block, token, use, escapes_all=True)
        assert whole
        yield Repair("write narrow literals with escapes, and add a BOM", edits=_edits(block, whole), bom=True)


def _edits(block: Block, spelling: Spelling) -> tuple[Edit, ...]:
    return tuple(block.edit(*change) for change in spelling.changes)


def _has_much_text(block: Block) -> bool:
    source = block.shared(source_of)
    assert source
    return sum(count_high_bytes(each.wide_literals + each.other_literals) for each in source.stretches()) > _FEW_BYTES


def _may_have_wide_literals(block: Block) -> bool:
    return may_have_wide_literals(block.data, 0, len(block.data))


def _uses(block: Block) -> Uses | None:
    source = block.shared(source_of)
    if not source or block.traits.language != CPP or len(block.data) > _MAX_FILE or not block.shared(is_surely_c):
        return None
    return Uses(source.intended, is_header=extension_of(block.file.path).lower() not in _NEVER_INCLUDED)


def _use_of(block: Block, token: Token) -> Use | None:
    uses = block.shared(_uses)
    if not uses or token.end - token.start > MAX_LITERAL_BYTES:
        return None
    use, source = uses.of(token), block.shared(source_of)
    # Only in a narrow literal does a doubled 5C make a character.
    is_doubled = source and token.kind != RAW_STRING and not source.doubled.isdisjoint(range(token.start, token.end))
    return use._replace(widener="") if is_doubled else use


def _must_be_ascii(block: Block) -> bool:
    return wording.must_be_ascii(block) or block.traits.settings.is_on("outside-code-page")


def _spelling(
    block: Block, token: Token, use: Use, escapes_all: bool = False, is_typed: bool = False
) -> Spelling | None:
    source, is_ascii = block.shared(source_of), _must_be_ascii(block)
    assert source
    return respell(source, token, use, escapes_all or is_ascii, with_comments=not (is_ascii or is_typed))


def _has_known_text(block: Block, token: Token, use: Use) -> bool:
    """Escapes would make a wrong reading permanent, and hide it from every rule."""
    literal = block.data[token.start : token.end]
    if not is_in_its_encoding(block):
        return False
    if use.kind == BYTES and (assumptions(block) or block.shared(_sets_execution_charset)):
        return False
    if b"\n" in literal and _is_damaged(block.decoded(token.start, token.end)):
        return False  # Damage on the finding's own line has silenced the finding.
    if use.kind == BYTES and b"\\" not in literal:
        return True  # Its bytes are the same in any encoding.
    return not _may_be_doubled(block, token) and reads_well(block, literal)


def _sets_execution_charset(block: Block) -> bool:
    """MSVC then converts a narrow literal's characters, but not its escapes."""
    return b"execution_character_set" in block.data


def _is_damaged(text: str) -> bool:
    return any(Examiner().find(text.encode(errors="replace")))


def _may_be_doubled(block: Block, token: Token) -> bool:
    """In a file that doubles 5C on purpose, one before a backslash that could start an escape reads well both ways."""
    source = block.shared(source_of)
    assert source
    return bool(source.doubled) and token.kind != RAW_STRING and b"\xff\\" in source.intended[token.start : token.end]


def has_choices(block: Block, token: Token) -> bool:
    """Whether the advice for this literal is its own, and no advice for the whole file can stand for it."""
    use = _use_of(block, token)
    return use is not None and bool(use.kind == NAME or use.widener or use.quoter)


def advise_literal(block: Block, token: Token, span: tuple[int, int], is_wide: bool) -> str:
    """`span` is what the finding points at."""
    use = _use_of(block, token)
    if use is None:
        return f"write the text with {_BY_CHARACTER if is_wide else _BY_BYTE}"
    if use.kind == NAME:
        return "escapes do not work here, so use a name or text that is ASCII"
    if use.quoter:
        return (
            f"{use.quoter} may make a string of this code, and an escape would show in it. "
            f"If that does no harm, {_advise(block, token, span, use)}"
        )
    if use.kind == BYTES and block.shared(_sets_execution_charset):
        return "put u8 before the literal, and write its text with \\u escapes"
    if not use.widener:
        return _advise(block, token, span, use)
    wide = _advise(block, token, span, Use(CHARACTERS)).replace("write the text with", "use")
    return f"if {use.widener} leaves it narrow, {_advise(block, token, span, use)}. If it is made wide, {wide}"


def _advise(block: Block, token: Token, span: tuple[int, int], use: Use) -> str:
    """In ASCII, since a reply may have to show other text as escapes of its own."""
    fewest = _spelling(block, token, use, is_typed=True)
    changes = fewest.changes if fewest else []
    if len(changes) == 1 and changes[0][:2] == span and _can_be_typed(changes[0].new):
        return f"write {changes[0].new} in its place"
    if whole := _spelling(block, token, use, escapes_all=True, is_typed=True):
        typed = _typed(block, token, whole.changes)
        if _can_be_typed(typed):
            return f"write {typed} in place of the quotes and their text"
        if len(whole.changes) == 1 and token.kind != RAW_STRING and _can_be_typed(whole.changes[0].new):
            return f"write {whole.changes[0].new} in place of the text that is not ASCII"
    if token.kind == CHARACTER and use.kind == BYTES:
        return "write its value as a number, or use a wide character"
    where = ", in a literal that is not raw" if token.kind == RAW_STRING else ""
    return f"write the text with {_BY_BYTE if use.kind == BYTES else _BY_CHARACTER}{where}"


def _can_be_typed(text: str) -> bool:
    escapes = len(re.findall(r"\\[xuU]", text))
    return len(text) <= _MAX_TYPED and escapes <= _MOST_ESCAPES and text.isascii() and text.isprintable()


def _typed(block: Block, token: Token, changes: list[Rewrite]) -> str:
    pieces, copied = [], token.start - (token.kind == RAW_STRING)
    for start, end, new in changes:
        pieces += [block.decoded(copied, start), new]
        copied = end
    return "".join([*pieces, block.decoded(copied, token.end)])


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


def is_in_its_encoding(block: Block) -> bool:
    return block.codec is not None and block.declared_codec in (None, block.confirmed_codec)


def reads_well(block: Block, text: bytes) -> bool:
    """Text can be valid in the policy's code page, and yet be written in another."""
    if block.codec == "utf-8" or not (doubt := block.shared(_doubt_of_file)):
        return True
    return not doubt.is_whole_file and not _doubt(block, [text])


def _doubt_of_file(block: Block) -> Doubt | None:
    lines = islice(block.lines_with(), _MAX_LINES_WEIGHED)
    return _doubt(block, [block.line_at(line.start(), _LINE_REACH) for line in lines])


def _doubt(block: Block, lines: list[bytes]) -> Doubt | None:
    assert block.codec
    return Evidence(lines).choose([block.codec], block.codec)[1]
