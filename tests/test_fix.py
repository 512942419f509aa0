import os
from pathlib import Path

import pytest

BOM = b"\xef\xbb\xbf"
CJK, SJIS = "extends: cjk-source", "extends: cjk-source\npaths: [{match: //..., encoding: cp932}]"


@pytest.mark.parametrize(
    ("config", "codec", "before", "after"),
    [
        (SJIS, "cp932", "// 可能 \r\nf();\r\n", "// 可能. \r\nf();\r\n"),
        (CJK, "utf-8", "a;\r\r\n\r// 中\r\nf();", "a;\r\r\n\r// 中.\r\nf();"),
        (CJK, "utf-8", "/*中*/\nf();\n// 中\\\nmore\n", "/*中 */\nf();\n// 中 \\\nmore\n"),
        (CJK, "latin-1", "// café\nf();\n", "// café.\nf();\n"),
        (CJK, "utf-8", "// 中\nf();\n" * 4, "\ufeff" + "// 中\nf();\n" * 4),
        (CJK, "utf-8", 'f(L"中");\n', '\ufefff(L"中");\n'),
        (CJK, "utf-8", 'f("é");\n' + "// 中\nf();\n" * 4, 'f("é");\n' + "// 中.\nf();\n" * 4),
        ("", "utf-8", "// it’s “x” – y…\nf(); /* — */\n", '// it\'s "x" - y...\nf(); /* -- */\n'),
        ("paths: [{match: //..., encoding: cp1252}]", "cp1252", "// it’s\n", "// it's\n"),
        ("", "utf-8", "\ufeff// it’s\n", "// it's\n"),
        ("paths: [{match: //..., rules: {missing-bom: error}}]", "utf-8", "f();\n", "\ufefff();\n"),
    ],
)
def test_the_smallest_repair(fix, config, codec, before, after):
    run, content = fix("a.cpp", before.encode(codec), config, "--type", "text")
    assert (content.decode(codec), run.status) == (after, 0)


@pytest.mark.parametrize(
    ("config", "content", "flags", "words"),
    [
        (CJK, 'LOG("中");\n'.encode(), [], "a BOM changes how MSVC encodes it"),
        (SJIS, 'f("表示");\n'.encode("cp932"), ["--to", "utf-8"], "its bytes would change"),
        (CJK, "// 可能\nf();\n".encode("cp932"), [], "encoding to be set in the policy"),
        (CJK, "// あ.\n".encode("cp932"), ["--to", "utf-8"], "never guesses"),
        (CJK, b"// \x82\xa0\x82.\n", ["--to", "utf-8", "--from", "cp932"], "would lose text"),
        (CJK, "// 表示\n".encode("cp932"), ["--to", "utf-8", "--from", "utf-16-le"], "it is not UTF-16LE"),
        ("", "// it’s\n".encode("cp1252"), [], "byte 92"),
        ("", 'LOG("it’s");\n'.encode(), [], "write \\xE2\\x80\\x99 in its place"),
    ],
)
def test_what_is_left_to_a_person(fix, config, content, flags, words):
    run, after = fix("a.cpp", content, config, *flags)
    assert (after, run.status) == (content, 1)
    assert words in run.out


def test_comments_are_repaired_and_literals_reported(fix):
    run, content = fix("a.cpp", '// it’s\nLOG("it’s"); // x\n'.encode())
    assert (content.decode(), run.status) == ('// it\'s\nLOG("it’s"); // x\n', 1)
    assert "-// it’s\n+// it's\n" in run.out


def test_ini_comments(fix):
    assert fix("a.ini", "; it’s\nA=1\n".encode())[1] == b"; it's\nA=1\n"


def test_conversions(fix):
    text = '// 表\r\nf(L"表");\r\n'
    assert fix("a.cpp", text.encode("cp932"), SJIS, "--to", "UTF8")[1] == BOM + text.encode()
    assert (
        fix("a.ini", "A=é\n".encode("cp1252"), "extends: ue5", "--to", "utf-8", "--from", "cp1252")[1]
        == "A=é\n".encode()
    )
    run, content = fix("a.int", "A=é\r\n".encode(), "extends: ue3", "--to", "utf-16")
    assert (content, run.status) == ("A=é\r\n".encode("utf-16"), 0)
    assert "p4 reopen -t utf16 a.int" in run.out
    run, content = fix("a.h", "int a;\n".encode("utf-16"), "", "--to", "utf-8", "--type", "xutf16")
    assert (content, "p4 reopen -t text+x a.h" in run.out) == (b"int a;\n", True)


