"""doctor finds what the trigger will meet, and leaves nothing behind."""

import contextlib
import functools
import os
import shutil
import socket
import socketserver
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from p4enc.admin.doctor import diagnose_limits, diagnose_user
from p4enc.admin.policy_checks import diagnose_typemap
from p4enc.admin.setup import Setup
from p4enc.admin.trigger_lines import gate_command
from p4enc.perforce.forms import parse_table
from p4enc.perforce.server import Login, Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import load_policy
from server.administering import READ_ONLY, exact_table, ssl_workspace, state, table
from support import p4d
from support.p4d import BOT, P4ENC, PASSWORD, Workspace, log_in
from support.platforms import WINDOWS, needs_modes, not_on_windows

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"
NOBODY = 65534


def with_account(ws, tickets=None):
    ws.protect(*READ_ONLY)
    ws.group("triggers", BOT, Timeout="unlimited")
    bot = ws.server.create_user(BOT, **({"ticket_file": str(tickets)} if tickets else {}))
    if tickets:
        log_in(bot)
    return [*ws.flags, "--trigger-user", BOT, *(["--tickets", tickets] if tickets else [])]


@contextlib.contextmanager
def other_address(server):
    """A second way to the same server, as through a load balancer."""

    def copy(source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", server.number)) as upstream:
                threading.Thread(target=copy, args=(self.request, upstream), daemon=True).start()
                copy(upstream, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as forwarder:
        forwarder.daemon_threads, forwarder.block_on_close = True, False
        threading.Thread(target=forwarder.serve_forever, args=(0.01,), daemon=True).start()
        yield f"ssl:127.0.0.1:{forwarder.server_address[1]}"
        forwarder.shutdown()


@pytest.fixture
def unprivileged_ws(start_server, mocker):
    """On a server whose OS account is not root, which may read any file."""
    if os.geteuid() != 0:
        yield Workspace(start_server())
        return
    if not p4d.P4D or subprocess.run(["/bin/sh", "-c", f"'{P4ENC}' --version"], user=NOBODY, cwd="/").returncode:
        pytest.skip("needs a p4d, and a p4enc that an account other than root can run")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        server = p4d.Server(folder, start=False)
        os.chown(server.root, NOBODY, NOBODY)
        popen = mocker.patch("subprocess.Popen", functools.partial(subprocess.Popen, user=NOBODY, group=NOBODY))
        server.start()
        mocker.patch("subprocess.Popen", popen.func)
        yield Workspace(server)
        server.stop()


@needs_modes
def test_a_ticket_file_that_p4ds_account_cannot_read(unprivileged_ws, p4enc):
    ws = unprivileged_ws
    tickets = ws.server.folder / "bot.tickets"
    flags = with_account(ws, tickets)
    tickets.chmod(0)
    cause = f"The ticket file {tickets} cannot be read (Permission denied)"
    for write in ([], ["--write"]):
        run = p4enc("install", *flags, *write)
        assert (run.status, cause in run.out, table(ws), list(Path().glob("p4-*"))) == (1, True, [], [])
    tickets.chmod(0o444)
    assert p4enc("install", *flags, "--write").status == 0
    tickets.chmod(0)
    for lines in (exact_table(ws), table(ws)[:1]):  # The second as 1.0.0 left it.
        ws.table("triggers", "Triggers", *lines)
        run = p4enc("doctor", *ws.flags)
        assert (run.status, cause in run.out) == (1, True)


def test_ssl_is_tested_at_the_triggers_address(start_server, p4enc, tmp_path):
    ws = ssl_workspace(start_server, tmp_path)
    with_account(ws)
    Path(os.environ["P4TRUST"]).rename("direct.trust")
    with other_address(ws.server) as port:
        Server(Login(port, "admin")).run("trust", "-y")
        flags = ["--port", port, "--user", "admin"]
        for write in ([], ["--write"], ["--write", "--force"]):
            output = p4enc("install", *flags, "--trigger-user", BOT, *write).out
            assert "FAIL  trust: the trigger connects to ssl:" in output
            assert f":{ws.server.number} trust" in output
        assert p4enc("doctor", *flags).status == 1
        assert p4enc("install", *flags, "--trust", "direct.trust", "--write").status == 0
        assert p4enc("doctor", *flags).status == 0
    assert ws.commit({"a.txt": b"ok\n"}).accepted


def test_a_program_that_p4d_cannot_start(ws, p4enc, tmp_path):
    flags = [*with_account(ws), "--program", shutil.copy(P4ENC, tmp_path)]
    assert p4enc("install", *flags, "--write").status == 0
    os.remove(flags[-1])
    for lines in (exact_table(ws), table(ws)[:1]):
        ws.table("triggers", "Triggers", *lines)
        run = p4enc("doctor", *ws.flags)
        assert (run.status, "FAIL  program" in run.out, WINDOWS or "No such file or directory" in run.out) == (
            1,
            True,
            True,
        )


def test_the_program_is_tried_even_before_the_account_exists(ws, p4enc):
    run = p4enc("install", *ws.flags, "--trigger-user", BOT, "--program", "/no/p4enc", "--write")
    assert (run.status, "FAIL  program" in run.out, table(ws)) == (1, True, [])


@not_on_windows("a script cannot stand in for p4enc.exe")
def test_a_program_of_release_1_0_0_passes_doctor_but_gets_no_new_lines(ws, p4enc, tmp_path):
    program = tmp_path / "old"
    program.write_text('#!/bin/sh\necho "p4enc doctor: error: unrecognized arguments: $2 $3" >&2\nexit 2\n')
    program.chmod(0o755)
    with_account(ws)
    ws.set_trigger(program=program)
    lines, run = table(ws), p4enc("doctor", *ws.flags)
    assert (run.status, "?     program: not proved" in run.out) == (0, True)
    run = p4enc("install", *ws.flags, "--write")
    assert (run.status, "is p4enc 1.0.0" in run.out, table(ws)) == (1, True, lines)


def test_an_address_written_in_the_line_is_tested_and_kept(ws, p4enc):
    with_account(ws)
    ws.set_trigger(port=f"127.0.0.1:{p4d.free_port()}")
    assert "FAIL  connection: cannot connect" in p4enc("doctor", *ws.flags).out
    assert p4enc("install", *ws.flags, "--trigger-port", ws.server.port, "--write").status == 0
    assert f"--port {ws.server.port} " in p4enc("install", *ws.flags).out


@pytest.mark.parametrize("io", [0, 1])
def test_doctor_changes_nothing_and_the_command_that_it_borrows_still_works(ws, p4enc, io):
    flags = with_account(ws)
    ws.commit({"a.txt": b"\xe9\n"})
    ws.run("configure", "set", f"triggers.io={io}")
    p4enc("install", *flags, "--log", "log", "--write")
    before = state(ws), ws.run("counter", "change"), sorted(Path().iterdir())
    output = p4enc("doctor", *ws.flags).out
    assert ("ok    program: p4d started" in output, "ok    trial: the trigger read" in output) == (True, True)
    assert "there is no user 'typo'" in p4enc("doctor", *ws.flags, "--trigger-user", "typo").out
    assert (state(ws), ws.run("counter", "change"), sorted(Path().iterdir())) == before
    assert ws.server.connect().run("ldaps") == []


def test_an_interrupted_install_leaves_the_table_as_it_was(ws, p4enc, mocker):
    flags = with_account(ws)
    before = state(ws)
    mocker.patch("p4enc.admin.doctor.run_self_test", side_effect=KeyboardInterrupt)
    assert (p4enc("install", *flags, "--write").status, state(ws)) == (130, before)


def test_from_another_machine(ws, p4enc, mocker):
    flags = with_account(ws)
    mocker.patch("p4enc.admin.machine.local_root", return_value=None)
    assert "?     program: not proved for p4d" in p4enc("install", *flags).out
    assert "ok    program: p4d started" in p4enc("install", *flags, "--write").out


def test_ways_round_the_gate_are_named(ws, p4enc, policy):
    config = policy("exempt-users: [importer]\nbypass: {groups: [leads]}\n")
    p4enc("install", *with_account(ws), "--config", config, "--path", "//depot/a/...", "--on-error=allow", "--write")
    ws.run("configure", "set", "server.allowpush=3")
    ws.run("configure", "set", "server.allowfetch=2")
    ws.table("triggers", "Triggers", *(line for line in exact_table(ws) if "push-content" not in line))
    said = "\n".join(line for line in p4enc("doctor", *ws.flags).out.splitlines() if "unguarded" in line)
    for way in ("warn  unguarded: p4 push", "p4 unzip", "outside //depot/a/...", "--on-error", "importer", "leads"):
        assert way in said
    assert "p4 fetch" not in said


def test_a_password_that_must_be_reset_or_will_expire(ws, p4enc, tmp_path):
    flags = with_account(ws, tmp_path / "bot.tickets")
    ws.group("everyone", BOT, PasswordTimeout=7_776_000)
    assert "warn  limits: the password expires after 7,776,000 seconds" in p4enc("doctor", *flags).out
    ws.run("admin", "resetpassword", "-u", BOT)
    run = p4enc("doctor", *flags)
    assert (run.status, "must set a new password itself" in run.out, PASSWORD in run.out) == (1, True, False)


def test_the_ue5_typemap_beside_a_ue3_title(ws, p4enc, policy):
    ws.save("typemap", (DEPLOY / "typemap-ue5.txt").read_text())
    config = policy("extends: ue5\npaths: [{match: //depot/Old/..., engine: ue3}]\n")
    assert "ok    typemap" in p4enc("doctor", *with_account(ws), "--config", config).out


# The rest are as Perforce documents later servers.


def test_comments_in_tables(ws):
    server = Server(Login(ws.server.port, "admin"))
    text = 'TypeMap:\n\t## binary //....h\n\t##\n\tbinary "//depot/a b/....cpp"  ## old\n\ttext //....c ## x\n'
    checklists = Checklists(load_policy(None, None), server.traits)
    [diagnosis] = diagnose_typemap(server, parse_table("typemap", text), checklists, Setup(BOT))
    assert diagnosis.text == "files added under 'binary //depot/a b/....cpp' will break unlocked-binary"
    triggers = parse_table("triggers", 'Triggers:\n\t## ours\n\tp4enc change-content //... "a trigger -x" ## b\n')
    assert (gate_command(triggers), triggers.lines[0]) == ("a trigger -x", "## ours")


def test_max_memory():
    groups = [{"maxResults": b"0", "maxMemory": b"512"}]
    assert "MaxMemory is 512" in next(diagnose_limits(BOT, groups)).text
    assert next(diagnose_limits(BOT, [*groups, {"maxMemory": b"-1"}])).status == "ok"


def test_a_multi_factor_login(mocker):
    admin = mocker.Mock(**{"attempt.return_value": ([{"User": BOT, "AuthMethod": "ldap+2fa"}], [])})
    [diagnosis] = diagnose_user(admin, BOT)
    assert (diagnosis.status, "multi-factor" in diagnosis.text) == ("FAIL", True)
