"""Says which line of one revision is which line of another, wherever that leaves no doubt."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

Pair = tuple[int, int]
_DEEPEST = 6  # Each level reads every line at most once.


def align(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """The indexes of equal lines, in order on both sides. It takes n log n time.

    Lines that occur once on each side come first, as in a patience diff. Between them, lines that are alike are
    paired only if each side has as many: if one of three was deleted, nothing says which.
    """
    return _align(old, new, range(len(old)), range(len(new)), _DEEPEST)


def _align(old: Sequence[str], new: Sequence[str], left: range, right: range, depth: int) -> list[Pair]:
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


def _longest_in_order(pairs: list[Pair]) -> list[Pair]:
    ends: list[int] = []  # For each length, the least second index that a chain of that length ends in.
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    chain: list[Pair] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]
