"""`fix --open` on a real server: what it opens, what it leaves, and that a revert undoes it."""

import os
import re
import shlex
import subprocess

import pytest

from p4enc.engine.file_check import FileCheck
from p4enc.perforce.server import Server
from p4enc.repair import backups, depot_repair
from support.p4d import P4ENC, Workspace
from support.platforms import script
from support.terminal import on_a_terminal

POLICY = """\
extends: utf8
paths:
  - {match: //.../Ue3/..., extends: ue3}
  - {match: //.../Skipped/..., skip: true}
  - {match: //.../Old/..., extends: default, inherited: warning}
  - {match: //.../Strict/..., extends: default}
"""
JAPANESE, CHINESE = "; 扉が開いているかどうかを調べる\nA=1\n", "; 检查门是否已经打开\nA=1\n"
SJIS = JAPANESE.encode("cp932")
FROM = ["--from", "cp932,gbk"]


@pytest.fixture
def fix_open(p4enc, policy):
    config = policy(POLICY)

    def run(ws, *flags, path="//depot/..."):
        return p4enc("fix", "--open", "--config", config, *ws.flags, "--client", ws.name, *FROM, *flags, path)

    return run


def opened(ws):
    return {item["depotFile"].decode().rpartition("/")[2]: item["change"].decode() for item in ws.run("opened")}


def on_disk(ws):
    return {path.name: path.read_bytes() for path in ws.root.rglob("*") if path.is_file()}


def type_in(ws, p4enc, words, output):
    program, *arguments = shlex.split(re.search(f"{words}, run: (.*)", output)[1])
    if program == "p4enc":
        return p4enc(*arguments)
    assert arguments[:6] == ["-p", ws.server.port, "-u", ws.user, "-c", ws.name]
    return ws.attempt(*arguments[6:])


@pytest.mark.parametrize("line_end", ["unix", "win", "share"])
@pytest.mark.parametrize("kind", [{}, {"unicode": True}, {"ignore_case": True}])
def test_from_preview_to_submit(start_server, p4enc, policy, fix_open, line_end, kind):
    author = Workspace(start_server(**kind), "author")
    author.add("Ue3/wide.int", "A=表\n".encode("utf-16"), "binary")
    author.add("Ue3/menu.jpn", SJIS, "text+l")
    author.add("id.txt", b"$Id$\n" + SJIS, "text+k")
    author.commit({"日本 a@1.ini": SJIS, "cn.ini": CHINESE.encode("gbk"), "sound.ini": b"A=1\n", "Skipped/s.ini": SJIS})
    author.add_talkative_triggers()
    author.set_trigger(f"--config {policy(POLICY)}")
    ws = Workspace(author.server, line_end=line_end)

    preview = fix_open(ws)
    assert (preview.status, "reads: ; 检查门是否已经打开\n" in preview.out) == (1, True), preview
    assert (on_disk(ws), ws.run("changes", "-s", "pending")) == ({}, [])

    run = type_in(ws, p4enc, "If the text is right", preview.out)
    assert (run.status, "5 files repaired, 0 left alone" in run.out) == (0, True), run
    assert len(set(opened(ws).values())) == 1
    assert sorted(on_disk(ws)) == ["cn.ini", "id.txt", "menu.jpn", "wide.int", "日本 a@1.ini"]
    assert len(ws.run("changes", "-s", "submitted")) == 1
    assert type_in(ws, p4enc, "To check it", run.out).status == 0
    assert type_in(ws, p4enc, "To submit it", run.out).accepted

    author.run("sync")
    files = on_disk(author)
    assert (files["日本 a@1.ini"], files["cn.ini"]) == (JAPANESE.encode(), CHINESE.encode())
    assert files["id.txt"].endswith(b"$\n" + JAPANESE.encode())
    assert files["menu.jpn"] == JAPANESE.encode("utf-16")
    assert author.run("files", "//depot/Ue3/menu.jpn")[0]["type"] == b"utf16+l"
    assert fix_open(ws, "--write").out.endswith("0 files repaired, 0 left alone, 1 skipped.\n")
    assert ws.run("changes", "-s", "pending") == []


