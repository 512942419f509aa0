"""Accuracy on the corpus in data/edits, which benchmarks/edit_corpus makes.

A case that starts or stops failing fails the test. To write the list of known failures again, and see the figures:

    python tests/test_accuracy.py
"""

import tempfile
from collections import Counter

import pytest

from support.edits.case import Case, from_line
from support.edits.code_pages import DATA, recorded
from support.edits.judge import failures, judge
from support.edits.playing import play
from support.edits.tables import own_phrases

KNOWN_FAILURES = DATA / "known-failures.txt"
HEADING = """\
# The cases of tests/test_accuracy.py that p4enc gets wrong. `python tests/test_accuracy.py` writes this file.
# A damaged edit: missed (not refused); left (`fix` leaves text that it could give back); wrong (it writes wrong text);
# then-accepted (refused, but accepted after `fix` with damage left). A sound edit: refused; changed (by `fix`).
"""
# To write the list again moves none of these. Tighten them as cases are mended.
FLOORS = {"damaged": 212, "sound": 111}
CEILINGS = {"missed": 2, "left": 22, "wrong": 0, "then-accepted": 3, "refused": 2, "changed": 0}


def large_cases():
    """Those that are too large to store."""
    phrases, page = own_phrases(), recorded(932)
    languages = ("ja", "ko", "zh_CN", "ru", "fr", "pl")
    texts = [";".join(phrases[language][english] for language in languages) for english in phrases["ja"]]
    table = "".join(f"ROW_{number};{texts[number % len(texts)]}\n" for number in range(588))
    yield Case("588 rows saved as 932", "a.txt", table.encode(), page.encode(table), table, new_page="cp932")
    middle = "".join(f"K{number}=北の夜は早い。{number}番目の火を起こしておこう。\n" for number in range(36_000))
    end = "".join(f"Last{number}=橋{number}は通行止めです。\n" for number in range(100))
    old, start = f"Version=1 村\n{middle}{end}".encode(), f"Version=2 村\n{middle}"
    yield Case(
        "2.3 MB, with marks at its end", "a.ini", old, start.encode() + end.encode("ascii", "replace"), start + end
    )
    yield Case("2.3 MB, with an edit at each end", "a.ini", old, f"{start}{end}Ask=村へ戻る?\n".encode())


def all_cases():
    lines = [line for path in sorted(DATA.glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    return [*map(from_line, lines), *large_cases()]


def measure(folder):
    """The failures by case, and the totals."""
    found, totals = {}, Counter()
    for case in all_cases():
        assert case.name not in found
        found[case.name] = failures(case, judge(case, play(case, folder)))
        totals.update(["damaged" if case.is_damaged else "sound", *found[case.name]])
    return [f"{' '.join(words)}: {name}" for name, words in found.items() if words], totals


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    return measure(tmp_path_factory.mktemp("edits"))


def test_only_the_known_cases_fail(measured):
    found, known = set(measured[0]), set(KNOWN_FAILURES.read_text("utf-8").removeprefix(HEADING).splitlines())
    assert {"new": sorted(found - known), "mended": sorted(known - found)} == {"new": [], "mended": []}


def test_the_totals_are_no_worse(measured):
    totals = measured[1]
    assert {name: totals[name] for name, floor in FLOORS.items() if totals[name] < floor} == {}
    assert {name: totals[name] for name, ceiling in CEILINGS.items() if totals[name] > ceiling} == {}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        lines, totals = measure(folder)
    KNOWN_FAILURES.write_bytes((HEADING + "".join(f"{line}\n" for line in lines)).encode())
    print({name: totals[name] for name in FLOORS | CEILINGS})
