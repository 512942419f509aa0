import pytest

from p4enc.text.escapes import Dialect, escapes_in, may_have_escapes, unescaped


@pytest.mark.parametrize(
    ("spelt", "dialect", "text"),
    [
        (r"\u653b\u6483!", Dialect.PROGRAM, "攻撃!"),
        (r"\uD83D\uDE00\u3042", Dialect.DATA, "😀あ"),
        (r"\U0001F600 \u{e9}", Dialect.PROGRAM, "😀 é"),
        ("caf&#233; &#xE9; &eacute; &amp;", Dialect.DATA, "café é é &"),
        (r"caf\xE9", Dialect.DATA, "café"),
        ("d\\xE9j\\\n    \\xE0\\_vu\\\n    \\ ici", Dialect.YAML, "déjà\xa0vu ici"),
        ('msgstr "caf"\n"&eacute;"', Dialect.PO, 'msgstr "café"'),
    ],
)
def test_escapes_are_read(spelt, dialect, text):
    assert (unescaped(spelt, dialect), may_have_escapes(spelt.encode())) == (text, True)
    for start, end, meaning in reversed(list(escapes_in(spelt, dialect))):
        spelt = spelt[:start] + meaning + spelt[end:]
    assert spelt == text


@pytest.mark.parametrize(
    "text", [r"C:\\users\\u1234", r"\xE3\x81\x82", r"[\ud800-\udbff]", "f(&item; a&&b);", "&#9999999;"]
)
def test_what_only_looks_like_one_is_left(text):
    assert unescaped(text, Dialect.PROGRAM) == text


@pytest.mark.parametrize("text", ["p = &item;", "a &amp; b &lt; c", "&#65;&#x41;", "&#9999999;"])
def test_a_reference_to_nothing_or_to_ascii_spells_no_other_text(text):
    assert not may_have_escapes(text.encode())
    assert may_have_escapes(text.encode() + b" &copy;")


def test_a_line_end_that_is_spelt_out_starts_no_line():
    assert unescaped(r"a&#10;b\u000ac", Dialect.DATA) == "a b c"
