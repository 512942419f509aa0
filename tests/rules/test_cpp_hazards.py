import shutil
import subprocess

import pytest

from support.judging import cpp, judge, places

TRAIL, BYTE, NEWLINE = "backslash-trail", "swallowed-byte", "swallowed-newline"
LUA = shutil.which("lua") or shutil.which("lua5.4")
ALONE = "rules: {garbled-literal: off, stray-character: off}"


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("// 表\n// 表\nint a;\n", [2]),
        ("// 表\n/* one line */\nint a;\n", []),
        ("// 表\n/* two\nlines */\n", [1]),
        ("// 表", []),
        ("// 表\rint a;\r", [1]),
        ('R"(表)";\nR"x(// 表\nint a;)x";\n', []),
        ("int a = 1'000; // it's 表\nint b;\n", [1]),
        ("char c = '\"'; // 表\nint b;\n", [1]),
        ('f("// 表示");\n', [1]),
        ('f("表\\n");\n', [1]),
        ('f("表\\"a\\"");\n', [1]),
        ('f("表示と表示");\n', [1, 1]),
        ("char c = '表';\n", [1]),
        ("#pragma region 機能\nint a;\n", [1]),
        ("#pragma region 表示\nint a;\n", []),
        ('#include "表示.h"\n', []),
        ('#if 0\nf("表示"); // 表\ng();\n#endif\n', []),
        ("#if 0\n// 表\n#endif\n", [2]),
        ('#if 0\n#if X\n#endif\n#else\nf("表示");\n#endif\n', [5]),
        ('/*\n#if 0\n*/\nf("表示");\n', [4]),
        ('R"(表  \n)";\nR"(表 \r\n)";\n', [1]),
        ("// 表\n#pragma region 表\n/* a\n*/\n", [2]),
        ("int 表示;\n", [1]),
    ],
)
def test_trail_bytes(source, lines):
    assert places(cpp(source, "cp932", 1252, "cp932", ALONE)) == [(TRAIL, line) for line in lines]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("// 中\n\nint a;\n", []),
        ("// 中 \nint a;\n", []),
        ("/* 中\n*/ int a;\n", []),
        ('// "中" and 中%\n', []),
        ("/*中*/\n/* x */\nint a;\n", []),
        ("/*中**/\nint a;\n", []),
        ("/*中*/\n", [(BYTE, 1)]),
        ("#define A 1 /*中*/\n/* x */ int a;\n", [(BYTE, 1)]),
        ('R"(中)";\n', [(BYTE, 1)]),
        ('R"x(中)" 中\n)x";\n', []),
        ("f('中');\n", [(BYTE, 1)]),
        ('f("中\'");\n', []),
        ("// 中\\\n\nint a;\n", []),
        ('f("中");\nf("中");\n// 中\ng();\n', [(BYTE, 1), (BYTE, 2), (NEWLINE, 3)]),
        ("#pragma region 中\nint a;\n", [(NEWLINE, 1)]),
        ("#pragma region 中\n#pragma endregion\n", [(NEWLINE, 1)]),
        ('#pragma region "中"\n', [(BYTE, 1)]),
        ("// 中\\ \nint a;\n", []),
        ("// 中\n#pragma endregion\nint a;\n", []),
        ("#error don't\n// 中\nint a;\n", [(NEWLINE, 2)]),
    ],
)
def test_swallowed_bytes(source, expected):
    assert places(cpp(source, pages=936, entry=ALONE)) == expected


@pytest.mark.parametrize(
    ("comment", "pages"), [("終了", {932}), ("です", {932}), ("中", {936, 949, 950}), ("ああ", set())]
)
def test_bytes_are_paired_and_characters_not_counted(comment, pages):
    assert {page for page in (932, 936, 949, 950, 1252, 65001) if cpp(f"// {comment}\nf();\n", pages=page)} == pages


@pytest.mark.parametrize("source", ['f("功\\能");', 'f("成功\\", "功\\");', 'f("功\\能", "功\\\\n");', 'f("[功\\]");'])
def test_a_doubled_backslash_is_right_only_for_bytewise_compilers(source):
    assert cpp(source, "cp950", 1252, "big5") == []
    assert {finding.rule for finding in cpp(source, "cp950", 950, "big5")} == {TRAIL}


