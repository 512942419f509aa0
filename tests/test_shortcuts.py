"""A rule may say that it need not run. That must never change a verdict."""

import itertools
import random

import pytest

from p4enc.engine import copies, hits, store
from p4enc.engine.file_check import FileCheck
from p4enc.engine.filters import COUNT_ONLY
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import File
from p4enc.reading.reader import read_whole
from p4enc.rules import stray_character
from p4enc.text import characters, writing
from p4enc.text.damage import changed_lines, quick_scan
from p4enc.text.damage.accident import DOUBLE_BYTE, read
from p4enc.text.ranking import Evidence
from support.comparing import compare
from support.edits.tables import own_phrases
from support.judging import MemorySource, checklists_for
from support.memory_depot import MemoryDepot
from support.random_files import POLICIES, random_cases


def test_no_check_finds_anything_where_its_rule_says_that_none_can():
    passed_over = set()
    for _, content, name, type, checklists in random_cases(6000):
        file = File(b"//depot/" + name.encode(), type.encode())
        checklist = checklists.of(file)
        block = read_whole(file, checklist.traits, content)
        for rule in checklist.rules:
            if not rule.may_find(block):
                passed_over.add(rule.name)
                assert [offset for check in rule.checks for offset in check.find(block)] == [], (rule.name, content)
    assert passed_over >= {"backslash-trail", "bidi-control", "garbled-literal", "invalid-encoding", "stray-character"}


PLAIN = [b"", b"a\n", b"Name=Hero\n", b'f("?");\n', b"Gold=5?\n", b"a\r\nb\r\n", b"#!/bin/sh\n", b"a \\\n&b\n"]
PLAIN += [b"# coding: cp932\n", b'<?xml version="1.0" encoding="utf-16"?>\n']


def outcome(checklists, name, type, new, old):
    depot = MemoryDepot()
    depot.open(name, new, depot.revision(name, old, type), type=type)
    tally, findings = depot.check(checklists)
    return findings, tally.counts, tally.unchecked, tally.checked


def test_passing_plain_text_unjudged_changes_no_verdict(monkeypatch, mocker):
    judged = mocker.spy(FileCheck, "feed")
    cases = [
        (checklists, name, type, chance.choice(PLAIN), chance.choice([*PLAIN, content, "Gold=5€\n".encode()]))
        for chance, content, name, type, checklists in random_cases(1500)
    ]
    quick = [outcome(*case) for case in cases]
    judged_quickly = judged.call_count
    for module in (store, hits):
        monkeypatch.setattr(module, "is_plain_text", lambda _: False)
    assert [outcome(*case) for case in cases] == quick
    assert judged.call_count - judged_quickly > judged_quickly + 300


@pytest.mark.parametrize("sign", [b"??", b"\\u653b", b"&thetasym;", b"&#1114111;", b"\\xE9"])
def test_text_is_no_plainer_for_being_cut_in_pieces(sign):
    content, file = b"A=" + sign + b"\n", File(b"//depot/a.ini", b"text")
    held = store.Store(MemorySource(file, [bytes([byte]) for byte in content])).fetch([file])
    assert (held.plain, held.content(file)) == (set(), content)


@pytest.mark.parametrize(("new", "rules"), [(b"tea\n\x0c", []), (b"th\xe9\n", ["invalid-encoding"])])
def test_an_earlier_revision_is_judged_only_by_the_rules_that_the_file_breaks(new, rules, mocker):
    judged = mocker.spy(hits.Finder, "hits")
    outcome(checklists_for("utf8", "inherited: warning"), "a.txt", "text", new, b"caf\xe9\n")
    assert [call.args[2].name for call in judged.call_args_list if call.args[1].data == b"caf\xe9\n"] == rules


def test_back_outs_are_sought_only_where_they_could_lift_a_refusal(mocker):
    sought = mocker.spy(MemoryDepot, "backed_out")
    for entry, old, count in (("inherited: warning", b"\xe9\n", 0), ("", b"a\n", 0), ("inherited: warning", b"a\n", 1)):
        assert outcome(checklists_for("utf8", entry), "a.txt", "text", b"\xe9\n", old)[0]
        assert sought.call_count == count


def test_a_copy_gets_the_same_verdict_unread_or_uncompared(monkeypatch):
    def verdict(checklists, action, is_told):
        depot, tally = MemoryDepot(), Tally(lambda _: None)
        source = depot.revision(f"main/{name}", content, type)
        copy = File(b"//depot/new/" + name.encode(), type.encode(), action)
        depot.contents[copy], depot.parents[copy], depot.opened = content, [source], [copy]
        options = Options(copied_from=(lambda _: {copy: source}) if is_told else None)
        check_source(depot, checklists, tally, COUNT_ONLY, options)
        unread.append(tally.skipped["exact copy"])
        return tally.verdict

    monkeypatch.setattr(copies, "LEAST_COPIES", 1)
    unread = []
    forgiving = [checklists_for(preset, f"{entry}, inherited: warning".lstrip(", ")) for preset, entry in POLICIES]
    for chance, content, name, type, strict in random_cases(400):  # noqa: B007
        for checklists in (strict, chance.choice(forgiving)):
            in_full = verdict(checklists, b"add", False)
            assert verdict(checklists, b"branch", False) == verdict(checklists, b"branch", True) == in_full, content
    assert sum(unread) > 200


