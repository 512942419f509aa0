"""The last check before a repair is written. The drafts stand for what a faulty rule might offer."""

from pathlib import Path
from unittest import mock

import pytest

from p4enc.engine.file_check import NOTHING_EARLIER
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Declined, Edit, LinesLeft, Repair, Request
from p4enc.repair.draft import Draft
from p4enc.repair.invariant import WouldBreak, is_worse, require_no_worse, require_same_text
from p4enc.repair.planning import plan_any_target, plan_repair, restored
from p4enc.repair.search import Plan, WorkLimit, search, with_repair
from p4enc.repair.source_repair import FileRepair, drafts_of, repair_source
from p4enc.repair.source_repair import draft_of as draft_of_check
from p4enc.report.preview import preview_lines
from support.edits.case import Case
from support.edits.playing import play
from support.fixing import fixed
from support.judging import checklists_for, result_of
from support.memory_depot import MemoryDepot

BIDI = "\u202e"
ANY_TEXT = "rules: {non-ascii: off}"


def draft_of(content, name="a.txt", type="text", preset="utf8", entry="", charset="utf-8"):
    file = File(b"//depot/" + name.encode(), type.encode(), local=LocalCopy(name, "unix", charset))
    content = content.encode() if isinstance(content, str) else content
    return Draft(file, content, checklists_for(preset, entry), NOTHING_EARLIER)


def converted(draft, text, encoding="utf-8"):
    return draft.converted(text.encode(encoding), text.encode(), ["cp1252"] * text.count("\n"), None)


def harm(draft, baseline):
    with pytest.raises(WouldBreak) as raised:
        require_no_worse(draft, baseline)
    return str(raised.value)


def test_a_result_that_the_rules_cannot_read_is_worse_though_it_has_fewer_errors():
    before = draft_of("Café\nThé\n".encode("cp1252"))
    after = converted(before, "Café\nThé\n", "utf-16")
    assert after.errors < before.errors and "line 1 would break wrong-type" in harm(after, before)


def test_one_more_error_on_a_line_that_had_one_is_worse():
    before = draft_of(f"f(); // {BIDI}\n", "a.cpp")
    assert not is_worse(converted(before, "f(); // \u202d\n"), before)
    assert is_worse(converted(before, f'f("中"); // {BIDI}\n'), before)


@pytest.mark.parametrize(("severity", "expected"), [("error", False), ("warning", True)])
def test_errors_that_come_into_view_are_no_worse_only_if_the_file_was_refused(severity, expected):
    text = f"// a\nf(); // {BIDI}\n"
    before = draft_of(text.encode("utf-16"), "a.cs", entry=f"rules: {{wrong-type: {severity}}}")
    after = before.retyped("utf16")
    assert (before.check.is_masked, after.errors, is_worse(after, before)) == (True, 1, expected)


def test_the_harm_that_is_named_is_the_one_that_the_repair_would_bring():
    before = draft_of(b"// \xe9\n// a\n", "a.cpp")
    assert "line 2 would break bidi-control" in harm(converted(before, f'f("中");\n// {BIDI}\n'), before)
    message = harm(converted(before, f'f("中"); // {BIDI}\n// a\n'), before)
    assert "line 1 would break bidi-control" in message and "U+202E" in message
    before = draft_of("// \u202d\n// a\n", "a.cs")
    message = harm(before.edited([Edit(2, 4, "a", BIDI)]), before)
    assert "line 2 would break bidi-control" in message and "U+202E" in message


def test_a_type_that_adds_a_bom_is_a_change_of_form():
    with pytest.raises(Declined):
        require_same_text(draft_of("#!/bin/sh\necho é\n", "a.sh").retyped("utf8"))


def test_a_unicode_file_may_be_wide_in_a_workspace_whose_charset_is():
    before = draft_of("// it’s\n".encode("utf-16-le"), "a.c", "unicode", charset="utf-16-le")
    after = before.edited([Edit(1, 6, "’", "'")])
    require_same_text(after)
    assert after.content == "// it's\n".encode("utf-16-le")


