"""A text file is stored with CRLF line ends.

### Files
Off unless the policy turns it on. Then: files of type `text`, `utf8` and `unicode`. The first such line in each MiB
is reported. `check` judges CRLF as the LF that a Windows workspace would submit, unless it is given `--line-end unix`.

### Why it matters
Perforce expects to store LF, and adds the CR when it syncs to Windows. A stored CRLF arrives there as CR CR LF, which
editors show as blank lines, and which breaks a line continuation in C++ and in batch files.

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
    lambda traits: traits.type.base in ("text", "utf8", "unicode"),
    (Check(_find, _describe, _repair, Scope.FILE, identify=lambda _block, _offset: b""),),
)
