"""install --create-account, and the other things that install makes when asked."""

import os
from pathlib import Path

import pytest

from p4enc.admin import account
from p4enc.admin.rollback import Rollback
from p4enc.perforce.server import Login, Server
from server.administering import require_tickets, roll_back, ssl_workspace, state, table
from support.p4d import BOT, Workspace
from support.platforms import WINDOWS, script

POLICY = "//depot/admin/p4enc.yaml"
TEXT = "# 設定\ncontact: the build team\n"


def create(p4enc, ws, *flags):
    return p4enc("install", *ws.flags, "--create-account", *flags)


def roll_out(p4enc, ws):
    Path("p4enc.yaml").write_text(TEXT, "utf-8")
    before = state(ws)
    shown = create(p4enc, ws, "--warn-only")
    assert (shown.status, "to do create the user" in shown.out, state(ws)) == (0, True, before)
    assert list(ws.server.root.glob("p4enc*")) == []

    run = create(p4enc, ws, "--warn-only", "--write")
    assert (run.status, run.err) == (0, "")
    assert [line for line in run.out.splitlines() if line.startswith(("warn", "?", "FAIL"))] == []
    made = state(ws)
    again = create(p4enc, ws, "--write", "--config", "p4enc.yaml")
    assert (again.status, "now" in again.out.split(), "To undo" in again.out, state(ws)) == (0, False, False, made)

    assert "would have refused" in ws.commit({"a.txt": b"\xe9\n"}).output
    assert len((ws.server.root / "p4enc.jsonl").read_text().splitlines()) == 1
    assert p4enc("install", *ws.flags, "--write", "--no-warn-only").status == 0
    ws.add("b.txt", b"\xe9\n")
    assert "the build team" in ws.submit().output
    assert p4enc("doctor", *ws.flags).status == 0
    return run.out


@pytest.mark.parametrize("is_plain", [True, False])
def test_the_rollout_on_a_fresh_server(start_server, p4enc, is_plain):
    ws = Workspace(start_server(unicode=not is_plain, ignore_case=not is_plain))
    if not is_plain:
        ws.add_talkative_triggers()
    assert "Only 'admin' stays a super user" in roll_out(p4enc, ws)
    assert ws.run("protects", "-m")[0]["permMax"] == b"super"
    assert [client["client"] for client in ws.run("clients")] == [b"ws"]
    assert TEXT.encode() in ws.run("print", POLICY)


def test_at_security_level_3_over_ssl_and_no_password_is_left_anywhere(start_server, p4enc, tmp_path, mocker):
    ws = ssl_workspace(start_server, tmp_path)
    ws.table("protect", "Protections", "super user admin * //...")
    require_tickets(ws)
    for setting in ("dm.user.resetpassword=1", "dm.user.noautocreate=2", "auth.default.method=ldap"):
        ws.run("configure", "set", setting)
    passwords = mocker.spy(account, "_random_password")
    output = roll_out(p4enc, ws)
    [password] = passwords.spy_return_list
    assert password not in output
    assert [path for path in tmp_path.rglob("*") if path.is_file() and password.encode() in path.read_bytes()] == []
    assert f"={BOT}:" not in Path(os.environ["P4TICKETS"]).read_text()
    assert WINDOWS or (ws.server.root / "p4enc.tickets").stat().st_mode & 0o077 == 0


def test_a_server_that_makes_the_account_change_its_first_password(ws, p4enc, mocker):
    def set_and_expire(admin, user, set_password=account.set_random_password):
        password = set_password(admin, user)
        admin.run("admin", "resetpassword", "-u", user)
        return password

    mocker.patch.object(account, "set_random_password", set_and_expire)
    run = create(p4enc, ws, "--write")
    assert (run.status, "ok    ticket" in run.out) == (0, True), run


def test_protections_with_no_line_for_everyone(ws, p4enc):
    developer = Workspace(ws.server, "dev-ws", "dev")
    ws.group("game", "dev", "gone")
    old = ["write group game * //depot/Game/...", "list user gone * -//...", "super user admin * //..."]
    ws.table("protect", "Protections", *old)
    roll_out(p4enc, ws)
    assert [line for line in table(ws, "protect") if line in old] == old
    developer.add("Game/a.txt", b"\xe9\n")
    assert p4enc("precheck", "--client", developer.name, *developer.flags).status == 1
    for outsider in ("gone", "stranger"):
        assert Server(Login(ws.server.port, outsider)).attempt("files", POLICY)[0] == []


def test_only_the_admin_may_change_the_policy(ws, p4enc):
    roll_out(p4enc, ws)
    developer = Workspace(ws.server, "dev-ws", "dev")
    developer.run("sync")
    developer.edit("admin/p4enc.yaml", b"extends: none\n")
    assert "no permission" in developer.submit().output.lower()
    ws.run("sync")
    ws.edit("admin/p4enc.yaml", b"extends: ue5\n")
    assert ws.submit().accepted


@pytest.mark.parametrize("is_empty", [True, False])
def test_the_way_back_is_whole(ws, p4enc, is_empty):
    if not is_empty:
        ws.protect()
    before = state(ws), ws.attempt("protects").output
    roll_back(ws, create(p4enc, ws, "--write", "--typemap", "ue5", "--on-shelve").out)
    assert (state(ws), ws.attempt("protects").output) == before


