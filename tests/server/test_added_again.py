"""Text that is destroyed on its way into an added file, with no record of where it came from."""

import shutil

import pytest

from support.p4d import BOT, REQUEST

HERO = '[Hero]\nName="勇者の剣"\nHome="はじまりの村"\n'
SHOP = '[Shop]\nBuy="道具を買う"\nSell="道具を売る"\n'
LOST = HERO.encode("ascii", "replace")


def delete_and_add_again(ws):
    ws.commit({"new.ini": HERO.encode()})
    ws.run("delete", "new.ini")
    ws.commit()
    ws.add("new.ini", LOST)


def rename_by_hand(ws):
    ws.commit({"old.ini": HERO.encode(), "shop.ini": SHOP.encode()})
    ws.run("delete", "old.ini", "shop.ini")
    ws.add("new.ini", LOST)


def split(ws):
    ws.commit({"all.ini": (HERO + SHOP).encode()})
    ws.edit("all.ini", SHOP.encode())
    ws.add("new.ini", LOST)


@pytest.fixture
def run(ws, policy, p4enc):
    ws.server.create_user(BOT)
    ws.config = policy("extends: utf8")
    return lambda *words: p4enc(*words, "--config", ws.config, *ws.flags)


def losses(run):
    return [(path, line) for path, line, rule, _ in run.places if rule == "lost-text"]


@pytest.mark.parametrize("way", [delete_and_add_again, rename_by_hand, split])
@pytest.mark.parametrize("named", [[], ["//depot/new.ini"]])
def test_every_command_sees_it_and_fix_restores_it(ws, run, way, named):
    way(ws)
    both = [("//depot/new.ini", 2), ("//depot/new.ini", 3)]
    assert losses(run("precheck", "--client", ws.name, "--format", "json")) == both
    change = ws.shelve()
    assert losses(run("change", change, "--format", "json")) == both
    ws.run("shelve", "-d", "-c", change)
    ws.set_trigger(f"--config {ws.config} {REQUEST}")
    outcome = ws.submit("-c", change)
    assert (outcome.accepted, "//depot/new.ini:2:7: error lost-text" in outcome.output) == (False, True), outcome.output
    assert run("fix", "--write", "--client", ws.name, *named).status == 0
    assert (ws.root / "new.ini").read_bytes() == HERO.encode()
    assert ws.submit("-c", change).accepted


@pytest.mark.parametrize("way", [delete_and_add_again, rename_by_hand, split])
def test_a_submitted_change_shows_it(ws, run, way):
    way(ws)
    assert len(losses(run("change", ws.commit().change, "--format", "json"))) == 2


def test_old_damage_is_for_a_named_file_and_audit_lists_what_open_restores(ws, run):
    ws.commit({"a.ini": HERO.encode(), "sound.ini": SHOP.encode(), "asks.ini": b"A=Ready?\n"})
    ws.edit("a.ini", LOST)
    ws.commit()
    ws.run("populate", "//depot/a.ini", "//depot/b.ini")
    assert losses(run("audit", "//depot/...", "--format", "json")) == []
    listed = losses(run("audit", "--history", "//depot/...", "--format", "json"))
    assert listed == [(f"//depot/{name}.ini", line) for name in "ab" for line in (2, 3)]
    assert "2 files can be repaired" in run("fix", "--open", "--client", ws.name, "//depot/...").out

    ws.edit("a.ini", LOST + b"A=1\n")
    assert run("fix", "--write", "--client", ws.name).status == 0
    assert (ws.root / "a.ini").read_bytes() == LOST + b"A=1\n"
    assert run("fix", "--write", "--client", ws.name, "//depot/a.ini").status == 0
    assert (ws.root / "a.ini").read_bytes() == HERO.encode() + b"A=1\n"


def test_an_edit_of_a_revision_whose_archive_is_gone_is_refused_until_the_policy_allows_it(ws, run, policy):
    ws.add("a.ini", HERO.encode(), "text+F")
    ws.commit()
    ws.edit("a.ini", LOST)
    shutil.rmtree(ws.server.root / "depot/a.ini,d")
    ws.set_trigger(f"--config {ws.config}")
    change = ws.number()
    outcome = ws.submit("-c", change)
    assert (outcome.accepted, "rules: {lost-text: warning}" in outcome.output) == (False, True), outcome.output
    policy("extends: utf8\npaths: [{match: //depot/a.ini, rules: {lost-text: warning}}]")
    assert ws.submit("-c", change).accepted
