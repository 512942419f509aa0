"""Names as people type them, and as shells pass on the commands that p4enc prints."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from p4enc.report.escaping import p4enc_word, path_named_by
from support.p4d import P4ENC
from support.platforms import WINDOWS

BAD, GOOD = "// it’s\n".encode(), b"// it's\n"
NAMES = [
    "a b",
    "$HOME",
    "a!OS!",
    "%OS%",
    "100%",
    "%1",
    "a^b&c",
    "it's (1);",
    "a`n",
    "“a”",
    "@a,b",
    "-f",
    "[a]",
    "{a}=1",
]
SHELLS = {
    "the system's": lambda line: {"args": line, "shell": True},
    "cmd /v:on": lambda line: {"args": f'cmd /v:on /s /c "{line}"'},
    "pwsh": lambda line: {"args": ["pwsh", "-NoProfile", "-Command", line]},
}

windows_only = pytest.mark.skipif(not WINDOWS, reason="only Windows works this way")


def write(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(BAD)


def found(p4enc, *arguments):
    return [place[0] for place in p4enc("check", "--format", "json", *arguments).places]


@pytest.mark.parametrize("shell", SHELLS)
def test_a_printed_command_reaches_its_files(p4enc, shell, monkeypatch):
    if shell != "the system's" and not shutil.which(shell.split()[0]):
        pytest.skip(f"needs {shell}")
    names = [f"x64/{name}.cpp" for name in NAMES] + ["-f.cpp", "$a.cpp"]
    write(*names)
    Path("$my%OS%policy!.yaml").write_text("extends: default")
    flags = ["--config", "$my%OS%policy!.yaml", "--depot-root", "//depot/$a!"]
    output = p4enc("check", *flags, "--", "x64", "-f.cpp", "$a.cpp").out
    start = re.search(r"run: (p4enc fix .*?//depot/\S+)", output)[1]
    monkeypatch.setenv("PATH", os.path.dirname(P4ENC) + os.pathsep + os.environ["PATH"])
    run = subprocess.run(**SHELLS[shell](" ".join([start, *map(p4enc_word, names)])), input=b"", capture_output=True)
    assert (run.returncode, [name for name in names if Path(name).read_bytes() != GOOD]) == (0, []), run


def test_a_depot_names_second_byte_may_be_a_backslash():
    name = b"//depot/\x95\\.cpp".decode("utf-8", "surrogateescape")
    assert (p4enc_word(name), path_named_by(p4enc_word(name).strip('"'))) == ('"//depot/\\x95\\x5c.cpp"', name)


def test_a_closed_pipe_is_no_internal_error():
    Path("a.txt").write_bytes(b"\xe9\n" * 5000)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([P4ENC, "check", "a.txt", "--max-per-rule", "5000"], **pipes) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 2)


@windows_only
def test_wildcards_are_expanded(p4enc):
    write("a.cpp", "B.CPP", "a.h", "Bin/x64/[1].cpp", "Bin/x64/1.h")
    assert found(p4enc, "*.cpp", "a.*") == ["B.CPP", "a.cpp", "a.h"]
    assert found(p4enc, "Bin/*/[?].cpp") == ["Bin/x64/[1].cpp"]
    assert found(p4enc, "Bin\\x6?") == ["Bin\\x64\\1.h", "Bin\\x64\\[1].cpp"]
    run = p4enc("check", "*.cs", "a.h")
    assert (run.status, "could not check *.cs: no file has such a name" in run.out) == (2, True)
    assert p4enc("fix", "--write", "Bin\\x64\\*.cpp").status == 0
    assert (Path("Bin/x64/[1].cpp").read_bytes(), Path("Bin/x64/1.h").read_bytes()) == (GOOD, BAD)


@windows_only
def test_a_name_typed_in_another_case_is_the_same_file(p4enc, policy):
    write("Src/Old/A.cpp", "Src/b.cpp")
    flags = ["--config", policy("paths: [{match: //depot/Src/Old/A.cpp, skip: true}]"), "--depot-root", "//depot"]
    for typed in ("src", os.path.abspath("Src").lower(), os.path.abspath("Src").upper()):
        assert [Path(name).name for name in found(p4enc, *flags, typed, typed + "\\old\\a.cpp")] == ["b.cpp"]


@windows_only
def test_a_network_share_is_not_printed_as_a_depot_path():
    assert p4enc_word("\\\\nas\\game\\a.cpp") == '"\\\\nas/game/a.cpp"'


@windows_only
@pytest.mark.parametrize("others_may_read", [True, False])
def test_a_file_that_an_editor_holds(p4enc, others_may_read):
    import _winapi

    write("a.cpp")
    handle = _winapi.CreateFile("a.cpp", _winapi.GENERIC_READ, int(others_may_read), 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        checked, fixed = p4enc("check", "a.cpp"), p4enc("fix", "--write", "a.cpp")
    finally:
        _winapi.CloseHandle(handle)
    assert (checked.status, "another program has it open" in checked.out) == (2 - others_may_read, not others_may_read)
    assert (fixed.status, "another program has it open" in fixed.out) == (2, True)
    assert (os.listdir(), Path("a.cpp").read_bytes()) == (["a.cpp"], BAD)
