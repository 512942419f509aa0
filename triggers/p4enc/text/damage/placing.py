"""Finds each damaged text's old self."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, filterfalse, pairwise
from typing import NamedTuple

from p4enc.text.damage.layouts import Node, comments_of, line_nodes, table_written_again, trees_of
from p4enc.text.damage.pairing import Pair, Pairing, Side, align, is_replaced, leaves, plain_part
from p4enc.text.damage.replay import AS_MARKS, Manner, Replay, Trip, is_misreading, outcome
from p4enc.text.damage.revisions import CONTEXT, Excerpt, Revision
from p4enc.text.damage.spelling import Speller
from p4enc.text.damage.tracing import Splice, trace, trace_words
from p4enc.text.damage.words import WORD, count_marks, is_telling, is_unmarked_ascii, loosely, marked
from p4enc.text.escapes import Dialect, escapes_in, unescaped

_READ_IN_PAIRS = (Trip("cp1252", "gbk", Manner.WINDOWS),)
_BATCH = 2000  # Lines. A codec is quick on so many at once, and needs little memory.
_SPACE, _KEPT = "\1\2"  # They stand in for escapes, since no text has them.
_HEAD = re.compile(r"(?m)^[ \t]*(?:[0-9A-Za-z_]+|\S)")  # How a line begins.
_NOT_A_SPACE = re.compile(r"\S|\Z")


class Placed(NamedTuple):
    pair: Pair
    before: str
    after: str
    splices: list[Splice] | None  # None if no accident makes the one of the other.


class Placing:
    def __init__(self, old: Revision, new: Revision, replays: Sequence[Replay], is_table: bool) -> None:
        self.revisions, self._is_table = (old, new), is_table
        # A sample of words may not show that the tool eats the sign after a bad byte, or saves look-alikes.
        as_windows = [tuple(trip._replace(manner=Manner.WINDOWS) for trip in each) for each in replays]
        at_last = (each[:-1] + other[-1:] for each, other in zip(replays, as_windows, strict=True))
        self.replays = list(dict.fromkeys([*replays, *as_windows, *at_last]))
        if replays and not any(map(is_misreading, replays)) and _has_joined_words(old, new):
            self.replays.append(_READ_IN_PAIRS)
        self._dialect = new.dialect
        self._old_starts: dict[int, int] = {}  # Of keyed texts, by their new starts. They say whose a line is.
        self.unchanged: list[Node] = []  # Under their keys, so they are sound however they look.

    @cached_property
    def in_step(self) -> dict[int, tuple[int, str]]:
        """By a new line's index, the old index and line, deep in a run that is just what the accident makes.

        Their keys and neighbours are all in place, so a large table needs no reading there.
        """
        old, new = self.revisions
        if not (self.replays and new.is_much_changed):
            return {}
        olds, news = old.decoded_lines(), new.decoded_lines()
        olds = _in_new_form(olds, news, self.replays[0]) if self._is_table else olds
        pairs, in_step = align(_outcomes(self.replays[0], olds), news), {}
        for (first_i, first_j), (i, j) in zip(pairs, pairs[2 * CONTEXT :], strict=False):
            if i - first_i == j - first_j == 2 * CONTEXT and i - CONTEXT in old.changed and j - CONTEXT in new.changed:
                in_step[j - CONTEXT] = i - CONTEXT, olds[i - CONTEXT]
        return in_step

    @cached_property
    def _excerpts(self) -> tuple[Excerpt, Excerpt]:
        old, new = self.revisions
        if not self.in_step:
            return old.excerpt, new.excerpt
        went, came = old.changed.keys() - dict(self.in_step.values()).keys(), new.changed.keys() - self.in_step.keys()
        return old.excerpt_around(sorted(went)), new.excerpt_around(sorted(came))

    @cached_property
    def texts(self) -> tuple[str, str]:
        """The new one has its lines parted again where the accident joined them."""
        old, new = (each.text for each in self._excerpts)
        return old, "\n".join(new[start:end] for start, end in pairwise([0, *self._joints, len(new)]))

    @cached_property
    def _joints(self) -> list[int]:
        """A misread byte can take the line feed after it, if the file had no CR."""
        old, new = (each.text for each in self._excerpts)
        cut_short: dict[str, str] = {}  # What became of each such line, and the blank line after it, if any.
        for replay in filter(is_misreading, self.replays):
            for line, gap in re.findall(r"(?m)^(.*[^\0-\x7f].?)\n(\n?)", f"{old}\n"):
                if (made := outcome(replay, f"{line} ").lstrip()) and not made.endswith(" "):
                    cut_short[made] = gap
        if not cut_short:
            return []
        joints, longest = list[int](), max(map(len, cut_short))
        last_character = re.compile(f"[{re.escape(''.join({made[-1] for made in cut_short}))}]")
        heads = {marked(outcome(replay, head)) for head in set(_HEAD.findall(old)) for replay in self.replays}
        is_shown = False  # Unless an old line follows one of them, the author added words to them.
        for line in re.finditer(r"\S.*", new):
            start = line.start()
            for end in map(re.Match.end, last_character.finditer(new, *line.span())):
                gap = cut_short.get(new[start:end]) if end - start <= longest else None
                if gap is not None and (end < line.end() or (gap and not new.startswith("\n\n", end))):
                    joints.append(end)
                    start = next(_NOT_A_SPACE.finditer(new, end)).start()
                    head = _HEAD.match(marked(new[end : end + longest]))
                    is_shown = is_shown or not head or head[0] in heads
        return joints if is_shown else []

    @cached_property
    def line_feeds(self) -> list[int]:
        """Where `texts` has those that the new revision lacks."""
        return [joint + count for count, joint in enumerate(self._joints)]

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
        olds, news = line_nodes(old), line_nodes(new)
        bare = [[line._replace(label="") for line in side] for side in (olds, news)]
        pairs = chain(
            pairing.by_labels(olds, news),
            pairing.by_labels(comments_of(old, olds), comments_of(new, news)),
            *(pairing.by_surroundings(bare[0], bare[1], each) for each in (damage, plain_part)),
        )
        return [*placed, *self._judged(pairs, settled, has_key, are_lines=True)]

    def value(self, text: str, node: Node) -> str:
        return unescaped(text[node.start : node.end], self._dialect)

    def _old_value(self, spelt: str) -> str:
        return _unfolded(self._folded(spelt)) if self._dialect is Dialect.YAML else unescaped(spelt, self._dialect)

    def _folded(self, spelt: str) -> str:
        """A text of YAML, with a sign for an escaped space, which would pass for more of its line's indent."""
        return unescaped(re.sub(r"(\n[ \t]*)\\ ", rf"\1{_SPACE}", spelt), self._dialect)

    def is_any_left(self, settled: bytearray) -> bool:
        new = self.texts[1]
        gaps = unescaped(" ".join(new[gap.start() : gap.end()] for gap in re.finditer(b"\0+", settled)), self._dialect)
        return not is_unmarked_ascii(gaps) or not self._look_alikes.isdisjoint(WORD.findall(gaps))

    @cached_property
    def _look_alikes(self) -> set[str]:
        """The new words that an accident makes of old ones, such as "Tur" of "Tür"."""
        old, new = (revision.words for revision in self.revisions)
        had = " \r\n".join(filterfalse(str.isascii, old))
        made = (word for replay in self.replays for word in WORD.findall(outcome(replay, had)))
        return {word for word in made if new[word] > old[word]}

    def _judged(
        self, pairs: Iterable[Pair], settled: bytearray, has_key: bytearray, are_lines: bool = False
    ) -> Iterator[Placed]:
        """A text that has its key gets another only from words that prove themselves."""
        old, new = self.texts
        for pair in pairs:
            start, end = pair.new.start, pair.new.end
            if settled.find(0, start, end) < 0:
                continue
            if self._is_still_there(pair.old):
                continue
            before, after = self._old_value(old[pair.old.start : pair.old.end]), self.value(new, pair.new)
            keyed_at = has_key.find(1, start, end)
            splices: list[Splice] | None = [] if before == after else None
            if splices is None and not before.isascii():
                pair, splices = self._explained(pair, before, after, are_lines)
            if keyed_at >= 0 and (splices is None or not is_telling(after, before)):
                is_own_line = pair.old.start <= self._old_starts.get(keyed_at, -1) < pair.old.end
                if not (is_own_line and any(outcome(each, before) == after for each in self.replays)):
                    continue
            if splices is not None:
                mark_span(settled, pair.new)
            if pair.key:
                mark_span(has_key, pair.new)
                if pair.is_sure and not splices:
                    self._old_starts[start] = pair.old.start
                if pair.is_sure and splices == []:
                    self.unchanged.append(pair.new)
                    mark_span(self._kept, pair.old)
            if splices != [] and not before.isascii():
                yield Placed(pair._replace(are_lines=are_lines), before, after, splices)

    @cached_property
    def _kept(self) -> bytearray:
        """Marks the old selves of the `unchanged` texts."""
        return bytearray(len(self.texts[0]))

    def _is_still_there(self, node: Node) -> bool:
        """Then it is not lost, and a text of the same shape is another."""
        if self._kept.find(1, node.start, node.end) < 0:
            return False
        gaps = re.compile(b"\0+").finditer(self._kept, node.start, node.end)
        rest = "".join(self.texts[0][gap.start() : gap.end()] for gap in gaps)
        return unescaped(rest, self._dialect).isascii() and not self.value(self.texts[0], node).isascii()

    def _explained(self, pair: Pair, before: str, after: str, are_lines: bool) -> tuple[Pair, list[Splice] | None]:
        """In the strictest way that fits."""
        if self._spellings_of(pair) != (before, after) and self._is_struck_as_spelt(pair):
            return pair._replace(is_as_spelt=True), [without_same_ends(before, after)]
        before = self.speller.requoted(before, pair)
        splices = self._traced(pair, before, after, are_lines)
        splices = self._traced_between_escapes(pair, are_lines) if splices is None else splices
        if splices is not None:
            return pair, splices
        if splices := trace_words(before, after, self.replays):
            is_kept = not is_replaced(*([("", " ".join(WORD.findall(plain_part(each))))] for each in (before, after)))
            pair = pair._replace(is_sure=pair.is_sure and is_kept)
        return pair, splices

    def _traced(self, pair: Pair, before: str, after: str, are_lines: bool) -> list[Splice] | None:
        """All of the text at once where an accident gives just that, and otherwise word by word."""
        spelt, new_spelt = self._spellings_of(pair)
        if spelt != before and any("" < each < "\x80" for _, _, each in escapes_in(spelt, self._dialect)):
            return trace(before, after, self.replays, are_lines)  # An escape such as &#10; must stay as it is spelt.
        folded = self._folded(new_spelt) if "\n" in after and self._dialect is Dialect.YAML else ""
        unfolded = _unfolded(folded) or after
        has_paragraphs = "\n\n" in spelt + folded  # Their words cannot be shared among the lines at will.
        for replay in () if has_paragraphs or "\n" in before + unfolded else self.replays:
            made = outcome(replay, before)
            # More marks than the accident leaves may be words that the author added.
            is_near = is_misreading(replay) and loosely(made) == loosely(unfolded)
            is_near = is_near and count_marks(unfolded) <= count_marks(made)
            if made == after or (is_near and is_telling(after, before) and unfolded == after):
                return [without_same_ends(before, after)]
            # A tool that parsed the file gave the accident a bare quote or backslash to eat.
            bare = self.speller.parsed(before, unfolded, pair) if is_misreading(replay) else None
            if bare and bare != (before, unfolded) and outcome(replay, bare[0]) == bare[1]:
                return _folded_alike(before, folded) if folded else [Splice(0, len(after), before)]
            if is_misreading(replay) and (made == unfolded or (is_near and is_telling(after, before))):
                return _folded_alike(before, folded or after)
        return trace(before, after, self.replays, are_lines)

    def _is_struck_as_spelt(self, pair: Pair) -> bool:
        old, new = self._spellings_of(pair)
        if self.speller.requoted(old, pair) != old:
            return False  # That spelling would not fit its new quotes.
        # A misread byte can take the backslash that continues a line.
        is_in_step = "\n" not in old or ("\\\n" in old and old.count("\n") == new.count("\n"))
        return is_in_step and any(outcome(replay, old) == new for replay in (*self.replays, AS_MARKS))

    def _spellings_of(self, pair: Pair) -> tuple[str, str]:
        old, new = self.texts
        return old[pair.old.start : pair.old.end], new[pair.new.start : pair.new.end]

    def _traced_between_escapes(self, pair: Pair, are_lines: bool) -> list[Splice] | None:
        """An editor's accident spares an escape such as &nbsp;, which then parts words as a sign does."""
        old, new = self._spellings_of(pair)
        kept = {old[start:end] for start, end, each in escapes_in(old, self._dialect) if each > "\x7f"}
        if not (kept := {spelt for spelt in kept if spelt in new}):
            return None
        old, new = (re.sub("|".join(map(re.escape, kept)), _KEPT, text) for text in (old, new))
        before, after = self.speller.requoted(self._old_value(old), pair), unescaped(new, self._dialect)
        is_in_step = len(after) == len(self.value(self.texts[1], pair.new))
        splices = trace(before, after, self.replays, are_lines) if is_in_step else None
        return None if any(_KEPT in each.text for each in splices or ()) else splices

    def sound_columns(self) -> dict[int, list[range]]:
        """By line, the texts that are as they were under their keys. They may look like what became of others."""
        columns = defaultdict(list)
        for node in self.unchanged:
            for part in re.compile(".+").finditer(self.texts[1], node.start, node.end):
                line, column = self.position(part.start())
                columns[line].append(range(column, column + len(part[0])))
        return columns

    def places_of(self, placed: Placed) -> Iterator[tuple[int, int, int]]:
        """The line of each damaged stretch, and its columns there."""
        new, after = placed.pair.new, placed.after
        first = re.search("[?\ufffd]+", after)
        splices = placed.splices or [Splice(*(first.span() if first else (0, len(after))), "")]
        for start, end, _ in reversed(list(self.speller.places(splices, new))):
            line, column = self.position(new.start + start)
            yield line, column, column + len(self.texts[1][new.start + start : new.start + end].partition("\n")[0])

    @cached_property
    def speller(self) -> Speller:
        return Speller(*self.texts, self._dialect)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._excerpts[1].text.split("\n")), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        offset -= bisect_left(self.line_feeds, offset)
        index = bisect_right(self._line_starts, offset) - 1
        return self._excerpts[1].indexes[index], offset - self._line_starts[index]


