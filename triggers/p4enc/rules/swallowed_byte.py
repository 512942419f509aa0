"""MSVC on an East Asian code page would miss a quote, `*`, backslash, `%` or the `)` that ends a raw string.

### Files
C-family sources with no BOM, where it changes the program.

### Why it matters
On code pages 932, 936, 949 and 950 a lead byte hides whatever byte follows, and UTF-8 or Latin-1 text often ends on
one. A literal then does not end, an escape or a format is lost, or a comment runs on to the next `*/`.

### Example
In UTF-8 on code page 936, `Run();` is lost:

    /*中*/
    Run();
    /* done */

### How to fix it
Put a space after the character in a comment, or write it as escapes in a literal; `p4enc fix` does both. A UTF-8 BOM
repairs the whole file, but makes MSVC convert narrow literals to the machine's code page.
If every build passes `/utf-8`, set `compiler-code-pages: [65001]`.
"""

from p4enc.rules.common.cpp import hazard_rule

RULE = hazard_rule("swallowed-byte", __doc__)
