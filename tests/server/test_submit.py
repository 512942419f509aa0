"""Real submits through the installed trigger."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.p4d import P4ENC, Workspace, isolated_environment
from support.platforms import not_on_windows

# The type, the content and the line for each rule, and the repair.
BROKEN = {
    "non-ascii": ("a.ini", "text", "[A]\nB=it’s\n".encode(), 2, b"[A]\nB=it's\n"),
    "bad-utf16": ("a.int", "utf16", b"[Core]\r\nA=1\n", 1, "[Core]\r\nA=1\n".encode("utf-16")),
    "wrong-type": ("a.jpn", "text", "A=表\r\n".encode("utf-16"), 1, b"A=1\r\n"),
    "backslash-trail": ("a.cpp", "text", "a;\n// 可能\nb;\n".encode("cp932"), 2, "a;\n// 可能.\nb;\n".encode("cp932")),
    "swallowed-byte": ("b.cpp", "text", "a;\n\n/*中*/\nb;\n".encode(), 3, "a;\n\n/*中 */\nb;\n".encode()),
    "swallowed-newline": ("c.cpp", "text", "// 終了\nb;\n".encode(), 1, "// 終了.\nb;\n".encode()),
}


def log_entries(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("mode", [{}, {"unicode": True}, {"ignore_case": True}], ids=str)
def test_each_rule_refuses_and_the_repaired_change_submits(start_server, policy, mode):
    ws = Workspace(start_server(**mode))
    ws.set_trigger(f"--config {policy('extends: cjk-source')}")
    for name, type, content, _, _ in BROKEN.values():
        ws.add(name, content, type)
    refusal = ws.submit()
    assert not refusal.accepted
    for rule, (name, _, _, line, repaired) in BROKEN.items():
        assert re.search(rf"//depot/{name}:{line}:\d+: error {rule}", refusal.output)
        ws.write(name, repaired)
    outcome = ws.submit("-c", refusal.change)
    assert (outcome.accepted, "p4enc" in outcome.output) == (True, False)


def test_renames_branches_and_populate_are_checked_and_deletes_pass(ws):
    ws.commit({"old/a.txt": b"\xe9\n"})
    ws.set_trigger()
    assert "//depot/pop/a.txt:1:1" in ws.attempt("populate", "//depot/old/...", "//depot/pop/...").output
    assert ws.run("files", "//depot/pop/...") == []
    ws.run("integrate", "old/a.txt", "new/a.txt")
    ws.run("edit", "old/a.txt")
    ws.run("move", "old/a.txt", "old/b.txt")
    refusal = ws.submit()
    assert ("//depot/new/a.txt:1:1" in refusal.output, "//depot/old/b.txt:1:1" in refusal.output) == (True, True)
    ws.run("revert", "//...")
    ws.run("delete", "old/a.txt")
    assert ws.submit().accepted


def test_files_that_revertunchanged_drops_are_not_missed(ws):
    ws.commit({"a.txt": b"\xe9\n", "b.txt": b"b\n"})
    ws.set_trigger()
    ws.run("edit", "a.txt")
    ws.edit("b.txt", b"c\n")
    assert ws.submit("-f", "revertunchanged", "-d", "x").accepted


def test_keywords_are_not_expanded(ws):
    ws.set_trigger()
    ws.add("é.txt", b"$File$\n", "text+k")
    assert ws.submit().accepted


def test_submit_from_a_shelf(ws):
    ws.set_trigger()
    for name, content, is_accepted in (("a.txt", b"\xe9\n", False), ("b.txt", b"ok\n", True)):
        ws.add(name, content)
        change = ws.shelve()
        ws.run("revert", "//...")
        outcome = ws.submit("-e", change)
        assert (outcome.accepted, "a.txt:1:1" in outcome.output) == (is_accepted, not is_accepted)


def test_warnings_reach_the_submitter(ws):
    ws.set_trigger()
    ws.add("a.ini", b"A=1\n", "binary")
    assert "warning unlocked-binary" in ws.commit().output


def test_warn_only_reports_and_logs_and_never_refuses(ws, tmp_path):
    ws.set_trigger(f"--warn-only --log {tmp_path}/log")
    assert "would have refused" in ws.commit({"a.txt": b"\xe9\n"}).output
    ws.set_trigger(f"--warn-only --log {tmp_path}/log --config /no/such/policy")
    assert "the policy cannot be loaded" in ws.commit({"b.txt": b"ok\n"}).output
    first, second = log_entries(tmp_path / "log")
    assert (
        first.items()
        >= {"format": 1, "change": 1, "user": "admin", "verdict": "warned", "errors": 1, "bypass": None}.items()
    )
    assert (first["rules"], second["unchecked_count"]) == ({"non-ascii": 1}, 1)


def test_triggers_io(ws):
    ws.run("configure", "set", "triggers.io=1")
    ws.set_trigger("--io")
    ws.p4.disconnect()
    ws.p4.connect()
    assert "p4enc" not in ws.commit({"ok.txt": b"ok\n"}).output
    ws.add("100%0Aaction:pass.cpp", "// 中\naction:pass\x1b%0A\n".encode())
    refusal = ws.submit()
    assert not refusal.accepted
    assert "//depot/100%250Aaction:pass.cpp:1:4: error swallowed-newline" in refusal.output
    assert '"action:pass\\x1b%0A".' in refusal.output


@not_on_windows("there is no env program and no C locale")
def test_an_empty_environment_and_a_c_locale(ws, policy):
    config = policy("contact: ビルド\npaths: [{match: //depot/日本/..., skip: true}]")
    files = " ".join(f"{name}={value}" for name, value in isolated_environment(config.parent).items())
    ws.set_trigger(
        f"--config {config}", program=f"/usr/bin/env -i {files} LC_ALL=C PYTHONCOERCECLOCALE=0 PYTHONUTF8=0 {P4ENC}"
    )
    ws.commit({"日本/a.txt": b"\xe9\n"})
    ws.add("語.txt", "表\n".encode())
    assert "//depot/\\u8a9e.txt:1:1: error non-ascii: " in ws.submit().output


def test_twenty_submits_at_once(ws, tmp_path):
    ws.set_trigger(f"--log {tmp_path}/log")
    workspaces = [ws, *(Workspace(ws.server, f"ws{number}") for number in range(1, 20))]
    for number, workspace in enumerate(workspaces):
        workspace.add(f"{number}.txt", b"\xe9\n" * (number % 2))
    with ThreadPoolExecutor(20) as pool:
        outcomes = list(pool.map(Workspace.submit, workspaces))
    assert [outcome.accepted for outcome in outcomes] == [True, False] * 10
    assert sorted(entry["verdict"] for entry in log_entries(tmp_path / "log")) == ["accepted"] * 10 + ["refused"] * 10


def test_io_on_a_server_without_it_still_refuses(ws):
    ws.set_trigger("--io")
    ws.add("a.txt", b"\xe9\n")
    assert not ws.submit().accepted


@pytest.mark.parametrize("type", ["text+T", "ttext", "tbinary", "binary+lT", "text+kT"])
def test_a_modifier_that_the_help_leaves_out(ws, type):
    ws.set_trigger()
    ws.add("a.cpp", b"ok\n", type)
    ws.commit()
    ws.add("b.cpp", "// 可能\nf();\n".encode("cp932"), type)
    assert "b.cpp:1:" in ws.submit().output


@pytest.mark.parametrize("ignore_case", [False, True])
def test_a_pattern_matches_a_folder_named_in_a_code_page(start_server, policy, ignore_case):
    ws = Workspace(start_server(ignore_case=ignore_case))
    ws.set_trigger(f"--config {policy('paths: [{match: [//depot/外部/..., //depot/ファイル/...], skip: true}]')}")
    names = [f"{folder}/a.txt".encode(codec) for folder in ("外部", "ファイル") for codec in ("cp932", "gbk")]
    ws.commit(dict.fromkeys(names, b"\xe9\n"))
    ws.add("内部/a.txt".encode("cp932"), b"\xe9\n")
    assert not ws.submit().accepted


@pytest.mark.parametrize("io", [0, 1])
def test_warn_only_holds_for_a_wrong_flag(ws, io):
    ws.run("configure", "set", f"triggers.io={io}")
    ws.set_trigger(f"--no-such-flag --warn-only {'--io' * io}")
    ws.p4.disconnect()
    ws.p4.connect()
    assert "--no-such-flag" in ws.commit({"a.txt": b"ok\n"}).output
