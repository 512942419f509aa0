"""Finds the titles in a tree, and the engine of each by the files that only that engine has."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from p4enc.admin.survey.folders import Folder
from p4enc.model.file import extension_of, path_text
from p4enc.model.words import plural

_ONLY_IN = {"ue5": (b"uproject", b"uplugin", b"uasset", b"umap"), "ue3": (b"uc", b"upk", b"udk")}
_SCI_PROJECT = (b"resource.map", b"resource.cfg", b"game.ini")


class Title(NamedTuple):
    folder: Folder
    engine: str | None = None  # Its preset.
    proof: str = ""


def take_titles(root: Folder) -> list[Title]:
    """Outer ones first. Each is taken out of the tree, so that no file counts for two."""
    inner = _take_engines(root)
    if inner and inner[0].folder is root:
        return inner
    titles = [_by_extensions(folder) for folder in _top_folders(root)]
    return [title for title in titles if any(folder.files for folder in title.folder.walk())] + inner


def _take_engines(root: Folder) -> list[Title]:
    titles, waiting = [], [root]
    while waiting:
        folder = waiting.pop()
        if title := _by_layout(folder):
            titles.append(title)
        else:
            waiting += (folder.folders[key] for key in sorted(folder.folders, reverse=True))
    for folder, _, _ in titles:
        if folder is not root and folder.parent:
            folder.parent.folders = {key: it for key, it in folder.parent.folders.items() if it is not folder}
    return titles


def _top_folders(folder: Folder) -> Iterator[Folder]:
    """A depot holds titles, unless it has text of its own, as one that is a single title has."""
    if folder.parent is None or (folder.parent.parent is None and sum(map(bool, folder.files.values())) < 3):
        for key in sorted(folder.folders):
            yield from _top_folders(folder.folders[key])
        folder.folders = {}
        if not any(folder.files.values()):
            return
    yield folder


def _by_layout(folder: Folder) -> Title | None:
    children = {key.lower(): child for key, child in folder.folders.items()}
    # Projects lie beside the engine's own source, where a studio builds that.
    for holder in (folder, *(children.values() if b"engine" in children else ())):
        for name in holder.files:
            if name.lower().endswith((b".uproject", b".uplugin")):
                return Title(folder, "ue5", path_text(name))
    if b"development" in children and (count := _extensions(children[b"development"])[b"uc"]):
        return Title(folder, "ue3", plural(count, ".uc file"))
    # Scala has .sc files too.
    if any(name.lower() in _SCI_PROJECT for name in folder.files) and (count := _extensions(folder)[b"sc"]):
        return Title(folder, "sci11", plural(count, ".sc file"))
    return None


def _by_extensions(folder: Folder) -> Title:
    """For a part of a project, or one that is laid out in its own way. A stray file proves nothing."""
    counts = _extensions(folder)
    signs = [(counts[extension], engine, extension) for engine in _ONLY_IN for extension in _ONLY_IN[engine]]
    count, engine, extension = max([*signs, (counts[b"sc"] * bool(counts[b"shm"]), "sci11", b"sc")])
    if count * 20 < counts.total() or not count:
        return Title(folder)
    return Title(folder, engine, plural(count, f".{extension.decode()} file"))


def _extensions(top: Folder) -> Counter[bytes]:
    return Counter(extension_of(name).lower() for folder in top.walk() for name in folder.files)
