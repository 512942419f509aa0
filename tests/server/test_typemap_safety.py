"""A typemap line overrides what `p4 add` detects, so it can corrupt a file that the gate does not stop."""

import re
from pathlib import Path

import pytest

from support.p4d import Workspace
from support.platforms import typed_words

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"
WIDE = "#define 名前 1\r\n#define B 2\r\n".encode("utf-16")
SKIP = "paths: [{match: //depot/.../ThirdParty/..., skip: true}]"


def install(p4enc, ws, config, *flags):
    run = p4enc("install", *ws.flags, "--write", "--create-account", "--config", config, *flags)
    assert run.status == 0, run


@pytest.mark.parametrize("typemap", [path.stem.removeprefix("typemap-") for path in DEPLOY.glob("typemap-*.txt")])
def test_no_shipped_typemap_changes_a_file_that_the_gate_lets_by(ws, p4enc, policy, typemap):
    install(p4enc, ws, policy(SKIP), "--typemap", typemap)
    mapped = re.findall(r"//\.\.\.\.(\w+)", (DEPLOY / f"typemap-{typemap}.txt").read_text())
    contents = {"wide": WIDE, "narrow": b"A=caf\xe9\r\n", "data": b"\0\1\n\2\r\n"}
    files = {
        f"G/ThirdParty/{name}.{extension}": content
        for name, content in contents.items()
        for extension in {"h", "ini", "int", "txt", *mapped}
    }
    writer, reader = (Workspace(ws.server, name, line_end="win") for name in ("writer", "reader"))
    for name, content in files.items():
        writer.add(name, content, type=None)
    writer.commit()
    reader.run("sync")
    assert [name for name, content in files.items() if (reader.root / name).read_bytes() != content] == []
    assert "ok    typemap" in p4enc("doctor", *ws.flags).out


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (SKIP, [], "the policy skips"),
        ("paths: [{language: [c++, localisation], skip: true}]", [], "the policy skips"),
        ("extends: none", [], "is not an error"),
        ("paths: [{match: //depot/Old/..., extends: none}]", [], "is not an error"),
        ("paths: [{match: //depot/Old/..., rules: {wrong-type: off, bad-utf16: warning}}]", [], "is not an error"),
        ("paths: [{match: [//..., -//depot/G/...], skip: true}]", [], "the policy skips"),
        ("exempt-users: [importer]", [], "exempt-users"),
        ("extends: default", ["--path", "//depot/G/..."], "--path"),
        ("extends: default", ["--warn-only"], "--warn-only"),
        ("extends: default", ["--on-error", "allow"], "--on-error allow"),
    ],
)
def test_doctor_finds_a_forced_type_that_nothing_guards(ws, p4enc, policy, text, flags, cause):
    ws.table("typemap", "TypeMap", "text //....h", "utf16 //....int", "binary+l //....uasset", "+w //....ini")
    install(p4enc, ws, policy(text), *flags)
    out = p4enc("doctor", *ws.flags).out
    assert (cause in out.partition("can corrupt")[2].splitlines()[0], "ok    typemap" in out) == (True, False)
    assert re.findall(r"(?m)^ +(\S+ //\S+)$", out) == ["text //....h", "utf16 //....int"]


def test_a_forced_type_is_sound_where_the_gate_guards_it(ws, p4enc, policy):
    ws.table("typemap", "TypeMap", "text //depot/Game/....h")
    install(p4enc, ws, policy("paths: [{match: //depot/Vendor/..., skip: true}]"))
    assert "ok    typemap" in p4enc("doctor", *ws.flags).out
    p4enc("install", *ws.flags, "--write", "--remove")
    assert "the gate is off" in p4enc("doctor", *ws.flags).out


def test_doctors_command_finds_the_files_that_were_added_so(ws, p4enc, policy):
    ws.table("typemap", "TypeMap", "text //....h")
    install(p4enc, ws, policy(SKIP))
    ws.add("G/ThirdParty/resource.h", WIDE, type=None)
    ws.commit()
    command = re.search(r"p4enc (audit .*)", p4enc("doctor", *ws.flags).out.partition("can corrupt")[2])[1]
    run = p4enc(*typed_words(command), *ws.flags, "--format", "json")
    assert run.places == [("//depot/G/ThirdParty/resource.h", 1, "wrong-type", "error")]
