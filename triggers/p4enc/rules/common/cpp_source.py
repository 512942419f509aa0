"""What the rules for C and C++ share: one survey of the file, and a cap on what is taken from it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeVar

from p4enc.model.file import extension_of
from p4enc.model.limits import MAX_CPP_FINDINGS
from p4enc.model.repair import UTF8_WITH_BOM, Repair
from p4enc.reading.block import Block
from p4enc.rules.common import repairs
from p4enc.syntax.kinds import CPP

if TYPE_CHECKING:
    from p4enc.syntax.c_lexer import Token
    from p4enc.targets.cpp.source import CppSource

_REACH = 300


class _Found(Protocol):
    @property
    def offset(self) -> int: ...


F = TypeVar("F", bound=_Found)


def has_bom(block: Block) -> bool:
    """As the compiler gets it. A sync gives every utf16 and utf8 file a BOM."""
    return bool(block.form.has_bom or block.form.wide) or block.traits.type.base in ("utf16", "utf8")


def is_surely_c(block: Block) -> bool:
    return block.traits.syntax.is_proved_by(block.data)


def source_of(block: Block) -> "CppSource | None":
    """None for ASCII, which most files are. They need not wait for the lexer's patterns to compile."""
    if block.data[block.bom_length :].isascii():
        return None
    from p4enc.targets.cpp.source import CppSource

    settings = block.traits.settings
    return CppSource(
        block.data,
        block.codec,
        # Shader compilers read byte by byte on every machine.
        settings.compiler_code_pages if block.traits.language == CPP else (1252,),
        has_bom(block),
        has_lf=not (settings.compiled_line_ends == "crlf" and block.traits.type.is_textual),
        is_c=extension_of(block.file.path) in (b"c", b"m"),
        is_valid=block.confirmed_codec is not None,
    )


def by_offset(block: Block, search: Iterable[F], may_be_errors: bool = True) -> dict[int, F]:
    return {each.offset: each for each in block.take(search, MAX_CPP_FINDINGS, may_be_errors)}


def line_near(block: Block, offset: int) -> bytes:
    """What identifies a finding. One long line may have many."""
    return block.line_at(offset, _REACH)


def literal_near(block: Block, token: "Token", offset: int) -> bytes:
    """What identifies a finding in a literal: an edit beside it does it no new harm."""
    return block.data[max(token.start, offset - _REACH) : min(token.end, offset + _REACH)]


def bom_repairs(block: Block) -> Iterator[Repair]:
    """The engine declines these where they would change a narrow literal."""
    if not has_bom(block) and block.traits.language == CPP:
        yield repairs.ADD_BOM if block.codec == "utf-8" else repairs.convert(UTF8_WITH_BOM)
