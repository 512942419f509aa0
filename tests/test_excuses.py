import pytest

from p4enc.model.finding import Excuse
from p4enc.reading import reader
from support.judging import judge, places, result_of

ON = "allow-inline: true"
ALLOW = "p4enc: allow non-ascii -- test data"


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.cpp", f'f("é "); // {ALLOW}\n', 1),
        ("a.cpp", f'  // {ALLOW}\r\nf("é ");\r\n', 2),
        ("a.cpp", f'/* {ALLOW} */\nf("é ");\n', 2),
        ("a.cpp", 'f("é "); // P4ENC: Allow bidi-control,Non_ASCII -- test data\n', 1),
        ("a.py", f"f('é')  # {ALLOW}\n", 1),
        ("a.xml", f"<!-- {ALLOW} -->\n<a>é</a>\n", 2),
        ("a.ini", f"; {ALLOW}\nA=é\n", 2),
        ("a.txt", f"# {ALLOW}\né\n", 2),
    ],
)
def test_a_comment_excuses_its_own_line_or_the_next(name, text, line):
    result = result_of(f"{text}// é.\n".encode(), name, entry=ON)
    assert (places(result.findings), result.excuses) == (
        [("non-ascii", line + 1)],
        (Excuse(line, "non-ascii", "test data"),),
    )


@pytest.mark.parametrize(
    ("text", "entry", "words"),
    [
        (f'f("é "); // {ALLOW}\n', "", "does not set allow-inline"),
        ('f("é "); // p4enc: allow non-ascii\n', ON, "needs a reason"),
        ('f("é "); /* p4enc: allow non-ascii -- */\n', ON, "needs a reason"),
        ('f("é "); // p4enc: allow bidi-control -- why\n', ON, "must be ASCII"),
        (f'f("é // {ALLOW}");\n', ON, "must be ASCII"),
        (f"\ufefff(); // {ALLOW}\n", ON, "about the whole file"),
    ],
)
def test_what_excuses_nothing(text, entry, words):
    [finding] = judge(text.encode(), "a.cpp", entry=entry)
    assert words in finding.message


def test_a_finding_about_the_whole_file_stands():
    content = "A=1 # p4enc: allow wrong-type -- why\n".encode("utf-16")
    assert places(judge(content, entry=ON)) == [("wrong-type", 1)]


def test_one_rules_excuse_does_not_hide_anothers_finding():
    content = b"caf\xe9 # p4enc: allow invalid-encoding -- why\n"
    assert places(judge(content, entry=f"{ON}, encoding: utf-8")) == [("non-ascii", 1)]


def test_an_excuse_reaches_across_blocks(monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_SIZE", 40)
    assert judge(f"{'a' * 39}\n# {ALLOW}\né{'b' * 30}\n{'c' * 39}\n".encode(), entry=ON) == []
