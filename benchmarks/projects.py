"""Puts git projects in a real p4d, and lists the files that the policy from `init` refuses.

    python benchmarks/projects.py REPOSITORY...

Each file has the type that `p4 add` gives it. Pictures, sound and builds are left out, and are not counted.
It also counts the edits in each history that `changed-encoding` would warn of, with no other rule and no `encoding`.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from bench import Bench
from git_edits import UTF16_BOMS, blob_reader, edits_of

from support.judging import checklists_for
from support.memory_depot import MemoryDepot
from support.p4d import P4ENC

MEDIA = "png jpg jpeg tga psd tif dds gif bmp wav ogg mp3 mp4 ttf otf uasset umap dll lib exe pdb so a zip"


def is_kept(path):
    return path.rpartition(b".")[2].lower().decode("latin-1") not in MEDIA.split() and b"..." not in path


def files_of(repository, commit="HEAD"):
    """A partial clone may lack some."""
    listing = subprocess.check_output(["git", "-C", repository, "ls-tree", "-rz", commit]).split(b"\0")[:-1]
    with blob_reader(repository) as read:
        for about, path in (line.split(b"\t", 1) for line in listing):
            if about.startswith(b"100") and is_kept(path) and (content := read(about.split()[2])) is not None:
                yield path, content


def audit(repository, bench):
    # As a Windows workspace would, so that text is stored with LF.
    bench.ws.save("client", f"Client: ws\nRoot: {bench.ws.root}\nLineEnd: share\nView:\n\t//depot/... //ws/...\n")
    bench.ws.run("add", "-f", [bench.ws.write(b"Game/" + path, content) for path, content in files_of(repository)])
    bench.ws.commit()
    bench.policy.unlink()
    subprocess.run([P4ENC, "init", "-o", bench.policy, *bench.ws.flags, "//depot/..."], capture_output=True, check=True)
    command = [P4ENC, "audit", "--format", "json", "--config", bench.policy, *bench.ws.flags, "//depot/..."]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def as_stored(content):
    is_wide = content.startswith(UTF16_BOMS)
    return (content.decode("utf-16", "replace").encode(), "utf16") if is_wide else (content, "text")


def count_changes(repository):
    checklists, counts = checklists_for("none", "rules: {changed-encoding: warning}"), Counter()
    for edit in edits_of(repository, with_ascii=True):
        depot, (new, type) = MemoryDepot(), as_stored(edit.new)
        depot.open(edit.path, new, depot.revision(edit.path, *as_stored(edit.old)), type=type)
        counts.update(edits=1, warned=len(depot.check(checklists)[1]))
    return dict(counts)


if __name__ == "__main__":
    for repository in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(folder)
            try:
                report = audit(repository, bench)
            finally:
                bench.server.stop()
            print(
                f"== {repository} {report['checked']} checked, {len(report['unchecked'])} not",
                count_changes(repository),
            )
            print(bench.policy.read_text("utf-8-sig"))
        errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
        for (path, rule), first in {(each["path"], each["rule"]): each for each in reversed(errors)}.items():
            print(f"refused {rule} {path}:{first['line']}: {first['message']}", flush=True)
