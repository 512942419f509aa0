"""A new file's path is not ASCII, on a server that is not in unicode mode.

### Files
Any that is added, branched or moved. `check` knows no server, so it never reports this.

### Why it matters
Such a server stores the name's bytes: a code page from Windows, and UTF-8 from macOS and Linux. Other machines get
another name, or cannot sync the file.

### Example
`設定.ini`, added on Japanese Windows, arrives on Western Windows as `Ý’è.ini`.

### How to fix it
Give it an ASCII path, with `p4 move`. If every machine has the same code page, turn the rule off.
"""

from p4enc.reading.block import Block
from p4enc.rules.common.rule import Description, Needs, Rank, Rule, file_check


def _describe(block: Block) -> Description:
    part = "name" if not block.file.path.rpartition(b"/")[2].isascii() else "folder's name"
    return Description(
        "Machines with another code page will get this file under another path, or not at all. "
        f"Its {part} is not ASCII, and this server is not in unicode mode.",
        f"rename {'the file' if part == 'name' else 'its folder'}, in ASCII",
    )


RULE = Rule(
    "non-ascii-name",
    __doc__,
    Rank.FORM,
    lambda traits: traits.has_new_non_ascii_path and traits.server.is_unicode is False,
    (file_check(lambda _: "name", _describe),),
    Needs.TYPE_ONLY,
)
