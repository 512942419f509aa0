"""The trigger's shortcuts on a large change must leave every verdict as it is."""

import json

import pytest

from p4enc.engine import hits, store
from p4enc.engine.copies import LEAST_COPIES
from support.p4d import BOT, REQUEST

OLD = "one\ncafé\n".encode()


def add_many(ws, folder, count, content):
    ws.run("add", "-t", "text", [ws.write(f"{folder}/{n}.txt", b"%d\n" % n + content) for n in range(count)])


def test_a_settled_refusal_stops_early_and_can_still_be_bypassed(ws, policy):
    add_many(ws, "a", 300, OLD + b"x\n" * 5000)
    ws.group("leads", ws.user)
    ws.set_trigger("--config " + str(policy("bypass: {groups: [leads]}")))
    change = ws.number()
    outcome = ws.submit("-c", change)
    assert (outcome.accepted, "(at least 50 files)" in outcome.output) == (False, True)
    assert "could not check" not in outcome.output
    ws.run("reopen", "-c", "default", "//...")
    assert ws.submit("-d", "[p4enc-bypass] Third-party code").accepted


def test_warnings_never_stop_the_search_for_an_error(ws, policy):
    add_many(ws, "a", 300, OLD)
    ws.add("z/last.txt", OLD)
    ws.set_trigger("--config " + str(policy("paths: [{match: //depot/a/..., rules: {non-ascii: warning}}]")))
    assert "//depot/z/last.txt:2:4: error non-ascii" in ws.submit().output


def test_among_many_new_files_a_branched_one_is_compared_with_its_source(ws, policy):
    ws.commit({"a.txt": "Title=冒険の始まり\n".encode()})
    ws.set_trigger("--config " + str(policy("paths: [{match: //..., encoding: utf-8}]")))
    add_many(ws, "new", 120, b"Title=??????\n")
    ws.run("integrate", "a.txt", "b.txt")
    ws.edit("b.txt", b"Title=??????\n")
    output = ws.submit().output
    assert ("//depot/b.txt:1:7: error lost-text" in output, "//depot/new/" in output) == (True, False), output


class TestCopies:
    @pytest.fixture(autouse=True)
    def log(self, ws, policy, tmp_path):
        add_many(ws, "main", LEAST_COPIES + 2, OLD)
        ws.add("main/lib/a.txt", OLD)
        ws.commit()
        ws.protect(f"list user {BOT} * -//...", f"read user {BOT} * //...")
        config = policy("paths: [{match: //..., inherited: warning}, {match: //depot/main/lib/..., skip: true}]")
        ws.set_trigger(f"--config {config} --log {tmp_path / 'log'} {REQUEST}")
        return lambda: json.loads((tmp_path / "log").read_text().splitlines()[-1])

    @staticmethod
    def branch(ws, how, names):
        outcome = ws.attempt(how, f"//depot/main/{names}", f"//depot/new/{names}")
        return outcome if how == "populate" else ws.submit()

    @pytest.mark.parametrize("how", ["copy", "populate"])
    def test_exact_ones_pass_unread(self, ws, log, how):
        assert self.branch(ws, how, "*").accepted
        assert log()["checked"] == 0

    @pytest.mark.parametrize("how", ["copy", "populate"])
    def test_one_from_a_skipped_path_is_refused(self, ws, how):
        outcome = self.branch(ws, how, "...")
        assert (outcome.accepted, "//depot/new/lib/a.txt:2:4: error non-ascii" in outcome.output) == (False, True)

    def test_one_that_was_edited_is_refused(self, ws):
        ws.run("copy", "//depot/main/*", "//depot/new/*")
        ws.edit("new/7.txt", b"7\n" + OLD + "thé\n".encode())
        assert "//depot/new/7.txt:4:3: error non-ascii" in ws.submit().output

    def test_one_that_was_given_another_type_is_read(self, ws, log):
        ws.run("copy", "//depot/main/*", "//depot/new/*")
        ws.run("reopen", "-t", "text+x", "new/7.txt")
        ws.submit()
        assert log()["checked"] == 1


def test_a_file_over_the_limit_does_not_stop_the_others(ws, policy, p4enc, monkeypatch):
    for module in (hits, store):
        monkeypatch.setattr(module, "MAX_WHOLE_FILE", 1 << 20)
    large = "// é.\n".encode() + b"f();\n" * 700_000
    ws.add("a.cpp", large)
    ws.add("b.txt", b"ok\n" * 700_000 + b"\xe9\n")
    run = p4enc("change", ws.shelve(), "--config", policy("extends: utf8"), *ws.flags, "--format", "json")
    assert (run.status, [place[:2] for place in run.places]) == (2, [("//depot/b.txt", 700_001)]), run
