"""Which revisions a file is compared with, and what happens when it cannot be."""

import pytest

from p4enc.engine import donors, store
from support.judging import checklists_for
from support.memory_depot import MemoryDepot

HERO = '[Hero]\nName="勇者の剣"\nHome="はじまりの村"\n'
SHOP = '[Shop]\nBuy="道具を買う"\nSell="道具を売る"\n'


def lost(text):
    return text.encode("ascii", "replace")


@pytest.fixture
def depot():
    return MemoryDepot()


def check(depot, entry=""):
    return depot.check(checklists_for("utf8", entry))


def lost_lines(depot):
    tally, findings = check(depot)
    assert tally.unchecked == []
    return [finding.line for finding in findings if (finding.rule, finding.severity) == ("lost-text", "error")]


def test_a_revision_that_cannot_be_read_is_no_pass_and_the_named_setting_is_a_way_out(depot):
    depot.open("a.ini", lost(HERO), depot.revision("a.ini", None))
    tally, _ = check(depot)
    assert (tally.verdict.name, "'rules: {lost-text: warning}'" in tally.unchecked[0].reason) == ("unchecked", True)
    tally, _ = check(depot, "rules: {lost-text: warning}")
    assert (tally.verdict.name, "was not compared with" in next(iter(tally.notes))) == ("accepted", True)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (HERO.encode(), b"A=?\n", "unchecked"),
        ("A=é\n".encode(), lost(HERO), "unchecked"),
        (b"A=1\n" * 9, b"A=2\n" * 9, "accepted"),
        (b"A=1\n" * 9, HERO.encode(), "accepted"),
    ],
)
def test_over_the_limit_it_passes_only_if_there_was_no_text_to_lose(depot, monkeypatch, old, new, verdict):
    monkeypatch.setattr(store, "MAX_WHOLE_FILE", 20)
    depot.open("a.ini", new, depot.revision("a.ini", old))
    assert check(depot)[0].verdict.name == verdict


def test_revisions_that_outgrow_the_memory_are_still_read_once(depot, monkeypatch):
    monkeypatch.setattr(store, "IN_MEMORY", 100)
    for name in "abcde":
        depot.open(f"{name}.ini", lost(HERO), depot.revision(f"{name}.ini", HERO.encode()))
    assert (lost_lines(depot), len(depot.reads)) == ([2, 3] * 5, 2)


@pytest.mark.parametrize("name", ["new/a.ini", "other.ini"])
def test_an_added_file_is_compared_with_the_deleted_one_that_it_is_like(depot, name):
    depot.delete(depot.revision("b.ini", SHOP.encode()))
    depot.delete(depot.revision("a.ini", HERO.encode()))
    depot.add(name, lost(HERO))
    assert lost_lines(depot) == [2, 3]


def test_a_part_that_is_split_off_is_compared_with_the_whole(depot):
    depot.open("all.ini", HERO.encode(), depot.revision("all.ini", (HERO + SHOP).encode()))
    depot.add("shop.ini", lost(SHOP))
    assert lost_lines(depot) == [2, 3]


def test_files_that_are_joined_are_each_compared(depot):
    depot.delete(depot.revision("a.ini", HERO.encode()))
    depot.delete(depot.revision("b.ini", SHOP.encode()))
    depot.add("all.ini", lost(HERO + SHOP))
    assert lost_lines(depot) == [2, 3, 5, 6]


@pytest.mark.parametrize("edit", [b"", b"Level=2\n"])
def test_old_damage_that_moves_is_not_blamed_on_a_sound_file_that_is_like_it(depot, edit):
    for name, content, added in (("ja.ini", HERO.encode(), b""), ("ko.ini", lost(HERO), edit)):
        depot.delete(depot.revision(name, content))
        depot.add(f"new/{name}", content + added)
    assert lost_lines(depot) == []


def test_a_guessed_source_hands_nothing_down(depot):
    depot.delete(depot.revision("a.txt", b"one\ncaf\xe9\n"))
    depot.add("new/b.txt", b"one\ncaf\xe9\ntwo\n")
    assert [finding.severity for finding in check(depot, "inherited: warning")[1]] == ["error"]


def test_among_many_files_with_one_name_each_finds_its_own_with_few_comparisons(depot, mocker):
    for number in range(300):
        text = HERO + f"Level{number}=1\n"
        depot.delete(depot.revision(f"old/{number}/a.ini", text.encode()))
        depot.add(f"new/x{number}/a.ini", lost(text))
    guesses = mocker.spy(donors.Donors, "of")
    assert lost_lines(depot) == [2, 3] * 300
    assert [[older.path for older in found] for found in guesses.spy_return_list] == [
        [b"//depot/old/%d/a.ini" % number] for number in range(300)
    ]
