"""English that every layer writes."""

import unicodedata
from collections.abc import Iterable
from itertools import groupby

# By the first word of a character's name. Japanese has ideographs too, so they come after kana.
_SCRIPTS = {"HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean", "CJK": "Chinese/Japanese"}
_SCRIPTS |= {script.upper(): script for script in ("Cyrillic", "Greek", "Arabic", "Hebrew", "Thai")}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def line_spans(numbers: Iterable[int]) -> str:
    """Such as "lines 1, 2, 5-9"."""
    ordered, spans = sorted(numbers), []
    for _, group in groupby(enumerate(ordered), lambda each: each[1] - each[0]):
        run = [str(number) for _, number in group]
        spans += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return f"{'lines' if ordered[1:] else 'line'} {', '.join(spans)}"


def name_script(text: Iterable[str]) -> str | None:
    """Such as "Korean". None for Latin letters and signs."""
    found = {unicodedata.name(character, "?").split()[0] for character in set(text)}
    return next((name for script, name in _SCRIPTS.items() if script in found), None)


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last
