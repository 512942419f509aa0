"""Counts the findings of `p4enc check` in the `code` trees of trees.txt, in their sources and in their other files.

    python benchmarks/real_code.py FOLDER [--list]

FOLDER has a checkout of each tree, named by its commit. --list also prints each finding.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

SOURCES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inl", ".uc", ".uci")


def check(tree, settings):
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "p4enc.yaml")
        policy.write_text(f"paths: [{{match: //..., {settings}}}]")
        command = [sys.executable, "-m", "p4enc", "check", "--config", policy, "--format", "json", "--all", "."]
        return json.loads(subprocess.run(command, cwd=tree, stdout=subprocess.PIPE, check=False).stdout)


if __name__ == "__main__":
    for row in Path(__file__).with_name("trees.txt").read_text().splitlines():
        if not row.startswith("code "):
            continue
        _, repository, commit, settings = row.split(maxsplit=3)
        report = check(Path(sys.argv[1], commit.partition(":")[0]), settings)
        print(f"{repository} ({settings}): {report['checked']} checked, {len(report['unchecked'])} not")
        counts = {"sources": Counter(), "others": Counter()}
        for each in report["findings"]:
            group = "sources" if each["path"].lower().endswith(SOURCES) else "others"
            counts[group][f"{each['severity']} {each['rule']}"] += 1
            if "--list" in sys.argv:
                print(f"    {each['path']}:{each['line']} {each['severity']} {each['rule']}: {each['message']}")
        for group, found in counts.items():
            print(f"  {group}:", ", ".join(f"{count:,} {rule}" for rule, count in sorted(found.items())) or "none")
