import pytest

from p4enc.model.finding import Finding
from p4enc.model.repair import Edit, Remedy, Request
from p4enc.report.formats.html import before_and_after


def after(excerpt, *edits, **fields):
    finding = Finding(1, 1, "", "", "", "", excerpt=excerpt, edits=tuple(Edit(1, *edit) for edit in edits), **fields)
    return "".join(before_and_after(finding)[1])


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([(2, "…", "..."), (4, "’", "'")], "a...b'c"),
        ([(6, "", ".")], "a…b’c."),
        ([(2, "…", "..."), (8, "", ".")], ""),
        ([(2, "…", "..."), (5, "", ".")], ""),
        ([(3, "’", "'")], ""),
    ],
)
def test_edits_are_shown_only_where_their_place_is_sure(edits, expected):
    assert after("a…b’c", *edits) == expected


def test_a_conversion_shows_the_text():
    remedy = Remedy(Request("utf-8", "cp932"))
    assert after("// 表示".encode("cp932").decode("ascii", "surrogateescape"), remedy=remedy) == "// 表示"
    assert after("// 表示".encode().decode("ascii", "surrogateescape"), remedy=remedy) == ""
