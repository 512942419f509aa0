"""What `fix` writes in a C++ literal, and what it leaves. test_against_gcc and test_against_msvc prove the values."""

import pytest

from support.judging import checklists_for, cpp, judge, plan

ALL = [932, 936, 949, 950, 1252]


def fixed(source, saved_as="utf-8", pages=ALL, name="a.cpp", encoding=None, preset="cjk-source", type="text"):
    checklists = checklists_for(preset, f"encoding: {encoding or saved_as}, compiler-code-pages: {pages}")
    original, draft = plan(f"{source}\n".encode(saved_as), name, type, checklists)
    assert original.errors
    assert draft is original or not draft.errors
    return draft.content.decode(saved_as).removesuffix("\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('f("Wait…");', r'f("Wait\xE2\x80\xA6");'),
        ('f("Café…");', r'f("Café\xE2\x80\xA6");'),
        ('f("…and");', r'f("\342\200\246and");'),
        ('f("…\\\n1");', 'f("\\342\\200\\246\\\n1");'),
        ('f("한글"_s);', r'f("\xED\x95\x9C\xEA\xB8\x80"_s /* 한글 */);'),
        ('f("한*/글");', r'f("\xED\x95\x9C*/\xEA\xB8\x80" /* 한* /글 */);'),
        ('f("é", L"é", u8"😀", U\'é\');', r"""f("é", L"\u00E9", u8"\U0001F600", U'\u00E9');"""),
        ('f("é", L"a" "é");', r'f("é", L"a" L"\u00E9");'),
        ('f("é", TEXT("a" "é"));', r'f("é", TEXT("a" ) TEXT("\u00E9"));'),
        ('\ufefff(L"a" "😀");', '\ufefff(L"a" L"😀");'),
        ('f(R"(…)");', r'f("\xE2\x80\xA6");'),
        ('f(R"x(\\a …\n")x");', 'f(R"x(\\a )x" "\\xE2\\x80\\xA6" R"x(\n")x");'),
        ("case'…':", "case(0xE280A6 /* … */):"),
        ('static_assert(sizeof("…") > 1, "中");', r'static_assert(sizeof("\xE2\x80\xA6") > 1, "中 ");'),
        ('f("é");\n#pragma message("中")', 'f("é");\n#pragma message("中 ")'),
        ('f("é");\n[[deprecated("中")]] int a;', 'f("é");\n[[deprecated("\\u4E2D")]] int a;'),
        ('f("…", L"初期化", L"設定");', "\ufeff" + r'f("\xE2\x80\xA6", L"初期化", L"設定");'),
    ],
)
def test_utf8(before, after):
    assert fixed(before) == after


@pytest.mark.parametrize(
    ("saved_as", "pages", "before", "after"),
    [
        ("cp932", [932, 1252], 'f("メニューを表示する");', r'f("メニューを\x95\x5C示する");'),
        ("cp932", [932, 1252], 'f("一覧表\\n");', r'f("一覧\x95\x5C\n");'),
        ("cp932", [932, 1252], "f('表');", "f((0x955C /* 表 */));"),
        ("cp932", [932, 1252], 'f(_T("表"));', r'f(_T("\u8868"));'),
        ("cp950", [950, 1252], 'LOG("這個功\\能很好");', r'LOG("這個\xA5\x5C能很好");'),
        ("cp1252", ALL, 'f("25°");', r'f("25\xB0");'),
        ("cp1252", [1252, 65001], 'f("é a café");', r'f("\xE9 a caf\xE9");'),
    ],
)
def test_code_pages(saved_as, pages, before, after):
    assert fixed(before, saved_as, pages) == after


@pytest.mark.parametrize(
    "source",
    [
        "EXPECT_EQ(%s, a);",
        "LOG(f(%s));",
        "LOG(a << %s);",
        "ImGui::Text(%s);",
        'f("%%" PRIu64 %s);',
        "return (const char*)%s;",
        "#define LOG(s) puts(s)\nLOG(%s);",
        '#define TITLE %s\nf("a" TITLE "b");',
        '#define RED "r"\nf(RED %s);',
        "const char *a[] = {\n#ifdef A\n%s,\n#endif\n};",
    ],
)
def test_a_literal_that_stays_narrow_is_repaired(source):
    assert fixed(source % '"…"') == source % r'"\xE2\x80\xA6"'


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('LOG(1, "…");', "if the macro LOG leaves it narrow"),
        ('QStringLiteral("…");', "the macro QStringLiteral"),
        ('f(TAG "…");', "the macro TAG"),
        ('f("…" TAG);', "the macro TAG"),
        ('f(_T("a") "…");', "the macro _T"),
        ('#define w(s) L##s\n#define say(s) f(w(s))\nsay("…");', "the macro say"),
        ('#define say(s) LOG(s)\nsay("…");', "the macro say"),
        ('#define A "…"\n#define B A\nf(TEXT(B));', "the macro TEXT"),
        ('#define A "…"\nf(u"a" A);', "the code around it"),
        ('f(\n#if A\nL"a"\n#else\n"…"\n#endif\n);', "the code around it"),
        ('#define _T(s) s\nf("é", _T("…"));', "the code around it"),
        ('#define show(x) #x\nshow(f("…"));', "show may make a string of this code"),
        ('STRINGIFY(f(L"…"));', "STRINGIFY may make a string of this code"),
        ('f("é");\n#include "中"', "escapes do not work here"),
        ('f("é");\n#pragma comment(lib, "中")', "escapes do not work here"),
        ('asm volatile("# …");', "escapes do not work here"),
        ('_Pragma("message(\\"…\\")")', "escapes do not work here"),
        ('#pragma execution_character_set("utf-8")\nf("…");', "put u8 before"),
        ("f('😀');", "write its value as a number"),
        ('f("\\…");', "put u8 or L before"),
    ],
)
def test_where_the_meaning_is_not_known_nothing_is_written(source, words):
    assert fixed(source) == source
    assert words in cpp(source + "\n")[0].advice


