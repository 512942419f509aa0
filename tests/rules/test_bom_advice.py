"""A BOM, and type utf8, which adds one at every sync, are offered only where they are known to be safe."""

import pytest

from support.judging import advice, checklists_for, judge, plan

TEXT = "a = 日本語のテキスト\n"
SAFE = ["a.cs", "a.cpp", "a.js", "a.py", "a.ps1", "a.csv", "a.xml"]
HARMED = ["a.meta", "a.tscn", "a.tres", "a.gltf", "a.glsl", "a.po", "a.toml", "a.lua", "a.bash"]
UNKNOWN = ["a.xyz", "README", "a.ini", "a.yaml", "a.md", "a.sql", "a.inc", "a.json"]


def gains_a_bom(content, name, checklists):
    drafts = [plan(content, name, "text", checklists, *request)[1] for request in ([], ["utf-8", "cp932"])]
    return any(draft.file.type == b"utf8" or draft.content.startswith(b"\xef\xbb\xbf") for draft in drafts)


@pytest.mark.parametrize("codec", ["utf-8", "cp932"])
@pytest.mark.parametrize("name", HARMED + UNKNOWN)
def test_non_ascii_adds_none_where_it_may_do_harm(name, codec):
    assert not gains_a_bom(TEXT.encode(codec), name, checklists_for())
    [fix] = advice(TEXT.encode(codec), name)
    assert ("-t utf8" in fix, "administrator" in fix or "utf16" in fix) == (False, True)


@pytest.mark.parametrize("name", SAFE)
def test_non_ascii_offers_type_utf8_where_it_is_safe(name):
    assert plan(TEXT.encode(), name, "text", checklists_for(), "utf-8")[1].file.type == b"utf8"


@pytest.mark.parametrize("name", HARMED + UNKNOWN)
def test_the_entry_that_the_page_gives_is_a_way_forward(name):
    assert judge(TEXT.encode(), name, entry="extends: utf8") == []


@pytest.mark.parametrize(("name", "is_safe"), [("a.cs", True), ("a.xyz", False), ("a.lua", False), ("a.ini", False)])
def test_utf8_on_a_code_pages_path(name, is_safe):
    content, entry = "// 日本語あ\n".encode(), "encoding: cp949, rules: {non-ascii: off}"
    assert any("BOM" in fix or "bom" in fix for fix in advice(content, name, entry=entry)) == is_safe


@pytest.mark.parametrize(
    ("name", "content", "preset", "is_asked_for"),
    [
        *((name, b"a\n", "utf8", False) for name in HARMED),
        ("a.py", b"# coding: utf8\n", "utf8", False),
        ("a.py", b"a\n", "utf8", True),
        ("a.po", b"#\n", "ue5", True),
        ("a.xyz", b"a\n", "utf8", True),  # The policy knows its own data.
    ],
)
def test_missing_bom_spares_what_a_bom_would_break(name, content, preset, is_asked_for):
    found = judge(content, name, preset=preset, entry="rules: {missing-bom: error}")
    assert [finding.rule for finding in found] == ["missing-bom"] * is_asked_for
