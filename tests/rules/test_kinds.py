"""What follows from a file's kind: how it is known, and what is refused, passed and repaired."""

import random
import struct
import zlib

import pytest

from p4enc.model.errors import CouldNotCheck
from p4enc.policy.loading import parse_policy
from p4enc.syntax.kinds import TABLE, kind_named_by
from support.judging import Checklists, ServerTraits, checklists_for, judge, places, plan

BOM = b"\xef\xbb\xbf"
MISREAD, STRAY = "tool-misread", "stray-character"


def found(text, name, codec="utf-8", type="text", preset="utf8", entry=""):
    return [(each.severity, each.rule, each.line) for each in judge(text.encode(codec), name, type, preset, entry)]


def fixed(content, name, *request, type="text", preset="utf8"):
    return plan(content, name, type, checklists_for(preset), *request)[1]


def with_policy(text):
    return Checklists(parse_policy(text.encode(), "policy.yaml", lambda _: b""), ServerTraits())


def test_no_name_or_extension_is_in_two_rows():
    words = [word for kind in TABLE for word in (f"={kind.name}", *kind.extensions.split(), *kind.names.split())]
    assert len(words) == len(set(words))


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("Tools/Pack.PSM1", "powershell"),
        ("CMakeLists.txt", "cmake"),
        ("NotCMakeLists.txt", "text"),
        ("Makefile", "make"),
        (".p4ignore", "p4ignore"),
        ("ships_l_german.yml", "paradox"),
        ("arm_l_pose.yml", "yaml"),
        ("Door.prefab.meta", "unity-meta"),
        ("a.lua/README", ""),
    ],
)
def test_a_kind_is_known_by_name(path, kind):
    assert kind_named_by(b"//depot/" + path.encode()).name == kind


def test_a_policy_names_a_kind_and_adds_extensions_to_it():
    policy = "extends: utf8\nkinds: {lua: [script]}\npaths: [{kind: [Lua, table], rules: {non-ascii: error}}]"
    names = ["a.lua", "a.script", "a.tsv", "a.py"]
    refused = [name for name in names if judge('a = "é"\n'.encode(), name, checklists=with_policy(policy))]
    assert refused == names[:3]
    assert places(judge("a = 1\n".encode("utf-16"), "a.script", "utf16", checklists=with_policy(policy))) == [
        (MISREAD, 1)
    ]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("paths: [{kind: powershel}]", "Did you mean 'powershell'"),
        ("paths: [{kind: .csv}]", "Its kind is 'table'"),
        ("paths: [{kind: shader}]", "write language: shader"),
        ("paths: [{kind: valve-resource}]", "known by its content"),
        ("paths: [{kind: table, language: c++}]", "write two entries"),
        ("paths: [{kind: []}]", "has no value"),
        ("kinds: {lua: [x]}\nlanguages: {shader: [x]}", "given to two"),
    ],
)
def test_mistakes_with_kinds(policy, message):
    with pytest.raises(CouldNotCheck, match=message):
        with_policy(policy)


def test_a_kind_that_is_known_by_content_can_be_named_once_it_has_an_extension():
    policy = "kinds: {valve-resource: res}\npaths: [{kind: valve-resource, rules: {non-ascii: off}}]"
    assert [bool(judge("é".encode(), name, checklists=with_policy(policy))) for name in ("a.res", "a.x1")] == [0, 1]


@pytest.mark.parametrize("name", ["a.png.meta", "a.tscn", "a.tres", "a.vert", "a.gltf", "a.ma", "a.zsh", "a.vbs"])
@pytest.mark.parametrize("type", ["text", "utf8"])
def test_a_bom_that_the_reader_rejects_is_refused_and_removed(name, type):
    assert found("first\r\n", name, "utf-8-sig", type) == [("error", MISREAD, 1)]
    draft = fixed(BOM + b"first\r\n", name, type=type)
    assert (draft.content, draft.file.type) == (b"first\r\n", b"text")


@pytest.mark.parametrize("name", [".p4ignore", "p4ignore.txt", ".gitignore", "a.po", "a.toml", "a.diff", "a.pyw"])
def test_utf16_that_the_reader_rejects(name):
    assert found("Saved\r\n", name, "utf-16", "utf16") == [("error", MISREAD, 1)]


def test_utf16_is_seen_where_p4_add_has_made_it_binary():
    assert found("Saved\r\n", ".p4ignore", "utf-16", "binary") == [("error", MISREAD, 1)]
    assert found("print 1;\r\n", "a.pl", "utf-16", "utf16") == []


