"""MSVC on an East Asian code page would miss a quote, `*`, backslash, `%` or the `)` that ends a raw string.

### Files
C-family sources with no BOM, where this changes the program.

### Why it matters
On code pages 932, 936, 949 and 950 a lead byte hides the byte after it, and UTF-8 or Latin-1 text often ends in a lead
byte. A literal or a comment then does not end, or an escape or a format is lost.

### Example
In UTF-8 on code page 936, `Run();` is lost:

    /*中*/
    Run();
    /* done */

### How to fix it
Put a space after the character in a comment, or use escapes in a literal. `p4enc fix` does both. A UTF-8 BOM repairs
the whole file, but changes its narrow literals. If every build passes `/utf-8`, set `compiler-code-pages: [65001]`.
"""

from p4enc.rules.common.cpp import hazard_rule

RULE = hazard_rule("swallowed-byte", __doc__)
