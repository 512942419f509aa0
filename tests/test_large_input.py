"""Inputs on which anything quadratic would never finish. Their times are in benchmarks/."""

import pytest

from p4enc.engine import hits, store
from p4enc.model.limits import MAX_OUTLINED
from p4enc.policy.patterns import Pattern
from p4enc.repair import planning
from p4enc.rules.common import cpp
from p4enc.syntax import c_lexer
from support.judging import checklists_for, judge, plan

MANY = 25_000
HAZARDS_ALONE = "compiler-code-pages: 936, rules: {garbled-literal: off, stray-character: off}"


@pytest.mark.parametrize(
    ("unit", "errors"),
    [
        ("/* 中", 0),
        ("/* 中\n", 0),
        ("/*中*/\n#if 0\n#if 1\n", MANY),
        ('"中\n', MANY - 1),
        ("'中' ", MANY),
        ("/*中*/", 1),
        ("// 中\n", 0),
        ("// 中\\\n", 0),
        ("// 中\\\n/*\n", MANY),
        ('R"x(中)', 0),
        ('"\\\\中" ', MANY),
        ("1'1中%", MANY),
        ("/*中*/#pragma mark ", MANY),
        ("#if 0\n// 中\nf();\n", 0),
    ],
)
def test_repeated_openers(p4enc, policy, tmp_path, unit, errors):
    (tmp_path / "a.cpp").write_bytes(unit.encode() * MANY)
    config = policy(f"extends: cjk-source\npaths: [{{match: //..., {HAZARDS_ALONE}}}]")
    assert p4enc("check", "--config", config, "--format", "json", "a.cpp").json["errors"] == errors


