"""Replays the edits of git histories through a real p4d, and counts what `lost-text` refuses and `fix` restores.

    python benchmarks/replay.py REPOSITORY...

Each edit gets a depot path of its own, so that a thousand go in one submit. `precheck` names the files that lose text.
The trigger must then accept all the others together, and refuse each of those. It needs ftfy, for comparison.
Edits that any test flags are listed; damaging-edits.txt says which of them are damaging.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import git_edits
import restorations
from bench import HERE, Bench

from support.p4d import BOT, P4ENC

BATCH = 1000
POLICY = "extends: none\npaths: [{match: //..., rules: {lost-text: error, garbled-text: warning}}]"
# What both rules refuse together, with and without the damage that a file had already.
GATES = {
    name: POLICY.replace("warning}", f"error}}, inherited: {inherited}")
    for name, inherited in (("either rule", "warning"), ("either rule or old damage", "error"))
}
KINDS = {None: "sound", "again": "damaging again", "new": "garbled new text"}  # Other labels are encodings.
OTHER_TESTS = {
    "U+FFFD": git_edits.adds_replacement_characters,
    "ftfy": git_edits.adds_what_ftfy_would_fix,
    "question marks": git_edits.trades_text_for_question_marks,
}


def read_labels():
    lines = (HERE / "damaging-edits.txt").read_text().splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def label_of(edit, labels):
    return next((label for commit, path, label in labels if commit == edit.commit and fnmatch(edit.path, path)), None)


def type_of(content):
    if not content.startswith(git_edits.UTF16_BOMS):
        return "text"
    # p4d refuses broken UTF-16, and syncs all the rest as little-endian.
    return (
        "utf16"
        if content.decode("utf-16-le", "replace").encode("utf-16-le") == content and content[0] == 0xFF
        else "binary"
    )


class Replay(Bench):
    def __init__(self, folder):
        super().__init__(folder)
        self.server.create_user(BOT)

    def play(self, edits):
        """What `fix` makes of each edit that `lost-text` refuses, and the edits that each of GATES refuses."""
        names = {f"{number}/f{Path(edit.path).suffix}": edit for number, edit in enumerate(edits)}
        self._open("add", {name: edit.old for name, edit in names.items()})
        self.ws.commit()
        self._open("edit", {name: edit.new for name, edit in names.items()})
        gates = {gate: {names[name] for name in self._refused_under(policy)} for gate, policy in GATES.items()}
        flagged = self._refused_under(POLICY)
        self.ws.set_trigger(f"--config {self.policy}")
        for name in flagged:
            self.ws.run("reopen", "-c", change := self._new_change(), name)
            assert "error lost-text" in self.ws.submit("-c", change).output, f"the trigger accepted {names[name][:2]}"
        if len(flagged) < len(names):
            self.ws.commit()
        if flagged:
            self._run("fix", "--write")
        return {names[name]: (self.ws.root / name).read_bytes() for name in flagged}, gates

    def _refused_under(self, policy):
        self.policy.write_text(policy)
        report = json.loads(self._run("precheck", "--format", "json"))
        return {each["path"].removeprefix("//depot/") for each in report["findings"] if each["severity"] == "error"}

    def _open(self, action, contents):
        for type in {"text", "utf16", "binary"}:
            if names := [name for name, content in contents.items() if type_of(content) == type]:
                paths = [self.ws.write(name, contents[name]) for name in names]
                self.ws.run(action, "-t", type, paths)

    def _new_change(self):
        return self.ws.save("change", "Change: new\nDescription:\n\tOne edit\n")[0].split()[1].decode()

    def _run(self, *words):
        command = [P4ENC, *words, "--config", self.policy, *self.ws.flags, "--client", self.ws.name]
        done = subprocess.run(command, cwd=self.ws.root, capture_output=True, check=False)
        assert done.returncode in (0, 1), done.stdout[-1000:] + done.stderr[-1000:]
        return done.stdout


def count_lines(edit, label, repaired):
    counts = Counter()
    for verdict, line in restorations.judge(edit, label.split(","), repaired):
        counts[f"lines {verdict}"] += 1
        if verdict in ("misplaced", "rewritten"):
            print(f"    {verdict} in {edit.commit} {edit.path}: {line.decode('utf-8', 'replace')[:100]}")
    return counts


def replay(repository, labels):
    totals, edits = Counter(), git_edits.edits_of(repository)
    while batch := list(islice(edits, BATCH)):
        with tempfile.TemporaryDirectory() as folder:
            bench = Replay(folder)
            try:
                repaired, gates = bench.play(batch)
            finally:
                bench.server.stop()
        for edit in batch:
            label = label_of(edit, labels)
            kind = KINDS.get(label, "damaging")
            flags = ["lost-text"] * (edit in repaired) + [name for name, test in OTHER_TESTS.items() if test(edit)]
            flags += [gate for gate, refused in gates.items() if edit in refused]
            totals.update([kind, *(f"{kind}, flagged by {flag}" for flag in flags)])
            if flags or label:
                print(f"  {kind} {edit.commit} {edit.path}: {', '.join(flags)}")
            if kind == "damaging":
                totals += count_lines(edit, label, repaired.get(edit, edit.new))
    return totals


if __name__ == "__main__":
    for repository in sys.argv[1:]:
        totals = replay(os.path.abspath(repository), read_labels())
        print(repository, json.dumps(dict(sorted(totals.items()))), flush=True)
