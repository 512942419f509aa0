import json
import random

import pytest

from p4enc.model.file import File
from p4enc.model.limits import BLOCK_SIZE
from p4enc.reading.reader import read_whole
from p4enc.rules import garbled_text
from p4enc.text.damage.accident import MISREADINGS, read
from support.fonts import GLYPH_RANGES, glyphs
from support.judging import checklists_for, judge, places, plan

ANY_TEXT = "rules: {non-ascii: off}"
PRESETS = ["default", "utf8", "ue3", "ue5", "cjk-source", "sci11"]


def misread(text, read_as="cp1252", actual="utf-8"):
    return read(text.encode(actual), read_as, as_windows=True)


def found(text, name="a.txt", type="text", preset="default"):
    content = text if isinstance(text, bytes) else text.encode()
    return [finding for finding in judge(content, name, type, preset, ANY_TEXT) if finding.rule == "garbled-text"]


def offer(text, name="a.txt"):
    """The text with the rule's repairs made, and whether they are guesses. None if it offers none."""
    file = File(b"//depot/" + name.encode(), b"text")
    block = read_whole(file, checklists_for().of(file).traits, text.encode())
    checks = garbled_text.RULE.checks
    repairs = [repair for check in checks for offset in check.find(block) for repair in check.repair(block, offset)]
    lines = text.split("\n")
    for number, column, old, new, *_ in sorted((edit for repair in repairs for edit in repair.edits), reverse=True):
        line = lines[number - 1]
        assert line.startswith(old, column - 1)
        lines[number - 1] = line[: column - 1] + new + line[column - 1 + len(old) :]
    return ("\n".join(lines), *{repair.is_guess for repair in repairs}) if repairs else None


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


def test_what_is_only_likely_warns_and_its_undoing_is_a_guess():
    assert [finding.severity for finding in found("A=R茅serve\n")] == ["warning"]
    assert offer("A=R茅serve\n") == ("A=Réserve\n", True)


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


def test_a_line_of_utf8_does_not_make_suspects_of_a_code_pages_other_lines():
    content = "A=¹«±â¸¦ ÀåºñÇÕ´Ï´Ù\n".encode("cp1252") + "B=Café crème\n".encode()
    assert places(judge(content, entry=f"encoding: cp1252, {ANY_TEXT}")) == [("garbled-text", 2)]


ROWS = ["Fermée — corrigé", "Świeca zgasła", "Нужен ключ", "扉は閉まっている", "열쇠가 필요", "à", "円", "😀"]
TABLE = "".join(f'k{number}="{row}"\n' for number, row in enumerate(ROWS))


@pytest.mark.parametrize("read_as", [page for page, was in MISREADINGS.items() if was.get("utf-8", 1) <= 0])
def test_one_accident_that_explains_the_whole_file_is_proof(read_as):
    assert offer(misread(TABLE, read_as)) == (TABLE, False)


def test_a_table_with_more_findings_than_are_counted_is_undone_whole(monkeypatch):
    monkeypatch.setattr(garbled_text, "_MOST_FINDINGS", 3)
    assert offer(misread(TABLE * 5)) == (TABLE * 5, False)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(misread("A=Café crème\n") + misread("B=Нужен ключ\n", "cp1251"), id="two accidents"),
        pytest.param(misread("A=Café crème\n") + "B=Gr\ufffdn\n", id="text is lost too"),
        pytest.param(misread("A=Café crème\n") + "B=voilÃ  tout\n", id="a line lost a byte"),
        pytest.param(misread("A=Café crème\nB=Gr\ufffdn\n"), id="it was damaged before"),
        pytest.param(misread(misread("A=Нужен ключ\n", "cp1251")), id="it was garbled before"),
        pytest.param(misread("A=Нужен ключ\n", "cp1251") + "B=Ві\nC=扉\n", id="a short line among sound ones"),
        pytest.param(misread("A=レベル\n" * 60, "cp932").replace("\n", "\nB=莉・\n", 1), id="a pair was lost"),
        pytest.param("A=Le café a une rÃ©serve\n", id="sound words on the line"),
        pytest.param(misread("A=Café crème\n") + "B=\x81\x8d\n", id="a line is no writing"),
        pytest.param(misread("A=Réserve épuisée\n", "cp950") + "B=schlie?en\n", id="a mark may be lost bytes"),
        pytest.param(
            misread("A=读取玩家的存档\n" * 30, actual="gbk") + misread("B=무기를 장비합니다\n", actual="cp949"),
            id="two code pages",
        ),
    ],
)
def test_any_other_undoing_is_a_guess(text):
    assert offer(text)[1:] == (True,)


def test_a_list_is_not_undone_with_the_mojibake_around_it():
    listed = "".join(map(chr, range(0xB0, 0xD0))) + "\n"
    assert offer(misread("A=读取玩家的存档\n" * 60, actual="gbk") + listed)[0].endswith(listed)


