"""Divides a title into the few folders and kinds of file whose encodings account for most of its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from p4enc.admin.survey.folders import Folder
from p4enc.model.file import extension_of
from p4enc.policy.clues import LEAST_FILES, Clue
from p4enc.syntax.kinds import kind_named_by

_LEAST_MARKED = 10  # Files with a BOM. One editor's habit can explain fewer.
_LEAST_SHARE = 0.75  # Of a zone's files. With fewer, its encoding would refuse too much.
_MIXED_SHARE = 0.1  # Of an extension's files. Fewer in UTF-8 are accidents.
_MOST_ZONES = 8  # In a title. An admin must read the whole policy.
_MOST_ENCODINGS = 6  # That are tried. Each is weighed in every folder.
_UNCLEAR_WEIGHT = 0.25  # Of a file that fits several code pages, against one that fits only this.
_ENTRY_PRICE = LEAST_FILES - 0.5  # In files that do not fit: so that many earn an entry, and no tie arises.
_PRICE_STEP = 1.5  # By which it grows while there are too many zones.
_TELLING_LETTERS = 12  # So many different ones show a reader whether a sample is right.

_Clues = list[tuple[bytes, Clue]]  # With each file's name.


class Zone(NamedTuple):
    folder: Folder
    extensions: Sequence[bytes]  # Empty for all its files.
    codec: str
    clues: _Clues

    @property
    def agreeing(self) -> int:
        return sum(clue.fits(self.codec) for _, clue in self.clues)

    @property
    def others(self) -> Counter[str]:
        return Counter(clue.likeliest for _, clue in self.clues if not clue.fits(self.codec))

    @property
    def has_enough(self) -> bool:
        """Files that are each a little unclear add up, unless they all have the same line."""
        clues = [clue for _, clue in self.clues if clue.likeliest == self.codec]
        if self.codec == "utf-8" and len(clues) > self.others.total():
            return True  # Text in a code page is hardly ever valid UTF-8.
        unclear = [clue for clue in clues if clue.fitting and not clue.is_clear]
        different = {frozenset(re.sub("[\0-\x7f]", "", clue.sample)) for clue in unclear}
        return len(clues) - len(unclear) + _UNCLEAR_WEIGHT * len(different) >= LEAST_FILES

    @property
    def is_sure(self) -> bool:
        rivals = self.others.total()
        without_bom = sum(bool(clue.fitting) for _, clue in self.clues)
        return self.has_enough and without_bom - rivals >= _LEAST_SHARE * without_bom

    def mixed_extensions(self) -> list[bytes]:
        """Those of which enough files are UTF-8 with no BOM for that to be no accident."""
        totals = Counter(extension_of(name) for name, clue in self.clues if clue.fitting)
        in_utf8 = Counter(extension_of(name) for name, clue in self.clues if clue.fitting == {"utf-8"})
        return sorted(each for each in in_utf8 if each.isalnum() and in_utf8[each] >= _MIXED_SHARE * totals[each])

    @property
    def sample(self) -> tuple[bytes, str]:
        """A file's name and a line of it."""
        name, clue = max(
            self.clues,
            key=lambda item: (item[1].likeliest == self.codec, item[1].is_clear, _variety(item[1].sample)),
        )
        return name, clue.sample


def _variety(text: str) -> int:
    return min(_TELLING_LETTERS, sum(character > "\x7f" and character.isalpha() for character in set(text)))


def zones_of(title: Folder, counts: Callable[[bytes], bool]) -> list[Zone]:
    """The whole title first; each later zone is an exception to those before. `counts` picks files by name."""
    clues = {
        folder: [(name, clue) for name, clue in sorted(folder.files.items()) if clue and counts(name)]
        for folder in title.walk()
    }
    votes = Counter(clue.likeliest for its_clues in clues.values() for _, clue in its_clues if clue.fitting)
    if not any(clues.values()):
        return []
    codecs = [codec for codec, _ in votes.most_common(_MOST_ENCODINGS)] or ["utf-8"]
    price = _ENTRY_PRICE
    while len(zones := list(_zones(clues, codecs, price))) > _MOST_ZONES:
        price *= _PRICE_STEP
    return zones


