"""What the trigger logs, and that p4enc log reads it."""

import json


def test_the_log_names_the_workspace_files_lines_and_excuses(ws, p4enc, policy, tmp_path):
    config = policy("paths: [{match: //..., allow-inline: true}]")
    ws.set_trigger(f"--warn-only --config {config} --log {tmp_path}/log")
    ws.commit({"a.txt": b"ok\n\xe9\n\xe9\n", "b.cpp": 'f("é"); // p4enc: allow non-ascii -- a test\n'.encode()})
    entry = json.loads((tmp_path / "log").read_text())
    found = [{"rule": "non-ascii", "severity": "error", "count": 2, "lines": [2, 3]}]
    assert (entry["client"], entry["files"]) == ("ws", [{"path": "//depot/a.txt", "findings": found}])
    assert entry["excuses"] == [{"path": "//depot/b.cpp", "line": 1, "rule": "non-ascii", "reason": "a test"}]
    assert (entry["files_with_findings"], entry["would_refuse"]) == (1, True)
    run = p4enc("log", tmp_path / "log")
    assert (run.status, "1  //depot/a.txt" in run.out, "by admin: a test" in run.out) == (0, True, True)


def test_an_entry_has_a_cap_and_names_errors_first(ws, p4enc, policy, tmp_path):
    config = policy("paths: [{match: //depot/a/..., rules: {non-ascii: warning}}]")
    ws.set_trigger(f"--warn-only --config {config} --log {tmp_path}/log")
    ws.commit({f"a/{number}.txt": b"\xe9\n" * 20 for number in range(300)} | {"z.txt": b"\xe9\n" * 20})
    entry = json.loads((tmp_path / "log").read_text())
    first = entry["files"][0]
    assert (len(entry["files"]), first["path"], len(first["findings"][0]["lines"])) == (50, "//depot/z.txt", 10)
    assert p4enc("log", "--format", "json", tmp_path / "log").json["findings_without_path"] == 251 * 20


def test_neither_a_shelf_nor_an_allowed_failure_counts_against_enforcing(ws, p4enc, tmp_path):
    ws.set_trigger(f"--warn-only --on-error allow --config /missing.yaml --log {tmp_path}/log")
    ws.commit({"a.txt": b"ok\n"})
    ws.set_trigger(f"--warn-only --shelved --log {tmp_path}/log", event="shelve-commit")
    ws.add("b.cpp", "// it’s\n".encode())
    reply = ws.attempt("shelve", "-c", ws.number()).output
    assert ("p4enc fix --write" in reply, "p4 edit" in reply, "p4 shelve -f -c 2" in reply) == (True, False, True)
    summary = p4enc("log", "--format", "json", tmp_path / "log").json
    assert (summary["verdicts"]["warned"], summary["shelves"], summary["would_refuse"]) == (1, 1, {})


def test_with_no_file_it_reads_the_installed_triggers_log(ws, p4enc):
    assert "sees no p4enc trigger" in p4enc("log", *ws.flags).err
    ws.set_trigger()
    assert "keeps no log" in p4enc("log", *ws.flags).err
    ws.set_trigger("--log p4enc.jsonl")
    run = p4enc("log", *ws.flags)
    assert (run.status, "p4enc.jsonl, is not here" in run.err) == (2, True)
    ws.commit({"a.txt": b"ok\n"})
    assert p4enc("log", "--format", "json", *ws.flags).json["verdicts"]["accepted"] == 1
