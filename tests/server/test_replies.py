"""The reply as the real p4 shows it, and the ways that it gives for those who have no p4enc."""

import os
import re
import subprocess

import pytest

from support.p4d import P4_PROGRAM, Workspace

OLD = "A=勇者の剣 용사의 검\n"
# What each editor writes for the encodings in its menu.
SAVED_AS = {
    "CSV UTF-8": "utf-8-sig",
    "UTF-8": "utf-8",
    "UTF-8 with BOM": "utf-8-sig",
    "UTF-8 with signature": "utf-8-sig",
    "UTF-8 without signature": "utf-8",
    "UTF-16 LE": "utf-16",
    "Shift-JIS": "cp932",
}
JAPANESE = "設定を読み込む機能です。終了"
TABLE = "1,勇者の剣,용사의 검\n2,魔法の盾,마법의 방패\n3,回復の薬草,\n"


@pytest.mark.skipif(not P4_PROGRAM, reason="needs p4")
@pytest.mark.parametrize(
    ("charset", "codec", "shown"),
    [
        ("none", "ascii", "<Japanese text>"),
        ("utf8", "utf-8", "勇者の剣 용사의 검"),
        ("shiftjis", "cp932", "勇者の剣 ??? ?"),
        ("winansi", "cp1252", "???? ??? ?"),
    ],
)
@pytest.mark.parametrize("io", ["0", "1"])
def test_each_client_gets_the_whole_reply_in_what_it_can_show(start_server, policy, charset, codec, shown, io):
    ws = Workspace(start_server(unicode=charset != "none"))
    ws.commit({"a.ini": OLD.encode()})
    ws.edit("a.ini", OLD.encode("ascii", "replace"))
    ws.set_trigger(f"--config {policy('{extends: utf8, contact: build@example.com}')} {'--io' * int(io)}")
    ws.run("configure", "set", f"triggers.io={io}")
    command = [P4_PROGRAM, "-p", ws.server.port, "-u", ws.user, "-c", ws.name, "submit", "-d", "A change"]
    said = subprocess.run(command, env=os.environ | {"P4CHARSET": charset}, capture_output=True, check=False)
    reply = said.stderr.decode(codec)
    assert f'It was "{shown}" in revision #1' in reply
    assert "has no Japanese" in reply and "ask build@example.com" in reply


@pytest.mark.parametrize(
    ("preset", "name", "text", "saved_as", "was"),
    [
        ("utf8", "a.csv", f"1,{JAPANESE}\n" * 20, "cp932", None),
        ("utf8", "a.csv", f"1,{JAPANESE}\n" * 20, "cp932", "utf-8"),
        ("utf8", "a.csv", TABLE, "cp932", "utf-8"),
        ("utf8", "a.csv", TABLE, "cp1252", "utf-8-sig"),
        ("utf8", "a.cpp", f"// {JAPANESE}\nf();\n" * 3, "cp932", None),
        ("utf8", "a.cpp", f'// {JAPANESE}\nf(L"終了");\n' * 3, "utf-8", None),
        ("utf8", "a.cs", f"// {JAPANESE}\n", "cp932", None),
        ("utf8", "a.xml", f"<a>{JAPANESE}</a>\n", "cp932", None),
        ("utf8", "a.sh", "echo é\n", "utf-8-sig", None),
        ("utf8", "a.py", "a = 1\n", "utf-16", None),
        ("utf8", "a.ini", f"A={JAPANESE}\n", "utf-16", None),
        ("default", "a.ini", f"A={JAPANESE}\n" * 2, "utf-8", None),
        ("ue3", "a.int", f"A={JAPANESE}\n", "utf-8", None),
        ("ue5", "a.ini", f"A={JAPANESE}\n", "cp932", None),
        ("utf8, paths: [{match: //..., encoding: cp932}]", "a.txt", f"{JAPANESE}\n", "utf-8", None),
    ],
    ids=lambda value: value if value and len(value) < 10 and value.isascii() else "",
)
def test_the_way_without_p4enc_gets_the_text_in(ws, policy, preset, name, text, saved_as, was):
    if was:
        ws.commit({name: text.encode(was)})
    ws.set_trigger(f"--config {policy(f'{{extends: {preset}}}')}")
    text += "\n"
    (ws.edit if was else ws.add)(name, text.encode(saved_as, "replace"))
    refusal = ws.submit()
    [way] = re.findall(r"(?m)^  or: (.*)", refusal.output)
    if "(P4V: Revert)" in way:
        ws.run("revert", name)
        ws.run("edit", "-c", refusal.change, name)
    if menu := re.search(r'save the file as "?(.*?)"? \(', way):
        saved_as = SAVED_AS[menu[1]]
        ws.write(name, text.encode(saved_as))
    if file_type := re.search(r"file type to (\w+) \(P4V: Change Filetype\)", way):
        ws.run("reopen", "-t", file_type[1], name)
    outcome = ws.submit("-c", refusal.change)
    assert outcome.accepted, (way, outcome.output)
    ws.run("sync", "-f")
    assert (ws.root / name).read_bytes().decode(saved_as) == text


def test_utf16_that_was_saved_as_ansi_is_told_at_once_of_its_lost_text(ws, policy, p4enc):
    text, config = 'Cafe="Enter the café"\nTitle="ヘイルメアリー"\n', policy("extends: ue5")
    ws.add("a.int", text.encode("utf-16"), "utf16")
    ws.commit()
    ws.set_trigger(f"--config {config}")
    ws.edit("a.int", text.encode("cp1252", "replace"))
    assert "If text has become ???, copy it from revision #1 (P4V: File History)" in ws.submit().output
    flags = ["--config", config, "--client", ws.name, *ws.flags]
    assert re.findall("(?m)^-.*", p4enc("fix", *flags).out) == ['-Title="???????"']


def test_check_in_p4v_points_to_repair(ws, policy, p4enc, monkeypatch):
    monkeypatch.setenv("P4ENC_CONFIG", str(policy("extends: default")))
    ws.add("a.cpp", "// it’s\n".encode())
    assert "use Repair (p4enc) in P4V" in p4enc("precheck", "--client", ws.name, *ws.flags).out
