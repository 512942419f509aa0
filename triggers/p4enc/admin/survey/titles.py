"""Finds the titles in a tree, and what each is built with: its engine, and how its C++ compilers decode the sources."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from p4enc.admin.survey.folders import Folder
from p4enc.model.english import plural
from p4enc.model.file import extension_of, path_text
from p4enc.syntax.kinds import CPP, kind_named_by
from p4enc.text.encodings import codec_named

_ONLY_IN = {"ue5": (b"uproject", b"uplugin", b"uasset", b"umap"), "ue3": (b"uc", b"upk", b"udk")}
_SCI_PROJECT = (b"resource.map", b"resource.cfg", b"game.ini")
_PROJECT = (b".vcxproj", b".vcproj")
# Folders whose build files are for the sources beside them, whatever probes they hold themselves.
_BUILD_FOLDER = re.compile(rb"(?i)cmake|builds?|projects?|scripts|msvc|props")
STRAY_SHARE = 0.05  # Of the files. Fewer prove nothing about the rest.
_LEAST_OWN_TEXTS = 3  # At the top of a depot. One that holds titles may still have a note or two there.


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
    if folder.parent is None or (
        folder.parent.parent is None and sum(map(bool, folder.files.values())) < _LEAST_OWN_TEXTS
    ):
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
    count, engine, extension = max([*signs, (counts[b"sc"] if counts[b"shm"] else 0, "sci11", b"sc")])
    if count < STRAY_SHARE * counts.total() or not count:
        return Title(folder)
    return Title(folder, engine, plural(count, f".{extension.decode()} file"))


def _extensions(top: Folder) -> Counter[bytes]:
    return Counter(extension_of(name).lower() for folder in top.walk() for name in folder.files)


class Build(NamedTuple):
    folder: Folder  # That holds the sources which it builds.
    name: bytes
    flags: tuple[str, ...]

    @property
    def source_codec(self) -> str | None:
        """None if it says only what literals are converted to."""
        names = [_charset_in(flag) for flag in self.flags if "execution-charset" not in flag]
        return codec_named(names[0]) if names else None

    @property
    def converts_literals(self) -> bool:
        """Whether narrow ones end up in another encoding than the source's."""
        names = [_charset_in(flag) for flag in self.flags if "source-charset" not in flag]
        return not names or codec_named(names[-1]) != self.source_codec


def _charset_in(flag: str) -> str:
    name = flag.partition("-charset:")[2] or "utf-8"
    return "utf-8" if name == ".65001" else name.replace(".", "cp")


def builds_of(title: Folder) -> list[Build]:
    """The topmost ones that name an encoding. One that builds most of the title's C++ speaks for all of it."""
    folders = list(title.walk())
    if not any(folder.flags for folder in folders):
        return []
    sources, projects, flagged = Counter[Folder | None](), Counter[Folder | None](), Counter[Folder | None]()
    for folder in reversed(folders):
        sources[folder] += sum(kind_named_by(b"/" + name).language == CPP for name in folder.files)
        projects[folder] += sum(name.lower().endswith(_PROJECT) for name in folder.files)
        flagged[folder] += sum(name.lower().endswith(_PROJECT) for name in folder.flags)
        for counts in (sources, projects, flagged):
            counts[folder.parent] += counts[folder]
    found: list[tuple[int, Build]] = []  # With the number of sources that lie with the file.
    for folder, name in [(each, name) for each in folders for name in sorted(each.flags)]:
        # What is kept in a folder named cmake is included from outside it.
        scope = next((each for each in folder.with_parents() if each.names[0].lower() == b"cmake"), folder)
        scope = scope if title in scope.with_parents() else folder
        while scope is not title and scope.parent and (not sources[scope] or _BUILD_FOLDER.fullmatch(scope.names[0])):
            scope = scope.parent
        weight = sources[scope]
        # One tool's own project says nothing of the others.
        if name.lower().endswith(_PROJECT) and 2 * flagged[title] > projects[title]:
            scope = title
        elif name.lower().endswith(_PROJECT) and 2 * flagged[scope] <= projects[scope]:
            continue
        scope = title if 2 * sources[scope] > sources[title] else scope
        found += [(weight, Build(scope, name, folder.flags[name]))] if weight else []
    found.sort(key=lambda each: (each[1].source_codec is None, -each[0]))
    builds = {build.folder: build for _, build in reversed(found)}
    return [build for scope, build in builds.items() if builds.keys().isdisjoint(scope.with_parents()[:-1])]
