"""A C or C++ file is UTF-16.

### Files
C-family sources of type `utf16`, or of type `binary` with UTF-16 or UTF-32 content.

### Why it matters
Only MSVC compiles UTF-16. gcc and clang, and so most console and mobile toolchains, do not.

### Example
Visual Studio creates `resource.h` as UTF-16, and the Linux build fails.

### How to fix it
`p4enc fix` converts an edited file back to its earlier encoding. For a new one, run `p4enc fix --to utf-8-bom FILE`.
For code that only MSVC builds, turn the rule off.
"""

from p4enc.model.repair import UTF8, UTF8_WITH_BOM, Repair
from p4enc.reading.block import Block
from p4enc.rules.common import repairs
from p4enc.rules.common.rule import Description, Rank, Rule, file_check
from p4enc.syntax.kinds import CPP
from p4enc.targets import forms


def _describe(block: Block) -> Description:
    return Description(
        f"gcc and clang cannot compile this file. It is {(block.form.wide or '')[:6].upper()}.",
        forms.advise_saving(block),
    )


def _repair(block: Block) -> list[Repair]:
    return [repairs.convert(UTF8 if forms.is_ascii(block) else UTF8_WITH_BOM)]


RULE = Rule(
    "utf16-source",
    __doc__,
    Rank.FILE,
    lambda traits: traits.language == CPP and traits.type.base in ("utf16", "binary"),
    (file_check(lambda block: "wide" if block.form.wide and block.data else None, _describe, _repair),),
    passes_plain_text=lambda traits: traits.type.base != "utf16",
)
