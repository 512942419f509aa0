import pytest

from support.judging import checklists_for, judge, places, plan

ON = "rules: {stored-crlf: error}"


@pytest.mark.parametrize(
    ("content", "line_end", "type", "lines"),
    [
        (b"a\nb\r\nc\r\n", "unix", "text", [2]),
        (b"a\r\nb\r\n", "win", "text", []),
        (b"a\r\nb\r\r\n", "win", "text", [2]),
        (b"a\r\n", "share", "text", []),
        (b"a\r\n", "unix", "binary+l", []),
    ],
)
def test_what_would_be_stored(content, line_end, type, lines):
    assert places(judge(content, "a.ini", type, entry=ON, line_end=line_end)) == [
        ("stored-crlf", line) for line in lines
    ]


def test_it_is_off_by_default():
    assert judge(b"a\r\n", stored=True) == []


def test_the_repair_leaves_the_workspaces_own_line_ends(fix):
    assert plan(b"a\r\r\nb\r\n", "a.txt", "text", checklists_for(entry=ON))[1].content == b"a\r\nb\r\n"
    assert fix("a.txt", b"a\r\nb\r\r\n", f"paths: [{{match: //..., {ON}}}]", "--line-end", "unix")[1] == b"a\nb\n"
