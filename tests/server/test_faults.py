"""Each fault ends in a refusal that says whom to ask, and in a log entry with the cause."""

import json
import random
import re
import time

import pytest

from support.p4d import BOT, PASSWORD, free_port, log_in
from support.platforms import WINDOWS
from support.relay import Relay


@pytest.fixture
def refusal(ws, policy, tmp_path):
    """Submits what is open, and gives what the submitter is told; or the log's cause, if that is withheld."""

    def submit(flags="", config="", is_withheld=False, **trigger):
        ws.set_trigger(
            f"--config {policy(f'contact: the build team{chr(10)}{config}')} --log {tmp_path}/log {flags}", **trigger
        )
        outcome = ws.submit()
        assert (outcome.accepted, "Traceback" in outcome.output) == (False, False)
        assert re.search("ask (the build team|your Perforce administrator)", outcome.output)
        entry = json.loads((tmp_path / "log").read_text())
        assert entry["verdict"] == "refused"
        reason = entry["unchecked"][0]["reason"]
        assert (reason not in outcome.output) == is_withheld
        return reason if is_withheld else outcome.output

    ws.add("dir/a.txt", b"ok\n" * 300_000)
    return submit


def test_no_server(refusal):
    assert re.search("cannot connect to 127.0.0.1:.*refused", refusal(port=f"127.0.0.1:{free_port()}"))


def test_connection_cut_mid_print(ws, refusal):
    with Relay(ws.server.port) as relay:
        relay.limit = 100_000
        assert "was lost" in refusal(port=relay.port)


def test_server_killed_mid_print(ws, p4enc):
    ws.add("a.txt", b"ok\n" * 3_000_000)
    change = ws.shelve()
    with Relay(ws.server.port) as relay:
        relay.limit, relay.at_limit = 100_000, ws.server.stop
        run = p4enc("trigger", "--change", change, "--port", relay.port, "--user", BOT)
    assert (run.status, "was lost" in run.out) == (2, True)


@pytest.mark.parametrize("after", [0, 100_000])
def test_a_server_that_stops_answering(ws, refusal, after):
    with Relay(ws.server.port) as relay:
        relay.limit, relay.at_limit = after, relay.stopped.wait
        assert "stopped answering" in refusal("--timeout 1", port=relay.port)
        assert "change" not in relay.names()[-1:]


def test_ticket_expired(ws, refusal, tmp_path):
    ws.group("brief", BOT, Timeout=1)
    bot = ws.server.create_user(BOT, ticket_file=str(tmp_path / "bot"))
    log_in(bot)
    time.sleep(2.1)
    output = refusal(f"--tickets {tmp_path}/bot")
    assert f"The account 'p4enc' has no valid ticket in {tmp_path}/bot" in output
    assert PASSWORD not in output


def test_archive_file_missing(ws, refusal):
    ws.commit()
    ws.run("integrate", "dir/a.txt", "b.txt")
    (ws.server.root / "depot/dir/a.txt,v").unlink()
    assert "the server could not send it: Librarian checkout" in refusal(is_withheld=True)


def test_archive_file_cut_short(ws, p4enc):
    ws.add("a.cpp", random.Random(0).randbytes(100_000).hex().encode(), "binary+l")
    ws.commit()
    archive = ws.server.root / "depot/a.cpp,d/1.1.gz"
    archive.chmod(0o644)
    archive.write_bytes(archive.read_bytes()[:50_000])
    run = p4enc("change", 1, *ws.flags)
    assert (run.status, "could not check //depot/a.cpp" in run.out) == (2, True)


def test_max_results(ws, refusal):
    ws.group("limited", BOT, MaxResults=2)
    for number in range(200):
        ws.add(f"{number}.txt", b"ok\n")
    assert "'p4enc' needs a group with unlimited MaxResults" in refusal()


def test_policy_missing_unreadable_or_invalid(ws, refusal, tmp_path, p4enc):
    assert "policy.yaml:2:1: unknown key: 'pathz'" in refusal(config="pathz: []", is_withheld=True)
    for location, cause in (
        (tmp_path / "none", "No such file"),
        (tmp_path, "Is a directory"),
        ("//depot/none", "no such depot file"),
    ):
        ws.set_trigger(f"--config {location}")
        outcome = ws.submit("-c", "1")
        assert (outcome.accepted, "the policy cannot be loaded" in outcome.output) == (False, True)
        assert f"cannot read {location}: {cause}" in p4enc("doctor", *ws.flags).out