def test_text_is_not_restored_into_a_refusal_where_its_damage_only_warns():
    garbled = f"// Café crème {BIDI} brûlée\n".encode().decode("cp1252")
    before = draft_of(garbled, "a.cs", entry="rules: {garbled-text: warning}")
    draft, declined, _ = restored(before, takes_guesses=True)
    assert (draft is before, "would break bidi-control" in str(declined[0])) == (True, True)


def test_a_result_that_cannot_be_read_is_declined_though_that_only_warns():
    before = draft_of("Café\n".encode("cp1252"), entry="rules: {wrong-type: warning}")
    assert "would break wrong-type" in harm(converted(before, "Café\n", "utf-16"), before)


def test_a_line_that_is_only_partly_restored_is_still_owned_up_to(tmp_path):
    old = "id,ja,zh\na,扉を開ける,\nb,橋は通行止めです,\nc,北の夜は早い,\n"
    whole = old.replace("ける,", "ける,开门")
    played = play(Case("", "a.csv", old.encode(), whole.encode("ascii", "replace"), whole), tmp_path)
    assert (played.fixed.decode(), played.status) == (old.replace("ける,", "ける,??"), 1)


@pytest.mark.parametrize(
    "edits",
    [
        [Edit(1, 2, "x", "y")],
        [Edit(1, 1, "ab", "y"), Edit(1, 2, "b", "z")],
        [Edit(9, 1, "", "y")],
    ],
)
def test_an_edit_that_does_not_fit_its_line_is_not_made(edits):
    with pytest.raises(Declined, match="cannot be sure where"):
        draft_of("abc\n\nd\n").edited(edits)


def test_a_unicode_file_is_restored_in_its_workspaces_charset():
    before = draft_of("A=?\nB=é\n".encode("cp1252"), type="unicode", charset="cp1252")
    assert before.rewritten([Edit(1, 3, "?", "ü")], "utf-8", None).content == "A=ü\nB=é\n".encode("cp1252")


def test_restoring_does_not_leave_a_file_half_in_utf8():
    before = draft_of("A=?\nB=é\n".encode())
    with pytest.raises(Declined, match="part of it would not be UTF-8"):
        before.rewritten([Edit(1, 3, "?", "\udce9")], "utf-8", None)


def test_only_a_unicode_file_is_in_its_workspaces_charset():
    before = draft_of("A=?\nB=é\n", charset="cp1252")
    assert before.edited([Edit(1, 3, "?", "ü")]).content == "A=ü\nB=é\n".encode()


def test_a_file_that_is_restored_to_utf16_is_not_said_to_be_in_a_code_page():
    after = draft_of("A=?\n").rewritten([Edit(1, 3, "?", "剣")], "utf-8", "utf-16")
    assert (after.content, after.file.type, after.saved_in) == ("A=剣\n".encode("utf-16"), b"utf16", None)


def test_an_edit_is_refused_for_its_own_harm_though_that_line_had_another():
    before = draft_of(f'f("a"); // {BIDI}\n// b\n', "a.cpp")
    after = before.edited([Edit(1, 4, "a", "中"), Edit(2, 4, "b", BIDI)])
    assert "line 1 would break" in harm(after, before)


def test_a_repair_that_changes_nothing_is_no_step():
    before = draft_of("// Café crème brûlée\n".encode().decode("cp1252"), "a.cs")
    with mock.patch.object(before, "offered_repairs", return_value=[Repair("idle", edits=(Edit(1, 1, "/", "/"),))]):
        draft, [left], _ = restored(before, takes_guesses=True)
    assert (draft is before, left.lines) == (True, [1])


