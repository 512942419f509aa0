"""What `fix` shows, and that it says what it has left."""

import re
from pathlib import Path

import pytest

from p4enc.model.repair import Edit
from p4enc.report import preview
from support.judging import checklists_for, plan
from support.platforms import typed_words

QUOTE = "// it’s\n".encode()
JAPANESE = "; はい\nA=1\n; 扉が開いているかどうかを調べる\n"


@pytest.fixture
def shown(p4enc, policy):
    def run(files, *flags, config="extends: utf8"):
        for name, content in files.items():
            Path(name).write_bytes(content)
        result = p4enc("fix", "--config", policy(config), "--type", "text", *flags, *files)
        return result.out.splitlines()

    return run


def test_a_conversion_or_a_bom_is_one_line(shown):
    lines = shown({"a.ini": JAPANESE.encode("cp932"), "b.ps1": '"—"\n'.encode()}, "--from", "cp932")
    assert lines[0] == "a.ini: convert it from Shift-JIS to UTF-8; line 3 reads: ; 扉が開いているかどうかを調べる"
    assert (lines[1][:7], "BOM" in lines[1], lines[2]) == ("b.ps1: ", True, "2 files can be repaired.")


def test_all_shows_each_converted_line_once(shown):
    lines = shown({"a.ini": JAPANESE.encode("cp932")}, "--from", "cp932", "--all")
    assert [line.partition(":")[0] for line in lines[1:-2]] == [f"  line {n}, read as Shift-JIS" for n in (1, 3)]


def test_what_needs_attention_comes_first_and_what_changes_no_text_last(shown):
    files = {"a.cpp": b"\xef\xbb\xbff();\n", "b.cpp": QUOTE, "c.cpp": "int 名前;\n".encode()}
    assert list(dict.fromkeys(re.findall(r"(?m)^(\w)\.cpp", "\n".join(shown(files, config=""))))) == ["c", "b", "a"]


@pytest.mark.parametrize(("flags", "count"), [([], 20), (["--all"], 30)])
def test_changes_past_the_limit_are_counted(shown, flags, count):
    lines = shown({"a.cpp": QUOTE * 30}, *flags, config="")
    assert (lines.count("+// it's"), any("10 more changes" in line for line in lines)) == (count, not flags)


def test_every_repair_of_damage_is_shown(shown):
    rows = [f"Door{number}=La porte numéro {number} est fermée à clé" for number in range(60)]
    lines = shown({"a.ini": "\n".join(rows).encode().decode("cp1252").encode()})
    assert [line[1:] for line in lines if line.startswith("+")] == rows


def test_only_the_changed_parts_of_a_long_line(shown):
    lines = shown({"a.cpp": f"// {'a' * 5000}’{'b' * 5000}—c\n".encode()}, config="")
    assert lines[1:7] == [
        "@@ line 1, column 5004",
        f"-...{'a' * 30}’{'b' * 30}...",
        f"+...{'a' * 30}'{'b' * 30}...",
        "@@ line 1, column 10005",
        f"-...{'b' * 30}—c",
        f"+...{'b' * 30}--c",
    ]


def test_a_restored_text_has_its_key():
    original, _ = plan(b'msgid "Attack"\nmsgstr "??"\n', "a.po", "text", checklists_for())
    draft = original.edited([Edit(2, 9, "??", "攻撃", key="Attack")])
    assert list(preview.preview_lines(original, draft)) == ["@@ line 2: Attack", '-msgstr "??"', '+msgstr "攻撃"']


def test_a_repair_that_would_do_harm_names_the_line_and_the_next_step(shown):
    lines = shown(
        {"a.ini": "A=1\nB=Café\n".encode("utf-16")}, "--to", "utf-8", "--type", "utf16", config="extends: ue3"
    )
    assert re.fullmatch(r"a.ini: left alone: after the repair, line 2 would break .*CafÃ©.*by hand.*", lines[0])


def test_every_line_that_is_left_is_listed(shown):
    lines = shown({"a.cpp": b"// \xe9.\n" * 30 + b"\n// \xe9.\n"}, config="")
    assert "a.cpp: non-ascii is left on lines 1-30, 32." in lines


@pytest.mark.parametrize("flags", [[], ["--write"]])
def test_damage_that_is_left_is_a_failure_even_if_the_gate_would_pass_it(p4enc, policy, flags):
    config = policy("extends: utf8\npaths: [{match: //..., rules: {lost-text: warning, garbled-text: warning}}]")
    Path("a.ini").write_bytes("A=Caf\ufffd cr\ufffdme\n".encode())
    assert (
        p4enc("check", "--config", config, "a.ini").status,
        p4enc("fix", "--config", config, *flags, "a.ini").status,
    ) == (0, 1)


def test_a_guess_is_shown_with_the_command_that_makes_it(p4enc, policy):
    Path("a.ini").write_bytes(content := "A=Café crème\nB=CafÃ© noir é\n".encode())
    run = p4enc("fix", "--write", "--config", policy("extends: utf8"), "a.ini")
    assert (run.status, Path("a.ini").read_bytes(), "Type that text again" in run.out) == (1, content, False)
    assert "-B=CafÃ© noir é\n+B=Café noir é\n" in run.out
    assert p4enc(*typed_words(re.search("If that is right, run: p4enc (.*)", run.out)[1])).status == 0
    assert Path("a.ini").read_text("utf-8") == "A=Café crème\nB=Café noir é\n"


def test_a_large_repair_is_shown_by_examples_from_all_through_it(shown):
    rows = [f"Door{number}=La porte numéro {number} est fermée à clé" for number in range(1000)]
    lines = shown({"a.ini": "\n".join(rows).encode().decode("cp1252").encode()})
    numbers = [rows.index(line[1:]) for line in lines if line.startswith("+")]
    assert (len(set(numbers)), {number // 100 for number in numbers}) == (60, set(range(10)))
    assert "@@ and 940 more changes. To see them all, add --all" in lines


def test_the_lines_of_guesses_that_are_not_shown_are_listed_once(shown):
    rows = ["A=Café crème", *(f"B{number}=CafÃ© noir é" for number in range(200))]
    lines = shown({"a.ini": "\n".join(rows).encode()})
    assert sum(line.startswith("+") for line in lines) == 60
    assert [line for line in lines if "lines 2-201" in line] == ["  The guesses are on lines 2-201."]
