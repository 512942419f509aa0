"""Damages tables of real translations, and counts what the gate refuses and `fix` gives back, cell by cell.

Each table gets one accident, one way of being written again, and half the time a change by its author, in one save.
The sound ones get the same without the accident. The policy is `extends: utf8`.
A file that ends in a code page counts as refused only for lost-text or garbled-text.
"""

import argparse
import re
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import catalogues
import table_report
import table_submits

from support.edits.code_pages import from_nls
from support.edits.judge import failures, judge
from support.edits.playing import play
from support.edits.tables import Tables

ROWS = (8, 90)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locale", help="a folder of LANGUAGE/LC_MESSAGES/*.mo, such as /usr/share/locale")
    parser.add_argument("--without", metavar="LOCALE", help="leave out every text that this folder has too")
    parser.add_argument("--nls", default="/usr/share/wine/nls", help="a folder of Windows' c_NNNN.nls code pages")
    parser.add_argument("--damaged", type=int, default=300, metavar="COUNT")
    parser.add_argument("--sound", type=int, default=300, metavar="COUNT")
    parser.add_argument("--seed", type=int, default=0, help="of the first table; the others count up from it")
    parser.add_argument("--only", default="", metavar="PATTERN", help="play only the tables whose names match")
    parser.add_argument("--p4d", action="store_true", help="go through a real p4d, and not in memory")
    parser.add_argument("--dump", type=Path, metavar="FOLDER", help="list the failures, and keep their files there")
    return parser.parse_args()


def play_in_memory(cases):
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            yield play(case, folder)


def dump(folder, case, played):
    folder = folder / case.name.partition(":")[0].replace(" ", "-")
    folder.mkdir(parents=True, exist_ok=True)
    contents = {"old": case.old, "new": case.new, "fixed": played.fixed, "whole": (case.whole or "").encode()}
    for name, content in contents.items():
        if content:
            (folder / name).with_suffix(Path(case.file).suffix).write_bytes(content)


def main(arguments):
    texts = catalogues.select(arguments.locale, arguments.without)
    if not texts:
        sys.exit(f"{arguments.locale} has no catalogues to use")
    tables = Tables(texts, partial(from_nls, arguments.nls), ROWS)
    made = [tables.damaged(arguments.seed + number) for number in range(arguments.damaged)]
    made += [tables.sound(arguments.seed + number) for number in range(arguments.sound)]
    made = [(case, recipe) for case, recipe in made if re.search(arguments.only, case.name)]
    play_all = table_submits.play_all if arguments.p4d else play_in_memory
    results = []
    for (case, recipe), played in zip(made, play_all([case for case, _ in made]), strict=True):
        judgement = judge(case, played)
        results.append((recipe, table_report.counts_of(case, played, judgement)))
        if arguments.dump and (words := failures(case, judgement)):
            print(f"{' '.join(words)}: {case.name} ({' '.join(recipe.languages)})", flush=True)
            dump(arguments.dump, case, played)
    table_report.show(results)


if __name__ == "__main__":
    main(parse_arguments())