@pytest.mark.parametrize(
    ("is_opened", "writes", "can_retype", "expected"),
    [(True, True, True, 1), (True, False, True, 0), (False, True, True, 0), (True, True, False, 0)],
)
def test_a_type_is_changed_only_with_write_and_can_be_undone(is_opened, writes, can_retype, expected):
    depot, retype, backup = MemoryDepot(), mock.Mock(), mock.Mock()
    for name, content in {"a.txt": "A=é\n".encode("utf-16"), "b.txt": "A=CafÃ© crÃ¨me\n".encode()}.items():
        Path(name).write_bytes(content)
        file = File(b"//depot/" + name.encode(), b"text", b"add", local=LocalCopy(name, "unix", in_workspace=is_opened))
        depot.contents[file], depot.parents[file] = content, []
        depot.opened.append(file)
    tools = backup if writes else None, retype if can_retype else None
    outcomes = list(repair_source(depot, checklists_for("utf8"), Request(), Tally(lambda result: None), *tools))
    assert [each.is_retyped for each in outcomes] == [is_opened and can_retype, False]
    assert retype.call_args_list == [mock.call(b"//depot/a.txt", b"utf16")] * expected
    assert [call.args[-1] for call in backup.write.call_args_list] == [b"utf16"] * expected + [None] * writes


def test_damage_that_is_left_is_owned_up_to_whichever_way_it_is_known():
    sound, garbled = draft_of("A=1\n"), draft_of("A=Caf\ufffd\n")
    plans = Plan(sound, []), Plan(garbled, []), Plan(sound, [LinesLeft({1})])
    assert [FileRepair(garbled, plan, False).leaves_damage for plan in plans] == [False, True, True]


def test_a_refused_repair_is_not_spoken_of_where_another_was_made():
    before = draft_of("// Café crème brûlée\n".encode().decode("cp1252"), "a.cs")
    offers = [Repair("faulty", edits=(Edit(9, 1, "", "y"),)), *before.offered_repairs(for_damage=True)]
    with mock.patch.object(before, "offered_repairs", return_value=offers):
        assert restored(before, takes_guesses=True).declined == []


def test_text_is_not_restored_into_a_file_that_the_rules_cannot_read():
    before = draft_of("A=Caf\ufffd\n")
    repair = Repair("faulty", recover=lambda content: b"\0\1\2\3\0\0\xff" * 9)
    with mock.patch.object(before, "offered_repairs", return_value=[repair]):
        assert restored(before, takes_guesses=True).draft is before


def test_the_printed_advice_for_a_stored_file_is_not_for_its_type_alone():
    findings = result_of("// it’s\n".encode(), "a.cpp", stored=True).findings
    assert [each.remedy[1] for each in findings] == [None]


def played_on(old, new, folder):
    return play(Case("", "a.ini", old, new), folder)


def test_new_text_is_not_saved_in_a_code_page_that_is_only_a_guess(tmp_path):
    new = "A=\ufffd\ufffd\nN=打开设置\n".encode()
    assert played_on("A=剑\n".encode("gbk"), new, tmp_path)[1:3] == (new, 1)


def test_a_short_word_goes_back_in_its_own_bytes_though_it_reads_better_in_another_code_page(tmp_path):
    old = "A=ปุ่ม Enter\n".encode("cp874")
    assert played_on(old, old.decode("cp1252").encode(), tmp_path).fixed == old


def test_text_that_was_typed_in_the_same_code_page_is_kept_with_what_is_restored(tmp_path):
    old = "A=取消保存\n".encode("gbk")
    played = played_on(old, old[:-2] + "?\nN=Да\n".encode("gbk"), tmp_path)
    assert (played.fixed.decode(), played.status) == ("A=取消保存\nN=Да\n", 1)  # The new line is listed for a look.


def test_one_character_that_is_utf8_by_chance_does_not_make_the_file_so(tmp_path):
    old = "A=取消保存\nB=剑\nC=剑\n"
    played = played_on(old.encode("gbk"), b"A=????\nB=?\nC=?\n" + "N=鉄の剣\n".encode("gbk"), tmp_path)
    assert played.fixed.decode() == f"{old}N=鉄の剣\n"


def test_half_of_a_character_that_became_a_mark_is_restored(tmp_path):
    assert played_on("A=剑\n".encode("gbk"), b"A=\xbd?\n", tmp_path).fixed == "A=剑\n".encode("gbk")


