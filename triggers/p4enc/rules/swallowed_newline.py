"""MSVC on an East Asian code page would miss a line feed, and lose the next line.

### Files
C-family sources with no BOM, where the lost line holds code.

### Why it matters
As in `swallowed-byte`, a lead byte hides the line feed after a `//` comment, usually without an error. A `unix` or
`share` workspace gets a bare LF even on Windows.

### Example
In UTF-8 on code page 932, `Save();` is never compiled:

    // 終了
    Save();

### How to fix it
End the comment with ".", or add a UTF-8 BOM; `p4enc fix` picks the smaller repair. If every Windows workspace gets
CRLF, set `compiled-line-ends: crlf` (`binary` files still get no CR). If every build passes `/utf-8`, set
`compiler-code-pages: [65001]`.
"""

from p4enc.rules.common.cpp import hazard_rule

RULE = hazard_rule("swallowed-newline", __doc__)