def test_a_conversion_that_the_policy_would_refuse_is_not_written(fix):
    run, content = fix("a.usf", b"float a;\n", "extends: ue3", "--to", "utf-16")
    assert (content, run.status, "cannot read UTF-16" in run.out) == (b"float a;\n", 1, True)


@pytest.mark.parametrize("flags", [["--type", "utf16"], []])
def test_recovers_text_from_behind_a_false_bom(fix, flags):
    run, content = fix("a.int", b"\xff\xfe[Core]\r\nA=1\n", "", *flags)
    assert (content, "p4 reopen -t text a.int" in run.out) == (b"[Core]\r\nA=1\n", True)


def test_types(fix):
    wide = "A=é\r\n".encode("utf-16")
    run, content = fix("a.int", wide, "", "--type", "ktext")
    assert (content, run.status, "p4 reopen -t utf16+k a.int" in run.out) == (wide, 1, True)
    assert fix("a.int", wide[2:], "", "--type", "utf16")[1] == wide
    assert "p4 reopen -t text a.int" in fix("a.int", b"A=1\n", "", "--type", "utf16")[0].out


def test_a_shader_loses_its_bom_and_a_script_gets_none(fix):
    assert fix("a.hlsl", BOM + b"float a;\n", "extends: ue5")[1] == b"float a;\n"
    run, content = fix("a.sh", b"#!/bin/sh\n", "paths: [{match: //..., rules: {missing-bom: error}}]")
    assert (content, run.status) == (b"#!/bin/sh\n", 0)


def test_permissions_are_kept_and_read_only_files_left_alone(p4enc):
    for name, mode in (("open.c", 0o751), ("closed.c", 0o444)):
        Path(name).write_bytes("// it’s\n".encode())
        os.chmod(name, mode)
    mode = os.stat("open.c").st_mode  # Windows keeps only the right to write.
    run = p4enc("fix", "--write", ".")
    assert (Path("open.c").read_bytes(), os.stat("open.c").st_mode) == (b"// it's\n", mode)
    assert (Path("closed.c").read_bytes(), run.status) == ("// it’s\n".encode(), 1)
    assert "closed.c: left alone: it is read-only" in run.out


def test_a_failed_write_loses_nothing(p4enc, mocker):
    Path("a.c").write_bytes("// it’s\n".encode())
    mocker.patch("os.fsync", side_effect=OSError(28, "No space left on device"))
    run = p4enc("fix", "--write", "a.c")
    assert (run.status, "No space left" in run.out) == (2, True)
    assert (os.listdir(), Path("a.c").read_bytes()) == (["a.c"], "// it’s\n".encode())


@pytest.mark.parametrize(
    ("content", "flags", "repaired"),
    [
        (b"\xff\xfe\xff\xfe[Core]\r\nA=1\n", ["--type", "utf16"], b"[Core]\r\nA=1\n"),
        (BOM + 'f(L"中");\n'.encode(), ["--type", "unicode"], BOM + b'f(L"\\u4E2D");\n'),
        ("// 中\x1a\n".encode("utf-16"), ["--type", "utf16", "--to", "utf-8"], "// 中\x1a\n".encode()),
    ],
)
def test_what_fuzzing_found(fix, content, flags, repaired):
    assert fix("a.cpp", content, CJK, *flags)[1] == repaired


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("tail", [b"x", b"\0\xd8", b""])
@pytest.mark.parametrize("type", ["text", "binary", "utf16"])
def test_a_wide_file_keeps_its_bytes_even_with_no_bom_or_a_cut_end(fix, codec, bom, tail, type):
    content = f"{bom}// it’s\nf();\n".encode(codec) + tail
    run, after = fix("a.cpp", content, "extends: ue5", "--type", type)
    assert after in (content, "\ufeff".encode(codec) + content)
    assert "could not check" not in run.out
