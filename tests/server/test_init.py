"""`init` on a real server. What counts is the settings that its policy gives to each file."""

import os
import re
import shlex
from pathlib import Path

import pytest

from p4enc.model.file import File, path_text
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import load_policy, read_local_file
from p4enc.reading.traits import ServerTraits
from support.p4d import BOT, REQUEST, Workspace
from support.relay import Relay
from support.terminal import on_a_terminal

TEXTS = {
    "cp932": "扉が開いているかどうかを調べる",
    "gbk": "检查门是否已经打开",
    "cp949": "문이 열려 있는지 확인한다",
    "cp1251": "Проверяет, открыта ли дверь",
    "utf-8": "扉を閉める",
}


def files_in(folder, codec, count=4, extension="cpp", stem=None):
    stem = stem or re.sub(r"\W", "", folder + codec)
    return {f"{folder}/{stem}{n}.{extension}": f"// {TEXTS[codec]} {n}\n".encode(codec) for n in range(count)}


@pytest.fixture
def init(p4enc):
    def run(ws, path="//depot/..."):
        result = p4enc("init", *ws.flags, path)
        assert result.status == 0 and result.out.isascii(), result
        return result.out

    return run


def settings(text, path):
    Path("made.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    checklists = Checklists(load_policy("made.yaml", read_local_file), ServerTraits())
    return checklists.of(File(os.fsencode(path), b"text")).traits.settings


@pytest.mark.parametrize("kind", [{}, {"unicode": True}, {"ignore_case": True}])
def test_each_folder_and_kind_of_file_gets_its_encoding(start_server, p4enc, kind):
    ws = Workspace(start_server(**kind))
    files = {**files_in("A/Src", "cp932", 12), **files_in("A/Src", "utf-8", extension="md")}
    files |= {**files_in("A/Src/Port", "gbk"), **files_in("B", "cp949"), **files_in("C", "utf-8")}
    ws.commit({**files, **files_in("D", "cp1251"), "Plain/a.cpp": b"f();\n"})
    before = ws.run("counter", "change"), ws.run("clients")
    run = p4enc("init", *ws.flags, "//depot/...", "--output", "p4enc.yaml")
    assert (run.status, run.out, ws.run("counter", "change"), len(ws.run("clients"))) == (0, "", before[0], 1)
    text = Path("p4enc.yaml").read_bytes()
    places = ["A/new.h", "A/Src/new.md", "A/Src/Port/new.h", "B/new.h", "C/new.h", "D/new.h", "Plain/new.h"]
    found = [settings(text, f"//depot/{place}") for place in places]
    assert [each.encoding for each in found] == ["cp932", "utf-8", "gbk", "cp949", "utf-8", "cp1251", None]
    assert [each.is_on("non-ascii") for each in found] == [False] * 6 + [True]
    assert {each.inherited for each in found} == {"warning"}
    assert {(sample in run.err, sample.encode() in text) for sample in TEXTS.values()} == {(True, False)}
    audit = p4enc(*shlex.split(re.search("run: p4enc (.*)", run.err)[1]))
    assert (audit.status, "no findings" in audit.out) == (0, True)


def test_a_folder_whose_data_all_has_a_bom_is_noticed(ws, init):
    for number in range(10):
        ws.add(f"Game/Text/{number}.json", b"\xef\xbb\xbf{}\n")
        ws.add(f"Game/Src/{number}.cs", b"\xef\xbb\xbfclass A {}\n")
        ws.add(f"Game/Maps/{number}.lvl", b"\xef\xbb\xbf1\n" if number else b"1\n")
    ws.commit()
    text, places = init(ws), ["Text/new.json", "new.json", "Src/new.cs", "Maps/new.lvl"]
    assert [place for place in places if settings(text, f"//depot/Game/{place}").is_on("missing-bom")] == places[:1]


def test_what_art_tools_write_does_not_decide_the_encoding(ws, init):
    ws.commit({**files_in("Game", "utf-8"), **files_in("Game", "cp932", 20, extension="ma")})
    assert settings(init(ws), "//depot/Game/new.txt").encoding == "utf-8"


def test_a_kind_whose_tool_needs_another_encoding_than_its_folder_has_gets_an_entry(ws, init):
    files = {**files_in("A", "utf-8", 12), **files_in("A", "gbk", 1, "bat"), **files_in("A", "gbk", 1, "cs")}
    ws.commit({**files, **files_in("B", "cp932", 12), **files_in("B", "utf-8", 1, "md")})
    text = init(ws)
    assert [settings(text, f"//depot/A/a.{end}").is_on("invalid-encoding") for end in ("bat", "cs")] == [False, True]
    assert [settings(text, f"//depot/B/a.{end}").rules["invalid-encoding"] for end in ("md", "h")] == [
        "warning",
        "error",
    ]


FLAGGED = b"<AdditionalOptions>/utf-8 %(AdditionalOptions)</AdditionalOptions>\n"


@pytest.mark.parametrize(
    ("files", "is_utf8"),
    [
        ({"A/CMakeLists.txt": b'add_compile_options("/utf-8")\n'}, True),
        ({"A/CMakeLists.txt": b"# add_compile_options(/utf-8)\n"}, False),
        ({"A/Tool/CMakeLists.txt": b"add_compile_options(/utf-8)\n", "A/Tool/a.c": b"f();\n"}, False),
        ({"A/cmake/Flags.cmake": b"set(FLAGS $<$<C_COMPILER_ID:MSVC>:/utf-8>)\n", "A/cmake/probe.c": b"f();\n"}, True),
        ({"A/CMakeLists.txt": b"add_compile_options(/utf-8)\n", "A/Old.vcxproj": b"<a/>\n"}, True),
        ({"A/meson.build": b"add_project_arguments(['/utf-8'], language: 'cpp')\n"}, True),
        ({"A/Build/premake5.lua": b'buildoptions { "/utf-8" }\n'}, True),
        ({"A/premake5.lua": b'-- buildoptions { "/utf-8" }\n'}, False),
        ({"A/xmake.lua": b'set_encodings("utf-8")\n'}, True),
        ({"A/A.Target.cs": b'AdditionalCompilerArguments = "/source-charset:.65001";\n'}, True),
        ({"A/A.Build.cs": b'Arguments = "/execution-charset:utf-8";\n'}, False),
        ({"A/Directory.Build.props": FLAGGED}, True),
        ({"A/Directory.Build.props": b"<!--\n" + FLAGGED + b"-->"}, False),
        ({"A/Build/Game.vcxproj": FLAGGED}, True),
        ({"A/Tool.vcxproj": FLAGGED, "A/Game.vcxproj": b'<?xml version="1.0" encoding="utf-8"?>\n'}, False),
    ],
)
def test_the_build_files_may_show_that_msvc_reads_utf8(ws, init, files, is_utf8):
    ws.commit({**files_in("A", "utf-8"), **files})
    text = init(ws)
    assert (settings(text, "//depot/A/a.h").compiler_code_pages == (65001,)) == is_utf8
    assert not is_utf8 or f"{next(iter(files)).rpartition('/')[2]} gives MSVC" in text


def test_a_source_charset_counts_where_the_files_agree(ws, init):
    flag = b"add_compile_options(/source-charset:%s)\n"
    builds = {"A/CMakeLists.txt": flag % b".932", "B/CMakeLists.txt": flag % b"utf-8"}
    ws.commit({**files_in("A", "cp932"), **files_in("B", "cp932"), **builds})
    text = init(ws)
    assert [len(settings(text, f"//depot/{title}/a.h").compiler_code_pages) for title in "AB"] == [1, 5]


def test_the_compilers_code_page_is_offered_but_not_assumed(ws, init):
    ws.commit({**files_in("A", "cp932"), **files_in("B", "utf-8"), **files_in("C", "gbk", extension="txt")})
    text = init(ws)

    def pages(text):
        return [set(settings(text, f"//depot/{title}/a.h").compiler_code_pages) for title in "ABC"]

    every = {1252, 932, 936, 949, 950}
    assert pages(text) == [every] * 3
    assert pages(re.sub("(?m)^#(?=  )", "", text)) == [{932}, {65001}, every]


def test_each_title_gets_its_engines_preset(ws, init):
    names = ["Five/Engine/Config/Base.ini", "Five/Game/Game.uproject", "Three/Development/Src/Core/Object.uc"]
    names += ["Group/Quest/game.ini", "Group/Quest/src/Main.sc", "Group/Scala/build.sc", "Art/Tree.uasset"]
    legacy = {**files_in("Five/Game/Config", "cp932", extension="ini"), **files_in("Three/Development", "cp949")}
    ws.commit({**dict.fromkeys(names, b"a\n"), **legacy})
    text = init(ws)
    engines = [settings(text, f"//depot/{name}").engine for name in names]
    assert engines == ["ue5", "ue5", "ue3", "none", "none", "none", "ue5"]
    assert [settings(text, f"//depot/{name}").is_on("undrawable-text") for name in names[4:6]] == [True, False]
    assert settings(text, "//depot/Five/Game/Config/a.ini").encoding == "utf-8"
    assert "p4enc fix --open --from cp932 //depot/Five/..." in text
    assert [settings(text, f"//depot/Three/a.{kind}").encoding for kind in ("cpp", "ini")] == ["cp949", None]
    assert settings(init(ws, "//depot/Five/Game/..."), "//depot/Five/Game/a.ini").engine == "ue5"


def test_third_party_folders_are_skipped_at_any_depth(ws, init):
    foreign = {**files_in("G/ThirdParty/z", "gbk", 9), **files_in("G/a/b/3rd_party", "gbk", 9)}
    ws.commit({**files_in("G/Src", "cp932"), **foreign, "G/Vendor/Shop.cpp": b"f();\n"})
    text = init(ws, "//depot/G/...")
    places = ["ThirdParty/a.h", "New/ThirdParty/a.h", "a/b/3rd_party/a.h", "Vendor/a.h", "Src/ThirdPartyCamera/a.h"]
    assert [settings(text, f"//depot/G/{place}").skip for place in places] == [True, True, True, False, False]
    assert "gbk" not in text
    assert settings(re.sub("(?m)^#(?=  )", "", text), "//depot/G/Vendor/a.h").skip


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (files_in("G", "cp932", 1), "too little text"),
        ({**files_in("G", "cp932", 5), **files_in("G", "gbk")}, "disagree"),
    ],
)
def test_weak_evidence_leaves_the_entry_commented_out(ws, init, files, words):
    ws.commit(files)
    text = init(ws)
    assert (settings(text, "//depot/G/a.h").encoding, words in text) == (None, True)
    assert settings(re.sub("(?m)^#(?=  )", "", text), "//depot/G/a.h").encoding == "cp932"


