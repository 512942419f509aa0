"""Destroyed text on a real server: refused, restored by the printed command, and submitted whole."""

import re

import pytest

from support.p4d import BOT

POLICY = "extends: default\npaths: [{match: //..., rules: {non-ascii: off, unlocked-binary: off}}]"
TEXT = '[Hero]\nName="勇者"\nHome="はじまりの村"\nLevel=1\n'
EDITED = TEXT.replace("Level=1", "Level=2")
AS_ANSI = EDITED.encode("ascii", "replace")


def as_utf8(content):
    return content.decode("utf-8", "replace").encode()


@pytest.fixture
def desk(ws, policy, p4enc, monkeypatch):
    config = policy(POLICY)
    ws.server.create_user(BOT)
    ws.switch_on = lambda: ws.set_trigger(f"--config {config}")
    ws.p4enc = lambda *words: p4enc(
        *words, "--config", config, *ws.flags, *["--client", ws.name] * (words[0] != "change")
    )
    ws.content = lambda name: (ws.root / name).read_bytes()
    monkeypatch.chdir(ws.root)
    return ws


def lost_lines(run):
    return [line for _, line, rule, severity in run.places if (rule, severity) == ("lost-text", "error")]


def refuse_fix_and_submit(desk):
    assert lost_lines(desk.p4enc("precheck", "--format", "json")) == [2, 3]
    change = desk.number()
    outcome = desk.submit("-c", change)
    assert not outcome.accepted and "error lost-text" in outcome.output
    run = desk.p4enc(*re.search("run: p4enc (fix .*)", outcome.output)[1].split())
    assert (run.status, '+Name="勇者"' in run.out) == (0, True), run
    outcome = desk.submit("-c", change)
    assert outcome.accepted, outcome.output


@pytest.mark.parametrize(
    ("codec", "type", "damaged", "new_type"),
    [
        ("cp932", "text", as_utf8(EDITED.encode("cp932")), None),
        ("cp932", "text", b"\xef\xbb\xbf" + as_utf8(EDITED.encode("cp932")), None),
        ("cp932", "text+x", EDITED.encode("cp932").decode("latin-1").encode(), None),
        ("cp932", "text", AS_ANSI, None),
        ("cp932", "binary", AS_ANSI, None),
        ("utf-8", "text", AS_ANSI, None),
        ("utf-8", "text", EDITED.encode().decode("gbk", "replace").encode(), None),
        ("utf-8-sig", "text", AS_ANSI, None),
        ("utf-16", "utf16", AS_ANSI, "text"),
        ("utf-16", "utf16", AS_ANSI.decode().encode("utf-16"), None),
        ("utf-16", "binary", AS_ANSI, None),
    ],
)
def test_the_file_goes_back_to_what_it_was_with_the_other_edit_kept(desk, codec, type, damaged, new_type):
    desk.add("a.int", TEXT.encode(codec), type)
    desk.commit()
    desk.switch_on()
    desk.edit("a.int", damaged, new_type)
    refuse_fix_and_submit(desk)
    assert desk.content("a.int") == EDITED.encode(codec)
    assert desk.run("files", "a.int")[0]["type"] == type.encode().replace(b"text+x", b"xtext")


def test_ansi_in_a_file_that_is_still_typed_utf16(desk):
    desk.add("a.int", TEXT.encode("utf-16"), "utf16")
    desk.commit()
    desk.edit("a.int", AS_ANSI)
    assert desk.p4enc("fix", "--write").status == 0
    assert desk.content("a.int") == EDITED.encode("utf-16")


def test_a_code_page_that_holds_only_some_of_the_text(desk):
    text = 'A="설정"\nB="무기 装備"\nC="設定"\n'
    desk.commit({"a.ini": text.encode()})
    desk.edit("a.ini", text.encode("cp932", "replace"))
    assert desk.p4enc("fix", "--write").status == 0
    assert desk.content("a.ini") == text.encode()


def test_a_word_that_fits_many_code_pages_gets_its_bytes_back(desk):
    desk.commit({"a.ini": b"; \xa9 Studio\nA=1\n"})
    desk.edit("a.ini", as_utf8(b"; \xa9 Studio\nA=2\n"))
    assert desk.p4enc("fix", "--write").status == 0
    assert desk.content("a.ini") == b"; \xa9 Studio\nA=2\n"


