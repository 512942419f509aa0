import hashlib

import pytest

from p4enc.perforce.server import Login, Server
from p4enc.sources.workspace import WorkspaceSource, stored_digest
from support.p4d import BOT, REQUEST, Workspace, start_edge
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


@pytest.mark.parametrize(("text", "rule"), [("Saving…", "swallowed-byte"), ("€ 5 each", "garbled-literal")])
def test_an_old_literal_stays_old_when_the_rest_of_its_line_changes(ws, policy, text, rule):
    line = 'void Show() {{ Label({}, "{}"); }}\n'
    ws.commit({"a.cpp": line.format(10, text).encode()})
    ws.server.create_user(BOT)
    ws.set_trigger("--config " + str(policy("extends: utf8\npaths: [{match: //..., inherited: warning}]")))
    ws.edit("a.cpp", line.format(20, text).encode())
    assert f"warning {rule}" in ws.commit().output
    ws.edit("a.cpp", line.format(20, "Now " + text).encode())
    assert not ws.submit().accepted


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


POPULATES = {
    "paths": ["{source}/...", "//depot/new/..."],
    "an old revision": ["{source}/...#1", "//depot/new/..."],
    "a revision on the target": ["{source}/...", "//depot/new/...@2"],
    "one file, renamed": ["{source}/b c.txt#1", "//depot/new/other.txt"],
    "workspace syntax": ["//ws/{folder}/...", "//ws/new/..."],
    "local syntax": ["{folder}/...", "new/..."],
    "a branch": ["-b", "forward"],
    "a reversed branch": ["-r", "-b", "backward", "@2"],
    "a branch and a source": ["-b", "backward", "-s", "{source}/..."],
}


@pytest.mark.parametrize("line", [REQUEST, ""], ids=["today's line", "the line of 1.0.0"])
@pytest.mark.parametrize("form", POPULATES)
def test_populate_inherits_only_from_a_checked_path(ws, policy, p4enc, form, line):
    config = policy(POLICY)
    for folder in ("checked", "skipped"):
        # With the arguments to go by, even a twin in a checked path excuses nothing.
        ws.add(f"{folder}/b c.txt", OLD + (b"" if line else folder.encode()))
        ws.add(f"{folder}/deep/d.txt", b"\xe9" + (b"" if line else folder.encode()))
    ws.commit()
    ws.commit({"other.txt": b"ok\n"})
    for folder in ("checked", "skipped"):
        ws.edit(f"{folder}/b c.txt", b"\xe8" + (b"" if line else folder.encode()))
    ws.commit()
    ws.protect(f"list user {BOT} * -//...", f"read user {BOT} * //...")
    ws.set_trigger(f"--config {config} {line}")
    for folder in ("skipped", "checked"):
        source = f"//depot/{folder}"
        ws.save("branch", f"Branch: forward\nView:\n\t{source}/... //depot/new/...\n")
        ws.save("branch", f"Branch: backward\nView:\n\t//depot/new/... {source}/...\n")
        description = 'x" --warn-only,//depot/checked/... %user%\nPopulate //depot/checked/... //depot/new/....'
        words = [word.format(source=source, folder=folder) for word in POPULATES[form]]
        outcome = ws.attempt("populate", "-d", description, *words)
        assert (outcome.accepted, "could not check" in outcome.output) == (folder == "checked", False), outcome.output
        assert ("warning non-ascii" in outcome.output) == (folder == "checked")
    assert p4enc("change", ws.run("changes", "-m1")[0]["change"].decode(), "--config", config, *ws.flags).status == 0


def test_an_old_line_reads_the_description_that_populate_writes(ws, verdict, policy):
    ws.set_trigger(f"--config {policy(POLICY)}")
    outcome = ws.attempt("populate", "//depot/skipped/...", "//depot/new/...")
    assert (outcome.accepted, "//depot/new/a.txt:2:4: error non-ascii" in outcome.output) == (False, True)


def test_populate_of_a_tree_that_is_partly_skipped(ws, policy):
    ws.commit({f"main/{folder}/a.txt": OLD for folder in ("lib", "src")})
    config = policy("paths: [{match: //..., inherited: warning}, {match: //depot/main/lib/..., skip: true}]")
    ws.set_trigger(f"--config {config} {REQUEST}")
    output = ws.attempt("populate", "//depot/main/...", "//depot/new/...").output
    assert ("new/lib/a.txt:2:4: error" in output, "new/src/a.txt:2:4: warning" in output) == (True, True)


@pytest.mark.parametrize("line", [REQUEST, ""])
@pytest.mark.parametrize("is_skipped", [False, True])
def test_populate_of_a_stream(ws, policy, line, is_skipped):
    ws.stream("main")
    ws.commit({"a.txt": OLD})
    ws.stream("dev", "development", "//st/main")
    config = policy(f"paths: [{{match: //..., inherited: warning}}, {{match: //st/main/..., skip: {is_skipped}}}]")
    ws.set_trigger(f"--config {config} {line}")
    outcome = ws.attempt("populate", "-d", "Fill", "-r", "-S", "//st/dev")
    assert (outcome.accepted, "could not check" in outcome.output) == (not is_skipped, False)


@pytest.mark.parametrize("from_shelf", [False, True])
@pytest.mark.parametrize("undone", ["edit", "delete"])
def test_backing_out_inherits_from_the_equal_revision(ws, verdict, undone, from_shelf):
    if undone == "edit":
        ws.edit("a.txt", b"mended\n")
    else:
        ws.run("delete", "a.txt")
    ws.commit()
    (ws.edit if undone == "edit" else ws.add)("a.txt", OLD)
    assert verdict(from_shelf) == [[], [2, 4]]


