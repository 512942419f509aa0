"""Says which text of the new revision is which text of the old, by what identifies it."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from p4enc.text.damage.layouts import COMMENT_STARTS, Node
from p4enc.text.damage.words import WORD, is_telling, is_unmarked_ascii, loosely, marked

_DEEPEST = 100  # Of a tree. Python's stack is not much deeper.
_DEEPEST_ALIGNMENT = 6  # Each level reads every line at most once.
_TELLING_WORDS = 3  # A rewording seldom keeps the lengths of so many.

Indexes = tuple[int, int]  # Of an old text and a new one.
Name = tuple[str, str]  # A label, and the ASCII under it.


class Side(NamedTuple):
    text: str
    value: Callable[[Node], str]  # With its escapes read.


class Pair(NamedTuple):
    old: Node
    new: Node
    key: str = ""  # As a person would name it.
    record: int = -1  # The same for the texts of one row or section.
    is_sure: bool = True  # Nothing about it shows that the author put other text there.
    are_lines: bool = False  # So they hold markup as well as text.
    is_as_spelt: bool = False  # The accident struck the text with its escapes unread, so the old spelling comes back.


class Pairing:
    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new = old, new

    def by_keys(self, olds: list[Node], news: list[Node], parent: Pair, depth: int = 0) -> Iterator[Pair]:
        """The leaves of two trees."""
        by_label: dict[str, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
        for side, nodes in enumerate((olds, news)):
            for node in nodes:
                by_label[node.label][side].append(node)
        for label, (before, now) in by_label.items():
            if len(before) == len(now) == 1 and label:
                key = parent.key if label == "." else f"{parent.key} {label}".strip()
                pairs: Iterable[Pair] = [Pair(before[0], now[0], key, parent.record, parent.is_sure)]
            else:
                pairs = self._by_content(before, now, parent)
            for pair in pairs:
                if pair.old.children and pair.new.children and depth < _DEEPEST:
                    parts = pair.old.children(), pair.new.children()
                    is_one_text = any(each.label == "." for each in parts[1])  # As XML's <ko> is, in its row.
                    record = pair._replace(record=pair.new.start) if len(olds) > 1 and not is_one_text else pair
                    yield from self.by_keys(*parts, record, depth + 1)
                else:
                    yield pair

    def _by_content(self, olds: list[Node], news: list[Node], parent: Pair) -> Iterator[Pair]:
        """Rows and items are known by the ASCII in them: by all of it, or by a part that no other has."""
        before = [tuple(_names(node, self._old)) for node in olds]
        now = [tuple(_names(node, self._new)) for node in news]
        old_counts, new_counts = (Counter(name for names in side for name in names) for side in (before, now))
        pairs = _by_unique(
            (frozenset(filter(new_counts.__contains__, names)) for names in before),
            (frozenset(filter(old_counts.__contains__, names)) for names in now),
        )
        taken, disputed = set(pairs.values()), dict[int, int]()
        if len(pairs) < min(len(olds), len(news)):
            owners = {name: i for i, names in enumerate(before) for name in names}
            for j in filterfalse(pairs.__contains__, range(len(now))):
                claims = [owners[name] for name in now[j] if old_counts[name] == new_counts[name] == 1]
                if len(set(claims)) == 1 and claims[0] not in taken:
                    pairs[j] = claims[0]
                    taken.add(claims[0])
                elif claims:  # It has parts of other rows, so its place must not decide either.
                    disputed[j] = claims[0]
        for j, i in (pairs | disputed).items():
            key = " ".join([parent.key, *(text for _, text in before[i][:1])]).strip()
            is_sure = parent.is_sure and j not in disputed and not is_replaced(before[i], now[j])
            yield Pair(olds[i], news[j], key, parent.record, is_sure)

    def by_labels(self, olds: list[Node], news: list[Node]) -> Iterator[Pair]:
        """Lines whose ASCII no other has, or whose first word no other has."""
        pairs = _by_unique((node.label for node in olds), (node.label for node in news))
        firsts = _by_unique(*((node.label.partition(" ")[0] for node in side) for side in (olds, news)))
        for j, i in (firsts | pairs).items():
            yield Pair(olds[i], news[j], is_sure=not is_replaced([("", olds[i].label)], [("", news[j].label)]))

    def by_surroundings(self, olds: list[Node], news: list[Node], damage: Callable[[str], str]) -> Iterator[Pair]:
        """Texts with no key of their own, which stand between the same others. `damage` tells look-alikes apart."""
        before = [_shape(node.label, damage(self._old.value(node))) for node in olds]
        now = [
            _shape(node.label, damage(self._new.value(node)) if damage is plain_part else self._new.value(node))
            for node in news
        ]
        unique = _by_unique(before, now)
        placed = {j: i for i, j in align(before, now)} | {-1: -1, len(now): len(before)}
        # Each stretch of texts that follow each other on both sides reaches as far as its outermost anchors.
        is_held = [[False] * len(now), [False] * len(now)]
        for held, step, edge in ((is_held[0], 1, -1), (is_held[1], -1, len(now))):
            for j in range(len(now))[::step]:
                last = j - step
                if j in placed and placed.get(last) == placed[j] - step:
                    held[j] = last == edge or held[last] or (last in unique and bool(re.search(r"\w", now[last])))
        for j, node in enumerate(news):
            i = placed.get(j, unique.get(j))
            if i is None:
                continue
            above, below = is_held[0][j], is_held[1][j]
            is_comment = self._new.text.startswith(COMMENT_STARTS, node.start)
            is_shapely = j in unique and sum(not is_unmarked_ascii(word) for word in now[j].split()) >= _TELLING_WORDS
            is_sure = (below and (above or is_comment)) or (is_shapely and (above or below))
            if above or below or (j in unique and is_telling(now[j])):
                yield Pair(olds[i], node, is_sure=is_sure)


def plain_part(text: str) -> str:
    """What any accident leaves as it was."""
    return WORD.sub(lambda word: word[0] if is_unmarked_ascii(word[0]) else "", text)


def _shape(label: str, text: str) -> str:
    words = " ".join(WORD.findall(marked(text)))
    return f"{label} {words if words.isascii() else loosely(words)}" if words else "".join(text.split())


def leaves(nodes: list[Node], depth: int = 0) -> Iterator[Node]:
    for node in nodes:
        if not node.children:
            yield node
        elif depth < _DEEPEST:
            yield from leaves(node.children(), depth + 1)


def _names(node: Node, side: Side, depth: int = 0) -> Iterator[Name]:
    for child in node.children() if node.children else [node]:
        if child.children:
            inner = _names(child, side, depth + 1) if depth < _DEEPEST else ()
            yield from ((f"{child.label} {label}", text) for label, text in inner)
        elif (value := side.value(child)).isascii() and "??" not in value and (words := WORD.findall(value)):
            yield child.label, " ".join(words)
        # It is the entry's key, though an accident can strike its quotes and dashes.
        if child.label == "msgid" and (words := WORD.findall(plain_part(side.value(child)))):
            yield "plain msgid", " ".join(words)
            yield f"msgid {side.value(child)}", ""  # Some differ only in their signs.


def _by_unique(olds: Iterable[Hashable], news: Iterable[Hashable]) -> dict[int, int]:
    """From the index of each new key to that of the old, where each side has it once."""
    before, now = dict[Hashable, int](), dict[Hashable, int]()
    for indexes, keys in ((before, olds), (now, news)):
        for index, key in enumerate(keys):
            indexes[key] = -1 if key in indexes else index
    return {j: before[key] for key, j in now.items() if key and j >= 0 and before.get(key, -1) >= 0}


def is_replaced(before: Sequence[Name], now: Sequence[Name]) -> bool:
    """Whether its first word or any word with letters went. A changed number or an added word replaces nothing."""
    if before == now:
        return False
    kept = {word for _, text in now for word in text.lower().split()}
    labels = {label for label, _ in now}
    words = [word for label, text in before if label in labels for word in text.lower().split()]
    return any(word not in kept and not (index and word.isdigit()) for index, word in enumerate(words))


def align(old: Sequence[str], new: Sequence[str]) -> list[Indexes]:
    """The indexes of equal lines, in order on both sides. It takes n log n time.

    Lines that occur once on each side come first, as in a patience diff. Between them, lines that are alike are
    paired only if each side has as many: if one of three was deleted, nothing says which.
    """
    return _align(old, new, range(len(old)), range(len(new)), _DEEPEST_ALIGNMENT)


def _align(old: Sequence[str], new: Sequence[str], left: range, right: range, depth: int) -> list[Indexes]:
    if not left or not right or not depth:
        return []
    before, after = old[left.start : left.stop], new[right.start : right.stop]
    if before == after:
        return list(zip(left, right, strict=True))
    old_counts, new_counts = Counter(before), Counter(after)
    even = {line for line, count in old_counts.items() if new_counts.get(line) == count}
    chosen = {line for line in even if old_counts[line] == 1} or even
    places = defaultdict(list)
    for index in reversed(right):
        if new[index] in chosen:
            places[new[index]].append(index)
    anchors = _longest_in_order([(index, places[old[index]].pop()) for index in left if old[index] in chosen])
    pairs = []
    i, j = left.start, right.start
    for next_i, next_j in [*anchors, (left.stop, right.stop)] if anchors else ():
        if i < next_i and j < next_j:
            pairs += _align(old, new, range(i, next_i), range(j, next_j), depth - 1)
        pairs.append((next_i, next_j))
        i, j = next_i + 1, next_j + 1
    return pairs[:-1]


def _longest_in_order(pairs: list[Indexes]) -> list[Indexes]:
    ends: list[int] = []  # For each length, the least second index that a chain of that length ends in.
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    chain: list[Indexes] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]
