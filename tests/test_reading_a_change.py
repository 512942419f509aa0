"""Listing and reading a change, on the stand-in and, where there is one, on a real server."""

import json
import os
import re
import subprocess
import sys

import pytest

from p4enc.model.file import escape_name
from support.p4d import Workspace
from support.platforms import symlink
from support.relay import Relay
from support.stand_in import StandIn

ASSET = bytes(range(256)) * 4000


@pytest.fixture(params=["stand-in", "p4d"])
def serve(request):
    """Puts files in a change, and gives a relay to its server. A file is (type, content), or None if deleted."""

    def on_stand_in(files, **mode):
        server = StandIn(**mode)
        request.addfinalizer(server.stop)
        for name, file in files.items():
            path = b"//depot/" + escape_name(os.fsencode(name))
            type, content = file or ("text", None)
            stored = content.decode("utf-16").encode() if "utf16" in type else content
            server.files[path] = (type, "add" if file else "delete", stored)
        return server.port, "1"

    def on_p4d(files, **mode):
        ws = Workspace(request.getfixturevalue("start_server")(**mode))
        if deleted := [name for name, file in files.items() if file is None]:
            ws.commit(dict.fromkeys(deleted, b"\xe9\n"))
            ws.run("delete", deleted)
        for name, (type, content) in ((name, file) for name, file in files.items() if file):
            if type == "symlink":
                symlink(content.strip(), os.fsencode(ws.root / name))
                ws.run("add", name)
            else:
                ws.add(name, content, type)
        return ws.server.port, ws.shelve()

    def start(files, **mode):
        port, change = (on_p4d if request.param == "p4d" else on_stand_in)(files, **mode)
        relay = Relay(port)
        request.addfinalizer(relay.__exit__)
        relay.trigger = ["trigger", "--change", change, "--port", relay.port, "--user", "p4enc"]
        return relay

    return start


def refused_places(run):
    errors = run.out.partition(": warning ")[0].rpartition("\n")[0]
    return sorted(re.findall(r"(?m)^(?:  also:)? *(//depot/.*?:\d+:\d+)", errors))


def test_a_clean_change_prints_nothing_and_is_printed_once(serve, p4enc):
    relay = serve(
        {"a.cpp": ("text", b"int a;\n"), "empty.txt": ("text", b""), "a.int": ("utf16", "A=é\n".encode("utf-16"))}
    )
    assert p4enc(*relay.trigger) == (0, "", "")
    assert relay.names().count("print") == 1 and len(relay.names()) <= 8


def test_every_kind_of_file_is_accounted_for(serve, p4enc, tmp_path):
    files = {f"{type}.txt": (type, b"a\n\xe9\n") for type in ("text+x", "ktext", "ctext")}
    files |= {"a.int": ("xutf16", b"\xff\xfe[Core]\r\nA=1\n"), "gone.txt": None, "link": ("symlink", b"\xc3\xa9\n")}
    relay = serve(files | {"a.png": ("binary+l", b"\xe9"), "empty.int": ("utf16", b"")})
    run = p4enc(*relay.trigger, "--log", "log")
    assert refused_places(run) == [
        "//depot/a.int:1:1",
        "//depot/ctext.txt:2:1",
        "//depot/ktext.txt:2:1",
        "//depot/text+x.txt:2:1",
    ]
    entry = json.loads((tmp_path / "log").read_text())
    assert (entry["checked"], entry["skipped_because"]) == (5, {"deleted": 1, "type symlink": 1, "no rule applies": 1})


def test_awkward_names_are_never_wildcards_or_options(serve, p4enc):
    names = ["a b.txt", "a@1#2.txt", "100%.txt", "*.txt", "-f", "dots..", b"caf\xe9.txt", "日本語.txt", "%%1.txt"]
    twins = {os.fsencode(name) + b"x.txt": ("binary", ASSET) for name in names}
    relay = serve(dict.fromkeys(names, ("text", b"\xe9")) | twins)
    run = p4enc(*relay.trigger)
    shown = [
        "%25%251.txt",
        "%2A.txt",
        "-f",
        "100%25.txt",
        "\\u65e5\\u672c\\u8a9e.txt",
        "a b.txt",
        "a%401%232.txt",
        "caf\\xe9.txt",
        "dots..",
    ]
    assert refused_places(run) == [f"//depot/{name}:1:1" for name in shown]
    assert relay.bytes_received < len(ASSET)


