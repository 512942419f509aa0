"""Finds the accidents that turn the words which an edit took away into the words that it brought."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from p4enc.text.characters import characters_of
from p4enc.text.damage.accident import REPLACEMENT
from p4enc.text.damage.best_fit import best_fit, look_alikes
from p4enc.text.damage.replay import Clues, Manner, Replay, best_replay, explained, is_misreading, outcome
from p4enc.text.damage.revisions import Revision
from p4enc.text.damage.words import WORD, count_marks, marked, may_be_a_question, spread
from p4enc.text.encodings import reads_in_pairs
from p4enc.text.writing import CLEAR_LEAD, CODE_PAGES, is_one_latin_alphabet, lists_letters, looks_written, surprise

PAST_CHANCE = 3  # So many different words, changed in one way, were not changed by a person.
_SAMPLE_WORDS, _LONGEST_SAMPLED = 24, 200  # They only pick the accident. Every word is then compared.
_MOST_ACCIDENTS = 3  # In one edit. A file of mixed encodings can meet more than one.
_LEAD_FOR_A_CHARACTER = 1.2  # In bits. A long text adds up the measure's small errors too.
# A misread byte can take the space after it, and leave "?", "・", or on Japanese Windows "E".
_UP_TO_AN_EATEN_SPACE = re.compile(r"(?:(?<!\?)\?+|・|(?<=[^\0-\x7f])E)(?=[^?]{2})")
_SIGN_IN_A_WORD = "[A-Za-z][£¥¯±³¶¹¼¾¿][a-z]"  # Western code pages have these where Central ones have letters.


class Explanation(NamedTuple):
    replay: Replay
    words: dict[str, list[str]]  # From each word that went to the words that it became, as `marked`.
    most_foreign: int  # The most characters that one word gained, of words that gained any beyond ASCII.

    @property
    def has_many_shapes(self) -> bool:
        pieces = ((word, piece) for word, pieces in self.words.items() for piece in pieces if piece not in word)
        shapes = {piece for word, piece in pieces if "?" in piece and not may_be_a_question(word, piece)}
        return len(shapes - {"?"}) >= PAST_CHANCE


class WordChanges:
    """The words that one revision has more of than the other, whatever the layout."""

    def __init__(self, old: Revision, new: Revision) -> None:
        self._old, self._new = old, new
        self.gone = Counter({word: more for word, more in _excess(old.words, new.words) if not word.isascii()})
        self.came = Counter(dict(_excess(new.words, old.words)))
        self._taken, self._brought = (characters_of(["".join(words)]) for words in (self.gone, self.came))

    @cached_property
    def kept(self) -> str:
        """Some of the words that are on both sides."""
        both = filter(self._old.words.__contains__, self._new.words)
        words = [word for word in both if not word.isascii() and len(word) <= _LONGEST_SAMPLED]
        return " ".join(spread(words, 5 * _SAMPLE_WORDS))

    @property
    def is_out_of_unicode(self) -> bool:
        return self._old.codec == "utf-8" != self._new.codec

    def harmful_accidents(self) -> Iterator[Explanation]:
        if not (suspects := self._suspects() if self.gone else []):
            return
        gone, came = self.gone, Counter[str]()
        for word, times in self.came.items():
            came[marked(word)] += times
            for start in islice(_UP_TO_AN_EATEN_SPACE.finditer(marked(word)), 2):
                came[marked(word)[: start.end()]] += times
        as_spelt = {marked(word): word for word in self.came if marked(word) not in self.came}
        is_first = True
        for _ in range(_MOST_ACCIDENTS):
            replay = best_replay(self._clues(gone, suspects), gone, came) if suspects and gone else ()
            if not (words := explained(replay, gone, came) if replay else {}):
                return
            afters = ((word, as_spelt.get(piece, piece)) for word, pieces in words.items() for piece in pieces)
            gains = ([each for each in after if each not in word] for word, after in afters)
            foreign = max((len(gain) for gain in gains if max(gain, default="") > "\x7f"), default=0)
            if self._is_harm(explanation := Explanation(replay, words, foreign), is_first):
                is_first = False
                yield explanation
            accounted = {piece for pieces in words.values() for piece in pieces}
            suspects = [word for word in suspects if marked(word) not in accounted]
            gone = Counter({word: times for word, times in gone.items() if word not in words})

    def _suspects(self) -> list[str]:
        """The words that came with a mark, with a character that the file never had, or without their accents."""
        fresh = {each for each in self._brought - self._taken if each > "\x7f" and not self._old.has(each)}
        return [
            word for word in self.came if "?" in marked(word) or word in self._flattened or not fresh.isdisjoint(word)
        ]

    @cached_property
    def _flattened(self) -> set[str]:
        """The words that went, with a look-alike for each character that went with them."""
        gone = "\n".join(self.gone)
        lost = {
            each for each in self._taken - self._brought if each > "\x7f" and (each.isalpha() or self.is_out_of_unicode)
        }
        stand_ins = {ord(each): like[0] for each in lost if (like := look_alikes(each))}
        words = WORD.findall(gone.translate(stand_ins)) if stand_ins else []
        return {*words, *(WORD.findall(gone.translate(best_fit(self._new.codec))) if self.is_out_of_unicode else ())}

    def _clues(self, gone: Counter[str], suspects: list[str]) -> Clues:
        """In a large edit, one damaged text must not be lost among the sound: words of its length are added."""
        words = [word for word in gone if len(word) <= _LONGEST_SAMPLED] or [min(gone, key=len)]
        with_marks = spread([word for word in suspects if "?" in marked(word)], _SAMPLE_WORDS)
        lengths = set(map(len, with_marks or suspects))
        sample = spread(words, _SAMPLE_WORDS) + spread([word for word in words if len(word) in lengths], _SAMPLE_WORDS)
        return Clues(
            list(dict.fromkeys(sample)),
            list(dict.fromkeys(with_marks + spread(suspects, _SAMPLE_WORDS))),
            self.kept.split(),
            self._old.codec,
            self._new.codec,
            may_be_flattened=not self._flattened.isdisjoint(suspects),
        )

    def _is_harm(self, explanation: Explanation, is_first: bool) -> bool:
        """A right conversion and a repair have the form of an accident too, but leave the text more like writing."""
        replay, words, most_foreign = explanation
        if not is_misreading(replay):
            return True
        before = "\n".join(word[:_LONGEST_SAMPLED] for word in spread(list(words), 5 * _SAMPLE_WORDS))
        after = outcome(replay, before)
        if not most_foreign:
            # Some accident or other gives as many marks as a reworded text has.
            return is_first and (explanation.has_many_shapes or not after.isascii())
        if after.count(REPLACEMENT) > before.count(REPLACEMENT) or count_marks(after) > count_marks(before):
            return True
        if any(trip.manner is Manner.DROPPING or trip.saved_as == trip.read_as for trip in replay):
            # What lost characters is shorter, and so less surprising, without being a repair.
            is_repair = looks_written(after) and not looks_written(before)
            return not is_repair and (len(words) >= PAST_CHANCE or surprise(after) > surprise(before))
        # The words that it left alone show which language this is.
        rest, actual = f" {self.kept}".rstrip(), replay[0].saved_as
        lead = surprise(after + rest) - surprise(before + rest)
        if actual == "utf-8":
            # In a double-byte code page, a short line can be valid UTF-8 by chance.
            return lead > (CLEAR_LEAD if reads_in_pairs(self._old.codec) else 0)
        differences = Counter(after) - Counter(before)
        least = max(CLEAR_LEAD + 2 * CODE_PAGES.get(actual, 0), _LEAD_FOR_A_CHARACTER * differences.total())
        was, is_now = ("".join(filter(str.isalpha, text + rest)) for text in (before, after))
        breaks_words = re.search(_SIGN_IN_A_WORD, after) and not re.search(_SIGN_IN_A_WORD, before)
        if len(words) >= PAST_CHANCE and (breaks_words or is_one_latin_alphabet(was) > is_one_latin_alphabet(is_now)):
            # Close code pages differ in few letters, which one language has together and no other.
            if self._old.codec == "utf-8" or self._old.named:
                least = 0
            elif replay[0].read_as in ("cp1252", "iso8859-1"):  # Whoever chose a rarer one knew better than our guess.
                least = CODE_PAGES.get(actual, 0) + _LEAD_FOR_A_CHARACTER * min(differences.total(), PAST_CHANCE)
        return lead >= least and not lists_letters(before) and max(map(len, words)) > 1


def _excess(own: Counter[str], other: Counter[str]) -> Iterator[tuple[str, int]]:
    return ((word, more) for word, times in own.items() if (more := times - other.get(word, 0)) > 0)
