import pytest

from support.judging import checklists_for, judge, places, plan

QUIET = "rules: {non-ascii: off}"


@pytest.mark.parametrize("type", ["utf8", "unicode"])
@pytest.mark.parametrize("bad", [b"\xff", b"\xc0\xaf", b"\xed\xa0\x80", b"\xe6\x97"])
def test_unicode_types_wants_utf8(type, bad):
    [finding] = judge("é\né".encode() + bad, type=type, stored=True)
    assert finding[:3] == (2, 2, "invalid-encoding")


def test_the_paths_encoding():
    entry = f"encoding: Shift-JIS, {QUIET}"
    assert judge("①髙\n".encode("cp932"), entry=entry) == []
    assert places(judge(b"a\n\x82\xa0\n\x82\n", entry=entry)) == [("invalid-encoding", 3)]


def test_utf8_on_a_legacy_path_is_named():
    [finding] = judge("a\n日本語\n".encode(), entry=f"encoding: cp932, {QUIET}")
    assert "is saved as UTF-8, but the policy says Shift-JIS" in finding.message
    assert ". U+" in finding.message


@pytest.mark.parametrize(
    ("codec", "text"), [("cp1251", "Ворота"), ("cp1252", "Porte fermée"), ("cp1250", "Weź klucz"), ("gbk", "检查大门")]
)
@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.xml", "a.ini", "a.lua", "a.dlg"])
@pytest.mark.parametrize(("saved_as", "type"), [("utf-8", "text"), ("utf-8-sig", "text"), ("utf-8-sig", "utf8")])
def test_a_folder_in_a_code_page_refuses_utf8_and_gets_it_converted(codec, text, name, saved_as, type):
    checklists = checklists_for("default", f"encoding: {codec}, {QUIET}")
    content = f"a\n{text}\n".encode(saved_as)
    assert [rule for rule, _ in places(judge(content, name, type, checklists=checklists))] == ["invalid-encoding"]
    draft = plan(content, name, type, checklists)[1]
    assert (draft.content, draft.file.type, draft.findings) == (f"a\n{text}\n".encode(codec), b"text", 0)


def test_a_bom_that_only_the_type_adds_is_refused_even_on_ascii():
    assert places(judge(b"a\n", type="utf8", entry="encoding: cp1251", stored=True)) == [("invalid-encoding", 1)]


def test_utf16_is_refused_for_data_whose_reader_is_not_known():
    findings = judge("Ворота\n".encode("utf-16"), "a.dlg", "utf16", entry="encoding: cp1251")
    assert places(findings) == [("invalid-encoding", 1)]


def test_a_bom_overrides_the_encoding_where_the_tool_honours_it():
    for name in ("a.cpp", "a.cs", "a.ps1"):
        assert judge("// 日本語\n".encode("utf-8-sig"), name, entry=f"encoding: cp932, {QUIET}") == []
    declared = '<?xml version="1.0" encoding="utf-8"?><a>日本語</a>'
    assert judge(declared.encode("utf-8-sig"), "a.config", entry=f"encoding: cp932, {QUIET}") == []
    assert judge("日本語\n".encode("utf-16"), "a.ini", "binary+l", entry="encoding: cp932") == []


def test_one_bad_byte_is_one_finding():
    assert places(judge(b"caf\xe9\n", entry="encoding: utf-8")) == [("invalid-encoding", 1)]


def test_a_warning_does_not_hide_an_error():
    findings = judge(b"caf\xe9\n", entry="encoding: utf-8, rules: {invalid-encoding: warning}")
    assert places(findings) == [("non-ascii", 1)]


def test_binary_sources_count_and_assets_do_not():
    assert places(judge(b"\xe9\n", "a.ini", "binary+l", entry="encoding: utf-8")) == [("invalid-encoding", 1)]
    assert judge(b"\xe9\n", "a.png", "binary+l", entry="encoding: utf-8") == []


def test_a_path_that_must_be_utf16():
    assert places(judge(b"A=1\n", entry="encoding: utf-16")) == [("invalid-encoding", 1)]
    assert judge("A=1\n".encode("utf-16"), type="utf16", entry="encoding: utf-16") == []


@pytest.mark.parametrize("name", ["Text.shader", "Text.cginc"])
def test_unitys_shaders_keep_their_bom_in_a_folder_with_a_code_page(name):
    assert judge(b"\xef\xbb\xbfstruct vertex;\n", name, entry=f"encoding: cp949, {QUIET}") == []


def test_a_line_of_utf8_that_the_code_page_cannot_read_is_converted():
    entry, start, line = f"encoding: cp932, {QUIET}", "// 扉を開ける\nint a;\n// 画面を描く\n", "// 扉が開いている。\n"
    content = start.encode("cp932") + line.encode()
    assert [finding.rule for finding in judge(content, "a.cs", entry=entry)] == ["invalid-encoding"]
    assert plan(content, "a.cs", "text", checklists_for(entry=entry), "cp932")[1].content == (start + line).encode(
        "cp932"
    )
