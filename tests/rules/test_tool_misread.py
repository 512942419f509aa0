import ast
from xml.dom import minidom

import pytest

from support.judging import checklists_for, judge, places, plan

XML = '<?xml version="1.0" encoding="{}"?>\n<a>{}</a>\n'
RC = '#pragma code_page({})\r\nSTRINGTABLE\r\nBEGIN\r\n 1 "{}"\r\nEND\r\n'


def lines(name, text, codec="utf-8", type="text", preset="utf8"):
    found = places(judge(text.encode(codec), name, type, preset))
    assert {rule for rule, _ in found} <= {"tool-misread"}
    return [line for _, line in found]


@pytest.mark.parametrize(
    ("name", "text"), [("a.cmd", "@echo off\r\n"), ("a.sh", "ls\n"), ("A.java", "class A {}\n"), ("run", "#!/bin/sh\n")]
)
def test_a_bom_that_stops_a_script(name, text):
    assert lines(name, text) == []
    assert lines(name, text, "utf-8-sig") == lines(name, text, "utf-8-sig", preset="default") == [1]
    assert places(judge(text.encode(), name, "utf8", stored=True)) == [("tool-misread", 1)]
    _, draft = plan(text.encode("utf-8-sig"), name, "utf8", checklists_for("utf8"))
    assert (draft.content, draft.file.type) == (text.encode(), b"text")


@pytest.mark.parametrize(
    ("name", "text"), [("a.py", "a = 1\n"), ("a.rs", "#![no_std]\n"), ("a.ps1", "ls\n"), ("a.lua", "")]
)
def test_a_bom_that_the_tool_skips(name, text):
    assert lines(name, text, "utf-8-sig") == []


@pytest.mark.parametrize("type", ["utf16", "binary+l"])
def test_utf16(type):
    found = {
        name: lines(f"a.{name}", "print(1)\r\n", "utf-16", type) for name in ("py", "lua", "bat", "cs", "ps1", "rc")
    }
    assert found == {"py": [1], "lua": [1], "bat": [1], "cs": [], "ps1": [], "rc": []}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.ps1", '# —.\r\nWrite-Host "Done — packing"\r\n<# é #> "é"\r\n', [2, 3]),
        ("a.ps1", '\ufeff"—"\r\n', []),
        ("a.ps1", '#Requires -Version 7\r\n"—"\r\n', []),
        ("a.bat", "rem 設定\r\necho 設定\r\nchcp 65001\r\necho 設定\r\n", [2]),
        ("a.rc", '// ©\r\n1 "©"\r\n', [2]),
        ("a.rc", RC.format(1252, "© Studio"), [4]),
        ("a.rc", RC.format(65001, "你好"), []),
        ("a.xml", XML.format("ISO-8859-1", "Café"), [2]),
        ("a.xml", XML.format("ISO-8859-1", "<!-- Café -->"), []),
        ("a.level", XML.format("Shift_JIS", "設定画面"), [2]),
        ("a.xml", XML.format("utf-16", "ascii"), [1]),
        ("a.py", "# coding: latin-1\nprint('Café')\n", [2]),
        ("a.po", '"Content-Type: text/plain; charset=ISO-8859-1\\n"\nmsgstr "Café"\n', [2]),
        ("a.po", '"Content-Type: text/plain; charset=CHARSET\\n"\nmsgstr "Café"\n', []),
    ],
)
def test_utf8_that_is_read_as_something_else(name, text, expected):
    assert lines(name, text) == expected


def test_a_declaration_counts_as_the_files_encoding():
    assert lines("a.xml", XML.format("Shift_JIS", "表示"), "cp932") == []
    assert lines("a.py", "# coding: gbk\nprint('设置')\n", "gbk") == []
    assert lines("a.xml", XML.format("UTF-8", "表示"), "cp932") == [2]
    assert places(judge(XML.format("Shift_JIS", "表示").encode("cp932"), "a.xml")) == [("non-ascii", 2)]
    two_pages = RC.format(932, "表示").encode("cp932") + RC.format(1252, "Größe").encode("cp1252")
    assert judge(two_pages, "a.rc", preset="utf8") == []


def test_with_no_declaration_python_and_xml_are_utf8_whatever_the_path_is():
    entry = "encoding: cp932, rules: {non-ascii: off}"
    found = {
        name: places(judge("# 設定\n".encode("cp932"), f"a.{name}", entry=entry))
        for name in ("py", "resx", "bat", "ps1")
    }
    assert found == {"py": [("tool-misread", 1)], "resx": [("tool-misread", 1)], "bat": [], "ps1": []}


@pytest.mark.parametrize(
    ("declared", "codec", "type", "target"),
    [("utf-16", "utf-8", "text", None), ("utf-8", "utf-16", "utf16", None), ("ISO-8859-1", "utf-8", "text", "utf-8")],
)
def test_a_parser_reads_the_repaired_xml(declared, codec, type, target):
    _, draft = plan(XML.format(declared, "Café").encode(codec), "a.xml", type, checklists_for("utf8"), target)
    assert (minidom.parseString(draft.content).firstChild.firstChild.data, draft.findings) == ("Café", 0)


def test_other_repairs():
    checklists = checklists_for("utf8")
    assert plan('"—"'.encode(), "a.ps1", "text", checklists)[1].content == '"—"'.encode("utf-8-sig")
    _, draft = plan("a = 'é'\r\n".encode("utf-16"), "a.py", "utf16", checklists, "utf-8")
    assert (ast.parse(draft.content).body[0].value.value, draft.file.type) == ("é", b"text")


@pytest.mark.parametrize(("preset", "advice"), [("default", "in ASCII"), ("utf8", "chcp 65001")])
def test_the_advice_leads_to_a_file_that_the_policy_accepts(preset, advice):
    [finding] = judge("echo 設定\r\n".encode(), "a.bat", preset=preset)
    assert advice in finding.advice
    assert bool(judge("chcp 65001\r\necho 設定\r\n".encode(), "a.bat", preset=preset)) == (preset == "default")


@pytest.mark.parametrize(
    ("severity", "expected"),
    [("error", "write this line in ASCII"), ("warning", "with a BOM"), ("off", "with a BOM")],
)
def test_ascii_is_advised_only_where_other_text_is_refused(severity, expected):
    findings = judge('echo "é"\n'.encode(), "a.ps1", entry=f"rules: {{non-ascii: {severity}}}")
    assert [expected in finding.advice for finding in findings if finding.rule == "tool-misread"] == [True]
