from itertools import product

import pytest

from p4enc.engine.file_check import Earlier
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Request
from p4enc.reading.reader import read_whole
from p4enc.repair.draft import Draft
from p4enc.repair.planning import plan_any_target, plan_repair
from support.judging import checklists_for
from support.memory_depot import MemoryDepot

ANY_TEXT = "rules: {non-ascii: off, unlocked-binary: off}"
JA = "// 旅の商人が店を開く.\n// 値段は毎日変わる.\n// 夜は休み.\n"
RU = "Добрый вечер, путник\nДо встречи\n"
SIG = "utf-8-sig"
WARNED = [("changed-encoding", "warning")]


def found(name, old, new, entry=ANY_TEXT, types=("text", "text")):
    depot = MemoryDepot()
    depot.open(name, new, depot.revision(name, old, types[0]), type=types[1])
    return [(finding.rule, finding.severity) for finding in depot.check(checklists_for("default", entry))[1]]


def repaired(name, old, new, entry=ANY_TEXT, types=("text", "text"), request=Request(), planner=plan_repair):  # noqa: B008
    checklists, older = checklists_for("default", entry), File(b"//depot/" + name.encode(), types[0].encode(), b"edit")
    file = older._replace(type=types[1].encode(), local=LocalCopy(name, "unix"))
    earlier = Earlier(blocks=[read_whole(older, checklists.of(older).traits, old)])
    return planner(Draft(file, new, checklists, earlier), request)


@pytest.mark.parametrize(
    ("name", "text", "was", "now"),
    [
        ("a.dlg", "a\n", "ascii", SIG),
        ("a.dlg", "a\n", SIG, "ascii"),
        ("a.json", JA, SIG, "utf-8"),
        ("a.lua", JA, "cp932", SIG),
        ("a.txt", JA, "cp932", SIG),
        ("a.cpp", JA, SIG, "utf-8"),
        ("a.dlg", JA, "cp932", "euc_jp"),
        ("a.dlg", RU, "cp1251", "koi8-r"),
        ("a.dlg", RU, "utf-8", "cp1251"),
        ("a.dlg", RU, "cp866", "utf-8"),
    ],
)
def test_a_change_warns_and_goes_back(name, text, was, now):
    old, new = text.encode(was), f"{text}b\n".encode(now)
    assert found(name, old, new) == WARNED
    assert repaired(name, old, new).draft.content == f"{text}b\n".encode(was)


@pytest.mark.parametrize(
    ("name", "old", "new", "entry"),
    [
        ("a.dlg", b"a\n", JA.encode(), ANY_TEXT),
        ("a.dlg", JA.encode("cp932"), b"a\n", ANY_TEXT),
        ("a.dlg", "扉を開く\n".encode("cp932"), "鍵が必要だ\n".encode("cp932"), ANY_TEXT),
        ("a.dlg", JA.encode() + b"\xa9\n", JA.encode() + "©\n".encode(), ANY_TEXT),
        ("a.dlg", b"", JA.encode(SIG), ANY_TEXT),
        ("a.cs", JA.encode("cp932"), JA.encode(SIG), ANY_TEXT),
        ("a.cs", JA.encode(SIG), JA.encode(), ANY_TEXT),
        ("a.xml", b"<a/>\n", "<a/>\n".encode(SIG), ANY_TEXT),
        ("a.sh", "ls\n".encode(SIG), b"ls\n", ANY_TEXT),
        ("a.cpp", JA.encode(SIG), JA.encode(), f"compiler-code-pages: 65001, {ANY_TEXT}"),
        ("a.dlg", JA.encode("cp932"), JA.encode(), f"encoding: utf-8, {ANY_TEXT}"),
        ("a.dlg", JA.encode(), JA.encode("cp932"), f"encoding: cp932, {ANY_TEXT}"),
        ("a.dlg", b"a\n", "a\n".encode(SIG), "rules: {missing-bom: error}"),
        ("a.dlg", "a\n".encode(SIG), b"a\n", "rules: {unwanted-bom: error}"),
    ],
)
def test_it_is_silent_with_no_change_or_one_that_the_tool_or_the_policy_allows(name, old, new, entry):
    assert found(name, old, new, entry) == []


