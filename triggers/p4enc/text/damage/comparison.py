"""Says which lines an edit destroyed: where its accidents are proved, or marks stand that nobody types."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from p4enc.text.characters import EVERYDAY_IDEOGRAPH, rarity
from p4enc.text.damage.accident import REPLACEMENT, Accident, unread
from p4enc.text.damage.changed_lines import Side, may_show_marks
from p4enc.text.damage.dropping import ShortenedLine, lines_cut_to_fit, shortened_lines
from p4enc.text.damage.explaining import PAST_CHANCE, Explanation, WordChanges
from p4enc.text.damage.replay import Manner, Replay, is_misreading, outcome, undone
from p4enc.text.damage.revisions import Revision
from p4enc.text.damage.words import WORD, is_unmarked_ascii, marked, may_be_a_question
from p4enc.text.escapes import Dialect, escapes_in, unescaped
from p4enc.text.writing import CODE_PAGES, looks_written, reads_as_writing

if TYPE_CHECKING:
    from p4enc.text.damage.placing import Placed, Placing
    from p4enc.text.damage.putting_back import Restoration

_LEAST_SHARE = 0.25  # Of the words that went. Where most were reworded, a few fit some accident by chance.
_BLANK_FORM = r"\?\?(?=[:/.-]\?)|(?<=\?[:/.-])\?\?"  # As a time or a date that is not known is typed.
_OPERATOR = r"""(?:(?<=[\w)\]"'] )|(?<=[\w)\]])|(?<=\s\s))\?\?(?==|\s*[\w("'`\[{$@!-]|$)"""
_TYPED = "???"  # An unknown speaker, or a secret.
# No person types these, but in a pattern for file names, and no language has them as operators.
_ROW_OF_MARKS = r"(?<![\w?])(?!(?:\?{3} *)+(?![ ,.]*\?))(?:\?{2,}(?: \?+)* \?{2,}|\?{6,})(?![\w?]|\.\w)"
# Nor a mark between the letters of a word. A URL's query and a pattern have signs beside them.
_LETTER = "A-Za-zÀ-ÖØ-öø-ԯḀ-ỿ"
_MARK_IN_A_WORD = rf"""(?<![^\s"'>=,;])[{_LETTER}]+(?:\?[a-zß-öø-ſά-ώа-џ]+)+\??(?![^\s"'<,;.!:])"""
# Nor what is left when mojibake is saved in Windows-1252 or Shift-JIS.
_SAVED_MOJIBAKE = r"[A-Za-z]\+[¡ª«¬º¿][a-z]|\w[+-]¦[\w+-]|[^\WA-Z][āŁс\u05c1กแ]E(?![A-Z])"
_UNTYPED = f"(?P<row>{_ROW_OF_MARKS})|{_MARK_IN_A_WORD}|(?P<mojibake>{_SAVED_MOJIBAKE})"
_RARE_IN_A_WORD = 2  # So many characters that few people can read are no word.
_SCRIPT = r"\)[{;]|=>"  # In a web page, where a?b is the start of a choice.


class Loss(NamedTuple):
    """The damage on one line. Lines and columns count from 0, and escapes count as they are spelt."""

    line: int
    start: int
    end: int
    before: str | None  # None if the old revision does not show what it was.
    after: str
    accident: Accident | None
    is_doubtful: bool = False  # It is new text, which the accident may have spared.


class Comparison:
    """Of two sides whose shared lines are set aside."""

    def __init__(self, old: Side, new: Side, dialect: Dialect, is_table: bool, must_be_ascii: bool = False) -> None:
        self.old = Revision(old, dialect)
        self.new = Revision(new, dialect, made_from=self.old)
        self._changes = WordChanges(self.old, self.new)
        self._new_lines = new.changed
        self._is_table = is_table
        self._is_code = dialect is Dialect.PROGRAM
        self._must_be_ascii = must_be_ascii
        self._replays: list[Replay] = []
        self._sources: dict[str, str] = {}  # From a damaged word, as `marked`, to an old word that gives it.
        self._is_proved = False
        losses = self._find()
        self._cut = [] if self._is_proved else self._lines_cut_to_fit()
        self.losses = sorted((self._losses_with_no_mark() | losses).values(), key=lambda loss: loss.line)

    def restorations(self, lines: Collection[int] | None = None) -> list["Restoration"]:
        """For these lines of `losses`, or all, as far as they are proved. A text that is wrapped comes back whole."""
        from p4enc.text.damage.putting_back import PuttingBack, whole_line
        from p4enc.text.damage.tracing import Splice, spliced

        lines = {loss.line for loss in self.losses} if lines is None else lines
        if self._cut:
            return [whole_line(*each[:3]) for each in self._cut if each.is_exact and each.line in lines]
        by_line: dict[int, list[Restoration]] = defaultdict(list)
        putting_back = PuttingBack(self._placing)
        for text in putting_back.restorations():
            for each in text if any(each.line in lines for each in text) else ():
                by_line[each.line].append(each)
        for index in by_line.keys() & self.new.changed.keys():
            line, found = self.new.decoded([self.new.changed[index]]), sorted(by_line[index])
            restored = spliced(line, [Splice(each.column, each.column + len(each.old), each.new) for each in found])
            restored = unescaped(restored, self.new.dialect)
            if self._first_damaged(restored, is_restored=True) or self._first_doubtful(restored):
                by_line[index] = [each._replace(leaves_damage=True) for each in found]
        by_line |= {each.line: [each] for each in putting_back.whole_lines() if each.line in lines}
        return list(chain.from_iterable(by_line.values()))

    def _find(self) -> dict[int, Loss]:
        explanations = list(self._changes.harmful_accidents())
        self._replays = [each.replay for each in explanations]
        self._sources = {new: old for each in explanations for old, news in each.words.items() for new in news}
        self._is_proved = any(map(self._is_proof, explanations))
        has_marks = bool(self._changes.gone) and any("?" in marked(word) for word in self._changes.came)
        is_large = self._is_proved and self.new.is_much_changed  # A refusal does without the old wordings.
        needs_places = (self._replays or has_marks) and not is_large
        placed = self._placing.placed if needs_places else []
        self._is_proved = self._is_proved or self._are_proof(placed)
        losses = {loss.line: loss for loss in self._by_words(self._placing.sound_columns() if needs_places else {})}
        for each in reversed(placed):
            if self._is_proved if each.splices else self._has_lost_unexplained(each):
                losses |= {loss.line: loss for loss in self._losses_of(each)}
        return losses

    def _lines_cut_to_fit(self) -> list[ShortenedLine]:
        lines = lines_cut_to_fit(self.old, self.new, self._new_page)
        return [] if lines and self._may_be_meant() else lines

    @property
    def _new_page(self) -> str:
        return "ascii" if self.new.data.isascii() else self.new.codec

    def _may_be_meant(self) -> bool:
        """People make code ASCII on purpose, and any file where the policy asks for that."""
        return self.new.data.isascii() and (self._must_be_ascii or not self._is_text)

    def _losses_with_no_mark(self) -> dict[int, Loss]:
        """A tool that drops what it cannot hold may leave nothing of a text, and so of a new one too."""
        shortened, losses, accident = self._cut, {}, self._accident("")
        if self._cut:
            accident = Accident(self.old.codec, self.old.codec, self._new_page)
            others = self.new.lines_not_from(self.old)
            losses = {index: Loss(index, 0, len(line), None, line, accident, True) for index, line in others}
        elif self._is_proved and self._replays and any(trip.manner is Manner.DROPPING for trip in self._replays[0]):
            shortened = shortened_lines(self.old, self.new, partial(outcome, self._replays[0]))
        return losses | {
            line: Loss(line, 0, len(after), before, after, accident) for line, before, after, _ in shortened
        }

    @property
    def is_new_codec_sure(self) -> bool:
        """Mojibake shows the code page that it was saved in."""
        is_shown = any(is_misreading(each) and each[-1].read_as == self.new.codec for each in self._replays)
        return (is_shown and self._is_proved and bool(self._mojibake)) or self.new.is_codec_sure

    @cached_property
    def _placing(self) -> "Placing":
        from p4enc.text.damage.placing import Placing  # A sound edit seldom needs it, and would wait 2 ms.

        return Placing(self.old, self.new, self._replays, self._is_table)

    def _is_proof(self, explanation: Explanation) -> bool:
        """Whether the words alone show it, wherever they stand."""
        (replay, words, most_foreign), changes = explanation, self._changes
        made = sum(changes.came[piece] or 1 for piece in set(chain.from_iterable(words.values())))
        is_most = min(len(words), made) >= _LEAST_SHARE * len(changes.gone)
        if is_misreading(replay):
            return most_foreign >= (1 if is_most else 2) or explanation.has_many_shapes
        if changes.is_out_of_unicode and outcome(replay, changes.kept) == changes.kept:
            return any(each > "\x9f" for word, pieces in words.items() for each in set(word).difference(*pieces))
        afters = {word: "".join(pieces) for word, pieces in words.items()}
        if with_marks := {word: after for word, after in afters.items() if _gains_marks(word, after)}:
            shapes = {after for after in with_marks.values() if not self._could_be_an_operator(after)}
            return len(shapes) >= PAST_CHANCE or any(
                after in shapes
                and (re.search(r"\w\?+\w", after) or (is_most and after != "?"))
                and not may_be_a_question(word, after)
                and not _is_a_secret(word, after)
                for word, after in with_marks.items()
            )
        if all(len(word) == 1 and not after.isascii() for word, after in afters.items()):
            return False  # A font's list gains some letters and loses others.
        # People take accents off too, but not off every such letter in a table.
        lost = {each for word, after in afters.items() for each in set(word) - set(after) if each.isalpha()}
        times = sum(changes.gone[word] for word in words if not lost.isdisjoint(word))
        if not is_most or times < PAST_CHANCE or any(map(self.new.has, lost)):
            return False
        return not self._may_be_meant()

    def _could_be_an_operator(self, word: str) -> bool:
        if word == "??":
            return self._changes.came[word] <= self._typed_pairs
        return self._is_code and word.isascii() and word.find("?") == len(word) - 1

    @cached_property
    def _typed_pairs(self) -> int:
        """How many times "??" stands in the new lines as an operator, or in a blank form."""
        typed = _BLANK_FORM + (f"|{_OPERATOR}" if self._is_code else "")
        return len(re.findall(typed, self.new.decoded(self._new_lines)))

    def _are_proof(self, placed: list["Placed"]) -> bool:
        """Of texts that an accident would give, in their old places."""
        for each in placed:
            for start, end, before in each.splices or ():
                after, lead_in = each.after[start:end], each.after[start - 1 : start]
                if not _gains_marks(before, after):
                    continue
                if may_be_a_question(before, after) and (len(after) > 1 or lead_in.isalnum() or lead_in == " "):
                    continue
                may_be_typed = _is_a_secret(before, after) or WORD.findall(each.after) == ["?"]
                if not may_be_typed or self._spares_the_rest(before):
                    return True
        return False

    def _spares_the_rest(self, lost: str) -> bool:
        """An accident spares no text that its code page lacks, so such text speaks against one."""
        kept = "".join(set(unescaped(self.new.excerpt.text, self.new.dialect)))
        pages = (page for page in ("ascii", *CODE_PAGES) if b"?" not in kept.replace("?", "").encode(page, "replace"))
        return any(lost.encode(page, "ignore").isascii() for page in pages)

    def _has_lost_unexplained(self, placed: "Placed") -> bool:
        """Whatever did it: where there was text, there are marks that nobody types."""
        before, after = placed.before, placed.after
        if not any(each > "\x7f" for each in Counter(marked(before)) - Counter(after)):
            return False
        if not after.isascii() and after.count("?") > before.count("?") + 1:
            # One long line of a script gains operators, but none in its words.
            mixed = [word for word in WORD.findall(after) if word in self._changes.came and not word.isascii()]
            return any(marked(word) != word or ("?" in word and not looks_written(after)) for word in mixed)
        came = [word for word in WORD.findall(after) if word in self._changes.came]
        is_all_marks = (
            after.isascii()
            and not re.search(_BLANK_FORM, after)
            and any(each.isalpha() and each > "\x7f" for each in before)
        )
        if self._is_code:
            is_all_marks = is_all_marks and re.search(r"""["'`]\?{2}|(?://|/\*|#)\s*\?{2}""", after) is not None
        return is_all_marks and any(word.startswith("??") and word != _TYPED for word in came)

    def _losses_of(self, placed: "Placed") -> Iterator[Loss]:
        for line, start, end in self._placing.places_of(placed):
            yield Loss(line, start, end, placed.before, placed.after, self._accident(placed.after))

    def _by_words(self, sound_columns: Mapping[int, list[range]]) -> Iterator[Loss]:
        """This finds text that has no old place too: moved, reworded or new."""
        new = self.new
        if not self._is_proved and not may_show_marks(b"\n".join(self._new_lines)):
            return
        for index, whole in new.lines_not_from(self.old):
            line = _blanked(whole, sound_columns[index]) if index in sound_columns else whole
            text = unescaped(line, new.dialect)
            found = self._first_damaged(text) if self._is_proved else self._first_untyped(text)
            doubtful = self._first_doubtful(text) if self._is_proved and not found else None
            if found := found or doubtful:
                start, end = (
                    _spelt_at(line, column, new.dialect) if text != line else column for column in found.span()
                )
                text = text if line is whole else unescaped(whole, new.dialect)
                yield Loss(index, start, end, None, text.strip(), self._accident(text), bool(doubtful))

    def _first_untyped(self, line: str) -> re.Match[str] | None:
        """This finds what `fix` leaves too, once the text that proved the accident is back."""
        all_marks = list(re.finditer(_UNTYPED, line))
        if not all_marks and (line.isascii() or "?" not in line):
            return None
        came = [word for word in WORD.finditer(line) if word[0] in self._changes.came]
        for marks in all_marks:
            last = bisect_left(came, marks.end(), key=re.Match.start) - 1
            if last >= 0 and came[last].end() > marks.start() and self._could_be_left(marks):
                return marks
        return next((word for word in came if self._is_cut_mojibake(word[0])), None)

    def _could_be_left(self, marks: re.Match[str]) -> bool:
        """Whether the old writing would leave them. In code they must be in a table, or text must have gone."""
        if marks["mojibake"]:
            return True
        if self._is_code and marks["row"] and any(map(str.isalpha, "".join(self._changes.gone))):
            return True
        if marks["row"]:
            is_like = max(self._old_letters, default="") > "\u036f"  # A script with no ASCII letters.
        else:
            has_alphabet = any("\xbf" < each < "\u2000" for each in self._old_letters)
            is_like = has_alphabet and not re.search(_SCRIPT, marks.string)
        return is_like and (not self._is_code or (_is_quoted(marks) and self._is_text))

    @cached_property
    def _old_letters(self) -> set[str]:
        return set(filter(str.isalpha, set(unescaped(self.old.excerpt.text, self.old.dialect))))

    def _is_cut_mojibake(self, word: str) -> bool:
        """A double-byte reading leaves "?" for a byte that it cannot pair, among characters of any rarity."""
        if "?" not in word or word.isascii():
            return False
        rare = {each for each in word if each > "\u3400" and rarity(each) > EVERYDAY_IDEOGRAPH + 1}
        if sum(not self.old.has(each) for each in rare) < _RARE_IN_A_WORD or looks_written(word):
            return False
        return "?" in word.rstrip("?") or not reads_as_writing(word)  # Otherwise it asks about a rare name.

    def _first_damaged(self, line: str, is_restored: bool = False) -> re.Match[str] | None:
        """In a file that has met an accident. What was typed in the same edit has met it too."""
        words = (word for word in WORD.finditer(line) if word[0] in self._changes.came)
        fresh = (word for word in words if not (is_restored and word[0] in self.old.words))
        return next(filter(self._is_damaged, fresh), None)

    def _first_doubtful(self, line: str) -> re.Match[str] | None:
        """Nothing shows what a new word was before the accident."""
        words = (word for word in WORD.finditer(line) if word[0] in self._changes.came or "?" in word[0])
        return next((word for word in words if word[0] not in self.old.words and self._could_be_struck(word[0])), None)

    def _could_be_struck(self, word: str) -> bool:
        if not word.isascii():  # A save can leave look-alikes beyond ASCII too, such as "é" for "É".
            return "?" in word or any(unread(word, each[-1].read_as) for each in self._replays)
        if "?" in word:
            return self._is_text
        # One that recurs is a name or a status.
        return word.isalpha() and self._changes.came[word] < PAST_CHANCE and self._takes_accents and self._is_text

    def _is_damaged(self, found: re.Match[str]) -> bool:
        word, following = found[0], found.string[found.end() : found.end() + 2]
        is_mid_sentence = word.endswith("?") and word != _TYPED and following.startswith(" ") and following.islower()
        if is_mid_sentence and (not self._is_code or _is_quoted(found)):
            return True  # A capital would follow a question.
        if (word == _TYPED and word not in self._sources) or self._could_be_an_operator(word):
            return False
        if word in self._sources or marked(word) != word or not self._mojibake.isdisjoint(word):
            return not is_unmarked_ascii(word) or len(word) > 1
        if "??" in word or (re.search(r"\?\w", word) and not found.string.startswith(("=", ":"), found.end())):
            return True  # Not a URL's query, or a ternary.
        if "?" in word and word[:1] > "\u3000" and not self._asks_in_ascii:
            return True
        return (
            bool(self._mojibake)
            and not word.isascii()
            and (bool(undone(word, self._replays)) or not looks_written(word))
        )

    @cached_property
    def _mojibake(self) -> set[str]:
        """The characters that the accidents brought."""
        return {each for each in set("".join(self._sources)) if each > "\x7f" and not self.old.has(each)}

    @cached_property
    def _asks_in_ascii(self) -> bool:
        """Whether its East Asian text ends questions with "?", and not with "？"."""
        return re.search("[\u3001-\uffff]\\?", unescaped(self.old.excerpt.text, self.old.dialect)) is not None

    @cached_property
    def _takes_accents(self) -> bool:
        """Whether the accidents left letters with no mark to show it."""
        gained = (Counter(new) - Counter(old) for new, old in self._sources.items())
        return any(is_unmarked_ascii(new) and new.isalpha() for new in self._sources) or (
            not any(map(is_misreading, self._replays)) and any(each.isalpha() for some in gained for each in some)
        )

    @cached_property
    def _is_text(self) -> bool:
        """Otherwise most of its new words are names and operators."""
        return not self._is_code or self._placing.has_keys

    def _accident(self, after: str) -> Accident | None:
        own = self.old.codec
        for replay in self._replays:
            for saved_as, read_as, _ in replay:
                if saved_as != read_as:
                    return Accident(saved_as, read_as)
            return Accident(own, own, "utf-8" if REPLACEMENT in after else replay[0].saved_as)
        return None


def _blanked(line: str, spans: list[range]) -> str:
    characters = list(line)
    for span in spans:
        characters[span.start : span.stop] = " " * len(span)
    return "".join(characters)


def _is_quoted(found: re.Match[str]) -> bool:
    return found.string.count('"', 0, found.start()) % 2 == 1


def _gains_marks(before: str, after: str) -> bool:
    """Windows-1252 keeps five controls in bytes that it has no character for."""
    if re.match(r"¿\w", before) and after.startswith("?"):
        return True  # Spanish, and not Vim's mark.
    return sum(map(marked(after).count, "?¿")) > sum(map(marked(before).count, "?？¿\x81\x8d\x8f\x90\x9d"))


def _is_a_secret(before: str, after: str) -> bool:
    return set(re.findall(r"\?+", after)) == {_TYPED} and any(map(str.isalpha, set(before) - set(after)))


def _spelt_at(line: str, column: int, dialect: Dialect) -> int:
    for start, end, meaning in escapes_in(line, dialect):
        if start >= column:
            break
        column += end - start - len(meaning)
    return column
