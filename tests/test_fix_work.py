"""How much work `fix` does: nothing twice, and nothing past its limits."""

import pytest

from p4enc.repair import allowance, draft
from p4enc.report.preview import preview_lines
from p4enc.text import lines
from support.judging import plan
from support.random_files import random_cases

QUOTE = "// it’s\n".encode()
AGAIN = "until it repairs no more"


def test_the_size_of_the_pieces_changes_no_repair(monkeypatch):
    def repaired(piece_size, *arguments):
        monkeypatch.setattr(lines, "_PIECE_SIZE", piece_size)
        original, result = plan(*arguments)
        return result.content, result.steps, list(preview_lines(original, result))

    changed = 0
    for chance, content, name, type, checklists in random_cases(1500):
        arguments = content, name, type, checklists, chance.choice([None, "utf-8", "utf-16"]), "cp932"
        whole = repaired(1 << 20, *arguments)
        assert repaired(3, *arguments) == whole, content
        changed += whole[0] != content
    assert changed > 100


@pytest.mark.parametrize("counted", [100, 6, 5])
def test_each_run_goes_on_from_where_the_last_one_stopped(p4enc, monkeypatch, tmp_path, counted):
    monkeypatch.setattr("p4enc.engine.file_check.MAX_FINDINGS", counted)
    monkeypatch.setattr(draft, "MAX_TRIED", 4)
    monkeypatch.setattr(allowance, "MAX_REPAIR_WORK", 10)
    (tmp_path / "a.cpp").write_bytes(QUOTE * 10)
    for left in (6, 2, 0):
        run = p4enc("fix", "--write", "a.cpp")
        assert (tmp_path / "a.cpp").read_bytes() == b"// it's\n" * (10 - left) + QUOTE * left
        assert (run.status, AGAIN in run.out) == ((1, True) if left else (0, False))


def test_literals_past_the_limit_are_owned_up_to_and_the_next_run_takes_them(p4enc, policy, monkeypatch, tmp_path):
    monkeypatch.setattr("p4enc.rules.common.cpp.MAX_CPP_FINDINGS", 6)
    monkeypatch.setattr(allowance, "MAX_REPAIR_WORK", 10)
    (tmp_path / "a.cpp").write_bytes('f("Wait… now");\n'.encode() * 9)
    fix = ("fix", "--write", "--config", policy("extends: utf8"), "a.cpp")
    run = p4enc(*fix)
    assert (run.status, AGAIN in run.out, "a.cpp:7:" in run.out) == (1, True, True), run
    assert (p4enc(*fix).status, (tmp_path / "a.cpp").read_bytes()) == (0, b'f("Wait\\xE2\\x80\\xA6 now");\n' * 9)


def test_no_limit_on_work_stops_destroyed_text_from_coming_back_whole(p4enc, policy, monkeypatch, tmp_path):
    monkeypatch.setattr(draft, "MAX_TRIED", 4)
    monkeypatch.setattr(allowance, "MAX_REPAIR_WORK", 10)
    line = "Café crème brûlée\n"
    (tmp_path / "a.txt").write_bytes(line.encode().decode("cp1252").encode() * 6)
    fix = ("fix", "--write", "--config", policy("extends: utf8"), "a.txt")
    assert (p4enc(*fix).status, (tmp_path / "a.txt").read_bytes()) == (0, line.encode() * 6)


def test_a_plan_that_gets_nowhere_leaves_the_file_as_it_is(p4enc, policy, monkeypatch, tmp_path):
    content = "a\xa0/ b\xa0/ c\xa0/ d;\n".encode()  # Each draft repairs one space, and shows the next.
    (tmp_path / "a.cpp").write_bytes(content)
    monkeypatch.setattr(allowance, "MAX_REPAIR_WORK", 10)
    run = p4enc("fix", "--write", "--config", policy("extends: ue5"), "a.cpp")
    assert (run.status, "the limit for one run. Split it first" in run.out) == (1, True), run
    assert (tmp_path / "a.cpp").read_bytes() == content


def test_findings_that_were_not_tried_are_owned_up_to(p4enc, monkeypatch, tmp_path):
    monkeypatch.setattr(draft, "MAX_TRIED", 4)
    (tmp_path / "a.cpp").write_bytes("// 中\n".encode() * 5 + QUOTE)
    assert "repairs were tried only for the first" in p4enc("fix", "a.cpp").out


@pytest.mark.parametrize("preset", ["cjk-source", "default"])
def test_what_is_left_is_not_judged_again(p4enc, policy, mocker, tmp_path, preset):
    content = 'LOG("中\\n");\n'.encode()
    (tmp_path / "a.cpp").write_bytes(content)
    checks = mocker.spy(draft.FileCheck, "feed")
    assert "a.cpp:1:" in p4enc("fix", "--config", policy(f"extends: {preset}"), "a.cpp").out
    assert [call.args[1] for call in checks.call_args_list].count(content) == 1
