"""A source with no BOM is not valid in one of the path's `compiler-code-pages`, so MSVC warns of it.

### Files
C-family sources. No preset turns it on: it is for paths that are built with `/WX`.

### Why it matters
Even a comment gives warning C4819, or C4828 with `/utf-8`, so the build fails on some machines.

### Example
A comment has `©`, saved in Windows-1252. The build passes in London and fails in Shanghai.

### How to fix it
Write it in ASCII, or save the file as UTF-8 with a BOM. `p4enc fix` does, unless that would change a narrow literal.
"""

from p4enc.reading.block import Block
from p4enc.rules.common.cpp import assumptions, bom_repairs, has_bom
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, always
from p4enc.syntax.kinds import CPP
from p4enc.targets.cpp.code_pages import UTF8_PAGE, OutsideCodePage, find_outside_code_page


def _outside(block: Block) -> OutsideCodePage | None:
    if has_bom(block) or block.data.isascii():
        return None
    return find_outside_code_page(block.data, block.traits.settings.compiler_code_pages, block.confirmed_codec)


def _find(block: Block) -> list[int]:
    return [found.offset] if (found := block.shared(_outside)) else []


def _describe(block: Block, offset: int) -> Description:
    from p4enc.rules.common import cpp_wording

    found = block.shared(_outside)
    assert found
    while block.codec == "utf-8" and 0x80 <= block.data[offset] < 0xC0:
        offset -= 1
    sentences = [
        f"A build with /WX will fail. {cpp_wording.name_compilers(found.pages)} gives warning "
        f"{'C4828' if found.pages == (UTF8_PAGE,) else 'C4819'}, because it cannot read some bytes of this file.",
        *assumptions(block),
    ]
    cause = block.shared(cpp_wording.cause_in_file)
    advice = cause.advice if cause and cause.message else cpp_wording.advise_bom_or(block, "write it in ASCII")
    return Description(" ".join(sentences), advice, (offset, offset), cause)


RULE = Rule(
    "outside-code-page",
    __doc__,
    Rank.VALIDITY,
    lambda traits: traits.language == CPP and not traits.type.gets_bom,
    (Check(_find, _describe, lambda block, _: bom_repairs(block), Scope.FILE, identify=lambda _block, _offset: b""),),
    Needs.CONTENT | Needs.WHOLE_FILE,
    passes_plain_text=always,
)
