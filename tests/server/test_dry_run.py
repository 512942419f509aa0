"""change, audit and precheck."""

import json
import os
import re

import pytest

from p4enc.sources import depot
from p4enc.text.sniffing import detect_type
from support.p4d import BOT, Workspace
from support.relay import Relay
from support.terminal import on_a_terminal

FILES = {
    "a.txt": ("text", "ok\r\nit’s\r\n".encode()),
    "b.txt": ("text+x", b"a\r\r\nb\r\xe9\n"),
    "crlf.cpp": ("text", "// 終了\r\nf();\r\n".encode()),
    "crlf-binary.cpp": ("binary", "// 終了\r\nf();\r\n".encode()),
    "trail.cpp": ("ktext", 'f("表示");\n'.encode("cp932")),
    "wide.ini": ("text", "A=1\r\n".encode("utf-16")),
    "good.jpn": ("utf16", "名前=表\r\n".encode("utf-16")),
    "big-endian.jpn": ("utf16", "\ufeff名前=表\r\nB=😀\r\n".encode("utf-16-be")),
    "ascii.int": ("utf16", b"[Core]\r\nA=1\n"),
    "false-bom.int": ("utf16", b"\xff\xfe[Core]\r\nA=1\n"),
    "swapped.int": ("utf16", "A=1\r\n".encode("utf-16-be")),
    "utf32.int": ("utf16", "A=1\r\n".encode("utf-32")),
    "detected.kor": (None, "\ufeffA=1\r\nB=😀\r\n".encode("utf-16-be")),
    "wide.h": ("utf16", "// \u202e\r\n".encode("utf-16")),
    "empty.int": ("utf16", b""),
    "no-bom.int": ("utf16", "A=1\r\n".encode("utf-16-le")),
}


@pytest.mark.parametrize("line_end", ["unix", "win", "share"])
def test_the_trigger_change_and_precheck_agree(start_server, p4enc, policy, line_end):
    ws = Workspace(start_server(), line_end=line_end)
    flags = ["--config", policy("extends: ue3"), *ws.flags, "--format", "json"]
    for name, (type, content) in FILES.items():
        ws.add(name, content, type)

    def places(run):
        return sorted(
            f"{f['path']}:{f['line']}:{f['column']}: {f['severity']} {f['rule']}" for f in run.json["findings"]
        )

    local = places(p4enc("precheck", "--client", ws.name, *flags))
    change = ws.shelve()
    dry_run = places(p4enc("change", change, *flags))
    ws.run("shelve", "-d", "-c", change)
    ws.set_trigger(f"--config {flags[1]} --log {ws.server.folder / 'log'}")
    assert not ws.submit("-c", change).accepted
    files = json.loads((ws.server.folder / "log").read_text())["files"]
    logged = [(file["path"], finding) for file in files for finding in file["findings"]]
    triggered = {f"{path}:{line}: {f['severity']} {f['rule']}" for path, f in logged for line in f["lines"]}
    assert triggered == {re.sub(r":\d+: ", ": ", place) for place in dry_run}
    assert sorted([*dry_run, "//depot/no-bom.int:1:1: error bad-utf16"]) == local
    assert len(dry_run) >= 16
    assert ("//depot/crlf.cpp:1:5: error swallowed-newline" in dry_run) == (line_end != "unix")


def test_unicode_files_are_converted_from_the_users_charset(start_server, p4enc, monkeypatch):
    server = start_server(unicode=True)
    server.charset = "shiftjis"
    ws = Workspace(server)
    monkeypatch.setenv("P4CHARSET", "shiftjis")
    ws.add("a.cpp", "// 終了\nf();\n".encode("cp932"), "unicode")
    local = p4enc("precheck", "--client", ws.name, *ws.flags, "--format", "json").places
    assert local == p4enc("change", ws.shelve(), *ws.flags, "--format", "json").places
    assert local == [("//depot/a.cpp", 1, "swallowed-newline", "error")]
    flags = ["--write", "--client", ws.name, *ws.flags]
    assert "Perforce converts it from Shift-JIS" in p4enc("fix", "--to", "utf-8", *flags).out
    assert (ws.root / "a.cpp").read_bytes() == "// 終了\nf();\n".encode("cp932")


def test_type_detection_matches_the_clients(ws):
    samples = [content for _, content in FILES.values()] + [b"\x1b[0m", b"a\x7f", b"%PDF-1", b"a\x0c\x0b"]
    samples += [("表" * count + " ").encode("utf-16") for count in (30, 38, 39, 40, 41, 50)] + [b"a\x07", b"a\x08"]
    for number, content in enumerate(samples):
        ws.add(f"{number:02}", content, None)
    assert [record["type"] for record in ws.run("opened")] == [detect_type(content) for content in samples]


