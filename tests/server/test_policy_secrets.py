"""A policy names paths. Nobody from whom one is hidden may read it, and it holds no line of anyone's files."""

import re
from pathlib import Path

import pytest

from p4enc.perforce.server import Login, Server
from server.administering import state, table
from support.p4d import Workspace
from support.platforms import typed_words

POLICY = "//depot/admin/p4enc.yaml"
LINE = "扉が開いているかどうかを調べる"
SUPER = "super user admin * //..."
# As release 1.1.0 wrote it.
OLD = f"""extends: default
paths:
  # //depot/Secret: Shift-JIS.
  # Of 4 files beyond ASCII, it fits 4.
  #   0.cpp: "// {LINE}"
  - match: //depot/Secret/...
    encoding: cp932
    rules: {{non-ascii: off}}
"""
TABLES = {
    "grants": ["write user coder * //...", "write user artist * //depot/Art/..."],
    "groups": ["write group code * //depot/...", "write group art * //depot/Art/..."],
    "exclusion": ["write user * * //...", "list user artist * -//depot/Secret/..."],
    "regrant": ["write user * * //...", "list user * * -//depot/Secret/...", "write group code * //depot/Secret/..."],
    "subgroup": ["write group all * //...", "list group outside * -//depot/Secret/..."],
    "wildcard": ["write user * * //...", "list user art* * -//*/Secret/..."],
    "host": ["write user coder 127.0.0.1 //...", "write user artist 127.0.0.* //depot/Art/..."],
}


def studio(ws, lines):
    ws.commit({"Art/a.txt": b"a\n", **{f"Secret/{n}.cpp": f"// {LINE} {n}\n".encode("cp932") for n in range(4)}})
    people = [Workspace(ws.server, f"{name}-ws", name) for name in ("artist", "coder")]
    ws.group("art", "artist")
    ws.group("code", "coder")
    ws.group("outside", Subgroups="art")
    ws.group("all", "artist", "coder")
    ws.table("protect", "Protections", *lines, SUPER)
    return people


def seen_by(ws, user):
    records = Server(Login(ws.server.port, user)).attempt("print", "-a", POLICY)[0]
    return b"".join(item for item in records if isinstance(item, bytes)).decode()


def secrets(p4enc, ws):
    """Doctor's line, and the commands under it."""
    found = re.search(r"(?m)^(.* secrets: .*)\n((?: +.*\n)*)", p4enc("doctor", *ws.flags).out)
    return found[1], [typed_words(line.strip()) for line in found[2].splitlines()]


@pytest.mark.parametrize("kind", TABLES)
def test_the_rollout_shows_an_outsider_nothing(ws, p4enc, kind):
    artist, coder = studio(ws, TABLES[kind])
    assert LINE in p4enc("init", *ws.flags, "//...", "-o", "p4enc.yaml").err
    before = state(ws)
    assert ("hide from artist" in p4enc("install", *ws.flags, "--create-account").out, state(ws)) == (True, before)
    run = p4enc("install", *ws.flags, "--create-account", "--write")
    assert (run.status, "ok    secrets" in run.out) == (0, True), run
    assert (seen_by(ws, "artist"), "//depot/Secret" in seen_by(ws, "coder")) == ("", True)
    assert LINE not in seen_by(ws, "admin") + Path("p4enc.yaml").read_text("utf-8")
    for person in (artist, coder):
        person.add(f"Art/{person.user}.txt", b"\xe9\n")
        assert "non-ascii" in person.submit().output
    assert p4enc("precheck", "--client", coder.name, *coder.flags).status == 1
    coder.run("sync")
    coder.p4.run("edit", POLICY, exception_level=0)
    assert not coder.attempt("submit", "-d", "Mine", POLICY).accepted
    ws.run("sync")
    ws.edit("admin/p4enc.yaml", b"extends: utf8\n")
    ws.commit()


def test_an_outsider_gets_no_verdict_but_a_way_to_repair(ws, p4enc):
    artist, _ = studio(ws, TABLES["grants"])
    ws.commit({"Art/names.ini": "A=扉を閉める\n".encode()})
    Path("p4enc.yaml").write_text(OLD, "utf-8")
    p4enc("install", *ws.flags, "--create-account", "--write")
    assert LINE not in seen_by(ws, "admin")
    artist.run("sync")
    artist.edit("Art/names.ini", b"A=?????\n")
    flags = ["--client", artist.name, *artist.flags]
    run = p4enc("precheck", *flags)
    assert (run.status, "may not read" in run.out + run.err) == (2, True)
    assert p4enc("precheck", *flags, *typed_words(re.search(r"add: (--config .*)", run.out + run.err)[1])).status == 1
    run = p4enc("fix", "--write", "-c", "default", *flags)
    assert (run.status, "may not read" in run.out) == (0, True)
    assert (artist.root / "Art/names.ini").read_text("utf-8") == "A=扉を閉める\n"


