"""Asks whether an accident explains the text that an edit took away, and the marks that came."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from p4enc.text.damage.accident import REPLACEMENT, Accident
from p4enc.text.damage.placing import Placed, Placing, Restoration
from p4enc.text.damage.replay import Clues, Manner, Replay, best_replay, explained, is_misreading, look_alikes, outcome
from p4enc.text.damage.revisions import Revision, set_aside_shared
from p4enc.text.damage.words import WORD, is_plain, marked, spread
from p4enc.text.escapes import Dialect, escapes_in, may_have_escapes, unescaped
from p4enc.text.writing import CLEAR_LEAD, CODE_PAGES, is_one_latin_alphabet, lists_letters, looks_written, surprise

_SAMPLE_WORDS, _LONGEST_SAMPLED = 24, 200  # They only pick the accident. Every word is then compared.
_MOST_ACCIDENTS = 3  # In one edit. A file of mixed encodings can meet more than one.
_PAST_CHANCE = 3  # So many different words, changed in one way, were not changed by a person.
_LEAD_FOR_A_CHARACTER = 1.2  # In bits. A long text adds up the measure's small errors too.
_LARGE_EDIT = 1 << 19  # In bytes. Past it, plain damage is reported without finding each text's old wording.
_ENDS_OF_SENTENCES = "？。！…．"
# A misread byte can take the space after it, and leave "?", "・", or on Japanese Windows "E".
_UP_TO_AN_EATEN_SPACE = re.compile(r"(?:(?<!\?)\?+|・|(?<=[^\0-\x7f])E)(?=[^?]{2})")
_BLANK_FORM = r"\?\?(?=[:/.-]\?)|(?<=\?[:/.-])\?\?"  # As a time or a date that is not known is typed.
_OPERATOR = r"""(?:(?<=[\w)\]"'] )|(?<=[\w)\]])|(?<=\s\s))\?\?(?==|\s*[\w("'`\[{$@!-]|$)"""
_MARKS_IN_BYTES = rb"\?|\xbf\xbf|\xef\xbf\xbd|\x81E|[\x81-\x9f].E(?![A-Za-z])"
_TYPED = "???"  # An unknown speaker, or a secret.
# No person types these, and no language has them as operators.
_ROW_OF_MARKS = re.compile(r"(?<![\w?])(?!(?:\?{3} *)+(?![ ,.]*\?))(?:\?{2,}(?: \?+)* \?{2,}|\?{6,})(?![\w?])")


class Loss(NamedTuple):
    """The damage on one line. Lines and columns count from 0, and escapes count as they are spelt."""

    line: int
    start: int
    end: int
    before: str | None  # None if the old revision does not show what it was.
    after: str
    accident: Accident | None


class Comparison:
    def __init__(self, old: Revision, new: Revision, is_table: bool = False, must_be_ascii: bool = False) -> None:
        self.old, self.new = old, new
        self._is_table = is_table
        self._is_code = new.dialect is Dialect.PROGRAM
        self._must_be_ascii = must_be_ascii
        self._replays: list[Replay] = []
        self._sources: dict[str, str] = {}  # From a damaged word, as `marked`, to an old word that gives it.
        self._gone: Counter[str] = Counter()
        self._came: Counter[str] = Counter()
        self._kept: list[str] = []  # Some of the words that are on both sides.
        self._is_proved = False
        set_aside_shared(old, new)
        self.losses: list[Loss] = self._find() if self._may_have_lost() else []

    def restorations(self, lines: Collection[int] | None = None) -> list[Restoration]:
        """For these lines of `losses`, or all, as far as they are proved. A text that is wrapped comes back whole."""
        lines = {loss.line for loss in self.losses} if lines is None else lines
        by_line: dict[int, list[Restoration]] = defaultdict(list)
        for text in self._placing.restorations():
            for each in text if any(each.line in lines for each in text) else ():
                by_line[each.line].append(each)
        for index, line in self.new.changed_lines():
            if index in by_line:
                found = sorted(by_line[index])
                ends = [0, *(each.column + len(each.old) for each in found)]
                starts = [*(each.column for each in found), len(line)]
                rest = " ".join(line[start:end] for start, end in zip(ends, starts, strict=True))
                if not is_plain(rest := unescaped(rest, self.new.dialect)) and any(
                    map(self._is_damaged, WORD.finditer(rest))
                ):
                    by_line[index] = [each._replace(leaves_damage=True) for each in found]
        return list(chain.from_iterable(by_line.values()))

    def _may_have_lost(self) -> bool:
        went, came = b"\n".join(self.old.changed), b"\n".join(self.new.changed)
        if not (self.old.is_utf8 or self.new.is_utf8 or self.old.named):
            # Nothing shows what either is in, so only marks can show a loss.
            return len(re.findall(_MARKS_IN_BYTES, came)) > len(re.findall(_MARKS_IN_BYTES, went))
        return bool(came) and (b"??" in came or not went.isascii() or may_have_escapes(went))

    def _find(self) -> list[Loss]:
        before, now = self.old.words, self.new.words
        self._gone = Counter({word: more for word, more in _excess(before, now) if not word.isascii()})
        self._came = Counter(dict(_excess(now, before)))
        if self._gone:
            kept = [word for word in now if word in before and not word.isascii() and len(word) <= _LONGEST_SAMPLED]
            self._kept = spread(kept, 5 * _SAMPLE_WORDS)
            self._find_accidents()
        has_marks = bool(self._gone) and any("?" in marked(word) for word in self._came)
        is_large = self._is_proved and sum(map(len, self.new.changed)) > _LARGE_EDIT
        placed = self._placing.placed if (self._replays or has_marks) and not is_large else []
        self._is_proved = self._is_proved or self._are_proof([each for each in placed if each.splices])
        losses = {loss.line: loss for loss in self._by_words()}
        for each in reversed(placed):
            if self._is_proved if each.splices else self._has_lost_unexplained(each):
                losses |= {loss.line: loss for loss in self._losses_of(each)}
        return sorted(losses.values(), key=lambda loss: loss.line)

    @cached_property
    def _placing(self) -> Placing:
        return Placing(self.old, self.new, self._replays, self._is_table)

    def _find_accidents(self) -> None:
        gone, came = self._gone.copy(), Counter[str]()
        self._as_spelt = {marked(word): word for word in self._came if not word.isascii()}
        for word, times in self._came.items():
            came[marked(word)] += times
            for start in islice(_UP_TO_AN_EATEN_SPACE.finditer(marked(word)), 2):
                came[marked(word)[: start.end()]] += times
        suspects = self._suspects()
        for _ in range(_MOST_ACCIDENTS):
            if not suspects or not gone:
                break
            replay = best_replay(self._clues(gone, suspects), gone, came)
            words = explained(replay, gone, came) if replay else {}
            if not words:
                break
            if self._is_harm(replay, words):
                self._replays.append(replay)
                self._sources |= {piece: word for word, pieces in words.items() for piece in pieces}
                self._is_proved = self._is_proved or self._is_proof(replay, words)
            accounted = {piece for pieces in words.values() for piece in pieces}
            suspects = [word for word in suspects if marked(word) not in accounted]
            gone = Counter({word: times for word, times in gone.items() if word not in words})

    def _suspects(self) -> list[str]:
        """The words that came with a mark, with a character that the file never had, or without their accents."""
        fresh = set("".join(self._came)) - set("".join(self._gone))
        fresh = {each for each in fresh if each > "\x7f" and not self.old.has(each)}
        return [
            word for word in self._came if "?" in marked(word) or word in self._flattened or not fresh.isdisjoint(word)
        ]

    @cached_property
    def _flattened(self) -> set[str]:
        """The words that went, with a look-alike for each character that went with them."""
        lost = set("".join(self._gone)) - set("".join(self._came))
        lost = {each for each in lost if each > "\x7f" and (each.isalpha() or self._is_out_of_unicode)}
        stand_ins = {ord(each): like[0] for each in lost if (like := look_alikes(each))}
        return set(WORD.findall("\n".join(self._gone).translate(stand_ins))) if stand_ins else set()

    @property
    def _is_out_of_unicode(self) -> bool:
        return self.old.codec == "utf-8" != self.new.codec

    def _clues(self, gone: Counter[str], suspects: list[str]) -> Clues:
        """In a large edit, one damaged text must not be lost among the sound: words of its length are added."""
        words = [word for word in gone if len(word) <= _LONGEST_SAMPLED] or [min(gone, key=len)]
        with_marks = spread([word for word in suspects if "?" in marked(word)], _SAMPLE_WORDS)
        lengths = set(map(len, with_marks or suspects))
        sample = spread(words, _SAMPLE_WORDS) + spread([word for word in words if len(word) in lengths], _SAMPLE_WORDS)
        return Clues(
            list(dict.fromkeys(sample)),
            list(dict.fromkeys(with_marks + spread(suspects, _SAMPLE_WORDS))),
            self._kept,
            self.old.codec,
            is_reencoded=self.old.codec != self.new.codec,
            may_be_flattened=not self._flattened.isdisjoint(suspects),
        )

    def _is_harm(self, replay: Replay, words: dict[str, list[str]]) -> bool:
        """A right conversion and a repair have the form of an accident too, but leave the text more like writing."""
        sample = spread(list(words), 5 * _SAMPLE_WORDS)
        before = "\n".join(word[:_LONGEST_SAMPLED] for word in sample)
        after = outcome(replay, before)
        if not is_misreading(replay):
            return True
        if not self._leaves_mojibake(words):
            # Some accident or other gives as many marks as a reworded text has.
            return not self._replays and (self._has_many_shapes(words) or not after.isascii())
        if after.count(REPLACEMENT) > before.count(REPLACEMENT) or _count_marks(after) > _count_marks(before):
            return True
        if any(trip.manner is Manner.DROPPING or trip.saved_as == trip.read_as for trip in replay):
            return len(words) >= _PAST_CHANCE or surprise(after) > surprise(before)
        # The words that it left alone show which language this is.
        rest, actual = " ".join(["", *self._kept]), replay[0].saved_as
        lead = surprise(after + rest) - surprise(before + rest)
        if actual == "utf-8":
            return lead > 0
        differences = Counter(after) - Counter(before)
        least = max(CLEAR_LEAD + 2 * CODE_PAGES.get(actual, 0), _LEAD_FOR_A_CHARACTER * differences.total())
        was, is_now = ("".join(filter(str.isalpha, text + rest)) for text in (before, after))
        if len(differences) >= _PAST_CHANCE < len(words) and is_one_latin_alphabet(was) > is_one_latin_alphabet(is_now):
            least = 0  # Close code pages differ in few letters, which one language has together and no other.
        return lead >= least and not lists_letters(before) and max(map(len, words)) > 1

    def _is_proof(self, replay: Replay, words: dict[str, list[str]]) -> bool:
        """Whether the words alone show it, wherever they stand."""
        if is_misreading(replay):
            return self._leaves_mojibake(words) or self._has_many_shapes(words)
        afters = {word: "".join(pieces) for word, pieces in words.items()}
        if with_marks := {word: after for word, after in afters.items() if _gains_marks(word, after)}:
            shapes = {after for after in with_marks.values() if not self._could_be_an_operator(after)}
            return len(shapes) >= _PAST_CHANCE or any(
                after in shapes
                and after != "?"
                and not _may_be_a_question(word, after)
                and not _is_a_secret(word, after)
                for word, after in with_marks.items()
            )
        # People take accents off too, but not off every such letter in a table.
        lost = {each for word, after in afters.items() for each in set(word) - set(after) if each.isalpha()}
        if self._is_out_of_unicode:
            return True
        if sum(not lost.isdisjoint(word) for word in words) < _PAST_CHANCE or any(map(self.new.has, lost)):
            return False
        may_be_meant = self._must_be_ascii or (self._is_code and not Placing(self.old, self.new, (), False).has_keys)
        return not (may_be_meant and self.new.data.isascii())

    def _leaves_mojibake(self, words: dict[str, list[str]]) -> bool:
        came = ((word, self._as_spelt.get(piece, piece)) for word, pieces in words.items() for piece in pieces)
        return any(each > "\x7f" and each not in word for word, piece in came for each in piece)

    def _has_many_shapes(self, words: dict[str, list[str]]) -> bool:
        afters = ((word, " ".join(pieces)) for word, pieces in words.items())
        shapes = {after for word, after in afters if "?" in after and not _may_be_a_question(word, after)}
        return len(shapes - {"?"}) >= _PAST_CHANCE

    def _could_be_an_operator(self, word: str) -> bool:
        return (self._is_code and word == "?") or (word == "??" and self._came[word] <= self._typed_pairs)

    @cached_property
    def _typed_pairs(self) -> int:
        """How many times "??" stands in the new lines as an operator, or in a blank form."""
        typed = _BLANK_FORM + (f"|{_OPERATOR}" if self._is_code else "")
        return len(re.findall(typed, self.new.decoded(self.new.changed)))

    def _are_proof(self, traced: list[Placed]) -> bool:
        """Of texts that an accident would give, in their old places."""
        for each in traced:
            for start, end, before in each.splices or ():
                after, lead_in = each.after[start:end], each.after[start - 1 : start]
                if not _gains_marks(before, after):
                    continue
                if _may_be_a_question(before, after) and (len(after) > 1 or lead_in.isalnum() or lead_in == " "):
                    continue
                if not (_is_a_secret(before, after) or WORD.findall(each.after) == ["?"]) or self._spares_the_rest(
                    before
                ):
                    return True
        return False

    def _spares_the_rest(self, lost: str) -> bool:
        """An accident spares no text that its code page lacks, so such text speaks against one."""
        kept = "".join(set(unescaped(self.new.excerpt[0], self.new.dialect)))
        pages = (page for page in ("ascii", *CODE_PAGES) if b"?" not in kept.replace("?", "").encode(page, "replace"))
        return any(lost.encode(page, "ignore").isascii() for page in pages)

    def _has_lost_unexplained(self, placed: Placed) -> bool:
        """Whatever did it: where there was text, there are marks that nobody types."""
        before, after = placed.before, placed.after
        if not any(each > "\x7f" for each in Counter(marked(before)) - Counter(after)):
            return False
        if not after.isascii() and after.count("?") > before.count("?") + 1:
            return marked(after) != after or not looks_written(after)
        came = [word for word in WORD.findall(after) if word in self._came and "?" in word]
        is_all_marks = (
            after.isascii()
            and not re.search(_BLANK_FORM, after)
            and any(each.isalpha() and each > "\x7f" for each in before)
        )
        if self._is_code:
            is_all_marks = is_all_marks and re.search(r"""["'`]\?{2}|(?://|/\*|#)\s*\?{2}""", after) is not None
        return is_all_marks and any(word.startswith("??") and word != _TYPED for word in came)

    def _losses_of(self, placed: Placed) -> Iterator[Loss]:
        for line, start, end in self._placing.places_of(placed):
            yield Loss(line, start, end, placed.before, placed.after, self._accident(placed.after))

    def _by_words(self) -> Iterator[Loss]:
        """This finds text that has no old place too: moved, reworded or new."""
        new = self.new
        if not self._is_proved and not (b"??" in b"".join(new.changed) and self._had_writing()):
            return
        for index, line in new.changed_lines():
            text = unescaped(line, new.dialect)
            if self._is_proved:
                found = next((word for word in WORD.finditer(text) if self._is_damaged(word)), None)
            else:
                rows = _ROW_OF_MARKS.finditer(text)
                found = next((row for row in rows if row[0].split()[0] in self._came), None)
            if found:
                start, end = (
                    _spelt_at(line, column, new.dialect) if text != line else column for column in found.span()
                )
                yield Loss(index, start, end, None, text.strip(), self._accident(text))

    def _had_writing(self) -> bool:
        """In code it must have gone in this edit: programmers do write rows of marks."""
        if self._is_code:
            return any(map(str.isalpha, "".join(self._gone)))
        return any(each > "\u036f" and each.isalpha() for each in set(unescaped(self.old.excerpt[0], self.old.dialect)))

    def _is_damaged(self, found: re.Match[str]) -> bool:
        word = found[0]
        if word not in self._came or is_plain(word) or (word == _TYPED and word not in self._sources):
            return False
        if self._could_be_an_operator(word):
            return False
        word_as_marked = marked(word)
        if word_as_marked in self._sources or word_as_marked != word:
            return True
        if "??" in word or (re.search(r"\?\w", word) and not found.string.startswith(("=", ":"), found.end())):
            return True  # Not a URL's query, or a ternary.
        return self._placing.undone(word) is not None

    def _accident(self, after: str) -> Accident | None:
        own = self.old.codec
        for replay in self._replays:
            for saved_as, read_as, _ in replay:
                if saved_as != read_as:
                    return Accident(saved_as, read_as)
            return Accident(own, own, "utf-8" if REPLACEMENT in after else replay[0].saved_as)
        return None


def _excess(own: Counter[str], other: Counter[str]) -> Iterator[tuple[str, int]]:
    return ((word, more) for word, times in own.items() if (more := times - other.get(word, 0)) > 0)


def _count_marks(text: str) -> int:
    """C1 controls count, since they are what ISO 8859-1 makes of curly quotes and dashes."""
    return len(re.findall("[?\x80-\x9f]", marked(text)))


def _gains_marks(before: str, after: str) -> bool:
    return sum(map(marked(after).count, "?¿")) > sum(map(marked(before).count, "?？¿"))


def _is_a_secret(before: str, after: str) -> bool:
    return set(re.findall(r"\?+", after)) == {_TYPED} and any(map(str.isalpha, set(before) - set(after)))


def _may_be_a_question(before: str, after: str) -> bool:
    """People end a sentence with "?" in place of its full stop, or of a particle."""
    stem = after.rstrip("?")
    if "?" in marked(stem) or not before.startswith(stem):
        return False
    return not before[len(stem) :].strip(_ENDS_OF_SENTENCES + "?") or (
        stem[-1:] > "\u3000" and len(after) <= len(stem) + 2
    )


def _spelt_at(line: str, column: int, dialect: Dialect) -> int:
    for start, end, meaning in escapes_in(line, dialect):
        if start >= column:
            break
        column += end - start - len(meaning)
    return column
