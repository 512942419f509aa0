import json

import pytest

from support.p4d import BOT, Workspace

POLICY = "bypass: {groups: leads}\nexempt-users: importer"


@pytest.fixture
def submit_as(ws, policy, tmp_path, p4enc):
    ws.save("group", "Group: leads\nSubgroups:\n\tnight-shift\nOwners:\n\towner\nUsers:\n\tlead\n")
    ws.group("night-shift", "nested")
    ws.protect(f"list user {BOT} * -//...", f"read user {BOT} * //...")

    def submit(user, description, config=POLICY, **form):
        ws.set_trigger(f"--config {policy(config)} --log {tmp_path}/log")
        own = Workspace(ws.server, f"{user}-ws", user)
        own.add("a.txt", b"\xe9\n")
        change = own.number(description, **form)
        local = p4enc("precheck", "-c", change, "--client", own.name, "--config", policy(config), *own.flags)
        outcome = own.submit("-c", change)
        assert form or (local.status == 0) == outcome.accepted
        return outcome, json.loads((tmp_path / "log").read_text())

    return submit


@pytest.mark.parametrize("user", ["lead", "nested"])
def test_a_member_may_bypass_with_a_reason(submit_as, user):
    outcome, entry = submit_as(user, "Fix\n\t[P4ENC-BYPASS: the build is down \x1b[2J]")
    assert (outcome.accepted, "bypassed: the build is down \\x1b[2J" in outcome.output) == (True, True)
    assert (entry["verdict"], entry["user"], entry["bypass"]) == ("bypassed", user, "the build is down \\x1b[2J")


@pytest.mark.parametrize(
    ("user", "description", "config", "words"),
    [
        (
            "other",
            "p4enc-bypass: please",
            POLICY,
            "honoured only for members of the policy's bypass groups, and 'other' is not one",
        ),
        ("owner", "p4enc-bypass: please", POLICY, "'owner' is not one"),
        ("lead", "p4enc-bypass:\n\tnext line", POLICY, "needs a reason"),
        ("lead", "p4enc-bypass: please", "", "error non-ascii"),
        ("importer", "Import", "", "error non-ascii"),
    ],
)
def test_otherwise_the_refusal_stands(submit_as, user, description, config, words):
    outcome, entry = submit_as(user, description, config)
    assert (outcome.accepted, words in outcome.output, entry["bypass"]) == (False, True, None)


def test_a_restricted_change_hides_its_tag(submit_as):
    outcome, _ = submit_as("lead", "p4enc-bypass: please", type="restricted")
    assert (outcome.accepted, "restricted, which hides its description" in outcome.output) == (False, True)


def test_an_exempt_account(submit_as):
    outcome, entry = submit_as("importer", "Import")
    assert (outcome.accepted, "p4enc" in outcome.output, entry["verdict"]) == (True, False, "exempt")