def test_streams_with_one_layout_share_their_entries(ws, init):
    ws.stream("main")
    ws.commit({**files_in("Src", "cp932", 9), **files_in("Tools", "gbk")})
    alone = init(ws, "//st/...")
    for name in ("dev", "rel1", "rel2"):
        ws.stream(name, "development", "//st/main")
        ws.run("populate", "-S", f"//st/{name}", "-r")
    text = init(ws, "//st/...")
    assert text.count("\n") == alone.count("\n")
    assert [settings(text, f"//st/later/{place}/a.h").encoding for place in ("Src", "Tools")] == ["cp932", "gbk"]


def test_a_branchs_copies_are_read_once_unless_that_fails(ws, p4enc):
    ws.commit(files_in("a", "cp932"))
    ws.run("populate", "//depot/a/...", "//depot/b/...")
    with Relay(ws.server.port) as relay:
        text = p4enc("init", "--port", relay.port, "--user", "admin", "//depot/...").out
        assert not [name for name in relay.printed() if name.startswith(b"//depot/b/")]
    ws.protect("=read user bob * -//depot/a/...")
    for each in (text, p4enc("init", "--port", ws.server.port, "--user", "bob", "//depot/...").out):
        assert settings(each, "//depot/b/a.h").encoding == "cp932"


