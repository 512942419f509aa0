"""Puts old text through accidents, to find the one that gives the new text."""

import encodings
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from p4enc.text.damage.accident import DOUBLE_BYTE, MISREADINGS, REPLACEMENT, read, unread
from p4enc.text.damage.best_fit import best_fit
from p4enc.text.damage.words import WORD, marked
from p4enc.text.encodings import SIGN_EXTENDED, is_valid
from p4enc.text.writing import CODE_PAGES, looks_written, surprise

_OFTEN_SAVED_AS = ("cp1252", *DOUBLE_BYTE, "cp1251", "cp1250")
_MOST_TIMES = 4  # A script that misreads a file does so on each run.
_RIVALS = 4
_FOR_BARE_MARKS = 0.75  # Among so many misreadings, one fits a few more rows of "?" than the true accident by chance.


class Manner(Enum):
    """What a tool does with characters that it cannot save, and bytes that it cannot read."""

    USUAL = auto()  # A mark for each character, and for each bad sequence.
    WINDOWS = auto()  # Saves a look-alike if it has one, and drops the byte after a bad one.
    BYTEWISE = auto()  # A mark for each bad byte.
    JAVA = auto()  # Starts again at the second byte, and lacks the codes that only Windows has.
    DROPPING = auto()
    TRUSTING = auto()  # Skips as many bytes as the first one promises, whatever they are.


class Trip(NamedTuple):
    """Text is saved, and read again."""

    saved_as: str
    read_as: str
    manner: Manner = Manner.USUAL

    def of(self, text: str) -> str:
        if self.manner is Manner.WINDOWS and self.saved_as != "utf-8":
            data = unread(text.translate(best_fit(self.saved_as)), self.saved_as)
        else:
            data = None
        data = data or _saved(text, self.saved_as)
        if self.manner is Manner.TRUSTING:
            data = re.sub(
                rb"[\xc0-\xdf].?|[\xe0-\xef].{0,2}|[\xf0-\xf7].{0,3}|[\xf8-\xfb].{0,4}|[\xfc\xfd].{0,5}", _or_mark, data
            )
        if self.manner is Manner.JAVA:
            return str(encodings.search_function(self.read_as).decode(data, "replace")[0])  # type: ignore[union-attr]
        if (errors := _ERRORS.get(self.manner)) and self.read_as != SIGN_EXTENDED:
            return data.decode(self.read_as, errors)
        return read(data, self.read_as, self.manner is Manner.WINDOWS)


Replay = tuple[Trip, ...]
AS_MARKS: Replay = (Trip("ascii", "ascii"),)
_ERRORS = {Manner.BYTEWISE: "surrogateescape", Manner.DROPPING: "ignore"}


def outcome(replay: Replay, text: str) -> str:
    for trip in replay:
        text = trip.of(text)
    return text


def is_misreading(replay: Replay) -> bool:
    """Otherwise each character was only kept, marked or given a look-alike."""
    return any(trip.saved_as != trip.read_as for trip in replay)


def undone(word: str, replays: Sequence[Replay]) -> str | None:
    """What a word was, if the accident lost none of it. This needs no old text, so it serves new text too."""
    if word.isascii() or marked(word) != word:
        return None
    for replay in replays:
        if any(trip.saved_as == trip.read_as for trip in replay):
            continue
        text = word
        for saved_as, read_as, _ in reversed(replay):
            text = ((marked(text) == text and unread(text, read_as)) or b"??").decode(saved_as, "replace")
        is_whole = marked(text).count("?") == word.count("?") and not re.search(r"\?.|・", word)
        if is_whole and outcome(replay, text) == word != text and surprise(text) < surprise(word):
            return text
    return None


def explained(replay: Replay, gone: Collection[str], came: Collection[str]) -> dict[str, list[str]]:
    """For each of the `gone` words that the accident turns into words that `came`: those, as `marked`."""
    return _explained(gone, marked(outcome(replay, _joined(gone))), came)


class Clues(NamedTuple):
    """A few words of an edit, which are enough to tell one accident from another."""

    gone: list[str]
    came: list[str]
    kept: list[str]
    own: str  # The old text's encoding.
    now: str  # The new text's.
    may_be_flattened: bool  # A word came that is an old one without its accents.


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
    spellings = {codec: _saved(gone, codec) for codec in dict.fromkeys((own, "utf-8", *CODE_PAGES))}
    sources = [codec for codec, data in spellings.items() if not data.isascii()]
    has_marks = any("?" in marked(word) or re.search("・|[^\0-\x7f]E", word) for word in suspects)
    is_lossy = has_marks or own != clues.now or not looks_written(" ".join(suspects))
    pages = (*([clues.now] if own == "utf-8" != clues.now else []), "ascii", *_OFTEN_SAVED_AS, *CODE_PAGES)
    for page in pages if is_lossy or clues.may_be_flattened else ():
        yield from ((Trip(page, page, manner),) for manner in (Manner.USUAL, Manner.WINDOWS))
    survivors = [piece for word in suspects for piece in marked(word).split("?") if not piece.isascii()]
    all_spellings = b"\n".join(spellings.values())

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
                *(Trip("utf-8", each, manner) for each in (read_as, *_OFTEN_SAVED_AS)),
                *(Trip(each, each, manner) for each in ("ascii", *_OFTEN_SAVED_AS)),
            ]
            yield from ((first, second) for second in seconds if second.read_as in readers)
            yield from ((first, *[again] * times) for times in range(2, _MOST_TIMES) if read_as in readers)


def _manners(read_as: str) -> tuple[Manner, ...]:
    if read_as == "utf-8":
        return Manner.USUAL, Manner.WINDOWS, Manner.BYTEWISE, Manner.DROPPING, Manner.TRUSTING
    return (Manner.USUAL, Manner.WINDOWS, *([Manner.JAVA, Manner.DROPPING] if read_as in DOUBLE_BYTE else []))


def _saved(text: str, codec: str) -> bytes:
    if marked(text) is text or (data := _with_own_bytes(text, codec)) is None:
        return text.encode(codec, "replace")
    return data


def _with_own_bytes(text: str, codec: str) -> bytes | None:
    try:
        return text.encode(codec, "surrogateescape")
    except UnicodeEncodeError:
        return None


def _or_mark(sequence: re.Match[bytes]) -> bytes:
    return sequence[0] if is_valid(sequence[0], "utf-8") else REPLACEMENT.encode()
