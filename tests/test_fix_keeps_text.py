"""Files that `fix` could corrupt, each with its right result."""

import os
import re
import shlex
import signal
from pathlib import Path

import pytest

from p4enc.repair.saving import why_unwritable
from support.platforms import symlink

UE5, ANY_TEXT = "extends: ue5", "paths: [{match: //..., rules: {non-ascii: off}}]"
TO_UTF8 = ["--to", "utf-8"]


@pytest.mark.parametrize("config", ["", UE5])
@pytest.mark.parametrize("bom", [b"", b"\xef\xbb\xbf"])
def test_a_mixed_file_is_converted_line_by_line(fix, config, bom):
    content = bom + "A=Café\n".encode() * 3 + "B=Café\n".encode("cp1252")
    run, after = fix("a.ini", content, config, "--type", "text", "--from", "cp1252", *TO_UTF8)
    assert after == bom + ("A=Café\n" * 3 + "B=Café\n").encode()
    assert re.findall("line .* reads: .*", run.out) == ["line 4 reads: B=Café"]


@pytest.mark.parametrize(
    ("line", "codec"),
    [
        ("A=Café ".encode() + b"th\xe9\n", "cp1252"),
        ("A=日本語の文章".encode() + b"\xd6\xd0\n", "gbk"),
        ("A=扉を開ける".encode("cp932") + "’".encode() + "を開ける\n".encode("cp932"), "cp932"),
    ],
)
def test_a_line_in_two_encodings_is_left_alone(fix, line, codec):
    run, after = fix("a.ini", line, UE5, "--from", codec, *TO_UTF8)
    assert (after, run.status, "line 1 is partly UTF-8" in run.out) == (line, 1, True)


UKRAINIAN = "A=Відчинити двері\nB=Нова гра починається\n"
THAI = "A=เริ่มเกมใหม่\nB=เปิดประตู\n"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        *((f"{UKRAINIAN}C={each}\n", "cp1251") for each in ("Рівень", "Фільтри", "Шёлк", "Хід ШІ", "Він б’ється")),
        *((f"{THAI}C={each}\n", "cp874") for each in ("ยกเลิก", "เลือก แบบ", "คัดลอก")),
    ],
)
def test_letters_that_are_utf8_by_chance_do_not_stop_a_conversion(fix, text, codec):
    run, after = fix("a.ini", text.encode(codec), UE5, "--from", codec, *TO_UTF8)
    assert (after.decode("utf-8-sig"), run.status) == (text, 0)


@pytest.mark.parametrize(
    ("before", "pasted", "after"),
    [
        ("Нова ", "гра", ""),
        ("Но", "в", "а"),
        ("Іди ", "в", " ліс"),
        ("Так", "—", "ні"),
        ("", "о", "дин"),
        ("Кут ", "λ", ""),
    ],
)
def test_utf8_that_was_typed_among_cyrillic_is_not_converted_again(fix, before, pasted, after):
    content = f"{UKRAINIAN}C={before}".encode("cp1251") + pasted.encode() + f"{after}\n".encode("cp1251")
    run, written = fix("a.ini", content, UE5, "--from", "cp1251", *TO_UTF8)
    assert (written, run.status) == (content, 1)


def test_a_word_that_is_one_foreign_letter_in_utf8_is_not_left_as_that(fix):
    text = f"{UKRAINIAN}C=<%s ШІ>\n"
    run, after = fix("a.ini", text.encode("cp1251"), UE5, "--from", "cp1251", *TO_UTF8)
    assert (after, run.status, "as CP1251: C=<%s ШІ>" in run.out) == (text.encode("cp1251"), 1, True)


@pytest.mark.parametrize("codec", ["cp1252", "gbk", "cp932"])
def test_utf8_is_not_converted_a_second_time(fix, codec):
    assert fix("a.ini", "A=Café\n".encode(), "", "--from", codec, "--to", "utf-16")[1] == "A=Café\n".encode("utf-16")


def test_a_wide_literal_gets_the_bom_that_it_needs_even_if_no_rule_asks(fix):
    config = "extends: cjk-source\npaths: [{match: //..., compiler-code-pages: 1252, rules: {garbled-literal: off}}]"
    text = 'f(L"扉が開いている");\n'
    assert fix("a.cpp", text.encode("cp932"), config, "--from", "cp932", *TO_UTF8)[1] == text.encode("utf-8-sig")


def test_both_readings_are_shown_and_the_printed_command_takes_one(fix, p4enc):
    content = "A=目录".encode("gbk")
    run, after = fix("a.ini", content, UE5, "--from", "gbk", *TO_UTF8)
    assert (after, run.status, "as UTF-8: A=Ŀ¼\n" in run.out) == (content, 1, True)
    command = shlex.split(re.search("as GBK: A=目录\n.*run: p4enc (.*)", run.out)[1])
    for _ in range(2):
        assert (p4enc(*command).status, Path("a.ini").read_bytes()) == (0, "A=目录".encode())