def test_one_letter_of_mojibake_is_refused_and_restored(tmp_path):
    played = played_on("A=é\n".encode(), "A=Ã©\n".encode(), tmp_path)
    assert (bool(played.errors), played.fixed.decode()) == (True, "A=é\n")


def repairs_of(content, type=b"text", action=b"add", history=False):
    """Of a.c on the disk, and what is left for the user."""
    depot, left = MemoryDepot(), []
    file = File(b"//depot/a.c", type, action, local=LocalCopy("a.c", "unix", in_workspace=True), change="7")
    depot.contents[file], depot.parents[file], depot.opened = content, [], [file]
    tally = Tally(left.append)
    repairs = list(
        repair_source(depot, checklists_for(), Request(), tally, None, mock.Mock(), depot if history else None)
    )
    return repairs, left, tally.unchecked


def test_a_copy_that_a_submit_would_not_send_is_left_alone():
    Path("a.c").write_bytes(content := "// it’s\n".encode())
    [repair], _, _ = repairs_of(content, action=b"branch")
    assert (repair.has_changes, "Open it with p4 edit" in str(repair.plan.declined[0])) == (False, True)
    assert repairs_of("// 中\n".encode(), action=b"branch")[0][0].plan.declined == []


def test_only_a_change_of_content_needs_a_file_that_can_be_written():
    assert repairs_of(b"// a\n", b"binary")[0][0].is_retyped
    repairs, _, [failure] = repairs_of("// it’s\n".encode())
    assert (repairs, "Errno" in failure.reason, failure.crash) == ([], False, None)


@pytest.mark.parametrize(("history", "expected"), [(False, "7"), (True, None)])
def test_what_is_left_names_its_changelist_unless_history_was_read(history, expected):
    assert [each.file.change for each in repairs_of("// 中\n".encode(), history=history)[1]] == [expected]


def test_a_file_of_another_type_that_is_too_large_to_hold_is_not_repaired(mocker):
    mocker.patch("p4enc.repair.source_repair.Store").return_value.fetch.return_value.content.return_value = None
    check = mock.Mock(**{"checklist.reads_content": False})
    with pytest.raises(CouldNotCheck, match="the limit for fix"):
        draft_of_check(check, b"", MemoryDepot(), checklists_for())


def test_utf16_that_only_looks_false_since_an_edit_is_not_mended():
    before = draft_of("中\n".encode("utf-16"), "a.int", "utf16")
    after = before.edited([Edit(1, 2, "\n", "")])
    assert after.check.is_masked and search(after, before, Request(), WorkLimit()).draft.content == after.content


def test_a_file_with_a_bom_is_edited_in_utf8_whatever_its_workspaces_charset():
    before = draft_of("\ufeffA=?\n", type="unicode", charset="cp932")
    assert before.edited([Edit(1, 3, "?", "剣")]).content == "\ufeffA=剣\n".encode()


def test_type_utf16_needs_a_bom():
    with pytest.raises(Declined, match="type utf16 would damage it"):
        require_same_text(draft_of("A=one\nB=two\n".encode("utf-16-le")).retyped("utf16"))


def restored_in_shift_jis():
    return draft_of("A=? x\n", preset="default").rewritten([Edit(1, 3, "?", "剣")], "utf-8", "cp932")


def test_a_later_edit_is_placed_as_the_rules_read_a_restored_file():
    before = restored_in_shift_jis()
    after = before.edited([before.block.edit(5, 6, "y")])
    assert after.content == "A=剣 y\n".encode("cp932")


def test_a_file_that_was_restored_in_a_code_page_gets_no_bom():
    with pytest.raises(Declined, match="it is not UTF-8"):
        require_same_text(restored_in_shift_jis().with_bom(True))


@pytest.mark.parametrize("encoding", ["utf-16", "cp932"])
def test_the_preview_reads_the_old_line_in_the_encoding_that_it_had(encoding):
    original = draft_of("A=扉を??ける\n".encode(encoding), type="binary")
    draft = with_repair(original, Repair("", convert_to="utf-8", convert_from="cp932"), Request())
    draft = draft.rewritten([Edit(1, 5, "??", "?")], "utf-8", None).rewritten([Edit(1, 5, "?", "開")], "utf-8", None)
    shown = "\n".join(preview_lines(original, draft))
    assert "A=扉を??ける" in shown and "A=扉を開ける" in shown