def test_translations_are_not_taken_for_branches(ws, init):
    ws.commit({name: text for codec in TEXTS for name, text in files_in(f"G/{codec}", codec, stem="menu").items()})
    text = init(ws)
    assert [settings(text, f"//depot/G/{codec}/a.txt").encoding for codec in TEXTS] == list(TEXTS)


@pytest.mark.parametrize(
    "folder",
    ["日本語", "a: b, [c] %d@e", "it's & -", path_text("ゲーム".encode("cp932")), path_text(b"a\x81\x8f\xff")],
)
def test_awkward_names_and_text_survive_any_redirection(ws, init, folder):
    content = "// 扉を閉める\u2028skip: true\x85\x1b[2J\x0b\ufffe\"'\n".encode()
    ws.commit({f"{folder}/{number}.txt": content for number in range(4)})
    text = init(ws)
    path = "//depot/" + folder.replace("%", "%25").replace("@", "%40") + "/a.txt"
    # As cmd.exe saves it, and as Windows PowerShell does.
    for saved in (text.replace("\n", "\r\n").encode(), text.encode().decode("cp932").encode("utf-16")):
        assert (settings(saved, path).encoding, settings(saved, path).skip) == ("utf-8", False)


def test_text_in_a_comment_stays_there_in_a_file_too(ws, p4enc):
    ws.commit({f"G/{n}.txt": "扉を閉める\u2028bypass: x\x85\ufffe\x1b\n".encode() for n in range(4)})
    p4enc("init", *ws.flags, "//depot/...", "-o", "p4enc.yaml")
    assert settings(Path("p4enc.yaml").read_bytes(), "//depot/G/a.txt").encoding == "utf-8"


