"""Inputs on which anything quadratic would never finish. Their times are in benchmarks/."""

import pytest

from p4enc.engine import file_check
from p4enc.policy.patterns import Pattern
from support.judging import checklists_for, judge

MANY = 100_000


@pytest.mark.parametrize(
    ("unit", "errors"),
    [
        ("/* 中", 0),
        ("/* 中\n", 0),
        ("/*中*/\n#if 0\n#if 1\n", 100_000),
        ('"中\n', MANY - 1),
        ("'中' ", MANY),
        ("/*中*/", 1),
        ("// 中\n", 0),
        ("// 中\\\n", 0),
        ("// 中\\\n/*\n", MANY),
        ('R"x(中)', 0),
        ('"\\\\中" ', MANY),
        ("1'1中%", MANY),
        ("#if 0\n// 中\nf();\n", 0),
    ],
)
def test_repeated_openers(p4enc, policy, tmp_path, unit, errors):
    (tmp_path / "a.cpp").write_bytes(unit.encode() * MANY)
    config = policy("extends: cjk-source\npaths: [{match: //..., compiler-code-pages: 936}]")
    assert p4enc("check", "--config", config, "--format", "json", "a.cpp").json["errors"] == errors


def test_a_line_of_many_blocks_is_one_finding_at_the_right_column():
    content = b"a\n" + b"x" * 3_000_000 + "é".encode() * 1_000_000 + "\nbé".encode()
    assert [finding[:2] for finding in judge(content)] == [(2, 3_000_001), (3, 2)]


def test_past_the_limit_only_cpp_that_needs_scanning_is_refused(monkeypatch):
    monkeypatch.setattr(file_check, "MAX_WHOLE_FILE", 1 << 20)
    plain, comment, checklists = b"a\n" * 400_000, "// é.\n".encode(), checklists_for("cjk-source")
    assert judge([plain] * 3, "a.cpp", checklists=checklists) == []
    assert len(judge([plain, plain, comment], "a.txt", checklists=checklists)) == 1
    for pieces in ([comment, plain, plain], [plain, plain, comment]):
        with pytest.raises(AssertionError, match="over 1 MiB, the limit"):
            judge(pieces, "a.cpp", checklists=checklists)


@pytest.mark.parametrize("wildcard", ["...", "*"])
def test_many_wildcards_on_a_long_path(wildcard):
    pattern = Pattern(("//d/" + f"{wildcard}a" * 8 + f"{wildcard}b{wildcard}c").encode())
    assert not pattern.matches(b"//d/b" + b"a" * 4000 + b"c")
    assert pattern.matches(b"//d/" + b"a" * 4000 + b"bc")
