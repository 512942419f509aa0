import pytest

from support.judging import checklists_for, cpp, judge, places, plan

RULE = "stray-character"


@pytest.mark.parametrize(
    "code",
    [
        *(f"int{space}a;" for space in "\xa0\u3000\u2003"),
        "int a；",
        "f（a）;",
        "a = b \u2212 c;",
        "f(“a”);",
        "int a\u200bb;",
        "int c\u043eunt;",
        "int ＨＰ;",
        "int \u0301a;",
        "#define A 1\xa0",
    ],
)
def test_stray_whatever_reads_it(code):
    assert places(cpp(f"f();\n{code}\n", pages=65001)) == places(cpp(f"f();\n{code}\n", "utf-8-sig")) == [(RULE, 2)]


@pytest.mark.parametrize(
    "code",
    [
        "int 体力, 체력, größe, скорость, π, 敵ＨＰ, ステージ１, a$é;",
        "// a\xa0b；\nf(L\"\u3000\", L'；'); /* “ */",
        "#if 0\n使わない。\n#endif 。",
        "#error 未対応です。",
        "#include <設定／a.h>",
        "#pragma region 初期化（前半）",
    ],
)
def test_ordinary_text_passes(code):
    assert cpp(code + "\n", pages=65001) == cpp(code + "\n", "utf-8-sig") == []


@pytest.mark.parametrize(
    ("code", "saved_as", "pages"),
    [
        ("#pragma region 初期化 ", "utf-8", {1252, 950}),
        ("#pragma region 終わり。", "cp932", {1252, 932, 950}),
        ("int 体力 = 1;", "cp932", {1252, 950}),
        ("int 中=1;", "utf-8", {936, 949, 950}),
    ],
)
def test_the_pages_that_reject_a_name(code, saved_as, pages):
    failing = {
        page for page in (1252, 932, 936, 949, 950) if cpp(code + "\r\n", saved_as, page, saved_as, type="binary+l")
    }
    assert failing == pages


@pytest.mark.parametrize(
    ("code", "name", "compilers"),
    [
        ("int\xa0a;", "a.cpp", "gcc and MSVC with /utf-8"),
        ("int\xa0a；", "a.cpp", "gcc and MSVC with /utf-8"),
        ("int a。;", "a.cpp", "gcc, clang and MSVC with /utf-8"),
        ("int a①;", "a.cpp", "clang"),
        ("#pragma region a。", "a.cpp", "MSVC with /utf-8"),
        ("int a①;", "a.c", None),
    ],
)
def test_only_the_compilers_that_reject_it_are_named(code, name, compilers):
    harms = [finding.message.split(". ")[0] for finding in cpp(code + "\n", pages=65001, name=name)]
    assert harms == ([f"This line will not compile with {compilers}"] if compilers else [])


def test_the_wording():
    [finding] = cpp("f(a)；\n", pages=65001)
    assert (finding.column, finding.advice) == (5, "write ; (ASCII) in its place")
    assert finding.message.endswith("It has U+FF1B (fullwidth semicolon), which looks like ;.")


@pytest.mark.parametrize(
    ("name", "type", "saved_as", "severity"),
    [
        ("a.txt", "text", "utf-8", "warning"),
        ("a.py", "utf8", "utf-8-sig", "error"),
        ("a.int", "utf16", "utf-16", "error"),
    ],
)
def test_a_bom_past_the_start_of_any_text(name, type, saved_as, severity):
    findings = judge("a\n\ufeffb\ufeff\n".encode(saved_as), name, type, entry="rules: {non-ascii: off}")
    assert (places(findings, severity), len(findings)) == ([(RULE, 2)], 1)


def test_the_same_bytes_in_a_legacy_encoding_are_no_bom():
    assert judge(b"a\n\xef\xbb\xbf\xc6\n", entry="encoding: gbk, rules: {non-ascii: off}") == []


@pytest.mark.parametrize(
    ("saved_as", "before", "after"),
    [
        ("utf-8", "int\xa0a\u3000\u3000= 1; // \xa0.\n", "int a  = 1; // \xa0.\n"),
        ("cp932", "\u3000f();\n", " f();\n"),
        ("cp932", "f(" + "1,\u3000" * 20 + '"\u3000");\n', "f(" + "1, " * 20 + '"\u3000");\n'),
        ("utf-8", "// a\n\ufeffint a;\n", "// a\nint a;\n"),
        (
            "utf-8",
            "#pragma region 初期化 \n#pragma region 終了 \n",
            "\ufeff#pragma region 初期化 \n#pragma region 終了 \n",
        ),
        ("cp932", "#pragma region 初期化\n", "#pragma region // 初期化\n"),
        ("utf-8", 'LOG(R"(\n\ufeff)");\n', None),
        ("utf-8", "int a；\n", None),
    ],
)
def test_repairs(saved_as, before, after):
    checklists = checklists_for("cjk-source", f"encoding: {saved_as}, compiler-code-pages: [1252, 932]")
    original, draft = plan(before.encode(saved_as), "a.cpp", "text", checklists)
    assert original.errors
    assert draft.content.decode(saved_as) == (after or before)
