"""A source that an editor saved in a code page goes back to UTF-8, though that changes its literals."""

from support.p4d import BOT

SOURCE = 'const char* title = "모험의 시작";\nconst char* frame = "╔══════╗";\n'


def test_the_literals_get_their_old_bytes(ws, policy, p4enc, monkeypatch):
    config = policy("extends: none\npaths: [{match: //..., rules: {lost-text: error}}]")
    ws.server.create_user(BOT)
    monkeypatch.chdir(ws.root)
    ws.run("add", "-t", "text", ws.write("ui.cpp", SOURCE.encode()))
    ws.commit()
    ws.run("edit", "ui.cpp")
    ws.write("ui.cpp", SOURCE.encode("cp949", "replace"))
    run = p4enc("fix", "--write", "--config", config, *ws.flags, "--client", ws.name)
    assert (run.status, (ws.root / "ui.cpp").read_bytes()) == (0, SOURCE.encode()), run
