"""A Windows developer's commands, run under Wine against this machine's p4d. `.ci/windows` sets the variables."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import p4enc
import support
from support.p4d import BOT, P4_PROGRAM, PASSWORD, Workspace, free_port, log_in

PYTHON = os.environ.get("WINDOWS_PYTHON")
MACHINES = {"932": ("ja_JP.UTF-8", "cp932", "shiftjis", "太郎"), "1252": ("en_US.UTF-8", "cp1252", "winansi", "José")}

pytestmark = pytest.mark.skipif(not (PYTHON and P4_PROGRAM), reason="needs .ci/windows and the p4 program")


def on_drive(location):
    return "Z:" + str(location).replace("/", "\\")


def wine(folder, language, *command, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in ("PWD", "LC_ALL", "LC_CTYPE")}
    environment |= {"LANG": language, "LOCPATH": os.environ["WINDOWS_LOCALES"], **variables}
    environment |= {"PYTHONPATH": on_drive(Path(p4enc.__file__).parents[1])}
    environment |= {"WINEPATH": on_drive(Path(PYTHON).with_name("Scripts"))}
    pipes = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.run(["wine", *command], cwd=folder, env=environment, timeout=300, **pipes)
    return process.stdout, process.returncode


def run(folder, language, *arguments, **variables):
    return wine(folder, language, PYTHON, "-m", "p4enc", *arguments, **variables)


class Developer:
    """At cmd.exe on Japanese Windows, in a workspace with CRLF."""

    def __init__(self, ws):
        self.root = ws.server.folder / "太郎"
        self.root.mkdir()
        self.encoding = "cp932" if ws.server.charset == "none" else "utf-8"
        form = f"Client: win\nRoot: {on_drive(self.root)}\nLineEnd: local\nView:\n\t//depot/... //win/...\n"
        command = [P4_PROGRAM, "-p", ws.server.port, "-C", ws.server.charset, "-u", "taro", "client", "-i"]
        subprocess.run(command, input=form.encode(self.encoding), check=True, capture_output=True)
        self._settings = {"P4PORT": ws.server.port, "P4USER": "taro", "P4CLIENT": "win"}
        self._charset = {"P4CHARSET": "none" if ws.server.charset == "none" else "shiftjis"}

    def p4(self, *arguments):
        client = on_drive(Path(support.__file__).with_name("windows_client.py"))
        charset = "none" if self.encoding == "cp932" else "utf8"
        return self._run(PYTHON, "-I", client, *arguments, P4CHARSET=charset)

    def paste(self, line):
        return self._run("cmd", "/c", "%LINE%", LINE=line, **self._charset)

    def _run(self, *command, **variables):
        output, status = wine(self.root, MACHINES["932"][0], *command, **self._settings, **variables)
        return output.decode("cp932", "replace").replace("\r\n", "\n"), status


@pytest.mark.parametrize("advised_by", ["the refusal", "precheck"])
@pytest.mark.parametrize("unicode", [False, True])
def test_the_whole_round(start_server, p4enc, unicode, advised_by):
    ws = Workspace(start_server(unicode=unicode))
    ws.commit({"p4enc.yaml": b"extends: cjk-source\npaths: [{match: //....cpp, encoding: cp932}]\n"})
    assert p4enc("install", *ws.flags, "--trigger-user", BOT, "--config", "//depot/p4enc.yaml", "--write").status == 0
    developer = Developer(ws)
    # In Shift-JIS, the second byte of 表 is a backslash, and the last name is also valid UTF-8.
    names = ["日本語/扉 $1!.cpp", "日本語/表示.cpp", "ﾃｽ.cpp"]
    (developer.root / "日本語").mkdir()
    for name in names:
        (developer.root / name).write_bytes("// 使用可能\r\nLock();\r\n".encode("cp932"))
    assert developer.p4("add", "-t", "text", *(f"//depot/{name}" for name in names)) == ("", 0)

    refusal, status = developer.p4("submit", "-d", "Doors")
    assert (status, refusal.count("error backslash-trail")) == (1, 3), refusal
    checked, status = developer.paste("p4enc precheck")
    assert (status, [f"//depot/{name}:1:" in checked for name in names]) == (1, [True] * 3), checked
    for command in re.findall("run: (p4enc fix .*)", refusal if advised_by == "the refusal" else checked):
        output, status = developer.paste(command)
        assert status == 0, (command, output)
    assert developer.paste("p4enc precheck")[1] == 0
    assert developer.p4("submit", "-c", re.search(r"submit -c (\d+)", refusal)[1]) == ("", 0)

    repaired = "// 使用可能.\r\nLock();\r\n".encode("cp932")
    for name in names:
        stored = b"".join(ws.run("print", f"//depot/{name}".encode(developer.encoding))[1:])
        assert ((developer.root / name).read_bytes(), stored) == (repaired, repaired.replace(b"\r", b""))


def test_another_accounts_new_password_stays_out_of_the_registry(ws, tmp_path):
    log_in(ws.server.create_user(BOT))
    code = f"""if True:
        import winreg
        from p4enc.perforce.variables import keeping_saved_password
        from p4enc.perforce.server import Login, Server
        key = winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"Software\\Perforce\\environment")
        winreg.SetValueEx(key, "P4PASSWD", 0, winreg.REG_SZ, "mine")
        with keeping_saved_password():
            Server(Login({ws.server.port!r}, {BOT!r})).run("passwd", input=[{PASSWORD!r}, "Other-123", "Other-123"])
        print(winreg.QueryValueEx(key, "P4PASSWD")[0])
        winreg.DeleteValue(key, "P4PASSWD")
    """
    assert wine(tmp_path, MACHINES["1252"][0], PYTHON, "-c", code) == (b"mine\r\n", 0)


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
    places = [(finding["path"], finding["line"]) for finding in report["findings"] if finding["rule"] == "non-ascii"]
    assert places == [(f"//depot/{name}/{name}.txt", 2)]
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
