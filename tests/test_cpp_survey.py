"""The survey's short cuts must change no finding."""

import random
import re

from p4enc.syntax import c_survey
from p4enc.targets.cpp import hazards, literals, source, strays
from p4enc.text.encodings import is_valid
from support.random_files import SCALE

FRAGMENTS = [
    *(text.encode() for text in '中é。\xa0""\'\\\n\n /*La1%,='),
    *(b"\x81", b"\x95\\", b"\xff", b"\x83{", b"/*", b"*/", b"//", b'R"(', b')"', b"_T(", b"\r\n", b"\\\n"),
    *(b"#if 0\n", b"#endif\n", b"#pragma region "),
]
SEARCHES = (hazards.find_hazards, literals.find_garbled_literals, literals.find_narrowed_literals, strays.find_strays)


def random_sources():
    chance = random.Random(0)
    for _ in range(4000 * SCALE):
        data = b"".join(chance.choices(FRAGMENTS, k=chance.randint(2, 14)))
        codec = "utf-8" if is_valid(data, "utf-8") else chance.choice([None, "cp932", "cp1252"])
        pages = chance.choice([[1252], [932], [936], [65001], [1252, 932, 936, 949, 950]])
        yield data, codec, pages, codec == "utf-8" and chance.random() < 0.3


def all_findings():
    return [(each, [list(search(source.CppSource(*each))) for search in SEARCHES]) for each in random_sources()]


def test_findings_are_the_same_with_tiny_windows(monkeypatch):
    expected = all_findings()
    monkeypatch.setattr(c_survey, "WINDOW", 7)
    monkeypatch.setattr(hazards, "WINDOW", 5)
    assert all_findings() == expected


def test_findings_are_the_same_when_every_token_is_visited(monkeypatch):
    def all_suspect(text, start, _effort):
        return iter([c_survey.Stretch(start, len(text), b"", b"", b'\x81"\xff', b"x")])

    expected = all_findings()
    monkeypatch.setattr(source, "stretches", all_suspect)
    monkeypatch.setattr(c_survey, "_NEXT", re.compile(rb"(?s)(x^)?(x^)?(x^)?(x^)?(.+)"))
    monkeypatch.setattr(literals, "_may_have_one", lambda *_: True)
    monkeypatch.setattr(strays._Judge, "_is_all_sound", lambda *_: False)
    assert all_findings() == expected
    assert all(any(found[index] for _, found in expected) for index in range(len(SEARCHES)))


def test_the_first_finding_costs_no_more_than_its_own_stretch():
    large = source.CppSource("// 中\nf();\n".encode() * 100_000, "utf-8", [936])
    assert next(hazards.find_hazards(large)).offset == 6
    assert len(large._surveyed) == 1


def test_knowing_that_a_file_is_valid_changes_no_hazard():
    valid = [each for each in random_sources() if each[1] and is_valid(each[0], each[1])]
    found = [list(hazards.find_hazards(source.CppSource(*each, is_valid=True))) for each in valid]
    assert found == [list(hazards.find_hazards(source.CppSource(*each))) for each in valid]
    assert any(hazards_found for each, hazards_found in zip(valid, found, strict=True) if each[1:3] == ("cp932", [932]))
