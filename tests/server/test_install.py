"""install and doctor, and the server set-ups that they must work on."""

import os
import shutil
import time
from pathlib import Path

import pytest

from p4enc.perforce.gate_settings import read_gate_settings
from p4enc.perforce.server import Login, Server
from server.administering import READ_ONLY, require_tickets, roll_back, ssl_workspace, state, table
from support.p4d import BOT, P4ENC, PASSWORD, Workspace, start_edge
from support.platforms import WINDOWS

TRUE = "cmd /c rem" if WINDOWS else "/bin/true"
OTHERS = [f'first form-out job "{TRUE} %quote%a b%quote% é"', f'last change-commit "//depot/a b/..." "{TRUE} x"']


@pytest.fixture
def install(ws, p4enc):
    ws.protect(*READ_ONLY)
    ws.server.create_user(BOT)
    return lambda *flags: p4enc("install", *ws.flags, "--trigger-user", BOT, *flags)


def test_install_update_and_remove_leave_other_lines_alone(ws, install):
    ws.table("triggers", "Triggers", *OTHERS)
    shown = install("--warn-only")
    line = (
        f'p4enc change-content //... "{P4ENC} trigger --change %change% --port %serverport% --user p4enc --warn-only'
        ' --request %quote%%command%,%argsQuoted%%quote%"'
    )
    assert (shown.status, line in shown.out, table(ws)) == (0, True, OTHERS)
    assert install("--warn-only", "--write").status == 0
    installed = table(ws)
    assert installed[:3] == [*OTHERS, line]
    [backup] = Path().glob("p4-triggers-*.txt")
    assert OTHERS[0] in backup.read_text("utf-8")
    assert "already has these lines" in install("--write").out
    ws.commit({"a.txt": b"\xe9\n"})

    ws.table("triggers", "Triggers", OTHERS[0], *table(ws)[2:], OTHERS[1])
    install("--no-warn-only", "--write")
    assert (table(ws)[0], table(ws)[-1], len(table(ws))) == (*OTHERS, len(installed))
    ws.add("b.txt", b"\xe9\n")
    assert not ws.submit().accepted
    assert (install("--remove").status, len(table(ws))) == (0, len(installed))
    assert (install("--remove", "--write").status, table(ws)) == (0, OTHERS)


def test_part_of_the_depot_and_a_policy_that_developers_find_without_flags(ws, install, p4enc):
    ws.commit({"admin/p4enc.yaml": b"extends: cjk-source\n"})
    assert install("--config", "//depot/admin/p4enc.yaml", "--path", "//depot/My Game/...", "--write").status == 0
    for name, content in (("My Game/a.cpp", "// 中.\n".encode()), ("other/a.txt", b"\xe9\n")):
        ws.add(name, content)
    assert p4enc("precheck", "--client", ws.name, *ws.flags).status == 0
    assert "# the trigger's --path" in p4enc("explain", "//depot/other/a.txt", *ws.flags).out
    ws.commit()
    ws.add("My Game/a.txt", b"\xe9\n")
    assert (p4enc("precheck", "--client", ws.name, *ws.flags).status, ws.submit().accepted) == (1, False)
    ws.run("delete", "admin/p4enc.yaml")
    assert "broken-policy" in ws.submit().output


def test_precheck_does_not_fall_back_when_the_policy_is_on_another_machine(ws, install, p4enc, policy):
    install("--config", policy("extends: ue3"), "--write")
    policy("").unlink()
    run = p4enc("precheck", "--client", ws.name, *ws.flags)
    assert (run.status, "a file on the server's machine" in run.out) == (2, True)


def test_paths_with_spaces(ws, install, tmp_path):
    folder = tmp_path / "Program Files"
    folder.mkdir()
    program = shutil.copy(P4ENC, folder)
    (folder / "my policy.yaml").write_text("contact: the build team")
    install("--program", program, "--config", "Program Files/my policy.yaml", "--write")
    install("--log", folder / "the log", "--write")
    ws.add("a.txt", b"\xe9\n")
    assert "the build team" in ws.submit().output
    assert (folder / "the log").exists()
    assert program in table(ws)[0]


