"""Finds the accidents that turn the words which an edit took away into the words that it brought."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from p4enc.text.characters import characters_of
from p4enc.text.damage.accident import DOUBLE_BYTE, MISREADINGS, MOST_TIMES, REPLACEMENT, unread
from p4enc.text.damage.latin import LATIN_PAGES, latin_surprise
from p4enc.text.damage.replay import Manner, Replay, Trip, best_fit, is_misreading, look_alikes, outcome, saved
from p4enc.text.damage.revisions import Revision
from p4enc.text.damage.words import WORD, count_marks, marked, may_be_a_question, spread
from p4enc.text.encodings import is_valid, reads_in_pairs
from p4enc.text.writing import CLEAR_LEAD, CODE_PAGES, lists_letters, looks_written, surprise

PAST_CHANCE = 3  # So many different words, changed in one way, were not changed by a person.
_SAMPLE_WORDS, _LONGEST_SAMPLED = 24, 200  # They only pick the accident. Every word is then compared.
_WORDS_WEIGHED = 120  # Enough to show their language.
_MOST_ACCIDENTS = 3  # In one edit. A file of mixed encodings can meet more than one.
_LEAD_FOR_A_CHARACTER = 1.2  # In bits. A long text adds up the measure's small errors too.
_LATIN_LEAD = 8  # In bits. The wrong one of two Latin code pages has as much in 1 of 400 short tables.
# A misread byte can take the space after it, and leave "?", "・", or on Japanese Windows "E".
_UP_TO_AN_EATEN_SPACE = re.compile(r"(?:(?<!\?)\?+|・|(?<=[^\0-\x7f])E)(?=[^?]{2})")
_OFTEN_SAVED_AS = ("cp1252", *DOUBLE_BYTE, "cp1251", "cp1250")
# Its look-alikes hide the bytes, and leave no mark: "ä" becomes "+ñ".
_THROUGH_A_CONSOLE = (Trip("utf-8", "cp437", Manner.WINDOWS), Trip("cp1252", "cp1252", Manner.WINDOWS))
_RIVALS = 4  # Of the accidents that tie on the sample, so many are tried on every word.
_FOR_BARE_MARKS = 0.75  # Among so many misreadings, one fits a few more rows of "?" than the true accident by chance.


class Clues(NamedTuple):
    """A few words of an edit, which are enough to tell one accident from another."""

    gone: list[str]
    came: list[str]
    kept: list[str]
    own: str  # The old text's encoding.
    now: str  # The new text's.
    may_be_flattened: bool  # A word came that is an old one without its accents.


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
        return " ".join(spread(words, _WORDS_WEIGHED))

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
            word for word in self.came if _has_a_mark(word) or word in self._flattened or not fresh.isdisjoint(word)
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
        before = "\n".join(word[:_LONGEST_SAMPLED] for word in spread(list(words), _WORDS_WEIGHED))
        after = outcome(replay, before)
        if not most_foreign:
            # Some accident or other gives as many marks as a reworded text has.
            return is_first and (explanation.has_many_shapes or not after.isascii())
        if after.count(REPLACEMENT) > before.count(REPLACEMENT) or count_marks(after) > count_marks(before):
            return True
        may_lose = any(trip.manner is Manner.DROPPING or trip.saved_as == trip.read_as for trip in replay)
        if may_lose and after != replay[0]._replace(manner=Manner.USUAL).of(before):
            # What lost characters is shorter, and so less surprising, without being a repair.
            is_repair = looks_written(after) and not looks_written(before)
            return not is_repair and (len(words) >= PAST_CHANCE or surprise(after) > surprise(before))
        # The words that it left alone show which language this is.
        rest, actual = f" {self.kept}".rstrip(), replay[0].saved_as
        lead = surprise(after + rest) - surprise(before + rest)
        if actual == "utf-8":
            # In a double-byte code page, a short line can be valid UTF-8 by chance.
            return lead > (CLEAR_LEAD if reads_in_pairs(self._old.codec) else 0)
        least = max(
            CLEAR_LEAD + 2 * CODE_PAGES.get(actual, 0),
            _LEAD_FOR_A_CHARACTER * (Counter(after) - Counter(before)).total(),
        )
        read_as, is_guessed = replay[0].read_as, self._old.codec not in ("utf-8", self._old.named)
        if is_guessed and read_as not in LATIN_PAGES:  # Russian capitals read as small letters in KOI8-R.
            lead = surprise(WORD.sub(lambda word: word[0].lower() if word[0].isupper() else word[0], after) + rest)
            lead -= surprise(before + rest)
        if len(replay) == 1 and actual in LATIN_PAGES and read_as in LATIN_PAGES and len(words) >= PAST_CHANCE:
            lead = latin_surprise(after + rest) - latin_surprise(before + rest)
            # Whoever chose a rarer page than our guess may have known better.
            least = _LATIN_LEAD + (LATIN_PAGES[actual] + 2 * LATIN_PAGES[read_as] if is_guessed else 0)
        return lead >= least and not lists_letters(before) and max(map(len, words)) > 1


def _has_a_mark(word: str) -> bool:
    """Shift-JIS has a dot for one, whose two bytes end a character of UTF-8 and leave an E."""
    return "?" in marked(word) or ("E" in word and b"\x81E" in word.encode("utf-8", "ignore"))


def _excess(own: Counter[str], other: Counter[str]) -> Iterator[tuple[str, int]]:
    return ((word, more) for word, times in own.items() if (more := times - other.get(word, 0)) > 0)


def explained(replay: Replay, gone: Collection[str], came: Collection[str]) -> dict[str, list[str]]:
    """For each of the `gone` words that the accident turns into words that `came`: those, as `marked`."""
    return _explained(gone, marked(outcome(replay, _joined(gone))), came)


def best_replay(clues: Clues, gone: Counter[str], came: Counter[str]) -> Replay:
    """The one that explains most, if any. It may be a right conversion. `came` has its words as `marked`."""
    sample, suspects = clues.gone, clues.came
    outcomes: dict[Replay, str] = {(): _joined(sample)}
    scores: dict[str, tuple[float, int]] = {outcomes[()]: (0, 0)}
    found: list[Replay] = []
    most = _FOR_BARE_MARKS
    for replay in _replays(clues):
        for length in range(1, len(replay) + 1):
            if replay[:length] not in outcomes:
                outcomes[replay[:length]] = replay[length - 1].of(outcomes[replay[: length - 1]])
        if (text := outcomes[replay]) not in scores:
            # The very marks decide between two accidents that differ only in their kind of mark.
            hits, shown = _explained(sample, marked(text), came), [each for each in suspects if each in text]
            is_bare = is_misreading(replay) and all(map(str.isascii, shown))
            scores[text] = len(hits) * (_FOR_BARE_MARKS if is_bare else 1), len(shown)
        if scores[text][0] >= most:
            most = scores[text][0]
            found.append(replay)

    kept = _joined(clues.kept)
    rivals: dict[str, Replay] = {}
    for replay in sorted(
        (replay for replay in found if scores[outcomes[replay]][0] == most),
        # Of equals, one that spares the rest: a trip through Shift-JIS takes only the emoji.
        key=lambda replay: (-scores[outcomes[replay]][1], is_misreading(replay) or outcome(replay, kept) != kept),
    ):
        rivals.setdefault(marked(outcomes[replay]), replay)
    best = list(rivals.values())

    def accounted_for(replay: Replay) -> int:
        """A large table has rows of marks of every length, so only their numbers tell one for each byte apart."""
        made: Counter[str] = Counter()
        for word, pieces in explained(replay, gone, came).items():
            made.update(dict.fromkeys(pieces, gone[word]))
        return (made & came).total()

    return max(best[:_RIVALS], key=accounted_for) if len(best) > 1 else best[0] if best else ()


def _joined(words: Collection[str]) -> str:
    return "\r\n".join(words)


def _explained(gone: Collection[str], outcomes: str, came: Collection[str]) -> dict[str, list[str]]:
    found = {}
    for word, text in zip(gone, outcomes.split("\r\n"), strict=False):
        pieces = [text] if text in came else WORD.findall(text)
        if pieces and all(piece in came for piece in pieces) and text != word:
            found[word] = pieces
    return found


def _replays(clues: Clues) -> Iterator[Replay]:
    """The simplest first, so that they win a tie."""
    gone, suspects, own = _joined(clues.gone), clues.came, clues.own
    spellings = {codec: saved(gone, codec) for codec in dict.fromkeys((own, "utf-8", *CODE_PAGES))}
    sources = [codec for codec, data in spellings.items() if not data.isascii()]
    has_marks = any("?" in marked(word) or re.search("・|[^\0-\x7f]E", word) for word in suspects)
    is_lossy = has_marks or own != clues.now or not looks_written(" ".join(suspects))
    pages = (*([clues.now] if own == "utf-8" != clues.now else []), "ascii", *_OFTEN_SAVED_AS, *CODE_PAGES)
    for page in pages if is_lossy or clues.may_be_flattened else ():
        yield from ((Trip(page, page, manner),) for manner in (Manner.USUAL, Manner.WINDOWS))
    survivors = [piece for word in suspects for piece in marked(word).split("?") if not piece.isascii()]
    all_spellings = b"\n".join([*spellings.values(), saved(outcome(_THROUGH_A_CONSOLE, gone), "cp1252")])

    def could_give_them(codec: str) -> bool:
        if codec in ("utf-8", "ascii"):
            return is_lossy
        unreadings = filter(None, (unread(piece, codec) for piece in survivors))
        return any(is_lossy or data in all_spellings or is_valid(data, "utf-8") for data in unreadings)

    if not (readers := set(filter(could_give_them, MISREADINGS))):
        return
    for actual, read_as in product(sources, filter(readers.__contains__, MISREADINGS)):
        yield from ((Trip(actual, read_as, manner),) for manner in _manners(read_as) if actual != read_as)
    common = ("utf-8", "iso8859-1", "cp437", *_OFTEN_SAVED_AS)
    for actual, read_as in (*product(sources[:2], common), *product(sources[2:], ["utf-8"])):
        for manner in _manners(read_as)[:3] if actual != read_as else ():
            first, again = Trip(actual, read_as, manner), Trip("utf-8", read_as, manner)
            seconds = [
                *(Trip(read_as, each, manner) for each in (read_as, "utf-8")),
                *(Trip(read_as, actual, each) for each in (Manner.USUAL, Manner.BYTEWISE, Manner.DROPPING)),
                *(Trip("utf-8", *each) for each in product((read_as, *_OFTEN_SAVED_AS), (manner, Manner.WINDOWS))),
                *(Trip(each, each, manner) for each in ("ascii", *_OFTEN_SAVED_AS)),
            ]
            yield from ((first, second) for second in seconds if second.read_as in readers)
            yield from ((first, *[again] * times) for times in range(2, MOST_TIMES) if read_as in readers)


def _manners(read_as: str) -> tuple[Manner, ...]:
    if read_as == "utf-8":
        return Manner.USUAL, Manner.WINDOWS, Manner.BYTEWISE, Manner.DROPPING, Manner.TRUSTING
    return (Manner.USUAL, Manner.WINDOWS, *([Manner.JAVA, Manner.DROPPING] if read_as in DOUBLE_BYTE else []))
