"""Measures how often a line that was reworded and lost in one edit gets its old wording back.

    python benchmarks/rewordings.py REPOSITORY...

Each real edit of a small UTF-8 file is saved as ASCII, which is the accident that leaves least behind. What the author
wrote is then known, so each restored line is right or wrong for certain. It needs ftfy.
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from git_edits import adds_what_ftfy_would_fix, edits_of, is_utf8

from p4enc.syntax.kinds import kind_named_by
from p4enc.text.escapes import Dialect
from support.comparing import restored

LARGEST_FILE = 12_000


def count(edit):
    meant = edit.new.decode("utf-8-sig")
    saved, old_lines = meant.encode("ascii", "replace"), set(edit.old.decode("utf-8-sig").splitlines())
    lines = meant.split("\n")
    counts = Counter(edits=1, lost=sum(not line.isascii() and line.removesuffix("\r") in old_lines for line in lines))
    is_code = kind_named_by(b"/" + edit.path.encode()).is_program
    fixed = restored(edit.old, saved, dialect=Dialect.PROGRAM if is_code else Dialect.DATA).split("\n")
    for line, damaged, got in zip(lines, saved.decode().split("\n"), fixed, strict=True):
        if got != damaged:
            is_right = len(got) == len(line) and all(now in (was, "?") for was, now in zip(line, got, strict=True))
            counts["right" if got == line else "partly restored" if is_right else "wrong"] += 1
    return counts


def is_usable(edit):
    both = edit.old + edit.new
    if len(edit.new) > LARGEST_FILE or edit.new.isascii() or not is_utf8(both):
        return False
    return "\ufffd".encode() not in both and not adds_what_ftfy_would_fix(edit)  # Damage is not what the author meant.


if __name__ == "__main__":
    totals = Counter()
    for repository in sys.argv[1:]:
        counts = sum(map(count, filter(is_usable, edits_of(repository))), Counter())
        print(repository, dict(counts), flush=True)
        totals += counts
    print("all", dict(totals))
