r"""A double-byte character ends in byte 5C, and some compiler reads that as a backslash.

### Files
C, C++, Objective-C and CUDA sources and headers, of any Perforce type, unless they have a BOM.
Only a hazard that changes the program is reported.

The path's `encoding` says which bytes are characters, and `compiler-code-pages` which compilers
read them. With no `encoding`, in a file that is not UTF-8, any lead byte before 5C counts.
A backslash doubled on purpose passes, unless a listed code page needs no doubling.

### Why it matters
Shift-JIS has 52 such characters, GBK 118 and Big5 88. gcc, clang and MSVC on Western Windows
read the file byte by byte. At the end of a `//` comment the 5C continues the comment, and the
next line vanishes without an error. In a string it starts an escape.

### Example
In Shift-JIS, U+80FD is `94 5C`, so `Lock();` is never compiled:

    // 使用可能
    Lock();

### How to fix it
In a comment, add "." (ASCII period) after the character (`p4enc fix` does); a space is not enough.
In a narrow literal, write it as `\x94\x5C`, and in a wide one as `\u80FD`.
Or convert the file: `p4enc fix --to utf-8-bom`.
"""

from p4enc.rules.common.cpp_hazards import hazard_rule

RULE = hazard_rule("backslash-trail", __doc__)
