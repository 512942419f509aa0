"""`fix --undo` in a workspace."""

import pytest

from support.p4d import Workspace
from support.platforms import typed_words

SJIS, WIDE = "; 扉が開いているかどうかを調べる\nA=1\n".encode("cp932"), "A=表\n".encode("utf-16")


@pytest.fixture
def write(p4enc, policy):
    """Repairs, and gives the words of the command that undoes it."""

    def run(ws, *flags):
        config = policy("extends: utf8\npaths: [{match: //....int, extends: ue3}]")
        said = p4enc("fix", "--write", "--from", "cp932", "--config", config, *ws.flags, "--client", ws.name, *flags)
        return typed_words(said.out.partition("To undo it, run: ")[2])[1:]

    return run


def state(ws):
    opened = {item["depotFile"]: (item["type"], item["change"]) for item in ws.run("opened")}
    files = {path.name: (path.read_bytes(), path.stat().st_mode) for path in ws.root.iterdir()}
    return opened, files, [item["change"] for item in ws.run("changes", "-s", "pending")]


@pytest.mark.parametrize("kind", [{}, {"unicode": True}, {"ignore_case": True}])
def test_content_and_types_come_back_from_any_folder(start_server, p4enc, write, monkeypatch, kind):
    ws = Workspace(start_server(**kind))
    ws.commit({"Old.ini": b"A=1\n"})
    ws.edit("Old.ini", SJIS)
    ws.add("new @1.int", SJIS, "text+lx")
    ws.add("typed.int", WIDE, "text")
    before = state(ws)
    undo = write(ws)
    assert [item["type"] for item in ws.run("opened")].count(b"utf16") == 1 and state(ws)[1] != before[1]
    monkeypatch.chdir(ws.server.root)
    run = p4enc(*undo)
    assert (run.status, "3 files put back." in run.out, state(ws)) == (0, True, before)


def test_a_changelists_repair_is_undone_and_a_later_one_stays(ws, p4enc, write):
    ws.add("a.ini", SJIS, "text")
    ws.add("b.ini", SJIS, "text")
    for _ in range(2):
        ws.save("change", "Change: new\nDescription: later\n")
    ws.run("reopen", "-c", "1", "//depot/b.ini")
    undo = write(ws, "-c", "default")
    write(ws, "-c", "1")
    assert "Nothing to undo" in p4enc(*undo, "--user", ws.user, "-c", "2").out
    assert p4enc(*undo, "--user", ws.user, "-c", "default").status == 0
    assert [(ws.root / name).read_bytes() == SJIS for name in ("a.ini", "b.ini")] == [True, False]


def test_fix_open_is_undone_with_its_changelist(ws, p4enc, write):
    ws.add("id.ini", b"; $Id$\n" + SJIS, "text+k")
    ws.add("typed.int", WIDE, "binary")
    ws.commit({"a.ini": SJIS, "b.int": SJIS})
    before = state(ws)
    undo = write(ws, "--open", "//depot/...")
    assert len(ws.run("opened")) == 4
    assert (p4enc(*undo).status, state(ws)) == (0, before)


def test_only_the_last_fix_open_is_undone_and_no_work(ws, p4enc, write):
    ws.commit({"a.ini": SJIS, "b.ini": SJIS, "c.ini": SJIS})
    write(ws, "--open", "//depot/a.ini")
    undo = write(ws, "--open", "//depot/...")
    ws.write("c.ini", b"work\n")
    assert p4enc(*undo).status == 1
    opened, files, _ = state(ws)
    assert (list(opened), files["b.ini"][0], files["c.ini"][0]) == (
        [b"//depot/a.ini", b"//depot/c.ini"],
        SJIS,
        b"work\n",
    )


def test_with_no_place_for_copies_nothing_is_opened(ws, write, monkeypatch, policy):
    ws.commit({"a.ini": SJIS})
    before = state(ws)
    monkeypatch.setenv("P4ENC_STATE_DIR", str(policy("")))
    assert (write(ws, "--open", "//depot/..."), state(ws)) == ([], before)


@pytest.mark.parametrize("since", ["submitted", "retyped"])
def test_what_has_moved_on_is_left(ws, p4enc, write, since):
    ws.add("a.int", SJIS, "text+w")
    undo = write(ws)
    ws.commit() if since == "submitted" else ws.run("reopen", "-t", "binary", "a.int")
    before, run = state(ws), p4enc(*undo)
    assert (run.status, "Its saved copy is" in run.out, state(ws)) == (1, True, before)


def test_each_workspace_has_its_own_last_run(ws, p4enc, write):
    other = Workspace(ws.server, "other")
    ws.add("a.ini", SJIS)
    other.add("b.ini", SJIS)
    undo = write(ws)
    write(other)
    ws.server.stop()  # Content alone needs no server.
    assert p4enc(*undo).status == 0
    assert [(ws.root / "a.ini").read_bytes() == SJIS, (other.root / "b.ini").read_bytes() == SJIS] == [True, False]