@pytest.mark.parametrize(
    "mode", [{}, {"unicode": True}, {"ignore_case": True}, {"unicode": True, "ignore_case": True}], ids=str
)
def test_sources_are_read_and_assets_are_not_on_every_kind_of_server(serve, p4enc, policy, mode):
    files = {f"Src/{i}/F{i}.{extension}": ("text", b"int a;\n") for i in range(30) for extension in ("cpp", "h")}
    files |= {f"Src/{i}/F{i}.uasset": ("binary+l", ASSET) for i in range(3)}
    files |= dict.fromkeys(["Src/Z.CPP", "Src/日本", "Src/日記", "Lib/a.cpp"], ("text", b"\xe9\n"))
    relay = serve(files | {"Src/日光": ("binary", ASSET)}, **mode)
    run = p4enc(*relay.trigger, "--config", policy("paths: [{match: //depot/LIB/..., skip: true}]"))
    assert len(refused_places(run)) == (3 if mode.get("ignore_case") else 4)
    assert "could not check" not in run.out
    assert len(relay.printed()) <= 5
    assert relay.bytes_received < 100_000


def test_assets_alone_are_not_printed(serve, p4enc):
    relay = serve({"a.uasset": ("binary+l", ASSET), "a.png": ("binary", ASSET)})
    assert (p4enc(*relay.trigger).status, "print" in relay.names()) == (0, False)


def test_a_character_cut_by_a_chunk_or_a_piece(serve, p4enc):
    lines = b"a" * 4095 + "表\n".encode() + b"b\n" * 522_238 + "c表\n".encode()
    run = p4enc(*serve({"a.txt": ("text", lines)}).trigger)
    assert (refused_places(run), "(2 lines: 1, 522240)" in run.out) == (["//depot/a.txt:1:4096"], True)


def test_a_refusal_is_ascii_and_short_with_errors_first(serve, p4enc, policy):
    files = {f"b{i}.txt": ("text", "表\n".encode() * 50) for i in range(100)}
    files |= {f"a{i}.ini": ("binary", b"") for i in range(100)}
    relay = serve(files)
    run = p4enc(*relay.trigger, "--config", policy("contact: ビルド <build@example.com>"))
    assert (run.status, run.out.isascii()) == (1, True)
    assert len(run.out.split()) < 250
    assert run.out.startswith(f"p4enc refused change {relay.trigger[2]}: at least 650 errors and 100 warnings")
    assert "To see the rest, run: p4enc " in run.out
    assert run.out.index(": error ") < run.out.index(": warning ")
    assert "build@example.com" in run.out


@pytest.mark.parametrize("size", [1, 2_000_000])
def test_a_rule_that_raises_inside_the_handler_refuses(serve, p4enc, mocker, tmp_path, size):
    mocker.patch("p4enc.reading.block.Block.lines_with", side_effect=KeyError("oops"))
    run = p4enc(*serve({"a.txt": ("text", b"\xe9 a" * size), "b.txt": ("text", b"ok")}).trigger, "--log", "log")
    assert (run.status, "Traceback" in run.out) == (2, False)
    assert "could not check //depot/a.txt: internal error in p4enc (KeyError: 'oops')" in run.out
    entry = json.loads((tmp_path / "log").read_text())
    assert (entry["checked"], "Traceback" in entry["traceback"]) == (1, True)


def test_a_failure_in_the_report_is_not_swallowed_by_the_handler(serve, p4enc, mocker):
    mocker.patch("p4enc.engine.tally.Tally.add", side_effect=MemoryError)
    run = p4enc(*serve({"a.txt": ("text", b"\xe9"), "b.txt": ("text", b"ok")}).trigger)
    assert (run.status, "MemoryError" in run.out) == (2, True)


def test_a_connection_lost_mid_print_refuses(serve, p4enc):
    relay = serve({"a.txt": ("text", b"a\n" * 500_000)})
    relay.limit = 200_000
    run = p4enc(*relay.trigger)
    assert (run.status, f"The connection to {relay.port} was lost" in run.out) == (2, True)


def test_the_trigger_imports_nothing_slow(serve):
    relay = serve({"a.cpp": ("text", b"int a;\n")})
    script = "import sys; from p4enc.cli import main; assert main(sys.argv[1:]) == 0; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, *relay.trigger], text=True).split()
    assert "p4enc.gate" in modules
    assert not {"rich", "json", "dataclasses", "difflib", "p4enc.syntax.c_lexer", "p4enc.repair"} & set(modules)


def test_an_accepted_submit_loads_no_wording(serve):
    relay = serve({"a.cpp": ("text", b"int a;\n")})
    script = "import sys; from p4enc.cli import main; assert main(sys.argv[1:]) == 0; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, *relay.trigger, "--log", "log"], text=True).split()
    outer = {name for name in modules if name.startswith(("p4enc.commands.", "p4enc.report.", "p4enc.admin"))}
    assert outer == {"p4enc.commands.trigger", "p4enc.commands.options", "p4enc.report.escaping", "p4enc.report.log"}
    assert "traceback" not in modules
