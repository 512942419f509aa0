"""A Windows developer's commands, run under Wine. WINDOWS_PYTHON names a python.exe that has p4enc's requirements."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import p4enc
from support.p4d import P4_PROGRAM, Workspace, free_port

PYTHON = os.environ.get("WINDOWS_PYTHON")
MACHINES = {"932": ("ja_JP.UTF-8", "cp932", "shiftjis", "太郎"), "1252": ("en_US.UTF-8", "cp1252", "winansi", "José")}

pytestmark = pytest.mark.skipif(not (PYTHON and P4_PROGRAM), reason="needs WINDOWS_PYTHON, wine and the p4 program")


def on_drive(location):
    return "Z:" + str(location).replace("/", "\\")


def start(folder, language, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PWD"}
    environment |= {"LANG": language, "PYTHONPATH": on_drive(Path(p4enc.__file__).parents[1]), **variables}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(["wine", PYTHON, "-m", "p4enc", *arguments], cwd=folder, env=environment, **pipes)


def run(*arguments, **variables):
    process = start(*arguments, **variables)
    return b"".join(process.communicate(timeout=120)), process.returncode


@pytest.mark.parametrize("named_in", ["P4CONFIG", "the environment", "flags"])
@pytest.mark.parametrize("kind", ["plain", "plain, with a charset", "unicode", "unicode, utf8", "unicode, unset"])
@pytest.mark.parametrize("code_page", MACHINES)
def test_precheck_with_names_that_are_not_ascii(start_server, tmp_path, code_page, kind, named_in):
    language, ansi, charset, name = MACHINES[code_page]
    server = start_server(unicode="unicode" in kind)
    charset = {"plain": "none", "unicode, utf8": "utf8", "unicode, unset": ""}.get(kind, charset)
    sent = "utf-8" if "unicode" in kind else ansi
    root = tmp_path / name
    (root / name).mkdir(parents=True)
    (root / name / f"{name}.txt").write_bytes(b"ok\r\ncaf\xe9\r\n")
    (root / "policy.yaml").write_text(f"paths: [{{match: //depot/{name}/skipped/..., skip: true}}]", "utf-8")

    def p4(*words, form=""):
        words = [P4_PROGRAM, "-p", server.port, "-C", server.charset, "-u", name, "-c", f"ws-{name}", *words]
        subprocess.run([word.encode(sent) for word in words], input=form.encode(sent), check=True, capture_output=True)

    p4("client", "-i", form=f"Client: ws-{name}\nRoot: {on_drive(root)}\nView:\n\t//depot/... //ws-{name}/...\n")
    p4("add", "-t", "text", f"//depot/{name}/{name}.txt", f"//depot/{name}/skipped/missing.txt")
    names = {"P4USER": name, "P4CLIENT": f"ws-{name}"}
    settings = {"P4PORT": server.port} | ({"P4CHARSET": charset} if charset else {})
    settings |= {"P4CONFIG": names, "flags": {"P4USER": "other", "P4CLIENT": "other"}}.get(named_in, {})
    lines = "".join(f"{key}={value}\r\n" for key, value in settings.items())
    (root / os.environ["P4CONFIG"]).write_bytes(lines.encode("utf-8" if charset == "utf8" else ansi))
    flags = ["--user", name, "--client", f"ws-{name}"] * (named_in == "flags")
    words = ["precheck", "--config", on_drive(root / "policy.yaml"), "--format", "json", *flags]
    output, status = run(root / name, language, *words, **(names if named_in == "the environment" else {}))
    report = json.loads(output)
    assert (status, report["unchecked"], report["skipped"]) == (1, [], 1)
    assert [(finding["line"], finding["rule"]) for finding in report["findings"]] == [(2, "non-ascii")]
    if named_in == "P4CONFIG":
        said = run(root / name, language, "fix", f"{name}.txt", "--config", on_drive(root / "policy.yaml"))[0]
        assert (b"//depot/" in said, b"could not check" in said) == (True, False), said


@pytest.mark.parametrize("code_page", MACHINES)
def test_a_typed_depot_path_finds_its_ansi_name(start_server, tmp_path, code_page):
    language, ansi, _, name = MACHINES[code_page]
    ws = Workspace(start_server())
    ws.commit({f"{name}/a.txt".encode(ansi): b"\xe9\n"})
    assert run(tmp_path, language, "audit", f"//depot/{name}/...", *ws.flags)[1] == 1


@pytest.mark.parametrize("code_page", MACHINES)
def test_connection_refused_gives_the_cause(tmp_path, code_page):
    output, status = run(tmp_path, MACHINES[code_page][0], "precheck", "--port", f"127.0.0.1:{free_port()}")
    assert (status, b"WSAECONNREFUSED" in output) == (2, True)


def test_a_closed_pipe_is_no_internal_error(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xe9\n" * 5000)
    process = start(tmp_path, MACHINES["1252"][0], "check", "a.txt", "--max-per-rule", "5000")
    process.stdout.read(10)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 2)