def test_only_edits_excuse_an_error_beyond_where_the_count_stopped(monkeypatch):
    monkeypatch.setattr("p4enc.engine.hits.MAX_FINDINGS", 3)
    before = draft_of(b"// \xe9\n" * 5 + b"// a\n", "a.cs")
    after = converted(before, "// é\n" * 5 + f"// {BIDI}\n")
    assert (after.errors_beyond(before), before.block.may_hide_errors) == ({("bidi-control", 6)}, True)


def test_the_harm_that_is_named_is_an_error_and_not_an_earlier_warning():
    before = draft_of(f"// é\n// {BIDI}\n", "a.cs", preset="default", entry="rules: {non-ascii: warning}")
    after = before.edited([Edit(2, 1, "", "")])
    with mock.patch("p4enc.repair.invariant.is_worse", return_value=True):
        assert "line 2 would break bidi-control" in harm(after, before)


@pytest.mark.parametrize(
    "repair", [Repair("idle", recover=lambda content: content), Repair("", convert_to="utf-16", on_request=True)]
)
def test_a_repair_that_mends_nothing_or_only_advises_makes_no_draft(repair):
    before = draft_of("A=é\n")
    assert with_repair(before, repair, Request()) is before


def test_a_way_back_that_changes_nothing_vouches_for_nothing(mocker):
    mocker.patch("p4enc.repair.planning.repairs_going_back", return_value=[Repair("", goes_back=True)])
    assert not plan_repair(draft_of("// it’s\n", "a.cpp", preset="default"), Request()).draft.has_earlier_form


@pytest.mark.parametrize(("target", "expected"), [("utf-8", "\ufeff// é\n".encode()), ("cp850", b"// \xe9\n")])
def test_a_bom_is_tried_only_for_utf8_that_would_be_misread(mocker, target, expected):
    mocker.patch("p4enc.repair.planning.require_same_text", side_effect=[Declined("misread"), None])
    before = draft_of(b"// \xe9\n", "a.cs", preset="default", entry=ANY_TEXT)
    plan = plan_repair(before, Request(target, "cp1252", insists=True))
    assert (plan.draft.content, list(map(str, plan.declined))) == (expected, ["misread"] * (target != "utf-8"))


DOOR = "// 扉を開ける\n"


@pytest.mark.parametrize(
    ("name", "content", "entry", "target", "expected"),
    [
        pytest.param("a.cs", DOOR.encode("cp932"), f"encoding: cp932, {ANY_TEXT}", None, None, id="nobody asked"),
        pytest.param("a.cs", "// é\n".encode(), "", "utf-8-bom", "\ufeff// é\n", id="it has findings"),
        pytest.param("a.cpp", "// it’s\n".encode(), "", "utf-8-bom", "\ufeff// it’s\n", id="an edit would do as well"),
        pytest.param("a.cs", f"// {BIDI}\n".encode(), ANY_TEXT, "utf-8-bom", None, id="it would mend nothing"),
        pytest.param("a.cpp", "// it’s\n".encode(), "", "cp437", "// it's\n", id="it is refused, and not needed"),
        pytest.param(
            "a.py", "# coding: cp932\n# 扉を開ける\n".encode("cp932"), ANY_TEXT, None, None, id="it is declared"
        ),
        pytest.param(
            "a.py",
            "# coding: cp932\n# 扉を開ける\n".encode("cp932"),
            ANY_TEXT,
            "utf-8",
            "# coding: utf-8\n# 扉を開ける\n",
            id="--to",
        ),
    ],
)
def test_which_of_a_depots_files_are_converted(name, content, entry, target, expected):
    plan = plan_any_target(draft_of(content, name, preset="default", entry=entry), Request(target))
    assert (plan.draft.content, plan.declined) == (expected.encode() if expected else content, [])


