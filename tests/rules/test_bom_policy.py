import pytest

from support.judging import judge, places

BOM = b"\xef\xbb\xbf"


@pytest.mark.parametrize(
    ("content", "type", "is_missing", "is_unwanted"),
    [
        (b"a\n", "text", True, False),
        (BOM + b"a\n", "text", False, True),
        (BOM + b"a\n", "binary+l", False, True),
        (b"a\n", "utf8", False, True),
        (b"", "text", False, False),
        ("a\n".encode("utf-16"), "utf16", False, False),
    ],
)
def test_each_policy(content, type, is_missing, is_unwanted):
    for rule, is_found in (("missing-bom", is_missing), ("unwanted-bom", is_unwanted)):
        assert places(judge(content, "a.ini", type, entry=f"rules: {{{rule}: error}}")) == [(rule, 1)] * is_found


def test_turning_one_on_turns_the_other_off():
    assert judge(BOM + b"a\n", "a.hlsl", preset="ue5", entry="rules: {missing-bom: error}") == []