def test_a_revert_undoes_it(ws, p4enc, fix_open):
    ws.commit({"a.ini": SJIS, "Ue3/b.int": SJIS})
    before = on_disk(ws)
    run = fix_open(ws, "--write")
    assert on_disk(ws).keys() == opened(ws).keys() == before.keys() and on_disk(ws) != before
    assert type_in(ws, p4enc, "To revert all of it", run.out).accepted
    assert (on_disk(ws), opened(ws)) == (before, {})


def test_nobody_loses_work(ws, fix_open):
    ws.add("exclusive.ini", SJIS, "text+l")
    names = ["locked", "theirs", "mine", "offline", "stale-offline", "stranger", "deleted", "stale", "unmapped"]
    ws.commit({f"{name}.ini": SJIS for name in names})
    other = Workspace(ws.server, "other", "bob")
    other.run("sync")
    for name in ("stale.ini", "stale-offline.ini"):
        other.edit(name, SJIS + b"B=2\n")
    other.commit()
    other.run("edit", "exclusive.ini", "locked.ini", "theirs.ini")
    other.run("lock", "locked.ini")
    ws.run("sync", "stranger.ini#none", "unmapped.ini#none")
    view = "\t//depot/... //ws/...\n\t-//depot/unmapped.ini //ws/unmapped.ini\n"
    ws.save("client", f"Client: ws\nRoot: {ws.root}\nOptions: allwrite clobber\nView:\n{view}")
    ws.run("edit", "mine.ini")
    for name in ("mine", "offline", "stale-offline", "stranger"):
        ws.write(f"{name}.ini", SJIS + b"precious\n")
    (ws.root / "deleted.ini").unlink()
    before = on_disk(ws)

    preview, run = fix_open(ws), fix_open(ws, "--write")
    repaired = {"deleted.ini": JAPANESE.encode(), "stale.ini": JAPANESE.encode() + b"B=2\n"}
    assert (on_disk(ws), run.status) == (before | repaired, 1), run
    assert opened(ws) == {"mine.ini": "default", "deleted.ini": "3", "stale.ini": "3"}
    for name, words in {
        "exclusive": "it is locked, and open by bob@other",
        "locked": "it is locked",
        "theirs": "it is open by bob@other",
        "mine": "you have it open",
        "offline": "your copy has changes",
        "stale-offline": "your copy has changes",
        "stranger": "a sync would overwrite",
        "unmapped": "it is not in this workspace's view",
    }.items():
        assert all(f"//depot/{name}.ini: left alone: {words}" in each.out for each in (preview, run)), name


@pytest.mark.parametrize("stops_at", ["replace_content", "retype"])
def test_it_can_be_stopped_and_run_again(ws, fix_open, monkeypatch, stops_at):
    ws.commit({f"Ue3/{number}.int": SJIS for number in range(4)})
    owner = backups if stops_at == "replace_content" else depot_repair.RepairChangelist
    real, calls = getattr(owner, stops_at), []

    def stop(*arguments):
        calls.append(arguments)
        if stops_at == "retype" or len(calls) == 3:
            raise KeyboardInterrupt
        real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(owner, stops_at, stop)
        run = fix_open(ws, "--write")
    assert (run.status, "run the same command again" in run.out) == (130, True)
    for _ in range(2):
        assert fix_open(ws, "--write").status == 0
        assert set(on_disk(ws).values()) == {JAPANESE.encode("utf-16")}
        assert [(item["change"], item["type"]) for item in ws.run("opened")] == [(b"2", b"utf16")] * 4


def test_a_second_look_goes_into_the_same_changelist(ws, p4enc, fix_open):
    ws.commit({"a.ini": SJIS, "한.ini": "; 문이 열려 있는지 확인한다\n".encode("cp949")})
    run = fix_open(ws, "--write")
    assert (run.status, list(opened(ws))) == (1, ["a.ini"])
    assert "2 files can" not in type_in(ws, p4enc, "would repair", run.out).out
    assert type_in(ws, p4enc, "as CP949: .*\n *if that is right", run.out).status == 0
    assert opened(ws) == {"a.ini": "2", "한.ini": "2"}


