"""Covers the wanted files of a change with a few wildcards that avoid the others.

With `@=N` every argument costs the server time in proportion to the whole change, so naming each
file is quadratic, and one `//...` sends every asset. Groups of the form `prefix...suffix` are split
until they hold nothing unwanted, or the arguments run out.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from p4enc.model.limits import PRINT_WILDCARDS
from p4enc.policy.patterns import common_start

# An argument costs about 0.1 microsecond a file: this allows for 40 ms, and PRINT_WILDCARDS for 2/3 of a full print.
_FILE_VISITS = 400_000


class _Group(NamedTuple):
    prefix: str
    suffix: str
    wanted: list[str]
    unwanted: list[str]

    @property
    def argument(self) -> str:
        return self.wanted[0] if len(self.wanted) == 1 else f"{self.prefix}...{self.suffix}"


def cover(wanted: Sequence[str], unwanted: Mapping[str, int]) -> list[str]:
    """`unwanted` gives the cost of reading each such file by accident."""
    if not unwanted:
        return ["//..."]
    spare = max(PRINT_WILDCARDS, _FILE_VISITS // (len(wanted) + len(unwanted))) - 1

    def waste(*groups: _Group) -> int:
        return sum(unwanted[path] for group in groups for path in group.unwanted)

    done: list[_Group] = []
    whole = _narrowed(_Group("//", "", list(wanted), list(unwanted)))
    mixed = [(waste(whole), whole)]
    while mixed:
        mixed.sort(key=lambda item: item[0])
        cost, group = mixed.pop()
        # Between equals: extensions first, since they set assets apart, and then folders.
        ends = (True, False) if "." in group.suffix else (False, True)
        splits = [split for split in (_split(group, end) for end in ends if cost) if len(split) - 1 <= spare]
        if not splits:
            done.append(group)
            continue
        best = max(splits, key=lambda split: (cost - waste(*split)) / len(split))
        spare -= len(best) - 1
        mixed += ((waste(part), part) for part in best)
    return sorted(group.argument for group in done)


def _split(group: _Group, at_start: bool) -> list[_Group]:
    """By the first, or the last, character that the wildcard stands for."""
    start, after = len(group.prefix), len(group.suffix)

    def by_character(paths: list[str]) -> dict[str, list[str]]:
        parts = defaultdict(list)
        for path in paths:
            middle = path[start : len(path) - after]
            # A prefix cannot end in a full stop: the server would read it as part of the wildcard.
            parts[middle[: len(middle) - len(middle.lstrip(".")) + 1] if at_start else middle[-1:]].append(path)
        return parts

    unwanted = by_character(group.unwanted)
    groups: list[_Group] = []
    for key, wanted in by_character(group.wanted).items():
        if not key or (at_start and key.endswith(".")):
            groups += (_Group("", "", [path], []) for path in wanted)
        else:
            ends = (group.prefix + key, group.suffix) if at_start else (group.prefix, key + group.suffix)
            groups.append(_narrowed(_Group(*ends, wanted, unwanted.get(key, []))))
    return groups


def _narrowed(group: _Group) -> _Group:
    """With all that its wanted files have in common, which shuts out others at no cost."""
    prefix, suffix, wanted, unwanted = group
    if len(wanted) == 1 or not unwanted:
        return _Group(prefix, suffix, wanted, [])
    shortest = min(map(len, wanted))
    suffix = common_start([path[::-1] for path in wanted])[: shortest - len(prefix)][::-1]
    prefix = max(prefix, common_start(wanted)[: shortest - len(suffix)].rstrip("."), key=len)
    least = len(prefix) + len(suffix)
    left = [path for path in unwanted if path.endswith(suffix) and path.startswith(prefix) and len(path) >= least]
    return _Group(prefix, suffix, wanted, left)
