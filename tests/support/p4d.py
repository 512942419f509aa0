"""A throwaway p4d on loopback, and a workspace to submit from."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

import P4
import pytest

from support.platforms import WINDOWS

P4D = os.environ.get("P4D") or shutil.which("p4d")
P4_PROGRAM = shutil.which("p4")
P4ENC = os.path.join(sysconfig.get_path("scripts"), "p4enc.exe" if WINDOWS else "p4enc")
BOT = "p4enc"
PASSWORD = "Secret-123"
TALK = b"Triggers: hello"
REQUEST = "--request %quote%%command%,%argsQuoted%%quote%"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def isolated_environment(folder):
    """No setting of the machine's own may reach a test, and the default port is another host."""
    files = {name: str(Path(folder, name.lower())) for name in ("P4TICKETS", "P4TRUST", "P4ENVIRO")}
    return {"P4PORT": "127.0.0.1:1", "P4CONFIG": ".p4config-for-tests", "P4ENC_STATE_DIR": f"{folder}-state", **files}


def log_in(p4):
    """With a new password, set in the user's form: on Windows, `p4 passwd` would write it to the registry."""
    user = os.fsdecode(p4.user)
    p4.run("user", "-i", input=f"User: {user}\nEmail: {user}@example.com\nFullName: {user}\nPassword: {PASSWORD}\n")
    p4.run("login", input=PASSWORD)


class Outcome(NamedTuple):
    accepted: bool
    output: str
    change: str | None


class Server:
    def __init__(self, folder, unicode=False, ignore_case=False, ssl=False, start=True):
        self.folder, self.root = Path(folder), Path(folder, "root")
        self.root.mkdir(parents=True)
        self.number = free_port()
        self.port = f"{'ssl:' if ssl else ''}127.0.0.1:{self.number}"
        self.charset = "utf8" if unicode else "none"
        self._flags = ["-C1"] if ignore_case else []
        self._environment = {**os.environ, **isolated_environment(folder)}
        self._process = None
        self.other_triggers = []
        if unicode:
            self.offline("-xi")
        if ssl:
            (self.folder / "ssl").mkdir(mode=0o700)
            self._environment["P4SSLDIR"] = str(self.folder / "ssl")
            self.offline("-Gc")
        if start:
            self.start()

    def offline(self, *arguments):
        command = [P4D, "-r", self.root, *self._flags, *arguments]
        subprocess.run(command, env=self._environment, check=True, capture_output=True)

    def start(self):
        command = [P4D, "-r", self.root, "-p", self.port, "-L", "log", "-q", *self._flags]
        self._process = subprocess.Popen(
            command, env=self._environment, cwd=self.root, stdout=subprocess.DEVNULL, start_new_session=True
        )
        deadline = time.monotonic() + 30
        while True:
            try:
                socket.create_connection(("127.0.0.1", self.number)).close()
                return
            except OSError:
                assert self._process.poll() is None and time.monotonic() < deadline, "p4d did not start"
                time.sleep(0.005)

    def stop(self):
        if self._process and self._process.poll() is None:
            if WINDOWS:
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)  # With the children that serve each connection.
            self._process.wait()

    def connect(self, user="admin", **attributes):
        p4 = P4.P4(port=self.port, user=user, charset=self.charset, exception_level=1, **attributes)
        p4.encoding = "raw"
        return p4.connect()

    def create_user(self, user, **attributes):
        p4 = self.connect(user, **attributes)
        p4.run("user", "-i", input=f"User: {user}\nEmail: {user}@example.com\nFullName: {user}\n")
        return p4