def _has_joined_words(old: Revision, new: Revision) -> bool:
    """Where accents only end words, as in Italian, nothing else shows that each took the next byte with it."""
    made = set(outcome(AS_MARKS, " ".join(filterfalse(str.isascii, old.words))).split(" "))
    came = (word for word in new.words if "?" in word and word not in made and word not in old.words)
    return any((found := re.fullmatch(r"([A-Za-z]+\?)[A-Za-z]+", word)) and found[1] in made for word in came)


def _in_new_form(olds: list[str], news: list[str], replay: Replay) -> list[str]:
    """The spreadsheet that destroys a table also writes it with its own delimiter and quotes."""
    head, wanted = olds[:_BATCH], set(news)
    heads = {None: head} | {each: table_written_again(head, news, each) for each in (False, True)}
    quotes_all = max(heads, key=lambda each: len(wanted.intersection(_outcomes(replay, heads[each]))))
    return olds if quotes_all is None else table_written_again(olds, news, quotes_all)


def _outcomes(replay: Replay, lines: list[str]) -> list[str]:
    """The CR is there to be eaten in place of the line feed."""
    outcomes = []
    for batch in (lines[start : start + _BATCH] for start in range(0, len(lines), _BATCH)):
        made = outcome(replay, "\r\n".join([*batch, ""])).replace("\r\n", "\n").split("\n")[:-1]
        outcomes += made if len(made) == len(batch) else [outcome(replay, line) for line in batch]
    return outcomes