def test_a_vendor_who_cannot_see_the_policys_depot_converts_a_batch_as_the_refusal_says(ws, p4enc):
    ws.save("depot", "Depot: admin\nType: local\nMap: admin/...\n")
    vendor = Workspace(ws.server, "vendor-ws", "vendor", p4=ws.server.create_user("vendor"))
    ws.protect("list user vendor * -//...", "write user vendor * //depot/Loc/...")
    Path("p4enc.yaml").write_text("{extends: utf8, paths: [{match: //depot/Secret/..., skip: true}]}")
    assert p4enc("install", *ws.flags, "--create-account", "--policy-to", "//admin/p.yaml", "--write").status == 0
    vendor.p4.disconnect()  # A connection keeps the triggers that it began with.
    vendor.p4.connect()
    text, flags = "q1,请与村里的长老交谈然后回来\n", ["--client", vendor.name, *vendor.flags]
    for number in range(20):
        vendor.add(f"Loc/zh/{number}.csv", text.encode("gbk"))
    said = vendor.submit().output
    change = re.search(r"submit -c (\d+)", said)[1]
    assert "may not read" in p4enc("precheck", *flags).out
    doctor = p4enc("doctor", *vendor.flags)
    assert (doctor.status, "only a super user" in doctor.err) == (2, True)
    for _ in ("shown", "written"):
        said += p4enc(*typed_words(re.findall("run: p4enc (fix .*)", said)[-1]), *flags).out
        flags = [] if "--port" in said else flags
    assert (vendor.submit("-c", change).accepted, "Secret" in said) == (True, False)
    assert (vendor.root / "Loc/zh/19.csv").read_text("utf-8-sig") == text


@pytest.mark.parametrize("has_later_revision", [False, True])
def test_doctors_commands_mend_what_an_older_release_left(ws, p4enc, has_later_revision):
    studio(ws, [*TABLES["grants"], f"read user artist * {POLICY}"])
    ws.commit({"admin/p4enc.yaml": OLD.encode()})
    if has_later_revision:
        ws.edit("admin/p4enc.yaml", b"extends: utf8\n")
        ws.commit()
    assert p4enc("install", *ws.flags, "--create-account", "--write", "--config", POLICY).status == 0
    assert LINE in seen_by(ws, "artist")
    line, [command] = secrets(p4enc, ws)
    assert (line.startswith("warn"), "artist" in line, p4enc(*command[1:]).status) == (True, True, 0)
    assert seen_by(ws, "artist") == ""
    _, [command] = secrets(p4enc, ws)
    ws.run(*command[5:])
    assert (LINE in seen_by(ws, "admin"), "extends" in seen_by(ws, "coder")) == (False, True)
    assert secrets(p4enc, ws)[0].startswith("ok")
    before = state(ws)
    assert (p4enc("install", *ws.flags, "--write", "--seal-policy").status, state(ws)) == (0, before)
    ws.commit({"Art/b.txt": b"b\n"})


@pytest.mark.parametrize(
    ("text", "hidden", "is_shown"),
    [
        ("paths: [{match: //depot/.../ThirdParty/..., skip: true}]", "//depot/Secret/...", True),
        ("paths: [{match: //*/Art/....txt, skip: true}]", "//depot/Secret/...", True),
        ("paths: [{match: //*/Secret/..., skip: true}]", "//depot/Secret/...", False),
        ("extends: utf8  # But not for Secret, later.", "//depot/Secret/...", False),
        ('paths: [{match: "//depot/\\u79d8 A/Src/...", skip: true}]', "//depot/秘 A/...", False),
        ("paths: [{match: //depot/Art/plan.txt, skip: true}]", "//depot/Art/plan...", False),
    ],
)
def test_what_counts_as_naming_a_hidden_path(ws, p4enc, text, hidden, is_shown):
    studio(ws, ["write user * * //...", f'list user artist * "-{hidden}"'])
    Path("p4enc.yaml").write_text(text, "utf-8")
    assert p4enc("install", *ws.flags, "--create-account", "--write").status == 0
    assert bool(seen_by(ws, "artist")) == is_shown


def test_a_hidden_path_is_not_published_as_the_gates_limit(ws, p4enc):
    studio(ws, TABLES["grants"])
    run = p4enc("install", *ws.flags, "--create-account", "--write", "--path", "//depot/Secret/...")
    assert (run.status, "FAIL  secrets" in run.out, table(ws), ws.run("property", "-l")) == (1, True, [], [])
    assert p4enc("install", *ws.flags, "--create-account", "--write", "--path", "//depot/Art/...").status == 0
