import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from p4enc.cli import main
from support.p4d import P4D, Server, Workspace, isolated_environment

NO_P4D = "no p4d: set P4D, or put it on PATH"


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def places(self):
        return [(item["path"], item["line"], item["rule"], item["severity"]) for item in self.json["findings"]]


@pytest.fixture(scope="session", autouse=True)
def state_folder(tmp_path_factory):
    """Not even a fixture that outlives a test may save copies in the user's own folder. Subprocesses inherit this."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("P4ENC_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("P4") and name != "P4D"]:
        monkeypatch.delenv(name)
    for name, value in isolated_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PWD", str(tmp_path))


@pytest.fixture
def p4enc(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def start_server(tmp_path):
    if not P4D:
        pytest.skip(NO_P4D)
    servers = []

    def start(**options):
        servers.append(Server(tmp_path / f"server{len(servers)}", **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def ws(start_server):
    return Workspace(start_server())


@pytest.fixture
def policy(tmp_path):
    def write(text):
        (tmp_path / "policy.yaml").write_text(text, "utf-8")
        return tmp_path / "policy.yaml"

    return write


@pytest.fixture
def fix(p4enc, policy):
    """Repairs one file, twice, and gives the first run and the content."""

    def run(name, content, config="", *flags):
        Path(name).write_bytes(content)
        arguments = ["fix", "--config", policy(config), *flags, name]
        p4enc(*arguments)
        assert Path(name).read_bytes() == content
        first, repaired = p4enc(*arguments, "--write"), Path(name).read_bytes()
        p4enc(*arguments, "--write")
        assert Path(name).read_bytes() == repaired
        return first, repaired

    return run


def pytest_collection_modifyitems(items):
    """Tests of many generated cases take most of the time, and tracing them would double it."""
    for item in items:
        if re.search("accuracy|against_|properties|shortcuts|survey|edit_tables|large_input", item.path.name):
            item.add_marker("no_cover")


def pytest_terminal_summary(terminalreporter):
    skipped = [report for report in terminalreporter.stats.get("skipped", []) if NO_P4D in str(report.longrepr)]
    if skipped:
        terminalreporter.write_line(f"SKIPPED {len(skipped)} tests that need a real Perforce server ({NO_P4D}).")
