"""Finds each damaged text's old self, and says what can safely be put back."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from p4enc.text.damage.accident import unread
from p4enc.text.damage.layouts import Node, comments_of, lines_of, trees_of
from p4enc.text.damage.pairing import Pair, Pairing, Side, is_replaced, leaves, plain_part
from p4enc.text.damage.replay import AS_MARKS, Manner, Replay, is_misreading, outcome
from p4enc.text.damage.revisions import Revision
from p4enc.text.damage.spelling import Speller
from p4enc.text.damage.tracing import Splice, trace, trace_words
from p4enc.text.damage.words import WORD, is_telling, loosely, marked
from p4enc.text.escapes import Dialect, unescaped
from p4enc.text.writing import surprise

# Where this share of a row's or a file's texts was reworded, others may have been too, and have kept their lengths.
_REWORDED_SHARE = 0.25
_TELLING_LETTERS = 4  # Of a word that has lost others. Shorter words differ in their accents alone.
_FOLD = r"\n[ \t]*"
_BYTES_OF_A_WORD = re.compile(r"[^\0-/:->]+")  # With the signs that can be half of a double-byte character.


class Placed(NamedTuple):
    pair: Pair
    before: str
    after: str
    splices: list[Splice] | None  # None if no accident makes the one of the other.


class Restoration(NamedTuple):
    """Lines and columns count from 0."""

    line: int
    column: int
    old: str
    new: str
    key: str
    leaves_damage: bool = False


class Placing:
    def __init__(self, old: Revision, new: Revision, replays: Sequence[Replay], is_table: bool) -> None:
        self._revisions, self._is_table = (old, new), is_table
        # Words alone do not show whether the tool eats the sign after a bad byte.
        eating = (
            tuple(trip._replace(manner=Manner.WINDOWS) for trip in each) for each in filter(is_misreading, replays)
        )
        self._replays = list(dict.fromkeys([*replays, *eating]))
        self._dialect = new.dialect

    @cached_property
    def _texts(self) -> tuple[str, str]:
        old, new = self._revisions
        return old.excerpt[0], new.excerpt[0]

    @cached_property
    def _trees(self) -> tuple[list[Node], list[Node]]:
        return trees_of(*self._texts, self._dialect, self._is_table)

    @property
    def has_keys(self) -> bool:
        return bool(self._trees[0])

    @cached_property
    def _leaves(self) -> tuple[list[Node], list[Node]]:
        return list(leaves(self._trees[0])), list(leaves(self._trees[1]))

    @cached_property
    def placed(self) -> list[Placed]:
        """Each text that changed, and had something to lose. Keys are asked first, then surroundings, then lines."""
        old, new = self._texts
        pairing = Pairing(*(Side(text, partial(self._value, text)) for text in self._texts))
        damage = partial(outcome, next(iter(self._replays), AS_MARKS))
        settled, has_key = bytearray(len(new)), bytearray(len(new))
        by_keys = pairing.by_keys(*self._trees, Pair(Node("", 0, 0), Node("", 0, 0)))
        is_code = self._dialect is Dialect.PROGRAM  # Its braces hold more than tables, so its lines know better.
        placed = list(self._judged((pair for pair in by_keys if pair.is_sure or not is_code), settled, has_key))
        if not self._is_any_left(settled):
            return placed
        if not is_code:
            placed += self._judged(pairing.by_surroundings(*self._leaves, damage), settled, has_key)
            for leaf in self._leaves[1]:
                _mark(has_key, leaf)
        olds, news = self._joined_as_by_the_accident(lines_of(old)), lines_of(new)
        bare = [[line._replace(label="") for line in side] for side in (olds, news)]
        pairs = chain(
            pairing.by_labels(olds, news),
            pairing.by_labels(comments_of(old, olds), comments_of(new, news)),
            *(pairing.by_surroundings(bare[0], bare[1], each) for each in (damage, plain_part)),
        )
        return [*placed, *self._judged(pairs, settled, has_key, are_lines=True)]

    def _joined_as_by_the_accident(self, lines: list[Node]) -> list[Node]:
        """A misread byte can take the line feed after it, if the file had no CR."""
        old, new = self._texts
        if not any(map(is_misreading, self._replays[:1])):
            return lines
        joined: list[Node] = []
        for line in lines:
            if joined and old[joined[-1].end - 1] == "\n" and "\n" not in old[joined[-1].end : line.start]:
                last = joined.pop()
                line = Node(f"{last.label} {line.label}".strip(), last.start, line.end)
            is_eaten = not outcome(self._replays[0], old[line.start : line.end] + " ").endswith(" ")
            joined.append(line._replace(end=line.end + 1) if is_eaten and line.end < len(old) else line)
        eaten = sum(old.count("\n", line.start, line.end) for line in joined)
        return joined if 2 * (old.count("\n") - new.count("\n")) > eaten else lines

    def _value(self, text: str, node: Node) -> str:
        spelt = text[node.start : node.end]
        return unescaped(spelt, self._dialect) if "\\" in spelt or "&" in spelt or "\n" in spelt else spelt

    def _is_any_left(self, settled: bytearray) -> bool:
        new = self._texts[1]
        gaps = "".join(new[gap.start() : gap.end()] for gap in re.finditer(b"\0+", settled))
        return "?" in gaps or not unescaped(gaps, self._dialect).isascii()

    def _judged(
        self, pairs: Iterable[Pair], settled: bytearray, has_key: bytearray, are_lines: bool = False
    ) -> Iterator[Placed]:
        """A text that has its key gets another only from words that prove themselves."""
        old, new = self._texts
        for pair in pairs:
            start, end = pair.new.start, pair.new.end
            if start == end or settled.find(0, start, end) < 0:
                continue
            before, after = self._value(old, pair.old), self._value(new, pair.new)
            if self._dialect is Dialect.YAML and not are_lines:
                before = re.sub(_FOLD, " ", before)
            was_keyed = has_key.find(1, start, end) >= 0
            splices = [] if before == after else None if before.isascii() else self._traced(before, after, are_lines)
            if splices is None and not before.isascii() and (splices := trace_words(before, after, self._replays)):
                is_kept = not is_replaced(
                    *([("", " ".join(WORD.findall(plain_part(each))))] for each in (before, after))
                )
                pair = pair._replace(is_sure=pair.is_sure and is_kept)
            if was_keyed and (splices is None or not is_telling(after, before)):
                continue
            if splices is not None:
                _mark(settled, pair.new)
            if pair.key or pair.record >= 0:
                _mark(has_key, pair.new)
            if splices != [] and not before.isascii():
                yield Placed(pair, before, after, splices)

    def _traced(self, before: str, after: str, are_lines: bool) -> list[Splice] | None:
        unfolded = re.sub(_FOLD, " ", after) if "\n" in after and self._dialect is Dialect.YAML else after
        for replay in self._replays if are_lines or "\n" not in before + unfolded else ():
            made = outcome(replay, before.replace("\n", " "))
            is_near = is_misreading(replay) and made != unfolded and loosely(made) == loosely(unfolded)
            if made == after or (is_near and is_telling(after, before) and unfolded == after):
                return [_without_same_ends(before, after)]
            if is_misreading(replay) and (made == unfolded or (is_near and is_telling(after, before))):
                return _folded_alike(before, after)
        return trace(before, after, self._replays)

    def places_of(self, placed: Placed) -> Iterator[tuple[int, int, int]]:
        """The line of each damaged stretch, and its columns there."""
        new, after = placed.pair.new, placed.after
        first = re.search("[?\ufffd]+", after)
        splices = placed.splices or [Splice(*(first.span() if first else (0, len(after))), "")]
        for start, end, _ in reversed(list(self._speller.places(splices, new))):
            line, column = self._position(new.start + start)
            yield line, column, column + end - start

    def restorations(self) -> Iterator[list[Restoration]]:
        """Those of one text come together: half of them could lose its words."""
        new, taken = self._texts[1], bytearray(len(self._texts[1]))
        for pair, splices in self._proved():
            changes = list(self._speller.rewritten(splices, pair.new)) if splices else []
            if changes and all(
                taken.find(1, start, end) < 0 and "\n" not in new[start:end] for start, end, _ in changes
            ):
                for start, end, _ in changes:
                    taken[start:end] = b"\1" * (end - start)
                yield [
                    Restoration(*self._position(start), new[start:end], text, pair.key) for start, end, text in changes
                ]

    def _proved(self) -> Iterator[tuple[Pair, list[Splice]]]:
        all_of, reworded, restored = Counter[int](), Counter[int](), bytearray(len(self._texts[1]))
        for pair, _, after, splices in self.placed:
            if "?" in marked(after):
                all_of[pair.record] += 1
                reworded[pair.record] += splices is None
        # One reworded text says little of a section's others, but much of its own translations.
        doubted = {record for record, count in reworded.items() if count >= _REWORDED_SHARE * all_of[record]}
        doubted -= {-1} if reworded[-1] < 2 else set()
        is_much_reworded = len(+reworded) > 2 and reworded.total() >= _REWORDED_SHARE * all_of.total()
        for pair, before, after, splices in self.placed:
            is_sure = pair.is_sure and pair.record not in doubted and not is_much_reworded
            if splices and (is_sure or is_telling(after, before)):
                _mark(restored, pair.new)
                yield pair, splices
        if self._replays:
            for node in self._unrestored(restored):
                splices = list(self._words_that_prove_themselves(self._value(self._texts[1], node)))
                yield from (
                    (Pair(node, node), each) for each in ([splices] if node.quoting else [[each] for each in splices])
                )

    def _unrestored(self, restored: bytearray) -> Iterator[Node]:
        """Texts first, since they know their quoting. Then the lines that have none."""
        if self._is_any_left(restored):
            covered = bytearray(len(restored))
            for leaf in self._leaves[1]:
                _mark(covered, leaf)
            lines = (line for line in lines_of(self._texts[1]) if covered.find(1, line.start, line.end) < 0)
            yield from (node for node in (*self._leaves[1], *lines) if restored.find(0, node.start, node.end) >= 0)

    def _words_that_prove_themselves(self, line: str) -> Iterator[Splice]:
        """Wherever they now stand. Mojibake that is in no old text is undone only where all of a passage can be."""
        for passage in re.finditer(r'[^"\t,;]+', line):
            words = [each for each in _BYTES_OF_A_WORD.finditer(line, *passage.span()) if not each[0].isascii()]
            undone = [Splice(*each.span(), text) for each in words if (text := self.undone(each[0]))]
            if words and len(undone) == len(words):
                yield from undone
                continue
            for word in WORD.finditer(line, *passage.span()):
                if text := self._glossary.get(marked(word[0])):
                    yield Splice(*word.span(), text)

    @cached_property
    def _glossary(self) -> dict[str, str]:
        """Each damaged word that only one old word gives, and that keeps enough of it to be no other."""
        old, new = (revision.words for revision in self._revisions)
        words, sources = [word for word in old if not word.isascii()], defaultdict(set)
        for replay in self._replays:
            # A word that takes the next sign with it is not whole without that.
            outcomes = marked(outcome(replay, " \r\n".join([*words, ""]))).split("\r\n")
            for word, made in zip(words, outcomes, strict=False):
                sources[made[:-1] if made.endswith(" ") else ""].add(word)
        counts = Counter[str]()
        for word, times in new.items():
            counts[marked(word)] += times
        glossary = {}
        for made, (word, *others) in sources.items():
            if others or made in old or made not in counts or not is_telling(made, word):
                continue
            is_mojibake = any(each > "\x7f" and each not in word for each in made)
            if is_mojibake or (len(made.replace("?", "")) >= _TELLING_LETTERS and counts[made] <= old[word]):
                glossary[made] = word
        return glossary

    def undone(self, word: str) -> str | None:
        """What a word was, if the accident lost none of it. This needs no old text, so it serves new text too."""
        if word.isascii() or marked(word) != word:
            return None
        for replay in self._replays:
            if any(trip.saved_as == trip.read_as for trip in replay):
                continue
            text = word
            for saved_as, read_as, _ in reversed(replay):
                text = ((marked(text) == text and unread(text, read_as)) or b"??").decode(saved_as, "replace")
            is_whole = marked(text).count("?") == word.count("?") and not re.search(r"\?.|・", word)
            if is_whole and outcome(replay, text) == word != text and surprise(text) < surprise(word):
                return text
        return None

    @cached_property
    def _speller(self) -> Speller:
        return Speller(*self._texts, self._dialect)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._texts[1].split("\n")), initial=0))

    def _position(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._line_starts, offset) - 1
        return self._revisions[1].excerpt[1][index], offset - self._line_starts[index]


def _mark(mask: bytearray, node: Node) -> None:
    mask[node.start : node.end] = b"\1" * (node.end - node.start)


def _folded_alike(before: str, after: str) -> list[Splice] | None:
    """Each line of a folded text takes its share of the old words."""
    lines, words = list(re.finditer(r"\S.*", after)), before.split(" ")
    if len(words) < len(lines) or not all(words):
        return None
    cuts = [len(words) * index // len(lines) for index in range(len(lines) + 1)]
    return [
        Splice(*line.span(), " ".join(words[start:end]))
        for line, (start, end) in zip(lines, pairwise(cuts), strict=True)
    ]


def _without_same_ends(before: str, after: str) -> Splice:
    """A keyword on the same line is longer in a workspace, so only what differs is replaced."""
    start = len(before) - len(before.lstrip(_ASCII))
    kept = len(before) - len(before.rstrip(_ASCII))
    while kept and (not after.endswith(before[len(before) - kept :]) or start + kept >= len(after)):
        kept -= 1
    return Splice(start, len(after) - kept, before[start : len(before) - kept])


_ASCII = "".join(map(chr, range(128)))