def test_precheck_of_one_changelist_and_of_a_missing_file(ws, p4enc, monkeypatch):
    for name, value in (("P4PORT", ws.server.port), ("P4USER", "admin"), ("P4CLIENT", ws.name)):
        monkeypatch.setenv(name, value)
    assert "no files are open in ws" in p4enc("precheck").out
    ws.add("a.txt", b"\xe9\n")
    change = ws.number()
    ws.add("b.txt", b"ok\n")
    assert [p4enc("precheck", *flags).status for flags in ([], ["-c", change], ["-c", "default"], ["-c", 99])] == [
        1,
        1,
        0,
        2,
    ]
    (ws.root / "b.txt").unlink()
    assert "could not check //depot/b.txt" in p4enc("precheck").out
    assert "there is no workspace 'typo'" in p4enc("precheck", "--client", "typo").out


def test_fix_repairs_the_opened_files(ws, p4enc):
    for name in ("a@1.cpp", "b.cpp"):
        ws.add(name, "// it’s\n".encode())
    flags = ["--write", "--client", ws.name, *ws.flags]
    assert p4enc("fix", *flags, "//depot/a%401.cpp").status == 0
    assert [(ws.root / name).read_bytes().isascii() for name in ("a@1.cpp", "b.cpp")] == [True, False]
    assert p4enc("fix", *flags, "//depot/closed.cpp").status == 2
    assert p4enc("fix", *flags).status == 0
    ws.set_trigger()
    assert ws.submit().accepted


def test_a_pending_change_is_never_called_clean(ws, p4enc):
    ws.add("a.txt", b"ok\n")
    run = p4enc("change", ws.number(), *ws.flags)
    assert (run.status, "p4 shelve -c 1" in run.out, "no findings" in run.out) == (2, True, False)


@pytest.mark.parametrize("span", [["1,3"], ["@1,@now"], ["1-3"], ["1..3"], ["2000/01/01,now"], ["1", "2", "3"]])
def test_a_range_of_changes(ws, p4enc, span):
    for number, content in enumerate([b"ok\n", b"\xe9\n", b"ok\n"]):
        ws.commit({f"{number}.txt": content})
    run = p4enc("change", *span, *ws.flags)
    assert (run.status, "change 2 by admin: refused" in run.out, "1 of 3 changes would be refused" in run.out) == (
        1,
        True,
        True,
    )
    report = p4enc("change", *span, *ws.flags, "--format", "json").json
    assert [change["verdict"] for change in report["changes"]] == ["accepted", "refused", "accepted"]
    assert (report["checked"], report["findings"][0]["change"]) == (3, 2)


@pytest.mark.parametrize("text", ["5,9", "soon", "99"])
def test_no_such_changes(ws, p4enc, text):
    assert p4enc("change", text, *ws.flags).status == 2


@pytest.fixture
def old_depot(ws):
    for number in range(30):
        ws.add(f"Game/{'AB'[number % 2]}/{number % 3}/{number}.txt", b"\xe9\n" if number < 5 else b"ok\n")
    for name in ("f", "f.", "f.txt", "F1", "f@", "f%", b"f\xe9", *(f"f{number}.cpp" for number in range(13))):
        ws.add(b"Flat/" + os.fsencode(name), b"\xe9\n")
    ws.add("Game/A/big.uasset", bytes(1_000_000), "binary")
    ws.commit()
    ws.edit("Game/A/0/0.txt", b"mended\n")
    ws.run("delete", "Game/B/1/1.txt")
    ws.commit()
    return ws


def test_audit_totals_and_revisions(old_depot, p4enc):
    report = p4enc("audit", "//depot/Game/...", "--depth", 1, *old_depot.flags, "--format", "json").json
    assert (report["checked"], report["skipped"], report["rules"]) == (29, 2, {"non-ascii": 3})
    assert report["folders"] == {"//depot/Game/A": 2, "//depot/Game/B": 1}
    text = p4enc("audit", "//depot/Game/...@1", "--summary", *old_depot.flags)
    assert (text.status, "fix:" in text.out) == (1, False)
    assert "By rule:\n  findings     files\n         5         5  non-ascii\n" in text.out
    assert p4enc("audit", "//depot/Gmae/...", *old_depot.flags).status == 2


