"""Makes the corpus of tests/test_accuracy.py again, in tests/data/edits.

    python benchmarks/edit_corpus NLS_FOLDER

The folder has Windows' code pages as c_NNNN.nls files, as Wine's share/wine/nls does. On PATH it needs soffice, java,
mcs, mono, pwsh, msgcat, msgconv, vim, iconv, jq and xmllint. All the text is the project's own.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

import real_writers
import written

from support.edits.accidents import ACCIDENTS
from support.edits.case import to_line
from support.edits.code_pages import DATA, LANGUAGES, from_nls
from support.edits.tables import Tables, own_phrases

DAMAGED_TABLES, SOUND_TABLES = 60, 24
MOST_BYTES = 1500  # Of a generated table, to keep the corpus small.


def best_fits(page):
    """For each character of the phrases, and of their console mojibake, that a page writes as another."""
    text = (DATA / "phrases.txt").read_text("utf-8")
    characters = sorted(set(text + ACCIDENTS["read as 437"].damage(text, page, None)))
    trips = {n: {each: page(n).decode(page(n).encode(each)) for each in characters} for n in LANGUAGES}
    return {n: {each: got for each, got in trip.items() if got not in (each, "?")} for n, trip in trips.items()}


def generated(make, count):
    cases = (make(seed)[0] for seed in range(10 * count))
    return [case for case in cases if len(case.new) < MOST_BYTES][:count]


def save(name, lines):
    (DATA / name).write_bytes("".join(f"{line}\n" for line in lines).encode())


if __name__ == "__main__":
    page = partial(from_nls, sys.argv[1])
    save("best-fit.json", [json.dumps(best_fits(page), ensure_ascii=False)])
    save("written.jsonl", map(to_line, written.cases(page)))
    tables = Tables([own_phrases()], page, rows=(4, 7))
    save(
        "tables.jsonl", map(to_line, generated(tables.damaged, DAMAGED_TABLES) + generated(tables.sound, SOUND_TABLES))
    )
    with tempfile.TemporaryDirectory() as folder:
        save("real-writers.jsonl", map(to_line, list(real_writers.cases(Path(folder)))))
