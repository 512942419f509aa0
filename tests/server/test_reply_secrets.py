"""The trigger's account sees more than a submitter. Its reply tells them nothing of that, and the log has it all."""

import pytest

from support.p4d import BOT, Workspace

POLICY = "//depot/admin/p4enc.yaml"
HIDDEN = "list user dev * -//depot/Secret/...", "list user dev * -//depot/admin/..."


@pytest.fixture
def gate(ws, tmp_path):
    """Switches it on, and gives an outsider's workspace and the log."""

    def switch_on(text, *protections):
        ws.commit({"admin/p4enc.yaml": text.encode()})
        ws.protect(*HIDDEN, *protections)
        ws.set_trigger(f"--config {POLICY} --log {tmp_path / 'log'}")
        return Workspace(ws.server, "dev-ws", "dev"), tmp_path / "log"

    return switch_on


@pytest.mark.parametrize(
    ("text", "protections"),
    [
        ("extends: default", ["list user * * -//depot/Secret/..."]),
        ("extends: default", ['list user * * "-//depot/Art/a.txt Secret/..."']),
        ("paths: [{match: //depot/Secret/, skip: true}]", []),
        ("paths: [{match: //..., Secret: true}]", []),
        ("contact: [Secret\n", []),
        ("extends: sci11\npaths: [{match: //..., font: //depot/Secret/0.fon}]", []),
    ],
)
def test_a_failure_names_nothing_outside_the_change(ws, gate, p4enc, text, protections):
    outsider, log = gate(text, *protections)
    outsider.add("Art/a.txt", b"a\n")
    outcome = outsider.submit()
    assert (outcome.accepted, "secret" in outcome.output.lower()) == (False, False), outcome.output
    assert "p4enc doctor" in outcome.output
    assert "secret" in log.read_text().lower() or POLICY in log.read_text()
    doctor = p4enc("doctor", *ws.flags)
    assert (doctor.status, "FAIL  policy" in doctor.out or "Secret" in doctor.out) == (1, True)


def test_a_font_that_breaks_the_policy_does_not_show_the_policy(ws, gate):
    ws.add("Art/1.fon", b"\0", "binary")
    fonts = "[{match: //depot/A/..., font: //depot/Art/1.fon}, {match: //depot/B/..., font: //depot/A-Secret/0.fon}]"
    outsider, _ = gate(f"paths: {fonts}")
    outsider.run("sync")
    outsider.edit("Art/1.fon", b"\0\0")
    output = outsider.submit().output
    assert ("broken-policy" in output, "Secret" in output) == (True, False), output


def test_a_note_does_not_name_the_hidden_file_whose_archive_a_branch_shares(ws, gate):
    ws.commit({"Secret/a.txt": "名前\n".encode()})
    ws.run("populate", "//depot/Secret/...", "//depot/Art/...")
    outsider, log = gate("extends: utf8")
    outsider.run("sync")
    (ws.server.root / "depot/Secret/a.txt,v").unlink()
    outsider.edit("Art/a.txt", b"??\n")
    output = outsider.submit().output
    assert ("archive" in output, "Secret" in output, "Secret" in log.read_text()) == (True, False, True), output


def test_the_bypass_groups_are_not_named(gate):
    outsider, _ = gate("bypass: {groups: [secret-team]}")
    outsider.add("Art/a.txt", b"\xe9\n")
    output = outsider.submit("-d", "p4enc-bypass: late").output
    assert ("p4enc-bypass is honoured only" in output, "secret" in output) == (True, False)


def test_a_cause_that_is_about_the_changes_own_file_is_shown(gate):
    outsider, _ = gate("extends: default", f"=read user {BOT} * -//depot/Art/...")
    outsider.add("Art/a b.txt", b"a\n")
    output = outsider.submit().output
    assert ("could not check //depot/Art/a b.txt" in output, "not shown" in output) == (True, False), output


def test_lost_text_does_not_quote_the_hidden_source_of_an_unshelved_merge(ws, gate):
    ws.commit({"Secret/a.txt": b"A=1\n"})
    ws.run("populate", "//depot/Secret/...", "//depot/Art/...")
    ws.edit("Secret/a.txt", "A=1\nB=新しい秘密の台詞\n".encode())
    outsider, _ = gate("extends: utf8")
    ws.run("sync")
    ws.run("integrate", "Secret/a.txt", "Art/a.txt")
    ws.run("resolve", "-at")
    ws.edit("Art/a.txt", b"A=1\nB=????????\n")
    outsider.run("sync")
    outsider.run("unshelve", "-s", ws.shelve())
    output = outsider.submit().output
    assert ("lost-text" in output, "Secret" in output, "\\u65b0" in output) == (True, False, False), output