def test_a_header_cannot_know_how_its_macro_is_used():
    source = '#define TITLE "Wait…"'
    assert fixed(source, name="a.h") == source
    [finding] = cpp(source + "\n", name="a.h")
    assert finding.cause is None
    assert finding.advice == (
        r"if every use of TITLE leaves it narrow, write \xE2\x80\xA6 in its place. "
        r"If it is made wide, write \u2026 in its place"
    )


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ('f("é …1");', r'write "\xC3\xA9 \342\200\2461" in place of the quotes and their text'),
        (f'f("{"a" * 80} …… ");', r"write \xE2\x80\xA6\xE2\x80\xA6 in its place"),
        (f'f("{"a" * 80} 中中");', r"write \xE4\xB8\xAD"),
        (f'f("{"… " * 20}");', "put u8 or L before each non-ASCII string, and save the file as UTF-8 with a BOM"),
    ],
)
def test_the_advice_can_be_typed(source, advice):
    assert cpp(source + "\n")[0].advice.startswith(advice)


def test_an_encoding_that_is_not_sure_gets_no_escapes():
    latin = b'f("25\xb0");\n'
    for preset in ("cjk-source", "utf8"):
        assert plan(latin, "a.cpp", "text", checklists_for(preset))[1].content == latin
    for source, saved_as, encoding in [
        ('f("a", L"설정을 저장합니다", "파일");', "cp949", "gbk"),
        ('// 功\\能.\nf("成功\\t");', "cp950", "cp950"),
    ]:
        checklists = checklists_for("cjk-source", f"encoding: {encoding}, compiler-code-pages: 1252")
        original, draft = plan(f"{source}\n".encode(saved_as), "a.cpp", "text", checklists)
        assert original.errors
        assert draft is original


def test_a_file_that_can_be_converted_keeps_its_words():
    source = 'f(L"設定を保存します", L"円");'
    assert fixed(source, "cp932") == source
    assert cpp(source + "\n", "cp932", encoding="cp932")[0].remedy.request.target == "utf-8-bom"


def test_where_the_file_must_be_ascii_all_is_escaped():
    assert fixed('f("é 한글");', preset="default") == r'f("\xC3\xA9 \xED\x95\x9C\xEA\xB8\x80");'


def test_a_narrow_literal_is_not_escaped_once_its_bom_is_gone():
    source = '\ufefff("中");'
    assert fixed(source, preset="default") == source


@pytest.mark.parametrize("damage", ["\ufffd\ufffd", "Ã©tÃ© Ã\xa0 cÃ´tÃ©"])
def test_escapes_never_hide_damage(damage):
    checklists = checklists_for("cjk-source")
    for source in (f'f("é", LR"(…\n{damage})");\n', f'f("é", L"… {damage}");\n'):
        content = plan(source.encode(), "a.cpp", "text", checklists)[1].content
        assert b"FFFD" not in content
        assert b"00C3" not in content


def test_lua():
    checklists = checklists_for("default", "encoding: cp932, rules: {non-ascii: off}")
    source = 'print("予定表1を表示する", "一覧表\\n")\n'.encode("cp932")
    content = plan(source, "a.lua", "text", checklists)[1].content
    assert content.decode("cp932") == 'print("\\151\\092定\\149\\0921を\\149\\092示する", "一覧表\\n")\n'
    assert len(judge(content, "a.lua", checklists=checklists)) == 1


def test_no_rule_advises_escapes_in_a_multi_byte_constant():
    [finding] = judge("f('é');\n".encode(), "a.cpp")
    assert (finding.rule, "\\x" in finding.advice) == ("non-ascii", False)


@pytest.mark.parametrize(("macro", "offered"), [("f", [False]), ("LOG", [True]), ("STRINGIFY", [])])
def test_escapes_under_an_unknown_macro_are_a_guess(macro, offered):
    original, _ = plan(f'{macro}("…");\n'.encode(), "a.cpp", "text", checklists_for("cjk-source"))
    [hits] = original.check.hits
    repairs = hits.check.repair(original.block, hits.offsets[0])
    assert [repair.is_guess for repair in repairs if repair.edits] == offered
