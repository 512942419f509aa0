"""A rule may say that it need not run. That must never change a verdict."""

import pytest

from p4enc.engine import copies, file_check, store
from p4enc.engine.file_check import FileCheck
from p4enc.engine.filters import COUNT_ONLY
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import File
from p4enc.reading.reader import read_whole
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
    for module in (store, file_check):
        monkeypatch.setattr(module, "is_plain_text", lambda _: False)
    assert [outcome(*case) for case in cases] == quick
    assert judged.call_count - judged_quickly > judged_quickly + 300


@pytest.mark.parametrize("sign", [b"??", b"\\u653b", b"&thetasym;", b"&#1114111;", b"\\xE9"])
def test_text_is_no_plainer_for_being_cut_in_pieces(sign):
    content, file = b"A=" + sign + b"\n", File(b"//depot/a.ini", b"text")
    held = store.Store(MemorySource(file, [bytes([byte]) for byte in content])).fetch([file])
    assert (held.plain, held.content(file)) == (set(), content)


def test_an_ancestor_is_judged_only_for_a_file_that_has_findings(mocker):
    checklists, judged = checklists_for("utf8", "inherited: warning"), mocker.spy(FileCheck, "feed")
    assert outcome(checklists, "a.txt", "text", "thé\n".encode(), b"caf\xe9\n")[0] == []
    assert [call.args[1] for call in judged.call_args_list] == ["thé\n".encode()]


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
        depot.contents[copy], depot.made_from[copy], depot.opened = content, [source], [copy]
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
