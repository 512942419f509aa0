"""Measures how `fix --from` chooses between encodings, on trees whose encoding is known.

Usage: python benchmarks/conversions.py [--list] cp932:TREE gbk:TREE cp949:TREE ...
"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from p4enc.engine.file_check import NOTHING_EARLIER
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import UTF8, Declined, Request
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import load_policy, read_local_file
from p4enc.reading.traits import ServerTraits
from p4enc.repair.conversion import convert_draft
from p4enc.repair.draft import Draft
from p4enc.text.encodings import is_valid

NAMED = ("cp932", "gbk", "cp949")
CHECKLISTS = Checklists(load_policy(None, read_local_file), ServerTraits())


def legacy_files(tree: str) -> Iterator[tuple[Path, bytes]]:
    """Each content once."""
    seen = set()
    for path in sorted(path for path in Path(tree).rglob("*") if path.is_file()):
        content = path.read_bytes()
        if b"\0" not in content and not is_valid(content, "utf-8") and content not in seen:
            seen.add(content)
            yield path, content


def converted(draft: Draft, source: str, insists: bool = False) -> bytes | None:
    with suppress(Declined):
        return convert_draft(draft, Request(UTF8, source, insists=insists)).content
    return None


def measure(truth: str, tree: str, lists: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path, content in legacy_files(tree):
        # As .txt, so that only the text decides, and not a declaration.
        draft = Draft(File(b"//a.txt", b"text", local=LocalCopy("", "unix")), content, CHECKLISTS, NOTHING_EARLIER)
        right = converted(draft, truth, insists=True)
        results = {"all three named": converted(draft, ",".join(NAMED)), "its own named": converted(draft, truth)}
        best = from_bytes(content, cp_isolation=list(NAMED)).best()
        results["charset-normalizer alone"] = best and converted(draft, best.encoding, insists=True)
        counts.update({"files": 1, "safe to convert": right is not None})
        wrongly_named = [("another named", converted(draft, codec)) for codec in NAMED if codec != truth]
        for case, result in [*results.items(), *wrongly_named]:
            verdict = "left alone" if result is None else "right" if result == right else "differs"
            counts[f"{case}: {verdict}"] += 1
            if lists and verdict == "differs":
                print(f"  {case}: {path}")
    return counts


if __name__ == "__main__":
    total: Counter[str] = Counter()
    for truth, _, tree in (argument.partition(":") for argument in sys.argv[1:] if argument != "--list"):
        total += measure(truth, tree, "--list" in sys.argv)
    for name, count in sorted(total.items()):
        print(f"{count:>7,}  {name}")
