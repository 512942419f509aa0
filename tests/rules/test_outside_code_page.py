import pytest

from support.judging import checklists_for, cpp, places, plan

RULE = "outside-code-page"
ON = f"rules: {{{RULE}: error}}"


@pytest.mark.parametrize(
    ("comment", "pages"),
    [
        ("©".encode("cp1252"), {936, 949, 950, 65001}),
        ("中".encode(), {936, 949, 950}),
        (b"\x80", {65001}),
        (b"\xaa\xa1", {65001}),
        (b"\xff", {932, 936, 949, 950, 65001}),
    ],
)
def test_the_pages_that_warn(comment, pages):
    source = b"// %s .\n" % comment
    assert {page for page in (1252, 932, 936, 949, 950, 65001) if cpp(source, pages=page, entry=ON)} == pages


def test_it_is_off_by_default_and_a_file_is_reported_once():
    source = "f();\n// 中 .\n// 中 .\n"
    assert cpp(source) == cpp(source, "utf-8-sig", entry=ON) == []
    [finding] = cpp(source, pages=[1252, 936], entry=ON)
    assert (places([finding]), finding.column) == ([(RULE, 2)], 4)
    assert "MSVC on Simplified Chinese Windows (code page 936) gives warning C4819" in finding.message


def test_fix_adds_a_bom():
    content = "// 中 .\n".encode()
    assert plan(content, "a.cpp", "text", checklists_for("cjk-source", ON))[1].content == b"\xef\xbb\xbf" + content
