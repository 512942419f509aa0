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
from bench import HERE, Bench

from support.p4d import BOT, P4ENC

BATCH = 1000
POLICY = "extends: none\npaths: [{match: //..., rules: {lost-text: error, garbled-text: warning}}]"
# What both rules refuse together, with and without the damage that a file had already.
GATES = {
    name: POLICY.replace("warning}", f"error}}, inherited: {inherited}")
    for name, inherited in (("either rule", "warning"), ("either rule or old damage", "error"))
}
OTHER_TESTS = {
    "U+FFFD": git_edits.adds_replacement_characters,
    "ftfy": git_edits.adds_what_ftfy_would_fix,
    "question marks": git_edits.trades_text_for_question_marks,
}


def read_labels():
    lines = (HERE / "damaging-edits.txt").read_text().splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def old_encoding_if_damaging(edit, labels):
    return next((codec for commit, path, codec in labels if commit == edit.commit and fnmatch(edit.path, path)), None)


def type_of(content):
    return "binary" if content.startswith(b"\xfe\xff") else "utf16" if content.startswith(b"\xff\xfe") else "text"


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


def judge_restoration(edit, codecs, repaired):
    """Counts lost lines as restored, left, or rewritten to something that the old revision did not have.

    A line counts as lost if it is new, and has "??" or words beyond ASCII that no old line has. So one that the author
    wrote in the same edit counts as left.
    """

    def words(line, codec):
        return tuple(word for word in git_edits.WORD.findall(line.decode(codec, "replace")) if not word.isascii())

    old_lines = [line for line in git_edits.lines_of(edit.old) if not line.isascii()]
    old_texts = {words(line, codec) for line in old_lines for codec in codecs.split(",")}
    old_bytes = {words(line, "latin-1") for line in old_lines}

    def is_as_before(line):
        return words(line, "utf-8") in old_texts or words(line, "latin-1") in old_bytes

    counts, fresh = Counter(), set(git_edits.changed_lines(edit)[1])
    for damaged, line in zip(git_edits.lines_of(edit.new), git_edits.lines_of(repaired), strict=True):
        if damaged not in fresh or is_as_before(damaged):
            continue
        if line != damaged:
            counts["restored" if is_as_before(line) else "rewritten"] += 1
            if not is_as_before(line):
                print(f"    rewritten in {edit.commit} {edit.path}: {line.decode('utf-8', 'replace')[:100]}")
        elif b"??" in damaged or not damaged.isascii():
            counts["left"] += 1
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
            codec = old_encoding_if_damaging(edit, labels)
            kind = "damaging" if codec else "sound"
            flags = ["lost-text"] * (edit in repaired) + [name for name, test in OTHER_TESTS.items() if test(edit)]
            flags += [gate for gate, refused in gates.items() if edit in refused]
            totals.update([kind, *(f"{kind}, flagged by {flag}" for flag in flags)])
            if flags or codec:
                print(f"  {kind} {edit.commit} {edit.path}: {', '.join(flags)}")
            if codec:
                counts = judge_restoration(edit, codec, repaired.get(edit, edit.new))
                totals.update({f"lines {name}": count for name, count in counts.items()})
    return totals


if __name__ == "__main__":
    for repository in sys.argv[1:]:
        totals = replay(os.path.abspath(repository), read_labels())
        print(repository, json.dumps(dict(sorted(totals.items()))), flush=True)
