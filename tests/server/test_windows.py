"""A Windows developer's commands, run under Wine against this machine's p4d. `.ci/windows` sets the variables."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest

import p4enc
import support
from support.p4d import BOT, P4_PROGRAM, PASSWORD, Workspace, free_port, log_in

PYTHON = os.environ.get("WINDOWS_PYTHON")
FOLDER = Path(os.environ.get("WINDOWS_FOLDER", ""))
ROOT = Path(__file__).resolve().parents[2]
MACHINES = {"932": ("ja_JP.UTF-8", "cp932", "shiftjis", "太郎"), "1252": ("en_US.UTF-8", "cp1252", "winansi", "José")}

pytestmark = pytest.mark.skipif(not PYTHON, reason="needs .ci/windows")
needs_p4 = pytest.mark.skipif(not P4_PROGRAM, reason="needs the p4 program")


def on_drive(location):
    return "Z:" + str(location).replace("/", "\\")


def machine(language, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in ("PWD", "LC_ALL", "LC_CTYPE")}
    return environment | {"LANG": language, "LOCPATH": os.environ["WINDOWS_LOCALES"], **variables}


def wine(folder, language, *command, has_python=True, **variables):
    if has_python:
        variables["PYTHONPATH"] = on_drive(Path(p4enc.__file__).parents[1])
        variables["WINEPATH"] = on_drive(Path(PYTHON).with_name("Scripts"))
    pipes = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.run(["wine", *command], cwd=folder, env=machine(language, **variables), timeout=300, **pipes)
    return process.stdout, process.returncode


@contextmanager
def window(folder, line, language="ja_JP.UTF-8", **variables):
    """What the Command Prompt shows that `line` opens, and a function that types there and gives the next screen."""
    command = ["wine", PYTHON, "-I", on_drive(Path(support.__file__).with_name("windows_console.py"))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, env=machine(language, LINE=line, **variables), **pipes) as user:

        def screen():
            return json.loads(user.stdout.readline() or pytest.fail(ascii(user.stderr.read())))

        def type_line(text):
            user.stdin.write(json.dumps(text).encode() + b"\n")
            user.stdin.flush()
            return screen()

        yield screen(), type_line


def run(folder, language, *arguments, **variables):
    return wine(folder, language, PYTHON, "-m", "p4enc", *arguments, **variables)


class Developer:
    """At cmd.exe on Japanese Windows, in a workspace with CRLF."""

    def __init__(self, ws):
        self.root = ws.server.folder / "山田 太郎"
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


@needs_p4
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
    assert (status, "error backslash-trail" in refusal, "(3 files)" in refusal) == (1, True, True), refusal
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


@needs_p4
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


def test_the_folder_has_all_that_p4enc_has(p4enc, tmp_path, monkeypatch):
    def from_folder(*words):
        return wine(ROOT, "en_US.UTF-8", FOLDER / "p4enc.exe", *words, has_python=False)

    monkeypatch.chdir(ROOT)
    check = ["check", "--config", "fixtures/p4enc.yaml", "fixtures"]
    output, status = from_folder(*check, "--format", "json")
    found = [(item["path"].replace("\\", "/"), item["line"], item["rule"]) for item in json.loads(output)["findings"]]
    assert (status, found) == (1, [place[:3] for place in p4enc(*check, "--format", "json").places])
    assert from_folder(*check, "--format", "html", "--output", on_drive(tmp_path / "report.html"))[1] == 1
    assert "swallowed-newline" in (tmp_path / "report.html").read_text("utf-8")
    headings = re.findall("^##+ [ -~]*", p4enc("explain", "--all").out, re.MULTILINE)
    assert re.findall("^##+ [ -~]*", from_folder("explain", "--all")[0].decode("cp1252"), re.MULTILINE) == headings


def test_the_folders_commands_can_be_typed_without_it_on_path(tmp_path):
    (tmp_path / "My 道具 (x64)").symlink_to(FOLDER)
    (tmp_path / "a.txt").write_bytes("扉が開いているかどうかを調べる\n".encode("cp932"))
    program = on_drive(tmp_path / "My 道具 (x64)" / "p4enc.exe")
    with window(tmp_path, f'"{program}" p4v --window explain --all') as (manual, type_line):
        assert "How to fix it" in manual and "p4enc:" not in manual
        type_line("set PATH=")
        screen = type_line(f'"{program}" fix --to utf-8 --depot-root //depot a.txt')
        while "--undo" not in screen:
            assert "扉が開いている" in screen and '\\"My 道具 (x64)"\\p4enc.exe fix' in screen
            screen = type_line(re.findall("run: (.*)", screen)[-1])
    assert (tmp_path / "a.txt").read_text("utf-8-sig") == "扉が開いているかどうかを調べる\n"


class Designer(Developer):
    """Has only P4V, and the folder in the workspace."""

    def __init__(self, ws, folder, **variables):
        super().__init__(ws)
        self._folder, self._variables = folder, variables
        self._values = {"$p": ws.server.port, "$u": "taro", "$c": "win", "$r": on_drive(self.root)}

    def add_tools(self):
        script = on_drive(self.root / self._folder / "add-to-p4v.cmd")
        home = f"USERPROFILE={on_drive(self.root.parent)}&"  # Wine sets it anew for each program that it starts.
        output, _ = wine(self.root, MACHINES["932"][0], "cmd", "/c", "set", home, script, has_python=False)
        assert b"Added to P4V" in output, output

    def click(self, name, change):
        tools = ElementTree.parse(self.root.parent / ".p4qt/customtools.xml")
        tool = tools.find(f".//Definition[Name='{name} (p4enc)']")
        values = self._values | {"%p": change}
        words = [values.get(word, word) for word in tool.findtext("Arguments").split()]
        assert values[tool.findtext("InitDir")] == on_drive(self.root)
        return window(self.root, subprocess.list2cmdline([tool.findtext("Command"), *words]), **self._variables)

    def sees(self, name, change):
        with self.click(name, change) as (screen, _):
            return screen


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_mode) for path in [folder, *folder.rglob("*")]}


@needs_p4
@pytest.mark.parametrize("unicode", [False, True])
def test_a_designer_repairs_with_the_folder_from_the_depot(start_server, p4enc, unicode):
    ws = Workspace(start_server(unicode=unicode))
    ws.commit({"p4enc.yaml": b"extends: default\npaths: [{match: //....csv, extends: utf8}]\n"})
    table = "id,text\ndoor,扉が開いている\nkey,鍵を使う\n"
    ws.add("items.csv", table.encode("utf-8-sig"), "text")
    assert ws.submit().accepted
    assert p4enc("install", *ws.flags, "--trigger-user", BOT, "--config", "//depot/p4enc.yaml", "--write").status == 0
    for path in filter(Path.is_file, FOLDER.rglob("*")):
        ws.write(f"Tools/{path.relative_to(FOLDER)}", path.read_bytes())
    ws.run("reconcile", "-a", "//depot/Tools/...")
    submitted = ws.submit()
    assert submitted.accepted and "warning" not in submitted.output, submitted.output

    designer = Designer(ws, "Tools")
    assert designer.p4("sync") == designer.p4("edit", "//depot/items.csv") == ("", 0)
    assert b"\r\n" in next(designer.root.rglob("default.yaml")).read_bytes()
    synced = snapshot(designer.root / "Tools")
    designer.add_tools()
    file, whole = designer.root / "items.csv", (table + "new,Door\n").replace("\n", "\r\n")
    file.write_bytes(lost := whole.encode("cp1252", "replace"))
    assert "lost-text" in designer.sees("Check", "default")
    assert "扉が開いている" in designer.sees("Repair", "default")
    assert file.read_bytes().decode("utf-8-sig") == whole
    assert "1 file put back" in designer.sees("Undo repair", "default")
    assert file.read_bytes() == lost

    refusal, status = designer.p4("submit", "-d", "Items")
    change = re.search(r"submit -c (\d+)", refusal)[1]
    assert (status, "lost-text" in refusal) == (1, True)
    with designer.click("Check", change) as (_, type_line):
        assert "1 file repaired" in type_line(re.search("run: (p4enc fix .*)", refusal)[1])
    assert designer.p4("submit", "-c", change) == ("", 0)
    assert b"".join(ws.run("print", "//depot/items.csv")[1:]).decode("utf-8-sig") == whole.replace("\r", "")
    audit = [designer.root / "Tools/p4enc.exe", "audit", "//depot/Tools/...", *ws.flags]
    assert wine(designer.root, MACHINES["932"][0], *audit, has_python=False)[1] == 0
    assert snapshot(designer.root / "Tools") == synced


@needs_p4
@pytest.mark.parametrize(
    ("charset", "codec"),
    [("shiftjis", "cp932"), ("eucjp", "euc-jp"), ("utf8-bom", "utf-8-sig"), ("utf16", "utf-16"), ("", "utf-8")],
)
def test_repair_keeps_a_unicode_file_in_p4vs_charset_and_never_guesses_that(start_server, policy, charset, codec):
    ws = Workspace(start_server(unicode=True))
    designer = Designer(ws, FOLDER, P4CHARSET=charset, P4ENC_CONFIG=on_drive(policy("extends: cjk-source")))
    designer.add_tools()
    (designer.root / "扉.cpp").write_bytes("// 保存完了\r\nSave();\r\n".encode(codec))
    assert designer.p4("add", "-t", "unicode", "//depot/扉.cpp") == ("", 0)
    if not charset:
        with designer.click("Repair", "default") as (screen, type_line):
            assert "could not check" in screen
            type_line(f"set USERPROFILE={on_drive(designer.root.parent)}")
            assert "Added to P4V" in type_line(re.search("run: (p4enc p4v [-a-z0-9 ]+)", screen)[1])
    assert "+// 保存完了." in designer.sees("Repair", "default")
    assert (designer.root / "扉.cpp").read_bytes() == "// 保存完了.\r\nSave();\r\n".encode(codec)
