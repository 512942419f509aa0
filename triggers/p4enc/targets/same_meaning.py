"""Whether a file's own compiler, interpreter or parser reads the same text after its encoding or BOM changes."""

from collections.abc import Iterator

from p4enc.model.limits import MAX_OUTLINED, MAX_REGIONS
from p4enc.model.repair import Declined
from p4enc.reading.block import Block
from p4enc.syntax.c_lexer import CHARACTER, STRING, Token
from p4enc.syntax.kinds import Form, Outcome
from p4enc.syntax.regions import COMMENT, LITERAL, Region, regions_of
from p4enc.targets.cpp.code_pages import UTF8_PAGE
from p4enc.targets.cpp.literals import WIDE, width_of
from p4enc.targets.cpp.uses import Uses
from p4enc.targets.forms import needs_bom, needs_code_page
from p4enc.text.encodings import count_high_bytes, if_code_page, label


def holds_bytes(block: Block, literal: Region) -> bool:
    """Whether the program gets this literal as bytes, and not as characters."""
    syntax = block.traits.syntax
    if not (syntax.literals_are_bytes and syntax.is_c_family):
        return syntax.literals_are_bytes
    return width_of(block.data, literal.start, literal.end) != WIDE


def require_readable(block: Block, codec: str) -> None:
    """Of a file as workspaces will get it. `codec` is its code page, or utf-8 for any form of Unicode."""
    syntax, form = block.traits.syntax, block.form
    if form.has_bom and block.data.startswith(b"#!", block.bom_length):
        raise Declined("a BOM before #! would stop this script from running")
    if needs_code_page(block):
        raise _against_policy(block)
    if form.wide:
        if block.reading(Form.UTF16).is_risky:
            raise Declined("the tools that read this kind of file cannot read UTF-16")
        return
    if form.has_bom and block.reading(Form.UTF8_BOM).is_risky:
        raise Declined("the tools that read this kind of file take a BOM for text")
    if codec != "utf-8":
        _require_code_page(block, codec)
    elif not form.has_bom and needs_bom(block):
        if if_code_page(block.traits.settings.encoding):
            raise _against_policy(block)
        raise Declined("without a BOM, its tools would read UTF-8 in a code page")
    declared = syntax.declaration.find(block.data) if syntax.declaration else []
    if form.has_bom or not block.data.isascii():
        for start, end, named in declared:
            if named != codec:
                raise Declined(f"it declares that it is {label(named) if named else block.decoded(start, end)}")
        if declared and block.traits.kind.reads.assumes_code_page and not block.data[: declared[0].start].isascii():
            raise Declined(
                "the text before its declaration would be read in a code page. "
                "Write that text in ASCII. Then run this again"
            )


def _require_code_page(block: Block, codec: str) -> None:
    encoding = block.traits.settings.encoding
    if block.data.isascii() or block.form.declared or (encoding == codec and block.traits.kind.is_data):
        return
    if encoding not in (None, codec):
        raise _against_policy(block)
    if block.reading(Form.CODE_PAGE) is Outcome.FAILS:
        raise Declined(f"the tools that read this kind of file would not take it for {label(codec)}")


def _against_policy(block: Block) -> Declined:
    encoding = label(block.traits.settings.encoding or "")
    return Declined(f"the policy says that it is {encoding}. Change the policy first")


def require_same_literals(before: Block, after: Block, codec: str, is_recoded: bool) -> None:
    """`is_recoded` says that the bytes of some characters have changed."""
    traits = after.traits
    if not traits.syntax.literals_are_bytes:
        return
    # A policy that asks for an encoding says that the program wants its strings in it.
    changes_bytes = is_recoded and traits.settings.encoding != codec
    regions = _regions_in(after, codec)
    if not traits.syntax.is_c_family:
        comments = (after.data[start:end] for kind, start, end in regions if kind == COMMENT)
        if changes_bytes and sum(map(count_high_bytes, comments)) < count_high_bytes(after.data[after.bom_length :]):
            raise Declined(
                f"the script would get other bytes in its strings. If it should, set encoding: {codec} in the policy"
            )
        return
    if codec != "utf-8":
        for literal in (region for region in regions if region.kind == LITERAL and changes_bytes):
            line = after.position(literal.start)[0]
            raise Declined(
                f"line {line} has a non-ASCII literal, which compilers would read differently. "
                f"If they are set to read {label(codec)}, set encoding: {codec} in the policy"
            )
        return
    was_unicode, is_unicode = _compiles_as_unicode(before), _compiles_as_unicode(after)
    if was_unicode == is_unicode and not (changes_bytes or (is_recoded and not is_unicode)):
        return
    for literal in (region for region in regions if region.kind == LITERAL):
        _require_wide(after, literal, is_recoded)
        if not is_unicode:
            line = after.position(literal.start)[0]
            raise Declined(f"line {line} has a non-ASCII literal that MSVC reads rightly only with a BOM or /utf-8")
    if is_unicode and not was_unicode and (quoted := _first_quoted(after)):
        raise Declined(
            f"line {after.position(quoted[0])[0]} has a non-ASCII literal that {quoted[1]} may put in a string, "
            "and a BOM changes how MSVC encodes that"
        )
    if before.codec and not is_unicode and (was_unicode or changes_bytes):
        # A literal that was escaped after the change has lost its value as well.
        for literal in (region for region in _regions_in(before, before.codec) if region.kind == LITERAL):
            _require_wide(before, literal, is_recoded)


def _first_quoted(block: Block) -> tuple[int, str] | None:
    """A literal in the argument of a macro that may make a string of it, and the macro."""
    regions = _regions_in(block) if len(block.data) <= MAX_OUTLINED else ()
    literals = [region for region in regions if region.kind == LITERAL]
    if literals:
        uses = Uses(block.data, is_header=False)
        for _, start, end in literals:
            if quoter := uses.of(Token(STRING if block.data[start] == ord('"') else CHARACTER, start, end)).quoter:
                return start, quoter
    return None


def _require_wide(block: Block, literal: Region, is_recoded: bool) -> None:
    if holds_bytes(block, literal):
        cause = "its bytes would change" if is_recoded else "a BOM changes how MSVC encodes it"
        raise Declined(
            f"line {block.position(literal.start)[0]} has a non-ASCII narrow literal, and {cause}. "
            "Make it a u8 or L literal, or write its bytes as \\x escapes. Then run this again"
        )


def _regions_in(block: Block, codec: str = "utf-8") -> Iterator[Region]:
    for count, region in enumerate(regions_of(block.data, codec, block.traits.syntax._replace(proof=b""))):
        if count == MAX_REGIONS:
            raise Declined(
                f"it has over {MAX_REGIONS:,} comments and literals that are not ASCII, "
                "the limit for a change of encoding. Split it first"
            )
        yield region


def _compiles_as_unicode(block: Block) -> bool:
    return block.form.has_bom or block.traits.settings.compiler_code_pages == (UTF8_PAGE,)
