import pytest

from support.fixing import fixed
from support.judging import advice, checklists_for, judge, places, plan


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("it’s".encode(), "U+2019 (right single quotation mark),"),
        ("表".encode(), "U+8868, but"),
        ("it’s".encode("cp1252"), "byte 92, but"),
        ("表示".encode("cp932"), "byte 95, but"),
        ("あ".encode("cp932"), "bytes 82 A0, but"),
        (b"a\x1b[0m", "U+001B is a control"),
        (b"a\x7f", "U+007F is a control"),
        (b"\xef\xbb\xbfa", "starts with U+FEFF (byte order mark)"),
    ],
)
def test_names_the_character_only_when_the_encoding_is_evident(content, words):
    [finding] = judge(content)
    assert words in finding.message


def test_the_policys_encoding_makes_it_evident():
    [finding] = judge("a表".encode("cp932"), entry="encoding: cp932")
    assert (finding.column, "U+8868" in finding.message) == (2, True)


@pytest.mark.parametrize("line_end", ["win", "unix"])
@pytest.mark.parametrize("ends", [("\n", "\n"), ("\r\n", "\r\n"), ("\r", "\r"), ("\r\n", "\r"), ("\r", "\r\n")])
def test_lines_and_columns_with_any_line_ends_and_no_final_one(ends, line_end):
    content = f"a{ends[0]}béé{ends[1]}\tcd日".encode()
    assert [finding[:2] for finding in judge(content, line_end=line_end)] == [(2, 2), (3, 4)]


@pytest.mark.parametrize("type", ["text", "text+x", "ktext", "xtext", "ctext+l", "kxtext", "ltext", "text+S16"])
def test_every_spelling_of_text(type):
    assert places(judge(b"\xe9", type=type)) == [("non-ascii", 1)]


@pytest.mark.parametrize("type", ["binary", "ubinary", "tempobj", "symlink", "apple", "utf8", "unicode"])
def test_other_types_may_hold_anything(type):
    assert judge("é".encode(), type=type) == []


def test_a_bom_that_the_policy_asks_for_is_no_offence():
    entry = "rules: {missing-bom: error}"
    assert judge(b"\xef\xbb\xbfa\n", entry=entry) == []
    assert [finding[:3] for finding in judge("aé".encode("utf-8-sig"), entry=entry)] == [(1, 2, "non-ascii")]


def test_the_fix_keeps_the_types_modifiers_and_quotes_the_name():
    [fix] = advice("日".encode(), name="a b@2.txt", type="kxtext")
    assert fix.endswith('p4 reopen -t utf8+kx "a b%402.txt"')


def on_2015_1(content, name, preset="default"):
    return advice(content, name, checklists=checklists_for(preset, has_utf8_type=False))


@pytest.mark.parametrize(
    "name", ["a.py", "a.sh", "a.bat", "a.json", "a.lua", "a.java", "CMakeLists.txt", "a.md", "a.xyz"]
)
def test_utf16_is_advised_only_where_the_files_tool_reads_it(name):
    [fix] = on_2015_1("rem 日\n".encode(), name)
    assert fix == "write it in ASCII, or ask your Perforce administrator to allow other text in this file"


@pytest.mark.parametrize("name", ["a.sh", "a.bat", "a.json", "a.lua", "a.java"])
def test_type_utf8_is_not_advised_where_its_bom_would_do_harm(name):
    assert "run:" not in advice("a = 日\n".encode(), name)[0]


def test_only_a_type_that_the_server_has_is_advised():
    assert on_2015_1("日\n".encode(), "a.txt")[0].endswith("p4enc fix --write --to utf-16 a.txt")


@pytest.mark.parametrize(
    ("name", "source", "escape"),
    [
        ("a.json", '"é"', r"\u00E9"),
        ("a.py", "'é'", r"\u00E9"),
        ("a.rs", '"é"', r"\u{E9}"),
        ("a.c", '"é "', r"\xC3\xA9"),
    ],
)
def test_a_literal_gets_its_languages_escape(name, source, escape):
    assert on_2015_1(source.encode(), name)[0].startswith(f"write {escape} in its place")


@pytest.mark.parametrize("name", ["a.cs", "a.txt"])
def test_no_command_is_named_for_a_curly_quote_that_fix_leaves(name):
    assert advice("// it’s\n".encode(), name) == ["write ' in its place"]


def test_a_stray_bom_is_to_be_removed():
    assert advice("a\n\ufeffb\n".encode()) == ["delete it, or run: p4enc fix --write a.txt"]
    assert advice("\ufeff[A]\n".encode(), "a.ini", preset="ue3") == ["remove the BOM, or run: p4enc fix --write a.ini"]


@pytest.mark.parametrize(
    ("name", "line", "repaired"),
    [
        ("a.cpp", "g(); // say “hi”", 'g(); // say "hi"'),
        ("a.hlsl", 'g("say “hi”");', None),
        ("a.hlsl", "g(“hi”); // it’s", None),
        ("a.hlsl", '/* it’s */ g("it’s");', None),
        ("a.ini", "Say=“hi”", None),
    ],
)
def test_punctuation_is_rewritten_only_in_a_comment(name, line, repaired):
    assert plan(line.encode(), name, "text", checklists_for())[1].content.decode() == (repaired or line)


@pytest.mark.parametrize(
    ("name", "text", "keeps_bom"),
    [("a.int", "A=扉", True), ("a.ini", "A=扉", True), ("a.ini", "A=1", False), ("a.json", '["扉"]', False)],
)
def test_fix_keeps_a_bom_that_the_files_reader_may_need(name, text, keeps_bom):
    content = fixed(name, None, text.encode("utf-8-sig"), preset="default").content
    assert content == text.encode("utf-8-sig" if keeps_bom else "utf-8")


def test_fix_removes_a_bom_that_this_edit_added():
    old = "A=扉\n".encode()
    new = "\ufeffA=扉\nB=1\n".encode()
    assert fixed("a.ini", old, new, preset="default", entry="inherited: warning").content == new[3:]
