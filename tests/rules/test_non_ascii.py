import pytest

from support.judging import judge, places


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("it’s".encode(), "U+2019 (right single quotation mark), a curly quote,"),
        ("表".encode(), "U+8868 in a text file"),
        ("it’s".encode("cp1252"), "byte 92 in a text file"),
        ("表示".encode("cp932"), "byte 95 in a text file"),
        ("あ".encode("cp932"), "bytes 82 A0 in a text file"),
        (b"a\x1b[0m", "control character U+001B"),
        (b"a\x7f", "control character U+007F"),
        (b"\xef\xbb\xbfa", "starts with U+FEFF (byte order mark)"),
    ],
)
def test_names_the_character_only_when_the_encoding_is_evident(content, words):
    [finding] = judge(content)
    assert words in finding.message


def test_the_policys_encoding_makes_it_evident():
    [finding] = judge("a表".encode("cp932"), entry="encoding: cp932")
    assert (finding.column, finding.message.split()[0]) == (2, "U+8868")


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
    [finding] = judge("日".encode(), name="a b@2.txt", type="kxtext")
    assert finding.fix.endswith('p4 reopen -t utf16+kx "a b%402.txt"')
