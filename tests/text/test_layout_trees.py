"""The tree that each kind of file is read as. A text is shown as its label and spelling, and a branch with a list."""

import pytest

from p4enc.text.damage.layouts import trees_of
from p4enc.text.escapes import Dialect


def tree(text, dialect=Dialect.DATA, is_table=False):
    def shown(nodes):
        return [
            (node.label, shown(node.children()) if node.children else text[node.start : node.end]) for node in nodes
        ]

    return shown(trees_of(text, text, dialect, is_table)[0])


def is_read_as_a_table(text, dialect=Dialect.DATA):
    return tree(text, dialect) == tree(text, dialect, is_table=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\t剣\n" * 3, True),
        ("a\t剣\n" * 2, False),
        ("Title\n" + "a\t剣\n" * 9, True),
        ("A=盾\n" * 3 + "B=\t剣\n" * 3, False),
        ("a\t剣\n" * 2500 + "A note\n" * 500, True),
    ],
    ids=["three rows", "two rows", "under a title", "tabs in some lines", "notes far below"],
)
def test_a_file_of_any_name_is_a_table_if_it_begins_with_rows_of_as_many_tabs(text, expected):
    assert is_read_as_a_table(text) == expected


def test_code_that_is_aligned_with_tabs_is_no_table():
    assert not is_read_as_a_table('a\t= "剣"\n' * 3, Dialect.PROGRAM)


@pytest.mark.parametrize("text", ["", "\n\n"])
def test_an_empty_table_has_no_rows(text):
    assert tree(text, is_table=True) == []


def test_in_code_only_the_outermost_table_needs_no_key_and_only_ascii_stands_without_one():
    code = 'return {\n{ "id", "斧", a = "剣", b = "盾", c = "槍" },\n}\n'
    assert tree(code, Dialect.PROGRAM) == [(".", [("", [("", "id"), ("a", "剣"), ("b", "盾"), ("c", "槍")])])]


def test_the_declaration_and_indents_of_xml_are_no_text():
    assert tree("<?xml version='1.0'?>\n<t>\n  <a>剣</a>\n</t>\n") == [("t", [("a", [(".", "剣")])])]


def test_outside_yaml_a_backslash_continues_a_text_and_an_indent_means_nothing():
    text = "[S]\nA=剣\\\nB=盾\nC=\n  D=斧\n  槍\n"
    assert tree(text) == [("S", [("A", "剣\\\nB=盾"), ("C", []), ("D", "斧")])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a:\n  b: 剣\n\n  c: 盾\n", [("a", [("b", "剣"), ("c", "盾")])]),
        ("a:\n- 剣\n- b: 盾\n", [("a", [("", [(".", "剣")]), ("", [("b", "盾")])])]),
        ("a: 剣\n  b=盾\nc: 斧\n", [("a", "剣\n  b=盾"), ("c", "斧")]),
        ("a:\n  b: 剣\nwords\n  c: 盾\n", [("a", [("b", "剣")]), ("c", "盾")]),
        ("words\n  b=盾\n", [("b", "盾")]),
        ('a: "\n', [("a", '"')]),
    ],
    ids=[
        "a blank line",
        "a list",
        "a folded line that looks like a key",
        "a stray line ends a branch",
        "and is not folded",
        "a lone quote",
    ],
)
def test_yaml_is_read_by_its_indents(text, expected):
    assert tree(text, Dialect.YAML) == expected