@pytest.mark.parametrize(
    ("name", "codec", "text", "old", "new"),
    [
        ("a.xml", "latin-1", '<?xml version="1.0" encoding="{}"?>\n<a>é</a>\n', "ISO-8859-1", "UTF-8"),
        ("a.vcproj", "cp932", "<?xml version='1.0' encoding='{}'?>\r\n<a n='表'/>\r\n", "shift_jis", "UTF-8"),
        ("a.level", "cp932", '<?xml version="1.0" encoding="{}"?>\n<a>表</a>\n', "Windows-31J", "UTF-8"),
        ("a.py", "cp932", "#!/usr/bin/python\n# -*- coding: {} -*-\nprint('表')\n", "cp932", "utf-8"),
        ("a.rc", "gbk", '#pragma code_page({})\r\n1 "设置界面"\r\n', "936", "65001"),
        (
            "a.po",
            "cp1251",
            'msgstr ""\n"Content-Type: text/plain; charset={}\\n"\nmsgstr "Привет"\n',
            "CP1251",
            "UTF-8",
        ),
        ("a.html", "cp949", '<meta charset="{}">\n<p>설정</p>\n', "euc-kr", "utf-8"),
        ("a.bat", "cp932", "@chcp {}\r\necho 表示\r\n", "932", "65001"),
    ],
)
def test_a_declaration_is_obeyed_and_rewritten(fix, name, codec, text, old, new):
    run, after = fix(name, text.format(old).encode(codec), ANY_TEXT, *TO_UTF8)
    assert (after, run.status) == (text.format(new).encode(), 0)


def test_a_resource_script_may_change_its_code_page(fix):
    parts = [("932", '1 "表示"\n', "cp932"), ("1252", '2 "Größe"\n', "cp1252")]
    content = b"".join(f"#pragma code_page({page})\n{line}".encode(codec) for page, line, codec in parts)
    expected = "".join(f"#pragma code_page(65001)\n{line}" for _, line, _ in parts)
    assert fix("a.rc", content, ANY_TEXT, *TO_UTF8)[1] == expected.encode()


@pytest.mark.parametrize(
    ("name", "target", "reason"),
    [
        ("a.py", "utf-16", "cannot read UTF-16"),
        ("a.json", "utf-8-bom", "take a BOM for text"),
        ("a.bat", "utf-8", "in a code page"),
        ("a.rc", "utf-8", "in a code page"),
        ("a.lua", "utf-8", "other bytes in its strings"),
    ],
)
def test_no_conversion_that_the_files_tool_would_misread(fix, name, target, reason):
    content = 'x = "あいう"\n'.encode("cp932")
    run, after = fix(name, content, ANY_TEXT, "--from", "cp932", "--to", target)
    assert (after, run.status, reason in run.out) == (content, 1, True)


def test_powershell_gets_the_bom_that_it_needs(fix):
    assert fix("a.ps1", "'あい'\n".encode("cp932"), ANY_TEXT, "--from", "cp932", *TO_UTF8)[1] == "'あい'\n".encode(
        "utf-8-sig"
    )


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("type", ["text", "utf16", "binary+l"])
@pytest.mark.parametrize("line_end", ["\r\n", "\n"])
def test_translated_line_ends_come_out_first(fix, codec, type, line_end):
    text = "[A]\nB=上\nC=2\nD=3\n".replace("\n", line_end)
    synced = f"\ufeff{text}".encode(codec).replace(b"\n", b"\r\n")
    assert fix("a.ini", synced, UE5, "--type", type, *TO_UTF8)[1] == text.encode()
    assert fix("a.ini", synced, UE5, "--type", type)[1] == f"\ufeff{text}".encode(codec)


def test_malayalam_before_a_line_feed_is_not_a_translated_line_end(fix):
    text = "A=മലയാളം\nB=മലയാളം\n"
    assert fix("a.ini", text.encode("utf-16"), UE5, "--type", "text", *TO_UTF8)[1] == text.encode()