def test_it_overwrites_nothing_and_prints_no_policy_after_a_failure(ws, p4enc):
    ws.commit({"a.txt": b"a\n"})
    Path("mine.yaml").write_text("mine")
    for arguments in (
        ["//depot/...", "-o", "mine.yaml"],
        ["//depot/...", "-o", "no/a.yaml"],
        ["//depot/no/..."],
        ["."],
    ):
        run = p4enc("init", *ws.flags, *arguments)
        assert (run.status, run.out, Path("mine.yaml").read_text()) == (2, "", "mine")


def test_files_that_cannot_be_read_are_said_so(ws, p4enc):
    ws.commit(files_in("G", "cp932"))
    ws.protect("=read user bob * -//depot/G/...")
    run = p4enc("init", "--port", ws.server.port, "--user", "bob", "//depot/...")
    assert (run.status, "# The survey is incomplete: 4 files" in run.out) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_samples_as_text(ws):
    ws.commit(files_in("G", "cp932"))
    assert TEXTS["cp932"] in on_a_terminal("init", *ws.flags, "//...")


GAME = {**files_in("Src", "cp932", 9), **files_in("Tools", "gbk"), "ThirdParty/a.cpp": b"\x81 \n"}


def cut_with_the_gate_on(ws, text, *arguments):
    Path("gate.yaml").write_text(text)
    ws.server.create_user(BOT)
    ws.set_trigger(f"--config {Path('gate.yaml').resolve()} {REQUEST}")
    outcome = ws.attempt("populate", *arguments)
    assert outcome.accepted, outcome.output + text


@pytest.mark.parametrize("path", ["//...", "//st/...", "//st/Alpha/..."])
def test_a_release_can_be_cut_from_the_only_stream(ws, init, path):
    ws.stream("Alpha")
    ws.commit(GAME)
    text = init(ws, path)
    ws.stream("rel-1.0", "release", "//st/Alpha")
    cut_with_the_gate_on(ws, text, "-r", "-S", "//st/rel-1.0")
    assert [settings(text, f"//st/rel-1.0/{place}/a.h").encoding for place in ("Src", "Tools")] == ["cp932", "gbk"]


def test_each_mainline_keeps_its_own_settings(ws, init):
    for name, files in (("main", GAME), ("Web_main", files_in("Tools", "utf-8")), ("art", {"Tools/a.txt": b"a\n"})):
        ws.stream(name)
        ws.commit(files)
    ws.stream("thin", "development", "//st/main")
    ws.commit({"new.txt": b"a\n"})
    text, streams = init(ws, "//st/..."), ["rel", "thin", "Web_rel", "art"]
    assert [settings(text, f"//st/{name}/Tools/a.h").encoding for name in streams] == ["gbk", "gbk", "utf-8", None]
    assert [settings(text, f"//st/{name}/a.h").encoding for name in streams] == ["cp932", "cp932", "utf-8", None]
    alone = init(ws, "//st/main/...")
    assert [settings(alone, f"//st/{name}/a.h").encoding for name in streams] == [None, "cp932", None, None]
    assert "new branch is not covered" in alone


@pytest.mark.parametrize(
    ("main", "path", "later"),
    [
        ("Game/main", "//depot/...", "Game/releases/1.0"),
        ("Game/Trunk", "//depot/Game/Trunk/...", "Game/rel1"),
        ("main", "//...", "branches/ps5"),
        ("Game_main", "//depot/...", "Game_1.0"),
    ],
)
def test_a_classic_branch_can_be_cut(ws, init, main, path, later):
    ws.commit({f"{main}/{name}": content for name, content in {**GAME, **files_in("Src/Tools", "cp932")}.items()})
    ws.commit(files_in("Web", "utf-8") | files_in("Web/Tools", "utf-8") | {"Plain/Tools/a.txt": b"a\n"})
    text = init(ws, path)
    cut_with_the_gate_on(ws, text, f"//depot/{main}/...", f"//depot/{later}/...")
    places = [f"{later}/Src", f"{later}/Tools", f"{later}/Src/Tools", f"{main}/Src/Tools", "Plain/Tools"]
    assert [settings(text, f"//depot/{place}/a.h").encoding for place in places] == ["cp932", "gbk"] + ["cp932"] * 2 + [
        None
    ]
    assert settings(text, "//depot/Web/Tools/a.h").encoding == (None if "Trunk" in path else "utf-8")