def test_a_changelist_can_be_named(ws, fix_open):
    ws.commit({"a.ini": SJIS})
    assert (fix_open(ws, "--write", "-c", "1").status, opened(ws)) == (2, {})
    change = ws.number("My own words")
    assert (fix_open(ws, "--write", "-c", change).status, opened(ws)) == (0, {"a.ini": change})


def test_a_file_that_would_still_be_refused_is_not_opened(ws, policy, fix_open):
    content = "// it’s\nint 名前;\n".encode()
    ws.commit({"Strict/a.cpp": content, "Old/b.cpp": content})
    ws.set_trigger(f"--config {policy(POLICY)}")
    run = fix_open(ws, "--write")
    assert (opened(ws), "a.cpp: left alone: a repair would leave 1 error" in run.out) == ({"b.cpp": "2"}, True)
    assert ws.submit("-c", "2").accepted


def test_to_passes_over_files_that_need_nothing(ws, fix_open):
    ws.commit({"ascii.txt": b"a\n", "utf8.txt": JAPANESE.encode(), "legacy.txt": SJIS})
    fix_open(ws, "--write", "--to", "utf-8-bom")
    assert (list(opened(ws)), on_disk(ws)["legacy.txt"]) == (["legacy.txt"], JAPANESE.encode("utf-8-sig"))


def test_old_damage_is_restored(ws, fix_open):
    ws.commit({"a.ini": 'Name="勇者の剣"\nA=1\n'.encode(), "b.ini": "Name=CafÃ© crÃ¨me\n".encode()})
    for number in (1, 2):
        ws.edit("a.ini", b'Name="????"\nA=%d\n' % number)
        ws.commit()
    assert fix_open(ws, "--write").status == 0
    assert on_disk(ws) == {"a.ini": 'Name="勇者の剣"\nA=2\n'.encode(), "b.ini": "Name=Café crème\n".encode()}


@pytest.mark.parametrize("kind", ["development", "task"])
def test_a_stream_and_what_it_only_imports(ws, fix_open, kind):
    ws.stream("main")
    ws.commit({"a.ini": SJIS, "lib/b.ini": SJIS})
    paths = "Paths:\n\tshare ...\n\timport lib/...\n"
    ws.save("stream", f"Stream: //st/dev\nOwner: admin\nName: dev\nParent: //st/main\nType: {kind}\n{paths}")
    ws.run("populate", "-S", "//st/dev", "-r")
    ws.save("client", f"Client: ws\nRoot: {ws.root}\nStream: //st/dev\n")
    ws.run("sync")
    run = fix_open(ws, "--write", path="//st/...")
    assert [item["depotFile"] for item in ws.run("opened")] == [b"//st/dev/a.ini"], run
    assert (on_disk(ws)["b.ini"], "//st/main/lib/b.ini: left alone" in run.out) == (SJIS, True)
    assert ws.submit("-c", opened(ws)["a.ini"]).accepted


def test_a_file_that_the_user_may_only_read(ws, fix_open):
    ws.commit({"a.ini": SJIS})
    ws.protect("=open user bob * -//depot/a.ini", "=write user bob * -//depot/a.ini")
    bob = Workspace(ws.server, "bob", "bob")
    run = fix_open(bob, "--write")
    assert (run.status, "a.ini: left alone" in run.out, ws.run("changes", "-s", "pending")) == (1, True, [])


@pytest.mark.parametrize(
    ("flags", "path", "words"),
    [
        ([], ".", "takes depot paths"),
        ([], "//depot/...@1", "give no revision"),
        ([], "//depot/none/...", "matches no file"),
        (["-c", "default"], "//depot/...", "numbered changelist"),
        (["--client", "none"], "//depot/...", "there is no workspace 'none'"),
    ],
)
def test_bad_arguments(ws, fix_open, flags, path, words):
    run = fix_open(ws, "--write", *flags, path=path)
    assert (run.status, words in run.out + run.err) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(ws, policy):
    ws.commit({"a.ini": SJIS, "b.ini": b"A=1\n"})
    output = on_a_terminal("fix", "--open", "--config", policy(POLICY), *ws.flags, "--client", "ws", *FROM, "//...")
    assert "2/2" in output and "1 file can be repaired" in output