@pytest.mark.parametrize("limit", ["MaxResults", "batch size"])
@pytest.mark.parametrize(("path", "checked", "errors"), [("//...", 49, 23), ("//depot/....txt", 30, 4)])
def test_audit_in_small_batches_reads_each_file_once(old_depot, p4enc, monkeypatch, limit, path, checked, errors):
    if limit == "MaxResults":
        old_depot.group("limited", BOT, MaxResults=8)
    else:
        monkeypatch.setattr(depot, "BATCH_SIZE", 8)
    with Relay(old_depot.server.port) as relay:
        report = p4enc("audit", path, "--port", relay.port, "--user", BOT, "--format", "json").json
        assert (report["checked"], report["errors"], report["unchecked"]) == (checked, errors, [])
        assert relay.bytes_received < 1_000_000


def test_audit_does_not_lose_names_that_it_cannot_split(start_server, p4enc):
    ws = Workspace(start_server(unicode=True))
    ws.commit({f"{name}.txt": b"ok\n" for name in [*map(chr, range(0x3041, 0x3090)), *"abcde"]})
    ws.group("limited", BOT, MaxResults=8)
    run = p4enc("audit", "//depot/...", "--port", ws.server.port, "--user", BOT)
    assert (run.status, "higher limit" in run.out) == (2, True)


def test_audit_says_what_the_account_cannot_see(old_depot, p4enc):
    old_depot.protect(f"list user {BOT} * -//depot/Game/A/...")
    flags = ["--port", old_depot.server.port, "--user", BOT]
    assert "cannot list //depot/Game/A/..." in p4enc("audit", "//depot/Game/...", *flags).out
    assert p4enc("audit", "//depot/Game/B/...", *flags).status == 1


def test_audit_shows_progress_on_a_terminal(old_depot):
    assert "50/50" in on_a_terminal("audit", "//...", "--summary", *old_depot.flags)


def test_precheck_ignores_what_a_sync_put_in_keywords(ws, p4enc):
    ws.add("日本.cpp", b"// $File$ $Id$\n", "text+k")
    ws.commit()
    ws.run("edit", "日本.cpp")
    location = ws.root / "日本.cpp"
    assert not location.read_bytes().isascii()
    flags = ["--client", ws.name, *ws.flags]
    assert p4enc("precheck", *flags).status == 0
    location.write_bytes(location.read_bytes().rstrip() + " it’s\n".encode())
    assert p4enc("fix", "--write", *flags).status == 0
    assert location.read_text("utf-8").endswith("日本.cpp#1 $ it's\n")
    ws.set_trigger()
    assert ws.submit().accepted


@pytest.mark.parametrize("how", ["copy", "copy -v", "copy over", "accept theirs", "accept yours"])
@pytest.mark.parametrize("is_bad", [False, True])
def test_precheck_judges_what_a_copy_will_store(ws, p4enc, how, is_bad):
    stored, on_disk = (b"\xe9\n", b"ok\n") if is_bad else (b"ok\n", b"\xe9\n")
    source, target = (b"other\n", stored) if how == "accept yours" else (stored, b"other\n")
    ws.commit({"a.txt": source} | ({} if how in ("copy", "copy -v") else {"b.txt": target, "c.txt": target}))
    for name in ("b.txt", "c.txt"):
        if how.startswith("copy"):
            ws.run(*how.removesuffix(" over").split(), "a.txt", name)
        else:
            ws.run("integrate", "-i", "a.txt", name)
            ws.run("resolve", "-at" if how == "accept theirs" else "-ay")
        if how not in ("copy -v", "accept yours"):  # After the second, the client itself refuses changed bytes.
            ws.write(name, on_disk)
    local = p4enc("precheck", "--client", ws.name, *ws.flags, "--format", "json")
    assert (local.status, len(local.places)) == ((1, 2) if is_bad else (0, 0))
    assert p4enc("fix", "--write", "--client", ws.name, *ws.flags).status == is_bad
    ws.set_trigger()
    assert ws.submit().accepted != is_bad


@pytest.mark.parametrize("warn_only", [False, True])
def test_precheck_says_when_the_gate_only_warns(ws, p4enc, warn_only):
    p4enc("install", *ws.flags, "--trigger-user", BOT, "--write", *(["--warn-only"] if warn_only else []))
    ws.add("a.txt", b"\xe9\n")
    run = p4enc("precheck", "--client", ws.name, *ws.flags)
    assert (run.status, "only warns" in run.out) == (1, warn_only)
