"""Replays the newest commits of git histories under the policy that `init` makes from the tree before them.

    python benchmarks/commits.py [--commits N] [--server] [--obey] REPOSITORY...

`init` runs on a real p4d. The commits are judged in memory, and only those refused there, or with --server all, by that
p4d's trigger. Only first parents are followed, so a merged branch is one change. A refused commit is applied all the
same. With --obey, an entry that its refusal prints is added to the policy for the later ones.
Each refusal is listed; refused-commits.txt says which are needless.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from bench import HERE, Bench
from git_edits import blob_reader, eight_bit
from projects import files_of, is_kept
from replay import type_of

from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import escape_name, path_text
from p4enc.policy.checklists import Checklists
from p4enc.policy.editing import with_entry
from p4enc.policy.loading import load_policy
from p4enc.reading.traits import ServerTraits
from p4enc.repair.remedies import with_remedies
from p4enc.text.sniffing import detect_type
from support.memory_depot import MemoryDepot
from support.p4d import BOT, P4ENC, REQUEST

BRANCH = b"Game/main/"


def history(repository, count):
    """Oldest first: each commit, with the old and the new blob of each path that it changes."""
    log = ["log", "--first-parent", "-m", "--no-renames", "--raw", "--no-abbrev", "-z", "--format=%H", f"-{count + 1}"]
    words = iter(subprocess.check_output(["git", "-C", repository, *log]).split(b"\0")[:-1])
    commits = []
    for word in words:
        if not word.lstrip().startswith(b":"):
            commits.append((word.strip()[:12].decode(), {}))
        elif is_kept(path := next(words)):
            old_mode, new_mode, old, new, _ = word.lstrip()[1:].split()
            blobs = [blob if mode.startswith(b"100") else None for mode, blob in ((old_mode, old), (new_mode, new))]
            commits[-1][1][BRANCH + path] = blobs
    return commits[::-1]


def as_checked_out(path, content, attributes):
    """Git keeps a file as UTF-8 if .gitattributes gives it a working-tree-encoding."""
    for pattern, codec in reversed(re.findall(rb"(?m)^([^#\s]+)\s.*working-tree-encoding=([\w-]+)", attributes or b"")):
        if content and fnmatchcase(path, b"*" + pattern):
            codec = re.sub("(?i)utf-?16.*", "utf-16", codec.decode())
            return content.decode("utf-8-sig", "replace").encode(codec, "replace")
    return content


def operations(blobs, read, attributes):
    """As (path, content, old path, old content). A delete and an add with one blob or one name are a move."""
    pairs = {
        path: [blob and as_checked_out(path, read(blob), attributes) for blob in pair] for path, pair in blobs.items()
    }
    gone = {path: old for path, (old, new) in pairs.items() if old is not None and new is None}
    by_trait = {trait: path for path, old in gone.items() for trait in (path.rpartition(b"/")[2], old)}
    for path, (old, new) in pairs.items():
        if new is not None and old is not None:
            yield path, new, path, old
        elif new is not None:
            source = by_trait.get(new) or by_trait.get(path.rpartition(b"/")[2])
            yield (path, new, source, gone.pop(source)) if source in gone else (path, new, None, None)
    yield from ((None, None, path, old) for path, old in gone.items())


def type_for(content):
    """As `p4 add` would choose. An edit is taken to be reopened with the type that its content needs."""
    detected = detect_type(content[:65536]).decode()
    return type_of(content) if detected == "utf16" else "binary" if "binary" in detected else "text"


def stored(path, content):
    type = type_for(content)
    text = eight_bit(content) if type == "utf16" else content
    return path_text(escape_name(path)), content if type == "binary" else text.replace(b"\r\n", b"\n"), type


class Replay(Bench):
    def start(self, files):
        ws = self.ws
        ws.save(
            "client", f"Client: ws\nRoot: {ws.root}\nLineEnd: share\nOptions: allwrite\nView:\n\t//depot/... //ws/...\n"
        )
        self._open(["add", "-f"], {BRANCH + path: content for path, content in files})
        ws.commit()
        # A developer's, with the default line ends.
        ws.save("client", "Client: windows\nRoot: C:\\Game\nLineEnd: local\nView:\n\t//depot/... //windows/...\n")
        self.policy.unlink()
        subprocess.run([P4ENC, "init", "-o", self.policy, *ws.flags, "//depot/..."], capture_output=True, check=True)
        self.server.create_user(BOT)
        self._behind = {}  # What the server has yet to get, by path.
        self._load()

    def _load(self):
        self._checklists = Checklists(load_policy(str(self.policy), None), ServerTraits())

    def obey(self, reply):
        for entry in re.findall(r'p4enc policy --write --add "(.*)"', reply):
            self.policy.write_text(with_entry(self.policy.read_text("utf-8-sig"), entry, "policy"), "utf-8")
            self._load()

    def skip(self, changes):
        self._behind |= {old_path: None for _, _, old_path, _ in changes if old_path}
        self._behind |= {path: content for path, content, _, _ in changes if path}

    def refusal(self, changes):
        """The trigger's reply, if it would refuse."""
        if behind := [
            (path, content, (self.ws.root / os.fsdecode(path)).is_file()) for path, content in self._behind.items()
        ]:
            self.ws.table("triggers", "Triggers")
            self._submit(
                [(content is not None and path, content, exists and path, None) for path, content, exists in behind]
            )
            self._behind = {}
        self.ws.set_trigger(f"--config {self.policy} --warn-only {REQUEST}")
        reply = self._submit(changes)
        return reply if re.search("would have refused|could not check", reply) else ""

    def _open(self, command, contents):
        for type in ("text", "utf16", "binary"):
            names = [self.ws.write(path, content) for path, content in contents.items() if type_for(content) == type]
            if names:
                self.ws.run(*command, "-t", type, names if "-f" in command else list(map(escape_name, names)))

    def _submit(self, changes):
        edits = {path: content for path, content, old_path, _ in changes if path and old_path}
        for command, is_kept_on in (("delete", False), ("edit", True)):
            if names := [escape_name(old) for path, _, old, _ in changes if old and bool(path) == is_kept_on]:
                self.ws.run(command, names)
        for path, _, old_path, _ in changes:
            if path and old_path and path != old_path:
                self.ws.run("move", escape_name(old_path), escape_name(path))
        self._open(["reopen"], edits)
        self._open(["add", "-f"], {path: content for path, content, old_path, _ in changes if path and not old_path})
        return self.ws.commit().output if self.ws.run("opened") else ""

    def in_memory(self, changes):
        """A few of its errors."""
        depot = MemoryDepot()
        for path, content, old_path, old in changes:
            older = old_path and depot.revision(*stored(old_path, old))
            if path is None:
                depot.delete(older)
            elif older:
                name, text, type = stored(path, content)
                depot.open(name, text, older, type=type)
            else:
                depot.add(*stored(path, content))
        results = []
        check_source(
            depot,
            self._checklists,
            tally := Tally(results.append),
            DisplayLimit(1, 50),
            Options(remedies=with_remedies),
        )
        errors = [(result, each) for result in results for each in result.findings if each.severity == "error"]
        lines = [f"{result.name}:{each.line} {each.rule}: {each.excerpt.strip()[:90]!r}" for result, each in errors]
        return [*lines[:4], *(f"{failure.name}: {failure.reason}" for failure in tally.unchecked[:2])]