def test_triggers_io_is_noticed(ws, install, p4enc):
    install("--write")
    ws.run("configure", "set", "triggers.io=1")
    assert "FAIL  triggers.io" in p4enc("doctor", *ws.flags).out
    install("--write")
    ws.p4.disconnect()
    ws.p4.connect()
    assert ws.commit({"a.txt": b"ok\n"}).accepted


def test_nothing_is_written_while_doctor_finds_a_failure(ws, install):
    ws.group("limited", BOT, MaxResults=1000)
    run = install("--write")
    assert (run.status, "FAIL  limits: MaxResults is 1,000" in run.out, table(ws)) == (1, True, [])
    ws.group("free", BOT, MaxResults="unlimited")
    assert install("--write").status == 0


def test_doctor_on_the_policy(ws, install, p4enc):
    ws.commit({"p4enc.yaml": b"extends: ue3\npaths: [{match: [//depot/..., //depot/Gmae/...], encoding: utf-8}]\n"})
    ws.table(
        "typemap",
        "TypeMap",
        "text //....int",
        "binary //....cpp",
        "binary+l //....upk",
        "utf16 //....jpn",
        "binary //....h",
        "text //....h",
    )
    install("--config", "//depot/p4enc.yaml", "--write")
    lines = p4enc("doctor", *ws.flags).out.splitlines()
    assert f"ok    connection: {ws.server.port} as 'p4enc': p4d " in lines[0]
    assert [line for line in lines if not line.startswith(("ok", "note"))] == [
        "warn  policy writers: everyone, so anyone can switch the rules off. Add: =write user * * -//depot/p4enc.yaml",
        "warn  patterns: //depot/Gmae/... (//depot/p4enc.yaml:2) matches no file",
        "warn  typemap: files added under 'text //....int' will break wrong-type",
        "warn  typemap: files added under 'binary //....cpp' will break unlocked-binary",
    ]
    ws.protect("=write user * * -//depot/p4enc.yaml", "write group leads * //depot/p4enc.yaml")
    assert "ok    policy writers: group leads\n" in p4enc("doctor", *ws.flags).out
    as_bot = p4enc("doctor", "--port", ws.server.port, "--user", BOT, "--config", "//depot/p4enc.yaml")
    assert (as_bot.status, "?     policy writers" in as_bot.out) == (0, True)


def test_doctor_on_protections_and_a_bad_policy(ws, install, policy):
    assert "FAIL  policy" in install("--config", policy("extends: ue9")).out
    ws.protect(f"=read user {BOT} * -//depot/a/...")
    assert "can list but not read checked files in //depot/a/..." in install().out
    ws.protect(f"list user {BOT} * -//depot/a/...")
    assert "FAIL  protections: the account 'p4enc' cannot list //depot/a/..." in install().out


def test_security_level_3_over_ssl(start_server, p4enc, tmp_path):
    ws = ssl_workspace(start_server, tmp_path)
    ws.protect(*READ_ONLY)
    bot = ws.server.create_user(BOT, ticket_file=str(tmp_path / "bot.tickets"))
    require_tickets(ws, bot)
    flags = [*ws.flags, "--trigger-user", BOT, "--tickets", "bot.tickets", "--trust", "bot.trust"]
    own_trust = os.environ["P4TRUST"]
    assert "FAIL  trust" in p4enc("doctor", *flags).out
    assert os.environ["P4TRUST"] == own_trust
    shutil.copy(own_trust, "bot.trust")
    assert "FAIL  ticket: it expires in 12 hours" in p4enc("doctor", *flags).out
    ws.group("triggers", BOT, Timeout="unlimited")
    bot.run("login", input=PASSWORD)
    run = p4enc("install", *flags, "--write")
    assert (run.status, PASSWORD in run.out) == (0, False)
    ws.commit({"a.txt": b"ok\n"})
    ws.add("b.txt", b"\xe9\n")
    assert "//depot/b.txt:1:1: error non-ascii" in ws.submit().output