def mark_span(mask: bytearray, node: Node) -> None:
    mask[node.start : node.end] = b"\1" * (node.end - node.start)


def _unfolded(text: str) -> str:
    return re.sub(r"\n[ \t]*", " ", text).replace(_SPACE, " ")


def _folded_alike(before: str, after: str) -> list[Splice] | None:
    """Each line of a folded text takes its share of the old words."""
    lines, words = list(re.finditer(r"[^ \t\r\n].*", after)), re.split(r"(?<=\S) (?=\S)", before)
    if len(words) < len(lines):
        return None
    cuts = [len(words) * index // len(lines) for index in range(len(lines) + 1)]
    return [
        Splice(*line.span(), " ".join(words[start:end]))
        for line, (start, end) in zip(lines, pairwise(cuts), strict=True)
    ]


def without_same_ends(before: str, after: str) -> Splice:
    """A keyword on the same line is longer in a workspace, so only what differs is replaced."""
    start = len(before) - len(before.lstrip(_ASCII))
    kept = len(before) - len(before.rstrip(_ASCII))
    while kept and (not after.endswith(before[len(before) - kept :]) or start + kept >= len(after)):
        kept -= 1
    return Splice(start, len(after) - kept, before[start : len(before) - kept])


_ASCII = "".join(map(chr, range(128)))