def test_a_folder_of_releases_takes_one_more(ws, init):
    files = {**GAME, "Game.uproject": b"{}\n"}
    ws.commit({f"Game/{branch}/{name}": files[name] for branch in ("main", "rel/1.0") for name in files})
    text = init(ws)
    assert (settings(text, "//depot/Game/rel/1.1/a.h").engine, "1.0" in text) == ("ue5", False)


def test_a_folder_whose_data_is_all_utf16_is_noticed(ws, init):
    for number in range(10):
        ws.add(f"Game/Text/{number}.txt", "a b c\n".encode("utf-16"), "utf16")
    ws.commit({"Game/readme.txt": b"a\n"})
    text = init(ws)
    assert [settings(text, f"//depot/Game/{name}").encoding for name in ("Text/a.txt", "a.txt")] == ["utf-16", None]
    assert "are UTF-16" in text


@pytest.mark.parametrize(
    ("line", "codec", "pages"),
    [
        ('f("a", L"{}");', "cp932", {932}),
        ('f(TEXT("{}"));', "utf-8", {65001}),
        ('f("{}");', "cp932", {932, 1252}),
        ('f("{}");', "utf-8", {1252, 932, 936, 949, 950}),
        ('f(L"a"); // L"{}"', "cp932", {1252, 932, 936, 949, 950}),
    ],
)
def test_literals_show_which_compilers_can_be_in_use(ws, init, line, codec, pages):
    ws.commit({f"A/{number}.cpp": f"{line.format(TEXTS['cp932'])}\n".encode(codec) for number in range(3)})
    assert set(settings(init(ws), "//depot/A/a.h").compiler_code_pages) == pages


def test_line_ends_are_crlf_only_if_every_windows_workspace_gets_them(ws, init):
    ws.commit(files_in("A", "utf-8"))
    found = [settings(init(ws), "//depot/A/a.h").compiled_line_ends]
    for ends in ("local", "share"):
        ws.save("client", f"Client: {ends}\nRoot: C:\\Game\nLineEnd: {ends}\nView:\n\t//depot/... //{ends}/...\n")
        found.append(settings(init(ws), "//depot/A/a.h").compiled_line_ends)
    assert found[:2] == ["lf", "lf" if os.name == "nt" else "crlf"] and found[2] == "lf"  # `ws` itself gets LF.


def test_a_code_page_binds_only_the_data_that_shows_it(ws, init):
    ws.commit({**files_in("A", "cp932"), **files_in("B", "cp932"), **files_in("B", "cp932", 1, "csv")})
    text = init(ws)
    assert [settings(text, f"//depot/{title}/a.ini").rules["invalid-encoding"] for title in "AB"] == [
        "warning",
        "error",
    ]
    assert settings(text, "//depot/B/a.yml").rules["invalid-encoding"] == "warning"


def test_a_folder_of_licensed_libraries_is_skipped(ws, init):
    ws.commit(dict.fromkeys(["G/deps/a/LICENSE", "G/deps/b/COPYING.txt", "G/deps/c/c.h", "G/libs/ours/a.h"], b"a\n"))
    assert [settings(init(ws), f"//depot/G/{name}/new/a.h").skip for name in ("deps", "libs")] == [True, False]


def test_tables_with_a_bom_are_utf8_though_the_sources_are_in_a_code_page(ws, init, p4enc):
    ws.commit(files_in("A/Src", "cp949", 9, "cs") | {f"A/Loc/{n}.csv": "1,扉\n".encode("utf-8-sig") for n in range(3)})
    text = init(ws)
    assert [settings(text, f"//depot/A/{name}").encoding for name in ("Src/a.cs", "Loc/a.csv")] == ["cp949", "utf-8"]
    assert p4enc("audit", "--config", "made.yaml", *ws.flags, "//depot/...").out.endswith("no findings.\n")