def searched(before, *repairs):
    with mock.patch.object(before, "offered_repairs", return_value=repairs):
        return search(before, before, Request(), WorkLimit()).draft


def test_a_bom_counts_towards_the_size_of_a_repair():
    before = draft_of(f"// {BIDI}\n", "a.cs")
    with_bom, longer = (Edit(1, 4, BIDI, "a"),), (Edit(1, 4, BIDI, "bb"),)
    assert searched(before, Repair("", edits=with_bom, bom=True), Repair("", edits=longer)).content == b"// bb\n"


@pytest.fixture
def with_an_old_error():
    """Line 1 is inherited, and line 2 is new."""
    depot = MemoryDepot()
    depot.open("a.cs", "// 中\n// 名\n".encode(), depot.revision("a.cs", "// 中\n".encode()))
    [draft] = drafts_of(depot, checklists_for(entry="inherited: warning"), Request(), Tally(print), None)
    return draft


def test_the_edits_that_would_make_an_inherited_error_new_are_left_out(with_an_old_error):
    both = Repair("", edits=(Edit(1, 4, "中", "剣"), Edit(2, 4, "名", "a")))
    assert searched(with_an_old_error, both).content == "// 中\n// a\n".encode()


def test_what_remains_of_a_repair_is_ranked_by_its_own_size(with_an_old_error, monkeypatch):
    monkeypatch.setattr("p4enc.repair.search._MAX_DRAFTS", 2)
    both = Repair("", edits=(Edit(1, 4, "中", "剣" * 9), Edit(2, 4, "名", "a")))
    longer = Repair("", edits=(Edit(2, 4, "名", "bb"),))
    assert searched(with_an_old_error, longer, both).content == "// 中\n// a\n".encode()


def test_a_repair_that_would_bring_an_error_is_not_made_in_part_where_nothing_is_inherited():
    before = draft_of("// a\n// 名\n// 名\n", "a.cs", preset="default")
    edits = Edit(1, 4, "a", "剣"), Edit(2, 4, "名", "b")
    assert searched(before, Repair("", edits=edits)).edits == ()


def test_a_repair_of_content_that_does_not_need_its_new_type_does_not_wait_for_it():
    before = draft_of("// it’s\n", "a.cpp", preset="default")
    plans = Plan(before.retyped("utf8"), []), Plan(before.edited([Edit(1, 6, "’", "'")]).retyped("text+w"), [])
    assert [FileRepair(before, plan, False).waits_for_type for plan in plans] == [True, False]


def test_a_file_whose_rules_read_no_content_is_planned_with_its_content():
    depot = MemoryDepot()
    depot.add("é.txt", b"abc", "binary")
    [draft] = drafts_of(depot, checklists_for(is_unicode=False), Request(), Tally(print), None)
    assert (draft.checklist.reads_content, draft.block.data) == (False, b"abc")


def test_a_file_that_was_checked_in_blocks_is_repaired_whole():
    rest, line = (b"a" * 1023 + b"\n") * 1100, "Café crème brûlée\n".encode()
    assert fixed("a.txt", None, line.decode("cp1252").encode() + rest).content == line + rest


@pytest.mark.parametrize(
    ("content", "type", "is_readable"),
    [(b"A=1\r\n", "text", True), (b"A=1\n", "utf16", False), ("A=1\n".encode("utf-16") + b"B=2\n", "utf16", False)],
)
def test_mended_bytes_are_compared_with_the_old_only_if_those_could_be_read(content, type, is_readable):
    before = draft_of(content, type=type, entry="rules: {bad-utf16: warning}")
    assert (before.with_mended_bytes(b"A=1\n").origin is before) == is_readable


def test_the_advice_for_a_stored_file_is_planned_on_what_a_sync_would_write(mocker):
    planner = mocker.patch("p4enc.repair.remedies.plan_repair", wraps=plan_repair)
    result_of("a\xa0= 1;\n".encode(), "a.cpp", "utf16", stored=True)
    assert planner.call_args.args[0].block.form.head == "\ufeffa\xa0= 1;\n".encode("utf-16-le")
