import pytest

from support.p4d import BOT, Workspace
from support.relay import Relay

OLD = "one\ncafé\ntwo\nnaïve\n".encode()
POLICY = "paths: [{match: //..., inherited: warning}, {match: //depot/skipped/..., skip: true}]"


@pytest.fixture
def verdict(ws, policy, p4enc):
    """The lines that are errors and that are warnings, on which precheck, change and the trigger must agree."""
    ws.commit({"a.txt": OLD, "skipped/a.txt": OLD, "many.txt": b"".join(b"%d \xe9\n" % n for n in range(500))})
    ws.protect(f"list user {BOT} * -//...", f"read user {BOT} * //...")
    config = ["--config", policy(POLICY)]

    def judge(from_shelf=False):
        flags = [*config, *ws.flags, "--format", "json"]
        local = p4enc("precheck", "--client", ws.name, *flags)
        change = ws.shelve()
        assert p4enc("change", change, *flags).places == local.places
        ws.run(*(["revert", "//..."] if from_shelf else ["shelve", "-d", "-c", change]))
        ws.set_trigger(f"--config {config[1]}")
        outcome = ws.submit("-e" if from_shelf else "-c", change)
        assert outcome.accepted == (local.status == 0), outcome.output
        if outcome.accepted:
            assert p4enc("change", change, *flags).places == local.places
        return [[line for _, line, _, its in local.places if its == severity] for severity in ("error", "warning")]

    return judge


def test_old_findings_only_warn_when_they_move(ws, verdict):
    ws.edit("a.txt", "naïve\n\n\n    café\r\n".encode())
    assert verdict() == [[], [1, 4]]


def test_a_new_finding_or_a_second_copy_refuses(ws, verdict):
    ws.edit("a.txt", "thé\n".encode() + OLD + "café\n".encode())
    assert verdict() == [[1, 6], [3, 5]]


def test_a_new_finding_after_hundreds_of_old_ones(ws, verdict):
    ws.edit("many.txt", (ws.root / "many.txt").read_bytes() + b"new \xe9\n")
    assert verdict()[0] == [501]


def test_a_new_file_inherits_nothing(ws, verdict):
    ws.add("b.txt", OLD)
    assert verdict() == [[2, 4], []]


@pytest.mark.parametrize("from_shelf", [False, True])
def test_rename_and_branch(ws, verdict, from_shelf):
    ws.run("integrate", "a.txt", "branch/a.txt")
    ws.run("edit", "a.txt")
    ws.run("move", "a.txt", "b.txt")
    ws.write("b.txt", b"\n" + OLD)
    assert verdict(from_shelf) == [[], [3, 5, 2, 4]]


def test_merge(ws, verdict):
    ws.run("integrate", "a.txt", "b.txt")
    ws.commit()
    ws.edit("a.txt", OLD + "thé\n".encode())
    ws.edit("b.txt", "été\n".encode() + OLD)
    ws.commit()
    ws.run("integrate", "a.txt", "b.txt")
    ws.run("resolve", "-am")
    assert verdict() == [[], [1, 3, 5, 6]]


@pytest.mark.parametrize("from_shelf", [False, True])
@pytest.mark.parametrize("how", ["copy", "move"])
def test_nothing_is_inherited_from_a_skipped_path(ws, verdict, how, from_shelf):
    if how == "move":
        ws.run("edit", "skipped/a.txt")
    ws.run(how, "skipped/a.txt", "b.txt")
    assert verdict(from_shelf) == [[2, 4], []]


def test_nothing_is_inherited_from_a_source_that_the_account_cannot_see(ws, verdict, policy):
    ws.protect(f"list user {BOT} * -//depot/skipped/...")
    ws.set_trigger(f"--config {policy(POLICY)}")
    ws.run("copy", "skipped/a.txt", "b.txt")
    assert "//depot/b.txt:2:4: error non-ascii" in ws.submit().output


def test_populate_counts_as_inherited(ws, verdict, policy):
    ws.set_trigger(f"--config {policy(POLICY)}")
    outcome = ws.attempt("populate", "//depot/skipped/...", "//depot/new/...")
    assert (outcome.accepted, "//depot/new/a.txt:2:4: warning non-ascii" in outcome.output) == (True, True)


def test_an_old_comment_that_now_swallows_a_new_line(ws, verdict):
    ws.commit({"a.cpp": "// 中\nf();\n".encode()})
    ws.edit("a.cpp", "// 中\ng();\nf();\n".encode())
    assert verdict() == [[1], [1]]


def test_the_older_revision_is_read_only_for_files_with_findings(start_server, policy, p4enc):
    ws = Workspace(start_server())
    ws.commit({"a.txt": OLD, "b.txt": b"clean\n"})
    ws.edit("a.txt", OLD + b"more\n")
    ws.edit("b.txt", b"still clean\n")
    change = ws.shelve()
    with Relay(ws.server.port) as relay:
        assert (
            p4enc("trigger", "--change", change, "--port", relay.port, "--user", BOT, "--config", policy(POLICY)).status
            == 0
        )
        assert [name for name in relay.printed() if b"#" in name] == [b"//depot/a.txt#1"]


def test_a_new_finding_among_more_old_files_than_a_reply_can_show(ws, policy):
    ws.commit({f"old/{number:03}.txt": OLD for number in range(150)})
    ws.set_trigger(f"--config {policy(POLICY)}")
    ws.run("edit", "old/...")
    ws.write("old/149.txt", OLD + b"\xe9\n")
    output = ws.submit().output
    assert "1 error and 300 warnings in 150 files" in output
    assert "//depot/old/149.txt:5:1: error non-ascii" in output