class Workspace:
    def __init__(self, server, name="ws", user="admin", line_end="unix", p4=None):
        self.server, self.name, self.user = server, name, user
        self.root = server.folder / name
        self.root.mkdir()
        self.p4 = p4 or server.connect(user)
        self.p4.client, self.p4.cwd = name, str(self.root)
        self.save(
            "client", f"Client: {name}\nRoot: {self.root}\nLineEnd: {line_end}\nView:\n\t//depot/... //{name}/...\n"
        )

    def run(self, *arguments):
        return [item for item in self.p4.run(*arguments) if item != TALK]

    def save(self, kind, form):
        return [item for item in self.p4.run(kind, "-i", input=form) if item != TALK]

    def stream(self, name, type="mainline", parent="none"):
        """Makes a stream in //st, and switches this workspace to it."""
        self.save("depot", "Depot: st\nType: stream\nMap: st/...\n")
        fields = f"Stream: //st/{name}\nOwner: admin\nName: {name}\nParent: {parent}\nType: {type}\n"
        self.save("stream", fields + "Paths:\n\tshare ...\n")
        self.save("client", f"Client: {self.name}\nRoot: {self.root}\nStream: //st/{name}\n")

    def table(self, kind, field, *lines):
        self.save(kind, f"{field}:\n" + "".join(f"\t{line}\n" for line in lines))

    def protect(self, *lines):
        self.table("protect", "Protections", "write user * * //...", "super user admin * //...", *lines)

    def group(self, name, *users, **fields):
        form = "".join(f"{key}: {value}\n" for key, value in fields.items())
        self.save("group", f"Group: {name}\n{form}Users:\n" + "".join(f"\t{user}\n" for user in users))

    def set_trigger(self, flags="", program=P4ENC, event="change-content", port="%serverport%", change="%change%"):
        command = f"{program} trigger --change {change} --port {port} --user {BOT} {flags}"
        self.table("triggers", "Triggers", *self.server.other_triggers, f'p4enc {event} //... "{command}"')

    def add_talkative_triggers(self):
        """Other people's triggers, which print a line before and after every command, and with each form."""
        events = [f"form-out {form}" for form in ("change", "client", "triggers", "typemap", "branch", "stream")]
        events += ["command pre-user-.*", "command post-user-.*"]
        echo = "cmd /c echo" if WINDOWS else "/bin/echo"
        self.server.other_triggers = [f'talk{n} {event} "{echo} Triggers: hello"' for n, event in enumerate(events)]
        self.table("triggers", "Triggers", *self.server.other_triggers)

    def write(self, name, content):
        if WINDOWS and not self._is_windows_name(name):
            pytest.skip(f"on Windows, no file can have the name {name!a} on this kind of server")
        location = self.root / os.fsdecode(name)
        location.parent.mkdir(parents=True, exist_ok=True)
        location.unlink(missing_ok=True)
        location.write_bytes(content)
        return os.fsencode(location)

    def _is_windows_name(self, name):
        """Tests spell depot paths in UTF-8, and a Windows client gives a plain server the ANSI code page."""
        text = name if isinstance(name, str) else name.decode("utf-8", "replace")
        is_legal = text.isprintable() and not re.search(r'[<>:"|?*\\\ufffd]|[. ](/|$)', text)
        return is_legal and (text.isascii() or self.server.charset != "none")

    def add(self, name, content, type="text"):
        self.run("add", "-f", *(["-t", type] if type else []), self.write(name, content))

    def edit(self, name, content, type=None):
        self.run("edit", *(["-t", type] if type else []), name)
        self.write(name, content)

    def number(self, description="A change", type="public"):
        """Moves the default changelist's files to a numbered one."""
        form = self.run("change", "-o")[0]
        reply = self.save("change", f"Change: new\nClient: {self.name}\nType: {type}\nDescription:\n\t{description}\n")
        change = reply[0].split()[1].decode()
        if "Files" in form:
            self.run("reopen", "-c", change, [record["depotFile"] for record in self.run("opened", "-c", "default")])
        return change

    def shelve(self, **form):
        change = self.number(**form)
        self.run("shelve", "-c", change)
        return change

    def attempt(self, *arguments):
        records = self.p4.run(*arguments, exception_level=0)
        said = [str(message) for message in self.p4.messages]
        change = next(
            (item["change"].decode() for item in records if isinstance(item, dict) and "change" in item), None
        )
        return Outcome(not self.p4.errors, "\n".join(said), change)

    def submit(self, *arguments):
        return self.attempt("submit", *(arguments or ("-d", "A change")))

    def commit(self, files=None):
        """Submits, with these new `text` files, and expects no refusal."""
        for name, content in (files or {}).items():
            self.add(name, content)
        outcome = self.submit()
        assert outcome.accepted, outcome.output
        return outcome

    @property
    def flags(self):
        return ["--port", self.server.port, "--user", self.user]


def start_edge(start_server, ws, before_copying=lambda: None):
    """Makes the workspace's server a commit server, and gives a new edge of it."""
    commit, edge = ws.server, start_server(start=False)
    ws.save("server", "ServerID: commit\nType: server\nServices: commit-server\n")
    ws.save("server", "ServerID: edge\nType: server\nServices: edge-server\n")
    ws.run("serverid", "commit")
    ws.p4.run("user", "-f", "-i", input="User: service\nType: service\nEmail: a@example.com\nFullName: service\n")
    commit.create_user(BOT)
    settings = [f"P4TARGET={commit.port}", "serviceUser=service", "db.replication=readonly", "lbr.replication=cache"]
    for setting in (*settings, "rpl.forward.all=1", "startup.1=pull -i 1"):
        ws.run("configure", "set", f"edge#{setting}")
    before_copying()
    commit.stop()
    commit.offline("-jc")
    commit.start()
    edge.offline("-jr", commit.root / "checkpoint.1")
    edge.offline("-xD", "edge")
    edge.start()
    return edge