@pytest.mark.parametrize(("charset", "codec"), [("utf8", "utf-8"), ("shiftjis", "cp932"), ("", "utf-8")])
def test_a_unicode_file_stays_in_the_users_charset(start_server, fix_open, monkeypatch, charset, codec):
    author = Workspace(start_server(unicode=True), "author")
    author.add("a.cpp", "// 終了\nf();\n".encode(), "unicode")
    author.commit()
    ws = Workspace(author.server, line_end="win")
    monkeypatch.setenv("P4CHARSET", charset)
    run = fix_open(ws, "--write")
    assert on_disk(ws) == {"a.cpp": "// 終了.\r\nf();\r\n".encode(codec)}, run


def test_files_left_for_one_cause_are_counted_together_whatever_the_line(ws, fix_open):
    ws.commit({f"a{n}.cpp": ("\n" * n + 'f("扉が開いているかどうかを調べる");\n').encode("cp932") for n in range(13)})
    text = fix_open(ws).out
    assert (text.count("narrow literal"), "... and 3 more files, for the same reason." in text) == (10, True)


def test_no_submit_is_spoken_of_when_nothing_was_repaired(ws, p4enc, fix_open):
    ws.commit({"Old/a.sh": "echo é\n".encode()})
    text = fix_open(ws, "--write").out
    assert "After the submit" not in text
    assert "a.sh:1:6: error non-ascii" in type_in(ws, p4enc, "To list them", text).out


def test_a_utf16_file_that_a_sync_would_garble_is_left_alone(ws, p4enc, fix_open):
    ws.commit({"a.txt": b"tea\ncaf\xe9 au lait\n"})
    ws.run("retype", "-t", "utf16", "//depot/a.txt")
    ws.run("sync", "-f")
    assert "au lait" not in on_disk(ws)["a.txt"].decode("utf-16")
    run = fix_open(ws, "--write")
    assert (run.status, "0 files repaired" in run.out, opened(ws)) == (1, True, {}), run
    assert "p4enc fix" not in p4enc("audit", "//depot/...", *ws.flags).out


@pytest.mark.parametrize("line_end", ["unix", "win"])
@pytest.mark.parametrize("folder", ["Strict", "Old"])
def test_a_suspect_is_judged_as_it_is_stored_and_as_it_would_be_synced(
    start_server, fix_open, mocker, line_end, folder
):
    ws = Workspace(start_server(), line_end=line_end)
    ws.commit({f"{folder}/a.cpp": "// it’s\nf();\n".encode()})
    ws.run("sync", "-f")
    fed = mocker.spy(FileCheck, "feed")
    assert "1 file repaired" in fix_open(ws, "--write").out
    assert sum("’".encode() in call.args[1] for call in fed.call_args_list) == 2
    assert on_disk(ws) == {"a.cpp": b"// it's\nf();\n".replace(b"\n", b"\r\n" if line_end == "win" else b"\n")}


def test_an_opened_file_that_cannot_be_checked_does_not_stop_the_others(ws, p4enc, policy, monkeypatch):
    monkeypatch.setattr("p4enc.syntax.c_lexer.MAX_CLOSE_LOOKS", 100)
    ws.add("a.cpp", ("// é.\n" + 'R"()" ' * 200).encode())
    ws.add("b.cpp", "// 終了\nf();\n".encode())
    run = p4enc("fix", "--config", policy("extends: cjk-source"), *ws.flags, "--client", ws.name)
    assert (run.status, "could not check //depot/a.cpp" in run.out) == (2, True), run
    assert "1 file can be repaired" in run.out


