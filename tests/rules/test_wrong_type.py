import pytest

from support.judging import judge, places

TEXTS = ["[Menu]\r\nA=1\r\n", "名前=表示\r\n説明=これは日本語の文章です\r\n", "あいうえお\r\n", "Имя=Значение\n", "ab"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text_is_one_finding_that_names_its_form(text, bom, codec):
    [finding] = judge((bom + text * 50).encode(codec), name="a.cpp")
    assert (finding.rule, finding.line) == ("wrong-type", 1)
    assert codec.upper().replace("-LE", "LE").replace("-BE", "BE") in finding.message
    assert ("without a BOM" in finding.message) == (not bom)


def test_utf16_that_a_windows_sync_has_already_corrupted():
    assert places(judge("A=1\r\nB=2\r\n".encode("utf-16").replace(b"\n", b"\r\n"))) == [("wrong-type", 1)]


@pytest.mark.parametrize("content", [b"abcd\n\0", b"abc\0def\0ghi\0", b"name\0\0\0\0\0\0\0\0", b"\0" * 12, b"a\0"])
def test_ascii_with_nuls_is_not_wide(content):
    assert judge(content) == []


@pytest.mark.parametrize("type", ["utf8", "unicode"])
def test_other_eight_bit_types(type):
    assert places(judge("A=1\n".encode("utf-16"), type=type)) == [("wrong-type", 1)]


def test_with_the_rule_off_the_bom_is_still_not_ascii():
    assert places(judge("A=1\n".encode("utf-16"), entry="rules: {wrong-type: off}")) == [("non-ascii", 1)]
