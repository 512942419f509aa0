import pytest

from p4enc.model.file import File
from support.judging import checklists_for, judge, places


@pytest.mark.parametrize(("is_unicode", "count"), [(False, 1), (True, 0), (None, 0)])
@pytest.mark.parametrize(("name", "type"), [("設定.ini", "text"), ("設定/a.png", "binary")])
def test_only_on_a_server_that_is_known_not_to_be_unicode(is_unicode, count, name, type):
    findings = judge(b"a\n", name, type, checklists=checklists_for(is_unicode=is_unicode))
    assert (places(findings), places(findings, "warning")) == ([], [("non-ascii-name", 1)] * count)


@pytest.mark.parametrize(
    ("action", "is_new"), [(b"branch", True), (b"move/add", True), (b"edit", False), (b"delete", False)]
)
def test_only_a_new_path_counts_and_an_asset_is_not_read(action, is_new):
    checklist = checklists_for(is_unicode=False).of(File("//depot/é.png".encode(), b"binary", action))
    assert ([rule.name for rule in checklist.rules], checklist.reads_content) == (["non-ascii-name"] * is_new, False)
