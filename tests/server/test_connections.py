"""Unicode servers, every P4CHARSET, names that are not ASCII, and other triggers' output."""

import os
import subprocess

import P4
import pytest

from p4enc.perforce.server import Login, Server
from p4enc.sources.workspace import WorkspaceSource
from support.p4d import BOT, P4_PROGRAM, Workspace
from support.platforms import needs_byte_names

CHARSETS = {
    "utf8": "utf-8",
    "utf8-bom": "utf-8-sig",
    "utf8unchecked": "utf-8",
    "utf16": "utf-16",
    "utf16-nobom": "utf-16-le",
    "utf16le": "utf-16-le",
    "utf16be": "utf-16-be",
    "utf16le-bom": "utf-16",
    "utf32": "utf-32",
    "utf32-nobom": "utf-32-le",
    "utf32le": "utf-32-le",
    "utf32be": "utf-32-be",
    "shiftjis": "cp932",
    "eucjp": "euc_jis_2004",
    "cp936": "gbk",
    "cp949": "cp949",
    "winansi": "cp1252",
    "winoem": "cp437",
    "macosroman": "mac-roman",
    "koi8-r": "koi8-r",
    "iso8859-15": "iso8859-15",
}


def read_as_precheck_would(ws):
    [file] = WorkspaceSource(Server(Login(ws.server.port, ws.user, ws.name)), None).listing
    return (ws.root / "a.txt").read_bytes().decode(file.local.charset).removeprefix("\ufeff")


@pytest.mark.parametrize("first", ["info", "depots"])
def test_any_first_command_finds_a_unicode_server(start_server, first):
    server = Server(Login(start_server(unicode=True).port, BOT))
    assert server.run(first)
    assert (server.run("depots")[0]["name"], server.is_unicode) == (b"depot", True)


@pytest.mark.parametrize("charset", CHARSETS)
def test_precheck_reads_unicode_files_as_the_client_does(start_server, p4enc, monkeypatch, charset):
    server = start_server(unicode=True)
    server.charset = charset
    ws = Workspace(server)
    letter = next(letter for letter in "①éж" if letter.encode(CHARSETS[charset], "ignore"))
    ws.add("a.txt", f"first line\nab{letter}\n".encode(CHARSETS[charset]), "unicode")
    monkeypatch.setenv("P4CHARSET", charset)
    local = p4enc("precheck", "--client", ws.name, *ws.flags, "--format", "json")
    change = ws.shelve()
    assert (local.status, local.places) == (0, p4enc("change", change, *ws.flags, "--format", "json").places)
    assert read_as_precheck_would(ws).encode() == b"".join(ws.run("print", f"//...@={change}")[1:])


@pytest.mark.parametrize("where", ["LANG", "kept for the port"])
def test_an_unset_charset_is_what_the_client_would_choose(start_server, monkeypatch, tmp_path, where):
    ws = Workspace(start_server(unicode=True))
    ws.add("a.txt", "表\n".encode("euc_jp"), "unicode")
    kept = f"P4_{os.environ['P4PORT']}_CHARSET=winansi\n"
    kept += f"P4_{ws.server.port}_CHARSET={'auto' if where == 'LANG' else 'eucjp'}\n"
    (tmp_path / "p4enviro").write_text(kept)
    monkeypatch.setenv("LANG", "ja_JP.EUC-JP" if where == "LANG" else "C")
    assert read_as_precheck_would(ws) == "表\n"
    assert (tmp_path / "p4enviro").read_text() == kept


def test_settings_come_from_where_perforce_takes_them(tmp_path, monkeypatch):
    config = os.environ["P4CONFIG"]
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / config).write_bytes(b"# P4USER=x\r\nP4USER=near \r\nP4USER=again\r\nP4TICKETS=$configdir/t\r\n")
    (tmp_path / config).write_text("P4USER=far\nP4HOST=far\n")
    (tmp_path / "p4enviro").write_text("P4USER=kept\nP4CLIENT=kept\nP4PORT=127.0.0.1:2\n")
    monkeypatch.chdir(tmp_path / "sub")
    for name, value in (("PWD", os.getcwd()), ("P4HOST", "environment")):
        monkeypatch.setenv(name, value)
    ours, theirs = Server(Login(client=None)), P4.P4()
    for name in ("port", "user", "client", "ticket_file"):
        assert getattr(ours, name) == getattr(theirs, name)
    assert ours.setting("P4HOST") == theirs.host


def test_an_unknown_charset_is_named(ws, p4enc, monkeypatch):
    monkeypatch.setenv("P4CHARSET", "sjis")
    run = p4enc("precheck", *ws.flags)
    assert (run.status, "P4CHARSET" in run.out, "internal error" in run.out) == (2, True, False)


@needs_byte_names
@pytest.mark.skipif(not P4_PROGRAM, reason="needs the p4 program")
@pytest.mark.parametrize("unicode", [False, True])
def test_shift_jis_names_from_linux(start_server, p4enc, policy, tmp_path, unicode):
    server, name = start_server(unicode=unicode), "太郎".encode("cp932")
    root = tmp_path / os.fsdecode(name)
    root.mkdir()
    lines = [b"P4PORT=" + server.port.encode(), b"P4USER=" + name, b"P4CLIENT=ws" + name]
    (tmp_path / os.environ["P4CONFIG"]).write_bytes(b"\n".join([*lines, b"P4CHARSET=shiftjis" * unicode]))

    def p4(*arguments, **options):
        return subprocess.run([P4_PROGRAM, *arguments], capture_output=True, **options)

    view = b"Client: ws%s\nRoot: %s\nView:\n\t//depot/... //ws%s/...\n" % (name, bytes(root), name)
    p4("client", "-i", input=view, check=True)
    old, new = (root / os.fsdecode(f"{stem}.txt".encode("cp932")) for stem in ("日本", "花子"))
    old.write_bytes(b"\xe9\n")
    p4("add", old, check=True)
    rules = [place[2] for place in p4enc("precheck", "--format", "json").places]
    assert rules == ["non-ascii-name"] * (not unicode) + ["non-ascii"]
    p4("submit", "-d", "Add", check=True)
    config = policy("paths: [{match: //..., inherited: warning}]")
    Workspace(server).set_trigger(f"--config {config}")
    p4("edit", old, check=True)
    p4("move", old, new, check=True)
    assert p4enc("precheck", "--config", config).status == 0
    assert p4("submit", "-d", "Move").returncode == 0


def test_other_triggers_output_is_dropped(ws):
    ws.commit({"a.txt": b"Triggers: hello"})
    server = Server(Login(ws.server.port, "admin"))
    ws.add_talkative_triggers()
    assert [record["depotFile"] for record in server.run("files", "//...")] == [b"//depot/a.txt"]
    assert server.run("change", "-o", "1")[0]["User"] == "admin"
    [form] = server.run("triggers", "-o", tagged=False)
    assert form.startswith(b"# Perforce")