@pytest.mark.skipif(os.name == "nt", reason="needs ulimit")
@pytest.mark.parametrize("type", ["text", "text+k"])
@pytest.mark.parametrize("has_older", [False, True])
def test_a_sync_that_is_cut_off_opens_nothing(start_server, policy, fix_open, type, has_older):
    author = Workspace(start_server(), "author")
    author.add("a.ini", b"A=1\n", type)
    author.commit()
    ws = Workspace(author.server)
    ws.run("sync", "//depot/a.ini#" + ("1" if has_older else "none"))
    author.edit("a.ini", b"; $Id$\n" + SJIS * 400)
    author.commit()
    command = [P4ENC, "fix", "--open", "--write", "--config", policy(POLICY), *ws.flags, "--client", "ws", *FROM]
    limited = ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", *command, "//depot/..."]
    run = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (run.returncode, "did not write all of it" in run.stdout) == (1, True), run
    assert (opened(ws), on_disk(ws)) == ({}, {})
    assert fix_open(ws, "--write").status == 0
    assert on_disk(ws)["a.ini"].endswith(b"$\n" + JAPANESE.encode() * 400)


def test_a_cut_off_copy_that_was_left_open_is_not_repaired(ws, fix_open):
    ws.commit({"a.ini": SJIS * 400})
    ws.edit("a.ini", cut_off := (SJIS * 400)[:4096])
    ws.number("Repair text encodings (p4enc fix --open)")
    run = fix_open(ws, "--write")
    assert (run.status, "only the start of the file" in run.out, on_disk(ws)) == (1, True, {"a.ini": cut_off})
    assert "To submit it" not in run.out


def test_a_changelist_that_fix_did_not_make_for_this_user_is_not_taken(ws, fix_open):
    ws.commit({"a.ini": SJIS})
    ws.save("change", "Change: new\nDescription: My own work\n")
    other = ws.server.connect("other", client=ws.name)
    other.run("change", "-i", input="Change: new\nDescription: Repair text encodings (p4enc fix --open)\n")
    assert (fix_open(ws, "--write").status, opened(ws)) == (0, {"a.ini": "4"})


def test_a_named_changelist_stays_though_it_is_empty(ws, fix_open):
    ws.commit({"a.ini": b"A=1\n"})
    ws.save("change", "Change: new\nDescription: Mine\n")
    assert (fix_open(ws, "--write", "-c", "2").status, len(ws.run("changes", "-s", "pending"))) == (0, 1)


def test_a_file_that_was_deleted_from_the_disk_is_synced_beside_one_that_is_old(ws, fix_open):
    ws.commit({"gone.ini": SJIS, "old.ini": b"A=1\n"})
    ws.edit("old.ini", SJIS)
    ws.commit()
    ws.run("sync", "//depot/old.ini#1")
    (ws.root / "gone.ini").chmod(0o600)
    (ws.root / "gone.ini").unlink()
    assert (fix_open(ws, "--write").status, sorted(opened(ws))) == (0, ["gone.ini", "old.ini"])


def test_from_converts_a_file_that_has_no_findings_and_leaves_data(ws, p4enc, policy):
    ws.add("data.txt", b"\0\1\2\3\xff" * 9, "binary")
    ws.commit({"a.cs": "// 扉が開いているかどうかを調べる\n".encode("cp932")})
    config = policy('paths: [{match: //..., rules: {non-ascii: "off", invalid-encoding: "off", tool-misread: "off"}}]')
    command = ["fix", "--open", "--write", "--config", config, *ws.flags, "--client", ws.name, "//depot/..."]
    assert (p4enc(*command).status, opened(ws)) == (0, {})
    assert (p4enc(*command, *FROM).status, list(opened(ws))) == (0, ["a.cs"])


@pytest.fixture
def in_progress(ws):
    """Opens these files, as they were submitted, in change 2."""

    def start(**files):
        ws.commit({f"{name}.ini": content for name, content in files.items()})
        ws.save("change", "Change: new\nDescription: Mine\n")
        ws.run("edit", "-c", "2", "//depot/...")

    return start


def test_of_the_files_that_are_open_already_only_one_that_is_declined_is_released(ws, fix_open, in_progress):
    in_progress(
        sound="A=é\n".encode() + "// \u202e\n".encode(), unknown="A=문을 열고 들어가 봐\n".encode("cp949"), other=SJIS
    )
    fix_open(ws, "-c", "2")
    assert len(opened(ws)) == 3
    fix_open(ws, "--write", "-c", "2", path="//depot/*n*.ini")
    assert (sorted(opened(ws)), on_disk(ws)["other.ini"]) == (["other.ini", "sound.ini"], SJIS)


