"""Tells an author's change from an accident's, since a tool treats each character alike throughout a file."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, filterfalse

from p4enc.text.damage.replay import Replay, best_fit, is_misreading, look_alikes, outcome
from p4enc.text.damage.revisions import Revision
from p4enc.text.damage.tracing import Splice
from p4enc.text.damage.words import is_telling, marked


class Habits:
    """`replay` is the accident that explains most."""

    def __init__(self, old: Revision, new: Revision, replay: Replay) -> None:
        self._old, self._new, self._replay = old, new, replay

    def without_typed(self, splices: Iterable[Splice], after: str) -> list[Splice]:
        return [each for each in splices if not self._is_typed(each.text, marked(after[each.start : each.end]))]

    def _is_typed(self, before: str, after: str) -> bool:
        """Whether a character went with no mark, where the tool would have left one."""
        is_countable = after.isascii() and not is_misreading(self._replay)
        if is_countable and sum(map(self._marked.__contains__, before)) > after.count("?"):
            return True
        flattened = (was for was, now in _trades(before, after) if now in look_alikes(was) and _is_accented(was))
        return any(self._keeps_or_marks(letter) for letter in flattened)

    def _keeps_or_marks(self, letter: str) -> bool:
        return "ascii" not in self._pages and not any(_has_stand_in(letter, page) for page in self._pages)

    @cached_property
    def _marked(self) -> set[str]:
        """The characters that old words have marks for now."""
        olds, came = self._old.words, set(map(marked, self._new.words.keys() - self._old.words.keys()))
        words = list(filterfalse(str.isascii, olds))
        outcomes = zip(words, marked(outcome(self._replay, "\r\n".join(words))).split("\r\n"), strict=False)
        shown = (_trades(word, made) for word, made in outcomes if made in came and is_telling(made, word))
        return {was for was, now in chain.from_iterable(shown) if now == "?"}

    @cached_property
    def _pages(self) -> set[str]:
        """Those that it may have been saved in. Another would have left a look-alike for a letter that is a mark."""
        letters = list(filter(_is_accented, self._marked))
        pages = {"ascii", "cp1252", *(trip.saved_as for trip in self._replay)}
        return {page for page in pages if not any(_has_stand_in(letter, page) for letter in letters)}


def _trades(before: str, after: str) -> Iterator[tuple[str, str]]:
    """Each character that went, with the one in its place."""
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return ((was, now) for was, now in pairs if was != now)


def _is_accented(character: str) -> bool:
    """Tools agree on the look-alikes of these, and not on those of signs, Greek or "ß"."""
    return unicodedata.normalize("NFD", character)[0].isascii()


def _has_stand_in(character: str, page: str) -> bool:
    return character.translate(best_fit(page)).strip("?") not in (character, "")
