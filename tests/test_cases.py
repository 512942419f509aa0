"""The contract's small inputs, each through `p4enc check`."""

import pytest

# A name, the file, its type, its bytes, an entry to apply on top of cjk-source (or None), and every error.
CASES = [
    ("ascii", "a.ini", "text", b"[Core]\r\nA=1\t\x00\n", None, []),
    ("copyright sign", "a.txt", "text+x", "ok\n© 2010\n".encode("cp1252"), None, [("non-ascii", 2)]),
    ("control byte", "a.txt", "ktext", b"a\nb\n\x1a", None, [("non-ascii", 3)]),
    ("utf-8 bom as text", "a.txt", "text", "a\n".encode("utf-8-sig"), None, [("non-ascii", 1)]),
    ("utf-16 as text", "a.int", "text", "A=é\r\n".encode("utf-16"), None, [("wrong-type", 1)]),
    ("bom-less utf-16 as text", "a.int", "text", "[Menu]\r\nA=1\r\n".encode("utf-16-le"), None, [("wrong-type", 1)]),
    ("utf-16 le", "a.jpn", "utf16", "名前=表\r\n".encode("utf-16"), None, []),
    ("utf-16 be", "a.jpn", "utf16+l", bytes.fromhex("feff 0041 003d 8868 000a"), None, []),
    ("empty utf16", "a.int", "utf16", bytes.fromhex(""), None, []),
    ("utf-16 without bom", "a.int", "utf16", "A=1\n".encode("utf-16-le"), None, [("bad-utf16", 1)]),
    ("ascii as utf16", "a.int", "xutf16", b"[Core]\r\nA=1\n", None, [("bad-utf16", 1)]),
    (
        "ascii behind a bom",
        "a.int",
        "utf16",
        bytes.fromhex("fffe 5b436f72655d0d0a 4e616d653d56616c75650d0a"),
        None,
        [("bad-utf16", 1)],
    ),
    ("lone surrogate", "a.int", "utf16", bytes.fromhex("fffe 6100 0a00 00d8 6200"), None, [("bad-utf16", 2)]),
    (
        "5c ends a comment",
        "a.cpp",
        "text",
        "int a;\r\n// 使用可能\r\nint b;\r\n".encode("cp932"),
        "encoding: cp932, compiler-code-pages: [932, 1252]",
        [("backslash-trail", 2)],
    ),
    (
        "5c then a space",
        "a.cpp",
        "text",
        "// 表 \nint b;\n".encode("cp932"),
        "encoding: cp932, compiler-code-pages: [1252]",
        [("backslash-trail", 1)],
    ),
    (
        "5c that harms nothing",
        "a.cpp",
        "text",
        "// 表.\n/* 表*/\n// 表\n\nint b;\n".encode("cp932"),
        "encoding: cp932, compiler-code-pages: [1252]",
        [],
    ),
    (
        "5c in strings",
        "a.cpp",
        "binary+l",
        'f("表示");\nf("ok");\nf("表");\n'.encode("cp932"),
        "encoding: cp932, compiler-code-pages: [1252]",
        [("backslash-trail", 1), ("backslash-trail", 3)],
    ),
    (
        "big5 doubled on purpose",
        "a.c",
        "text",
        'f("功\\能");\nf("功能");\n'.encode("cp950"),
        "encoding: cp950, compiler-code-pages: [1252]",
        [("backslash-trail", 2)],
    ),
    (
        "korean has no 5c",
        "a.cpp",
        "text",
        '// 설정\nf("설정");\n'.encode("cp949"),
        "encoding: cp949, compiler-code-pages: [949, 1252]",
        [],
    ),
    (
        "curly quote loses a directive",
        "a.c",
        "text",
        "// see ‘x’\n#if A\n#endif\n".encode(),
        "compiler-code-pages: [936]",
        [("swallowed-newline", 1)],
    ),
    (
        "one kana loses a line and two do not",
        "a.cpp",
        "text",
        "// あ\na = 2;\n// ああ\nb = 2;\n".encode(),
        "compiler-code-pages: [932]",
        [("swallowed-newline", 1)],
    ),
    ("crlf is safe", "a.cpp", "binary+l", "// あ\r\na = 2;\r\n".encode(), "compiler-code-pages: [932]", []),
    ("bom is safe", "a.cpp", "text", '// あ\nf("あ");\n'.encode("utf-8-sig"), "", []),
    ("utf-8 flag is safe", "a.cpp", "text", '// あ\nf("あ");\n'.encode(), "compiler-code-pages: [65001]", []),
    (
        "quote",
        "a.c",
        "text",
        'f("無制限");\nf("制限");\n'.encode(),
        "compiler-code-pages: [936]",
        [("swallowed-byte", 1)],
    ),
    (
        "escape and format",
        "a.cpp",
        "text",
        'f("引\\n");\nf("引%d", 0);\nf("引 ");\n'.encode(),
        "compiler-code-pages: [932]",
        [("swallowed-byte", 1), ("swallowed-byte", 2), ("garbled-literal", 3)],
    ),
    (
        "comment end",
        "a.h",
        "text",
        "/*中*/\nrun();\n/*中 */\nrun();\n".encode(),
        "compiler-code-pages: [936]",
        [("swallowed-byte", 1)],
    ),
    (
        "continuation lost",
        "a.cpp",
        "text",
        "// 中\\\ndescription();\n".encode(),
        "compiler-code-pages: [936]",
        [("swallowed-byte", 1)],
    ),
    *(
        (name, "a.cpp", "text", text.encode(), f"compiler-code-pages: {pages}", [(rule, line)] if rule else [])
        for name, text, pages, rule, line in [
            ("wide literal with no bom", 'auto s = L"▶ Go";\n', 1252, "garbled-literal", 1),
            ("wide by macro", 'f(TEXT("制限"));\n', 1252, "garbled-literal", 1),
            ("wide literal with a bom", '\ufefff(L"制限", TEXT("制限"));\n', [1252, 932, 936, 949, 950], None, 0),
            ("a hidden space is lost from a literal", 'f("引 ");\n', 932, "garbled-literal", 1),
            ("narrow bytes survive on 1252", 'f("制限");\n', 1252, None, 0),
            ("region name", "#pragma region 初期化\nint a;\n#pragma endregion\n", 1252, "stray-character", 1),
            ("no-break space in code", "// a\xa0b\nint\xa0Width();\n", 65001, "stray-character", 2),
            ("header pasted above a bom", "// Licence.\n\ufeffint a;\n", 65001, "stray-character", 2),
            ("japanese identifier", "int 体力 = 1;\n", 65001, None, 0),
        ]
    ),
    (
        "5c in lua",
        "a.lua",
        "text",
        '-- 表\nprint("一覧表")\n'.encode("cp932"),
        "encoding: cp932, rules: {non-ascii: off}",
        [("backslash-trail", 2)],
    ),
    ("euro sign on 936", "a.cpp", "text", b"// \x805\n", "encoding: gbk, compiler-code-pages: [936]", []),
]


@pytest.mark.parametrize(
    ("name", "type", "content", "entry", "errors"), [pytest.param(*case[1:], id=case[0]) for case in CASES]
)
def test_verdict(p4enc, policy, tmp_path, name, type, content, entry, errors):
    (tmp_path / name).write_bytes(content)
    config = [] if entry is None else ["--config", policy(f"extends: cjk-source\npaths: [{{match: //..., {entry}}}]")]
    run = p4enc("check", "--type", type, "--format", "json", *config, name)
    assert [(rule, line) for _, line, rule, severity in run.places if severity == "error"] == errors
    assert run.status == (1 if errors else 0)
