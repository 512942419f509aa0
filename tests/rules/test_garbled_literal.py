import pytest

from support.judging import checklists_for, cpp, judge, places, plan

RULE = "garbled-literal"
PAGES = (1252, 932, 936, 949, 950, 65001)


def failing_pages(source, saved_as="utf-8", severity="error", **settings):
    return {page for page in PAGES if (RULE, 1) in places(cpp(source, saved_as, page, **settings), severity)}


@pytest.mark.parametrize(
    "literal",
    [
        *(f'{prefix}"制限"' for prefix in ("L", "u", "U", "u8")),
        *(f'{macro}( "制限" )' for macro in ("TEXT", "_T", "_TEXT", "__T", "wxT")),
        'LR"(制限)"',
        "L'é'",
        'L"a" /* b */ "制限"',
        '"制限" "a"\n L"b"',
        'TEXT("a" "制限")',
    ],
)
def test_a_wide_literal_needs_a_bom(literal):
    assert places(cpp(f"f({literal});\n", pages=1252)) == [(RULE, 1)]
    assert cpp(f"f({literal});\n", pages=65001) == []


@pytest.mark.parametrize(
    "source",
    [
        'f("制限");',
        'f(L"a", "制限");',
        'GETTEXT("制限"); URL"制限";',
        '#if 0\nf(L"制限");\n#endif',
        '#pragma message(L"制限")',
        'static_assert(true, L"制限");',
        '// L"制限"',
    ],
)
def test_what_is_narrow_or_never_compiled_passes_on_1252(source):
    assert cpp(source + "\n", pages=1252) == []


@pytest.mark.parametrize(
    ("literal", "saved_as", "pages"),
    [
        ('L"設定"', "cp932", {1252, 936, 949, 950, 65001}),
        ('L"café."', "cp1252", {932, 936, 949, 950, 65001}),
        ('"中 x"', "utf-8", {936, 949, 950}),
        ('"é"', "utf-8", set()),
        ('"café"', "cp1252", {65001}),  # On the other pages it is swallowed-byte.
        ('"éa\\n."', "cp1252", {949, 65001}),
        ('"éab\\n."', "cp1252", {949}),
        ('"ÿ."', "cp1252", set()),
    ],
)
def test_the_pages_that_garble_it(literal, saved_as, pages):
    assert failing_pages(f"f({literal});\n", saved_as, encoding=saved_as) == pages


def test_a_second_code_for_a_character_changes_text_that_only_looks_like_it():
    assert failing_pages(b'f("\xed\x40");\n', encoding="gbk") >= {932}
    assert cpp(b'f("\xed\x40");\n', pages=932, encoding="cp932") == []


def test_with_no_encoding_a_file_may_be_in_the_one_listed_page():
    assert cpp('f(L"设置");\n', "gbk", 936) == []
    assert places(cpp('f(L"设置");\n', "gbk", [936, 1252])) == [(RULE, 1)]


@pytest.mark.parametrize(("saved_as", "type"), [("utf-8-sig", "text"), ("utf-8", "utf8"), ("utf-16", "utf16")])
def test_with_a_bom_a_narrow_literal_only_warns(saved_as, type):
    assert failing_pages('f("制限");\n', saved_as, "warning", type=type) == {1252}
    assert failing_pages('f("制限");\n', saved_as, type=type) == set()
    assert failing_pages('f(L"制限", TEXT("制限"));\n', saved_as, "warning", type=type) == set()


def test_with_a_bom_each_part_of_a_wide_literal_needs_its_prefix():
    assert failing_pages('f(L"a" "制限");\n', "utf-8-sig") == {1252}


def test_a_literal_that_another_rule_refuses_is_one_finding():
    assert places(cpp('f(L"表示");\n', "cp932", 1252, "cp932")) == [("backslash-trail", 1)]
    assert places(cpp('f(L"表示");\n', "cp932", 1252, "cp932", "rules: {backslash-trail: warning}")) == [(RULE, 1)]


def test_a_matlab_file_is_not_read_as_c():
    assert cpp("% 制限 L'é'\n", pages=1252, name="a.m") == []


def test_the_wording():
    [finding] = cpp('Show(L"Café");\n', pages=1252)
    assert (finding.column, finding.message) == (
        11,
        'This literal, "Café", will be shown as other text. '
        'It is saved as UTF-8 with no BOM, so MSVC on Western Windows reads "Ã©".',
    )
    assert finding.advice == "save the file as UTF-8 with a BOM, or write \\u00E9 in its place"
    assert judge('f(L"é");\n'.encode(), "a.cpp")[0].advice == "write \\u00E9 in its place"


def test_fix_adds_a_bom_unless_that_changes_a_narrow_literal():
    checklists = checklists_for("cjk-source", "compiler-code-pages: 1252")
    wide, both = 'f(L"制限");\n'.encode(), 'f(L"制限", "制限");\n'.encode()
    assert plan(wide, "a.cpp", "text", checklists)[1].content == b"\xef\xbb\xbf" + wide
    assert plan(both, "a.cpp", "text", checklists)[1].content.decode() == 'f(L"\\u5236\\u9650" /* 制限 */, "制限");\n'
    assert "put u8 or L before" in judge(both, "a.cpp", checklists=checklists)[0].cause.advice


def test_a_file_that_one_bom_repairs_is_reported_once(p4enc, policy, tmp_path):
    (tmp_path / "a.cpp").write_bytes('// 中\nf(L"制限");\n#pragma region 初期化 \n'.encode())
    run = p4enc("check", "--config", policy("extends: cjk-source"), "a.cpp")
    assert run.out.count(": error ") == run.out.count("p4enc fix") == 1
    assert "(3 lines: 1-3)" in run.out
