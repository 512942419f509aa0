"""Measures how `bad-utf16` tells real UTF-16 from other bytes that a client has sent as type `utf16`.

    python benchmarks/misread_utf16.py LOCALE TREES

The texts come from the gettext catalogues in LOCALE, and the real UTF-16 files from anywhere under TREES. Each case is
a whole file, as the server gets it. It is named a.txt and has no earlier revision, so that only its content decides.
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import catalogues
from git_edits import UTF16_BOMS

from support.edits.code_pages import PAGE_OF
from support.judging import checklists_for, judge

CASES = 20_000  # For each row.
CHECKLISTS = checklists_for("none", "rules: {bad-utf16: error}")


def real_files(trees):
    for path in sorted(path for path in Path(trees).rglob("*") if path.is_file()):
        content = path.read_bytes()
        if content.startswith(UTF16_BOMS) and path.suffix.lower() not in (".mp3", ".dat", ".bin"):
            with suppress(UnicodeError):
                yield content.decode("utf-16").encode("utf-16-le")


def in_code_pages(texts):
    for language, _, text in texts:
        with suppress(UnicodeError):
            yield (text + "\r\n").encode(f"cp{PAGE_OF[language]}")


def rows(locale, trees):
    texts = [
        (language, english, text)
        for domain in catalogues.read(locale).values()
        for language, translations in domain.items()
        for english, text in translations.items()
    ]
    words = (word for _, _, text in texts for word in text.split() if min(word) > "\x7f")
    return {
        "real UTF-16 files": real_files(trees),
        "UTF-16: one line, with no line end": (text.encode("utf-16-le") for _, _, text in texts),
        "UTF-16: one word with no ASCII": (word.encode("utf-16-le") for word in words),
        "ASCII, with CRLF": (f"{english}\r\n".encode() for _, english, _ in texts),
        "UTF-8, with CRLF": (f"{text}\r\n".encode() for _, _, text in texts),
        "the language's code page, with CRLF": in_code_pages(texts),
        "ASCII, with no line end": (english.encode() for _, english, _ in texts),
        "byte-swapped, with CRLF": (f"{text}\r\n".encode("utf-16-be") for _, _, text in texts),
        "byte-swapped, with no line end": (text.encode("utf-16-be") for _, _, text in texts),
    }


def verdict(content):
    try:
        stored = content[: len(content) // 2 * 2].decode("utf-16-le").encode()  # The client drops an odd byte.
    except UnicodeError:
        return "refused by the client"
    severities = {finding.severity for finding in judge(stored, type="utf16", stored=True, checklists=CHECKLISTS)}
    return min(severities, default="passes")


if __name__ == "__main__":
    for name, contents in rows(*sys.argv[1:]).items():
        distinct = sorted(set(contents))
        sample = random.Random(0).sample(distinct, min(CASES, len(distinct)))
        print(f"{name}: {len(sample):,}", dict(sorted(Counter(map(verdict, sample)).items())), flush=True)
