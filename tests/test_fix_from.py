"""Which encoding `fix` converts from, and when it will not say."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ANY_TEXT = "paths: [{match: //..., rules: {non-ascii: off}}]"
AS_SHIFT_JIS = "paths: [{match: //..., encoding: cp932, rules: {non-ascii: off}}]"
ALL_THREE = ["--from", "cp932,gbk,cp949"]
TEXTS = {
    "cp932": "; 扉が開いているかどうかを調べる\n; 参照カウンタを増やす\n",
    "gbk": "; 检查门是否已经打开\n; 保存当前的设置\n",
    "cp949": "; 문이 열려 있는지 확인한다\n; 그것을 현재 값에 더한다\n",
}


def command_after(words, output):
    return shlex.split(re.search(re.escape(words) + ".*\n.*run: p4enc (.*)", output)[1])


@pytest.mark.parametrize("codec", TEXTS)
@pytest.mark.parametrize(
    "flags",
    [
        ALL_THREE,
        [*ALL_THREE, "--to", "utf-8"],
        ["--from", "Shift_JIS, GB2312，euc-kr,utf-8"],
        ["--from", "cp932 gbk", "--from", "cp949"],
    ],
)
def test_each_file_takes_the_encoding_that_its_text_shows(fix, codec, flags):
    run, after = fix("a.txt", TEXTS[codec].encode(codec), ANY_TEXT, *flags)
    assert (after.decode("utf-8-sig"), run.status) == (TEXTS[codec], 0)


def test_with_no_to_a_file_becomes_what_its_finding_asks_for(fix):
    assert fix("a.int", TEXTS["gbk"].encode("gbk"), "extends: ue3", *ALL_THREE)[1] == TEXTS["gbk"].encode("utf-16")


@pytest.mark.parametrize("content", [b"A=1\n", "A=é\n".encode(), "A=表 示\n".encode("utf-16")])
def test_with_no_to_sound_unicode_stays(fix, content):
    run, after = fix("a.txt", content, ANY_TEXT, *ALL_THREE)
    assert (after, run.status) == (content, 0)


@pytest.mark.parametrize(
    ("name", "start", "config", "flags"),
    [
        ("a.txt", "", ANY_TEXT, ["--from", "cp932"]),
        ("a.txt", "", ANY_TEXT, ["--from", "cp932,cp949"]),
        ("a.txt", "", ANY_TEXT, ["--from", "cp1252"]),
        ("a.cs", "", AS_SHIFT_JIS, []),
        ("a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?>\n', ANY_TEXT, []),
    ],
)
def test_a_named_encoding_that_the_text_contradicts_is_not_used(fix, p4enc, name, start, config, flags):
    content = (start + TEXTS["gbk"]).encode("gbk")
    run, after = fix(name, content, config, "--to", "utf-8", *flags)
    assert (after, run.status, "it looks like GBK, not" in run.out) == (content, 1, True)
    assert p4enc(*command_after("as GBK: ; 检查门是否已经打开", run.out)).status == 0
    assert Path(name).read_text("utf-8").endswith(TEXTS["gbk"])


@pytest.mark.parametrize("flags", [ALL_THREE, ["--from", "gbk"]])
def test_user_defined_characters_alone_show_no_code_page(fix, flags):
    content = ("; " + "¯" * 70 + "\n").encode("cp1252")
    run, after = fix("a.txt", content, ANY_TEXT, "--to", "utf-8", *flags)
    assert (after, run.status, "as Windows-1252: ; ¯¯¯" in run.out) == (content, 1, True)


def test_the_user_can_insist(fix, p4enc):
    content = "; 创建窗口\n".encode("gbk")
    run, _ = fix("a.txt", content, ANY_TEXT, "--from", "cp932")
    command = command_after("as Shift-JIS:", run.out)
    assert ("--insist" in command, p4enc(*command).status) == (True, 0)
    assert Path("a.txt").read_text("utf-8-sig") == content.decode("cp932")


def test_to_insist_on_an_encoding_takes_no_guess_in_any_file(fix):
    content = "A=Café crème\nB=CafÃ© noir é\n".encode()
    run, after = fix("a.ini", content, "extends: utf8", "--from", "cp1252", "--insist")
    assert (run.status, after, "that would be a guess" in run.out) == (1, content, True)
    assert "--from" not in command_after("+B=Café noir é", run.out.replace("If that", "if that"))


def test_too_little_text_decides_nothing_unless_the_policy_agrees(fix):
    content = "; 김성민\n".encode("cp949")
    run, after = fix("a.txt", content, ANY_TEXT, *ALL_THREE)
    assert (after, run.status, "too little text to tell CP949 from GBK" in run.out) == (content, 1, True)
    after = fix("a.html", content, AS_SHIFT_JIS.replace("cp932", "cp949"), *ALL_THREE)[1]
    assert after.decode("utf-8-sig") == "; 김성민\n"


@pytest.mark.parametrize(
    ("codec", "line", "rival"),
    [("cp949", "; 保存数据\n".encode("gbk"), "GBK"), ("cp932", b"; Copyright \xa9 Studio\n", "Windows-1252")],
)
@pytest.mark.parametrize("alone", [True, False])
def test_one_line_in_another_code_page_is_not_garbled(fix, codec, line, rival, alone):
    content = "".join(TEXTS[codec].replace(";", f"; {n}") for n in range(40)).encode(codec) + line
    run, after = fix("a.txt", content, ANY_TEXT, *(["--from", codec] if alone else ALL_THREE))
    assert (after, run.status, f"line 81 may be {rival}" in run.out) == (content, 1, True)


def test_one_broken_byte_does_not_hand_a_file_to_another_code_page(fix):
    content = TEXTS["gbk"].encode("gbk") + b"; \xb1\n"
    run, after = fix("a.txt", content, ANY_TEXT, "--from", "gbk,cp932,cp1252")
    assert (after, "line 3 is not valid GBK" in run.out) == (content, True)


@pytest.mark.parametrize(
    ("codec", "text"), [*TEXTS.items(), ("iso8859-5", "; Проверяет, открыта ли дверь, и сохраняет настройки игры\n")]
)
def test_with_no_from_the_readings_are_ranked_and_nothing_is_converted(fix, p4enc, codec, text):
    run, after = fix("a.txt", text.encode(codec), ANY_TEXT, "--to", "utf-8")
    assert (after, run.status) == (text.encode(codec), 1)
    assert re.search(rf"\(likeliest, --from {codec}\): (.*)", run.out)[1] in text.splitlines()
    preview = p4enc(*shlex.split(re.search("run: p4enc (.*)", run.out)[1]))
    assert f"reads: {text.splitlines()[0]}\n" in preview.out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--from", "cp932,klingon"], "'klingon' is not a known encoding"),
        (["--from", ","], "is not a known encoding"),
        (["--from", "cp932,utf-16"], "only code pages"),
        ([*ALL_THREE, "--insist"], "takes one encoding"),
        (["--ambiguous-as", "gbk"], "goes with --from or --to"),
    ],
)
def test_flags_that_make_no_sense(p4enc, flags, words):
    run = p4enc("fix", *flags, ".")
    assert (run.status, words in run.err) == (2, True)


def test_a_check_does_not_import_charset_normalizer():
    Path("a.ini").write_bytes("; Проверяет, открыта ли дверь\n".encode("iso8859-5"))
    program = "import sys; from p4enc.cli import main; main(['check', 'a.ini']); print(sorted(sys.modules))"
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    assert (b"p4enc.text.ranking" in output, b"charset_normalizer" in output) == (True, False)


def test_a_line_that_is_utf8_by_chance_is_not_taken_for_it(fix):
    content = (TEXTS["gbk"] + "; 忙碌\n").encode("gbk")
    run, after = fix("a.txt", content, ANY_TEXT, *ALL_THREE)
    assert (after, "as GBK: ; 忙碌" in run.out) == (content, True)


def test_one_word_in_another_code_page_is_not_garbled(fix):
    content = (TEXTS["cp949"] + 'A="한", "').encode("cp949") + 'あ"\n'.encode("cp932")
    run, after = fix("a.txt", content, ANY_TEXT, *ALL_THREE)
    assert (after, "line 3 may be Shift-JIS" in run.out) == (content, True)


def test_apostrophes_speak_for_windows_1252(fix):
    text = "; it’s\n; don’t\n; we’ll\n; I’m\n; they’re\n"
    assert fix("a.txt", text.encode("cp1252"), ANY_TEXT, "--from", "cp1252")[1] == text.encode("utf-8-sig")


@pytest.mark.parametrize("choice", ["gbk", "cp949"])
def test_of_several_encodings_a_doubtful_line_is_read_in_the_one_that_is_chosen(fix, choice):
    content = "A=目录\n".encode("gbk")
    _, after = fix("a.ini", content, ANY_TEXT, *ALL_THREE, "--ambiguous-as", choice, "--to", "utf-8")
    assert after.decode("utf-8-sig") == content.decode(choice)


def test_valid_utf8_that_looks_like_the_named_encoding_is_not_converted_unasked(fix):
    content = "; 目录 状态 小时\n".encode("gbk")
    run, after = fix("a.ini", content, ANY_TEXT, "--from", "gbk", "--to", "utf-16")
    assert (after, "valid both as UTF-8 and as GBK" in run.out) == (content, True)


def test_a_bom_speaks_for_a_line_that_could_be_either(fix):
    utf8 = "\ufeffA=1\nB=Café\n"
    _, after = fix("a.ini", utf8.encode() + TEXTS["gbk"].encode("gbk"), ANY_TEXT, "--from", "gbk", "--to", "utf-8")
    assert after.decode() == utf8 + TEXTS["gbk"]