@pytest.mark.parametrize(
    ("old", "new", "types", "expected"),
    [
        (b"a\n", b"a\n", ("text", "utf8"), WARNED),
        (b"a\n", b"a\n", ("utf8", "text"), WARNED),
        (b"a\n", b"a\n", ("utf16", "text"), WARNED),
        (b"a\n", "a\n".encode(SIG), ("utf8", "text"), []),
        ("a\n".encode(SIG), b"a\n", ("text", "utf8"), []),
        ("a\n".encode(SIG), b"a\n", ("text", "unicode"), []),
    ],
)
def test_the_server_knows_a_bom_by_the_type(old, new, types, expected):
    assert found("a.dlg", old, new, types=types) == expected


@pytest.mark.parametrize(("types", "content"), [(("text", "utf8"), b"b\n"), (("utf8", "text"), "b\n".encode(SIG))])
def test_the_type_goes_back_too(types, content):
    draft = repaired("a.dlg", b"a\n", b"b\n", types=types).draft
    assert (draft.content, draft.file.type.decode()) == (content, types[0])


def test_a_file_that_a_crash_zeroed_is_not_given_its_bom_back():
    assert repaired("a.ini", JA.encode(SIG), bytes(100)).draft.content == bytes(100)


def test_a_merge_may_bring_its_sources_form():
    depot, new = MemoryDepot(), "a\n".encode(SIG)
    depot.open("a.dlg", new, depot.revision("a.dlg", b"a\n"), depot.revision("main/a.dlg", new))
    assert depot.check(checklists_for("utf8"))[1] == []


def test_an_error_about_the_form_speaks_alone():
    assert set(found("a.dlg", JA.encode(), JA.encode("cp932"), "encoding: utf-8")) == {("invalid-encoding", "error")}


def test_new_text_that_the_old_encoding_lacks_is_named_and_kept():
    new = (JA + "// 상인\n").encode()
    draft, [reason], _ = repaired("a.dlg", JA.encode("cp932"), new)
    assert (draft.content, str(reason)[:17]) == (new, "line 4 has U+C0C1")


def test_a_code_page_is_not_guessed_for_a_letter_that_the_old_text_lacked():
    new = "café\nřeka\n".encode()
    assert repaired("a.dlg", "café\n".encode("cp1252"), new).draft.content == new


def test_a_named_target_outranks_history():
    draft = repaired("a.dlg", JA.encode("cp932"), JA.encode("cp932"), request=Request("utf-8", "cp932")).draft
    assert draft.content == JA.encode()


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.ks", "cp932"), ("a.properties", "cp932"), ("a.vbs", "utf-16"), ("a.reg", "utf-16"), ("a.csv", SIG)],
)
def test_with_no_target_only_a_form_that_is_vouched_for_is_written(name, codec):
    content = JA.encode("cp932")
    plan = repaired(name, content, content, request=Request(None, "cp932"), planner=plan_any_target)
    assert (plan.draft.content, plan.is_refused) == (JA.encode(codec), codec == "cp932")


@pytest.mark.parametrize(("name", "codec"), [("a.csv", SIG), ("a.ks", "utf-8")])
def test_a_table_gets_the_bom_that_excel_needs_and_an_unknown_kind_gets_none(name, codec):
    content = JA.encode("cp932")
    plan = repaired(name, content, content, f"encoding: utf-8, {ANY_TEXT}", request=Request("utf-8", "cp932"))
    assert plan.draft.content == JA.encode(codec)


@pytest.mark.parametrize(("name", "codec"), [("a.csv", SIG), ("a.ps1", SIG), ("a.ks", "utf-8")])
def test_new_text_in_an_ascii_file_gets_the_form_that_its_kind_needs(name, codec):
    text = '"旅の商人"\n'
    draft = repaired(name, b"a\n", text.encode("utf-16"), f"encoding: utf-8, {ANY_TEXT}").draft
    assert (draft.content, draft.file.type) == (text.encode(codec), b"text")


