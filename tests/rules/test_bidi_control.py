import pytest

from support.judging import judge, places


@pytest.mark.parametrize("control", "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
@pytest.mark.parametrize(("codec", "type"), [("utf-8", "text"), ("utf-16", "utf16"), ("utf-16-be", "binary+l")])
def test_each_control_in_each_form(control, codec, type):
    [finding] = judge(f"a = 1;\n/* {control} */ b = 2;\n".encode(codec), "a.cs", type)
    assert finding[:4] == (2, 4, "bidi-control", "error")
    assert f"U+{ord(control):04X}" in finding.message


@pytest.mark.parametrize("name", ["a.int", "a.po", "a.txt", "a.json"])
def test_localisation_may_use_them(name):
    assert judge("a=\u202bשלום\u202c\n".encode(), name, preset="utf8") == []


def test_direction_marks_reorder_nothing():
    assert judge("// \u200f\u200e.\n".encode(), "a.cs", "utf8") == []


def test_a_stray_byte_does_not_hide_one():
    assert ("bidi-control", 1) in places(judge(b"/* \xe2\x80\xae \xff */\n", "a.cpp", preset="cjk-source"))


def test_the_same_bytes_in_shift_jis_are_characters():
    assert (
        judge(
            "// あ竄ｮ.\n".encode("cp932").replace(b"\xe2\x82", b"\xe2\x80"),
            "a.c",
            preset="cjk-source",
            entry="encoding: cp932",
        )
        == []
    )
