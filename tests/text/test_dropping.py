"""A save that leaves out what its code page lacks."""

import pytest

from support.comparing import compare
from support.fixing import fixed

TABLE = """\
key,en,ja,de
sword,Sword,はがねの剣,Stählernes Schwert
herb,Herb,回復薬 x2,Kräuter
door,Door,扉を開ける,Tür öffnen
hp,HP,HPが減る,Zurück
gold,Gold,%dゴールド,Gold
night,Night,北の夜,Nacht
"""


def outcome(old, new, name="a.csv", page="ascii", **options):
    result = fixed(name, old.encode(), new.encode(page, "ignore"), **options)
    lost = [each for each in result.findings if each.rule == "lost-text"]
    return (
        [each.line for each in lost if each.severity == "error"],
        result.content.decode("utf-8-sig", "replace"),
        result,
    )


@pytest.mark.parametrize("page", ["ascii", "cp1252"])
def test_a_table_is_refused_and_comes_back_whole(page):
    errors, text, result = outcome(TABLE, TABLE, page=page)
    assert (errors, text, result.reasons) == ([2, 3, 4, 5, 6, 7], TABLE, [])
    assert "has no Japanese" in result.findings[0].message


def test_lines_that_became_blank_or_alike_come_back_if_nothing_else_changed():
    old = "Die Tür\n\n扉を開ける\n- 剣\n- 盾\nZurück\nKräuter\n"
    assert outcome(old, old, "a.txt")[:2] == ([1, 3, 4, 5, 6, 7], old)


def test_rows_that_moved_come_back_and_edited_or_new_ones_are_listed():
    heading, *rows = TABLE.replace("Night", "Dark").splitlines(keepends=True)
    meant = "".join([heading, *reversed(rows), "new,New,新しい,Neu\n"])
    _, text, result = outcome(TABLE, meant)
    assert text == meant.replace("北の夜", "").replace("新しい", "")
    assert result.reasons == ["nothing proves what the text was on lines 2, 8"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("- a 剣\n- a 盾\n", "- a 盾\n- a 剣\n", id="alike"),
        pytest.param("- a 剣\n", "- a 盾\n- a 剣\n", id="one more"),
        pytest.param("- a 剣\n- a 盾\n", "- a 剣\n", id="one fewer"),
        pytest.param('"a","剣"\n', "a,剣\n", id="quoted anew"),
    ],
)
def test_a_line_that_is_not_the_only_one_and_just_as_it_was_is_left(old, new):
    _, text, result = outcome(TABLE + old, f"{TABLE}{new}end\n", "a.txt")
    assert text == TABLE + new.replace("剣", "").replace("盾", "") + "end\n"
    assert "nothing proves" in result.reasons[0]


def without_japanese(row):
    key, english, _, _ = row.split(",")
    return f"{key},{english},,\n"


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        pytest.param(TABLE, "".join(map(without_japanese, TABLE.splitlines())), {}, id="columns were cleared"),
        pytest.param("a,剣\nb,盾\nc,弓\nd,槍\n", "a,\nb,\nc,\nd,\n", {}, id="nothing shows a tool"),
        pytest.param("a,500円\nb,20円\n", "a,500\nb,20\n", {}, id="too few"),
        pytest.param("a 1 ★\nb 2 ★\nc 3 ★\n", "a 1 \nb 2 \nc 3 \n", {}, id="only signs went"),
        pytest.param(
            "使用Docker\n安装Git\n运行Make\n", "Use Docker\nInstall Git\nRun Make\n", {"name": "a.md"}, id="translated"
        ),
        pytest.param(
            "".join(f"k{n},HP{n}が減る\n" for n in range(8)),
            "".join(f"k{n},HP{n}{' falls' * (n > 2)}\n" for n in range(8)),
            {},
            id="mostly translated",
        ),
        pytest.param(TABLE, TABLE, {"preset": "default"}, id="the policy asks for ASCII"),
        pytest.param(*["f(); // HPが減る\ng(); // MPが減る\nh(); // SPが減る\n"] * 2, {"name": "a.cs"}, id="code"),
    ],
)
def test_text_that_a_person_may_have_deleted_passes(old, new, options):
    assert outcome(old, new, **options)[0] == []


def test_text_that_is_still_there_shows_that_no_save_dropped_the_rest():
    old = "a,HPが減る\nb,MPが減る\nc,SPが減る\nd,剣\n"
    assert fixed("a.csv", old.encode(), old.replace("が減る", "").encode()).findings == []


def test_a_text_of_which_a_misreading_left_nothing_is_listed():
    old = "A=HPが減る\nB=タイトル\nC=敵の配置\nD=経験値を計算\nE=設定を保存する\nF=主人公の名前\nG=が\n"
    result = fixed("a.ini", old.encode("cp932"), old.encode("cp932").decode("utf-8", "ignore").encode())
    assert (result.content.decode(), result.reasons) == (
        old[:-2] + "\n",
        ["nothing proves what the text was on line 7"],
    )


def test_east_asian_text_alone_is_no_plain_rewording_and_each_line_can_be_asked_for():
    old = "a,HPが減る\nb,MPが減る\nc,SPが減る\n"
    comparison = compare(old, old.encode("ascii", "ignore"), is_table=True)
    assert [loss.line for loss in comparison.losses] == [0, 1, 2]
    assert [each.line for each in comparison.restorations({1})] == [1]


def test_lines_that_had_nothing_to_lose_are_no_evidence():
    plain = "".join(f'"k{number}","text"\n' for number in range(30))
    old = plain + "".join(f"h{number},HP{number}が減る\n" for number in range(8))
    new = plain.replace('"', "") + "".join(f"h{n},HP{n}{' falls' * (n > 2)}\n" for n in range(8))
    assert outcome(old, new)[0] == []


def test_a_plain_line_that_lost_its_quotes_has_lost_nothing():
    assert outcome(f'{TABLE}"ok","OK"\n', f"{TABLE}ok,OK\n")[0] == [2, 3, 4, 5, 6, 7]
