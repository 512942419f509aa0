"""Finds a save that left out what it could not hold, as `iconv -c` does. It leaves no mark, so whole lines show it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from p4enc.text.damage.explaining import PAST_CHANCE
from p4enc.text.damage.revisions import Revision
from p4enc.text.damage.words import WORD, spread

_SAMPLED_LINES = 200  # They only rule it out. Every line is then compared.
_LEAST_SHARE = 0.75  # Of the lines that had something to lose. The author may have edited the others.
_TEXT = r'[^\t",;|=<>:()]+'


class ShortenedLine(NamedTuple):
    line: int
    before: str
    after: str
    is_exact: bool  # It is just what the save makes of that old line, and of no other.


def lines_cut_to_fit(old: Revision, new: Revision, page: str) -> list[ShortenedLine]:
    """Those that have lost the characters which `page` lacks. None, if a person may have deleted them."""
    saved = partial(_without_others, page)
    sample = old.decoded(spread(list(old.changed.values()), _SAMPLED_LINES)).split("\n")
    if not (struck := [_words(saved(line)) for line in sample if _has_lost_letters(line, saved)]):
        return []
    wordings = {_words(new.decoded([line])) for line in new.changed.values()}
    if sum(map(wordings.__contains__, struck)) < _LEAST_SHARE * len(struck):
        return []
    lines = shortened_lines(old, new, saved)
    return lines if _have_stumps((each.before for each in lines), saved) else []


def shortened_lines(old: Revision, new: Revision, saved: Callable[[str], str]) -> list[ShortenedLine]:
    """The new lines whose words are what `saved` leaves of an old line's."""
    olds, news = (revision.decoded(revision.lines()).split("\n") for revision in (old, new))
    made = list(map(saved, olds))
    if made == news:
        return [ShortenedLine(at, line, made[at], True) for at, line in enumerate(olds) if line != made[at]]
    sources = {_words(made[at]): at for at in old.changed if made[at] != olds[at]}
    old_counts, new_counts = (Counter(map(_words, lines)) for lines in (made, news))
    found = ((j, words, sources[words]) for j in new.changed if (words := _words(news[j])) in sources)
    return [
        ShortenedLine(j, olds[i], news[j], made[i] == news[j] and old_counts[words] == new_counts[words] == 1)
        for j, words, i in found
    ]


def _without_others(page: str, text: str) -> str:
    return text.encode(page, "ignore").decode(page)


def _words(line: str) -> tuple[str, ...]:
    return tuple(WORD.findall(line))


def _has_lost_letters(text: str, saved: Callable[[str], str]) -> bool:
    return any(map(str.isalpha, set(text).difference(saved(text))))


def _have_stumps(lines: Iterable[str], saved: Callable[[str], str]) -> bool:
    """A person who clears a text clears all of it, and leaves no "HP" of "HPが減る", nor "Zurck" of "Zurück"."""
    stumps = set[str]()
    for line in lines:
        texts = re.findall(_TEXT, line)
        stumps.update(text for text in texts if _has_lost_letters(text, saved) and re.search(r"\w", saved(text)))
        if len(stumps) >= PAST_CHANCE:
            return True
    return False
