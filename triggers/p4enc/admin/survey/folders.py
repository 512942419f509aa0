"""The surveyed path as a tree of folders, in which one folder stands for all its streams or branches."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from p4enc.policy.clues import MAINLINE, Clue
from p4enc.policy.patterns import Pattern, common_start

ANY_NAME, ANY_DEPTH = b"*", b"..."
_DEEPEST = 3  # Levels below the surveyed folder at which branches are sought.
_MOST_KINDS = 50  # Of folders that one folder is compared with.
_LEAST_FILES = 3  # That two branches share. Any two folders may have a README and a Makefile.
_SHARE_OF_SMALLER, _SHARE_OF_LARGER = 0.6, 0.2  # An old branch lacks much of the main one, but has little of its own.
_MOST_RECODED = 0.1  # The share of two branches' files whose encodings may differ, by accident.
_LEAST_STEM = 3  # Letters that names share, for a wildcard to be made of them.

_Layout = dict[int, Clue | None]  # By the hash of a file's path within the folder.


class Folder:
    def __init__(self, name: bytes = b"", parent: "Folder | None" = None) -> None:
        self.names = [name]  # Several, where it stands for branches.
        self.wildcard: bytes | None = None  # For those names, and for the branches that are yet to come.
        self.mainline: bytes | None = None  # Of the stream that it is, or of the first that it holds.
        self.parent = parent
        self.folders: dict[bytes, Folder] = {}
        self.files: dict[bytes, Clue | None] = {}
        self.marks: dict[bytes, str] = {}  # For each file with a BOM: "utf-8" or "utf-16".
        self.flags: dict[bytes, tuple[str, ...]] = {}  # For each build file: what it tells MSVC about encodings.

    def child(self, key: bytes, name: bytes) -> "Folder":
        if key not in self.folders:
            self.folders[key] = Folder(name, self)
        return self.folders[key]

    def walk(self) -> Iterator["Folder"]:
        """Itself and all beneath it, each before its own folders."""
        waiting = [self]
        while waiting:
            folder = waiting.pop()
            yield folder
            waiting += (folder.folders[key] for key in sorted(folder.folders, reverse=True))

    def with_parents(self) -> list["Folder"]:
        """From its depot down to itself."""
        folders, folder = [], self
        while folder.parent:
            folders.append(folder)
            folder = folder.parent
        return folders[::-1]

    @property
    def path(self) -> bytes:
        """Of one branch, with no slash at the end. So the root of all depots is one slash."""
        names = (min(folder.names, key=lambda name: not MAINLINE.search(name)) for folder in self.with_parents())
        return b"/".join([b"/", *names])

    def wide_paths(self) -> list[bytes]:
        """Of every branch."""
        paths = [b"/"]
        for folder in self.with_parents():
            names = [folder.wildcard] if folder.wildcard else folder.names
            paths = [path + b"/" + name for path in paths for name in names]
        return paths

    def patterns(self, endings: Sequence[bytes] = (b"...",)) -> list[bytes]:
        """For the files beneath it. Other folders that its wildcards match are taken out again."""
        signed = [(b"", self), *((b"-", stranger) for stranger in self._strangers())]
        return [
            sign + re.sub(rb"(?:/\.\.\.)+", b"/...", path + b"/" + ending)
            for sign, folder in signed
            for path in folder.wide_paths()
            for ending in endings
        ]

    def _strangers(self) -> Iterator["Folder"]:
        chain = self.with_parents()
        if not (top := next((folder.parent for folder in chain if folder.wildcard), None)):
            return
        own, found = [Pattern(path + b"/") for path in self.wide_paths()], set(chain)
        for folder in top.all_by_name.get(b"" if self.wildcard else self.names[0].lower(), ()):
            is_apart = folder not in found and found.difference(chain[:-1]).isdisjoint(folder.with_parents())
            if is_apart and any(pattern.matches(folder.path + b"/") for pattern in own):
                found.add(folder)
                yield folder

    @cached_property
    def all_by_name(self) -> dict[bytes, list["Folder"]]:
        """The folders beneath it. Those in which a branch may lie are also under the empty name."""
        index: dict[bytes, list[Folder]] = {b"": []}
        for folder in self.walk():
            index.setdefault(folder.names[0].lower(), []).append(folder)
            if folder is self or any(child.wildcard for child in folder.folders.values()):
                index[b""] += folder.folders.values()
        return index


def fold_branches(root: Folder) -> None:
    _fold(root, _DEEPEST, any(folder.wildcard for folder in root.with_parents()))
    for folder in root.walk():
        if any(child.wildcard for child in folder.folders.values()):
            _ = folder.all_by_name  # Before any title is taken out of the tree.


def _fold(folder: Folder, levels: int, is_in_branch: bool) -> None:
    has_streams = any(child.mainline for child in folder.folders.values())
    if len(folder.folders) > 1:
        _merge_twins(folder)
    if folder.parent and folder.folders:  # A wildcard for depots would have no parent to be limited by.
        _widen(folder, has_streams, is_in_branch)
    for child in folder.folders.values() if levels > 1 or has_streams else ():
        _fold(child, levels - 1, is_in_branch or bool(child.mainline or child.wildcard == ANY_DEPTH))


def _merge_twins(parent: Folder) -> None:
    kinds: list[tuple[Folder, _Layout]] = []
    layouts = {key: _layout(child) for key, child in sorted(parent.folders.items())}
    for key in sorted(layouts, key=lambda key: -len(layouts[key])):
        folder, layout = parent.folders[key], layouts[key]
        for twin, its_layout in kinds[:_MOST_KINDS]:
            if _are_alike(its_layout, layout, are_kin=bool(folder.mainline) and folder.mainline == twin.mainline):
                twin.names = sorted(twin.names + folder.names)
                _merge(parent.folders.pop(key), twin)
                break
        else:
            kinds.append((folder, layout))


def _widen(parent: Folder, has_streams: bool, is_in_branch: bool) -> None:
    """The main folder stands for any new one beside it. The others stand for those that are named like them."""
    children = list(parent.folders.values())
    # Java has src/main.
    may_be_branches = has_streams or not (is_in_branch or parent.names[0].lower() == b"src")
    main = next((child for child in children if may_be_branches and any(map(MAINLINE.fullmatch, child.names))), None)
    if main and not has_streams:
        _merge_deeper_twins(parent, main)
    elif has_streams and not main:
        main = max(children, key=lambda child: (bool(child.mainline), sum(len(each.files) for each in child.walk())))
    elif len(children) == 1 and len(children[0].names) > 1:
        children[0].wildcard = ANY_NAME
        return
    for child in parent.folders.values():
        if child is main:
            child.wildcard = ANY_NAME if has_streams else ANY_DEPTH
        elif may_be_branches and (stem := stem_of(child.names)):
            others = (name for other in children if other is not child for name in other.names)
            child.wildcard = None if any(map(Pattern(stem).matches, others)) else stem


def stem_of(names: Sequence[bytes]) -> bytes | None:
    """Game_* for Game_main, and Game* for Game and Game-1.0."""
    for stem in (MAINLINE.sub(ANY_NAME, name, count=1) for name in names if MAINLINE.search(name)):
        if len(stem) > _LEAST_STEM and all(map(Pattern(stem).matches, names)):
            return stem
    shared = common_start(names).rstrip(b"0123456789.")
    return shared + ANY_NAME if len(names) > 1 and len(shared) >= _LEAST_STEM and shared.isascii() else None


def _merge_deeper_twins(parent: Folder, main: Folder) -> None:
    """Such as releases/1.0, beside main."""
    layout = _layout(main)
    for key, holder in list(parent.folders.items()):
        for name, folder in list(holder.folders.items()) if holder is not main else ():
            if _are_alike(layout, _layout(folder), are_kin=False):
                _merge(holder.folders.pop(name), main)
        if not (holder is main or holder.folders or any(holder.files.values())) and len(holder.files) < _LEAST_FILES:
            del parent.folders[key]


def _layout(top: Folder) -> _Layout:
    layout: _Layout = {}
    waiting = [(0, top)]
    while waiting:
        place, folder = waiting.pop()
        layout.update((hash((place, name)), clue) for name, clue in folder.files.items())
        waiting += ((hash((place, key)), child) for key, child in folder.folders.items())
    return layout


def _are_alike(larger: _Layout, smaller: _Layout, are_kin: bool) -> bool:
    """Translations have the same names too, but not the same encodings. Nor has a stream that was converted."""
    shared = smaller.keys() & larger.keys()
    if not are_kin and len(shared) < max(
        _LEAST_FILES, _SHARE_OF_SMALLER * len(smaller), _SHARE_OF_LARGER * len(larger)
    ):
        return False
    pairs = [(one, other) for key in shared if (one := larger[key]) and (other := smaller[key])]
    differing = sum(not one.fits(other.likeliest) and bool(other.fitting) for one, other in pairs)
    return differing <= _MOST_RECODED * len(pairs)


def _merge(source: Folder, target: Folder) -> None:
    waiting = [(source, target)]
    while waiting:
        source, target = waiting.pop()
        target.files.update((name, clue) for name, clue in source.files.items() if target.files.get(name) is None)
        target.marks |= source.marks
        target.flags |= source.flags
        target.mainline = target.mainline or source.mainline
        waiting += ((child, target.child(key, child.names[0])) for key, child in source.folders.items())
