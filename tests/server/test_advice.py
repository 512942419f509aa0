"""Every command that a finding prints is typed into a shell, and the submit must then pass with its text."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from support.p4d import BOT, P4ENC
from support.platforms import symlink, typed_words

POLICY = """\
extends: default
paths:
  - {match: //depot/cjk/..., rules: {non-ascii: off}}
  - {match: //depot/cjk/sjis/..., encoding: cp932, compiler-code-pages: [932, 1252]}
  - {match: //depot/utf8/..., encoding: utf-8, compiler-code-pages: 65001, rules: {non-ascii: off}}
  - {match: //depot/ue3/..., engine: ue3, rules: {engine-misread: error}}
  - {match: //depot/ue5/..., engine: ue5, rules: {engine-misread: error, non-ascii: off}}
  - {match: //depot/bom/..., rules: {missing-bom: error, non-ascii: off}}
  - {match: //depot/no-bom/..., rules: {unwanted-bom: error}}
  - {match: //depot/sci/..., rules: {undrawable-text: error, non-ascii: off}}
  - {match: //depot/strict/..., rules: {utf16-source: error, unlocked-binary: error, stored-crlf: error}}
  - {match: //depot/old/..., inherited: warning}
"""
XML = '<?xml version="1.0" encoding="{}"?>\n<a>扉を表示する</a>\n'
MIXED = "A=Café\n".encode() * 3 + "B=Café crème\n".encode("cp1252")
# The rule, the folder and extension, the type, the content, and the text afterwards.
CASES = [
    ("non-ascii", "plain.cpp", "text", "// it’s\nf();\n".encode(), "// it's\nf();\n"),
    ("non-ascii", "plain.ini", "text+x", "A=日本\n".encode(), "A=日本\n"),
    ("non-ascii", "plain.xml", "text", XML.format("Shift_JIS").encode("cp932"), XML.format("UTF-16")),
    ("non-ascii", "plain.py", "text", "\ufeffa = 1\n".encode(), "a = 1\n"),
    ("bad-utf16", "plain.int", "utf16", b"[Core]\r\nA=1\n", "[Core]\r\nA=1\n"),
    ("bad-utf16", "plain.fra", "utf16", b"\xff\xfe[Core]\r\nA=1\n", "[Core]\r\nA=1\n"),
    ("bad-utf16", "plain.deu", "utf16", "[Core]\nA=1\n".encode("utf-16-be"), "[Core]\nA=1\n"),
    ("bad-utf16", "plain.kor", "binary+l", "[A]\r\nB=1\r\n".encode("utf-16").replace(b"\n", b"\r\n"), "[A]\r\nB=1\r\n"),
    ("wrong-type", "plain.jpn", "text", "A=表\n".encode("utf-16"), "A=表\n"),
    ("wrong-type", "plain.chn", "text", "Name=表\n".encode("utf-16-le"), "Name=表\n"),
    ("wrong-type", "plain.txt", "text", "A=表\n".encode("utf-32"), "A=表\n"),
    ("wrong-type", "plain.sh", "text", "echo a\n".encode("utf-16"), "echo a\n"),
    ("backslash-trail", "cjk/sjis.h", "text", "// 可能\nf();\n".encode("cp932"), "// 可能.\nf();\n"),
    ("swallowed-byte", "cjk.c", "text", "/*中*/\nf();\n".encode(), "/*中 */\nf();\n"),
    ("swallowed-byte", "cjk.cc", "text", 'f(L"中");\n'.encode(), 'f(L"中");\n'),
    ("swallowed-newline", "cjk.cpp", "text", "// 終了\nf();\n".encode() * 30, "// 終了\nf();\n" * 30),
    ("invalid-encoding", "utf8.ini", "text", MIXED, "A=Café\n" * 3 + "B=Café crème\n"),
    ("tool-misread", "utf8.xml", "text", XML.format("Shift_JIS").encode(), XML.format("UTF-8")),
    ("tool-misread", "utf8.ps1", "text", '"—"\n'.encode(), '"—"\n'),
    ("stored-crlf", "strict.txt", "text", b"a\r\n", "a\n"),
    ("invalid-encoding", "utf8.cs", "text", "// 설정을 읽는다\n".encode("cp949"), "// 설정을 읽는다\n"),
    ("invalid-encoding", "cjk/sjis.txt", "text", "日本語\n".encode(), "日本語\n"),
    ("engine-misread", "ue3.int", "text", "A=Café\n".encode(), "A=Café\n"),
    ("engine-misread", "ue3.ini", "text", "\ufeffA=1\n".encode(), "A=1\n"),
    ("engine-misread", "ue3.usf", "utf16", "float a;\n".encode("utf-16"), "float a;\n"),
    ("engine-misread", "ue5.ini", "text", "A=はじめから\n".encode("cp932"), "A=はじめから\n"),
    ("missing-bom", "bom.cs", "text", "// é\n".encode(), "// é\n"),
    ("unwanted-bom", "no-bom.hlsl", "text", "\ufefffloat a;\n".encode(), "float a;\n"),
    ("undrawable-text", "sci.sc", "text", '\ufeff(Print "é")\n'.encode(), '(Print "é")\n'),
    ("utf16-source", "strict.h", "utf16", "int a;\n".encode("utf-16"), "int a;\n"),
    ("unlocked-binary", "strict.ini", "binary", b"A=1\n", "A=1\n"),
]
NAMES = ["a", "a b", "日本語", "José", "a@1#2", "100%OS%", "$HOME!", "it's (1)&;", "-f"]


@pytest.fixture
def desk(ws, policy, monkeypatch):
    """A developer's terminal, in a workspace whose server has the gate."""
    config = policy(POLICY)
    ws.switch_on = lambda: ws.set_trigger(f"--config {config}")
    for name, value in {
        "P4PORT": ws.server.port,
        "P4USER": ws.user,
        "P4CLIENT": ws.name,
        "P4ENC_CONFIG": config,
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("PATH", os.path.dirname(P4ENC) + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.chdir(ws.root)
    monkeypatch.setenv("PWD", str(ws.root))
    return ws


def commands_in(output):
    return list(dict.fromkeys(re.findall(r"run: (p4(?:enc)? (?!explain|fix --undo).*)", output)))


def type_in(ws, command):
    """And then each command that it prints."""
    if command.startswith("p4 "):
        outcome = ws.attempt(*typed_words(command)[1:])
        assert outcome.accepted, (command, outcome.output)
        return
    run = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8", check=False)
    assert run.returncode in (0, 1), (command, run.stdout, run.stderr)
    # What a repair leaves has its own commands in the first report.
    follow(ws, "" if "--write" in command else run.stdout)


def follow(ws, output):
    for command in commands_in(output):
        type_in(ws, command)


def path_for(place, name):
    folder, extension = place.split(".")
    return f"{folder}/{name}.{extension}"


def text_of(location, codec):
    content = Path(location).read_bytes()
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return content.decode("utf-16" if is_wide else codec)


def assert_submitted_whole(ws, files):
    assert ws.run("opened") == []
    ws.run("sync", "-f")
    found = {path: text_of(ws.root / path, "cp932" if "sjis" in path else "utf-8-sig") for path in files}
    assert found == files


@pytest.mark.parametrize("shift", [0, 2, 6])
@pytest.mark.parametrize("advised_by", ["trigger", "precheck"])
def test_each_rules_commands_work_for_any_name(desk, p4enc, advised_by, shift):
    desk.switch_on()
    expected = {}
    for number, (_, place, type, content, text) in enumerate(CASES):
        path = path_for(place, NAMES[(number + shift) % len(NAMES)])
        desk.add(path, content, type)
        expected[path] = text
    refusal = desk.submit()
    output = refusal.output if advised_by == "trigger" else p4enc("precheck").out
    assert set(re.findall(r"error ([\w-]+)", output)) >= {case[0] for case in CASES}
    follow(desk, output)
    assert desk.submit("-c", refusal.change).accepted
    assert_submitted_whole(desk, expected)


def test_audits_commands_open_the_file_first(desk, p4enc):
    for _, place, type, content, _ in CASES:
        desk.add(path_for(place, "a b"), content, type)
    desk.commit()
    desk.run("sync", "-f")
    desk.switch_on()
    follow(desk, p4enc("audit", "//depot/...").out)
    desk.commit()
    assert_submitted_whole(desk, {path_for(place, "a b"): text for _, place, _, _, text in CASES})


def test_a_shelfs_commands(desk):
    desk.commit({"a.cpp": b"f();\n"})
    desk.switch_on()
    desk.edit("a.cpp", "// it’s\n".encode())
    change = desk.shelve()
    desk.run("revert", "//...")
    follow(desk, desk.submit("-e", change).output)
    assert_submitted_whole(desk, {"a.cpp": "// it's\n"})


def test_populate_is_given_no_command_that_needs_an_open_file(desk):
    desk.commit({f"from/{number}.cpp": "// it’s\n".encode() for number in range(130)})
    desk.switch_on()
    output = desk.attempt("populate", "//depot/from/...", "//depot/to/...").output
    assert (commands_in(output), "precheck" in output, "populate again" in output) == ([], False, True)


def test_a_copied_file_must_be_opened_for_edit(desk, p4enc):
    form = desk.p4.run("client", "-o", tagged=False)[0].decode()
    desk.save("client", form.replace("noallwrite", "allwrite"))
    desk.commit({"a.cpp": "// it’s\n".encode()})
    desk.switch_on()
    desk.run("copy", "a.cpp", "b.cpp")
    run = p4enc("fix", "--write")
    assert (run.status, "Open it with p4 edit" in run.out, text_of("b.cpp", "utf-8")) == (1, True, "// it’s\n")
    refusal = desk.submit()
    follow(desk, refusal.output)
    assert desk.submit("-c", refusal.change).accepted
    assert_submitted_whole(desk, {"b.cpp": "// it's\n"})


@pytest.mark.parametrize("is_open", [True, False])
def test_a_local_path_gets_the_studios_policy(desk, p4enc, monkeypatch, is_open):
    config = os.environ["P4ENC_CONFIG"]
    monkeypatch.delenv("P4ENC_CONFIG")
    assert (
        p4enc("install", "--trigger-user", BOT, "--config", config, "--write", "--force", "--backup-dir", "..").status
        == 0
    )
    for name in ("utf8/a@1.cpp", "plain/a@1.cpp", "../outside.cpp"):
        (desk.add if is_open and "@" in name else desk.write)(name, "// it’s\n".encode())
    assert "default preset" not in p4enc("fix", "--write", "utf8/a@1.cpp", "plain").out
    assert [text_of(f"{folder}/a@1.cpp", "utf-8") for folder in ("utf8", "plain")] == ["// it’s\n", "// it's\n"]
    assert "not in the workspace 'ws'" in p4enc("fix", "../outside.cpp").out


def test_a_repair_keeps_an_inherited_finding_inherited(desk, p4enc):
    old = "// it’s old\n// Müller’s code\n"
    desk.commit({"old/a.cpp": old.encode()})
    desk.switch_on()
    desk.edit("old/a.cpp", f"{old}// it’s new\n".encode())
    assert p4enc("fix", "--write").status == 0
    desk.commit()
    assert_submitted_whole(desk, {"old/a.cpp": "// it's old\n// Müller’s code\n// it's new\n"})


def test_a_symlink_opened_as_text_stays_a_link(desk, p4enc):
    desk.write("real.txt", "// it’s\n".encode())
    symlink("real.txt", "a.cpp")
    desk.run("add", "-t", "text", "a.cpp")
    assert ("symbolic link" in p4enc("fix", "--write").out, os.path.islink("a.cpp")) == (True, True)


def test_several_changes_keep_their_notes(desk, p4enc, policy):
    config = policy("bypass: {groups: leads}")
    for name in ("a.txt", "b.txt"):
        desk.add(name, b"\xe9\n")
        desk.submit("-d", "p4enc-bypass: please")
    [note] = p4enc("change", 1, 2, "--config", config, "--format", "json").json["notes"]
    assert "honoured only for members of the policy's bypass groups" in note


@pytest.mark.parametrize("advised_by", ["trigger", "precheck"])
def test_a_refusals_command_changes_only_what_it_named(desk, p4enc, advised_by):
    table = '\ufeff; Names\nHero="勇者アレン"\nBoss="{}"\nShop="{}"\n'
    desk.commit({"utf8/a.ini": table.format("魔王ゾーマ", "道具屋の主人").encode()})
    desk.edit("utf8/a.ini", table.format("?????", "道具屋の主人").encode())
    desk.commit()
    desk.switch_on()
    desk.edit("utf8/a.ini", table.format("?????", "??????").encode())
    desk.add("utf8/other.ini", b"A=1\n")
    output = desk.submit().output if advised_by == "trigger" else p4enc("precheck").out
    command = commands_in(output)[0]
    assert command == f"p4enc fix --write -c {3 if advised_by == 'trigger' else 'default'}"
    type_in(desk, command)
    assert text_of("utf8/a.ini", "utf-8") == table.format("?????", "道具屋の主人")
    p4enc("fix", "--write", "//depot/utf8/a.ini")
    assert text_of("utf8/a.ini", "utf-8") == table.format("魔王ゾーマ", "道具屋の主人")


def test_fix_gives_one_line_to_all_names_that_are_not_ascii(ws, p4enc):
    for number in range(5):
        ws.add(f"é/{number}.cpp", b"f();\n" if number else "int é;\n".encode())
    flags = ["--client", ws.name, *ws.flags]
    out = p4enc("fix", *flags).out
    assert (out.count("non-ascii-name"), "4 more files too" in out, "0.cpp:1:5: error" in out) == (1, True, True)
    assert p4enc("fix", "--all", *flags).out.count("non-ascii-name") == 5
