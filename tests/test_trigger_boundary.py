"""Whatever fails, p4d gets an answer that obeys --warn-only and --on-error."""

import io
import sys

import pytest

from support.stand_in import StandIn

LENIENT = [["--warn-only"], ["--on-error", "allow"], ["--on-error=allow"]]
STRICT = [[], ["--warn-only", "--no-warn-only"], ["--on-error", "refuse"], ["--request", "x", "--warn-only"]]


@pytest.fixture(params=["exit status", "triggers.io"])
def passes(request, p4enc, monkeypatch):
    server = StandIn()
    request.addfinalizer(server.stop)

    def run(*flags, content=b"ok\n"):
        server.files[b"//depot/a.txt"] = ("text", "add", content)
        words = ["trigger", "--change", 1, "--port", server.port, "--user", "p4enc"]
        if request.param == "exit status":
            result = p4enc(*words, *flags)
            return result.status == 0, result.out
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"change:1\nuser:admin\n")))
        result = p4enc(*words, "--io", *flags)
        action, *message = result.out.splitlines()
        assert (result.status, action in ("action:pass", "action:fail"), len(message) <= 1) == (0, True, True)
        return action == "action:pass", result.out

    return run


@pytest.mark.parametrize("flags", LENIENT + STRICT, ids=" ".join)
def test_a_module_that_cannot_be_imported(passes, monkeypatch, flags):
    monkeypatch.setitem(sys.modules, "p4enc.gate.gate", None)
    has_passed, said = passes(*flags)
    assert (has_passed, "ModuleNotFoundError" in said) == (flags in LENIENT, True)


@pytest.mark.parametrize("flags", LENIENT + STRICT, ids=" ".join)
@pytest.mark.parametrize("bad", ["--no-such-flag", "--timeout=soon", "--path=depot"])
def test_a_bad_flag(passes, flags, bad):
    has_passed, said = passes(bad, *flags)
    assert (has_passed, bad.partition("=")[0] in said) == (flags in LENIENT, True)


@pytest.mark.parametrize("broken", ["p4enc.report.reply.compose_reply", "p4enc.report.log.append_to_log"])
def test_a_crash_after_the_verdict_leaves_it_standing(passes, mocker, broken):
    mocker.patch(broken, side_effect=KeyError("oops"))
    assert passes("--log", "log")[0]
    has_passed, said = passes("--log", "log", "--warn-only", content=b"\xe9\n")
    assert (has_passed, "oops" in said) == (True, True)
    assert not passes("--log", "log", "--on-error", "allow", content=b"\xe9\n")[0]
