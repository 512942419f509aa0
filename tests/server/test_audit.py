"""What audit shares between streams, audit --compare, change --summary, and lists for p4 -x."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from p4enc.sources import depot
from support.p4d import BOT, P4ENC, Workspace
from support.relay import Relay

SIZE = 300_000
QUOTE = "// it’s\n".encode()


@pytest.fixture
def streams(ws):
    ws.commit({"Main/Src/a.cpp": QUOTE * 2, "Main/Src/b.txt": b"\xe9\n", "Main/big.cpp": b"int a;\n" * (SIZE // 7)})
    for name in ("Rel1", "Rel2", "Rel3"):
        ws.run("populate", "-d", "Branch", "//depot/Main/...", f"//depot/{name}/...")
    return ws


@pytest.fixture
def audit(streams, p4enc):
    def run(*flags):
        with Relay(streams.server.port) as relay:
            result = p4enc("audit", "//depot/...", "--port", relay.port, "--user", BOT, *flags)
            assert relay.bytes_received < SIZE * 1.5
        return result

    return run


@pytest.mark.parametrize("batch_size", [10_000, 4])
def test_what_streams_share_is_read_and_shown_once(audit, monkeypatch, batch_size):
    monkeypatch.setattr(depot, "BATCH_SIZE", batch_size)
    text = audit().out
    assert text.count("error non-ascii") == 2
    assert "3         2  //depot/Rel2, the same as in //depot/Main\n" in text
    assert text.endswith(
        "copies: 3 findings in 2 files.\n12 files checked, 0 skipped: 12 errors and 0 warnings in 8 files.\n"
    )
    report = audit("--format", "json").json
    assert (len(report["findings"]), report["files_by_rule"]) == (12, {"non-ascii": 8})
    assert (report["folders"]["//depot/Rel1/Src"], report["files_by_folder"]["//depot/Rel1/Src"]) == (3, 2)
    copy = next(finding for finding in report["findings"] if finding["path"] == "//depot/Rel3/Src/a.cpp")
    assert (copy["same_as"], copy["commands"][0]) == ("//depot/Main/Src/a.cpp", "p4 edit //depot/Rel3/Src/a.cpp")


@pytest.mark.parametrize("batch_size", [10_000, 2])
@pytest.mark.parametrize(("path", "first"), [("//st/...", "trunk"), ("//st/*e*/...", "release")])
def test_shared_findings_are_shown_under_the_stream_that_the_others_come_from(
    ws, p4enc, monkeypatch, batch_size, path, first
):
    monkeypatch.setattr(depot, "BATCH_SIZE", batch_size)
    ws.stream("trunk")
    ws.commit({"Src/a.cpp": QUOTE})
    for name, parent in (("release", "trunk"), ("dev", "release")):
        ws.stream(name, "development", f"//st/{parent}")
        ws.run("populate", "-d", "Branch", "-S", f"//st/{name}", "-r")
    text = p4enc("audit", path, *ws.flags).out
    assert (text.count("error non-ascii"), text.startswith(f"//st/{first}/Src/a.cpp:1:")) == (1, True), text
    assert f"//st/dev, the same as in //st/{first}\n" in text


def test_other_settings_type_or_content_are_judged_apart(streams, audit, policy):
    streams.run("sync")
    streams.edit("Rel2/Src/a.cpp", b"ok\n")
    streams.edit("Rel3/Src/a.cpp", QUOTE * 2, "binary")
    streams.commit()
    config = policy("paths: [{match: //depot/Rel1/Src/..., rules: {non-ascii: warning}}]")
    findings = audit("--config", config, "--format", "json").json["findings"]
    found = {(item["path"][8:12], item["severity"], "same_as" in item) for item in findings if "a.cpp" in item["path"]}
    assert {item for item in found if item[0] != "Rel3"} == {("Main", "error", False), ("Rel1", "warning", False)}
    assert ("Rel3", "error", True) not in found


def test_a_copy_is_read_when_the_first_cannot_be(streams, audit):
    streams.protect(f"=read user {BOT} * -//depot/Main/Src/...")
    report = audit("--format", "json").json
    assert (report["checked"], report["errors"], report["verdict"]) == (10, 9, "unchecked")


def test_a_shelf_is_judged_by_its_own_content(ws, p4enc):
    ws.commit({"Main/a.txt": b"ok\n", "Rel/a.txt": b"ok\n"})
    for name in ("Main/a.txt", "Rel/a.txt"):
        ws.edit(name, b"\xe9\n")
    assert p4enc("audit", f"//depot/...@={ws.shelve()}", "--format", "json", *ws.flags).json["errors"] == 2


def test_compare(audit, policy, tmp_path):
    now = policy("paths: [{match: [//depot/Rel1/*/a.cpp, //depot/Rel2/*/a.cpp], rules: {non-ascii: warning}}]")
    other = tmp_path / "other.yaml"
    other.write_text("paths: [{match: //depot/Rel3/..., skip: true}, {match: //....cpp, compiled-line-ends: crlf}]")
    report = audit("--config", now, "--compare", other, "--format", "json").json
    assert report["comparison"] == {
        "newly_refused": 2,
        "no_longer_refused": 2,
        "still_refused": 4,
        "errors_now": {"non-ascii": 8},
        "errors_proposed": {"non-ascii": 9},
    }
    assert {finding["path"] for finding in report["findings"]} == {f"//depot/Rel{n}/Src/a.cpp" for n in (1, 2)}
    assert report["no_longer_refused"][0] == {"path": "//depot/Rel3/Src/a.cpp", "rules": {"non-ascii": 2}}
    assert (report["checked"], report["skipped"], report["verdict"]) == (9, 3, "refused")
    text = audit("--config", now, "--compare", other).out
    assert (text.count("error non-ascii"), "other.yaml --port" in text) == (1, True)
    assert "would newly refuse 2 files, and stop refusing 2. Both policies refuse 4." in text
    assert audit("--config", now, "--compare", now).status == 0
    assert audit("--compare", "missing.yaml").status == 2


def test_compare_does_not_call_an_unread_file_relieved(streams, audit, policy):
    streams.protect(f"=read user {BOT} * -//depot/Main/Src/...")
    report = audit("--compare", policy("extends: none"), "--format", "json").json
    assert (report["verdict"], report["comparison"]["no_longer_refused"]) == ("unchecked", 6)


def test_change_summary(streams, p4enc):
    run = p4enc("change", "1,4", "--summary", *streams.flags)
    assert (run.status, "fix:" in run.out, "change 2 by admin: refused, 3 errors" in run.out) == (1, False, True)
    assert "         4         4  admin\n" in run.out and "        12         8  non-ascii\n" in run.out
    sarif = p4enc("change", 1, "--summary", "--format", "sarif", *streams.flags).json
    places = [result["locations"][0]["physicalLocation"]["artifactLocation"] for result in sarif["runs"][0]["results"]]
    assert places == [{"uri": f"depot/Main/Src/{name}", "uriBaseId": "DEPOT"} for name in ("a.cpp", "b.txt")]


@pytest.mark.skipif(os.name == "nt" or not shutil.which("p4"), reason="no p4 program for Unix")
@pytest.mark.parametrize("charset", ["none", "utf8", "shiftjis"])
def test_p4_reads_the_list_of_files(start_server, monkeypatch, charset):
    ws = Workspace(start_server(unicode=charset != "none"))
    names = ["表示 1.txt", "a@#%.txt", *[os.fsdecode("表.txt".encode("cp932"))] * (charset == "none")]
    ws.commit(dict.fromkeys(names, b"\xe9\n") | {"ok.txt": b"ok\n"})
    monkeypatch.setenv("P4CHARSET", charset)
    listed = subprocess.run([P4ENC, "audit", "//depot/...", "--format", "files", *ws.flags], capture_output=True)
    p4 = ["p4", "-p", ws.server.port, "-u", ws.user, "-x", "-", "files"]
    found = subprocess.run(p4, input=listed.stdout, capture_output=True)
    assert (listed.returncode, found.stdout.count(b"#1 - add"), found.stderr) == (1, len(names), b"")


@pytest.mark.parametrize("mode", [[], ["--history"], ["--compare", "policy.yaml"]])
def test_several_paths_are_one_report(ws, p4enc, policy, mode):
    ws.commit({f"{folder}/{folder}.txt": b"\xe9\n" for folder in "abc"})
    policy("")
    Path("lenient.yaml").write_text("extends: none")
    config = "lenient.yaml" if "--compare" in mode else "policy.yaml"
    paths = ["//depot/a/...", "//depot/missing/...", "//depot/b/...", "//depot/a/*.txt"]
    run = p4enc("audit", *paths, *mode, "--config", config, "--format", "json", *ws.flags)
    assert [place[0] for place in run.places] == ["//depot/a/a.txt", "//depot/b/b.txt"]
    assert (run.status, len(run.json["unchecked"])) == (2, 1)
