"""Text that is destroyed on its way into an added file, with no record of where it came from."""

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
    assert (outcome.accepted, "//depot/new.ini:2:7: error lost-text" in outcome.output) == (False, True), outcome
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