@pytest.mark.parametrize(
    ("name", "codec", "type", "asked"),
    [
        ("a.lua", "utf-8-sig", "text", "rules: {missing-bom: error}"),
        ("a.po", "utf-8-sig", "utf8", "engine: ue5"),
        ("a.json", "utf-8-sig", "text", "rules: {missing-bom: error}"),
        ("a.js", "utf-16", "utf16", "encoding: utf-16"),
    ],
)
def test_a_new_file_warns_of_a_form_that_only_some_readers_take(name, codec, type, asked):
    assert found("1\n", name, codec, type) == [("warning", MISREAD, 1)]
    assert found("1\n", name, codec, type, entry=asked) == []


def test_a_meta_that_an_editor_made_in_unitys_place_may_have_a_bom():
    stub = f"fileFormatVersion: 2\nguid: {'5c' * 16}\ntimeCreated: 1600000000"
    assert found(stub, "a.cs.meta", "utf-8-sig") == []
    assert found(stub + "\nMonoImporter:\n", "a.cs.meta", "utf-8-sig") == [("error", MISREAD, 1)]


def test_paradox_needs_a_bom_even_on_ascii():
    content = b'l_french:\r\n toll:0 "Toll"\r\n'
    assert places(judge(content, "roads_l_french.yml", preset="utf8")) == [(MISREAD, 1)]
    assert fixed(content, "roads_l_french.yml").content == BOM + content
    assert fixed(content, "roads_l_french.yml", preset="default").findings == 0


@pytest.mark.parametrize("preset", ["default", "utf8", "ue3", "ue5"])
@pytest.mark.parametrize("name", ["a.ma", "a.mel", "a.obj", "a.mtl", "a.eps", "a.fbx"])
def test_what_art_tools_write_passes_in_any_encoding_and_is_not_converted(name, preset):
    text = '// 書き出したファイルです\nfile "D:/素材/木の箱.png";\n'
    assert found(text, name, "cp932", preset=preset) == found(text, name, preset=preset) == []
    assert fixed(text.encode("cp932"), name, "utf-8", "cp932", preset=preset).content == text.encode("cp932")


@pytest.mark.parametrize("name", ["a.nsi", "a.iss", "a.sln", "a.ms", "a.psd1"])
def test_a_conversion_adds_the_bom_that_the_reader_needs(name):
    text = 'Name "ゲームを始める"\r\n'
    assert fixed(text.encode("cp932"), name, "utf-8", "cp932").content == BOM + text.encode()


@pytest.mark.parametrize("name", ["a.vbs", "a.reg", "a.properties"])
def test_no_conversion_to_utf8_where_the_reader_may_not_take_it(name):
    content = 'a = "La porte est fermée à clé"\r\n'.encode("cp1252")
    assert plan(content, name, "text", checklists_for("none"), "utf-8", "cp1252")[1].content == content


@pytest.mark.parametrize("name", ["ar.ts", "tiles.tsx"])
def test_xml_under_a_programs_extension(name):
    assert found('<?xml version="1.0"?>\n<a>افتح \u202a%1\u202c</a>\n', name) == []
    assert found('let a = "\u202a";\n', name) == [("error", "bidi-control", 1)]


@pytest.mark.parametrize(
    ("name", "start", "is_refused"),
    [
        ("a.m", "", False),
        ("a.mm", "#import <A.h>\n#pragma mark The player’s part\n", False),
        ("a.h", "#import <A.h>\n@interface A\n@end\n", False),
        ("a.h", "#ifdef __OBJC__\n@interface A\n@end\n#endif\n", True),
        ("a.cpp", "", True),
    ],
)
def test_msvc_never_sees_objective_c(name, start, is_refused):
    assert bool(found(start + '// 中\nchar *a = "Saving…";\n', name)) == is_refused


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("@echo off && chcp 65001", True),
        (">nul chcp 65001", True),
        ("call chcp.com 65001 > nul", True),
        ("@%SystemRoot%\\System32\\chcp 65001", True),
        ("if exist a (chcp 65001)", True),
        ("rem then & chcp 65001", False),
        ("echo run chcp 65001", False),
    ],
)
def test_where_chcp_counts(line, counts):
    assert found(f"{line}\r\necho 完了\r\n", "a.cmd") == ([] if counts else [("error", MISREAD, 2)])


def test_chcp_comes_too_late_for_its_own_line():
    assert found("chcp 65001 & echo 完了\r\n", "a.bat") == [("error", MISREAD, 1)]


