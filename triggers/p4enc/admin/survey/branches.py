"""Folds streams and branches that are alike into one folder, so that one entry serves them all."""

from p4enc.admin.survey.folders import Folder
from p4enc.policy.evidence import Clue

_DEEPEST = 3  # Levels below the surveyed folder.
_MOST_KINDS = 50  # Of folders that one folder is compared with.
_LEAST_FILES = 3

_Layout = dict[int, Clue | None]  # By the hash of a file's path within the folder.


def fold_branches(folder: Folder, levels: int = _DEEPEST) -> None:
    if len(folder.folders) > 1:
        kinds: list[tuple[Folder, _Layout]] = []
        layouts = {key: _layout(child) for key, child in sorted(folder.folders.items())}
        for key in sorted(layouts, key=lambda key: -len(layouts[key])):
            twin = next((kind for kind, layout in kinds[:_MOST_KINDS] if _are_alike(layout, layouts[key])), None)
            if twin:
                twin.names = sorted(twin.names + folder.folders[key].names)
                _merge(folder.folders.pop(key), twin)
            else:
                kinds.append((folder.folders[key], layouts[key]))
        # Then a new stream is covered too. `*` would not do for depots, which have no parent to be limited by.
        kinds[0][0].stands_for_all = len(kinds) == 1 and folder.parent is not None
    for child in folder.folders.values() if levels > 1 else ():
        fold_branches(child, levels - 1)


def _layout(top: Folder) -> _Layout:
    layout: _Layout = {}
    waiting = [(0, top)]
    while waiting:
        place, folder = waiting.pop()
        layout.update((hash((place, name)), clue) for name, clue in folder.files.items())
        waiting += ((hash((place, key)), child) for key, child in folder.folders.items())
    return layout


def _are_alike(larger: _Layout, smaller: _Layout) -> bool:
    """Translations have the same names too, but not the same encodings."""
    shared = smaller.keys() & larger.keys()
    if len(shared) < max(_LEAST_FILES, 0.6 * len(smaller), 0.2 * len(larger)):
        return False
    pairs = [(one, other) for key in shared if (one := larger[key]) and (other := smaller[key])]
    return sum(not one.fits(other.likeliest) and bool(other.fitting) for one, other in pairs) <= 0.1 * len(pairs)


def _merge(source: Folder, target: Folder) -> None:
    waiting = [(source, target)]
    while waiting:
        source, target = waiting.pop()
        target.files.update((name, clue) for name, clue in source.files.items() if target.files.get(name) is None)
        target.marked |= source.marked
        target.utf8_builds |= source.utf8_builds
        waiting += ((child, target.child(key, child.names[0])) for key, child in source.folders.items())