def test_a_sound_line_is_kept_though_the_accident_could_have_made_it():
    assert offer(misread("A=读取玩家的存档\n", actual="gbk") + "B=Größe\n") == ("A=读取玩家的存档\nB=Größe\n", False)


def test_a_character_that_shift_jis_has_twice_does_not_say_which_bytes_it_was():
    whole, doubtful = "A=读取玩家的存档\n", misread("B=读取玩家的存档并处理数据\n", "cp932", "gbk")
    garbled = misread(whole, "cp932", "gbk")
    assert offer(garbled + doubtful + garbled * 60) == (whole + doubtful + whole * 60, True)


def test_what_lost_bytes_is_not_even_guessed():
    assert found("// 鏂囦欢涓嶅瓨鍦?\n") and offer("// 鏂囦欢涓嶅瓨鍦?\n") is None


def test_what_two_code_pages_explain_about_as_well_is_a_guess():
    assert offer(misread("A=购买道具\n", actual="gbk")) == ("A=购买道具\n", True)


def in_json(text):
    return json.dumps({"name": text, "tag": "<\x1f>"}, indent=1)


@pytest.mark.parametrize(
    ("name", "garbled", "whole"),
    [
        ("a.json", in_json(misread("Café \x01 扉 😀")), in_json("Café \x01 扉 😀")),
        ("a.properties", r"a=Caf\u00C3\u00A9 cr\u00C3\u00A8me", r"a=Caf\u00E9 cr\u00E8me"),
        ("A.java", r's = "Caf\u00c3\u00a9 cr\u00c3\u00a8me";', r's = "Caf\u00e9 cr\u00e8me";'),
        ("a.asset", r'  m_text: "Caf\xC3\xA9 \xF0\u0178\u02DC\u20AC"', r'  m_text: "Caf\xE9 \U0001F600"'),
        ("a.resx", "<v>Caf&#195;&#169; &amp; cr&#195;&#168;me</v>", "<v>Caf&#233; &amp; cr&#232;me</v>"),
        ("a.xml", "<v>Caf&#xC3;&#xA9; cr&#xC3;&#xA8;me</v>", "<v>Caf&#xE9; cr&#xE8;me</v>"),
        ("a.html", "<p>Caf&Atilde;&copy; cr&Atilde;&uml;me</p>", "<p>Caf&eacute; cr&egrave;me</p>"),
        ("a.json", '"\\u0001 ã\\u0081“ã‚Œã\\u0081¯"', '"\\u0001 これは"'),
    ],
)
def test_mojibake_in_escapes_is_undone_as_the_file_spells_it(name, garbled, whole):
    assert offer(garbled + "\n", name) == (whole + "\n", False)
    assert plan(garbled.encode(), name, "text", checklists_for(entry=ANY_TEXT))[1].content == whole.encode()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.asset", r'  m_text: "\uFFFD\uFFFD\uFFFD\u8c21 \uFFFD\u02bf\uFFFD"'),
        ("a.json", r'{"name": "Gr\ufffdn"}'),
        ("a.xml", "<v>&#65533;&#65533;&#65533;</v>"),
        ("a.cpp", "if (c == '\ufffd') return;"),
        ("a.cs", 'string currency = "â‚¬";'),
        ("de.po", misread('msgid "Too many bytes to decode as Unicode"\nmsgstr "Zu groß für Unicode"')),
        ("a.html", misread('<meta charset="iso-8859-1">\n<a title="Größe">')),
        ("a.py", '# Decode these bytes as UTF-8.\nwidth = 5  # 5" of CafÃ© crÃ¨me'),
        ("a.cs", 'Add("Ã©Ã¨Ãª", "-");'),
        ("a.cs", "// Mojibake\n" + misread(f'Log("Größe");{" " * 300}\n' * 8)),
    ],
)
def test_damage_that_is_not_on_purpose(name, text):
    assert "error" in [finding.severity for finding in found(text + "\n", name)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cs", r"if (c == '\uFFFD') Log(Name + '\ufffd' + c);"),
        ("a.js", r"const valid = /[\t\u0020-\uD7FF\uE000-\uFFFD]/;"),
        ("a.cpp", r'icons = {"\uf655", "\ue577", "\uf393"};'),
        ("a.md", r"A bad byte becomes \ufffd here."),
        ("a.py", 'data = b"Caf\\xc3\\xa9 cr\\xc3\\xa8me"'),
        ("a.sh", r"printf 'Caf\xc3\xa9 cr\xc3\xa8me'"),
        ("a.json", in_json("Café 扉は閉まっている 열쇠")),
        ("a.cpp", "if (c == L'\ufffd') return;"),
        ("a.cs", "if (c == '\ufffd') return;"),
        ("a.cpp", 'Pair table[] = {\n  {"â€™", "’"},\n  {"Ã©", "é"},\n};'),
        ("a.cs", 's = s.Replace("â€™", "\'");'),
        ("a.py", 'if s.startswith("ï»¿"):\n    s = s[3:]'),
        ("a.py", 'assert "Café".encode("utf-8").decode("latin-1") == "CafÃ©"'),
        ("notes.txt", "Mojibake such as CafÃ© comes of a wrong reading."),
    ],
)
def test_what_is_written_on_purpose(name, text):
    assert found(text + "\n", name) == []