@pytest.mark.parametrize(("preset", "codec"), [(POLICY, "gbk"), ("extends: ue5", "utf-8")])
def test_a_line_that_is_valid_utf8_by_chance_comes_back_too(desk, policy, preset, codec):
    text = "A=读取玩家的存档\nB=未\nC=目录\nD=文件不存在\n"
    desk.commit({"a.ini": text.encode("gbk")})
    policy(preset)
    desk.edit("a.ini", as_utf8(text.encode("gbk")))
    assert desk.p4enc("fix", "--write").status == 0
    assert desk.content("a.ini") == text.encode(codec)


def test_a_policy_of_utf8_gets_utf8(desk, policy):
    desk.commit({"a.ini": TEXT.encode("cp932")})
    policy("extends: ue5")
    desk.edit("a.ini", as_utf8(EDITED.encode("cp932")))
    assert desk.p4enc("fix", "--write").status == 0
    assert desk.content("a.ini") == EDITED.encode()


def test_crlf_and_keywords_stay(desk):
    desk.add("a.ini", ("; $Id$ 設定ファイル\n" + TEXT).encode(), "text+k")
    desk.commit()
    whole = desk.content("a.ini").replace(b"\n", b"\r\n")
    client = desk.p4.run("client", "-o", tagged=False)[0]
    desk.save(
        "client", (client if isinstance(client, str) else client.decode()).replace("LineEnd:\tunix", "LineEnd:\twin")
    )
    desk.edit("a.ini", whole.decode().encode("ascii", "replace"))
    assert desk.p4enc("fix", "--write").status == 0
    assert desk.content("a.ini") == whole


def test_across_a_rename(desk):
    desk.commit({"a.ini": TEXT.encode()})
    desk.switch_on()
    desk.run("edit", "a.ini")
    desk.run("move", "a.ini", "b.ini")
    desk.write("b.ini", AS_ANSI)
    refuse_fix_and_submit(desk)
    assert desk.content("b.ini") == EDITED.encode()


def test_a_merge_tool_that_destroys_the_sources_text(desk):
    desk.commit({"main/a.ini": b"[Hero]\n"})
    desk.run("populate", "//depot/main/...", "//depot/dev/...")
    desk.run("sync")
    desk.edit("dev/a.ini", TEXT.encode())
    desk.commit()
    desk.switch_on()
    desk.run("integrate", "//depot/dev/...", "//depot/main/...")
    desk.run("resolve", "-at")
    desk.edit("main/a.ini", AS_ANSI)
    refuse_fix_and_submit(desk)
    assert desk.content("main/a.ini") == EDITED.encode()


def test_change_sees_it_afterwards_and_the_back_out_passes(desk):
    desk.commit({"a.ini": TEXT.encode()})
    desk.edit("a.ini", AS_ANSI)
    assert lost_lines(desk.p4enc("change", "--format", "json", desk.commit().change)) == [2, 3]
    desk.switch_on()
    desk.edit("a.ini", TEXT.encode())
    desk.commit()


@pytest.mark.parametrize("content", [EDITED.encode(), b'[Hero]\nName="Hero?"\nHome="???"\n'])
def test_a_right_conversion_and_a_translation_pass(desk, content):
    desk.commit({"a.ini": TEXT.encode("cp932")})
    desk.switch_on()
    desk.edit("a.ini", content)
    desk.commit()


def test_a_purged_revision_refuses_nobody(desk):
    desk.add("a.ini", TEXT.encode(), "text+S")
    desk.commit()
    desk.edit("a.ini", AS_ANSI)
    assert desk.p4enc("change", desk.commit().change).status == 0