def test_commit_and_edge(start_server, p4enc, policy):
    ws = Workspace(start_server())
    ws.commit({"old.txt": b"\xe9\n"})
    config = policy("paths: [{match: //..., inherited: warning}]")

    def install():
        assert p4enc("install", *ws.flags, "--trigger-user", BOT, "--config", config, "--write").status == 0
        assert any(" edge-content " in line for line in table(ws))

    edge = start_edge(start_server, ws, before_copying=install)
    remote = Workspace(edge, "on-edge")
    remote.add("a.txt", b"\xe9\n")
    refusal = remote.submit()
    assert "'p4enc-edge' validation failed" in refusal.output
    assert "//depot/a.txt:1:1: error non-ascii" in refusal.output
    remote.write("a.txt", b"ok\n")
    assert remote.submit("-c", refusal.change).accepted
    remote.run("sync")
    remote.run("edit", "old.txt")
    remote.run("move", "old.txt", "new.txt")
    assert "warning non-ascii" in remote.commit().output

    remote.add("b.txt", b"\xe9\n")
    shelf = remote.shelve()
    remote.run("shelve", "-p", "-f", "-c", shelf)
    remote.run("revert", "//...")
    assert "//depot/b.txt:1:1: error non-ascii" in remote.submit("-e", shelf).output
    ws.p4.disconnect()
    ws.p4.connect()
    ws.add("c.txt", b"\xe9\n")
    assert "'p4enc' validation failed" in ws.submit().output

    ws.set_trigger()  # change-content alone covers the edges too.
    deadline = time.monotonic() + 30
    while len(table(remote)) > 1 and time.monotonic() < deadline:
        time.sleep(0.1)
    remote.add("d.txt", b"\xe9\n")
    assert "'p4enc' validation failed" in remote.submit().output


def test_doctor_sees_exclusions_that_are_hidden_from_the_account(ws, install):
    ws.protect(f"list user {BOT} * -//depot/a/...")
    ws.run("configure", "set", "dm.protects.hide=1")
    output = install().out
    assert ("cannot list //depot/a/..." in output, "dm.protects.hide is 1" in output) == (True, True)


def test_a_line_written_by_hand_is_not_known_to_developers(ws, p4enc, policy):
    assert "it has no p4enc line" in p4enc("doctor", *ws.flags).out
    ws.set_trigger(f"--config {policy('extends: ue3')}")
    assert "developers are not told of this policy" in p4enc("doctor", *ws.flags).out
    assert "the default preset was applied" in p4enc("precheck", "--client", ws.name, *ws.flags).out


def test_off_and_on_again_gives_the_same_gate(ws, install, p4enc):
    ws.commit({"p4enc.yaml": b"extends: ue5\n"})
    install("--config", "//depot/p4enc.yaml", "--path", "//depot/A B/...", "--log", "a log", "--warn-only", "--write")
    before = state(ws)
    assert read_gate_settings(Server(Login(ws.server.port, BOT))).warn_only
    assert "again: p4enc install --write\n" in p4enc("install", *ws.flags, "--remove", "--write").out
    assert (table(ws), read_gate_settings(Server(Login(ws.server.port, BOT)))) == ([], (None, [], False))
    assert (p4enc("install", *ws.flags, "--write").status, state(ws)) == (0, before)
    ws.table("triggers", "Triggers")  # The other off switch.
    assert (p4enc("install", *ws.flags, "--write").status, state(ws)) == (0, before)


def test_a_remembered_program_must_be_named_again(ws, install, p4enc, tmp_path):
    program = shutil.copy(P4ENC, tmp_path)
    install("--program", program, "--write")
    before = state(ws)
    flag = f"--program {program}"
    assert f"p4enc install --write {flag}\n" in install("--remove", "--write").out
    assert flag in p4enc("install", *ws.flags, "--write").err
    assert (p4enc("install", *ws.flags, "--write", *flag.split()).status, state(ws)) == (0, before)


def test_the_super_user_is_the_triggers_account_only_if_named(ws, install, p4enc):
    run = p4enc("install", *ws.flags, "--write")
    assert (run.status, "--trigger-user" in run.err, table(ws)) == (2, True, [])
    install("--warn-only", "--write")
    p4enc("install", *ws.flags, "--reset", "--write")
    assert "--user p4enc --request" in table(ws)[0]
    assert "'admin' is an administrator" in p4enc("install", *ws.flags, "--trigger-user", "admin", "--write").out


