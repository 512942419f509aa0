"""Servers as studios run them: linked roots, standbys, other kinds of depot, and closed folders."""

import os
import re
import shutil
from pathlib import Path

import pytest

from p4enc.perforce.server import Server
from server.administering import table
from support.p4d import Workspace, start_edge
from support.platforms import not_on_windows, script, typed_words

POLICY = "//depot/admin/p4enc.yaml"
BAD = b"caf\xe9\n"


def create(p4enc, ws, *flags):
    Path("p4enc.yaml").write_text("extends: utf8  # Ask an admin.\n", "utf-8")
    run = p4enc("install", *ws.flags, "--create-account", "--write", *flags)
    assert run.status == 0, run
    return run.out


def under(topic, output):
    return [line.strip() for line in re.search(rf"(?m)^{topic}: .*\n((?: +.*\n)*)", output)[1].splitlines()]


@not_on_windows("links need a privilege")
@pytest.mark.parametrize("is_inside", [False, True])
def test_a_root_that_is_switched_to_another_database(start_server, p4enc, is_inside):
    server = start_server(start=False)
    first, second = server.root.rename(server.folder / "db1"), server.folder / "db2"
    server.root.symlink_to(first)
    server.start()
    ws = Workspace(server)
    said = create(p4enc, ws, *(["--tickets", server.root / "p4enc.tickets"] if is_inside else []))
    if is_inside:
        [command] = under("warn  files", said)
        shutil.move(first / "p4enc.tickets", server.folder)
        said = p4enc(*typed_words(command)[1:], *ws.flags).out
    assert "warn  files" not in said
    server.stop()
    shutil.copytree(first, second, ignore=shutil.ignore_patterns("p4enc.tickets", "p4enc.jsonl"))
    server.root.unlink()
    server.root.symlink_to(second)
    server.start()
    Workspace(server, "later").commit({"a.txt": b"ok\n"})


def test_doctor_names_standbys(ws, p4enc):
    for name, services in (("ha", "standby"), ("dr", "forwarding-standby"), ("reports", "replica")):
        ws.save("server", f"ServerID: {name}\nType: server\nServices: {services}\n")
    assert re.search("not proved: dr and ha must have the program.* after a failover", create(p4enc, ws))


@pytest.mark.parametrize("is_down", [False, True])
def test_a_remote_depot_is_read_only_when_it_is_named(ws, start_server, p4enc, is_down):
    partner = Workspace(start_server())
    partner.commit({"theirs.txt": BAD})
    ws.commit({"ours.txt": "é\n".encode(), "a.cpp": b"ok\n"})
    ws.save("depot", f"Depot: partner\nType: remote\nAddress: {partner.server.port}\nMap: //depot/...\n")
    if is_down:
        partner.server.stop()
    assert "ok    trial" in create(p4enc, ws)
    ws.edit("ours.txt", BAD)
    shelf = ws.shelve()
    for command, status, checked in (
        (["change", 1], 0, 2),
        (["change", shelf], 1, 1),
        (["audit", "//..."], 0, 2),
        (["audit", "//....txt"], 0, 1),
        (["audit", "//*/a.cpp"], 0, 1),
        (["audit", "//partner/..."], 2 if is_down else 1, 0 if is_down else 1),
    ):
        run = p4enc(*command, *ws.flags, "--format", "json")
        assert (run.status, run.json["checked"]) == (status, checked), command
    run = p4enc("init", "//...", *ws.flags)
    assert (run.status, "partner" in run.out) == (0, False)


def test_depots_that_take_no_submits_may_be_hidden_from_the_trigger(ws, p4enc):
    ws.save("depot", "Depot: spec\nType: spec\nMap: spec/...\n")
    ws.save("depot", f"Depot: partner\nType: remote\nAddress: {ws.server.port}\nMap: //depot/...\n")
    ws.save("depot", "Depot: art\nType: local\nMap: art/...\n")
    create(p4enc, ws)
    for depot, is_accepted in (("spec", True), ("partner", True), ("art", False)):
        ws.table("protect", "Protections", *table(ws, "protect"), f"list user * * -//{depot}/...")
        ws.add(f"{depot}.txt", b"ok\n")
        assert (ws.submit().accepted, p4enc("doctor", *ws.flags).status) == (is_accepted, int(not is_accepted))


