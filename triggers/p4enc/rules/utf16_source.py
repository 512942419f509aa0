"""A C or C++ file is UTF-16.

### Files
C, C++, Objective-C and CUDA sources and headers of type `utf16`, and those stored as `binary`
whose content is UTF-16 or UTF-32.

### Why it matters
Only MSVC compiles UTF-16. gcc and clang, and so most console and mobile toolchains, stop at the
first line.

### Example
Visual Studio creates `resource.h` as UTF-16, and the Linux build fails when it is included.

### How to fix it
Convert it with `p4enc fix --to utf-8-bom FILE`, then run the `p4 reopen -t` that it prints.
For code that only MSVC builds, turn the rule off for the path.
"""

from p4enc.reading.block import Block
from p4enc.rules import wording
from p4enc.rules.rule import Advice, Rule, file_check
from p4enc.syntax.languages import CPP


def _describe(text: Block) -> Advice:
    target = "utf-8" if text.data[text.bom_length :].isascii() else "utf-8-bom"
    return Advice(
        f"this source file is {(text.form.wide or '')[:6].upper()}, which gcc and clang cannot compile",
        f"convert it: {wording.fix_command(text, target)}",
    )


RULE = Rule(
    "utf16-source",
    __doc__,
    lambda traits: traits.language == CPP and traits.type.base in ("utf16", "binary"),
    (file_check(lambda text: text.form.wide and text.data, _describe),),
    objects_to_plain_ascii=lambda traits: traits.type.base == "utf16",
)
