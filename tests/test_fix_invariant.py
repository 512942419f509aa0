"""The last check before a repair is written. The drafts stand for what a faulty rule might offer."""

from pathlib import Path
from unittest import mock

import pytest

from p4enc.engine.file_check import NO_ANCESTRY
from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Declined, Edit, LinesLeft, Repair, Request
from p4enc.repair.draft import Draft
from p4enc.repair.invariant import WouldBreak, is_worse, require_no_worse, require_same_text
from p4enc.repair.restoring import restored
from p4enc.repair.search import Plan
from p4enc.repair.source_repair import FileRepair, repair_source
from support.edits.case import Case
from support.edits.playing import play
from support.judging import checklists_for, result_of
from support.memory_depot import MemoryDepot

BIDI = "\u202e"


def draft_of(content, name="a.txt", type="text", preset="utf8", entry="", charset="utf-8"):
    file = File(b"//depot/" + name.encode(), type.encode(), local=LocalCopy(name, "unix", charset))
    content = content.encode() if isinstance(content, str) else content
    return Draft(file, content, checklists_for(preset, entry), NO_ANCESTRY)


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
        [Edit(2, 1, "", "y")],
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
        depot.contents[file], depot.made_from[file] = content, []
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


def test_text_that_was_typed_in_the_same_code_page_is_kept_with_what_is_restored(tmp_path):
    played = played_on("A=保存\n".encode("gbk"), b"A=\xb1\xa3\xb4?\n" + "N=Да\n".encode("gbk"), tmp_path)
    assert (played.fixed.decode(), played.status) == ("A=保存\nN=Да\n", 0)


def test_one_character_that_is_utf8_by_chance_does_not_make_the_file_so(tmp_path):
    old = "A=保存\nB=剑\nC=剑\n"
    played = played_on(old.encode("gbk"), b"A=??\nB=?\nC=?\n" + "N=鉄の剣\n".encode("gbk"), tmp_path)
    assert played.fixed.decode() == f"{old}N=鉄の剣\n"


def test_half_of_a_character_that_became_a_mark_is_restored(tmp_path):
    assert played_on("A=剑\n".encode("gbk"), b"A=\xbd?\n", tmp_path).fixed == "A=剑\n".encode("gbk")


def test_one_letter_of_mojibake_is_refused_and_restored(tmp_path):
    played = played_on("A=é\n".encode(), "A=Ã©\n".encode(), tmp_path)
    assert (bool(played.errors), played.fixed.decode()) == (True, "A=é\n")