def _zones(clues: dict[Folder, _Clues], codecs: Sequence[str], price: float) -> Iterator[Zone]:
    """The labels with the least cost, where a file that does not fit costs 1, and an entry costs `price`."""
    costs: dict[Folder, dict[str, float]] = {}
    for folder in reversed(clues):
        below = [(costs[child], min(costs[child].values()) + price) for child in folder.folders.values()]
        costs[folder] = {
            codec: sum(not clue.fits(codec) for _, clue in clues[folder])
            + sum(min(cost[codec], own) for cost, own in below)
            for codec in codecs
        }
    zone_of: dict[Folder | None, Zone] = {}
    zones = []
    for folder, cost in ((folder, costs[folder]) for folder in clues):
        zone, best = zone_of.get(folder.parent), min(cost, key=cost.__getitem__)
        if zone is None or cost[best] + price < cost[zone.codec]:
            zones.append(zone := Zone(folder, (), best, []))
        zone_of[folder] = zone
        zone.clues.extend(clues[folder])
    for zone in zones:
        yield from _with_kinds_apart(zone, price)


def _with_kinds_apart(zone: Zone, price: float) -> Iterator[Zone]:
    """Such as the Markdown and CMake files, in UTF-8, among Shift-JIS sources."""
    by_extension: dict[bytes, _Clues] = defaultdict(list)
    for name, clue in zone.clues:
        by_extension[extension_of(name)].append((name, clue))
    apart: dict[str, list[bytes]] = defaultdict(list)
    for extension, clues in sorted(by_extension.items()):
        kind = zone._replace(clues=clues)
        for codec, count in kind.others.most_common(1):
            if extension.isalnum() and count > sum(bool(clue.fitting) for _, clue in clues) - count:
                apart[codec].append(extension)
    kinds = [
        Zone(zone.folder, extensions, codec, [item for extension in extensions for item in by_extension[extension]])
        for codec, extensions in apart.items()
    ]
    kinds = [kind for kind in kinds if kind.agreeing - kind._replace(codec=zone.codec).agreeing > price]
    taken = {extension for kind in kinds for extension in kind.extensions}
    rest = [item for item in zone.clues if extension_of(item[0]) not in taken]
    yield zone._replace(clues=rest or zone.clues)
    yield from kinds


class BomFolder(NamedTuple):
    """A folder in which every data file of one extension has a BOM, which suggests that the game needs one."""

    folder: Folder
    extension: bytes
    files: int
    is_utf16: bool


def bom_folders(root: Folder) -> Iterator[BomFolder]:
    marked: dict[Folder, Counter[bytes]] = {}
    unmarked: dict[Folder | None, set[bytes]] = {}
    folders = list(root.walk())
    for folder in reversed(folders):
        marked[folder] = Counter(extension_of(name) for name in folder.marks if kind_named_by(b"/" + name).is_data)
        unmarked[folder] = {extension_of(name) for name in folder.files.keys() - folder.marks.keys()}
        for child in folder.folders.values():
            marked[folder].update(marked[child])
            unmarked[folder] |= unmarked[child]
    for folder in folders:
        for extension, count in sorted(marked[folder].items()):
            is_topmost = extension not in unmarked[folder] and (folder is root or extension in unmarked[folder.parent])
            if is_topmost and count >= _LEAST_MARKED and extension.isalnum():
                # Nothing is known of the folders beside the deepest one that has them all.
                top = [each for each in folder.walk() if marked[each][extension] == count][-1]
                marks = {
                    mark for it in top.walk() for name, mark in it.marks.items() if extension_of(name) == extension
                }
                yield BomFolder(top, extension, count, marks == {"utf-16"})