def test_change_left_unexpanded(refusal):
    assert "--change is '%changeno%', not a number" in refusal(change="%changeno%")


def test_installed_on_change_submit_by_mistake(refusal):
    assert "must be of type change-content" in refusal(event="change-submit")


def test_a_change_that_does_not_exist_is_not_clean(ws, p4enc):
    run = p4enc("trigger", "--change", 99, *ws.flags)
    assert (run.status, "Change 99 unknown" in run.out) == (2, True)


def test_an_unwritable_log_leaves_the_verdict_as_it_is(ws):
    ws.set_trigger("--log /no/such/folder/log")
    assert "the log /no/such/folder/log could not be written" in ws.commit({"a.txt": b"ok\n"}).output
    ws.add("b.txt", b"\xe9\n")
    assert not ws.submit().accepted


def test_on_error_allow_lets_through_only_what_could_not_be_checked(ws):
    ws.protect(f"=read user {BOT} * -//depot/secret/...")
    ws.set_trigger("--on-error allow")
    assert "goes through because of --on-error allow" in ws.commit({"secret/a.txt": b"\xe9\n"}).output
    ws.add("secret/b.txt", b"ok\n")
    ws.add("c.txt", b"\xe9\n")
    assert not ws.submit().accepted


def test_a_file_that_is_listed_but_not_readable_refuses_only_its_own_submit(ws, refusal):
    ws.protect(f"list user {BOT} * -//depot/secret/...", f"list user {BOT} * //depot/secret/...")
    ws.set_trigger()
    ws.commit()
    ws.add("secret/a.txt", b"ok\n")
    output = refusal()
    assert "could not check //depot/secret/a.txt" in output
    assert "the account 'p4enc' needs read access" in output


@pytest.mark.parametrize(
    ("lines", "config"),
    [
        (["list user * * -//depot/secret/..."], ""),
        *(([f"read user p4enc {host} -//depot/secret/..."], "") for host in ("127.0.0.1", "127.0.*", "127.0.0.0/8")),
        (["list user p4enc * -//depot/secret/..."], "paths: [{match: [//depot/secret/..., -//....h], skip: true}]"),
        (
            ["list user p4enc * -//depot/secret/..."],
            "extends: none\npaths: [{language: c++, rules: {non-ascii: error}}]",
        ),
    ],
)
def test_a_checked_path_that_the_account_cannot_list(ws, refusal, lines, config):
    ws.protect(*lines, "super user admin * //...")
    output = refusal(config=config, is_withheld=True)
    assert "the account 'p4enc' cannot list //depot/secret/..." in output
    ws.protect(*lines, "super user admin * //...", re.search(r"protections table: (.*) \(or", output)[1])
    assert ws.submit("-c", "1").accepted


def test_an_account_that_is_given_only_part_of_the_depot(ws, refusal):
    ws.protect(f"list user {BOT} * -//...", f"read user {BOT} * //depot/dir/...")
    assert "read user p4enc * //..." in refusal(is_withheld=True)
    ws.set_trigger("--path //depot/dir/...")
    assert ws.submit("-c", "1").accepted


@pytest.mark.parametrize(
    ("line", "config"),
    [
        ("list user p4enc * -//depot/secret/...", 'paths: [{match: "//depot/secret/...", skip: true}]'),
        ("list user p4enc 10.1.2.3 -//depot/secret/...", ""),
    ],
)
def test_a_hidden_path_that_does_not_matter(ws, policy, line, config):
    ws.protect(line)
    ws.set_trigger(f"--config {policy(config)}")
    assert "p4enc" not in ws.commit({"secret/a.txt": b"ok\n"}).output


def test_a_ticket_file_that_cannot_be_read(ws, refusal, tmp_path):
    log_in(ws.server.create_user(BOT))
    (tmp_path / "tickets").mkdir()  # File modes would not stop root.
    cause = "Permission denied" if WINDOWS else "Is a directory"
    assert f"The ticket file {tmp_path}/tickets cannot be read ({cause})" in refusal(f"--tickets {tmp_path}/tickets")


def test_a_password_that_must_be_reset(ws, refusal, tmp_path):
    bot = ws.server.create_user(BOT, ticket_file=str(tmp_path / "bot"))
    log_in(bot)
    ws.run("admin", "resetpassword", "-u", BOT)
    assert "'p4enc' must set a new password itself (p4 passwd)" in refusal(f"--tickets {tmp_path}/bot")
