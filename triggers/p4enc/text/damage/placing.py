"""Finds each damaged text's old self."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from p4enc.text.damage.layouts import Node, comments_of, line_nodes, trees_of
from p4enc.text.damage.pairing import Pair, Pairing, Side, is_replaced, leaves, plain_part
from p4enc.text.damage.replay import AS_MARKS, Manner, Replay, is_misreading, outcome
from p4enc.text.damage.revisions import Revision
from p4enc.text.damage.spelling import Speller
from p4enc.text.damage.tracing import Splice, trace, trace_words
from p4enc.text.damage.words import WORD, count_marks, is_telling, loosely
from p4enc.text.escapes import Dialect, escapes_in, unescaped

_SIGN = "\1"  # No text has it.
_FOLD = r"\n[ \t]*"


class Placed(NamedTuple):
    pair: Pair
    before: str
    after: str
    splices: list[Splice] | None  # None if no accident makes the one of the other.


class Placing:
    def __init__(self, old: Revision, new: Revision, replays: Sequence[Replay], is_table: bool) -> None:
        self.revisions, self._is_table = (old, new), is_table
        # Words alone do not show whether the tool eats the sign after a bad byte.
        eating = (
            tuple(trip._replace(manner=Manner.WINDOWS) for trip in each) for each in filter(is_misreading, replays)
        )
        self.replays = list(dict.fromkeys([*replays, *eating]))
        self._dialect = new.dialect

    @cached_property
    def texts(self) -> tuple[str, str]:
        old, new = self.revisions
        return old.excerpt[0], new.excerpt[0]

    @cached_property
    def _trees(self) -> tuple[list[Node], list[Node]]:
        return trees_of(*self.texts, self._dialect, self._is_table)

    @property
    def has_keys(self) -> bool:
        return bool(self._trees[0])

    @cached_property
    def leaves(self) -> tuple[list[Node], list[Node]]:
        return list(leaves(self._trees[0])), list(leaves(self._trees[1]))

    @cached_property
    def placed(self) -> list[Placed]:
        """Each text that changed, and had something to lose. Keys are asked first, then surroundings, then lines."""
        old, new = self.texts
        pairing = Pairing(*(Side(text, partial(self.value, text)) for text in self.texts))
        damage = partial(outcome, next(iter(self.replays), AS_MARKS))
        settled, has_key = bytearray(len(new)), bytearray(len(new))
        by_keys = pairing.by_keys(*self._trees, Pair(Node("", 0, 0), Node("", 0, 0)))
        is_code = self._dialect is Dialect.PROGRAM  # Its braces hold more than tables, so its lines know better.
        placed = list(self._judged((pair for pair in by_keys if pair.is_sure or not is_code), settled, has_key))
        if not self.is_any_left(settled):
            return placed
        if not is_code:
            placed += self._judged(pairing.by_surroundings(*self.leaves, damage), settled, has_key)
            for leaf in self.leaves[1]:
                mark_span(has_key, leaf)
        olds, news = self._joined_as_by_the_accident(line_nodes(old)), line_nodes(new)
        bare = [[line._replace(label="") for line in side] for side in (olds, news)]
        pairs = chain(
            pairing.by_labels(olds, news),
            pairing.by_labels(comments_of(old, olds), comments_of(new, news)),
            *(pairing.by_surroundings(bare[0], bare[1], each) for each in (damage, plain_part)),
        )
        return [*placed, *self._judged(pairs, settled, has_key, are_lines=True)]

    def _joined_as_by_the_accident(self, lines: list[Node]) -> list[Node]:
        """A misread byte can take the line feed after it, if the file had no CR."""
        old, new = self.texts
        if not any(map(is_misreading, self.replays[:1])):
            return lines
        joined: list[Node] = []
        for line in lines:
            if joined and old[joined[-1].end - 1] == "\n" and "\n" not in old[joined[-1].end : line.start]:
                last = joined.pop()
                line = Node(f"{last.label} {line.label}".strip(), last.start, line.end)
            is_eaten = not outcome(self.replays[0], old[line.start : line.end] + " ").endswith(" ")
            joined.append(line._replace(end=line.end + 1) if is_eaten and line.end < len(old) else line)
        eaten = sum(old.count("\n", line.start, line.end) for line in joined)
        return joined if 2 * (old.count("\n") - new.count("\n")) > eaten else lines

    def value(self, text: str, node: Node) -> str:
        spelt = text[node.start : node.end]
        return unescaped(spelt, self._dialect) if "\\" in spelt or "&" in spelt or "\n" in spelt else spelt

    def is_any_left(self, settled: bytearray) -> bool:
        new = self.texts[1]
        gaps = "".join(new[gap.start() : gap.end()] for gap in re.finditer(b"\0+", settled))
        return "?" in gaps or not unescaped(gaps, self._dialect).isascii()

    def _judged(
        self, pairs: Iterable[Pair], settled: bytearray, has_key: bytearray, are_lines: bool = False
    ) -> Iterator[Placed]:
        """A text that has its key gets another only from words that prove themselves."""
        old, new = self.texts
        for pair in pairs:
            start, end = pair.new.start, pair.new.end
            if start == end or settled.find(0, start, end) < 0:
                continue
            before, after = self.value(old, pair.old), self.value(new, pair.new)
            if self._dialect is Dialect.YAML and not are_lines:
                before = re.sub(_FOLD, " ", before)
            was_keyed = has_key.find(1, start, end) >= 0
            splices: list[Splice] | None = [] if before == after else None
            if splices is None and not before.isascii():
                splices = self._traced(pair, before, after, are_lines)
                splices = self._traced_between_escapes(pair, are_lines) if splices is None else splices
            if splices is None and not before.isascii() and (splices := trace_words(before, after, self.replays)):
                is_kept = not is_replaced(
                    *([("", " ".join(WORD.findall(plain_part(each))))] for each in (before, after))
                )
                pair = pair._replace(is_sure=pair.is_sure and is_kept)
            if was_keyed and (splices is None or not is_telling(after, before)):
                continue
            if splices is not None:
                mark_span(settled, pair.new)
            if pair.key or pair.record >= 0:
                mark_span(has_key, pair.new)
            if splices != [] and not before.isascii():
                yield Placed(pair._replace(are_lines=are_lines), before, after, splices)

    def _traced(self, pair: Pair, before: str, after: str, are_lines: bool) -> list[Splice] | None:
        """All of the text at once where an accident gives just that, and otherwise word by word."""
        spelt = self.texts[0][pair.old.start : pair.old.end]
        if spelt != before and any("" < each < "\x80" for _, _, each in escapes_in(spelt, self._dialect)):
            return trace(before, after, self.replays, are_lines)  # An escape such as &#10; must stay as it is spelt.
        unfolded = re.sub(_FOLD, " ", after) if "\n" in after and self._dialect is Dialect.YAML else after
        for replay in self.replays if are_lines or "\n" not in before + unfolded else ():
            made = outcome(replay, before.replace("\n", " "))
            # More marks than the accident leaves may be words that the author added.
            is_near = is_misreading(replay) and made != unfolded and loosely(made) == loosely(unfolded)
            is_near = is_near and count_marks(unfolded) <= count_marks(made)
            if made == after or (is_near and is_telling(after, before) and unfolded == after):
                return [_without_same_ends(before, after)]
            # A tool that parsed the file gave the accident a bare quote to eat.
            if '\\"' in before and outcome(replay, before.replace('\\"', '"')).replace('"', '\\"') == after:
                return [Splice(0, len(after), before)]
            if is_misreading(replay) and (made == unfolded or (is_near and is_telling(after, before))):
                return _folded_alike(before, after)
        return trace(before, after, self.replays, are_lines)

    def _traced_between_escapes(self, pair: Pair, are_lines: bool) -> list[Splice] | None:
        """An editor's accident spares an escape such as &nbsp;, which then parts words as a sign does."""
        old, new = (text[node.start : node.end] for text, node in zip(self.texts, (pair.old, pair.new), strict=True))
        kept = {old[start:end] for start, end, each in escapes_in(old, self._dialect) if each > "\x7f"}
        if not (kept := {spelt for spelt in kept if spelt in new}):
            return None
        before, after = (
            unescaped(re.sub("|".join(map(re.escape, kept)), _SIGN, text), self._dialect) for text in (old, new)
        )
        is_in_step = len(after) == len(self.value(self.texts[1], pair.new))
        splices = trace(before, after, self.replays, are_lines) if is_in_step else None
        return None if any(_SIGN in each.text for each in splices or ()) else splices

    def places_of(self, placed: Placed) -> Iterator[tuple[int, int, int]]:
        """The line of each damaged stretch, and its columns there."""
        new, after = placed.pair.new, placed.after
        first = re.search("[?\ufffd]+", after)
        splices = placed.splices or [Splice(*(first.span() if first else (0, len(after))), "")]
        for start, end, _ in reversed(list(self.speller.places(splices, new))):
            line, column = self.position(new.start + start)
            yield line, column, column + end - start

    @cached_property
    def speller(self) -> Speller:
        return Speller(*self.texts, self._dialect)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.texts[1].split("\n")), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._line_starts, offset) - 1
        return self.revisions[1].excerpt[1][index], offset - self._line_starts[index]


def mark_span(mask: bytearray, node: Node) -> None:
    mask[node.start : node.end] = b"\1" * (node.end - node.start)


def _folded_alike(before: str, after: str) -> list[Splice] | None:
    """Each line of a folded text takes its share of the old words."""
    lines, words = list(re.finditer(r"\S.*", after)), re.split(r"(?<=\S) (?=\S)", before)
    if len(words) < len(lines):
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
