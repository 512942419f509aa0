"""`p4enc policy`, and the refusals that print an entry for it."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from support.p4d import BOT, REQUEST

PLACE = "//depot/admin/p4enc.yaml"
POLICY = """\
paths:
  - match: [//depot/Game/main/..., //st/main/...]
    extends: cjk-source
    encoding: cp932
    rules: {non-ascii: off}
  - match: //.../main/Lib/...
    skip: true
  - match: //depot/Tools/...
    extends: utf8

  # Keep this last.
  - match: //...
    inherited: warning
contact: build-team@example.com
"""
JAPANESE = "// 扉が開いているかどうかを調べる.\n".encode("cp932")
CHINESE = "// 检查门是否已经打开.\n".encode("gbk")
GAME = {"Src/a.cpp": JAPANESE, "Text/a.txt": JAPANESE, "Lib/a.cpp": b"\xff\n"}
SKIP = "{match: //depot/x/..., skip: true}"


@pytest.fixture
def gate(ws, p4enc):
    """Runs `p4enc policy` on a server whose trigger is on."""
    files = {f"Game/main/{name}": content for name, content in GAME.items()}
    ws.commit({"admin/p4enc.yaml": POLICY.encode(), "Tools/Text/old.txt": "été\n".encode(), **files})
    ws.server.create_user(BOT)
    ws.set_trigger(f"--config {PLACE} {REQUEST}")
    ws.run(
        "property", "-a", "-n", "p4enc.last-command", "-v", f"p4enc trigger --change 1 -p 1 -u {BOT} --config {PLACE}"
    )
    return lambda *arguments: p4enc("policy", *arguments, *ws.flags)


def head(ws):
    return b"".join(ws.run("print", PLACE)[1:]).decode()


def obey(gate, outcome):
    assert not outcome.accepted
    run = gate(*shlex.split(re.search("run: p4enc policy (.*)", outcome.output)[1]))
    assert run.status == 0, run


def editor(monkeypatch, script):
    Path("editor.py").write_text(f"import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\n{script}\n")
    monkeypatch.setenv("P4EDITOR", f'"{sys.executable}" editor.py')


def test_it_prints_previews_and_submits_with_no_workspace_left(ws, gate):
    assert gate().out == POLICY
    assert (f"+  - {SKIP}" in gate("--add", SKIP).out, head(ws)) == (True, POLICY)
    for _ in range(2):
        assert gate("--add", SKIP, "--write").status == 0
        assert head(ws) == POLICY.replace("utf8\n", f"utf8\n  - {SKIP}\n")
    assert (len(ws.run("clients")), ws.run("changes", "-s", "pending")) == (1, [])


@pytest.mark.parametrize("entry", ["{match: //x/..., skipp: true}", "{match: x}", "{", "", "{match: //x, like: //y}"])
def test_a_wrong_entry_is_not_submitted(ws, gate, entry):
    assert (gate("--add", entry, "--write").status, head(ws)) == (2, POLICY)


def test_a_stale_copy_does_not_undo_a_later_change(ws, gate):
    gate("-o", "mine.yaml")
    assert gate("-o", "mine.yaml").status == 2
    for encoding in ("gbk", "cp949"):
        Path("mine.yaml").write_text(POLICY.replace("cp932", encoding) + f"# {encoding}\n" * 2, "utf-16")
        if encoding == "cp949":
            gate("--add", SKIP, "--write")
            assert (gate("mine.yaml", "--write").status, SKIP in head(ws)) == (2, True)
        assert gate("mine.yaml", "--write", *["--force"] * (encoding == "cp949")).status == 0
        assert encoding in head(ws)


def test_an_edit_is_submitted_or_kept(ws, gate, monkeypatch):
    editor(monkeypatch, "file.write_text(file.read_text().replace('cp932', 'cp9320'))")
    run = gate("--edit")
    kept = Path(shlex.split(run.err.rpartition("--write")[2])[0])
    assert (run.status, head(ws), f"{kept.name}:4:15" in run.err) == (2, POLICY, True)
    kept.write_text(kept.read_text().replace("cp9320", "gbk"))
    assert gate("--write", kept).status == 0
    editor(monkeypatch, "file.write_text(file.read_text().replace('gbk', 'big5'))")
    assert (gate("--edit").status, head(ws)) == (0, POLICY.replace("cp932", "big5"))


def test_a_change_made_during_an_edit_is_not_lost(ws, gate, monkeypatch):
    other = [sys.executable, "-m", "p4enc", "policy", "--write", "--add", SKIP, *ws.flags]
    editor(monkeypatch, f"import subprocess; subprocess.run({other}); file.write_text('extends: utf8')")
    run = gate("--edit")
    assert (run.status, "meanwhile" in run.err, SKIP in head(ws)) == (2, True, True)
    assert (len(ws.run("clients")), ws.run("changes", "-s", "pending")) == (1, [])


def test_a_hidden_path_is_not_shown_to_the_policys_readers(ws, gate, p4enc):
    ws.server.create_user("bob")
    ws.protect("list user bob * -//depot/x/...", f"=write user bob * -{PLACE}")
    run = gate("--add", SKIP, "--write")
    assert (run.status, "bob" in run.err, head(ws)) == (2, True, POLICY)
    run = p4enc("policy", "--add", SKIP, "--write", "--port", ws.server.port, "--user", "bob")
    assert (run.status, "may not change" in run.err or "could not be submitted" in run.err, head(ws)) == (
        2,
        True,
        POLICY,
    )


def test_a_policy_in_a_stream_is_changed_too(ws, p4enc):
    ws.stream("main")
    ws.commit({"Admin/p4enc.yaml": b"extends: utf8"})
    assert p4enc("policy", "--config", "//st/main/Admin/p4enc.yaml", "--add", SKIP, "--write", *ws.flags).status == 0
    assert ws.run("print", "//st/main/Admin/p4enc.yaml")[1].decode() == f"extends: utf8\npaths:\n  - {SKIP}\n"


@pytest.mark.parametrize("target", ["Game/rel/1.0", "Old one, 50%25 it's/日本"])
def test_a_branch_that_the_policy_does_not_know(ws, gate, target):
    populate = ["populate", "//depot/Game/main/...", f"//depot/{target}/..."]
    obey(gate, ws.attempt(*populate))
    assert ws.attempt(*populate).accepted
    ws.add(f"{target.replace('%25', '%')}/Text/b.txt", b"\x81 \n")
    assert "invalid-encoding" in ws.submit().output


def test_a_stream_that_is_filled_from_a_workspace(ws, gate):
    ws.stream("main")
    ws.commit(GAME)
    ws.stream("rel", "release", "//st/main")
    assert "like: //st/main/..." in ws.attempt("populate", "-r", "-S", "//st/rel").output
    ws.run("merge", "-F", "-r", "-S", "//st/rel")
    ws.run("resolve", "-am")
    change = ws.number()
    obey(gate, ws.submit("-c", change))
    assert ws.submit("-c", change).accepted


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_other_line_ends_are_no_change(gate, line_end):
    Path("copy.yaml").write_bytes(POLICY.replace("\n", line_end).encode())
    assert "needs no change" in gate("copy.yaml").out


def cut_a_dev_stream(ws, gate):
    gate("--write", "--add", "{match: //st/*/..., extends: cjk-source, encoding: cp932}")
    ws.stream("main")
    ws.commit({"Src/a.cpp": JAPANESE})
    ws.stream("dev", "development", "//st/main")
    ws.run("populate", "-r", "-S", "//st/dev")
    ws.add("ext/zip/a.cpp", b"\xff\n")
    return ws.number()


def copy_up(ws):
    ws.stream("main")
    ws.run("sync")
    ws.run("copy", "-F", "-S", "//st/dev")
    return ws.submit()


def test_a_librarys_entry_holds_in_every_stream(ws, gate):
    change = cut_a_dev_stream(ws, gate)
    obey(gate, ws.submit("-c", change))
    assert (ws.submit("-c", change).accepted, copy_up(ws).accepted) == (True, True)


def test_a_copy_up_never_offers_to_replace_the_mainlines_settings(ws, gate):
    change = cut_a_dev_stream(ws, gate)
    gate("--write", "--add", "{match: //st/dev/ext/..., skip: true}")
    assert ws.submit("-c", change).accepted
    assert "{match: //st/main/ext/..., like: //st/dev/ext/...}" in copy_up(ws).output


def test_a_shelfs_refusal_with_an_entry_is_short(ws, gate):
    for name in "abcde":
        ws.add(f"Tools/ext/zip/{name}.txt", CHINESE)
    change = ws.shelve()
    ws.run("revert", "//...")
    outcome = ws.submit("-e", change)
    assert len(outcome.output[outcome.output.index("p4enc refused") :].split()) < 100
    obey(gate, outcome)
    assert ws.submit("-e", change).accepted


@pytest.mark.parametrize(
    ("marker", "setting", "breach"),
    [("New.sln", "encoding: cp932", b"// \x81 \n"), ("New.uproject", "extends: ue5", JAPANESE)],
)
def test_a_new_project_is_let_in_and_then_surveyed(ws, gate, marker, setting, breach):
    gate("--write", "--add", "{match: //..., compiled-line-ends: crlf}")
    ws.add(f"New/{marker}", b"{}\n")
    for number in range(20):
        ws.add(f"New/Src{number % 4}/{number}.cpp", JAPANESE)
    change = ws.number()
    first = gate(*shlex.split(re.search("run: p4enc policy (.*)", ws.submit("-c", change).output)[1]))
    assert ws.submit("-c", change).accepted
    again = shlex.split(re.search("run: p4enc policy (.*)", first.out)[1])
    assert ("Read each sample" in gate(*again).out, "needs no change" in gate(*again).out) == (True, True)
    text = head(ws)
    assert text.index(setting) < text.index("compiled-line-ends") < text.index("inherited")
    assert ("New/..., skip" in text, "扉" in text) == (False, False)
    ws.add("New/Src0/new.cpp", breach)
    assert "invalid-encoding" in ws.submit().output


@pytest.mark.parametrize("codec", ["utf-8", "cp932"])
def test_doctor_reminds_of_the_second_fit(ws, gate, p4enc, codec):
    def reminder():
        return re.search(r"(?m)^(\w+) +new project: .*\n +p4enc (.*)", p4enc("doctor", *ws.flags).out)

    gate("--write", "--fit", "//depot/新作/...")
    assert reminder()[1] == "note"
    ws.commit({f"新作/{number}.cpp".encode(codec): JAPANESE for number in range(5)})
    status, command = reminder().groups()
    assert (status, p4enc(*shlex.split(command)).status, reminder()) == ("warn", 0, None)
    ws.add("新作/new.cpp".encode(codec), b"// \x81 \n")
    assert "invalid-encoding" in ws.submit().output


def test_a_new_project_that_has_its_entry_does_not_blame_the_policy(ws, gate):
    gate("--write", "--add", "{match: //depot/New/..., extends: ue5}")
    for number in range(20):
        ws.add(f"New/{number}.cpp", JAPANESE)
    outcome = ws.submit()
    assert (outcome.accepted, "p4enc policy" in outcome.output) == (False, False)


def test_a_source_that_was_only_guessed_is_not_named(ws, gate):
    ws.set_trigger(f"--config {PLACE}")
    outcome = ws.attempt("populate", "-d", "Cut", "//depot/Game/main/...", "//depot/rel/...")
    assert (outcome.accepted, "Game" in outcome.output) == (False, False)


@pytest.mark.parametrize(
    ("files", "pattern"),
    [
        (["ext/zip/src/a.cpp"], "ext/zip/..."),
        (["ext/a.h"], "ext/a.h"),
        (["Src/zip/a.cpp", "Src/zip/LICENSE.txt"], "Src/zip/..."),
        (["a/3rdParty/b/c.h"], "a/3rdParty/..."),
    ],
)
def test_a_library(ws, gate, files, pattern):
    for name in files:
        ws.add(f"Tools/{name}", CHINESE)
    change = ws.number()
    obey(gate, ws.submit("-c", change))
    assert (ws.submit("-c", change).accepted, f"//depot/Tools/{pattern}, skip" in head(ws)) == (True, True)


def test_a_build_that_begins_to_pass_utf8(ws, gate):
    ws.add("Tools/Src/a.cpp", 'auto a = L"Café au lait";\n'.encode())
    change = ws.number()
    assert "p4enc policy" not in ws.submit("-c", change).output
    ws.run("add", "-c", change, ws.write("Tools/CMakeLists.txt", b"add_compile_options(/utf-8)\n"))
    obey(gate, ws.submit("-c", change))
    assert ws.submit("-c", change).accepted


def test_a_whole_folder_in_another_encoding(ws, gate, p4enc):
    for number in range(3):
        ws.add(f"Tools/Port/{number}.txt", CHINESE)
    assert "encoding: gbk" in p4enc("precheck", "--config", PLACE, "--client", ws.name, *ws.flags).out
    change = ws.number()
    obey(gate, ws.submit("-c", change))
    assert ws.submit("-c", change).accepted


@pytest.mark.parametrize(
    "files",
    [
        {"Tools/Port/a.txt": CHINESE},
        {f"Tools/Text/{number}.txt": CHINESE for number in range(3)},
        {"Tools/Port/a.txt": CHINESE, "Tools/Port/b.txt": CHINESE, "Tools/Port/c.txt": JAPANESE},
        {"Tools/Text/LICENSE": b"Ours\n", "Tools/Text/a.txt": CHINESE},
    ],
)
def test_a_submitters_own_mistake_does_not_blame_the_policy(ws, gate, files):
    for name, content in files.items():
        ws.add(name, content)
    outcome = ws.submit()
    assert (outcome.accepted, "p4enc policy" in outcome.output) == (False, False)


def test_a_copy_out_of_a_skipped_folder_does_not_either(ws, gate):
    ws.run("copy", "Game/main/Lib/a.cpp", "Tools/Text/a.cpp")
    outcome = ws.submit()
    assert (outcome.accepted, "p4enc policy" in outcome.output) == (False, False)


def test_install_puts_the_policy_where_developers_can_read_it(ws, p4enc, policy):
    ws.protect("list user * * -//depot/admin/...", "super user admin * //...")
    run = p4enc("install", "--create-account", "--config", policy("extends: utf8"), *ws.flags)
    assert "//depot/p4enc/p4enc.yaml" in run.out