@contextmanager
def replay_bench():
    with tempfile.TemporaryDirectory() as folder:
        bench = Replay(folder)
        try:
            yield bench
        finally:
            bench.server.stop()


def replay(repository, arguments, labels):
    (first, _), *commits = history(repository, arguments.commits)
    totals = Counter()
    with replay_bench() as bench, blob_reader(repository) as read:
        attributes = read(f"{first}:.gitattributes".encode())
        bench.start((path, as_checked_out(path, content, attributes)) for path, content in files_of(repository, first))
        for commit, blobs in commits:
            if changes := list(operations(blobs, read, read(f"{commit}:.gitattributes".encode()))):
                totals["commits"] += 1
                errors, reply = bench.in_memory(changes), ""
                if errors or arguments.server:
                    reply = bench.refusal(changes)
                else:
                    bench.skip(changes)
                if errors or reply:
                    label = labels.get(commit, "unlabelled") if errors and reply else "memory and p4d disagree"
                    totals[label] += 1
                    print(f"  {commit} {label}", *errors, *re.findall(".*p4enc policy.*", reply), sep="\n      ")
                if arguments.obey:
                    bench.obey(reply)
    print(repository, f"{first}..{commits[-1][0]}", dict(totals), flush=True)
    return totals


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--commits", type=int, default=500)
    parser.add_argument("--server", action="store_true")
    parser.add_argument("--obey", action="store_true")
    arguments = parser.parse_args()
    rows = (HERE / "refused-commits.txt").read_text().splitlines()
    labels = dict(row.split()[:2] for row in rows if row and not row.startswith("#"))
    each = (replay(name, arguments, labels) for name in arguments.repositories)
    print(dict(sum(each, Counter())))
