import pytest

from p4enc.text.damage import garbling
from support.judging import checklists_for, judge, places, plan

ANY_TEXT = "rules: {non-ascii: off}"


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.h", "\ufeffint a;\n// \ufffd\ufffd\ufffd\u0274\ufffd\ufffd.\nvoid Gen();\n", 2),
        ("a.h", "// 占쏙옙占쏙옙.\nint a;\n", 1),
        ("sk.po", 'msgid "Next level"\nmsgstr "\xc4\x8eal\xc5\xa1ia \xc3\xbarove\xc5\x88"\n', 2),
        ("a.cpp", "int a;\n// ¹«±â¸¦ ÀåºñÇÕ´Ï´Ù\n", 2),
    ],
)
@pytest.mark.parametrize("preset", ["ue5", "default"])
def test_damage_is_the_only_finding_on_its_line(name, text, line, preset):
    found = places(judge(text.encode(), name, preset=preset))
    assert [place for place in found if place[1] == line] == [("garbled-text", line)]


@pytest.mark.parametrize(("name", "type"), [("a.jpn", "utf16"), ("a.jpn", "binary+l"), ("a.rc", "binary+l")])
def test_inside_utf16(name, type):
    content = "[Menu]\r\nA=\ufffd\ufffd\ufffdb\ufffd\r\n".encode("utf-16")
    assert places(judge(content, name, type, "ue3")) == [("garbled-text", 2)]


def test_sound_european_text():
    text = 'msgstr "NÃO É POSSÍVEL"\nmsgstr "TERMINÉ\xa0!"\nmsgstr "Âge, Größe, ÞÓRÐUR"\n'
    assert judge(text.encode(), "a.po", preset="ue5") == []


def test_the_message_shows_the_recovered_text_and_the_accident():
    [finding] = judge("A=CafÃ© crÃ¨me\n".encode(), entry=ANY_TEXT)
    assert finding.message == (
        'Readers will see garbled text. "Ã© crÃ¨" was "é crè". It was read as Windows-1252, but it was UTF-8.'
    )
    assert (finding.column, finding.length, bool(finding.remedy)) == (6, 7, True)


def test_what_is_only_likely_warns_and_is_not_rewritten():
    [finding] = judge("A=R茅serve\n".encode(), entry=ANY_TEXT)
    assert (finding.severity, finding.remedy) == ("warning", None)


def test_replacement_characters_are_offered_no_repair():
    [finding] = judge("// it’s \ufffd\ufffd\n".encode(), "a.cpp")
    assert (finding.rule, finding.remedy) == ("garbled-text", None)


@pytest.mark.parametrize(("codec", "type"), [("utf-8", "text"), ("utf-8-sig", "text"), ("utf-16", "utf16")])
def test_fix_undoes_it_and_keeps_the_rest(codec, type):
    text = "A=¹«±â\r\nB=Café\r\nC=¹«±â¸¦ ÀåºñÇÕ´Ï´Ù\r\n"
    _, draft = plan(text.encode(codec), "a.txt", type, checklists_for(entry=ANY_TEXT))
    assert draft.content == "A=무기\r\nB=Café\r\nC=무기를 장비합니다\r\n".encode(codec)


@pytest.mark.parametrize(
    ("codec", "sound", "garbled"), [("cp1252", "Größe", "Café crème"), ("cp932", "設定", "レベル")]
)
def test_utf8_in_a_file_of_a_named_code_page(codec, sound, garbled):
    content = f"A={sound}\n".encode(codec) + f"B={garbled}\n".encode()
    _, draft = plan(content, "a.txt", "text", checklists_for(entry=f"encoding: {codec}, {ANY_TEXT}"))
    assert draft.content == f"A={sound}\nB={garbled}\n".encode(codec)


def test_fix_lists_what_it_cannot_undo(fix):
    content = "A=CafÃ© crÃ¨me\nB=Gr\ufffdn\n".encode()
    run, after = fix("a.ini", content, "extends: ue5")
    assert (after, run.status) == ("A=Café crème\nB=Gr\ufffdn\n".encode(), 1)
    assert "nothing proves what the text was on line 2." in run.out


def test_a_file_past_the_limit_does_not_pass_in_silence(monkeypatch):
    monkeypatch.setattr(garbling, "MOST_PASSAGES", 5)
    [finding] = judge("".join(f"A={n}½\n" for n in range(20)).encode(), entry=ANY_TEXT)
    assert (finding.severity, "stopped looking" in finding.message) == ("warning", True)


def test_nor_does_one_in_a_code_page(monkeypatch):
    monkeypatch.setattr(garbling, "MOST_PASSAGES", 1)
    content = "".join(f"A={n} ゲームを開始\n" for n in range(20)).encode()
    assert any("stopped looking" in each.message for each in judge(content, entry=f"{ANY_TEXT}, encoding: gb18030"))
