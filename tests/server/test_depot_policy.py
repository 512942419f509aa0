import pytest

from support.fonts import font_file
from support.p4d import BOT

FLAGS = "--config //depot/p4enc.yaml"


@pytest.fixture
def gated(ws):
    ws.commit({"p4enc.yaml": b"extends: default\n"})
    ws.set_trigger(FLAGS)
    return ws


def test_a_change_is_judged_by_the_policy_at_head(gated):
    gated.edit("p4enc.yaml", "extends: none  # なし\r\n".encode("utf-8-sig"))
    gated.add("a.txt", b"\xe9\n")
    refusal = gated.submit()
    assert (refusal.accepted, "a.txt:1:1" in refusal.output, "p4enc.yaml:" in refusal.output) == (False, True, False)
    gated.run("reopen", "-c", "default", "a.txt")
    assert gated.submit("-c", refusal.change).accepted
    assert gated.submit().accepted


@pytest.mark.parametrize("how", ["break", "delete", "move"])
def test_a_submit_may_not_take_the_policy_away(gated, p4enc, how):
    gated.set_trigger(f"{FLAGS} --on-error allow")
    if how == "delete":
        gated.run("delete", "p4enc.yaml")
    else:
        gated.edit("p4enc.yaml", b"extends: defualt\n" if how == "break" else b"")
    if how == "move":
        gated.run("move", "p4enc.yaml", "other.yaml")
    assert p4enc("precheck", *FLAGS.split(), "--client", "ws", *gated.flags).status == 1
    outcome = gated.submit()
    assert (outcome.accepted, "//depot/p4enc.yaml:1:1: error broken-policy" in outcome.output) == (False, True)
    assert ("Did you mean 'default'" if how == "break" else "deleted or moved") in outcome.output


@pytest.mark.parametrize("is_missing", [False, True])
def test_a_repair_is_never_locked_out(ws, is_missing):
    if not is_missing:
        ws.commit({"p4enc.yaml": b"paths: [\n"})
    ws.set_trigger(FLAGS)
    ws.add("a.txt", b"ok\n")
    blocked = ws.submit()
    assert (blocked.accepted, "the policy cannot be loaded" in blocked.output) == (False, True)
    (ws.add if is_missing else ws.edit)("p4enc.yaml", b"extends: ue5\n")
    assert ws.submit().accepted
    assert ws.submit("-c", blocked.change).accepted


def test_a_skip_entry_that_mends_a_blind_spot_is_not_locked_out(gated):
    gated.protect(f"list user {BOT} * -//depot/secret/...")
    gated.edit("p4enc.yaml", b"paths: [{match: //depot/secret/..., skip: true}]\n")
    assert gated.submit().accepted


def test_a_font_beside_the_policy(ws):
    ws.add("game/0.fon", font_file(128), "binary")
    ws.commit({"game/p4enc.yaml": b"extends: sci11\npaths: [{match: //..., font: 0.fon}]\n"})
    ws.set_trigger("--config //depot/game/p4enc.yaml")
    ws.add("a.txt", "é\n".encode())
    assert "needs slot 233, and the font has 0 to 127" in ws.submit().output
    ws.edit("game/0.fon", font_file(256)[:50])
    assert "the font //depot/game/0.fon is damaged" in ws.submit().output
