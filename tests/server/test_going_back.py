"""An edit that changes a file's form, on a real server: the verdict, and then the command that it prints."""

import re
import shlex
import subprocess

import pytest

from support.p4d import BOT, Workspace

POLICY = """extends: utf8
paths:
  - {match: //depot/ru/..., encoding: cp1251}
  - {match: //depot/fr/..., encoding: cp1252}
  - {match: //depot/pl/..., encoding: cp1250}
  - {match: //depot/any/..., extends: default, rules: {non-ascii: off}}
"""
ASCII = "speed = {}\r\nname = 1\r\n"
RU = "greeting = Добрый вечер, путник\r\nfarewell = До встречи\r\ngold = {}\r\n"
FR = "id;texte\r\n1;La forêt est très sombre\r\n2;Déjà {} pièces\r\n"
PL = "@1 = ~Żółta łódź płynie.~\r\n@2 = ~Masz {} złotych.~\r\n"
JA = "名前=旅の商人\r\n台詞=いらっしゃい、何を買う？\r\n値段={}\r\n"
VALVE = '"lang"\r\n{{\r\n"Menu_Quit" "退出游戏"\r\n"Menu_Gold" "金币 {}"\r\n}}\r\n'
XML = "<lines>\r\n<line>Добрый вечер, путник</line>\r\n<gold>{}</gold>\r\n</lines>\r\n"
DECLARED = '<?xml version="1.0" encoding="windows-1251"?>\r\n' + XML
PO = 'msgid ""\r\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\r\n\r\nmsgid "Doors"\r\nmsgstr "{} Türen"\r\n'
SIG = "utf-8-sig"

# The file, its text, its encoding and type, then those of the accident, and the finding.
ACCIDENTS = [
    ("shop_l_german.yml", ASCII, SIG, "text", "utf-8", None, "error tool-misread"),
    ("Door.cs.meta", ASCII, "ascii", "text", SIG, None, "error tool-misread"),
    ("rain.frag", ASCII, "ascii", "text", SIG, None, "error tool-misread"),
    ("ai.lua", ASCII, "ascii", "text", SIG, None, "warning changed-encoding"),
    ("de.po", PO, "utf-8", "text", SIG, None, "warning changed-encoding"),
    ("shop.json", ASCII, "ascii", "text", SIG, None, "warning changed-encoding"),
    ("shop.json", ASCII, SIG, "text", "ascii", None, "warning changed-encoding"),
    ("shop.csv", JA, SIG, "text", "utf-8", None, "warning changed-encoding"),
    ("shop.csv", JA, SIG, "text", "cp932", None, "error invalid-encoding"),
    ("fr/lines.csv", FR, "cp1252", "text", SIG, None, "error invalid-encoding"),
    ("ru/lines.xml", DECLARED, "cp1251", "text", "utf-8", None, "error tool-misread"),
    ("ru/lines.xml", XML, "cp1251", "text", "utf-8", None, "error invalid-encoding"),
    ("ru/lines.txt", RU, "cp1251", "text", "utf-8", None, "error invalid-encoding"),
    ("ru/lines.txt", RU, "cp1251", "text", "utf-16", None, "error wrong-type"),
    ("menu_schinese.txt", VALVE, "utf-16", "utf16", "utf-8", None, "error bad-utf16"),
    ("menu_schinese.txt", VALVE, "utf-16", "utf16", SIG, None, "error bad-utf16"),
    ("any/menu_schinese.txt", VALVE, "utf-16", "utf16", "utf-8", "text", "warning changed-encoding"),
    ("door.patch", ASCII, "ascii", "text", "utf-16", None, "error wrong-type"),
    ("Door.cs", ASCII, "ascii", "text", "utf-16", None, "error wrong-type"),
    ("ai.lua", ASCII, "ascii", "text", "utf-16", "utf16", "error tool-misread"),
    ("any/shop.ks", JA, "cp932", "text", "utf-8", None, "warning changed-encoding"),
    ("any/shop.ks", JA, "cp932", "text", "utf-16", None, "error wrong-type"),
    ("any/shop.ks", JA, "utf-8", "text", "cp932", None, "warning changed-encoding"),
]


@pytest.fixture
def desk(start_server, policy, p4enc, monkeypatch):
    ws, config = Workspace(start_server(), line_end="win"), policy(POLICY)
    ws.server.create_user(BOT)
    ws.switch_on = lambda: ws.set_trigger(f"--config {config}")
    ws.p4enc = lambda *words: p4enc(*words, "--config", config, *ws.flags, "--client", ws.name)
    monkeypatch.chdir(ws.root)
    return ws


def findings_in(output):
    return set(re.findall(r"\b(?:error|warning) [a-z0-9]+-[a-z0-9-]+", output))


def type_command(desk, output):
    program, *words = shlex.split(re.search("run: (p4.*)", output)[1])
    if program == "p4":
        subprocess.run(["p4", "-p", desk.server.port, "-u", "admin", "-c", desk.name, *words], check=True)
    else:
        run = desk.p4enc(*words)
        assert run.status == 0, run


def require_clean_submit(desk, change):
    outcome = desk.submit("-c", change)
    assert outcome.accepted and not findings_in(outcome.output), outcome.output