def test_backing_out_a_file_with_keywords(ws, verdict):
    ws.add("k.txt", b"$Id$\n" + OLD, "text+k")
    ws.commit()
    ws.edit("k.txt", b"$Id$\n")
    ws.commit()
    ws.edit("k.txt", b"$Id: //depot/k.txt#2 $\n" + OLD)
    assert verdict() == [[], [3, 5]]


def test_only_an_equal_revision_counts(ws, verdict):
    ws.edit("a.txt", b"mended\n")
    ws.commit()
    ws.edit("a.txt", OLD + b"more\n")
    assert verdict() == [[2, 4], []]


def test_a_later_equal_revision_excuses_nothing(ws, verdict, p4enc, policy):
    for content in (b"\xe8\n", b"ok\n", b"\xe8\n"):
        ws.edit("a.txt", content)
        ws.commit()
    assert [p4enc("change", number, "--config", policy(POLICY), *ws.flags).status for number in (2, 4)] == [1, 0]


@pytest.mark.parametrize("line_end", ["unix", "win", "share"])
def test_precheck_knows_the_digest_that_the_server_will_give(start_server, line_end):
    server = start_server(unicode=True)
    server.charset = "shiftjis"
    ws = Workspace(server, line_end=line_end)
    text = "$Id: a $ $Author: b $\r\n表\r\r\nc\rd\n"
    for type in ("text", "text+k", "text+ko", "binary", "unicode", "utf16", "utf16+k"):
        ws.add(type, text.encode("utf-16" if "utf16" in type else "cp932"), type)
    files = WorkspaceSource(Server(Login(server.port, "admin", "ws")), None).listing
    local = [stored_digest(file._replace(local=file.local._replace(charset="cp932"))) for file in files]
    ws.commit()
    printed = [b"".join(ws.run("print", "-k", file.path)[1:]) for file in files]
    assert local == [hashlib.md5(content).hexdigest().upper().encode() for content in printed]


def test_a_copy_on_an_edge_inherits_when_only_the_commit_server_checks(ws, start_server, policy):
    ws.commit({"a.txt": OLD, "skipped/b.txt": b"\xe9"})
    ws.set_trigger(f"--config {policy(POLICY)}")
    remote = Workspace(start_edge(start_server, ws), "on-edge")
    remote.run("copy", "a.txt", "c.txt")
    assert "warning non-ascii" in remote.commit().output
    remote.run("copy", "skipped/b.txt", "d.txt")
    assert "error non-ascii" in remote.submit().output


def test_a_task_streams_unedited_files_are_seen(ws, verdict, policy, p4enc):
    ws.stream("main")
    ws.commit({"x.txt": OLD, "y.txt": OLD})
    ws.stream("task", "task", "//st/main")
    assert ws.attempt("populate", "-r", "-S", "//st/task").accepted
    ws.run("sync")
    ws.edit("x.txt", b"\n" + OLD)
    ws.run("copy", "y.txt", "z.txt")
    assert verdict() == [[], [3, 5, 2, 4]]
    flags = ["--port", ws.server.port, "--user", BOT, "--format", "json"]
    assert p4enc("change", 3, *flags).json["checked"] == 2
    for path, checked in (("//st/task/...", 3), ("//st/task/y.txt", 1), ("//st/....txt", 5), ("//st/*/y.txt", 2)):
        report = p4enc("audit", path, *flags).json
        assert (report["checked"], report["errors"], report["unchecked"]) == (checked, 2 * checked, [])
    ws.stream("main")
    run = p4enc("audit", "//st/...", *flags)
    assert (run.status, "p4 client -S //st/task" in run.out) == (2, True)


def test_an_old_comment_that_now_swallows_a_new_line(ws, verdict):
    ws.commit({"a.cpp": "// 中\nf();\n".encode()})
    ws.edit("a.cpp", "// 中\ng();\nf();\n".encode())
    assert verdict() == [[1], [1]]


def test_the_older_revision_is_read_once(start_server, policy, p4enc):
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
        assert [name for name in relay.printed() if b"#" in name] == [b"//depot/a.txt#head", b"//depot/b.txt#head"]
        assert relay.names().count("files") == 1


def test_a_new_finding_among_more_old_files_than_a_reply_can_show(ws, policy):
    ws.commit({f"old/{number:03}.txt": OLD for number in range(150)})
    ws.set_trigger(f"--config {policy(POLICY)}")
    ws.run("edit", "old/...")
    ws.write("old/149.txt", OLD + b"\xe9\n")
    output = ws.submit().output
    assert "300 old findings in 150 files" in output
    assert "//depot/old/149.txt:5:1: error non-ascii" in output


@pytest.mark.parametrize("from_shelf", [False, True])
def test_a_move_that_was_made_with_an_add_and_a_delete(ws, verdict, from_shelf):
    ws.run("delete", "a.txt")
    ws.add("new/a.txt", OLD + b"three\n")
    assert verdict(from_shelf) == [[], [2, 4]]


@pytest.mark.parametrize(
    ("deleted", "added", "expected"),
    [
        ("a.txt", ["x/a.txt", "y/a.txt"], [[2, 4], [2, 4]]),
        ("a.txt", ["b.txt"], [[2, 4], []]),
        ("skipped/a.txt", ["x/a.txt"], [[2, 4], []]),
    ],
)
def test_a_deleted_file_hands_down_only_its_own_findings_to_one_namesake(ws, verdict, deleted, added, expected):
    ws.run("delete", deleted)
    for name in added:
        ws.add(name, OLD)
    assert verdict() == expected