@pytest.mark.parametrize("stop", ["account.set_random_password", "account._log_in", "policy_submit._submit"])
def test_it_can_be_stopped_and_run_again(ws, p4enc, mocker, stop):
    Path("p4enc.yaml").write_text(TEXT, "utf-8")
    mocker.patch(f"p4enc.admin.{stop}", side_effect=KeyboardInterrupt)
    run = create(p4enc, ws, "--write")
    assert (run.status, f"user -f -d {BOT}" in run.out, table(ws)) == (130, True, [])
    mocker.stopall()
    run = create(p4enc, ws, "--write")
    assert (run.status, "p4enc.tickets holds one" in run.out, f"{POLICY} is valid" in run.out) == (0, True, True)
    assert len(table(ws, "protect")) == len(set(table(ws, "protect")))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--trigger-user", "admin"], "would take its rights away"),
        (["--trigger-user", "dev"], "would take its rights away"),
        (["--trigger-user", "team"], "the group 'team' already exists"),
        (["--trigger-user", "*"], "cannot be the new account's name"),
        (["--user", "dev"], "only a super user"),
        (["--config", "missing.yaml"], "cannot read"),
        (["--config", "//depot/missing.yaml"], "cannot read"),
        (["--config", "policy.yaml", "--policy-to", "//depot/taken.yaml"], "already exists, and differs"),
        (["--config", "policy.yaml", "--policy-to", "//depot/..."], "name one file"),
        (["--config", "policy.yaml", "--policy-to", "//nowhere/a.yaml"], "nowhere"),
        (["--policy-to", "//depot/a.yaml"], "needs a local policy"),
        (["--tickets", "no/folder"], "its folder must exist"),
        (["--backup-dir", "no/folder"], "--backup-dir"),
        (["--typemap", "ue9"], "default, sci11, ue3, ue5"),
        (["--typemap", "policy.yaml"], "is not a typemap"),
    ],
)
def test_what_is_wrong_is_said_before_anything_is_made(ws, p4enc, policy, flags, cause):
    policy(TEXT)
    ws.server.create_user("dev")
    ws.group("team", "dev")
    ws.protect()
    ws.commit({"taken.yaml": b"extends: ue3\n"})
    before = state(ws)
    run = create(p4enc, ws, "--write", *flags)
    assert (run.status, cause in run.err, state(ws)) == (2, True, before), run.err


def test_a_live_gate_with_no_password_keeps_working(ws, p4enc):
    ws.protect()
    ws.set_trigger()
    ws.commit({"a.txt": b"ok\n"})
    assert "random password" not in create(p4enc, ws).out
    assert create(p4enc, ws, "--write").status == 0
    ws.commit({"b.txt": b"ok\n"})


def test_a_gate_that_ran_as_the_super_user_gets_its_own_account(ws, p4enc):
    p4enc("install", *ws.flags, "--trigger-user", "admin", "--write")
    assert (create(p4enc, ws, "--write").status, f"--user {BOT} " in table(ws)[0]) == (0, True)


def test_a_policy_from_powershell_and_one_that_another_trigger_refuses(ws, p4enc, tmp_path):
    Path("p4enc.yaml").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-16"))
    refuse = script(tmp_path, "refuse", "raise SystemExit(1)")
    ws.table("triggers", "Triggers", f'no change-submit //... "{refuse}"')
    assert "Submit it yourself" in create(p4enc, ws, "--write").err
    assert (len(ws.run("clients")), ws.run("changes"), ws.run("opened", "-a")) == (1, [], [])
    ws.table("triggers", "Triggers")
    assert create(p4enc, ws, "--write").status == 0
    assert TEXT.encode() in ws.run("print", POLICY)


def test_the_typemap_is_only_added_to(ws, p4enc):
    own = ["utf16 //....ini", "binary //depot/Vendor/..."]
    ws.table("typemap", "TypeMap", *own)
    create(p4enc, ws, "--write", "--typemap", "ue5")
    merged = table(ws, "typemap")
    assert (merged[-2:], "binary+l //....uasset" in merged, "text //....ini" in merged) == (own, True, False)
    p4enc("install", *ws.flags, "--write", "--typemap", "ue5")
    assert table(ws, "typemap") == merged


def test_max_memory_is_lifted_where_the_server_has_it(ws, mocker):
    admin = Server(Login(ws.server.port, "admin"))
    mocker.patch.object(account, "read_form", return_value="Group: p4enc\nMaxMemory: unset\n")
    [step] = account._group_steps(admin, BOT, Rollback(admin, "."))
    run = mocker.patch.object(admin, "run")
    step.make()
    assert "\nMaxMemory: unlimited\n" in run.call_args.kwargs["input"]


def test_the_shelve_line_never_refuses_and_is_kept_like_a_flag(ws, p4enc):
    create(p4enc, ws, "--write", "--on-shelve")
    lines = table(ws)
    ws.add("a.txt", b"\xe9\n")
    shelved = ws.attempt("shelve", "-c", ws.number())
    assert (shelved.accepted, "p4enc" in shelved.output) == (True, True)
    assert not (ws.server.root / "p4enc.jsonl").exists()
    assert "ok    trigger table" in p4enc("doctor", *ws.flags).out
    for flags in (["--remove"], []):
        p4enc("install", *ws.flags, "--write", *flags)
    assert table(ws) == lines
    p4enc("install", *ws.flags, "--write", "--no-on-shelve")
    assert table(ws) == [line for line in lines if "shelve-commit" not in line] != lines


def test_a_server_whose_passwords_a_trigger_checks(ws, p4enc, tmp_path):
    check = script(tmp_path, "check", "import sys; sys.stdin.readline(); sys.exit(sys.argv[1] != 'admin')")
    ws.protect()
    ws.table("triggers", "Triggers", f'auth auth-check auth "{check} %user%"')
    ws.server.stop()
    ws.server.start()
    ws.server.connect().run("login", input="anything")
    run = create(p4enc, ws, "--write")
    assert (run.status, "p4enc.tickets holds one" in run.out) == (0, True), run
    assert "random password" not in create(p4enc, ws).out
