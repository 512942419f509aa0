"""Inheritance, overlap, earlier revisions and what a finding carries, with no server."""

import subprocess
import sys

import pytest

from p4enc.engine import filters, store
from p4enc.model.repair import Edit
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule
from support.judging import checklists_for, judge
from support.memory_depot import MemoryDepot

OLD = "one\ncafé\ntwo\nnaïve\n".encode()
FORGIVING = "inherited: warning"


@pytest.fixture
def depot():
    return MemoryDepot()


def severities(depot, checklists=None):
    return [
        (finding.line, finding.severity) for finding in depot.check(checklists or checklists_for(entry=FORGIVING))[1]
    ]


def test_old_findings_warn_wherever_they_move_and_a_second_copy_is_new(depot):
    depot.open("a.txt", "  naïve\r\nthé\ncafé\ncafé\n".encode(), depot.revision("a.txt", OLD))
    assert severities(depot) == [(1, "warning"), (2, "error"), (3, "warning"), (4, "error")]
    assert len(depot.reads) == 2


def test_nothing_is_inherited_unless_the_policy_says_so(depot):
    depot.open("a.txt", OLD, depot.revision("a.txt", OLD))
    assert severities(depot, checklists_for()) == [(2, "error"), (4, "error")]


@pytest.mark.parametrize(("in_all", "rules"), [(None, {"garbled-text", "non-ascii"}), (50, {"garbled-text"})])
def test_only_a_reply_of_fixed_size_stops_at_plenty_of_errors(depot, monkeypatch, in_all, rules):
    monkeypatch.setattr(filters, "_PLENTY", 3)
    depot.open("a.txt", ("CafÃ© crÃ¨me\n" * 4 + "thé\n").encode())
    tally, _ = depot.check(checklists_for(), in_all)
    assert (set(tally.by_rule), tally.has_uncounted) == (rules, bool(in_all))


def test_plenty_of_inherited_findings_do_not_hide_a_new_error(depot, monkeypatch):
    monkeypatch.setattr(filters, "_PLENTY", 3)
    old = ("CafÃ© crÃ¨me\n" * 4).encode()
    depot.open("a.txt", old + "thé\n".encode(), depot.revision("a.txt", old))
    tally, _ = depot.check(checklists_for(entry=FORGIVING), in_all=50)
    assert (tally.errors, tally.warnings) == (1, 4)


def test_two_earlier_revisions_with_one_finding_excuse_it_once(depot):
    sides = [depot.revision(name, b"\xe9\n") for name in ("a.txt", "b.txt")]
    depot.open("a.txt", b"\xe9\n\xe9\n", *sides)
    assert severities(depot) == [(1, "warning"), (2, "error")]


def test_an_earlier_revision_that_was_skipped_or_cannot_be_read_hands_nothing_down(depot):
    depot.open("a.txt", b"\xe9\n", depot.revision("a.png", b"\xe9\n", "binary"), depot.revision("b.txt", None))
    tally, [finding] = depot.check(checklists_for(entry=FORGIVING + ", rules: {lost-text: off, changed-encoding: off}"))
    assert finding.severity == "error"
    assert list(tally.notes) == ["no findings count as inherited from //depot/b.txt#2: its content never arrived"]


def test_earlier_revisions_are_read_once_and_together(depot):
    for name, content in (("a.txt", OLD), ("b.txt", b"ok\n"), ("c.txt", OLD)):
        depot.open(name, content, depot.revision(f"old-{name}", OLD))
    severities(depot)
    assert depot.reads == [[f"//depot/{age}{name}.txt" for name in "abc"] for age in ("old-", "")]


def test_one_fault_of_a_whole_file_does_not_excuse_another(depot):
    ascii_as_utf16 = b"[Core]\r\nA=1\n".decode("utf-16-le").encode()
    depot.open("a.txt", ascii_as_utf16, depot.revision("a.txt", "敵".encode(), "utf16"), type="utf16")
    depot.open("b.txt", ascii_as_utf16, depot.revision("b.txt", ascii_as_utf16, "utf16"), type="utf16")
    assert severities(depot) == [(1, "error"), (1, "warning")]


def test_a_repair_is_named_if_it_leaves_inherited_findings_old(depot):
    old = "// it’s old\n// Müller’s code\n// 中\n\n// it’s too\n".encode()
    depot.open("a.cpp", old.replace(b"\n\n", b"\nf();\n"), depot.revision("a.cpp", old))
    findings = depot.check(checklists_for(entry=FORGIVING, has_utf8_type=False))[1]
    assert [(finding.line, finding.severity, bool(finding.remedy)) for finding in findings] == [
        (1, "warning", True),
        (2, "warning", False),
        (3, "error", True),
        (3, "warning", False),
        (5, "warning", True),
    ]


def test_a_file_whose_content_never_arrives_is_not_clean(depot):
    depot.open("a.txt", None)
    tally, _ = depot.check(checklists_for())
    assert (tally.verdict.name, tally.checked, tally.unchecked[0].reason) == (
        "unchecked",
        0,
        "its content never arrived",
    )


def test_a_warning_does_not_repeat_an_errors_byte():
    findings = judge(b"caf\xe9\n", entry="encoding: utf-8, rules: {non-ascii: warning}")
    assert [(finding.rule, finding.severity) for finding in findings] == [("invalid-encoding", "error")]


def test_a_rule_that_promises_nothing_sees_every_pair(depot, mocker):
    check = Check(lambda _: [0], lambda block, _: Description(block.earlier[0].data.decode(), ""))
    rule = Rule("non-ascii", "", Rank.DAMAGE, lambda _: True, (check,), Needs.CONTENT | Needs.EARLIER_REVISIONS)
    mocker.patch("p4enc.policy.checklists.rules_named", return_value=[rule])
    depot.open("a.txt", b"is", depot.revision("a.txt", b"was"))
    assert [finding.message for finding in depot.check(checklists_for())[1]] == ["was"]


def test_a_finding_has_a_span_an_excerpt_and_its_edits():
    [finding] = judge("a;\nf(); // it’s — x\n".encode(), "a.cpp")
    assert (finding.line, finding.column, finding.length, finding.excerpt) == (2, 11, 1, "f(); // it’s — x")
    assert finding.edits == (Edit(2, 11, "’", "'"), Edit(2, 14, "—", "--"))


def test_a_fingerprint_outlasts_the_run_and_a_move(tmp_path):
    (tmp_path / "a.txt").write_bytes("\n\n  café\n".encode())
    command = [sys.executable, "-m", "p4enc", "check", "--format", "json", "a.txt"]
    first, second = judge("café\nthé\n".encode())
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert (first.fingerprint in output, second.fingerprint in output) == (True, False)


def test_a_file_that_is_too_large_to_hold_still_inherits(depot, monkeypatch):
    monkeypatch.setattr(store, "MAX_WHOLE_FILE", 5)
    depot.open("a.txt", OLD + "thé\n".encode(), depot.revision("a.txt", OLD))
    checklists = checklists_for(entry=FORGIVING + ", rules: {lost-text: off}")
    assert severities(depot, checklists) == [(2, "warning"), (4, "warning"), (5, "error")]
