"""`--output FILE`."""

from pathlib import Path

import pytest

from p4enc.report.formats import FORMATS


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_written_in_utf8(p4enc, format):
    Path("é日.txt").write_bytes(b"\xe9\n")
    Path("report").write_bytes(b"an old report \xe9\n")
    run = p4enc("check", ".", "--format", format, "--output", "report")
    report = Path("report").read_bytes().decode("utf-8")
    assert (run, "an old report" in report) == ((1, "", ""), False)
    assert any(name in report for name in ("é日.txt", "\\u00e9\\u65e5.txt", "&#233;&#26085;.txt", "%E6%97%A5.txt"))
    assert "report:1" not in report


def test_the_logs_summary(p4enc):
    log = Path(__file__).with_name("log-1.0.0.jsonl")
    assert p4enc("log", log, "--output", "report").out == ""
    assert Path("report").read_text("utf-8") == p4enc("log", log).out


@pytest.mark.parametrize("command", [["check", "a"], ["log", "a"], ["check", ".", "--config", "a"]])
def test_an_input_is_not_overwritten(p4enc, command):
    Path("a").write_bytes(b"extends: utf8\n")
    run = p4enc(*command, "--output", "./a")
    assert (run.status, "would overwrite" in run.err, Path("a").read_bytes()) == (2, True, b"extends: utf8\n")


def test_a_file_that_cannot_be_written(p4enc):
    run = p4enc("check", ".", "--output", "missing/report")
    assert (run.status, "cannot write missing/report" in run.err) == (2, True)
