r"""A double-byte character ends in byte 5C, and some compiler reads that as a backslash.

### Files
C-family sources, shaders and Lua scripts with no BOM, where this changes the program. If the path has no `encoding`,
any lead byte before 5C counts, unless the file is UTF-8. A backslash that is doubled on purpose passes, unless one of
the `compiler-code-pages` needs no doubling.

### Why it matters
Shift-JIS, GBK and Big5 have such characters. gcc, clang, MSVC on Western Windows, shader compilers and Lua read byte
by byte, so the 5C joins the next line to a `//` comment, or starts an escape in a string.

### Example
In Shift-JIS, U+80FD is `94 5C`, so `Lock();` is never compiled:

    // 使用可能
    Lock();

### How to fix it
In a comment, add "." after the character; a space is enough only for MSVC. Write `\x94\x5C` in a narrow literal,
`\u80FD` in a wide one, and `\148\092` in Lua. `p4enc fix` does these, if the policy names the encoding.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common.cpp import by_offset, hazard_check, hazards_in, line_near
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, always
from p4enc.syntax.kinds import CPP, SHADER
from p4enc.syntax.syntaxes import LUA

if TYPE_CHECKING:
    from p4enc.targets.trails import LuaTrail

_NAME = "backslash-trail"


def _applies(traits: FileTraits) -> bool:
    return (traits.language in (CPP, SHADER) or traits.syntax == LUA) and not traits.type.gets_bom


def _lua_trails(block: Block) -> dict[int, "LuaTrail"]:
    if block.traits.syntax != LUA or block.codec == "utf-8":
        return {}
    from p4enc.targets.trails import find_lua_trails

    return by_offset(block, find_lua_trails(block.data, block.codec))


def _describe_in_lua(block: Block, offset: int) -> Description:
    from p4enc.rules.common.cpp_wording import name_saved

    if block.shared(_lua_trails)[offset].ends_string:
        harm = "This script will not load, because the string does not end."
    else:
        harm = "This string will lose a byte, or the script will not load."
    return Description(
        f"{harm} It has {name_saved(block, offset - 1, offset + 1)}. Lua reads 5C as a backslash.",
        f"write {_lua_escapes(block, offset)} in its place",
        (offset - 1, offset + 1),
    )


def _lua_escapes(block: Block, offset: int) -> str:
    return f"\\{block.data[offset - 1]}\\092"


def _repair_in_lua(block: Block, offset: int) -> Iterator[Repair]:
    from p4enc.rules.common.cpp_repairs import is_in_its_encoding, reads_well

    # A backslash after it may double the 5C on purpose, and one before it would escape the escape.
    is_after_backslash = block.data[offset - 2] == ord("\\") and offset - 2 not in block.shared(_lua_trails)
    is_beside_backslash = is_after_backslash or block.data.startswith(b"\\", offset + 1)
    if not is_beside_backslash and is_in_its_encoding(block) and reads_well(block, line_near(block, offset)):
        edit = block.edit(offset - 1, offset + 1, _lua_escapes(block, offset))
        yield Repair("write characters that end in 5C as escapes", edits=(edit,))


RULE = Rule(
    _NAME,
    __doc__,
    Rank.PROGRAM,
    _applies,
    (
        hazard_check(_NAME),
        Check(
            lambda block: block.shared(_lua_trails),
            _describe_in_lua,
            _repair_in_lua,
            scope=Scope.BYTE,
            identify=line_near,
        ),
    ),
    Needs.CONTENT | Needs.WHOLE_FILE,
    may_find=lambda block: block.traits.syntax == LUA or block.shared(hazards_in),
    passes_plain_text=always,
)