@pytest.mark.parametrize("accident", [as_utf8, lambda content: content.decode("cp932").encode("ascii", "replace")])
def test_old_damage_is_restored_from_the_history_and_its_change_named(desk, accident):
    desk.commit({"old/a.ini": TEXT.encode("cp932")})
    desk.edit("old/a.ini", accident(TEXT.encode("cp932")))
    culprit = desk.commit().change
    desk.run("populate", "//depot/old/...", "//depot/new/...")
    desk.run("sync")
    desk.edit("new/a.ini", accident(EDITED.encode("cp932")))
    desk.commit()
    desk.run("edit", "new/a.ini")
    desk.run("move", "new/a.ini", "new/b.ini")
    desk.commit()
    desk.switch_on()
    desk.run("edit", "new/b.ini")
    run = desk.p4enc("fix", "--write", "new/b.ini")
    assert f"restore the text that change {culprit} destroyed" in run.out
    assert desk.content("new/b.ini") == EDITED.encode("cp932")
    desk.commit()


def test_a_line_that_cannot_be_proved_stays_and_is_listed(desk):
    desk.commit({"a.ini": "A=設定画面\n; 保存\n; 読込\n; 終了\nB=1\n".encode()})
    desk.edit("a.ini", b"A=????\n; ??\n; ??\nB=1\n")
    run = desk.p4enc("fix", "--write")
    assert "nothing proves what the text was on lines 2, 3." in run.out
    assert desk.content("a.ini") == "A=設定画面\n; ??\n; ??\nB=1\n".encode()


@pytest.mark.parametrize("unrelated", [b"", b"; ???\n"])
def test_an_unrelated_line_does_not_decide_whether_a_loss_is_seen(desk, unrelated):
    desk.commit({"a.ini": "Gold=5€\n".encode()})
    desk.edit("a.ini", b"Gold=5?\n" + unrelated)
    assert lost_lines(desk.p4enc("precheck", "--format", "json")) == [1]
    desk.commit()
    desk.run("edit", "a.ini")
    assert desk.p4enc("fix", "--write", "a.ini").status == 0
    assert desk.content("a.ini") == "Gold=5€\n".encode() + unrelated


@pytest.mark.parametrize("mode", [[], ["--open", "//depot/..."]])
def test_a_table_that_was_saved_in_a_code_page_shows_what_is_restored_and_what_is_left(ws, p4enc, policy, mode):
    table = (
        "id,ja,ko\n" + "".join(f"row{number},扉を開ける,문을 연다\n" for number in range(30)) + "last,日本語だけ,x\n"
    )
    ws.commit({"a.csv": table.encode()})
    ws.edit("a.csv", (table + "new,新しい台詞です,새로운 대사\n").encode("cp932", "replace"))
    if mode:
        ws.commit()
    run = p4enc("fix", "--write", "--config", policy("extends: utf8"), *ws.flags, "--client", "ws", *mode)
    lines = run.out.splitlines()
    assert (run.status, lines.count("-row7,扉を開ける,?? ??"), "日本語だけ" in run.out) == (1, 1, False), run.out
    assert [line[1:] for line in lines if line.startswith("+")] == table.splitlines()[1:-1]
    assert run.out.index("the text was on line 33.") < run.out.index("@@ line 2: row0")


def test_new_text_that_is_left_damaged_fails_the_run_though_the_gate_would_pass_it(desk):
    desk.commit({"a.ini": TEXT.encode()})
    desk.edit("a.ini", f"{TEXT}New=剣盾\n".encode("ascii", "replace"))
    run = desk.p4enc("fix", "--write")
    assert (run.status, "on line 5" in run.out, desk.content("a.ini")) == (1, True, f"{TEXT}New=??\n".encode())


def test_a_name_that_was_hidden_on_purpose_is_not_put_back_by_any_command(desk, p4enc, policy):
    hidden = TEXT.replace("勇者", "???")
    desk.commit({"a.ini": TEXT.encode()})
    desk.edit("a.ini", hidden.encode())
    desk.commit()
    assert p4enc("audit", "//depot/...", "--config", policy(POLICY), *desk.flags).status == 0
    assert desk.p4enc("fix", "--open", "--write", "//depot/...").status == 0 and not desk.run("opened")
    desk.edit("a.ini", edited := hidden.replace("Level=1", "Level=2").encode())
    runs = desk.p4enc("precheck"), desk.p4enc("fix", "--write"), desk.p4enc("fix", "--write", "a.ini")
    assert ([run.status for run in runs], desk.content("a.ini")) == ([0, 0, 0], edited)
