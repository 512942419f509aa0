"""sarif, junit, msvc and files; and what all formats have in common."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from junitparser import Error, Failure, JUnitXml

from p4enc.report.formats import FORMATS
from support.p4d import P4ENC

# What MSBuild takes for an error or a warning.
DIAGNOSTIC = re.compile(r"(.*?)(?:\((\d+),(\d+)\))? ?: (error|warning) ([^: ]+): (.*)")
AWKWARD = "日本 #1 & {0}.cpp"


@pytest.fixture
def check(p4enc):
    Path("src").mkdir()
    Path("src/a.cpp").write_bytes("int a;\n// it’s <b>\n// it’s <b>\n".encode())
    Path("src", AWKWARD).write_bytes(b"// \x01 ]]> \xe9 a\n" * 3)
    Path("src/wide.h").write_bytes("int a;\n".encode("utf-16"))
    Path("src/ok.txt").write_bytes(b"ok\n")
    return lambda format, *more: p4enc(
        "check", "--format", format, "--type", "text", *more, "src/a.cpp", f"src/{AWKWARD}"
    )


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("flags", [["missing.txt"], ["--config", "missing.yaml"]])
def test_what_could_not_be_checked_never_looks_clean(p4enc, format, flags):
    Path("ok.txt").write_bytes(b"ok\n")
    run = p4enc("check", "--format", format, *flags, "ok.txt")
    said = run.err if format == "files" else run.out
    assert (run.status, "missing." in said) == (2, True)
    assert "no findings" not in said and "No errors" not in said
    if format == "sarif":
        (sarif,) = run.json["runs"]
        assert [(result["ruleId"], result["level"]) for result in sarif["results"]] == [("could-not-check", "error")]
        assert sarif["invocations"][0]["executionSuccessful"] is False
        [location] = sarif["results"][0]["locations"]
        assert location["physicalLocation"]["artifactLocation"]["uri"] == (flags[0] if len(flags) == 1 else ".")
    elif format == "junit":
        (suite,) = JUnitXml.fromstring(run.out.encode())
        assert (suite.errors, [type(case.result[0]) for case in suite]) == (1, [Error])
    elif format == "msvc":
        assert DIAGNOSTIC.match(run.out).group(4, 5) == ("error", "could-not-check")


def test_sarif(check):
    run = check("sarif", "--max-per-rule", 2)
    (sarif,) = run.json["runs"]
    first, second, *awkward = sarif["results"]
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/a.cpp"},
        "region": {"startLine": 2, "startColumn": 6, "endColumn": 7},
        "contextRegion": {"startLine": 2, "startColumn": 1, "endColumn": 12, "snippet": {"text": "// it’s <b>"}},
    }
    assert first["partialFingerprints"] != second["partialFingerprints"]
    uri = awkward[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert uri == "src/%E6%97%A5%E6%9C%AC%20%231%20%26%20%7B0%7D.cpp"
    assert awkward[-1]["message"]["text"] == "1 more non-ascii error not shown"
    assert [rule["id"] for rule in sarif["tool"]["driver"]["rules"]] == ["non-ascii"]
    assert (run.status, run.out.isascii(), sarif["invocations"][0]["executionSuccessful"]) == (1, True, True)


def test_a_sarif_fingerprint_stays_when_its_line_moves(check):
    def fingerprint():
        return check("sarif").json["runs"][0]["results"][0]["partialFingerprints"]

    before = fingerprint()
    Path("src/a.cpp").write_bytes(b"\n\n" + Path("src/a.cpp").read_bytes())
    assert fingerprint() == before


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="no SARIF schema: set SARIF_SCHEMA to its file")
@pytest.mark.parametrize("flags", [[], ["missing.txt"], ["--max-per-rule", 1], ["--config", "missing.yaml"]])
def test_sarif_is_valid(check, flags):
    import jsonschema

    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    jsonschema.validate(check("sarif", *flags, Path("src/wide.h").absolute()).json, schema)


def test_junit(check, p4enc):
    (suite,) = JUnitXml.fromstring(check("junit").out.encode())
    cases = {case.name.replace(os.sep, "/"): case for case in suite}
    assert (suite.tests, suite.failures, list(cases)) == (3, 2, ["src/a.cpp", f"src/{AWKWARD}", "summary"])
    (failure,) = cases["src/a.cpp"].result
    assert (type(failure), failure.message) == (Failure, "2 errors: non-ascii")
    assert "a.cpp:3:6: error non-ascii" in failure.text
    (suite,) = JUnitXml.fromstring(p4enc("check", "--format", "junit", "src/wide.h", "src/ok.txt").out.encode())
    assert [case.is_passed for case in suite] == [True, True]
    assert "warning utf16-source" in next(iter(suite)).system_out


def test_msvc(check):
    *found, last = check("msvc", "--max-per-rule", 2).out.splitlines()
    places = [(Path(match[1]).name, *match.group(2, 3, 4, 5)) for match in map(DIAGNOSTIC.fullmatch, found)]
    assert places[:2] == [("a.cpp", line, "6", "error", "non-ascii") for line in "23"]
    assert places[-1] == (AWKWARD, "1", "1", "error", "non-ascii")
    assert "Fix: write ' in its place, or run: p4enc fix --write" in found[0]
    assert (len(found), DIAGNOSTIC.match(last)) == (5, None)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
def test_files_are_listed_as_p4_reads_them():
    for name in (b"-a@1.txt", b"\xe9.txt", b"two\nlines.txt"):
        Path(os.fsdecode(name)).write_bytes(b"\xe9\n")
    Path("ok.txt").write_bytes(b"ok\n")
    run = subprocess.run([P4ENC, "check", "--format", "files", "--", *sorted(os.listdir())], capture_output=True)
    assert (run.returncode, run.stdout) == (2, b"./-a%401.txt\n\xe9.txt\n")
    assert b"two\\nlines.txt: p4 -x cannot read this name" in run.stderr


def test_json_gives_the_place_of_an_edit_in_a_long_line(p4enc):
    Path("a.cpp").write_bytes(("// " + "word " * 100 + "it’s\n").encode())
    (finding,) = p4enc("check", "--format", "json", "a.cpp").json["findings"]
    assert finding["edits"] == [{"column": 506, "old": "’", "new": "'"}]
    assert finding["excerpt"][506 - finding["excerpt_column"] :] == "’s"


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_whose_findings_are_excused_is_clean(p4enc, policy, format):
    Path("a.cpp").write_bytes('f("é"); // p4enc: allow non-ascii -- a test string\n'.encode())
    config = policy("paths: [{match: //..., allow-inline: true}]")
    run = p4enc("check", "--config", config, "--format", format, "a.cpp")
    assert run.status == 0
    if format == "json":
        assert run.json["excuses"] == [{"path": "a.cpp", "line": 1, "rule": "non-ascii", "reason": "a test string"}]
        assert (run.json["checked"], run.json["files_with_findings"], run.json["excused"]) == (1, 0, 1)
    elif format == "files":
        assert run.out == ""
    else:
        assert "1 file checked, 0 skipped: no findings. Comments excuse 1 finding." in run.out
