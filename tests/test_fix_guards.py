"""Cases at the edge of what `fix` does. Each fails if one condition in `repair/` or `text/damage/` is taken out."""

from pathlib import Path

import pytest
import yaml

from p4enc.model.repair import Request
from support.fixing import fixed

BIDI, DOOR, QUOTE = "\u202e", "A=扉を開ける\n", "// it’s\n".encode()
WARNS = {"entry": "rules: {garbled-text: warning, lost-text: warning}"}


def encoded(text):
    codec, text = text if isinstance(text, list) else ("utf-8", text)
    return text.encode(codec, "surrogateescape") if isinstance(text, str) else text


def recorded(name):
    cases = yaml.load((Path(__file__).parent / "data" / name).read_bytes(), yaml.SafeLoader)
    return [pytest.param(each, id=id) for id, each in cases.items()]


def outcome(case):
    return fixed(case["file"], encoded(case.get("old")), encoded(case["new"]), **case.get("with", {}))


@pytest.mark.parametrize("case", recorded("repairs.yaml"))
def test_a_repair(case):
    result, reasons = outcome(case), case.get("reasons", [])
    assert result.content == encoded(case.get("fixed", case["new"]))
    assert result.type == case.get("type", case.get("with", {}).get("type", "text"))
    assert list(result.steps) == case.get("steps", list(result.steps))
    assert len(result.reasons) == len(reasons) and all(map(str.__contains__, result.reasons, reasons)), result.reasons


@pytest.mark.parametrize("case", recorded("damage.yaml"))
def test_an_edit(case):
    result = outcome(case)
    found = [each for each in result.findings if each.rule in ("lost-text", "garbled-text")]
    for severity in "error", "warning":
        assert sorted({each.line for each in found if each.severity == severity}) == case.get(f"{severity}s", [])
    assert "spans" not in case or [[each.line, each.column, each.length] for each in found] == case["spans"]
    assert result.content == encoded(case[case["fixed"]] if case["fixed"] in ("old", "new") else case["fixed"])


def test_insist_is_not_advised_to_one_who_insisted():
    garbled = f"// Café crème {BIDI} brûlée\n".encode().decode("cp1252") + "// Ã la Grüße\n"
    guessed, insisted = (fixed("a.cs", None, garbled.encode(), insists=each, **WARNS) for each in (False, True))
    assert ["would be a guess" in " ".join(each.reasons) for each in (guessed, insisted)] == [True, False]


def test_only_a_guess_is_called_one():
    assert not [
        each for each in fixed("a.bat", None, b"\n\0A\0=\0\x83\xffq\xff\n\0", "utf8").reasons if "guess" in each
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.lua", "A=剣\n".encode("utf-16"), Request("utf-8")),
        ("a.txt", DOOR.encode("cp932"), Request("utf-8", "cp932")),
    ],
)
def test_a_finding_names_the_run_of_fix_that_does_something(name, content, expected):
    assert fixed(name, None, content).findings[0].remedy.request == expected


def test_a_repair_that_is_partly_declined_is_named_for_the_rest():
    result = fixed(
        "a.cpp", "// it’s\n".encode("cp949"), f"// it’s\n// {BIDI}\n".encode(), "binary", "ue3", "encoding: cp949"
    )
    assert result.reasons and any(each.remedy for each in result.findings)


@pytest.mark.parametrize("limit", ["MAX_REMEDY_BYTES", "MAX_REMEDY_FINDINGS", "MAX_REMEDY_LEGACY_BYTES"])
def test_past_a_limit_a_check_names_the_preview_of_fix_without_trying_it(monkeypatch, limit):
    monkeypatch.setattr(f"p4enc.repair.remedies.{limit}", 0)
    contents = b"// it\x92s\n", QUOTE
    legacy, utf8 = (fixed("a.cpp", None, content, preset="default").findings[0] for content in contents)
    assert legacy.remedy.needs_a_look and legacy.remedy.request.source is None
    assert utf8.remedy.needs_a_look == (limit != "MAX_REMEDY_LEGACY_BYTES")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param(DOOR.encode(), b"A=?????\n", Request(), id="destroyed text"),
        pytest.param(DOOR.encode(), DOOR.encode("cp932"), Request(), id="a way back"),
        pytest.param(None, DOOR.encode("cp932"), Request("utf-8"), id="a conversion"),
        pytest.param(None, f"// {BIDI}\n".encode(), None, id="no repair"),
    ],
)
def test_what_is_named_for_a_file_that_is_too_large_to_try(monkeypatch, old, new, expected):
    monkeypatch.setattr("p4enc.repair.remedies.MAX_REMEDY_BYTES", 0)
    remedy = fixed("a.cs", old, new).findings[0].remedy
    assert (remedy and remedy.request) == expected


def test_the_limit_on_a_repair_counts_lines_and_not_bytes(monkeypatch):
    monkeypatch.setattr("p4enc.repair.planning.MAX_REPAIRED_LINES", 2)
    short, long = (fixed("a.cpp", None, QUOTE * count, preset="default") for count in (2, 3))
    assert (short.content, long.reasons[0][:20]) == (b"// it's\n" * 2, "it has over 2 lines,")


def test_a_run_that_uses_up_its_work_and_leaves_nothing_has_nothing_to_say(monkeypatch):
    monkeypatch.setattr("p4enc.repair.search.MAX_REPAIR_WORK", 0)
    result = fixed("a.cpp", None, QUOTE, preset="default")
    assert (result.content, result.reasons) == (b"// it's\n", [])


def test_a_finding_that_hides_another_of_its_rule_still_names_fix():
    [finding] = fixed("a.txt", None, "A=one \ufdd0\nB=two\n".encode("utf-16-le"), "utf16").findings
    assert (finding.rule, finding.remedy.request) == ("bad-utf16", Request())
