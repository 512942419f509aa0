"""How much work `fix` does: nothing twice, and nothing past its limits."""

import pytest

from p4enc.engine.filters import DisplayLimit
from p4enc.model.repair import Repair, Request
from p4enc.repair import draft, remedies, search
from p4enc.report.preview import preview_lines
from p4enc.text import lines
from support.fixing import fixed
from support.judging import checklists_for, plan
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
    monkeypatch.setattr("p4enc.engine.hits.MAX_FINDINGS", counted)
    monkeypatch.setattr(draft, "MAX_TRIED", 4)
    monkeypatch.setattr(search, "MAX_REPAIR_WORK", 10)
    (tmp_path / "a.cpp").write_bytes(QUOTE * 10)
    for left in (6, 2, 0):
        run = p4enc("fix", "--write", "a.cpp")
        assert (tmp_path / "a.cpp").read_bytes() == b"// it's\n" * (10 - left) + QUOTE * left
        assert (run.status, AGAIN in run.out) == ((1, True) if left else (0, False))


def test_literals_past_the_limit_are_owned_up_to_and_the_next_run_takes_them(p4enc, policy, monkeypatch, tmp_path):
    monkeypatch.setattr("p4enc.rules.common.cpp.MAX_CPP_FINDINGS", 6)
    monkeypatch.setattr(search, "MAX_REPAIR_WORK", 10)
    (tmp_path / "a.cpp").write_bytes('f("Wait… now");\n'.encode() * 9)
    fix = ("fix", "--write", "--config", policy("extends: utf8"), "a.cpp")
    run = p4enc(*fix)
    assert (run.status, AGAIN in run.out, "a.cpp:7:" in run.out) == (1, True, True), run
    assert (p4enc(*fix).status, (tmp_path / "a.cpp").read_bytes()) == (0, b'f("Wait\\xE2\\x80\\xA6 now");\n' * 9)


def test_no_limit_on_work_stops_destroyed_text_from_coming_back_whole(p4enc, policy, monkeypatch, tmp_path):
    monkeypatch.setattr(draft, "MAX_TRIED", 4)
    monkeypatch.setattr(search, "MAX_REPAIR_WORK", 10)
    line = "Café crème brûlée\n"
    (tmp_path / "a.txt").write_bytes(line.encode().decode("cp1252").encode() * 60)
    fix = ("fix", "--write", "--config", policy("extends: utf8"), "a.txt")
    assert (p4enc(*fix).status, (tmp_path / "a.txt").read_bytes()) == (0, line.encode() * 60)


def test_a_plan_that_gets_nowhere_leaves_the_file_as_it_is(p4enc, policy, monkeypatch, tmp_path):
    content = "a\xa0/ b\xa0/ c\xa0/ d;\n".encode()  # Each draft repairs one space, and shows the next.
    (tmp_path / "a.cpp").write_bytes(content)
    monkeypatch.setattr(search, "MAX_REPAIR_WORK", 10)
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


def cpp_draft(content, preset="default"):
    return plan(content, "a.cpp", "text", checklists_for(preset))[0]


@pytest.fixture
def no_work(monkeypatch):
    """The first round of repairs uses up the limit."""
    monkeypatch.setattr(search, "MAX_REPAIR_WORK", 0)


@pytest.mark.parametrize("target", [None, "utf-8"])
def test_past_the_limit_the_next_repair_is_judged_if_the_cheapest_was_not_safe(no_work, target):
    result = fixed("a.cpp", None, ("// 中\ng();\n" * 4 + 'f("é");\n').encode(), preset="cjk-source", target=target)
    assert result.content == ("// 中.\ng();\n" * 4 + 'f("é");\n').encode()


def test_a_conversion_that_uses_up_the_limit_is_kept(no_work):
    content = "# Привет мир\n".encode("cp1251")
    result = fixed("a.ps1", None, content, source="cp1251", entry="rules: {unwanted-bom: error}")
    assert result.content == "\ufeff# Привет мир\n".encode()


@pytest.mark.parametrize(
    ("name", "old", "new", "options"),
    [
        pytest.param("a.uc", b"\xef\xbb\xbfa\n", b"a\0\n\0", {}, id="nothing is left"),
        pytest.param("a.cs", None, "// é \u202e\n".encode(), {"target": "utf-16"}, id="the rest has no repair"),
    ],
)
def test_another_run_is_not_advised_where_it_would_do_nothing(no_work, name, old, new, options):
    result = fixed(name, old, new, **options)
    assert (result.content != new, result.reasons) == (True, [])


def test_a_conversion_that_changes_nothing_costs_nothing(no_work):
    assert fixed("a.py", None, "a = 'é'\n".encode(), preset="cjk-source", target="utf-8").type == "utf8"


def test_at_the_limit_no_more_is_judged_once_there_is_a_repair_to_write(no_work):
    result = fixed("a.cpp", None, "a\xa0= 1;\n".encode() + QUOTE * 3, preset="default")
    assert (result.content, AGAIN in result.reasons[0]) == (b"a = 1;\n" + QUOTE * 3, True)


def test_at_the_limit_only_the_reasons_that_will_last_are_given(no_work):
    content = ("// 中\ng();\n" * 4 + "a\xa0= 1;\n" * 5 + 'f("é"); // Caf\ufffd\n').encode()
    assert [each[:14] for each in fixed("a.cpp", None, content).reasons] == ["it needs more ", "nothing proves"]


def test_at_the_limit_a_draft_with_very_many_findings_is_not_asked_for_repairs(no_work, monkeypatch, mocker):
    for module in draft, search:
        monkeypatch.setattr(module, "MAX_TRIED", 2)
    original = cpp_draft(QUOTE * 6)
    asked = mocker.spy(draft.Draft, "offered_repairs")
    limit = search.WorkLimit()
    limit.spend(original, [Repair("")])
    search.search(original, original, Request(), limit, has_repaired=True)
    assert (limit.was_reached, asked.call_count) == (True, 0)


def test_a_search_that_leaves_nothing_has_not_met_the_limit_and_makes_no_dearer_edits(no_work, mocker):
    original, limit = cpp_draft("// 終了\r\nf();\r\n".encode() * 9, "cjk-source"), search.WorkLimit()
    edited = mocker.spy(draft.Draft, "edited")
    assert search.search(original, original, Request(), limit).draft.steps == ("add a BOM",)
    assert (limit.was_reached, edited.call_count) == (False, 0)


def test_a_check_does_not_name_the_run_that_has_just_done_nothing(monkeypatch):
    original = cpp_draft(QUOTE)
    check = original.check.described(DisplayLimit(9))
    for largest in 0, 99:
        monkeypatch.setattr(remedies, "MAX_REMEDY_BYTES", largest)
        named = [remedies.with_remedies(check, QUOTE, original.checklists, tried) for tried in ([], [None, "utf-8"])]
        assert [bool(each.findings[0].remedy) for each in named] == [True, False]


def test_a_plan_that_did_nothing_is_not_made_again_to_report_what_is_left(p4enc, mocker, tmp_path):
    (tmp_path / "a.cpp").write_bytes(QUOTE)
    mocker.patch("p4enc.repair.source_repair.plan_repair", lambda original, request: search.Plan(original, []))
    run = p4enc("fix", "a.cpp")
    assert "a.cpp:1:" in run.out and "p4enc fix --write a.cpp" not in run.out
