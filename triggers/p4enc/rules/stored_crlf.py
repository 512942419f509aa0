"""A text file is stored with CRLF line ends.

### Files
Types `text`, `utf8` and `unicode`. It reports the first such line in each MiB. `check` needs `--line-end unix`.

### Why it matters
A sync to Windows adds another CR. Editors show blank lines, and line continuations break in C++ and batch files.

### Example
A file made on Windows is copied to a Mac, and submitted from a workspace whose `LineEnd` is `local`.

### How to fix it
Run `p4enc fix`. To prevent it, set `LineEnd: share` in workspaces that get files from Windows.
"""

import re

from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope


def _find(block: Block) -> list[int]:
    offset = block.data.find(b"\r\n")
    return [] if offset < 0 or block.form.wide else [offset]


def _describe(_block: Block, _offset: int) -> Description:
    return Description(
        "Windows workspaces will get an extra CR at the end of this line, and of others like it. "
        "The file would be stored with CRLF.",
        "save the file with your workspace's own line ends",
    )


def _repair(block: Block, _: int) -> list[Repair]:
    line_end = b"\r\n" if block.file.local and block.file.local.line_end == "win" else b"\n"
    return [Repair("remove the extra CR from line ends", lambda content: re.sub(rb"(?<!\r)\r+\n", line_end, content))]


RULE = Rule(
    "stored-crlf",
    __doc__,
    Rank.FILE,
    lambda traits: traits.type.is_eight_bit,
    (Check(_find, _describe, _repair, Scope.FILE, identify=lambda _block, _offset: b""),),
)
