import pytest

from support.judging import advice, judge, places


@pytest.mark.parametrize("name", ["a.cpp", "a.INI", "a.jpn", "a.uc", "a.py"])
def test_unlocked_binary(name):
    [finding] = judge(b"a\n", name, "xbinary")
    assert (finding.rule, finding.severity) == ("unlocked-binary", "warning")
    assert advice(b"a\n", name, "xbinary")[0].endswith(f"p4 reopen -t text+x {name}")
    assert advice(b"\x1a\n", name, "xbinary")[0].endswith(f"p4 reopen -t binary+xl {name}")
    assert judge(b"a\n", name, "binary+l") == []


@pytest.mark.parametrize("name", ["a.png", "a.uasset", "movie.ts", "README"])
def test_assets_may_be_unlocked(name):
    assert judge(b"a\n", name, "binary") == []


@pytest.mark.parametrize(("codec", "type"), [("utf-16", "utf16"), ("utf-16", "binary+l"), ("utf-16-be", "binary+l")])
def test_utf16_source(codec, type):
    findings = judge("// 中\nint a;\n".encode(codec), "a.h", type)
    assert (places(findings), places(findings, "warning")) == ([], [("utf16-source", 1)])


def test_utf16_source_on_the_server_where_it_arrives_as_ascii():
    assert places(judge(b"int a;\n", "a.h", "utf16", stored=True), "warning") == [("utf16-source", 1)]
