"""A literal that `fix` writes with escapes has lost no text, so the submit that follows is accepted."""

import pytest

from support.p4d import BOT


@pytest.mark.parametrize(
    ("preset", "line"),
    [
        ("utf8", 'f("Wait…");'),
        ("utf8", 'f("…and 한글을 저장합니다", L"Größe");'),
        ("utf8", "f('…', R\"(한글\n…)\");"),
        ("default", 'f("한글을 저장합니다", L"設定を保存します");'),
    ],
)
def test_precheck_passes_after_the_repair(ws, policy, p4enc, monkeypatch, preset, line):
    ws.server.create_user(BOT)
    monkeypatch.chdir(ws.root)
    ws.run("add", "-t", "text", ws.write("ui.cpp", f"{line}\n".encode()))
    ws.commit()
    ws.run("edit", "ui.cpp")
    ws.write("ui.cpp", f"{line} g();\n".encode())
    flags = ("--config", policy(f"extends: {preset}"), *ws.flags, "--client", ws.name)
    assert p4enc("precheck", *flags).status == 1
    run = p4enc("fix", "--write", *flags)
    assert (run.status, b"\\" in (ws.root / "ui.cpp").read_bytes()) == (0, True), run
    run = p4enc("precheck", *flags)
    assert run.status == 0, run