def test_an_undo_leaves_open_what_was_open_before(ws, p4enc, fix_open, in_progress):
    in_progress(a=SJIS)
    fix_open(ws, "--write", "-c", "2")
    assert p4enc("fix", "--undo", *ws.flags, "--client", ws.name).status == 0
    assert (list(opened(ws)), on_disk(ws)["a.ini"]) == (["a.ini"], SJIS)


def test_an_opened_file_with_another_hard_link_is_not_replaced(ws, fix_open, in_progress):
    in_progress(a=SJIS)
    os.link(ws.root / "a.ini", ws.root / "link")
    assert ("hard links" in fix_open(ws, "--write", "-c", "2").out, on_disk(ws)["a.ini"]) == (True, SJIS)


def test_a_copy_that_was_edited_is_not_taken_for_one_that_was_cut_off(ws, fix_open, in_progress):
    block = SJIS.ljust(511, b";") + b"\n"
    in_progress(shorter=SJIS + b"B=1\n", edited=b"C=1\n" + block, same=block)
    ws.write("shorter.ini", SJIS), ws.write("edited.ini", block)
    assert "3 files repaired" in fix_open(ws, "--write", "-c", "2").out


@pytest.fixture
def commands(mocker):
    """The arguments of each command that p4enc has sent."""
    attempts = mocker.spy(Server, "attempt")
    return lambda: [call.args[1:] for call in attempts.call_args_list]


@pytest.fixture
def just_before(monkeypatch):
    """Does something in the moment before a step of the changelist."""

    def arrange(step, action):
        real = getattr(depot_repair.RepairChangelist, step)
        monkeypatch.setattr(depot_repair.RepairChangelist, step, lambda *given: (action(), real(*given))[1])

    return arrange


@pytest.mark.parametrize("revision", ["#head", "#none"])
def test_no_command_is_sent_with_no_files_and_no_type_is_set_needlessly(ws, fix_open, commands, revision):
    ws.commit({"a.ini": SJIS})
    ws.run("sync", "//depot/a.ini" + revision)
    assert fix_open(ws, "--write").status == 0
    assert [each for each in commands() if [] in each or each[0] == "reopen"] == []
    assert [each[0] for each in commands()].count("diff") == 1


def test_no_changelist_is_made_if_no_file_can_be_opened(ws, fix_open, commands):
    ws.commit({"a.ini": SJIS})
    ws.run("edit", "a.ini")
    assert ("you have it open" in fix_open(ws, "--write").out, ("change", "-i") in commands()) == (True, False)


def test_an_edit_that_is_made_just_before_the_sync_is_kept(ws, fix_open, just_before, commands):
    ws.commit({"a.ini": b"A=1\n"})
    ws.edit("a.ini", SJIS)
    ws.commit()
    ws.run("sync", "a.ini#1")
    just_before("open", lambda: ws.write("a.ini", b"precious\n"))
    run = fix_open(ws, "--write")
    assert (run.status, on_disk(ws), opened(ws)) == (1, {"a.ini": b"precious\n"}, {})
    assert "edit" not in [each[0] for each in commands()]


def test_a_cut_off_copy_is_not_opened_even_if_it_cannot_be_removed(ws, fix_open, just_before, monkeypatch):
    def cut_off():
        ws.write("a.ini", SJIS[:8])
        monkeypatch.setattr(Server, "attempt", attempt)

    def attempt(server, *arguments, real=Server.attempt, **options):
        return ([], ["It is in use"]) if arguments[0] == "sync" else real(server, *arguments, **options)

    ws.commit({"a.ini": SJIS})
    ws.run("sync", "a.ini#none")
    just_before("_remove_cut_off", cut_off)
    assert ("did not write all of it" in fix_open(ws, "--write").out, opened(ws)) == (True, {})