@pytest.mark.parametrize(
    ("source", "codec", "rule"),
    [
        ("// 可能\nf();\n", "cp932", TRAIL),
        ("// 乗\nf();\n", "gbk", TRAIL),
        ('f("成功了");\n', "cp950", TRAIL),
        ('f("café\\n");\n', "latin-1", TRAIL),
        ("// café\nf();\n", "latin-1", NEWLINE),
        ('f("café");\n', "latin-1", BYTE),
    ],
)
def test_with_no_encoding_hazards_are_found_and_none_is_claimed(source, codec, rule):
    [finding] = cpp(source, codec)
    assert finding.rule == rule
    assert not any(claim in finding.message for claim in ("U+", "Shift-JIS", "GBK", "Big5", "1252)"))


def test_with_no_encoding_a_studio_on_one_code_page_is_left_in_peace():
    assert cpp('f("错误\\n");\n', "gbk", pages=936) == []
    assert cpp('// 說明\nf("站長\\n");\n', "cp950", pages=1252) == []
    assert cpp('// 表\nf("ｱ\\n");\n', "cp932", pages=932) == []


def test_with_no_encoding_a_file_in_none_of_the_listed_pages_is_not_trusted():
    assert places(cpp('// é \nf("café\\n");\n', "latin-1", pages=932)) == [(TRAIL, 2)]


@pytest.mark.parametrize("name", ["a.C", "a.HPP", "a.inl", "a.Ipp", "a.inc", "a.cu", "a.cuh", "a.cxx"])
@pytest.mark.parametrize("type", ["text", "binary+l", "unicode"])
def test_every_extension_and_type(name, type):
    assert places(cpp("// 中\nf();\n", name=name, type=type)) == [(NEWLINE, 1)]


def test_a_bom_at_sync_or_in_the_file_is_safe_whatever_the_encoding():
    assert cpp("// 中\nf();\n", type="utf8") == []
    assert cpp("// 中\nf();\n", "utf-8-sig", encoding="cp932") == []


def test_crlf_workspaces_protect_text_but_not_binary():
    source, entry = '// 中\nf("中");\n', "compiled-line-ends: crlf"
    assert places(cpp(source, entry=entry)) == [(BYTE, 2)]
    assert places(cpp(source, entry=entry, type="binary+l")) == [(NEWLINE, 1), (BYTE, 2)]


def test_crlf_is_judged_as_perforce_will_store_it():
    content = "// 中\r\nf();\r\n".encode()
    assert places(judge(content, "a.c", preset="cjk-source", line_end="win")) == [(NEWLINE, 1)]
    assert judge(content, "a.c", preset="cjk-source", line_end="unix") == []


def test_a_hazard_is_reported_beside_non_ascii():
    assert sorted(places(judge("// 中\nf();\n".encode(), "a.c"))) == [("non-ascii", 1), (NEWLINE, 1)]


def test_a_real_binary_with_a_source_extension_is_not_scanned():
    assert cpp(bytes(range(256)) * 4 + b'"\xe9"', type="binary+l", name="table.inc") == []
    assert places(cpp("// 中\nf();\n\x1a", type="binary+l")) == [(NEWLINE, 1)]


def test_the_wording_names_the_place_the_pages_and_the_lost_code():
    [trail] = cpp("int a; // 使用可能\n  Lock();\n", "cp932", encoding="cp932")
    assert (trail.line, trail.column) == (1, 14)
    assert trail.message == (
        'Line 2 will not be compiled: "Lock();". This comment ends in U+80FD (94 5C in Shift-JIS). '
        "gcc, clang and MSVC on Western Windows read 5C as a backslash."
    )
    assert trail.advice == 'add "." (ASCII period) at the end of the comment'
    [closer] = cpp("/*日中中*/\n\nRun();\n/* x */\n", pages=936)
    assert (closer.line, closer.column) == (1, 5)
    assert closer.message == (
        'Line 3 will not be compiled: "Run();". The comment goes on to the next */. '
        "This comment ends in U+4E2D (E4 B8 AD in UTF-8). "
        "MSVC on Simplified Chinese Windows (code page 936) reads AD and the * after it as one character."
    )


