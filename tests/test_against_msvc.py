"""Errors must be given where real MSVC fails or compiles another program, and hardly anywhere else."""

import os
from collections import Counter
from functools import cache

import pytest

from support import msvc
from support.cpp_programs import PAGES, program
from support.cpp_repairs import repaired_programs
from support.judging import checklists_for, judge, plan
from support.msvc import Verdict

CASES = int(os.environ.get("P4ENC_ORACLE_CASES", "200"))
HARM = Verdict.FAILS | Verdict.DIFFERS

needs_cl = pytest.mark.skipif(not msvc.COMMAND, reason="CL_COMMAND does not name a cl")


@cache
def checklists(codec, page, rules=""):
    return checklists_for(
        "cjk-source", f"encoding: {codec}, compiler-code-pages: {page}, rules: {{garbled-text: off, {rules}}}"
    )


def findings_in(each, rules=""):
    return judge(each.source, "a.cpp", checklists=checklists(each.codec, each.page, rules), stored=True)


def blames_only_others(finding):
    return "MSVC" not in finding.message and ("gcc" in finding.message or "clang" in finding.message)


def require_agreement(programs, verdicts):
    counts = Counter()
    for each, verdict in zip(programs, verdicts, strict=True):
        findings = findings_in(each, "outside-code-page: warning")
        errors = [finding for finding in findings if finding.severity == "error"]
        warned = {finding.rule for finding in findings if finding.severity == "warning"}
        is_harmed = bool(verdict & HARM)
        outcome = "passed" if not errors else "others" if all(map(blames_only_others, errors)) else "refused"
        counts[is_harmed, outcome] += 1
        counts[each.page, is_harmed] += 1
        counts["C4819", "outside-code-page" in warned, Verdict.C4819 in verdict] += 1
        # MSVC also warns of a static_assert's message, which is no part of the program.
        if not is_harmed and b"static_assert" not in each.source:
            assert ("garbled-literal" in warned) == (Verdict.C4566 in verdict), each
    harmed, sound = (sum(counts[page, is_harmed] for page in PAGES) for is_harmed in (True, False))
    print(f"\n{harmed} fail or differ, {sound} do not:", dict(counts))
    assert min(counts[page, is_harmed] for page in PAGES for is_harmed in (True, False)) > len(programs) / 25
    assert counts[True, "refused"] >= harmed * 0.995
    assert counts[False, "refused"] <= sound * 0.005
    assert counts["C4819", True, False] + counts["C4819", False, True] <= len(programs) * 0.001


def test_recorded_verdicts():
    require_agreement(*msvc.recorded())


def test_a_change_to_the_programs_is_noticed(monkeypatch):
    monkeypatch.setattr(msvc, "RECORDED_SEEDS", range(10))
    with pytest.raises(AssertionError, match="not those that cl judged"):
        msvc.recorded()


def test_cl_has_confirmed_each_repair_of_a_literal():
    programs, confirmed = list(repaired_programs(msvc.REPAIRED_SEEDS)), msvc.confirmed_repairs()
    print(f"\n{len(programs)} repairs")
    unconfirmed = [each for each in programs if msvc.fingerprint(each) not in confirmed]
    assert unconfirmed == [], "these are wrong, or new to cl: see support/msvc.py to record again"
    assert len(programs) >= len(confirmed) * 0.95


@needs_cl
def test_live_repairs_of_literals():
    programs = list(repaired_programs(range(CASES)))
    print(f"\n{len(programs)} repairs")
    assert msvc.wrongly_repaired(programs) == []
    assert len(programs) > CASES / 4


@needs_cl
def test_live_verdicts():
    programs = [program(seed) for seed in range(CASES)]
    require_agreement(programs, msvc.verdicts(programs))


@needs_cl
def test_a_repaired_program_compiles_to_what_was_meant():
    repaired = {}
    for each in map(program, range(CASES)):
        for target in (None, "utf-8-bom"):
            original, draft = plan(each.source, "a.cpp", "binary+l", checklists(each.codec, each.page), target)
            if original.errors and not draft.errors:
                repaired[each._replace(source=draft.content)] = each
    found, meant = msvc.build_as_found(list(repaired)), msvc.build_as_meant(list(set(repaired.values())))
    print(f"\n{len(repaired)} repairs")
    assert [after for after, before in repaired.items() if found[after].assembly != meant[before].assembly] == []
    assert len(repaired) > CASES / 8
