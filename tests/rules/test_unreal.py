import pytest

from support.judging import judge, places

MISREAD = [("engine-misread", 2)]


@pytest.mark.parametrize("name", ["a.int", "a.JPN", "a.fra", "a.ini"])
@pytest.mark.parametrize("type", ["text", "binary+l"])
def test_ue3_text_is_ascii_or_utf16(name, type):
    assert judge(b"[A]\nB=Cafe\n", name, type, "ue3") == []
    assert places(judge("[A]\nB=Café\n".encode(), name, type, "ue3")) == MISREAD
    assert places(judge("[A]\nB=Café\n".encode("cp1252"), name, type, "ue3")) == MISREAD
    assert judge("[A]\nB=Café\n".encode("utf-16"), name, "utf16", "ue3") == []


@pytest.mark.parametrize(
    ("content", "type", "preset", "seen"),
    [
        ("B=Café\n".encode(), "text", "ue3", '"B=CafÃ©"'),
        ("[A]\n".encode("utf-8-sig"), "text", "ue3", '"ï»¿[A]"'),
        (b"[A]\n", "utf8", "ue3", '"ï»¿[A]"'),
        ("B=°C\n".encode("cp1252"), "text", "ue3", '"B=ｰC"'),
        ("B=Café!\n".encode("cp1252"), "text", "ue5", '"B=Caf\ufffd!"'),
    ],
)
def test_shows_what_the_player_would_see(content, type, preset, seen):
    [finding] = judge(content, "a.ini", type, preset)
    assert f" will see {seen}." in finding.message


@pytest.mark.parametrize(("codec", "type"), [("utf-16", "utf16"), ("utf-16", "binary+l"), ("utf-16-be", "binary+l")])
def test_ue3_stays_within_the_bmp_whatever_p4_add_made_of_it(codec, type):
    content = (("\ufeff" if "be" in codec else "") + "名前=表\nB=𠮷\n").encode(codec)
    assert [finding[:3] for finding in judge(content, "a.jpn", type, "ue3")] == [(2, 3, "outside-bmp")]
    assert judge(content, "a.jpn", type, "ue5") == []


@pytest.mark.parametrize("preset", ["ue3", "ue5"])
@pytest.mark.parametrize(
    ("content", "rule"),
    [("[A]\r\nB=1\r\n".encode("utf-16-le"), "engine-misread"), (b"\xff\xfe[Core]\r\nA=1\n", "bad-utf16")],
)
def test_binary_does_not_hide_a_missing_or_false_bom(preset, content, rule):
    assert places(judge(content, "a.int", "binary+l", preset)) == [(rule, 1)]


def test_unrealscript():
    source = "class A;\n// é\n"
    assert places(judge(source.encode(), "A.uc", preset="ue3")) == MISREAD
    in_code_page = judge(source.encode("cp1252"), "A.uc", preset="ue3")
    assert (places(in_code_page), places(in_code_page, "warning")) == ([], MISREAD)
    assert judge(source.encode("utf-16"), "A.uc", "utf16", "ue3") == []


@pytest.mark.parametrize("type", ["utf16", "binary+l"])
def test_ue3_shaders_are_never_utf16(type):
    assert places(judge("float a;\n".encode("utf-16"), "a.usf", type, "ue3")) == [("engine-misread", 1)]


def test_config_that_the_engine_does_not_load_is_left_alone():
    assert judge("<a>é</a>\n".encode(), "a.xml", "utf8", "ue3") == []


@pytest.mark.parametrize("name", ["a.cpp", "a.Build.cs", "a.ini", "a.uproject", "a.usf", "a.po"])
def test_ue5_takes_utf8(name):
    assert judge('// 中\nf("中");\n'.encode(), name, preset="ue5") == []


def test_ue5_refuses_legacy_encodings_and_shader_boms():
    assert places(judge("// あ.\n".encode("cp932"), "a.cpp", preset="ue5")) == [("invalid-encoding", 1)]
    assert places(judge("[A]\nB=あ\n".encode("cp932"), "a.ini", preset="ue5")) == MISREAD
    assert places(judge("float a;\n".encode("utf-8-sig"), "a.hlsl", preset="ue5")) == [("unwanted-bom", 1)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "# ゲーム\n"),
        ("Lines.csv", "Key,SourceString\r\nHi,こんにちは\r\n"),
        ("a.vcxproj", "\ufeff<Project/>\r\n"),
        ("a.usf", "\ufefffloat4 F() { return 1; }\n"),
    ],
)
def test_ue5_takes_a_projects_other_text(name, text):
    assert judge(text.encode(), name, preset="ue5") == []
    assert places(judge("あ\n".encode("cp932"), name, preset="utf8"))[0][1] == 1
