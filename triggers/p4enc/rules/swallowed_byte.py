r"""MSVC on an East Asian code page would miss a quote, `*`, backslash, `%` or the `)` that ends a raw string.

### Files
C, C++, Objective-C and CUDA sources and headers, of any Perforce type, unless they have a BOM.
Only a hazard that changes the program is reported.

### Why it matters
Without a BOM or `/utf-8`, MSVC reads source in the machine's code page. On 932, 936, 949 and 950
a lead byte hides the byte after it, whatever that is. UTF-8 or Latin-1 text often ends on such a
byte. Then a literal does not end, an escape or a format is lost, or a comment runs on to the
next `*/` and takes the code between with it.

### Example
In UTF-8 on code page 936, the comment does not end here, and `Run();` is lost:

    /*中*/
    Run();
    /* done */

### How to fix it
In a comment, put a space after the character (`p4enc fix` does). In a literal, write the character
as escapes: `p4enc fix` does, as for `garbled-literal`. A UTF-8 BOM repairs the whole file, but makes
MSVC convert narrow literals to the machine's code page.
If every build passes `/utf-8`, set `compiler-code-pages: [65001]`.
"""

from p4enc.rules.common.cpp import hazard_rule

RULE = hazard_rule("swallowed-byte", __doc__)