def test_damaged_utf16_is_not_converted(fix):
    content = "A=1\r\n".encode("utf-16") + b"BB=2\r\n"
    run, after = fix("a.ini", content, UE5, "--type", "utf16", *TO_UTF8)
    assert (after, "is damaged" in run.out) == (content, True)


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("a.raw", b"\xfe\xff\x01\x20\x01\x30" * 50, TO_UTF8),
        ("a.bin", b"\xff\xfe[Core]\r\nA=1\n", []),
        ("a.inc", bytes(range(128)) * 9, ["--to", "utf-16"]),
    ],
)
def test_what_check_skips_is_not_touched(fix, name, content, flags):
    assert fix(name, content, "", *flags)[1] == content


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m", "x = a'; s = 'http://x/it’s';\n"),
        ("a.uc", "class A;\ndefaultproperties\n{\n  URL=http://x/a–b\n}\n"),
        ("a.ini", "A=one \\\n; it’s two\n"),
        ("a.cpp", "// Müller’s code\n"),
    ],
)
def test_only_real_comments_that_become_ascii_are_edited(fix, name, text):
    assert fix(name, text.encode())[1] == text.encode()


def test_objective_c_and_unrealscript_comments_are_still_repaired(fix):
    for name, text in (
        ("a.m", "#import <a.h>\n// it’s\n"),
        ("a.uc", "a; // it’s\ndefaultproperties\n{\n // it’s\n}\n"),
    ):
        assert fix(name, text.encode())[1] == text.replace("’", "'").encode()


def test_bytes_with_two_spellings_keep_theirs(fix):
    line = b'f("\xfa\x4a\x87\x90"); // '
    config = "extends: cjk-source\npaths: [{match: //..., encoding: cp932, compiler-code-pages: 1252}]"
    assert fix("a.cpp", line + b"\x94\\\ng();\n", config)[1] == line + b"\x94\\.\ng();\n"


def test_a_wide_literal_loses_its_bom_only_with_escapes(fix):
    content = '\ufefff(L"中 ");\n'.encode()
    config = "extends: cjk-source\npaths: [{match: //..., compiler-code-pages: 1252, rules: {unwanted-bom: error}}]"
    run, after = fix("a.cpp", content, config, "--type", "text")
    assert (after, run.status) == (b'f(L"\\u4E2D ");\n', 0)


def test_hard_links_stay_one_file(p4enc):
    Path("a.c").write_bytes("// it’s\n".encode())
    os.link("a.c", "b.c")
    run = p4enc("fix", "--write", "a.c")
    assert (run.status, "other hard links" in run.out, os.path.samefile("a.c", "b.c")) == (1, True, True)


def test_a_link_is_never_replaced_by_a_file():
    Path("a.c").write_bytes("// it’s\n".encode())
    symlink("a.c", "b.c")
    assert (why_unwritable("a.c"), why_unwritable("b.c")) == (None, "it is a symbolic link")


def test_a_file_that_changes_during_its_repair_is_left_as_it_then_is(p4enc, mocker):
    Path("a.c").write_bytes("// it’s\n".encode())
    mocker.patch("os.fsync", side_effect=lambda _: Path("a.c").write_bytes(b"new work\n"))
    run = p4enc("fix", "--write", "a.c")
    assert (run.status, "changed while it was being repaired" in run.out) == (2, True)
    assert (os.listdir(), Path("a.c").read_bytes()) == (["a.c"], b"new work\n")


def test_termination_leaves_no_temporary_file(p4enc, mocker):
    Path("a.c").write_bytes("// it’s\n".encode())
    mocker.patch("os.fsync", side_effect=lambda _: signal.raise_signal(signal.SIGTERM))
    assert p4enc("fix", "--write", "a.c").status == 130
    assert (os.listdir(), Path("a.c").read_bytes()) == (["a.c"], "// it’s\n".encode())


def test_a_repair_that_would_change_other_text_is_not_written(p4enc, mocker):
    Path("a.c").write_bytes("// it’s\nf();\n".encode())
    mocker.patch("p4enc.repair.document.Document.edited", return_value=b"// it's\ng();\n")
    run = p4enc("fix", "--write", "a.c")
    assert (Path("a.c").read_text("utf-8"), "would not read back" in run.out) == ("// it’s\nf();\n", True)


def test_with_no_server_it_says_which_policy_it_used(p4enc):
    Path("a.c").write_bytes("// it’s\n".encode())
    assert "the default preset was applied, and not your studio's policy" in p4enc("fix", "a.c").out


def test_a_sound_word_beside_mojibake_is_not_written_over(fix):
    content = ("A=打开设置\n".encode().decode("gbk") + "B=茅台\n").encode()
    run, after = fix("a.ini", content, "extends: utf8")
    assert (after, run.status, "that would be a guess" in run.out) == (content, 1, True)


def test_a_latin_word_in_utf8_among_cyrillic_lines_is_in_no_doubt(fix):
    run, after = fix("a.ini", UKRAINIAN.encode("cp1251") + "C=Canción\n".encode(), UE5, "--from", "cp1251", *TO_UTF8)
    assert (after.decode("utf-8-sig"), run.status) == (f"{UKRAINIAN}C=Canción\n", 0)