@pytest.mark.parametrize(
    ("name", "text", "codec", "type", "saved_as", "new_type", "finding"),
    ACCIDENTS,
    ids=[f"{each[0]}-{each[2]}-{each[4]}" for each in ACCIDENTS],
)
def test_an_accident_is_undone_and_the_edit_is_kept(desk, name, text, codec, type, saved_as, new_type, finding):
    desk.add(name, text.format(10).encode(codec), type)
    desk.commit()
    desk.switch_on()
    # The client drops the odd last byte of a utf16 file.
    gold = 25 if len(text.format(25).encode(saved_as)) % 2 == 0 else 250
    desk.edit(name, text.format(gold).encode(saved_as), new_type)
    change = desk.number()
    output = desk.p4enc("precheck", "-c", change).out
    assert findings_in(output) == {finding}
    if finding.startswith("error"):
        accepted, output = desk.submit("-c", change)[:2]
        assert (accepted, findings_in(output)) == (False, {finding})
    type_command(desk, output)
    assert (desk.root / name).read_bytes() == text.format(gold).encode(codec)
    require_clean_submit(desk, change)
    assert desk.run("files", name)[0]["type"] == type.encode()


@pytest.mark.parametrize("saved_as", ["utf-8", SIG, "utf-16"])
def test_a_new_file_goes_into_its_folders_code_page(desk, saved_as):
    desk.switch_on()
    desk.add("pl/shop.tra", PL.format(5).encode(saved_as))
    outcome = desk.submit("-c", change := desk.number())
    assert not outcome.accepted
    type_command(desk, outcome.output)
    assert (desk.root / "pl/shop.tra").read_bytes() == PL.format(5).encode("cp1250")
    require_clean_submit(desk, change)


def test_a_new_utf16_ignore_file_is_converted(desk):
    desk.switch_on()
    desk.add(".p4ignore", "Saved\r\n*.pdb\r\n".encode("utf-16"), "utf16")
    outcome = desk.submit("-c", change := desk.number())
    assert not outcome.accepted
    type_command(desk, outcome.output)
    assert (desk.root / ".p4ignore").read_bytes() == b"Saved\r\n*.pdb\r\n"
    require_clean_submit(desk, change)


def test_undeclared_xml_passes_in_the_policys_code_page(desk):
    desk.switch_on()
    desk.add("ru/lines.xml", XML.format(1).encode("cp1251"))
    require_clean_submit(desk, desk.number())


def test_a_change_that_was_meant_is_accepted_and_said_once(desk):
    desk.commit({"shop.json": b"{}\r\n"})
    desk.switch_on()
    desk.edit("shop.json", "{}\r\n".encode(SIG))
    outcome = desk.submit("-c", desk.number())
    assert (outcome.accepted, findings_in(outcome.output)) == (True, {"warning changed-encoding"})
    desk.edit("shop.json", "[]\r\n".encode(SIG))
    require_clean_submit(desk, desk.number())


@pytest.mark.parametrize("codec", ["utf-8", SIG, "cp932"])
def test_a_save_that_destroys_text_and_makes_utf16_is_undone_in_one_run(desk, codec):
    desk.commit({"any/shop.ks": JA.format(1).encode(codec)})
    desk.switch_on()
    desk.edit("any/shop.ks", JA.format(2).encode(codec).decode("latin-1").removeprefix("ï»¿").encode("utf-16"))
    outcome = desk.submit("-c", change := desk.number())
    assert not outcome.accepted
    type_command(desk, outcome.output)
    assert (desk.root / "any/shop.ks").read_bytes() == JA.format(2).encode(codec)
    require_clean_submit(desk, change)


def merge_down(desk, codec, brought, typed=b""):
    """From a branch in Shift-JIS, into one that was converted."""
    desk.commit({"main/a.txt": JA.encode("cp932")})
    desk.run("populate", "//depot/main/...", "//depot/dev/...")
    desk.run("sync")
    desk.edit("dev/a.txt", JA.encode(codec))
    desk.edit("main/a.txt", JA.encode("cp932") + brought)
    desk.commit()
    desk.switch_on()
    desk.run("integrate", "//depot/main/...", "//depot/dev/...")
    desk.run("resolve", "-af")
    desk.edit("dev/a.txt", JA.encode(codec) + brought + typed)
    return desk.number()


@pytest.mark.parametrize("codec", ["utf-8", SIG])
def test_lines_that_merge_down_into_a_converted_file_take_one_command(desk, codec):
    change = merge_down(desk, codec, "道=橋は通行止め\r\n".encode("cp932"))
    type_command(desk, desk.submit("-c", change).output)
    assert (desk.root / "dev/a.txt").read_bytes() == f"{JA}道=橋は通行止め\r\n".encode(codec)
    require_clean_submit(desk, change)


def test_a_merge_proves_nothing_of_a_line_that_it_did_not_bring(desk):
    change = merge_down(desk, "utf-8", "道=橋は通行止め\r\n".encode("cp932"), "a=创建窗口\r\n".encode("gbk"))
    content = (desk.root / "dev/a.txt").read_bytes()
    assert desk.p4enc("fix", "--write", "-c", change).status == 1
    assert (desk.root / "dev/a.txt").read_bytes() == content


def test_new_text_in_an_ascii_file_of_unknown_kind_waits_for_its_encoding_to_be_named(desk):
    desk.commit({"any/shop.ks": ASCII.format(1).encode()})
    desk.switch_on()
    desk.edit("any/shop.ks", JA.format(2).encode("utf-16"))
    outcome = desk.submit("-c", change := desk.number())
    assert "fix: save the file in the encoding that its program reads" in outcome.output
    run = desk.p4enc("fix", "--write", "-c", change)
    assert (run.status, "Name the right encoding with --to" in run.out) == (1, True)
    type_command(desk, f"run: p4enc fix --write --to cp932 -c {change}")
    require_clean_submit(desk, change)
    assert (desk.root / "any/shop.ks").read_bytes() == JA.format(2).encode("cp932")