@pytest.mark.parametrize("entry", ["", ANY_TEXT])
@pytest.mark.parametrize("old", [b"a\n", JA.encode("cp932")], ids=["ascii", "cp932"])
def test_a_slip_into_utf16_is_kept_only_if_its_reader_is_known_to_take_it_or_it_is_asked_for(old, entry):
    new = (JA + "// 상인\n").encode("utf-16")
    for name, target, type in [("a.dlg", None, b"text"), ("a.dlg", "utf-16", b"utf16"), ("a.ini", None, b"utf16")]:
        draft = repaired(name, old, new, entry, request=Request(target)).draft
        assert (draft.content, draft.file.type) == (new, type)


@pytest.mark.parametrize("entry", ["", ANY_TEXT, f"encoding: utf-8, {ANY_TEXT}", f"encoding: cp932, {ANY_TEXT}"])
@pytest.mark.parametrize("now", ["cp932", "utf-8", "utf-16"])
def test_no_repair_gives_an_unknown_kind_a_utf8_bom_unasked(entry, now):
    requests = [Request(), Request("utf-8"), Request("utf-8", "cp932"), Request(None, "cp932")]
    olds = [b"a\n", JA.encode("cp932"), JA.encode()]
    for request, old, planner in product(requests, olds, [plan_repair, plan_any_target]):
        draft = repaired("a.dlg", old, JA.encode(now), entry, request=request, planner=planner).draft
        assert not draft.content.startswith("".encode(SIG)) and draft.file.type != b"utf8"


def test_a_policys_utf8_does_not_ask_for_it_where_that_is_not_enforced():
    old, new = JA.encode("cp932"), JA.encode()
    assert found("a.ma", old, new, "encoding: utf-8") == WARNED
    assert repaired("a.ma", old, new, "encoding: utf-8").draft.content == old


@pytest.mark.parametrize("preset", ["default", "cjk-source", "utf8", "ue3", "ue5", "sci11"])
def test_it_warns_in_every_preset(preset):
    depot = MemoryDepot()
    depot.open("a.dlg", b"a\n", depot.revision("a.dlg", b"a\n"), type="utf8")
    assert [(finding.rule, finding.severity) for finding in depot.check(checklists_for(preset))[1]] == WARNED


def test_a_table_keeps_the_bom_that_excel_has_given_it():
    old, new = JA.encode(), JA.encode(SIG)
    assert (found("a.csv", old, new), repaired("a.csv", old, new).draft.content) == (WARNED, new)
    assert repaired("a.csv", b"a\n", "b\n".encode(SIG)).draft.content == b"b\n"


def test_a_slip_of_a_source_into_utf16_ends_with_the_bom_that_msvc_needs():
    text = 'auto a = L"旅の商人";\n'
    draft = repaired("a.cpp", b"int a;\n", text.encode("utf-16"), f"encoding: utf-8, {ANY_TEXT}").draft
    assert (draft.content, draft.file.type) == (text.encode(SIG), b"text")


@pytest.mark.parametrize("name", ["a.gd", "a.tscn"])
def test_a_folders_code_page_is_not_asked_of_a_tool_that_wants_utf8(name):
    old, new, entry = JA.encode(), JA.encode("cp932"), f"encoding: cp932, {ANY_TEXT}"
    assert (found(name, old, new, entry), repaired(name, old, new, entry).draft.content) == (WARNED, old)


def test_text_whose_old_code_page_is_in_doubt_gets_its_bytes_back_and_no_guess():
    old = "A=Wieś\n".encode("cp1250")
    assert repaired("a.ini", old, old.decode("utf-8", "replace").encode()).draft.content == old
    new = old.decode("utf-8", "replace").encode() + "B=Młot\n".encode()
    assert repaired("a.ini", old, new).draft.content == new


def test_another_code_page_that_happens_to_be_valid_in_the_policys():
    text, entry = "door,とびら\nkey,かぎ\nmap,ちず\nbag,かばん\n", f"encoding: cp949, {ANY_TEXT}"
    assert found("a.csv", text.encode(), text.encode("cp932"), entry) == WARNED
    assert found("a.csv", text.encode(), text.encode("cp949"), entry) == []
