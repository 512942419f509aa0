"""What `fix` promises for tables, on seeded edits judged cell by cell. P4ENC_FUZZ_SCALE multiplies their number."""

import random
from typing import NamedTuple

import pytest

from support.edits.accidents import ACCIDENTS
from support.edits.case import Case, encoded, text_of
from support.edits.forms import cells_of
from support.edits.judge import Judgement, judge
from support.edits.playing import play
from support.edits.tables import Tables, own_phrases
from support.fonts import GLYPH_RANGES, glyphs
from support.random_files import SCALE

TABLES = Tables([own_phrases()])
FIRST_SEED = 2000  # Past those that data/edits has stored.
LEAST_WHOLE = 0.95
MOST_RETYPED = 2  # A person may respell so many words of a table.


class Outcome(NamedTuple):
    case: Case
    judgement: Judgement
    is_zeroed: bool


def seeds(count):
    return range(FIRST_SEED, FIRST_SEED + count * SCALE)


def outcomes(make, count, folder):
    for case, recipe in map(make, seeds(count)):
        is_zeroed = recipe.accident in ACCIDENTS and ACCIDENTS[recipe.accident].zeroes_from is not None
        yield Outcome(case, judge(case, play(case, folder)), is_zeroed)


@pytest.fixture(scope="module")
def damaged(tmp_path_factory):
    return list(outcomes(TABLES.damaged, 150, tmp_path_factory.mktemp("damaged")))


@pytest.fixture(scope="module")
def rearranged(tmp_path_factory):
    return list(outcomes(TABLES.rearranged, 100, tmp_path_factory.mktemp("rearranged")))


def is_respelt(meant, saved):
    """With a letter for each letter, and no mark: as a person might have typed it."""
    changes = [(was, now) for was, now in zip(meant, saved, strict=False) if was != now]
    return len(meant) == len(saved) and all(was.isalpha() == now.isalpha() and now != "?" for was, now in changes)


def could_be_new(meant, saved):
    """New text can also be a question, or a hidden name."""
    is_a_question = saved.endswith("?") and saved[:-1].isascii() and is_respelt(meant[:-1], saved[:-1])
    return is_respelt(meant, saved) or is_a_question or saved == "???"


def is_past_knowing(case, judgement):
    """Whether the author might have meant all that is left. It asks the edit, and never p4enc's reasons."""
    texts = text_of(case.old, case.old_page), case.whole, text_of(case.new, case.new_page)
    old, meant, saved = (cells_of(case.form, text) or {} for text in texts)
    lost = {place for place in meant if saved.get(place) != meant[place]}
    respelt = {place for place in lost if is_respelt(meant[place], saved.get(place, ""))}
    in_new_text = {at for at in lost if old.get(at) != meant[at] and could_be_new(meant[at], saved.get(at, ""))}
    if not judgement.left_of_old and judgement.left <= len(in_new_text):
        return True
    words = {word for at in respelt - in_new_text for word in meant[at].split() if word not in saved[at].split()}
    # A programmer may make a few literals ASCII.
    retyped = respelt - in_new_text if case.form == "lua" and case.new.isascii() else words
    return respelt | in_new_text == lost and len(retyped) <= MOST_RETYPED


def test_one_fix_makes_a_table_whole_if_its_old_revision_has_the_text(damaged):
    owed = [each for each in damaged if not (each.case.loses_new_text or each.is_zeroed)]
    left = [case.name for case, judgement, _ in owed if not judgement.is_whole]
    assert len(owed) > len(damaged) / 2
    assert len(left) <= len(owed) * (1 - LEAST_WHOLE), left


def test_a_zeroed_table_is_refused_and_left_alone(damaged):
    zeroed = [each.judgement for each in damaged if each.is_zeroed]
    assert {(each.is_refused, each.is_changed, each.status) for each in zeroed} == {(True, False, 1)}


def test_no_table_is_left_damaged_with_exit_status_0(damaged, rearranged):
    silent = [each for each in damaged + rearranged if not (each.judgement.is_whole or each.judgement.status)]
    assert [case.name for case, judgement, _ in silent if not is_past_knowing(case, judgement)] == []


def test_no_cell_gets_wrong_text_though_rows_were_sorted_swapped_or_replaced(damaged, rearranged):
    assert [case.name for case, judgement, _ in damaged + rearranged if judgement.wrong] == []
    assert sum(each.judgement.is_changed for each in rearranged) > len(rearranged) * 0.9


def test_wrapped_lines_that_are_not_neighbours_make_no_word(tmp_path):
    case, _ = TABLES.rearranged(5515)
    judgement = judge(case, play(case, tmp_path))
    assert (case.form, judgement.is_refused, judgement.left_of_old) == ("po", True, 0)


def test_a_sound_table_is_never_changed(tmp_path):
    assert [case.name for case, judgement, _ in outcomes(TABLES.sound, 150, tmp_path) if judgement.is_changed] == []


def list_of_glyphs(chance, listed):
    """Some of them, as font tools lay them out."""
    start = chance.randrange(len(listed) // 2)
    some = listed[start : start + chance.choice([40, 200, 1000])]
    some = chance.choice([some, sorted(some), [glyph for glyph in some if chance.random() < 0.7]])
    separator, width = chance.choice(["", "", " ", ","]), chance.choice([1, 16, 50, len(some)])
    return "".join(separator.join(some[at : at + width]) + "\n" for at in range(0, len(some), width))


def test_a_fonts_list_is_never_changed(tmp_path):
    changed = []
    for seed in seeds(60):
        chance = random.Random(seed)
        listed, encoding = glyphs(*chance.choice(GLYPH_RANGES)), chance.choice(["utf-8", "utf-8-sig", "utf-16"])
        old, new = (encoded(list_of_glyphs(chance, listed), encoding) for _ in range(2))
        case = Case(f"list {seed}", "Glyphs.txt", chance.choice([old, None]), new)
        changed += [case.name] * (play(case, tmp_path).fixed != new)
    assert changed == []


def test_a_conversion_from_the_wrong_latin_code_page_is_undone(tmp_path):
    old = "A=¿Dónde está la niña?\nB=¡Mañana volverá!\nC=¿Añadir más?\nD=El señor está aquí\n".encode("cp1252")
    new = old.decode("cp1250").encode()
    played = play(Case("converted", "Text.ini", old, new), tmp_path)
    assert (played.errors, played.fixed, played.status) == ({"lost-text"}, old.decode("cp1252").encode(), 0)


def test_old_text_in_a_doubtful_code_page_is_converted_only_on_request(tmp_path):
    old = "A=Añadir\nB=El señor\nC=Mañana\nD=La niña\n".encode("cp1252")
    new = (old.decode("utf-8", "replace") + "E=扉を開ける\n").encode()
    case = Case("guessed", "Text.ini", old, new)
    played = play(case, tmp_path)
    assert (played.fixed, played.status) == (new, 1)
    insisted = play(case, tmp_path, insists=True)
    assert insisted.fixed.decode() == old.decode("cp1252") + "E=扉を開ける\n"
