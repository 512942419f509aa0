"""MSVC on an East Asian code page would miss a line feed, and lose the next line.

### Files
C, C++, Objective-C and CUDA sources and headers, of any Perforce type, unless they have a BOM.
It is reported only when the lost line holds code.

### Why it matters
On code pages 932, 936, 949 and 950 a lead byte hides the byte after it. When that is the line feed
after a `//` comment, the next line joins the comment, usually without an error. Perforce stores
`text` with LF, and a `unix` or `share` workspace gets LF on Windows too.

### Example
In UTF-8 on code page 932, `Save();` is never compiled:

    // 終了
    Save();

### How to fix it
End the comment with "." (ASCII period), or give the file a UTF-8 BOM; `p4enc fix` picks the smaller
repair. If every Windows workspace gets CRLF, set `compiled-line-ends: crlf` (the CR is hidden,
harmlessly; `binary` files get no CR). If every build passes `/utf-8`, set
`compiler-code-pages: [65001]`.
"""

from p4enc.rules.common.cpp import hazard_rule

RULE = hazard_rule("swallowed-newline", __doc__)
