"""Plays edits through a real p4d, many to a change, with the commands that a user would type."""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from bench import Bench

from support.edits.case import is_utf16
from support.edits.judge import Played, failures, judge
from support.p4d import BOT, P4ENC, Workspace

BATCH = 250


def play_all(cases):
    for start in range(0, len(cases), BATCH):
        with tempfile.TemporaryDirectory() as folder:
            submits = Submits(folder)
            try:
                yield from submits.play(cases[start : start + BATCH])
            finally:
                submits.server.stop()


class Submits(Bench):
    def __init__(self, folder):
        super().__init__(folder)
        self.ws = Workspace(self.server, "win", line_end="win")
        self.server.create_user(BOT)
        self.policy.write_text("extends: utf8")

    def play(self, cases):
        names = {f"{number}/{case.file}": case for number, case in enumerate(cases)}
        self._open("add", {name: case.old for name, case in names.items()})
        self.ws.commit()
        self._open("edit", {name: case.new for name, case in names.items()})
        self.ws.set_trigger(f"--config {self.policy}")
        errors = self._precheck()
        if errors:
            # A refused submit leaves its files in a numbered change, where `fix` and `precheck` find them too.
            assert not self.ws.submit().accepted, "the trigger accepted what precheck refused"
        self._run("fix", "--write")
        errors_after = self._precheck()
        fixed = {name: Path(self.ws.root, name).read_bytes() for name in names}
        played = {
            name: Played(errors.get(name, set()), fixed[name], None, errors_after.get(name, set())) for name in names
        }
        for name, case in names.items():
            if case.is_damaged and "then-accepted" in failures(case, judge(case, played[name])):
                played[name] = played[name]._replace(status=self._status_alone(name, case.new))
        self._submit([name for name in names if name not in errors_after])
        return list(played.values())

    def _status_alone(self, name, content):
        """One run has one status, so `fix` is run again on a file whose status matters."""
        self.ws.write(name, content)
        self.ws.run("reopen", "-t", "utf16" if is_utf16(content) else "text", name)
        return self._run("fix", "--write", f"//depot/{name}").returncode

    def _open(self, action, contents):
        for type in ("text", "utf16"):
            names = [name for name, content in contents.items() if is_utf16(content) == (type == "utf16")]
            if names:
                self.ws.run(action, "-t", type, [self.ws.write(name, contents[name]) for name in names])

    def _precheck(self):
        """The rules that refuse each file."""
        report, errors = json.loads(self._run("precheck", "--format", "json").stdout), defaultdict(set)
        for finding in report["findings"] + report["omitted"]:
            if finding["severity"] == "error":
                errors[finding["path"].removeprefix("//depot/")].add(finding["rule"])
        return dict(errors)

    def _submit(self, names):
        """The trigger must accept what precheck does."""
        if names:
            change = self.ws.save("change", "Change: new\nDescription:\n\tAccepted\n")[0].split()[1].decode()
            self.ws.run("reopen", "-c", change, names)
            outcome = self.ws.submit("-c", change)
            assert outcome.accepted, outcome.output

    def _run(self, *words):
        command = [P4ENC, *words, "--config", self.policy, *self.ws.flags, "--client", self.ws.name]
        done = subprocess.run(command, cwd=self.ws.root, capture_output=True, check=False)
        assert done.returncode in (0, 1), done.stdout[-1000:] + done.stderr[-1000:]
        return done
