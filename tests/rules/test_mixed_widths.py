import random

import pytest

from p4enc.text.utf16 import in_one_width
from support.judging import checklists_for, judge, places, plan

HEAD = "[Core]\r\nFirstSetting=Value\r\nSecondSetting=Value\r\nThirdSetting=Value\r\nFourthSetting=Value\r\n"


@pytest.mark.parametrize(("type", "rule"), [("text", "wrong-type"), ("binary+l", "bad-utf16")])
@pytest.mark.parametrize("added", ["New=3\r\n", "\ufeffNew=3\r\n", "設定です\r\n", "New=上\n"])
@pytest.mark.parametrize("head", [HEAD, "x" + HEAD])
def test_utf16_appended_to_eight_bit_text(type, rule, added, head):
    content = head.encode() + added.encode("utf-16-le")
    assert places(judge(content, "a.ini", type, "utf8")) == [(rule, 6)]
    assert plan(content, "a.ini", type, checklists_for("utf8"))[1].content == (head + added.lstrip("\ufeff")).encode()


@pytest.mark.parametrize("type", ["utf16", "binary+l", "text"])
@pytest.mark.parametrize("added", ["Name=Player One\nName=Player Two\n", "B=2\r\n", "B=22\r\n", "Name=Café\n"])
def test_eight_bit_lines_appended_to_utf16(type, added):
    content = "[上]\r\n".encode("utf-16") + added.encode()
    assert places(judge(content, "a.int", type))[:1] == [("wrong-type", 1) if type == "text" else ("bad-utf16", 2)]
    assert plan(content, "a.int", type, checklists_for())[1].content == f"[上]\r\n{added}".encode("utf-16")


def test_appended_lines_in_an_unknown_code_page_are_left():
    content = "[A]\r\n".encode("utf-16") + "B=設定\r\n".encode("cp932")
    assert plan(content, "a.int", "utf16", checklists_for())[1].content == content


@pytest.mark.parametrize("text", ["A=ਪੰਜਾਬੀ…\n", "A=“ગુજરાતી”\n", "A=漢字ਪੰਜਾਬੀ漢字\n", "上海\n上\n名上\n"])
def test_real_text_with_the_byte_0a_is_sound(text):
    content = text.encode("utf-16")
    assert (judge(content, "a.int", "utf16"), in_one_width(content)) == ([], content)


def test_joining_is_exact_or_does_nothing():
    joined = 0
    for seed in range(2000):
        chance = random.Random(seed)
        words = ["a", "Key=", "上", "名", "あ", " ", "é", "12"]
        lines = [
            "".join(chance.choices(words, k=chance.randint(0, 5))) + chance.choice(["\n", "\r\n"]) for _ in range(4)
        ]
        content = b"".join(line.encode(chance.choice(["utf-8", "utf-16-le"])) for line in lines)
        if (result := in_one_width(content)) != content:
            joined += 1
            assert result in ("".join(lines).encode(), "".join(lines).encode("utf-16")), content
    assert joined > 1000


@pytest.mark.parametrize("type", ["utf16", "binary+l"])
def test_translated_line_ends_are_named(type):
    content = "[A]\r\nA=1\r\nB=2\r\nC=3\r\n".encode("utf-16").replace(b"\n", b"\r\n")
    on_server = [judge(content.decode("utf-16").encode(), "a.int", "utf16", "ue3", stored=True)]
    for [finding] in [judge(content, "a.int", type, "ue3"), *on_server]:
        assert (finding.rule, finding.line, "extra CR byte" in finding.message) == ("bad-utf16", 2, True)