@pytest.mark.parametrize(
    ("start", "unit", "saved_as", "pages"),
    [
        ("", '"中","文","字",\n', "utf-8", 1252),
        ("", '"表示",', "cp932", 932),
        ("\ufeff", 'L"中", TEXT("文"),\n', "utf-8", [1252, 932]),
        ("\ufeff", "int 体力;\n", "utf-8", [1252, 932]),
        ("", '/* 中"\n */ // 中\n\n', "utf-8", 936),
        ("", "// 表.\n", "cp932", [1252, 932, 936]),
        ("// é.\n", "1'000, L'a', ", "utf-8", 936),
    ],
)
def test_sound_tables_and_comments_take_no_step_for_each_token(monkeypatch, start, unit, saved_as, pages):
    monkeypatch.setattr(c_lexer, "MAX_CLOSE_LOOKS", MANY // 2)
    checklists = checklists_for("cjk-source", f"encoding: {saved_as}, compiler-code-pages: {pages}")
    assert judge((start + unit * MANY).encode(saved_as), "a.cpp", checklists=checklists) == []


def test_past_the_limit_of_effort_a_file_is_not_passed(monkeypatch):
    monkeypatch.setattr(c_lexer, "MAX_CLOSE_LOOKS", 100)
    with pytest.raises(AssertionError, match="too many places that need a close look"):
        judge(("// é.\n" + 'R"()" ' * 200).encode(), "a.cpp", preset="cjk-source")


def test_past_the_limit_of_findings_only_a_sure_refusal_is_a_verdict(monkeypatch):
    monkeypatch.setattr(cpp, "MAX_CPP_FINDINGS", 5)
    content = ("// 中\nf();\n" * 9 + "/*中*/\nf();\n").encode()
    assert len(judge(content, "a.cpp", preset="cjk-source")) == 5
    assert len(judge(content, "a.cpp", preset="cjk-source", entry="rules: {swallowed-newline: off}")) == 1
    with pytest.raises(AssertionError, match="too many findings"):
        judge(content, "a.cpp", preset="cjk-source", entry="rules: {swallowed-newline: warning}")


def test_literals_are_repaired_in_a_file_that_earlier_repairs_have_made_large():
    escaped = b'puts("%s");\n' % (b"\\x95\\x5C" * 1000)
    content = escaped * (MAX_OUTLINED // len(escaped) + 1) + 'puts("表示");\n'.encode("cp932")
    _, repaired = plan(content, "a.cpp", "text", checklists_for("cjk-source", "encoding: cp932"))
    assert repaired.content.endswith('puts("\\x95\\x5C示");\n'.encode("cp932"))


def test_a_line_of_many_blocks_is_one_finding_at_the_right_column():
    content = b"a\n" + b"x" * 3_000_000 + "é".encode() * 1_000_000 + "\nbé".encode()
    assert [finding[:2] for finding in judge(content)] == [(2, 3_000_001), (3, 2)]


def test_past_the_limit_only_cpp_that_needs_scanning_is_refused(monkeypatch):
    for module in (hits, store):
        monkeypatch.setattr(module, "MAX_WHOLE_FILE", 1 << 20)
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


def test_past_the_cap_a_count_is_a_lower_bound(p4enc, monkeypatch, tmp_path):
    monkeypatch.setattr(hits, "MAX_FINDINGS", 20)
    (tmp_path / "a.txt").write_bytes(b"caf\xe9\n" * 30)
    assert "at least 20 errors" in p4enc("check", "a.txt").out
    report = p4enc("check", "--format", "json", "a.txt").json
    assert (report["errors"], report["at_least"]) == (20, True)


@pytest.mark.parametrize("flags", [[], ["--to", "utf-8", "--from", "cp1252"]])
def test_fix_leaves_a_file_of_too_many_lines_as_it_is(p4enc, monkeypatch, tmp_path, flags):
    monkeypatch.setattr(planning, "MAX_REPAIRED_LINES", 5)
    content = b"tea\n" * 5 + b"caf\xe9\n"
    (tmp_path / "a.txt").write_bytes(content)
    run = p4enc("fix", "--write", *flags, "a.txt")
    assert ("over 5 lines, the limit for a repair" in run.out, run.status) == (True, 1)
    assert (tmp_path / "a.txt").read_bytes() == content


@pytest.mark.parametrize(("quotes", "is_repaired"), [(5, True), (6, False)])
def test_fix_leaves_a_line_of_too_many_edits_as_it_is(p4enc, monkeypatch, tmp_path, quotes, is_repaired):
    monkeypatch.setattr("p4enc.rules.non_ascii.MAX_EDITS_ON_A_LINE", 5)
    (tmp_path / "a.cpp").write_bytes("/* it’s */".encode() * quotes)
    assert p4enc("fix", "--write", "a.cpp").status == int(not is_repaired)
    assert (tmp_path / "a.cpp").read_bytes() == ("/* it's */" if is_repaired else "/* it’s */").encode() * quotes


@pytest.mark.parametrize(("comments", "is_converted"), [(5, True), (6, False)])
def test_a_source_of_too_many_comments_keeps_its_encoding(p4enc, monkeypatch, tmp_path, comments, is_converted):
    monkeypatch.setattr("p4enc.targets.same_meaning.MAX_REGIONS", 5)
    text = "// 扉が開いているかどうかを調べる。\n" * comments
    (tmp_path / "a.cpp").write_bytes(text.encode("cp932"))
    run = p4enc("fix", "--write", "--to", "utf-8", "--from", "cp932", "a.cpp")
    assert ("over 5 comments and literals" in run.out) != is_converted
    assert (tmp_path / "a.cpp").read_bytes() == text.encode("utf-8" if is_converted else "cp932")


def test_mojibake_all_along_one_line_of_a_legacy_file_is_undone():
    word = "プレイヤープレイヤー"
    garbled, whole = ((text + "." * 700).encode("cp932") * 2000 for text in (word.encode().decode("cp932"), word))
    checklists = checklists_for("default", "encoding: cp932, rules: {non-ascii: off}")
    assert plan(b"\x82\xa0\n" + garbled, "a.txt", "text", checklists)[1].content == b"\x82\xa0\n" + whole