def test_the_printed_way_back_is_whole(ws, install, policy):
    ws.table("triggers", "Triggers", *OTHERS)
    paths = ["--path", "//depot/a b/...", "--path", "//depot/c/..."]
    for flags in (["--config", policy("extends: ue3"), *paths], ["--reset", "--warn-only"], ["--remove"]):
        before = state(ws)
        output = install(*flags, "--write").out
        assert state(ws) != before
        roll_back(ws, output)
        assert state(ws) == before
        install(*flags, "--write")


def test_lines_of_release_1_0_0_keep_working_and_upgrade(ws, install, p4enc, tmp_path):
    ws.commit({"p4enc.yaml": b"contact: the build team\n"})
    command = (
        f"{P4ENC} trigger --change %change% --port %serverport% --user p4enc --config //depot/p4enc.yaml "
        f"--path %quote%//depot/My Game/...%quote% --log {tmp_path}/log --timeout 30 --on-error allow"
    )
    old = [f'p4enc change-content {path} "{command}"' for path in ('"//depot/My Game/..."', "//depot/p4enc.yaml")]
    ws.table("triggers", "Triggers", OTHERS[0], *old, OTHERS[1])
    ws.run("property", "-a", "-n", "p4enc.config", "-v", "//depot/p4enc.yaml")
    ws.run("property", "-a", "-n", "p4enc.paths", "-v", "//depot/My Game/...")
    ws.add("My Game/a.txt", b"\xe9\n")
    refusal = ws.submit()
    assert "the build team" in refusal.output
    run = p4enc("doctor", *ws.flags)
    assert (run.status, "not those that this release writes" in run.out) == (0, True)

    assert p4enc("install", *ws.flags, "--write").status == 0
    upgraded = [line[:-1] + ' --request %quote%%command%,%argsQuoted%%quote%"' for line in old]
    assert (table(ws)[:3], table(ws)[-1]) == ([OTHERS[0], *upgraded], OTHERS[1])
    assert "ok    trigger table" in p4enc("doctor", *ws.flags).out
    assert "the build team" in ws.submit("-c", refusal.change).output


def test_a_damaged_line_can_be_replaced_or_removed(ws, install):
    ws.set_trigger("--on-error maybe")
    assert "p4enc install --reset" in install("--write").err
    assert install("--reset", "--write").status == 0
    ws.set_trigger("--on-error maybe")
    assert (install("--remove", "--write").status, table(ws)) == (0, [])


@pytest.mark.parametrize("is_talkative", [False, True])
@pytest.mark.parametrize("ignore_case", [False, True])
@pytest.mark.parametrize("unicode", [False, True])
def test_on_each_kind_of_server(start_server, p4enc, unicode, ignore_case, is_talkative):
    ws = Workspace(start_server(unicode=unicode, ignore_case=ignore_case))
    ws.server.create_user(BOT)
    ws.protect(*READ_ONLY)
    ws.commit({"Admin/設定.yaml": b"extends: default\n"})
    ws.table("typemap", "TypeMap", "binary //depot/ゲーム/....CPP")
    ws.add("ゲーム/a.txt", b"\xe9\n")
    if is_talkative:
        ws.add_talkative_triggers()
    others = ws.server.other_triggers
    ws.table("triggers", "Triggers", OTHERS[0], *others)
    flags = ["--trigger-user", BOT, "--config", "//depot/Admin/設定.yaml", "--path", "//depot/ゲーム/..."]
    assert p4enc("install", *ws.flags, *flags, "--write").status == 0
    installed = state(ws)
    assert table(ws)[: len(others) + 1] == [OTHERS[0], *others]
    run = p4enc("doctor", *ws.flags)
    assert run.status == 0
    for text in ("ok    program: p4d started", "ok    trial", "ok    trigger table", "will break unlocked-binary"):
        assert text in run.out
    assert "error non-ascii" in ws.submit().output
    p4enc("install", *ws.flags, "--remove", "--write")
    assert table(ws) == [OTHERS[0], *others]
    assert (p4enc("install", *ws.flags, "--write").status, state(ws)[::2]) == (0, installed[::2])
