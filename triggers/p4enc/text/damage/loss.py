"""Says which lines an edit destroyed: where its accidents are proved, or marks stand that nobody types."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from p4enc.text.damage.accident import REPLACEMENT, Accident
from p4enc.text.damage.explaining import PAST_CHANCE, Explanation, WordChanges
from p4enc.text.damage.replay import Replay, is_misreading, outcome, undone
from p4enc.text.damage.revisions import Revision, have_same_words, set_aside_shared
from p4enc.text.damage.words import WORD, is_unmarked_ascii, marked, may_be_a_question
from p4enc.text.escapes import Dialect, escapes_in, may_have_escapes, unescaped
from p4enc.text.writing import CODE_PAGES, looks_written

if TYPE_CHECKING:
    from p4enc.text.damage.placing import Placed, Placing
    from p4enc.text.damage.putting_back import Restoration

_LEAST_SHARE = 0.25  # Of the words that went. Where most were reworded, a few fit some accident by chance.
_LARGE_EDIT = 1 << 19  # In bytes. Past it, plain damage is reported without finding each text's old wording.
_BLANK_FORM = r"\?\?(?=[:/.-]\?)|(?<=\?[:/.-])\?\?"  # As a time or a date that is not known is typed.
_OPERATOR = r"""(?:(?<=[\w)\]"'] )|(?<=[\w)\]])|(?<=\s\s))\?\?(?==|\s*[\w("'`\[{$@!-]|$)"""
_MARKS_IN_BYTES = rb"\?|\xbf\xbf|\xef\xbf\xbd|\x81E|[\x81-\x9f].E(?![A-Za-z])"
_TYPED = "???"  # An unknown speaker, or a secret.
# No person types these, but in a pattern for file names, and no language has them as operators.
_ROW_OF_MARKS = r"(?<![\w?])(?!(?:\?{3} *)+(?![ ,.]*\?))(?:\?{2,}(?: \?+)* \?{2,}|\?{6,})(?![\w?]|\.\w)"
# Nor a mark between the letters of a word. A URL's query and a pattern have signs beside them.
_LETTER = "A-Za-zÀ-ÖØ-öø-ԯḀ-ỿ"
_MARK_IN_A_WORD = rf"""(?<![^\s"'>=,;])[{_LETTER}]+(?:\?[a-zß-öø-ſά-ώа-џ]+)+\??(?![^\s"'<,;.!:])"""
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
    def __init__(self, old: Revision, new: Revision, is_table: bool = False, must_be_ascii: bool = False) -> None:
        self.old, self.new = old, new
        self._is_table = is_table
        self._is_code = new.dialect is Dialect.PROGRAM
        self._must_be_ascii = must_be_ascii
        self._replays: list[Replay] = []
        self._sources: dict[str, str] = {}  # From a damaged word, as `marked`, to an old word that gives it.
        self._is_proved = False
        set_aside_shared(old, new)
        self.losses: list[Loss] = self._find() if self._may_have_lost() else []

    def restorations(self, lines: Collection[int] | None = None) -> list["Restoration"]:
        """For these lines of `losses`, or all, as far as they are proved. A text that is wrapped comes back whole."""
        from p4enc.text.damage.putting_back import PuttingBack
        from p4enc.text.damage.tracing import Splice, spliced

        lines = {loss.line for loss in self.losses} if lines is None else lines
        by_line: dict[int, list[Restoration]] = defaultdict(list)
        for text in PuttingBack(self._placing).restorations():
            for each in text if any(each.line in lines for each in text) else ():
                by_line[each.line].append(each)
        for index, line in self.new.changed_lines():
            if index in by_line:
                found = sorted(by_line[index])
                restored = spliced(line, [Splice(each.column, each.column + len(each.old), each.new) for each in found])
                restored = unescaped(restored, self.new.dialect)
                if self._first_damaged(restored, is_restored=True) or self._first_doubtful(restored):
                    by_line[index] = [each._replace(leaves_damage=True) for each in found]
        return list(chain.from_iterable(by_line.values()))

    def _may_have_lost(self) -> bool:
        went, came = b"\n".join(self.old.changed), b"\n".join(self.new.changed)
        if not (self.old.is_utf8 or self.new.is_utf8 or self.old.named):
            # Nothing shows what either is in, so only marks can show a loss.
            return len(re.findall(_MARKS_IN_BYTES, came)) > len(re.findall(_MARKS_IN_BYTES, went))
        return bool(came) and (
            _may_show_marks(came)
            or may_have_escapes(went)
            or not (went.isascii() or have_same_words(self.old, self.new))
        )

    @cached_property
    def _changes(self) -> WordChanges:
        return WordChanges(self.old, self.new)

    def _find(self) -> list[Loss]:
        self.old.put_changes_in_order()
        self.new.put_changes_in_order()
        explanations = list(self._changes.harmful_accidents())
        self._replays = [each.replay for each in explanations]
        self._sources = {new: old for each in explanations for old, news in each.words.items() for new in news}
        self._is_proved = any(map(self._is_proof, explanations))
        has_marks = bool(self._changes.gone) and any("?" in marked(word) for word in self._changes.came)
        is_large = self._is_proved and sum(map(len, self.new.changed)) > _LARGE_EDIT
        placed = self._placing.placed if (self._replays or has_marks) and not is_large else []
        self._is_proved = self._is_proved or self._are_proof([each for each in placed if each.splices])
        losses = {loss.line: loss for loss in self._by_words()}
        for each in reversed(placed):
            if self._is_proved if each.splices else self._has_lost_unexplained(each):
                losses |= {loss.line: loss for loss in self._losses_of(each)}
        return sorted(losses.values(), key=lambda loss: loss.line)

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
        may_be_meant = self._must_be_ascii or (self._is_code and not self._placing.has_keys)
        return not (may_be_meant and self.new.data.isascii())

    def _could_be_an_operator(self, word: str) -> bool:
        if word == "??":
            return self._changes.came[word] <= self._typed_pairs
        return self._is_code and word.isascii() and word.find("?") == len(word) - 1

    @cached_property
    def _typed_pairs(self) -> int:
        """How many times "??" stands in the new lines as an operator, or in a blank form."""
        typed = _BLANK_FORM + (f"|{_OPERATOR}" if self._is_code else "")
        return len(re.findall(typed, self.new.decoded(self.new.changed)))

    def _are_proof(self, traced: list["Placed"]) -> bool:
        """Of texts that an accident would give, in their old places."""
        for each in traced:
            for start, end, before in each.splices or ():
                after, lead_in = each.after[start:end], each.after[start - 1 : start]
                if not _gains_marks(before, after):
                    continue
                if may_be_a_question(before, after) and (len(after) > 1 or lead_in.isalnum() or lead_in == " "):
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

    def _has_lost_unexplained(self, placed: "Placed") -> bool:
        """Whatever did it: where there was text, there are marks that nobody types."""
        before, after = placed.before, placed.after
        if not any(each > "\x7f" for each in Counter(marked(before)) - Counter(after)):
            return False
        if not after.isascii() and after.count("?") > before.count("?") + 1:
            # One long line of a script gains operators, but none in its words.
            mixed = [word for word in WORD.findall(after) if word in self._changes.came and not word.isascii()]
            return any(marked(word) != word or ("?" in word and not looks_written(after)) for word in mixed)
        came = [word for word in WORD.findall(after) if word in self._changes.came and "?" in word]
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

    def _by_words(self) -> Iterator[Loss]:
        """This finds text that has no old place too: moved, reworded or new."""
        new = self.new
        if not self._is_proved and not (_may_show_marks(b"\n".join(new.changed)) and self._untyped_marks):
            return
        for index, line in new.changed_lines():
            text = unescaped(line, new.dialect)
            found = self._first_damaged(text) if self._is_proved else self._first_untyped(text)
            doubtful = self._first_doubtful(text) if self._is_proved and not found else None
            if found := found or doubtful:
                start, end = (
                    _spelt_at(line, column, new.dialect) if text != line else column for column in found.span()
                )
                yield Loss(index, start, end, None, text.strip(), self._accident(text), bool(doubtful))

    def _first_untyped(self, line: str) -> re.Match[str] | None:
        marks = (each for each in re.finditer(self._untyped_marks, line) if each[0].split()[0] in self._changes.came)
        return next((each for each in marks if each[0][0] == "?" or not re.search(_SCRIPT, line)), None)

    @cached_property
    def _untyped_marks(self) -> str:
        """A pattern for those that the old writing would leave. In code that must have gone in this edit."""
        if self._is_code:
            return _ROW_OF_MARKS if any(map(str.isalpha, "".join(self._changes.gone))) else ""
        letters = {each for each in set(unescaped(self.old.excerpt[0], self.old.dialect)) if each.isalpha()}
        patterns = [_ROW_OF_MARKS] if max(letters, default="") > "\u036f" else []
        return "|".join(patterns + ([_MARK_IN_A_WORD] if any("\xbf" < each < "\u2000" for each in letters) else []))

    def _first_damaged(self, line: str, is_restored: bool = False) -> re.Match[str] | None:
        """In a file that has met an accident. What was typed in the same edit has met it too."""
        words = (word for word in WORD.finditer(line) if word[0] in self._changes.came)
        fresh = (word for word in words if not (is_restored and word[0] in self.old.words))
        return next(filter(self._is_damaged, fresh), None)

    def _first_doubtful(self, line: str) -> re.Match[str] | None:
        """Nothing shows whether new words had accents. One that is alone, or recurs, may be a name or a status."""
        words = (word for word in WORD.finditer(line if self._takes_accents else "") if word[0].isalpha())
        typed = [word for word in words if self._changes.came[word[0]] == 1 and word[0] not in self.old.words]
        return typed[0] if len(typed) > 1 else None

    def _is_damaged(self, found: re.Match[str]) -> bool:
        word, following = found[0], found.string[found.end() : found.end() + 2]
        is_mid_sentence = word.endswith("?") and word != _TYPED and following.startswith(" ") and following.islower()
        if is_mid_sentence and (not self._is_code or found.string.count('"', 0, found.start()) % 2):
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
        return re.search("[\u3001-\uffff]\\?", unescaped(self.old.excerpt[0], self.old.dialect)) is not None

    @cached_property
    def _takes_accents(self) -> bool:
        return not self._is_code and any(is_unmarked_ascii(new) and new.isalpha() for new in self._sources)

    def _accident(self, after: str) -> Accident | None:
        own = self.old.codec
        for replay in self._replays:
            for saved_as, read_as, _ in replay:
                if saved_as != read_as:
                    return Accident(saved_as, read_as)
            return Accident(own, own, "utf-8" if REPLACEMENT in after else replay[0].saved_as)
        return None


def _may_show_marks(data: bytes) -> bool:
    return re.search(rb"\?[?a-z\\&\x80-\xff]", data) is not None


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
