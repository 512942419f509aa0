"""p4enc log, on logs that need no server. log-1.0.0.jsonl was written by that release."""

import gzip
import json
from pathlib import Path

import pytest

OLD = Path(__file__).with_name("log-1.0.0.jsonl").read_bytes()
FILE = {"path": "//depot/a.cpp", "findings": [{"rule": "non-ascii", "severity": "error", "count": 3, "lines": [1]}]}
EXCUSE = {"path": "//depot/t.cpp", "line": 4, "rule": "non-ascii", "reason": "a test"}


def entry(**fields):
    plain = {"format": 1, "time": "2027-01-04T00:00:00Z", "change": 9, "user": "min", "client": "min-pc"}
    found = {"verdict": "warned", "errors": 3, "warnings": 0, "rules": {"non-ascii": 3}, "files": [FILE]}
    return json.dumps(plain | found | fields).encode() + b"\n"


@pytest.fixture
def log(p4enc):
    def run(content, *flags, name="log"):
        Path(name).write_bytes(content)
        return p4enc("log", name, *flags)

    return run


def test_old_and_new_lines_are_summed_together(log):
    run = log(OLD + entry() + entry(shelf=True), "--format", "json")
    assert (run.status, run.json["submits"], run.json["shelves"]) == (0, 7, 1)
    assert run.json["verdicts"] == {"accepted": 1, "warned": 3, "refused": 1, "bypassed": 1, "exempt": 1}
    assert {week: row["submits"] for week, row in run.json["weeks"].items()} == {"2026-12-28": 6, "2027-01-04": 1}
    assert run.json["users"]["aiko"]["warned"] == 2
    assert run.json["rules"] == {"non-ascii": {"findings": 7, "submits": 4}}
    assert run.json["paths"] == {"//depot/a.cpp": {"errors": 3, "warnings": 0, "submits": 1}}
    assert run.json["findings_without_path"] == 4
    assert [(item["user"], item["reason"]) for item in run.json["bypasses"]] == [("admin", "出荷前の緊急修正")]


@pytest.mark.parametrize("stopped", [True, False])
def test_counts_are_not_shown_as_exact_if_the_trigger_stopped_counting(log, stopped):
    content = OLD + entry(at_least=stopped)
    assert log(content, "--format", "json").json["at_least"] is stopped
    text = log(content).out
    for words in ("By rule, at least", "By path, at least", "stopped counting in 1 submit"):
        assert (words in text) is stopped


def test_a_time_with_an_offset_is_taken_to_utc(log):
    summary = log(entry(time="2027-01-04T08:00:00+09:00"), "--format", "json").json
    assert (summary["from"], list(summary["weeks"])) == ("2027-01-03T23:00:00Z", ["2026-12-28"])


def test_whom_enforcing_would_have_refused(log):
    allowed_anyway = entry(user="kai", errors=0, rules={}, files=[], would_refuse=False)
    text = log(OLD + entry() + allowed_anyway).out
    assert "1            1  aiko; latest: 2027-01-02, change 4\n" in text
    assert "1            0  min; latest: 2027-01-04, change 9 in the workspace min-pc\n" in text
    assert text.endswith("Enforcing would have refused 3 more submits, by 2 users.\n")


def test_an_excuse_is_listed_once_with_its_first_submitter(log):
    later = entry(time="2027-02-01T00:00:00Z", user="kai", excuses=[EXCUSE | {"line": 8}], excused=1)
    text = log(later + entry(excuses=[EXCUSE], excused=1)).out
    assert "excused:\n  2027-01-04  //depot/t.cpp:4, non-ascii, first submitted by min: a test\n\n" in text


@pytest.mark.parametrize(("flags", "submits"), [(["--since", "2027/1/3"], 1), (["--by", "Aiko"], 4), (["./log"], 7)])
def test_choosing_entries(log, flags, submits):
    assert log(OLD + entry(), *flags, "--format", "json").json["submits"] == submits


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log", b"\xef\xbb\xbf" + OLD.replace(b"\n", b"\r\n\r\n")),
        ("log", OLD.rstrip()),
        ("log", OLD.replace(b"\n", b"\n\xef\xbb\xbf")),
        ("log", OLD.replace(b"\n", b"")),
        ("log.1.gz", gzip.compress(OLD)),
    ],
    ids=["windows", "no last line end", "joined with BOMs", "one line", "rotated"],
)
def test_a_log_as_it_is_copied_about(log, name, content):
    assert log(content, name=name) == log(OLD, name="plain")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (entry()[:50], "cut short"),
        (entry()[:5], "cut short"),
        (b"Perforce server error:\xff\n", "not a p4enc log entry"),
        (b"[1]\n", "not a p4enc log entry"),
        (b"[" * 100_000 + b"\n", "not a p4enc log entry"),
        (b"x" * 9_000_000 + b"\n", "not a p4enc log entry"),
        (entry(format=2), "newer p4enc"),
        (entry(errors="3"), "'errors'"),
        (entry(time="yesterday"), "'time'"),
        (entry(files=[1]), "'findings'"),
        (entry(files=[{"path": "//depot/a", "findings": [{"severity": "Error", "count": 1}]}]), "'severity'"),
        (entry(verdict="maybe"), "'verdict'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_line_that_is_no_entry_is_named_and_the_rest_count(log, line, reason):
    run = log(OLD + line + entry(), "--format", "json")
    assert (run.status, run.json["submits"], run.json["unread_count"]) == (2, 7, 1)
    assert (run.json["unread"][0]["place"], reason in run.json["unread"][0]["reason"]) == ("log:7", True)


def test_a_file_that_cannot_be_read(log, p4enc):
    for run, reason in [
        (p4enc("log", "missing"), "could not read missing"),
        (log(OLD.decode().encode("utf-16")), "UTF-16"),
        (log(gzip.compress(OLD)[:-20], name="log.gz"), "could not read log.gz"),
    ]:
        assert (run.status, reason in run.out, "These totals are incomplete" in run.out) == (2, True, True)


def test_text_from_the_log_stays_text(log):
    assert log(entry(user="\x1b[2J\ud800", verdict="bypassed", bypass="a\nb")).out.replace("\n", "").isprintable()