@pytest.mark.parametrize("who", ["user *", "group game"])
@pytest.mark.parametrize("is_closed_later", [False, True])
def test_protections_that_hide_the_policys_folder(ws, p4enc, who, is_closed_later):
    developer = Workspace(ws.server, "dev-ws", "dev")
    developer.add("a.txt", BAD)
    ws.commit({"admin/notes.txt": b"private\n"})
    ws.group("game", "dev", "gone")
    closing = f"list {who} * -//depot/admin/..."
    lines = [f"write {who} * //...", "list user gone * -//...", "super user admin * //..."]
    ws.table("protect", "Protections", lines[0], *[closing] * (not is_closed_later), *lines[1:])
    assert "warn" not in create(p4enc, ws, "--policy-to", POLICY)
    if is_closed_later:
        ws.table("protect", "Protections", lines[0], closing, *table(ws, "protect")[1:])
        advised = under("warn  policy readers", p4enc("doctor", *ws.flags).out)
        ws.table("protect", "Protections", *table(ws, "protect"), *advised)
    assert "policy readers" not in p4enc("doctor", *ws.flags).out
    assert p4enc("precheck", "--client", developer.name, *developer.flags).status == 1
    assert [record["depotFile"] for record in ws.server.connect("dev").run("files", "//...")] == [POLICY.encode()]
    assert ws.server.connect("gone").run("files", POLICY, exception_level=0) == []


def test_a_server_that_gives_no_ticket_for_all_addresses(ws, p4enc, tmp_path, mocker):
    """auth.tickets.nounlocked=2, as a later server has it."""
    refuse = script(tmp_path, "refuse", "import sys; sys.exit('-a' in sys.argv)")
    ws.table("triggers", "Triggers", f'locked command pre-user-login "{refuse} %args%"')
    real = Server.configurable
    mocker.patch.object(
        Server, "configurable", lambda self, name: "2" if name == "auth.tickets.nounlocked" else real(self, name)
    )
    assert "ok    ticket" in create(p4enc, ws)
    os.remove(ws.server.root / "p4enc.tickets")
    command = re.search(r"nounlocked .*: p4 (.*)", p4enc("doctor", *ws.flags).out)[1]
    ws.p4.run(*command.split(), ticket_file=str(ws.server.root / "p4enc.tickets"))
    assert p4enc("doctor", *ws.flags).status == 0


def test_a_server_with_no_trigger_can_still_tell_developers_the_policy(ws, p4enc):
    ws.commit({"admin/p4enc.yaml": b"extends: utf8\n"})
    ws.run("property", "-a", "-n", "p4enc.config", "-v", POLICY)
    ws.add("a.txt", "é\n".encode())
    assert p4enc("precheck", "--client", ws.name, *ws.flags).status == 0


@pytest.mark.parametrize(
    ("charset", "content", "said"),
    [
        ("shiftjis", "A=1\nB=扉を閉める。\nC=テスト\n".encode(), "It is UTF-8"),
        ("shiftjis", b"A=1\nB=\x82\xa0\x81\n", "It is not valid Shift-JIS"),
        ("eucjp", "A=1\nB=テスト\n".encode(), "It is UTF-8"),
        ("cp949", "A=1\nB=문\n".encode(), "It is UTF-8"),
    ],
)
def test_a_unicode_file_that_is_not_in_the_users_charset(start_server, p4enc, monkeypatch, charset, content, said):
    server = start_server(unicode=True)
    server.charset = charset
    monkeypatch.setenv("P4CHARSET", charset)
    ws = Workspace(server)
    ws.add("a.ini", content, "unicode")
    run = p4enc("precheck", "--client", ws.name, *ws.flags, "--format", "json")
    assert run.places == [("//depot/a.ini", 2, "invalid-encoding", "error")]
    assert re.search(f"{said}, .* P4CHARSET", run.json["findings"][0]["message"])
    assert "Translation of file content failed near line 2" in ws.submit().output


def test_an_edge_gets_its_ticket_from_the_command_that_doctor_gives(start_server, p4enc):
    ws = Workspace(start_server())
    edge = start_edge(start_server, ws, before_copying=lambda: create(p4enc, ws))
    remote = Workspace(edge, "on-edge")
    assert "FAIL  ticket" in p4enc("doctor", *remote.flags).out
    assert "ok    ticket" in create(p4enc, remote)
    remote.commit({"a.txt": b"ok\n"})
