"""A throwaway server and workspace, and ways to race commands on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

from corpora import with_new_code
from stopwatch import race

from support.p4d import BOT, P4ENC, Server, Workspace, isolated_environment
from support.relay import Relay

HERE = Path(__file__).resolve().parent


class Bench:
    def __init__(self, folder):
        os.environ.update(isolated_environment(folder))
        self.server = Server(folder)
        self.ws = Workspace(self.server)
        self.policy = Path(folder, "policy.yaml")
        self.policy.write_text("extends: default")
        self._job = Path(folder, "job.json")

    def add(self, files, type="text"):
        self.ws.run("add", "-t", type, [self.ws.write(name, content) for name, content in files])

    def edit(self, files, edited=with_new_code):
        self.ws.run("edit", [self.ws.write(name, edited(name, content)) for name, content in files])

    def p4enc(self, *words, port=None):
        connection = [] if words[0] == "check" else ["--port", port or self.server.port, "--user", BOT]
        policy = [] if words[0] == "init" else ["--config", str(self.policy)]
        return [P4ENC, *words, *policy, *connection]

    def yardstick(self, design, wildcard, revision, port=None):
        return [sys.executable, str(HERE / "yardstick.py"), design, port or self.server.port, wildcard, revision]

    def submit(
        self, wildcard="//....cpp", designs=("floor",), rounds=9, status=None, command=("submit", "-d", "A change")
    ):
        """Races p4enc and the yardsticks inside the submit's own change-content trigger."""
        commands = {design: self.yardstick(design, wildcard, "@={change}", "{port}") for design in designs}
        commands["p4enc"] = self.p4enc("trigger", "--change", "{change}", port="{port}")
        commands["p4enc"] += ["--request", "{request}"]
        self._job.write_text(json.dumps({"commands": commands, "rounds": rounds}))
        stopwatch = f"{sys.executable} {HERE / 'stopwatch.py'} {self._job} %change% %serverport%"
        request = "%quote%%command%,%argsQuoted%%quote%"
        self.ws.table("triggers", "Triggers", f'stopwatch change-content //... "{stopwatch} {request}"')
        outcome = self.ws.attempt(*command)
        assert outcome.accepted, outcome.output
        self.ws.table("triggers", "Triggers")
        results = checked(json.loads(self._job.read_text()))
        assert status in (None, results["p4enc"]["status"]), "p4enc gave the other verdict"
        return results

    def race(self, commands, rounds=5):
        """From a small process, because a child's peak memory starts at its parent's."""
        self._job.write_text(json.dumps({"commands": commands, "rounds": rounds}))
        subprocess.run([sys.executable, HERE / "stopwatch.py", self._job, "", "", ""], cwd=self.ws.root, check=True)
        return checked(json.loads(self._job.read_text()))

    def traffic(self):
        """The commands that the trigger gives for change 1, and the bytes that it is sent."""
        with Relay(self.server.port) as relay:
            race({"p4enc": self.p4enc("trigger", "--change", "1", port=relay.port)}, rounds=1)
            return relay.names(), relay.bytes_received


def checked(results):
    # A checker exits 1 for findings; a yardstick does so only by crashing.
    allowed = {name: (0,) if name in ("floor", "per-file", "bare") else (0, 1) for name in results}
    failed = [name for name, result in results.items() if result["status"] not in allowed[name]]
    assert not failed, f"{failed} did not reach a verdict, so the time means nothing"
    return results
