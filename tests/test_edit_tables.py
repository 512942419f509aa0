"""The generator and the judge in support/edits, on which the accuracy figures rest."""

import pytest

from support.edits.accidents import ACCIDENTS
from support.edits.case import Case, from_line, text_of, to_line
from support.edits.code_pages import recorded
from support.edits.forms import FORMS, cells_of
from support.edits.judge import Played, failures, judge
from support.edits.tables import Tables, own_phrases

TABLES = Tables([own_phrases()])


def outcome(case, fixed):
    return failures(case, judge(case, Played({"lost-text"}, fixed, 1, {"lost-text"})))


@pytest.mark.parametrize("name", FORMS)
def test_a_rewriting_changes_no_cell(name):
    texts = ["攻撃", 'Appuyez sur "Démarrer", puis; <vite> & \\ #1 = 100%', "Открыть дверь, " * 8 + "да"]
    table = {f"K{9 - number}": {"en": f"Text {number}", "ja": text} for number, text in enumerate(texts)}
    form = FORMS[name]
    cells = form.read(form.write(table))
    assert name == "int" or set(texts) <= set(cells.values())  # An .int file's quotes are part of its cells.
    for options in form.rewritings.values():
        assert [form.read(form.write(table, **each)) for each in options] == [cells, cells]


def test_a_damaged_table_is_whole_only_with_its_text():
    for seed in range(100):
        case, _ = TABLES.damaged(seed)
        assert from_line(to_line(case)) == case
        untouched = judge(case, Played(set(), case.new, 0, set()))
        assert untouched.left and (untouched.left_of_old or case.loses_new_text), case.name
        assert outcome(case, case.whole.encode()) == [], case.name


def test_a_sound_table_parses():
    for seed in range(100):
        case, _ = TABLES.sound(seed)
        assert case.new != case.old
        assert cells_of(case.form, text_of(case.new, case.new_page))


@pytest.mark.parametrize(
    ("fixed", "expected"),
    [
        ('{"b":"\\u9632\\u5fa1", "a":"攻撃", "c":"Wieś"}', []),
        ('{"a":"攻撃", "b":"??", "c":"Wieś"}', ["left"]),
        ('{"a":"攻撃", "b":"防?", "c":"Wieś"}', ["left"]),
        ('{"a":"攻撃", "b":"防御", "c":"Wies"}', ["left"]),
        ('{"a":"防御", "b":"攻撃", "c":"Wieś"}', ["wrong"]),
        ('{"a":"攻撃", "b":"防御", "c":"Wieś", "d":"村"}', ["wrong"]),
        ('{"a":"攻撃", "b":"防御", "c":"Wieś"', ["wrong"]),
    ],
)
def test_the_judge(fixed, expected):
    whole = '{"a":"攻撃", "b":"防御", "c":"Wieś"}'
    case = Case("", "a.json", whole.encode(), b'{"a":"??", "b":"??", "c":"Wies"}', whole, "flat json")
    assert outcome(case, fixed.encode()) == expected


def test_old_text_counts_as_left_in_a_file_that_does_not_parse():
    old, whole = '{\n"a":"攻撃"\n}', '{\n"b":"防御",\n"a":"攻撃"\n}'
    for new in (bytes(20), b'{\n"b":"?,"a":"?}'):
        assert outcome(Case("", "a.json", old.encode(), new, whole, "flat json", loses_new_text=True), new) == ["left"]


@pytest.mark.parametrize(
    ("accident", "text", "own", "expected"),
    [
        ("saved as 1252", "Młot 村", 1250, "Mlot ?"),
        ("saved as 932", "Arrêter 村", 1252, "Arreter 村"),
        ("read as 437, saved as 1252", "Tür", 1252, "T++r"),
        ("read as 936", "打开门\n", 936, "鎵撳紑闂?"),
        ("read as UTF-8, then as 936", "üü", 1252, "锟斤拷"),
    ],
)
def test_what_an_accident_leaves(accident, text, own, expected):
    assert ACCIDENTS[accident].damage(text, recorded, own) == expected
