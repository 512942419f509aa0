"""A rule may say that it need not run. That must never change a verdict."""

from p4enc.model.file import File
from p4enc.reading.reader import read_whole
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