@pytest.mark.parametrize(
    ("source", "quotation"),
    [('f(1, "扉を表示", 2);', '"扉を表示"'), (f'f("{"あ" * 99}表示");', '...表示"'), ("int 表示;", '"int 表示;"')],
)
def test_the_quotation_holds_the_character_whole(source, quotation):
    assert f": {quotation}. It has" in cpp(source, "cp932", 1252, "cp932")[0].message


@pytest.mark.parametrize(
    ("literal", "escape"),
    [('L"表"', r"\u8868"), ('TEXT("表")', r"\u8868"), ('u8"表"', r"\u8868"), ('"表"', r"\x95\x5C")],
)
def test_the_escape_suits_the_literal(literal, escape):
    findings = cpp(f"f({literal});\n", "cp932", 1252, "cp932")
    assert [finding.advice.split(" in its")[0] for finding in findings if finding.rule == TRAIL] == [f"write {escape}"]


@pytest.mark.parametrize(
    ("source", "readers"),
    [
        ("// 能\nf();\n", "gcc, clang and MSVC on Western Windows read"),
        ("// 能 \nf();\n", "gcc and clang read"),
        ('f(R"(能  \n)");\n', "gcc reads"),
    ],
)
def test_only_the_compilers_that_have_the_fault_are_named(source, readers):
    assert f"). {readers} 5C" in cpp(source, "cp932", 1252, "cp932")[0].message


def test_blanks_after_5c_are_safe_where_only_msvc_builds():
    assert places(cpp(b"// \xb0\\\nf();\n", pages=932, encoding="gbk")) == [(TRAIL, 1)]
    assert cpp(b"// \xb0\\ \nf();\n", pages=932, encoding="gbk") == []


@pytest.mark.parametrize("encoding", ["encoding: cp932, ", ""])
@pytest.mark.parametrize(
    ("name", "source", "lines"),
    [
        ("a.hlsl", "// 使用可能\nfloat a;\n// 表示\n", [1]),
        ("a.usf", "/* 表*/ // 表.\nfloat a;\n", []),
        ("a.lua", "-- 表\nprint(\"一覧表\")\nprint('表示')\n", [2, 3]),
        ("a.lua", 'a = [[表]] --[==[ "表示" ]==]\nb = "表\\示"\n', []),
    ],
)
def test_shaders_and_lua_are_read_byte_by_byte_on_every_machine(encoding, name, source, lines):
    entry = encoding + "compiler-code-pages: 932, rules: {non-ascii: off}"
    findings = judge(source.encode("cp932"), name, entry=entry)
    assert places(findings) == [(TRAIL, line) for line in lines]
    assert not any("MSVC" in finding.message for finding in findings)


@pytest.mark.skipif(not LUA, reason="no lua")
def test_the_advice_for_lua_gives_the_bytes_that_were_meant():
    source = 'io.write("表1")'.encode("cp932")
    [finding] = judge(source, "a.lua", entry="encoding: cp932, rules: {non-ascii: off}")
    advised = source.replace(b"\x95\\", finding.advice.split()[1].encode())
    printed = [subprocess.run([LUA, "-"], input=each, capture_output=True).stdout for each in (source, advised)]
    assert printed[0] != printed[1] == "表1".encode("cp932")


def test_a_unicode_file_is_judged_as_workspaces_get_it():
    def judged(comment, entry):
        return judge(f"// {comment}\nf();\n".encode(), "a.cpp", "unicode", "cjk-source", entry, stored=True)

    entry = "encoding: cp932, compiler-code-pages: [932, 1252]"
    assert places(judged("使用可能", entry)) == [(TRAIL, 1)]
    assert judged("終了", entry) == []
    assert places(judged("é.", entry)) == [("invalid-encoding", 1)]
    assert "assumes that workspaces get this file as UTF-8" in judged("終了", "")[0].message
