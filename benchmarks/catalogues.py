"""Reads real translations from a folder of gettext catalogues, such as /usr/share/locale."""

import gettext
import re
import sys
from collections import defaultdict
from pathlib import Path

from support.edits.code_pages import PAGE_OF

FEWEST_TEXTS = 20  # With fewer, a language seldom fills a table.
# One line, with no spaces at its ends, since an .ini file cannot hold others. A few have a stray BOM or U+FFFD.
CELL = re.compile(r"(?!\s)[^\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffd]{2,200}(?<!\s)")


def read(folder):
    """{domain: {language: {English: translation}}}"""
    domains = defaultdict(dict)
    for language in PAGE_OF:
        for path in sorted(Path(folder, language, "LC_MESSAGES").glob("*.mo")):
            try:
                with path.open("rb") as stream:
                    messages = gettext.GNUTranslations(stream)._catalog  # It has no public way to list them.
            except (IndexError, ValueError) as error:
                print(f"{path} is left out, since Python cannot read it: {error}", file=sys.stderr)
                continue
            domains[path.stem][language] = {
                english: text
                for english, text in messages.items()
                if isinstance(english, str) and english.isascii() and CELL.fullmatch(english) and CELL.fullmatch(text)
            }
    return domains


def select(folder, without=None):
    """The catalogues in `folder`, less every text and its English that is also in the folder `without`."""
    others = [texts for domain in read(without).values() for texts in domain.values()] if without else []
    taken = {text for texts in others for pair in texts.items() for text in pair}
    selected = []
    for _, domain in sorted(read(folder).items()):
        kept = {
            language: dict(pair for pair in texts.items() if taken.isdisjoint(pair))
            for language, texts in domain.items()
        }
        selected.append({language: texts for language, texts in kept.items() if len(texts) >= FEWEST_TEXTS})
    return [domain for domain in selected if domain]