@pytest.mark.parametrize(
    ("declared", "codec", "text"),
    [("windows-874", "cp874", "สวัสดี"), ("x-windows-949", "cp949", "안녕"), ("x-sjis", "cp932", "表示")],
)
def test_the_webs_names_for_code_pages(declared, codec, text):
    assert found(f'<?xml version="1.0" encoding="{declared}"?>\n<a>{text}</a>\n', "a.xml", codec) == []


def test_the_policy_says_what_a_games_undeclared_xml_is_in():
    text, entry = "<a>Открыть дверь</a>\n", "encoding: cp1251"
    assert found(text, "a.xml", "cp1251", entry=entry) == []
    assert found(text, "a.csproj", "cp1251", entry=entry) == [("error", MISREAD, 1)]


@pytest.mark.parametrize("header", ['msgstr "', 'msgstr ""\n"', 'msgstr "Language: ko\\n'])
def test_a_catalogue_holds_only_what_it_declares(header):
    text = f'msgid ""\n{header}Content-Type: text/plain; charset=ASCII\\n"\nmsgid "Go"\nmsgstr "출발"\n'
    assert places(judge(text.encode(), "a.po", preset="utf8")) == [(MISREAD, text.count("\n"))]


@pytest.mark.parametrize(
    ("coding", "codec", "text"),
    [
        ("latin-1", "utf-8-sig", "a"),
        ("utf8", "utf-8-sig", "é"),
        ("UTF_8", "utf-8-sig", "é"),
        ("utf-8-unix", "utf-8", "é"),
        ("shift_jis", "cp932", "手順①を実行します"),
        ("shift_jis", "cp932", "手順を実行します"),
        ("gb2312", "gbk", "這是繁體的設定"),
        ("euc-kr", "cp949", "똠방각하 입니다"),
        ("unicode-8", "ascii", "a"),
    ],
)
def test_python_is_the_judge_of_its_coding_line(coding, codec, text):
    def value(source):
        try:
            return compile(source, "a.py", "eval").co_consts[0]
        except SyntaxError:
            return None

    source = f'# coding: {coding}\n"{text}"\n'.encode(codec)
    assert bool(places(judge(source, "a.py", preset="utf8"))) == (value(source) is None)
    assert value(fixed(source, "a.py").content) == (None if coding == "unicode-8" else text)


@pytest.mark.parametrize("name", ["a.ps1", "a.psm1", "a.psd1"])
def test_powershell_needs_a_bom_for_its_text_and_for_a_comment_that_hides_a_line(name):
    for text in ('"Wait — done"\n', "# 終了\nStop-Job\n"):
        assert found(text, name) == [("error", MISREAD, 1)]
        assert fixed(text.encode(), name).content == BOM + text.encode()
    harmless = ["# 終了.\nStop-Job\n", "# 終了\n\nStop-Job\n", "# 終了\n# a\n", "<# 終了\nStop-Job #>\n", "# é\nls\n"]
    assert [text for text in harmless if found(text, name, entry="compiler-code-pages: 936")] == []
    assert found("# 終了\nStop-Job\n", name, entry="compiled-line-ends: crlf") == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", 'a=1#\u3000note\nb = """x \\"""\n\u3000y"""\nc = "a\\\r\n\u3000b"\n'),
        ("a.py", 'a = f"{"\u3000".join(b)}"\n'),
        ("a.lua", 'a = [[\n\u3000b]] --[[\n\xa0c ]] d = "e\\z\n  f\u3000"\n'),
        ("a.gd", 'var a = "b\n\u3000c"\n'),
        ("a.json", '{"a": "\u3000", // b:\u3000\n"c": "\\":\xa0"}\n'),
        ("a.yaml", "a: |\n  \u3000むかしむかし\nb: c\xa0d\n"),
        ("a.toml", "a = 'C:\\' # it's\u3000\nb = '''\n\u3000'''\n"),
        ("a.sh", "cat <<END\n\u3000usage\nEND\necho a\u3000b\n"),
        ("a.cs", "int\u3000a;\n\ufeffint b;\n"),
        ("a.md", "a\n\ufeff# b\n"),
        ("a.cpp", "// a\ufeff.\nint b;\x0c\n\x1a"),
        ("a.txt", "B\bBO\bO _\bu \x1b[1m \x10a\n"),
    ],
)
def test_invisible_characters_that_do_no_harm(name, text):
    assert found(text, name) == []


