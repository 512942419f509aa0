import pytest

from p4enc.targets.sci import DamagedFont, read_font
from support.fonts import font_file
from support.judging import judge


def sci(text, entry="", name="a.txt", codec="utf-8", type="text"):
    return judge(text.encode(codec), name, type, "sci11", entry)


@pytest.mark.parametrize("text", ["plain", "Pokémon", "“quoted” — …", "こんにちは、カタカナ。", "Привет"])
def test_drawable(text):
    assert sci(text) == []


@pytest.mark.parametrize(
    ("character", "words"),
    [
        ("😀", "above U+FFFF"),
        ("\u0301", "combining mark, whose slot holds U+2001"),
        ("\u0345", "combining mark"),
        ("\u3099", "combining mark"),
        ("ș", "drawn as U+3019"),
        ("한", "needs slot 54620"),
        ("！", "needs slot 65281"),
        ("日", "the font has 0 to 1279"),
    ],
)
def test_undrawable(character, words):
    [finding] = sci(f"é\néa{character}")
    assert finding[:4] == (2, 3, "undrawable-text", "error")
    assert words in finding.message


def test_bom_and_cut_sequences():
    assert "does not skip it" in sci("a", codec="utf-8-sig")[0].message
    assert "does not skip it" in sci("a", type="utf8")[0].message
    assert "Byte E9 is not UTF-8" in sci("café!", codec="cp1252")[0].message


def test_the_slot_is_looked_up_after_remapping():
    assert sci("あ", "font: 768") == []
    assert "needs slot 796" in sci("“", "font: 768")[0].message


def test_a_small_font_turns_utf8_off_only_where_the_build_says_so():
    assert sci("é", "font: 256") == []
    assert "is 2 bytes" in sci("é", "font: 256, utf8-text: large-font")[0].message
    assert sci("é", "font: 257, utf8-text: large-font") == []
    assert sci("é", "font: 256, utf8-text: never", codec="cp1252") == []
    assert "Byte E9 needs slot 233" in sci("é", "font: 128, utf8-text: never", codec="cp1252")[0].message


@pytest.mark.parametrize(
    ("case_map", "unchanged"),
    [("unicode", "ßñωґ"), ("cp437", "êÿœжωґ"), ("Windows-1252", "жωґ"), ("ISO-8859-1", "ÿœжωґ"), ("none", "")],
)
def test_letters_that_the_case_map_cannot_change_only_warn(case_map, unchanged):
    letters = "aéßñêÿœжωґ"
    findings = sci("\n".join(letters), f"case-map: {case_map}")
    assert "".join(letters[finding.line - 1] for finding in findings) == unchanged
    assert all(finding.severity == "warning" for finding in findings)


def test_comments_in_scripts_are_not_drawn():
    [finding] = sci('; 한국어\n(Print "a; 한")\n', name="a.sc")
    assert finding[:2] == (2, 12)


def test_stage_directions():
    assert [finding.severity for finding in sci("(はい)\n(はい, yes)\n(LAUGHS)\n(だい1しょう)")] == ["warning"] * 2


def test_a_font_file_says_which_slots_are_empty(tmp_path):
    (tmp_path / "0.fon").write_bytes(font_file(300, missing={0x20, ord("z"), 0xF1}, extra_header=b"ab"))
    findings = sci("a é\nñ\nz\nŒ", "font: 0.fon")
    assert [(finding.line, "placeholder" in finding.message) for finding in findings] == [
        (2, True),
        (3, True),
        (4, False),
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "does not start with byte 87"),
        (b"MZ" + bytes(100), "does not start with byte 87"),
        (b"\x87\xff" + bytes(100), "ends inside its header"),
        (b"\x87\0" + bytes(6), "not below its slot count"),
        (font_file(128)[:100], "ends inside its table"),
        (font_file(128)[:264], "points outside"),
        (font_file(128)[:267], "ends inside the glyph"),
        (font_file(128) + bytes(70_000), "over 64 KiB"),
    ],
    ids=range(8),
)
def test_damaged_fonts(content, words):
    with pytest.raises(DamagedFont, match=words):
        read_font(content)


def test_a_damaged_font_is_could_not_check(p4enc, policy, tmp_path):
    (tmp_path / "0.fon").write_bytes(font_file(128)[:100])
    (tmp_path / "a.txt").write_text("a")
    run = p4enc("check", "--config", policy("extends: sci11\npaths: [{match: //..., font: 0.fon}]"), "a.txt")
    assert run.status == 2
    assert "0.fon is damaged: it ends inside its table of 128 slots" in run.out


def test_a_message_source_is_judged_as_its_compiler_leaves_it():
    findings = sci("!utf8\r\n// 한국어\r\ncafe\u0301 か\u3099\r\ne\u0301x\u0301\r\n")
    assert [(finding.line, finding.column, finding.severity) for finding in findings] == [(4, 4, "error")]