def test_a_program_that_is_garbled_keeps_the_mojibake_that_it_looks_for():
    looks, rest = 'if s.startswith("ï»¿"): pass\n', 'print("Café crème")\nprint("Größe")\n'
    assert offer(looks + misread(rest), "a.py") == (looks + rest, True)


@pytest.mark.parametrize(("codec", "first", "last"), GLYPH_RANGES)
@pytest.mark.parametrize(("separator", "per_line"), [("", 10_000), ("", 50), ("", 1), (" ", 16), (",", 3)])
def test_a_fonts_list_of_glyphs(codec, first, last, separator, per_line):
    listed = glyphs(codec, first, last)
    for order in listed, sorted(listed):
        lines = (separator.join(order[at : at + per_line]) for at in range(0, len(order), per_line))
        assert found("\n".join(lines) + "\n") == []


def test_a_list_in_no_order():
    listed = glyphs("euc_kr", 0xB0A1, 0xC8FE)
    random.Random(1).shuffle(listed)
    assert found("\n".join("".join(listed[at : at + 4]) for at in range(0, len(listed), 4))) == []


def test_a_list_that_is_garbled_is_found_and_so_is_damage_beside_one():
    listed = "".join(glyphs("cp932", 0x829F, 0x82F1))
    assert offer(misread(listed)) == (listed, False)
    assert [finding.line for finding in found(f"{listed}\nCafÃ©\nGr\ufffdn\n{listed}\n")] == [2, 3]


SOURCE = b"public class Gate {\r\n  int width = 3;\r\n"


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("name", "type", "content", "line"),
    [
        ("Gate.cs", "text", bytes(61), 1),
        ("Gate.cs", "text", SOURCE + bytes(4096), 3),
        ("a.ini", "text", SOURCE + bytes(3 * BLOCK_SIZE), 3),
        ("a.json", "binary", bytes(4096), 1),
        ("a.ini", "utf16", SOURCE.decode().encode("utf-16") + bytes(4096), 3),
    ],
    ids=["whole", "tail", "large", "typed binary", "utf16"],
)
def test_a_file_that_a_crash_zeroed(preset, name, type, content, line):
    [finding] = found(content, name, type, preset)
    assert (finding.severity, finding.line, "crash" in finding.message) == ("error", line, True)


@pytest.mark.parametrize(
    ("type", "content"),
    [
        ("text", SOURCE + b"\0\0"),
        ("binary", SOURCE.decode().encode("utf-16-le")),
        ("binary", b"\x89DATA\x01\x02" + bytes(64)),
        ("binary", b"DATA\0size" + bytes(64)),
        ("binary", b"DATA\0\n" + b"size\n" * BLOCK_SIZE + bytes(64)),
    ],
    ids=["terminated", "utf-16", "controls", "zeros among data", "in an earlier block"],
)
def test_zeros_that_no_crash_left(type, content):
    assert found(content, "a.ini", type) == []


SPEECH = ["扉は閉まっている", "鍵を取る", "終了", "続きから遊ぶ", "ゲームを始める", "Нужен ключ от ворот"]


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("ja.po", 'msgid "Line"\nmsgstr "{}"'),
        ("a.csv", "KEY,Line,{},1"),
        ("a.ini", "Key={}"),
        ("a.json", '"key": "{}",'),
        ("a.xml", "<v>{}</v>"),
        ("a.yml", "key: {}"),
    ],
)
def test_a_translation_that_is_all_question_marks(name, row):
    content = "".join(row.format(line) + "\r\n" for line in SPEECH).encode("ascii", "replace")
    assert [finding.severity for finding in found(content, name)] == ["error"] * len(SPEECH)


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"Line{number},???,Who goes there???\n" for number in range(50)),
        "A=??\nB=???\nC=????\nD=?????\n",
        "".join(f"A=What{'?' * count}\nB=4'b1{'?' * count};\n" for count in range(1, 9)),
        "".join(f"Hidden={'?' * count}\nShown=扉は閉まっている\n" for count in range(2, 9)),
        "".join(f"Width={'?' * count}\n" + "Other=text\n" * 30 for count in range(2, 9)),
    ],
    ids=["an unknown speaker", "a few", "questions and bits", "among sound text", "among ASCII"],
)
def test_question_marks_that_were_typed(text):
    assert found(text) == []


def test_two_signs_are_no_proof_of_one_character_in_a_code_page():
    line = '<command name="Convert (CRLF, ¤¶)" description="Converts to (CRLF, ¤¶)"/>\n'
    assert places(found(line * 3, "a.xml")) == []
