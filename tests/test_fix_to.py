"""`fix --to` with any encoding that a policy may name."""

import subprocess
import sys

import pytest

ANY_TEXT = "paths: [{match: //..., rules: {non-ascii: off}}]"
TEXTS = {
    "cp932": "扉が開いているかどうかを調べる",
    "euc_jp": "扉が開いているかどうかを調べる",
    "gbk": "检查门是否已经打开",
    "cp949": "문이 열려 있는지 확인한다",
    "cp950": "檢查門是否已經打開",
    "cp1251": "Проверить, открыта ли дверь",
    "cp1252": "Vérifier que la clé est là",
    "iso8859-1": "Vérifier que la clé est là",
}


def policy_with(encoding):
    return f"paths: [{{match: //..., encoding: {encoding}, rules: {{non-ascii: off}}}}]"


@pytest.mark.parametrize("codec", TEXTS)
@pytest.mark.parametrize("source", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("has_policy", [False, True])
def test_unicode_goes_into_a_code_page(fix, codec, source, has_policy):
    text = f"door\r\n{TEXTS[codec]}\r\n"
    run, after = fix("a.dlg", text.encode(source), policy_with(codec) if has_policy else ANY_TEXT, "--to", codec)
    assert (after, run.status) == (text.encode(codec), 0)


def test_one_code_page_goes_into_another(fix):
    text = TEXTS["cp932"]
    assert fix("a.dlg", text.encode("euc_jp"), ANY_TEXT, "--from", "euc-jp", "--to", "sjis")[1] == text.encode("cp932")


def test_the_byte_order_can_be_named(fix):
    assert fix("a.txt", "é\n".encode(), ANY_TEXT, "--to", "utf-16-be")[1] == "\ufeffé\n".encode("utf-16-be")


@pytest.mark.parametrize(
    ("codec", "character", "named"),
    [
        ("cp932", "문", "U+BB38"),
        ("cp932", "¥", "U+00A5 (yen sign)"),
        ("cp1252", "ł", "U+0142"),
        ("ascii", "é", "U+00E9"),
    ],
)
def test_a_character_that_does_not_fit_is_named_with_its_line(fix, codec, character, named):
    content = f"one\r\ntwo\r\nthree {character} four\r\n".encode("utf-8-sig")
    run, after = fix("a.dlg", content, ANY_TEXT, "--to", codec)
    assert (after, run.status, f"line 3 has {named}" in run.out) == (content, 1, True)


def test_lines_that_are_in_the_code_page_keep_their_bytes(fix):
    old = "彼の名前は".encode("cp932") + b"\xee\xe0" + "橋さんです\n".encode("cp932")  # Windows writes FB FC.
    pasted = TEXTS["cp932"] + "\n"
    assert fix("a.dlg", old + pasted.encode(), ANY_TEXT, "--to", "cp932")[1] == old + pasted.encode("cp932")


@pytest.mark.parametrize(
    ("name", "text", "utf8", "codec", "declared"),
    [
        ("a.xml", '<?xml version="1.0" encoding="{}"?>\n<a>{}</a>\n', "UTF-8", "cp1251", "windows-1251"),
        ("a.html", '<meta charset="{}">\n{}\n', "utf-8", "cp932", "Shift_JIS"),
        ("a.po", 'msgstr ""\n"Content-Type: text/plain; charset={}\\n"\n# {}\n', "UTF-8", "cp949", "CP949"),
        ("a.bat", "chcp {}\necho {}\n", "65001", "gbk", "936"),
        ("a.rc", '#pragma code_page({})\nCAPTION "{}"\n', "65001", "cp1252", "1252"),
    ],
)
def test_a_declaration_stays_true(fix, name, text, utf8, codec, declared):
    run, after = fix(name, text.format(utf8, TEXTS[codec]).encode(), ANY_TEXT, "--to", codec)
    assert (after, run.status) == (text.format(declared, TEXTS[codec]).encode(codec), 0)


@pytest.mark.parametrize("codec", TEXTS)
def test_python_reads_the_same_string_afterwards(fix, codec):
    fix("a.py", f"# coding: utf-8\nprint(ascii('{TEXTS[codec]}'))\n".encode(), ANY_TEXT, "--to", codec)
    with open("a.py", "rb") as script:
        assert TEXTS[codec].encode(codec) in script.read()
    assert subprocess.check_output([sys.executable, "a.py"], text=True).strip() == ascii(TEXTS[codec])


@pytest.mark.parametrize(
    ("name", "text", "config", "reason"),
    [
        ("a.xml", "<a>{}</a>\n", ANY_TEXT, "would not take it for Shift-JIS"),
        ("a.py", "# {}\n", policy_with("cp932"), "would not take it for Shift-JIS"),
        ("a.dlg", "{}\n", policy_with("utf-8"), "the policy says that it is UTF-8"),
        ("a.lua", "print('{}')\n", ANY_TEXT, "set encoding: cp932"),
        ("a.cpp", 'auto a = L"{}";\n', ANY_TEXT, "set encoding: cp932"),
    ],
)
def test_it_declines_where_the_reader_would_get_other_text(fix, name, text, config, reason):
    content = text.format(TEXTS["cp932"]).encode("utf-8-sig" if name == "a.cpp" else "utf-8")
    run, after = fix(name, content, config, "--to", "cp932")
    assert (after, run.status, reason in run.out) == (content, 1, True)


@pytest.mark.parametrize(
    ("content", "target", "step"),
    [
        (b"A=1\n", "utf-16", "convert it from ASCII to UTF-16"),
        ("A=é\n".encode(), "utf-8-bom", "add a BOM"),
        ("A=é\n".encode("utf-16"), "utf-8", "convert it from UTF-16"),
    ],
)
def test_a_conversion_says_what_it_does(fix, content, target, step):
    assert step in fix("a.txt", content, ANY_TEXT, "--to", target)[0].out
