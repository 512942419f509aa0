"""install never drops or moves a trigger line that it did not write."""

import pytest

from server.administering import READ_ONLY, exact_table
from support.p4d import BOT

OTHER = 'other form-out job "a b"'


@pytest.fixture
def install(ws, p4enc):
    ws.protect(*READ_ONLY)
    ws.server.create_user(BOT)
    return lambda *flags: p4enc("install", *ws.flags, "--trigger-user", BOT, "--write", *flags)


def is_accepted(ws, name):
    ws.p4.disconnect()  # A connection keeps the triggers that it began with.
    ws.p4.connect()
    ws.add(name, b"\xe9\n")
    accepted = ws.submit().accepted
    ws.run("revert", "//...")
    return accepted


@pytest.mark.parametrize("copies_the_command", [True, False])
def test_an_exclusion_stays_through_an_update_and_off_and_on(ws, install, p4enc, copies_the_command):
    install("--warn-only")
    gate, *rest = exact_table(ws)
    command = gate.split(" ", 3)[3] if copies_the_command else "unused"
    ws.table("triggers", "Triggers", gate, f'p4enc change-content "-//depot/a b/..." {command}', OTHER, *rest)
    assert "added by hand, and stay" in install("--no-warn-only").out
    enforcing = exact_table(ws)
    assert (is_accepted(ws, "a b/1.txt"), is_accepted(ws, "1.txt"), exact_table(ws)[2]) == (True, False, OTHER)
    said = p4enc("doctor", *ws.flags).out
    assert ("ok    trigger table" in said, "these lines all exclude" in said) == (True, True)
    install("--remove")
    assert (is_accepted(ws, "2.txt"), len(exact_table(ws))) == (True, 2)
    assert "nothing is checked" in p4enc("doctor", *ws.flags).out
    install()
    assert (is_accepted(ws, "a b/3.txt"), is_accepted(ws, "3.txt")) == (True, False)
    assert sorted(exact_table(ws)) == sorted(enforcing)


def test_the_off_switch_stops_an_added_line_and_keeps_it(ws, install):
    install()
    gate, *rest = exact_table(ws)
    added = [gate.replace("//...", path) for path in ("-//depot/ext/...", "//depot/ext/ours/...")]
    ws.table("triggers", "Triggers", gate, *added, *rest)
    before = exact_table(ws)
    assert "p4enc-off change-content -//depot/ext/ours/..." in install("--remove").out
    assert is_accepted(ws, "ext/ours/1.txt")
    install()
    assert exact_table(ws) == before
    assert [is_accepted(ws, name) for name in ("2.txt", "ext/2.txt", "ext/ours/2.txt")] == [False, True, False]


def test_new_flags_reach_a_copy_that_stands_first(ws, install):
    install("--warn-only")
    lines = exact_table(ws)
    ws.table("triggers", "Triggers", lines[0].replace("//...", "//depot/a/..."), *lines)
    install("--no-warn-only")
    assert (is_accepted(ws, "1.txt"), len(exact_table(ws))) == (False, len(lines) + 1)


@pytest.mark.parametrize("goes_off", [False, True])
def test_a_gate_that_was_narrowed_by_hand_stays_narrow(ws, install, goes_off):
    install("--warn-only")
    gate, *rest = exact_table(ws)
    lines = [gate.replace("//...", '"//depot/a b/..."'), "p4enc change-content //depot/c/... unused"]
    ws.table("triggers", "Triggers", *lines, *rest)
    if goes_off:
        install("--remove")
        assert "//depot/c" not in str(ws.run("property", "-l"))
    assert install("--no-warn-only").status == 0
    assert [is_accepted(ws, name) for name in ("1.txt", "a b/1.txt", "c/1.txt")] == [True, False, False]


def test_another_command_under_the_gates_name_is_not_replaced(ws, install, p4enc):
    lines = ['p4enc change-content //... "wrapper %change%"', 'p4enc change-commit //... "notify %change%"']
    ws.table("triggers", "Triggers", *lines)
    run = install()
    assert (run.status, "runs wrapper %change%" in run.err, exact_table(ws)) == (2, True, lines)
    assert "doctor cannot see" in p4enc("doctor", *ws.flags).out
    ws.table("triggers", "Triggers", lines[1])
    assert (install().status, install("--remove").status, exact_table(ws)) == (0, 0, lines[1:])


@pytest.mark.parametrize("flag", ["--path ", "--path="])
def test_switching_off_does_not_publish_a_path_that_was_written_by_hand(ws, install, flag):
    install()
    gate, *_ = exact_table(ws)
    gate = gate.replace("//...", "//depot/Secret/...").replace(" trigger ", f" trigger {flag}//depot/Secret/... ")
    ws.table("triggers", "Triggers", gate)
    assert install("--remove").status == 0
    assert ("Secret" in str(ws.run("property", "-l")), is_accepted(ws, "Secret/1.txt")) == (False, True)
    assert install().status == 0
    assert [is_accepted(ws, name) for name in ("1.txt", "Secret/2.txt")] == [True, False]
