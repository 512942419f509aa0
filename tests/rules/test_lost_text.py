import pytest

from support.judging import checklists_for, places
from support.memory_depot import MemoryDepot

TEXT = '[Hero]\nName="勇者"\nHome="はじまりの村"\n'
LOST = TEXT.encode("ascii", "replace")
BOTH_LINES = [("lost-text", 2), ("lost-text", 3)]


@pytest.fixture
def depot():
    return MemoryDepot()


def findings(depot, entry="", preset="default"):
    tally, found = depot.check(checklists_for(preset, entry))
    assert not tally.unchecked
    return found


def test_the_message_shows_both_lines_and_the_accident(depot):
    old = TEXT.encode("cp932")
    depot.open("a.ini", old.decode("utf-8", "replace").encode(), depot.revision("a.ini", old))
    found = findings(depot)
    assert places(found) == BOTH_LINES
    assert found[0].message == (
        'This edit destroys text. It was "勇者" in revision #1, and is now "\ufffdE\ufffd\ufffd". '
        "It was read as UTF-8, but it was Shift-JIS."
    )
    assert all(finding.remedy for finding in found)


@pytest.mark.parametrize(
    ("entry", "severity"),
    [
        ("", "error"),
        ("inherited: warning", "warning"),
        ("inherited: warning}, {match: //depot/dev/..., skip: true", "error"),
    ],
)
def test_damage_that_a_merge_brings_follows_inherited(depot, entry, severity):
    depot.open("a.ini", LOST, depot.revision("a.ini", TEXT.encode()), depot.revision("dev/a.ini", LOST))
    assert places(findings(depot, entry), severity) == BOTH_LINES


def test_a_merge_that_destroys_its_sources_text(depot):
    depot.open("a.ini", LOST, depot.revision("a.ini", b"[Hero]\n"), depot.revision("dev/a.ini", TEXT.encode()))
    found = findings(depot, "inherited: warning")
    assert (places(found), "//depot/dev/a.ini#2" in found[0].message) == (BOTH_LINES, True)


def test_a_merge_is_not_blamed_for_its_targets_old_damage(depot):
    depot.open("a.ini", LOST + b"A=1\n", depot.revision("a.ini", LOST), depot.revision("dev/a.ini", TEXT.encode()))
    assert findings(depot) == []


def test_a_line_that_cannot_be_placed_names_no_repair(depot):
    old = "A=設定画面\n// 保存\n// 読込\n// 終了\nB=1\n".encode()
    depot.open("a.ini", b"A=????\n// ??\n// ??\nB=1\n", depot.revision("a.ini", old))
    assert [(each.line, bool(each.remedy)) for each in findings(depot, preset="ue5")] == [
        (1, True),
        (2, False),
        (3, False),
    ]


def test_a_file_of_many_blocks(depot):
    filler = b"".join(b"Key%d=Value\n" % n for n in range(150_000))
    depot.open("a.ini", filler + LOST, depot.revision("a.ini", filler + TEXT.encode()))
    assert places(findings(depot)) == [("lost-text", 150_002), ("lost-text", 150_003)]


def test_new_words_in_a_save_that_took_accents_only_warn(depot):
    old = "A=Tür schließen\nB=Grün\nC=Öffnen\nD=Zurück\n"
    new = "A=Tur schließen\nB=Grun\nC=Offnen\nD=Zuruck\nE=Weiter gehen\n"
    depot.open("a.ini", new.encode(), depot.revision("a.ini", old.encode()))
    found = findings(depot, preset="utf8")
    assert (len(places(found)), places(found, "warning")) == (4, [("lost-text", 5)])