def test_runs_that_both_revisions_have_need_no_counting(monkeypatch):
    def changes(old, new):
        sides = [changed_lines.Side(data, None) for data in (old, new)]
        changed_lines.set_aside_shared(*sides)
        return [side.changed for side in sides]

    chance, pairs = random.Random(0), []
    kinds = [b"\n", b"}\n", b"a}\n", b"a\r\n", b"Name=\xe5\x90\x8d\n", b"Name=?\n", b"a long line that ends in a}\n"]
    for _ in range(3000):
        old = chance.choices(kinds, k=chance.randrange(60))
        new = old.copy()
        for _ in range(chance.randrange(4)):
            at = chance.randint(0, len(new))
            new[at : at + chance.randrange(9)] = chance.choices([*kinds, b"a"], k=chance.randrange(4))
        pairs.append((b"".join(old), b"".join(new)))
    monkeypatch.setattr(changed_lines, "_RUN", 8)
    monkeypatch.setattr(changed_lines, "_REACH", 100)
    quick = [changes(*pair) for pair in pairs]
    assert sum(len(changed_lines._without_shared_runs(*pair)[0]) < len(pair[0]) // 2 for pair in pairs) > 1000
    monkeypatch.setattr(changed_lines, "_without_shared_runs", lambda *sides: sides)
    assert [changes(*pair) for pair in pairs] == quick


def test_an_edit_beside_a_text_needs_no_reading_of_it(mocker):
    chance, edits = random.Random(0), []
    for language, codec in (("ja", "cp932"), ("zh_CN", "gbk"), ("ko", "cp949"), ("fr", "cp1252"), ("ru", "utf-8")):
        texts = list(own_phrases()[language].values())
        for _ in range(40):
            lines = [(f"f({number}); // ", text) for number, text in enumerate(chance.sample(texts, 6))]
            old = "".join(f"{code}{text}\n" for code, text in lines)
            code, text = lines[2]
            others = [text[::-1], text[1:], text.encode("ascii", "replace").decode(), text.encode().decode("latin-1")]
            for now in (text, chance.choice(others)):
                new = old.replace(code + text, chance.choice(["g(e, a); // ", "x ? y : z; // ", "// "]) + now)
                edits.append((*(each.encode(codec, "replace") for each in (old, new)), chance.choice([codec, None])))
    asked = mocker.spy(changed_lines, "_have_same_words")
    mocker.patch.object(changed_lines, "_is_plain_rewording", lambda *_: False)
    quick = [compare(old, new, named=named).losses for old, new, named in edits]
    assert sum(asked.spy_return_list) > 80
    mocker.patch.object(changed_lines, "_have_same_words", lambda *_: False)
    assert [compare(old, new, named=named).losses for old, new, named in edits] == quick
    assert any(quick)


def test_a_plain_rewording_needs_no_search_for_accidents(monkeypatch, mocker):
    chance, edits = random.Random(0), []
    for language, page in (("ja", "cp932"), ("zh_CN", "gbk"), ("ko", "cp949")):
        texts = list(own_phrases()[language].values())
        for codec in (page, "utf-8") * 60:
            *kept, text, other = chance.sample(texts, 6)
            text = text[: chance.choice([1, 2, 4, None])]
            saved_as, read_as = chance.sample([*DOUBLE_BYTE, "utf-8"], 2)
            misread = read(text.encode(saved_as, "replace"), read_as, as_windows=True)
            for now in ("", other, text[:2] + other, misread, "・" * len(text)):
                old, new = ("".join(f"f(); // {each}\n" for each in (*kept, last)) for last in (text, now))
                edits.append((old.encode(codec, "replace"), new.encode(codec, "replace"), codec))
    asked = mocker.spy(changed_lines, "_is_plain_rewording")
    quick = [compare(old, new, named=named).losses for old, new, named in edits]
    assert any(quick) and sum(asked.spy_return_list) > 400
    monkeypatch.setattr(changed_lines, "_is_plain_rewording", lambda *_: False)
    assert [compare(old, new, named=named).losses for old, new, named in edits] == quick


def sides_of(old, new, old_codec=None, new_codec=None):
    sides = changed_lines.Side(old, old_codec), changed_lines.Side(new, new_codec)
    changed_lines.set_aside_shared(*sides)
    return sides


def test_where_only_one_side_is_utf8_only_lines_of_ascii_are_shared():
    kept = "A=1\nB=Tür\n".encode()
    old, new = sides_of(kept, kept + b"C=B\xe4r\n")
    assert (list(old.changed), list(new.changed)) == (["B=Tür".encode()], ["B=Tür".encode(), b"C=B\xe4r"])


@pytest.mark.parametrize("codec", ["utf-8", "cp932"])
@pytest.mark.parametrize(
    ("now", "is_searched"),
    [("Open it", False), ("扉", False), ("人の日", False), ("鬱", False), ("鶺", True), ("・", True)],
)
def test_which_rewordings_are_searched_for_accidents(codec, now, is_searched):
    old, new = (f"// 憂鬱・\n// {text}\n".encode(codec) for text in ("扉を開ける", now))
    assert changed_lines.may_have_lost(*sides_of(old, new, codec, codec)) == is_searched


@pytest.mark.parametrize(
    ("new", "old_codec", "new_codec"),
    [
        pytest.param("// 扉\n".encode(), "utf-8", "cp932", id="a rewording in another encoding"),
        pytest.param("f(); // 扉を開ける\n".encode(), "utf-8", "cp932", id="the same bytes in another encoding"),
        pytest.param(b"// Door\n", "cp932", "cp932", id="UTF-8 where a code page is named"),
        pytest.param(b"// Door\n\xff", "utf-8", "utf-8", id="no longer UTF-8"),
    ],
)
def test_no_edit_is_passed_on_its_bytes_unless_both_sides_are_read_alike(new, old_codec, new_codec):
    assert changed_lines.may_have_lost(*sides_of("// 扉を開ける\n".encode(), new, old_codec, new_codec))


def test_a_code_page_that_is_left_as_ascii_may_have_had_its_bytes_dropped():
    assert changed_lines.may_have_lost(*sides_of("// タイトル\n".encode("cp932"), b"// ^Cg\n", "cp932", "cp932"))


def test_with_no_known_encoding_only_new_marks_are_a_reason_to_compare():
    old = "A=Tür\nB=Größe\n".encode("cp1252")
    assert not changed_lines.may_have_lost(*sides_of(old, old.replace(b"T\xfcr", b"B\xe4r")))
    assert changed_lines.may_have_lost(*sides_of(old, old.replace(b"T\xfcr", b"T?r")))


def test_the_characters_of_a_long_text_are_all_found(monkeypatch):
    monkeypatch.setattr(characters, "LONG_TEXT", 5)
    chance = random.Random(0)
    for _ in range(300):
        texts = ["".join(chance.choices("^]\\-az[&~|\n\0é名\udc80😀", k=chance.randrange(30))) for _ in range(3)]
        assert characters.characters_of(texts) == set("".join(texts))


def test_what_the_bytes_beyond_ascii_rule_out_is_not_in_the_file(monkeypatch):
    def found():
        quick_scan._searches.cache_clear()
        return [outcome(checklists_for("cjk-source"), "a.cpp", "text", content, b"") for content in contents]

    pieces = ["caf", "é", "Ã©", "É", "àèìò", "\xa0", "\u3000", "\u200b", "、", "@", " ", "\n", "// "]
    chance = random.Random(0)
    texts = ("".join(chance.choices(pieces, k=5)) for _ in range(300))
    contents = [text.encode(codec, "ignore") for text in texts for codec in ("utf-8", "cp932")]
    quick = found()
    spellings = stray_character._odd_spaces_in
    monkeypatch.setattr(stray_character, "_odd_spaces_in", lambda codec: [(each, b"") for each, _ in spellings(codec)])
    monkeypatch.setattr(quick_scan, "_may_match", lambda *_: True)
    assert found() == quick
    assert {finding.rule for findings, *_ in quick for finding in findings} >= {"stray-character", "garbled-text"}


def test_a_reading_that_cannot_come_close_needs_no_weighing():
    chance, left_out = random.Random(0), 0
    for phrases, codec in itertools.product(own_phrases().values(), writing.CODE_PAGES):
        texts = chance.choices([*phrases.values(), "━━━━ ああああ éééé", "it’s"], k=chance.choice([1, 3, 20]))
        evidence = Evidence(text.encode(codec, "ignore") for text in texts)
        for page in writing.CODE_PAGES:
            assert writing.least_surprise(text := evidence.read_as(page)) <= writing.surprise(text)
        named, within = [chance.choice(list(writing.CODE_PAGES))], chance.choice([0, 30])
        whole, quick = evidence.ranking(named=named), evidence.ranking(named=named, within=within)
        close = [reading for reading in whole if reading.bits <= whole[0].bits + within]
        assert quick[: len(close)] == close
        left_out += len(whole) - len(quick)
    assert left_out > 300
