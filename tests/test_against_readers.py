"""The table of kinds, and the verdicts that follow from it, against what real tools did. No tool is needed here."""

import pytest

from p4enc.syntax.kinds import KINDS, TABLE, Basis, Form, Outcome
from support.judging import judge, places
from support.readers import CONTROL_IN_TEXT, SAMPLES, STRAYS, recorded

RECORDED = recorded()
# Where the row is about another reader than the one that could be run.
ON_WINDOWS = {
    ("c++", Form.UTF16): "MSVC reads it, and gcc does not",
    ("powershell", Form.UTF8): "5.1 takes the code page, and 7 takes UTF-8",
    ("powershell", Form.CODE_PAGE): "likewise",
    ("nsis", Form.CODE_PAGE): "makensis takes the machine's encoding, which on Linux is UTF-8",
    ("table", Form.UTF8_BOM): "Excel follows a BOM, and LibreOffice 7.4 with no dialog does not",
}


def results(kind, trial):
    return {trials[trial] for (name, _), trials in RECORDED.items() if name == kind}


def test_every_sample_is_recorded_and_every_row_that_claims_a_run_has_one():
    assert set(RECORDED) == {(kind, tool) for kind, sample in SAMPLES.items() for tool in sample.readers}
    assert {kind.name for kind in TABLE if kind.basis is Basis.RUN} <= set(SAMPLES)
    assert [key for key, trials in RECORDED.items() if not any(trials.values())] == []


@pytest.mark.parametrize("form", Form)
@pytest.mark.parametrize("kind", SAMPLES)
def test_a_row_says_no_more_than_its_tools_showed(kind, form):
    allowed = {
        frozenset({True}): {Outcome.WORKS, Outcome.VARIES, Outcome.UNKNOWN},
        frozenset({False}): {Outcome.FAILS, Outcome.VARIES},
        frozenset({True, False}): {Outcome.VARIES},
    }[frozenset(results(kind, form.name))]
    assert (KINDS[kind].reads.of(form) in allowed) == ((kind, form) not in ON_WINDOWS)


def test_a_row_that_nobody_checked_refuses_nothing_and_offers_no_bom():
    unchecked = [kind for kind in TABLE if kind.basis is Basis.UNCHECKED]
    assert [
        kind.name for kind in unchecked if Outcome.FAILS in kind.reads or kind.reads.utf8_bom is Outcome.WORKS
    ] == []


def is_refused(kind, trial, type="text"):
    sample = SAMPLES[kind]
    content = sample.content(trial)
    if kind == "powershell":
        content = b"\xef\xbb\xbf" + content
    return bool(places(judge(content, sample.file, type, "utf8", "compiler-code-pages: 65001")))


@pytest.mark.parametrize("kind", sorted(SAMPLES.keys() - {"powershell"}))
def test_a_form_is_refused_exactly_where_its_row_says_that_it_fails(kind):
    types = {Form.UTF8: "text", Form.UTF8_BOM: "text", Form.UTF16: "utf16"}
    refused = {form: is_refused(kind, form.name, type) for form, type in types.items()}
    assert refused == {form: KINDS[kind].reads.of(form) is Outcome.FAILS for form in types}


@pytest.mark.parametrize("kind", sorted(SAMPLES.keys() - {"objective-c"}))
def test_no_character_is_refused_that_a_tool_took(kind):
    trials = [*STRAYS, CONTROL_IN_TEXT]
    assert [trial for trial in trials if is_refused(kind, trial) and True in results(kind, trial)] == []


STRICT = "c++ glsl java go python gdscript shell lua cmake xml xml-document other-xml json yaml toml gettext gltf"


@pytest.mark.parametrize("kind", STRICT.split())
def test_every_character_is_refused_that_a_strict_tool_rejected(kind):
    trials = [*STRAYS, CONTROL_IN_TEXT]
    assert [trial for trial in trials if not is_refused(kind, trial) and results(kind, trial) == {False}] == []