@pytest.mark.parametrize(
    ("name", "codec", "before", "after"),
    [
        ("a.py", "utf-8", 'a\u3000=\xa0"\u3000"\n', 'a = "\u3000"\n'),
        ("a.lua", "cp932", "\u3000a = 1 --\u3000説明\n", " a = 1 --\u3000説明\n"),
        ("a.yml", "utf-8", "a:\n\xa0\xa0b: c\xa0d\n", "a:\n  b: c\xa0d\n"),
        ("a.json", "utf-8", '{\n\xa0"a":\xa01}\n', '{\n "a": 1}\n'),
        ("a.ini", "utf-8", "[A]\n\ufeff[B]\n", "[A]\n[B]\n"),
    ],
)
def test_those_that_do_are_repaired(name, codec, before, after):
    checklists = checklists_for("utf8", f"encoding: {codec}")
    original, draft = plan(before.encode(codec), name, "text", checklists)
    assert ({rule for rule, _ in original.places("error")}, draft.content) == ({STRAY}, after.encode(codec))


@pytest.mark.parametrize("name", ["a.resx", "a.xlf", "a.yaml", "a.json"])
@pytest.mark.parametrize("control", "\x01\x0b\x0c\x1b")
@pytest.mark.parametrize("type", ["text", "binary+l"])
def test_a_control_character_stops_a_strict_parser(name, control, type):
    assert found(f'\n"a{control}"\n', name, type=type) == [("error", STRAY, 2)]


@pytest.mark.parametrize("name", ["a.ts", "a.csv", "a.md", "a.cs", "a.xyz"])
@pytest.mark.parametrize("text", ["\b준비", "a\bb", "準備\x1d", "\x10准备"])
def test_an_input_methods_control_warns_anywhere(name, text):
    assert found(f'\n"{text}"\n', name) == [("warning", STRAY, 2)]


