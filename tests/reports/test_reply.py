"""One cause is one short finding, with one command and a way that needs no p4enc."""

import re
from pathlib import Path

import pytest

from p4enc.engine.filters import SHOWN_PER_RULE, DisplayLimit
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.source import Whereabouts
from p4enc.repair.remedies import with_remedies
from p4enc.report.escaping import without_rows_of_escapes
from p4enc.report.reply import MAX_BYTES, compose_reply
from p4enc.rules import RULE_NAMES
from support.judging import checklists_for
from support.memory_depot import MemoryDepot

SJIS = "encoding: cp932, compiler-code-pages: [932, 1252]"
ROWS = "{0},勇者の剣,용사의 검\n{0},魔法の盾,\n"
SENTENCE = "セーブデータが壊れています。新しく始めますか？"


def case(rule, name, line, saved_as="utf-8", preset="utf8", entry="", type="text", was=None):
    """`line` is repeated, with its number for {}. `was` is the line before the edit, in UTF-8."""
    return pytest.param(rule, name, line, saved_as, preset, entry, type, was, id=f"{rule} {name}")


def raised(rule):
    return f"rules: {{{rule}: error}}"


CASES = [
    case("backslash-trail", "a.h", "// {} 可能\nf();\n", "cp932", entry=SJIS),
    case("backslash-trail", "a.lua", 'say("{}表")\n', "cp932", entry=SJIS),
    case("bad-utf16", "a.int", "Name{}=The sword of the hero\n", type="binary+l", saved_as="false BOM"),
    case("bidi-control", "a.cs", "// {} \u202e\n"),
    case("binary-as-text", "a.dat", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1{}\0\2\3\4", "latin-1"),
    case("changed-encoding", "a.cfg", "A{}=é\n", "utf-8-sig", entry=raised("changed-encoding"), was="A{}=é\n"),
    case("engine-misread", "a.int", "A{}=" + SENTENCE + "\n", preset="ue3"),
    case("engine-misread", "a.ini", "A{}=" + SENTENCE + "\n", "cp932", "ue5"),
    case("garbled-literal", "wide.cpp", 'f(L"{} Café crème");\n'),
    case("garbled-literal", "sjis.cpp", 'f(L"{}設定を保存します");\n', "cp932", entry=SJIS),
    case("garbled-text", "a.txt", "{} " + "Привет, дорогой герой".encode().decode("cp1251") + "\n"),
    case("garbled-text", "lost.txt", "A{}=Caf\ufffd cr\ufffdme\n"),
    case("invalid-encoding", "a.csv", "{}," + SENTENCE + "\n", "cp932"),
    case("invalid-encoding", "a.cpp", "// {} 設定を読み込む機能\nf();\n", "cp932"),
    case("tool-misread", "a.xml", "<a{}>" + SENTENCE + "</a>\n", "cp932"),
    case("invalid-encoding", "a.txt", "{} " + SENTENCE + "\n", entry=SJIS),
    case(
        "lost-text",
        "a.csv",
        ROWS,
        "cp932",
        was=ROWS,
    ),
    case("lost-text", "a.ini", "A{}=" + SENTENCE + "\n", "cp1252", was="A{}=" + SENTENCE + "\n"),
    case("missing-bom", "a.cs", "// {} é\n", entry=raised("missing-bom")),
    case("swallowed-newline", "ascii.cpp", "// {} 終了\nf();\n", preset="default"),
    case("non-ascii", "a.ini", "A{}=" + SENTENCE + "\n", preset="default"),
    case("non-ascii-name", "é.txt", "{}\n", entry=raised("non-ascii-name")),
    case("outside-bmp", "a.txt", "{} \U0001f600\n", entry=raised("outside-bmp")),
    case("outside-code-page", "a.cpp", "// {} 終了.\n", entry=raised("outside-code-page")),
    case("stored-crlf", "a.txt", "{}\r\n", entry=raised("stored-crlf")),
    case("stray-character", "a.cpp", "int\u3000a{};\n", "utf-8-sig"),
    case("swallowed-byte", "a.cpp", 'const char* s{} = "' + SENTENCE + '";\n'),
    case("swallowed-byte", "macro.cpp", 'LOG("{}' + SENTENCE + '");\n'),
    case("swallowed-byte", "long.cpp", 'LOG("{}' + "壊れています。\\n" * 12 + '");\n'),
    case("swallowed-newline", "a.cpp", "// {} 終了\nSaveGame();\n"),
    case("tool-misread", "a.sh", "echo {}\n", "utf-8-sig"),
    case("tool-misread", "a.bat", "echo {} " + SENTENCE + "\n"),
    case("tool-misread", "bom.bat", "echo {} " + SENTENCE + "\n", "utf-8-sig"),
    case("invalid-encoding", "a.lua", "-- {} " + SENTENCE + "\n", "utf-8-sig", entry=SJIS),
    case("undrawable-text", "a.sc", '(Print "{} \U0001f600")\n', preset="sci11"),
    case("unlocked-binary", "a.ini", "A={}\n", entry=raised("unlocked-binary"), type="binary"),
    case("unwanted-bom", "a.csv", "{},a\n", "utf-8-sig", entry=raised("unwanted-bom")),
    case("utf16-source", "a.h", "int a{};\n", "utf-16", entry=raised("utf16-source"), type="binary+l"),
    case("wrong-type", "a.ini", "A{}=表\n", "utf-16"),
]


def reply_to(depot, checklists, encoding="ascii"):
    results = []
    tally = Tally(results.append)
    check_source(depot, checklists, tally, DisplayLimit(SHOWN_PER_RULE, 50), Options(remedies=with_remedies))
    assert tally.unchecked == []
    return compose_reply("1234", tally, results, "build-team@example.com", tally.verdict, False, encoding, depot.opened)


def depot_with(**files):
    depot = MemoryDepot()
    for name, content in files.items():
        depot.add(name.replace("_", "."), content)
    return depot


def test_every_rule_has_a_case():
    assert {each.values[0] for each in CASES} == set(RULE_NAMES)


@pytest.mark.parametrize(("rule", "name", "line", "saved_as", "preset", "entry", "type", "was"), CASES)
@pytest.mark.parametrize(("files", "rows"), [(1, 1), (1, 40), (3, 2), (30, 2)])
def test_a_refusal_for_one_cause_is_short(rule, name, line, saved_as, preset, entry, type, was, files, rows):
    text, depot = "".join(map(line.format, range(rows))), MemoryDepot()
    content = b"\xff\xfe" + text.encode() * 2 if saved_as == "false BOM" else text.encode(saved_as, "replace")
    for number in range(files):
        if was:
            old = depot.revision(f"{number}/{name}", "".join(map(was.format, range(rows))).encode())
            depot.open(f"{number}/{name}", content, old)
        else:
            depot.add(f"{number}/{name}", content, type)
    for encoding in ("ascii", "utf-8"):
        reply = reply_to(depot, checklists_for(preset, entry, is_unicode=False), encoding)
        assert re.findall(r"(?m)^//depot/.*:\d+:\d+: (\w+ [\w-]+): ", reply) == [f"error {rule}"], reply
        assert len(reply.split()) < 100, reply
        assert reply.count("run: ") <= 1, reply
        assert not re.search(r"(\\[xu]\w+){7}", reply), reply
        by_hand = re.findall(r"(?m)^  (?:fix|or): (.*)", reply)[-1]
        assert "p4enc" not in by_hand and "run:" not in by_hand
        assert "save the file" not in by_hand or re.search(r"\((Excel|Notepad|Visual Studio|VS Code): ", by_hand)
        assert "file type" not in by_hand or "(P4V: Change Filetype)" in by_hand
        assert files == 1 or re.search(rf"(at least .*\d|\b{files}) files\)", reply), reply


@pytest.mark.parametrize(
    ("name", "entry", "words"),
    [
        ("a_csv", "", '"CSV UTF-8" (Excel: Save As)'),
        ("a_csv", raised("unwanted-bom"), '"UTF-8" (Notepad'),  # Excel would add one.
        ("a_tsv", "", '"UTF-8 with BOM" (Notepad'),
        ("a_cpp", "", '"UTF-8 with signature" (Visual Studio: Save As, Save with Encoding)'),
        ("a_cpp", "compiler-code-pages: 65001", '"UTF-8 without signature" (Visual Studio'),
    ],
)
def test_a_file_in_shift_jis_is_named_so_and_saved_with_its_own_tool(name, entry, words):
    reply = reply_to(depot_with(**{name: f"// {SENTENCE}\n".encode("cp932") * 496}), checklists_for("utf8", entry))
    assert "This file is Shift-JIS" in reply and "(496 lines: 1-10, ...)" in reply
    assert f"  or: save the file as {words}" in reply


def test_a_file_that_is_partly_utf8_is_not_simply_saved_again():
    content = f"{SENTENCE}\n".encode() + f"{SENTENCE}\n".encode("cp932") * 2
    reply = reply_to(depot_with(a_txt=content), checklists_for("utf8"))
    assert "Some text is Shift-JIS" in reply and "(2 lines: 2, 3)" in reply and "type that text again" in reply


def test_lost_text_is_copied_only_from_a_revision_that_has_it():
    depot, old = MemoryDepot(), "A=용사의 검\nB=마법의 방패\nC=회복 약초\n"
    new = f"{old}New=전설의 갑옷\n".encode("cp932", "replace")
    depot.open("a.ini", new, depot.revision("a.ini", old.encode()))
    steps = [finding.advice.partition(".")[0] for finding in depot.check(checklists_for("utf8"))[1]]
    assert steps == ["copy the text from revision #1"] * 3 + ["type the text again"]
    reply = reply_to(depot, checklists_for("utf8"))
    assert "has no Korean. (4 lines: 1-4)" in reply
    assert 'revert the file (P4V: Revert), and make your edit again. Then save the file as "UTF-8" (Notepad' in reply


def test_several_causes_share_one_command():
    depot = depot_with(a_cpp="// 終了\nf();\n".encode(), b_sh="\ufeffa\n".encode(), c_cs="// \u202e\n".encode())
    reply = reply_to(depot, checklists_for("utf8"))
    assert re.findall("fix: (.*)", reply) == [
        "use Repair (p4enc) in P4V, or run: p4enc fix --write -c 1234",
        "the same command",
        "delete it",
    ]


def test_a_conversion_names_its_files_since_it_would_convert_any_other():
    depot = depot_with(a_ini="A=日本\n".encode(), b_ini="A=日本\n".encode(), sound_ini=b"A=1\n")
    assert "--write -c 1234 --to utf-16 //depot/a.ini //depot/b.ini\n" in reply_to(depot, checklists_for())


def test_a_command_that_leaves_something_says_so():
    reply = reply_to(depot_with(a_cpp="// it’s\n// Müller\n".encode()), checklists_for(has_utf8_type=False))
    assert "fix: for some of it, " in reply


def test_old_findings_take_one_line_and_hide_no_new_warning():
    depot, old = MemoryDepot(), b"caf\xe9 %d\n"
    for number in range(60):
        content = b"".join(old % row for row in range(20))
        depot.open(f"{number}.txt", content + b"new\n", depot.revision(f"{number}.txt", content))
    depot.add("a.ini", b"A=1\n", "binary")
    reply = reply_to(depot, checklists_for("utf8", "inherited: warning"))
    [line] = [line for line in reply.splitlines() if "old" in line or ".txt" in line]
    assert line.endswith(": warning invalid-encoding: Inherited, so not refused: 1,200 old findings in 60 files.")
    assert "warning unlocked-binary: " in reply


def test_a_populate_is_one_finding_whatever_it_has():
    depot = depot_with(**{f"{number}_cpp": '\ufeff// 終了\nf(L"終了");\n'.encode() for number in range(12)})
    depot.whereabouts = Whereabouts.POPULATED
    reply = reply_to(depot, checklists_for())
    assert (reply.count(": error "), "in 12 files)" in reply, len(reply.split()) < 100) == (1, True, True)
    assert "BOM" not in reply.partition("fix:")[2] and "run:" not in reply


def test_only_a_unicode_server_is_sent_real_characters_and_never_in_a_command():
    depot = depot_with(表_ini=f"A={SENTENCE}\n".encode("cp932"), a_cpp='f(L"終了しますか");\n'.encode())
    plain, real = (reply_to(depot, checklists_for("utf8"), encoding) for encoding in ("ascii", "utf-8"))
    assert plain.isascii() and '"<Japanese text>"' in plain, plain
    assert "//depot/表.ini:1:3: " in real and '"終了しますか"' in real
    assert '"//depot/\\u8868.ini"' in real


def test_a_reply_keeps_to_its_size_in_bytes():
    depot = depot_with(**{f"{'表' * 400}{number}_sh": "\ufeffa\n".encode() for number in range(20)})
    depot.add("a.cs", "// \u202e\n".encode())
    assert len(reply_to(depot, checklists_for("utf8"), "utf-8").encode()) <= MAX_BYTES


@pytest.mark.parametrize(
    ("text", "encoding", "shown"),
    [
        ('"Café" was "CafÃ©"', "ascii", '"Café" was "CafÃ©"'),
        ('"A=용사의 검 2개!" is "A=???"', "cp932", '"A=<Korean text>!" is "A=???"'),
        ("勇者の剣".encode().decode("latin-1"), "utf-8", "<non-ASCII text>"),
        ('"勇者の剣"', "cp932", '"勇者の剣"'),
        ('"\udc83A\udc83C\udc83e\udc83\udc80"', "utf-8", '"<non-ASCII text>"'),
    ],
)
def test_text_that_cannot_be_shown_is_named(text, encoding, shown):
    assert without_rows_of_escapes(text, encoding) == shown


def test_check_lists_each_file_of_a_cause_and_with_all_each_finding(p4enc):
    Path("src").mkdir()
    for number in range(15):
        Path(f"src/{number}.cpp").write_bytes("// it’s\n".encode() * 12)
    said = p4enc("check", "src").out
    assert (said.count(": error "), said.count(".cpp:1:6"), "(180 lines in 15 files)" in said) == (1, 15, True)
    assert re.findall("run: (.*)", said) == ["p4enc fix --write src"]
    assert p4enc("check", "--all", "src").out.count(": error non-ascii: ") == 180
    assert len(p4enc("check", "--format", "json", "src").json["findings"]) == 180
    assert p4enc("check", "--format", "junit", "src").out.count(": error non-ascii: ") == 180


@pytest.mark.parametrize(
    ("beside", "named"),
    [
        ("zh/notes.txt", "//depot/zh/....csv"),
        ("zh/sound.csv", " ".join(f"//depot/zh/{number}.csv" for number in range(5))),
    ],
)
def test_a_conversion_of_many_files_is_one_command_that_takes_no_other_file(beside, named):
    depot = depot_with(**{f"zh/{number}_csv": SENTENCE.encode("cp932") for number in range(5)}, **{beside: b"a\n"})
    assert re.findall("--from cp932 .*?(//.*)", reply_to(depot, checklists_for("utf8"))) == [named]


def test_a_warning_names_two_files_and_counts_the_rest():
    reply = reply_to(depot_with(**{f"{number}é_txt": b"a\n" for number in range(9)}), checklists_for(is_unicode=False))
    assert (reply.count("//depot/"), "and 7 more" in reply) == (2, True)
