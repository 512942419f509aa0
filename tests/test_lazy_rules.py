"""Most rules are loaded only for a file that is not plain ASCII."""

import subprocess
import sys
from itertools import product

import pytest

from p4enc.model.file import File
from p4enc.reading.reader import read_whole
from p4enc.rules import BLIND_TO_PLAIN_TEXT
from p4enc.rules.common.rule import Needs
from support.judging import checklists_for
from support.memory_depot import MemoryDepot
from support.random_files import NAMES, POLICIES, random_cases

LIST_LOADED_RULES = """
import sys
from p4enc.cli import main
main(["check", "a.cpp"])
print(*(name.rpartition(".")[2].replace("_", "-") for name in sys.modules if name.startswith("p4enc.rules.")))
"""


def test_no_rule_that_is_left_out_has_anything_to_say_of_plain_text():
    seen = set()
    for policy, name, type in product(POLICIES, NAMES, (b"text", b"text+kl")):
        checklist = checklists_for(*policy).of(File(b"//depot/" + name.encode(), type))
        for rule in checklist.rules:
            if rule.name in BLIND_TO_PLAIN_TEXT:
                seen.add(rule.name)
                assert not rule.objects_to_plain_ascii(checklist.traits), (rule.name, name, policy)
                assert not rule.needs & (Needs.EARLIER_REVISIONS | Needs.FONT), rule.name
    assert seen >= BLIND_TO_PLAIN_TEXT - {"bad-utf16", "unlocked-binary", "utf16-source"}


def test_plain_text_loads_none_of_them(tmp_path):
    (tmp_path / "a.cpp").write_bytes(b"int a;\n")
    (tmp_path / "p4enc.yaml").write_text("extends: cjk-source\n")
    run = subprocess.run([sys.executable, "-c", LIST_LOADED_RULES], cwd=tmp_path, capture_output=True, check=True)
    loaded = set(run.stdout.decode().splitlines()[-1].split())
    assert ("lost-text" in loaded, loaded & BLIND_TO_PLAIN_TEXT) == (True, set())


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


@pytest.mark.parametrize(("before", "rules"), [(b"// ???\n", []), ("// 日本語\n".encode(), ["lost-text"])])
def test_a_plain_suspect_needs_the_rules_only_if_it_once_had_text_to_lose(before, rules):
    depot, checklists = MemoryDepot(), checklists_for("cjk-source")
    depot.open("a.cpp", b"// ???\nint a;\n", depot.revision("a.cpp", before))
    tally, findings = depot.check(checklists)
    assert (tally.checked, [finding.rule for finding in findings]) == (1, rules)
    assert ("rules" in vars(checklists.of(depot.opened[0]))) == bool(rules)
