import io
import os
import re
import shlex
from pathlib import Path

import pytest

from p4enc.cli import COMMANDS
from p4enc.report.console import Console
from p4enc.rules import RULE_NAMES
from support.platforms import WINDOWS, needs_byte_names, symlink
from support.terminal import on_a_terminal

HAZARD = "// 中\nf();\n".encode()


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def test_text_output(p4enc):
    write("src/a.txt", "ok\nit’s\n".encode())
    write("src/b.txt", b"ok\n")
    write("src/c.png", b"\x89PNG\0")
    write("src/.git/config", b"\xe9")
    assert p4enc("check", "src") == (
        1,
        "src/a.txt:2:3: error non-ascii: Machines with another code page will show and save other text. "
        "This line has U+2019 (right single quotation mark), but a text file must be ASCII.\n"
        "  fix: write ' in its place\n"
        "2 files checked, 1 skipped: 1 error and 0 warnings in 1 file.\n",
        "",
    )


def test_json_lists_a_hundred_of_each_rule_and_counts_the_rest(p4enc):
    write("a.txt", b"\xe9\n" * 250)
    report = p4enc("check", "--format", "json", "a.txt", "./a.txt").json
    assert [finding["line"] for finding in report["findings"]] == list(range(1, 101))
    assert report["findings"][0].keys() >= {"path", "line", "column", "rule", "severity", "message"}
    assert (report["checked"], report["skipped"], report["errors"]) == (1, 0, 250)
    assert report["omitted"] == [{"path": "a.txt", "rule": "non-ascii", "severity": "error", "count": 150}]
    assert "a.txt: 240 more non-ascii errors not shown" in p4enc("check", "--max-per-rule", 10, "a.txt").out


def test_warnings_alone_exit_0(p4enc):
    write("a.h", "int a;\n".encode("utf-16"))
    run = p4enc("check", "a.h")
    assert (run.status, "warning utf16-source" in run.out) == (0, True)


def test_hundreds_of_hazards_are_one_bom_in_text_and_each_line_in_json(p4enc, policy):
    write("a.cpp", HAZARD * 300)
    config = ["--config", policy("extends: cjk-source")]
    text = p4enc("check", *config, "a.cpp").out
    assert len(text.splitlines()) == 5
    for words in ("(300 lines: 1, 3, ", "UTF-8 with signature", "65001"):
        assert words in text
    assert len(p4enc("check", *config, "--format", "json", "--max-per-rule", 999, "a.cpp").places) == 300


def test_a_bom_is_not_offered_for_a_legacy_file(p4enc, policy):
    write("a.cpp", "// 表\nf();\n".encode("cp932") * 300)
    assert "with a BOM" not in p4enc("check", "--config", policy("extends: cjk-source"), "a.cpp").out


def test_depot_root_and_case(p4enc, policy):
    write("Third@Party/a.txt", b"\xe9")
    write("Gen/a.txt", b"\xe9")
    config = ["--config", policy("paths: [{match: [//depot/x/third%40party/..., //.../Gen/...], skip: true}]")]
    unmapped = p4enc("check", *config, "Third@Party", "Gen")
    assert (unmapped.status, "Gen/a.txt" in unmapped.out, "--depot-root" in unmapped.out) == (1, False, True)
    assert p4enc("check", *config, "--depot-root", "//depot/x", "Third@Party").status == 1
    for root in ("//depot/x", "//depot/x/", "//depot/x/..."):
        assert p4enc("check", *config, "--depot-root", root, "--ignore-case", "Third@Party") == (
            0,
            "0 files checked, 1 skipped: no findings.\n",
            "",
        )


def test_a_depot_policy_is_read_from_the_workspace_copy(p4enc):
    write("p4enc.yaml", b"extends: none")
    write("a.txt", b"\xe9")
    assert p4enc("check", "--config", "//depot/p4enc.yaml", "--depot-root", "//depot", "a.txt").status == 0
    run = p4enc("check", "--config", "//depot/p4enc.yaml", "a.txt")
    assert (run.status, "never connects" in run.out) == (2, True)


def test_the_policy_may_come_from_the_environment(p4enc, policy, monkeypatch):
    write("a.txt", b"\xe9")
    monkeypatch.setenv("P4ENC_CONFIG", str(policy("extends: none")))
    assert p4enc("check", "a.txt").status == 0


