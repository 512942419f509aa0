"""A caller's own arguments reach two trigger lines, and gain the caller nothing."""

import re
import shutil
from pathlib import Path

import pytest

from server.administering import READ_ONLY, exact_table
from support.p4d import BOT, P4ENC, REQUEST

QUOTES = ['a" --warn-only "b', "a' --warn-only 'b", 'a\\" --warn-only \\', "%22 --warn-only", "%quote% --warn-only"]
TEXTS = [
    *QUOTES,
    *("--warn-only", "a --warn-only", "a --io --help", "a --t", "a -- b", "a --path //none/...", "%change%", "表 ソ"),
    *("a\n--warn-only\tb", "a\r\nchange:1\r\ncommand:rmt-SubmitShelf\nserverport:127.0.0.1:1"),
    *("a --unless-from-edge rmt-SubmitShelf", "a,//depot/checked/..."),
]


@pytest.fixture
def install(ws, p4enc):
    ws.protect(*READ_ONLY)
    ws.server.create_user(BOT)
    return lambda *flags: p4enc("install", *ws.flags, "--trigger-user", BOT, *flags)


def secret_of(ws):
    return ws.run("property", "-l", "-A", "-n", "p4enc.doctor-secret")[0]["value"].decode()


def ldaps(ws, user, *arguments):
    with ws.server.connect(user) as p4:
        return p4.run("ldaps", *arguments, input="", exception_level=0), list(map(str, p4.messages))


@pytest.mark.parametrize("io", [0, 1])
def test_only_the_secret_gets_doctors_answer_and_ldaps_is_otherwise_as_before(ws, install, p4enc, io):
    def answers(*guesses):
        tries = [[], ["-A"], ["-A", "-A", "-A"], *(["-t", text] for text in ("a", "", *QUOTES[:2], *guesses))]
        return [ldaps(ws, user, *arguments) for user in ("admin", "joe") for arguments in tries]

    ws.run("configure", "set", f"triggers.io={io}")
    before = answers("b", "c")
    assert install("--write").status == 0
    digest = re.search(r"--as-trigger (\w+)", exact_table(ws)[-1])[1]
    assert answers(digest, "SECRET") == before
    assert "os_account" in str(ldaps(ws, "admin", "-t", secret_of(ws)))
    assert "ok    program: p4d started" in p4enc("doctor", *ws.flags).out
    assert "p4d started" not in p4enc("doctor", "-p", ws.server.port, "-u", "joe", "--trigger-user", BOT).out


def test_the_secret_is_kept_and_is_shown_nowhere(ws, install, p4enc, tmp_path):
    program = Path(shutil.copy(P4ENC, tmp_path))
    ws.save("depot", "Depot: spec\nType: spec\nMap: spec/...\n")
    said = [install("--program", program, "--write")]
    secret = secret_of(ws)
    said += [install("--write"), install("--warn-only", "--write"), install("--remove"), p4enc("doctor", *ws.flags)]
    assert (secret_of(ws), "already has these lines" in said[1].out) == (secret, True)
    program.unlink()
    joe = ws.server.connect("joe")
    said += [ldaps(ws, "joe"), joe.run("property", "-l"), joe.run("print", "-a", "//spec/...")]
    assert ("validation failed" in str(said[-3]), "p4enc-doctor" in str(said[-1])) == (True, True)
    assert secret not in str(said)


@pytest.mark.parametrize("line", ["as installed", "with triggers.io", "with no quotes"])
def test_no_description_or_argument_of_a_populate_changes_the_verdict(ws, policy, line):
    ws.commit({"skipped/a.txt": b"\xe9\n", "checked/a.txt": b"\xe9\n"})
    config = policy("paths: [{match: //..., inherited: warning}, {match: //depot/skipped/..., skip: true}]")
    request = REQUEST.replace("%quote%", "") if line == "with no quotes" else REQUEST
    ws.set_trigger(f"--config {config} --on-error allow {'--io' * (line == 'with triggers.io')} {request}")
    ws.run("configure", "set", f"triggers.io={int(line == 'with triggers.io')}")
    ws.p4.disconnect()
    ws.p4.connect()
    for number, text in enumerate(TEXTS):
        refusal = ws.attempt("populate", "-d", text, "//depot/skipped/...", "//depot/new/...")
        assert (refusal.accepted, "error non-ascii" in refusal.output) == (False, True), text
        passing = ws.attempt("populate", "-d", text, "//depot/checked/...", f"//depot/new{number}/...")
        assert (passing.accepted, "warning non-ascii" in passing.output) == (True, True), text
    for folder in ("a --warn-only b", "a' --on-error allow 'b", "a,--warn-only", "a --t b"):
        refusal = ws.attempt("populate", "//depot/skipped/...", f"//depot/{folder}/...")
        assert (refusal.accepted, "error non-ascii" in refusal.output) == (False, True), folder
