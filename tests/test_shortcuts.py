"""A rule may say that it need not run. That must never change a verdict."""

from contextlib import closing

import pytest

from p4enc.engine import file_check, store
from p4enc.engine.file_check import FileCheck
from p4enc.model.file import File
from p4enc.reading.reader import read_whole
from support.judging import MemorySource, checklists_for
from support.memory_depot import MemoryDepot
from support.random_files import random_cases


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
    with closing(store.Store(MemorySource(file, [bytes([byte]) for byte in content]))) as held:
        held.fetch([file])
        assert (held.is_plain(file), held.content(file)) == (False, content)


def test_an_ancestor_is_judged_only_for_a_file_that_has_findings(mocker):
    checklists, judged = checklists_for("utf8", "inherited: warning"), mocker.spy(FileCheck, "feed")
    assert outcome(checklists, "a.txt", "text", "thé\n".encode(), b"caf\xe9\n")[0] == []
    assert [call.args[1] for call in judged.call_args_list] == ["thé\n".encode()]


def test_back_outs_are_sought_only_where_they_could_lift_a_refusal(mocker):
    sought = mocker.spy(MemoryDepot, "backed_out")
    for entry, old, count in (("inherited: warning", b"\xe9\n", 0), ("", b"a\n", 0), ("inherited: warning", b"a\n", 1)):
        assert outcome(checklists_for("utf8", entry), "a.txt", "text", b"\xe9\n", old)[0]
        assert sought.call_count == count
