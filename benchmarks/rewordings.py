"""Measures how often a line that was reworded and lost in one edit gets its old wording back.

    python benchmarks/rewordings.py REPOSITORY...

Each real edit of a small UTF-8 file is saved as ASCII, which is the accident that leaves least behind. What the author
wrote is then known, so each restored line is right or wrong for certain. It needs ftfy.
"""

import sys
from collections import Counter

from git_edits import adds_what_ftfy_would_fix, edits_of, is_utf8

from p4enc.text.damage.loss import compare

LARGEST_FILE = 12_000


def count(edit):
    meant = edit.new.decode("utf-8-sig")
    saved, old_lines = meant.encode("ascii", "replace"), set(edit.old.decode("utf-8-sig").splitlines())
    lines = meant.split("\n")
    counts = Counter(edits=1, lost=sum(not line.isascii() and line.removesuffix("\r") in old_lines for line in lines))
    for loss in compare(edit.old, saved)[0]:
        if loss.restored_bytes:
            counts["right" if loss.restored_bytes == meant[loss.start : loss.end].encode() else "wrong"] += 1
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