def test_a_plain_line_among_the_records_of_a_diff_is_passed_over(ws, fix_open, monkeypatch):
    def attempt(server, *arguments, real=Server.attempt, **options):
        output, errors = real(server, *arguments, **options)
        return [*output, *[b"A remark"] * (arguments[0] == "diff")], errors

    ws.commit({"here.ini": SJIS, "absent.ini": SJIS})
    ws.run("sync", "absent.ini#none")
    monkeypatch.setattr(Server, "attempt", attempt)
    assert (fix_open(ws, "--write").status, len(opened(ws))) == (0, 2)


def test_a_file_that_has_just_been_obliterated_does_not_stop_the_others(ws, fix_open, just_before):
    ws.commit({"a.ini": SJIS, "b.ini": SJIS})
    just_before("places", lambda: ws.run("obliterate", "-y", "//depot/a.ini"))
    assert ("a.ini: left alone" in fix_open(ws, "--write").out, list(opened(ws))) == (True, ["b.ini"])


def test_a_changelist_whose_description_the_server_rewrites_must_be_named(ws, fix_open, tmp_path):
    ws.commit({"a.ini": SJIS})
    code = "import pathlib, sys\np = pathlib.Path(sys.argv[1])\np.write_bytes(p.read_bytes().replace(b'--open', b''))"
    command = script(tmp_path, "reword", code)
    ws.table("triggers", "Triggers", f'reword form-in change "{command} %quote%%formfile%%quote%"')
    run = fix_open(ws, "--write")
    assert (run.status, opened(ws), (run.out + run.err).count("could not check")) == (2, {}, 1), run
    assert "Name that changelist with -c" in run.out + run.err


def test_a_file_that_is_only_branched_in_the_changelist_is_not_rewritten(ws, fix_open):
    ws.commit({"a.ini": SJIS, "b.ini": b"A=1\n"})
    ws.run("integrate", "-i", "a.ini", "b.ini")
    ws.run("resolve", "-at")
    ws.write("b.ini", SJIS)
    run = fix_open(ws, "--write", "-c", ws.number(), path="//depot/b.ini")
    assert (on_disk(ws)["b.ini"], "0 files repaired" in run.out) == (SJIS, True), run


def test_why_a_file_with_errors_is_left(ws, fix_open):
    ws.commit({"none.cs": "// \u202e\n".encode(), "Strict/some.cpp": '// it’s\nf("é");\n'.encode()})
    ws.commit({"other.cpp": '// 中\nint ɠ;\nf("é");\n'.encode()})
    said = fix_open(ws).out
    assert "other.cpp: left alone: line 3 has a non-ASCII narrow literal" in said
    assert re.findall(r"(\w+\.\w+): .*a repair would leave", said) == ["some.cpp"]


def test_only_the_files_that_may_need_a_repair_are_planned(ws, p4enc, policy, mocker):
    ws.add("data.cs", b"\0\1\2\3\xff" * 9, "binary")
    large = SJIS + (b"; " + b"a" * 1021 + b"\n") * 1100
    ws.commit({"utf8.cs": JAPANESE.encode(), "legacy.cs": SJIS, "large.cs": large})
    config = policy('paths: [{match: //..., rules: {non-ascii: "off", invalid-encoding: "off", tool-misread: "off"}}]')
    planned = mocker.spy(depot_repair, "draft_of")
    for flags, expected in ([], []), (FROM, ["//depot/large.cs", "//depot/legacy.cs"]):
        p4enc("fix", "--open", "--config", config, *ws.flags, "--client", ws.name, *flags, "//depot/...")
        assert sorted(call.args[0].file.name for call in planned.call_args_list) == expected


@pytest.mark.parametrize(("limit", "value"), [("_BATCH_FILES", 2), ("_BATCH_BYTES", 2 * len(SJIS))])
def test_files_are_held_and_opened_a_batch_at_a_time(ws, fix_open, monkeypatch, mocker, limit, value):
    monkeypatch.setattr(depot_repair, limit, value)
    ws.commit({f"{number}.ini": SJIS for number in range(4)})
    places = mocker.spy(depot_repair.RepairChangelist, "places")
    assert (fix_open(ws, "--write").status, [len(call.args[1]) for call in places.call_args_list]) == (0, [2, 2])