@pytest.mark.parametrize("name", ["missing.txt", "NUL" if WINDOWS else "pipe"])
def test_what_cannot_be_read_is_never_clean(p4enc, name):
    if name == "pipe":
        os.mkfifo(name)
    write("ok.txt", b"ok")
    run = p4enc("check", name, "ok.txt")
    assert (run.status, f"could not check {name}" in run.out, "no findings" in run.out) == (2, True, False)
    assert p4enc("check", "--format", "json", name).json["unchecked"][0]["path"] == name


def test_symlinks_are_skipped_and_never_followed(p4enc):
    write("tree/a.txt", b"ok")
    symlink("..", "tree/loop")
    symlink("nowhere", "tree/dangling")
    assert p4enc("check", "--format", "json", "tree").json["skipped_because"] == {"type symlink": 2}


@needs_byte_names
def test_names_and_content_stay_text(p4enc):
    name = os.fsdecode(b"-\x1b[2J\n\xe9$(x).cpp")
    write(name, "// 中\nf(\x1b]0;x\x07\u202e\x9b);\n".encode())
    text = p4enc("check", "--type", "text", "--", name).out
    assert text.replace("\n", "").isprintable()
    assert text.startswith("-\\x1b[2J\\n\\xe9$(x).cpp:1:4")
    assert '--write --type text "./-\\x1b[2J\\x0a\\xe9\\x24(x).cpp"' in text
    assert p4enc("check", "--format", "json", "--", name).places[0][0] == "-\x1b[2J\n\\xe9$(x).cpp"


def test_a_console_that_cannot_show_a_character_escapes_it():
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="", write_through=True)
    Console(stream).line("é表")
    assert stream.buffer.getvalue() == b"\xe9\\u8868\n"


def test_a_terminal_gets_colour_and_real_characters():
    write("[red]a.txt", "表\n".encode())
    output = on_a_terminal("check", "[red]a.txt")
    assert "\x1b[1;31merror non-ascii" in output
    assert re.match(r"\[red]a.txt:1:1: error non-ascii: .* U\+8868 '表'", re.sub("\x1b.*?m", "", output))


@pytest.mark.parametrize("command", COMMANDS)
def test_help(p4enc, command):
    assert command in p4enc("--help").out
    assert p4enc(command, "--help").out.startswith(f"usage: p4enc {command}")


def test_version_and_bad_usage(p4enc):
    assert "unrecognized arguments: -\\x1b[2J" in p4enc("check", "a", "-\x1b[2J").err
    assert re.fullmatch(r"p4enc \d+\.\d+\.\d+\n", p4enc("--version").out)
    assert [p4enc(*words).status for words in ([], ["chek"], ["check"], ["check", "--type", "txet", "."])] == [2] * 4


def test_explain_a_rule(p4enc):
    assert p4enc("explain", "Backslash-Trail").out.startswith("## backslash-trail\n\nA double-byte character")
    assert len(p4enc("explain").out.splitlines()) == len(RULE_NAMES)
    assert "Did you mean 'non-ascii'?" in p4enc("explain", "nonascii").err


def test_explain_a_path(p4enc, policy):
    config = policy("extends: cjk-source\npaths:\n  - match: //depot/...\n    encoding: sjis\n")
    lines = [" ".join(line.split()) for line in p4enc("explain", "--config", config, "//depot/a.cpp").out.splitlines()]
    assert f"encoding: cp932 # {config}:4" in lines
    assert "rules.non-ascii: off # preset cjk-source:5" in lines
    assert "compiler-code-pages: [1252, 932, 936, 949, 950] # not set" in lines


def test_the_suggested_command_repairs_the_file(p4enc, policy):
    write("my file.cpp", "// 可能\nf();\n".encode("cp932"))
    config = policy("extends: cjk-source\npaths: [{match: //depot/..., encoding: cp932}]")
    check = ["check", "--config", config, "--depot-root", "//depot", "my file.cpp"]
    assert p4enc(*shlex.split(re.search("run: p4enc (.*)", p4enc(*check).out)[1])).status == 0
    assert p4enc(*check).status == 0