BINARIES = {
    "compressed": b"\x89PNG\r\n\x1a\n" + zlib.compress(random.Random(1).randbytes(3000)),
    "radiance": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n" + b"\x90\x85\n\x81" * 4,
    "flat grey": b"\x80" * 2000 + b"\xc0\x70" * 30,
    "light sky": bytes(shade + x // 9 for x in range(900) for shade in (90, 120, 150)),
    "opaque bricks": b"".join(bytes([170 + x % 5, 90 + x % 7, 60, 255]) for x in range(900)),
    "dark heights": bytes(1 + x // 20 % 90 for x in range(4000)),
    "grey with two black pixels": bytes(140 + x // 100 for x in range(2000)) + b"\0\x90\x90\0",
    "dusk with a few black specks": bytes(60 + x // 50 for x in range(3000)) + b"\x01\x02\x03\x80",
    "floats": struct.pack("<40f", *[1.0, 0.0, 0.5, -1.0] * 10),
    "records": b"".join(struct.pack(">II8s", number, number * 300, b"Probe") for number in range(20)),
    "wide strings": bytes(range(32)) * 3 + b"\nName" + "Probe\n".encode("utf-16-le") * 3,
}


@pytest.mark.parametrize("preset", ["default", "utf8"])
@pytest.mark.parametrize("name", ["Probes.asset", "a.obj", "a.cpp", "a.xml", "data"])
@pytest.mark.parametrize("content", BINARIES.values(), ids=BINARIES)
def test_a_binary_file_typed_as_text_gets_one_finding_and_is_never_converted(content, name, preset):
    [finding] = judge(content, name, preset=preset)
    assert (finding.rule, finding.advice) == ("binary-as-text", "change its file type to binary")
    for request in ([], ["utf-8", "koi8-r", None, True], ["utf-16", "latin-1"]):
        draft = fixed(content, name, *request, preset=preset)
        assert (draft.content, draft.file.type, draft.findings) == (content, b"binary", 0)
        assert fixed(content, name, *request, preset="none").content == content


@pytest.mark.parametrize(
    "content",
    [
        "".join(map(chr, range(0x4E00, 0x5400))).encode("gbk", "ignore"),
        ("あいうえおかきくけこ" * 200).encode("cp932"),
        ("Добрый вечер, путник. Дорога опасна. " * 50).encode("cp1251"),
        (("█" * 70 + "\n") * 40).encode("cp437"),
        b"0,0,1," * 3000 + "épée,".encode("cp1252") * 300,
        ("là " * 2000).encode("cp1252"),
    ],
    ids=["glyphs", "kana", "one line", "map", "numbers", "one word"],
)
def test_long_or_even_lines_in_a_code_page_are_not_taken_for_a_picture(content):
    assert {finding.rule for finding in judge(content, "a.txt", preset="utf8")} == {"invalid-encoding"}


def test_pixels_that_pass_for_utf16_get_no_bom_and_no_new_type():
    clear_green = b"".join(bytes([0x84, 0x8B, 0x4D + x % 9, 0]) for x in range(900))
    draft = fixed(clear_green, "a.raw")
    assert (draft.content, draft.file.type, draft.errors) == (clear_green, b"text", 1)


@pytest.mark.parametrize("type", ["text", "binary+l"])
@pytest.mark.parametrize("start", [b"", b"class Door {\n"])
def test_a_source_that_a_crash_has_zeroed_is_not_taken_for_data(start, type):
    assert [rule for rule, _ in places(judge(start + bytes(400), "Door.cs", type))] == ["garbled-text"]


def test_a_zeroed_utf16_file_is_not_blamed_on_its_bom():
    assert places(judge(bytes(400), "Door.int", "utf16")) == [("garbled-text", 1)]
    assert places(judge(bytes(400), "Door.int", "utf16", entry="rules: {garbled-text: off}")) == [("bad-utf16", 1)]


@pytest.mark.parametrize("name", ["a.py", "a.gd", "a.toml", "a.csproj", "a.rs", "a.tscn", "a.prefab"])
def test_a_folders_code_page_does_not_bind_a_tool_that_reads_only_utf8(name):
    assert found('"Открыть дверь"\n', name, entry="encoding: cp1251") == []


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", ["a.json", "a.xml", "a.lua", "a.txt", "a.dlg"])
def test_it_binds_data_and_tools_that_pass_bytes_on(name, codec):
    assert ("error", "invalid-encoding", 1) in found('"Открыть дверь"\n', name, codec, entry="encoding: cp1251")


@pytest.mark.parametrize(
    ("name", "codec", "type", "advice"),
    [
        ("a.bat", "utf-16", "utf16", "without a BOM, and add the line chcp 65001 near the top, and change its"),
        ("a.bat", "utf-16", "text", "add the line chcp 65001"),
        ("a.bat", "utf-8-sig", "text", "add the line chcp 65001"),
        ("a.bat", "cp932", "text", "add the line chcp 65001"),
        ("a.vbs", "utf-8", "text", "as UTF-16, and change its file type to utf16"),
        ("a.vbs", "utf-8-sig", "text", "as UTF-16, and change its file type to utf16"),
        ("a.vbs", "cp932", "text", "as UTF-16, and change its file type to utf16"),
        ("a.ps1", "cp932", "text", "as UTF-8 with a BOM"),
        ("a.csv", "cp932", "text", "as UTF-8 with a BOM"),
        ("a.dlg", "cp932", "text", "as UTF-8 without a BOM"),
    ],
)
def test_advice_names_a_form_that_the_reader_takes(name, codec, type, advice):
    assert advice in judge('echo "作業が完了しました"\r\n'.encode(codec), name, type, "utf8")[0].advice


def test_a_script_that_takes_neither_kind_of_utf8_is_converted_to_utf16():
    text = 'MsgBox "完了"\r\n'
    assert fixed(text.encode("utf-8-sig"), "a.vbs", "utf-16").content == text.encode("utf-16")


@pytest.mark.parametrize(
    ("code", "is_refused"),
    [
        ("__asm {\n  mov eax, 1\n  push eax ; 引数を積む、二回。\n}", False),
        ("_asm\n{\n  ;\u3000準備。\n}", False),
        ("__asm int 3 ; 止める。", False),
        ("__asm { int 3 }\nf(); 止める。", True),
        ("__asm { int 3 } f(); 止める。", True),
        ("__asm {\n  int\u30003 ; stop\n}", True),
        ('__asm volatile("nop"); 止める。', True),
        ("if (use_asm x); 止める。", True),
        ("// __asm {\nf(); 止める。", True),
    ],
)
def test_a_semicolon_starts_a_comment_only_in_assembly(code, is_refused):
    entry = "encoding: cp932, compiler-code-pages: 932"
    assert bool(found(code + "\n", "a.cpp", "cp932", preset="cjk-source", entry=entry)) == is_refused


def test_a_mark_in_the_code_of_a_large_source_is_still_an_error():
    assert found("int a;\n" * 200_000 + "\ufeffint b;\n", "a.cpp") == [("error", STRAY, 200_001)]
