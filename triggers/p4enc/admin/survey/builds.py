"""Reads from a title's build files how its C++ compilers decode the sources."""

import re
from collections import Counter
from typing import NamedTuple

from p4enc.admin.survey.folders import Folder
from p4enc.policy.evidence import Literals
from p4enc.syntax.kinds import CPP, kind_named_by
from p4enc.text.bulk import lines_beyond_ascii
from p4enc.text.encodings import codec_named

_PROJECT = (b".vcxproj", b".vcproj")
# Folders whose build files are for the sources beside them, whatever probes they hold themselves.
_BUILD_FOLDER = re.compile(rb"(?i)cmake|builds?|projects?|scripts|msvc|props")
_LITERAL = re.compile(rb'(\b[LuU]|\bu8|\b_T\(|\bTEXT\()?"([^"]*)"')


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


def literals_in(content: bytes) -> Literals:
    """Of C++. A line at a time is enough, since several files must agree."""
    lines = (line.partition(b"//")[0].strip() for line in lines_beyond_ascii(content).splitlines() if b'"' in line)
    found = (each for line in lines if not line.startswith((b"*", b"/*")) for each in _LITERAL.finditer(line))
    return max(
        (Literals.WIDE if each[1] else Literals.NARROW for each in found if not each[2].isascii()),
        default=Literals.ASCII,
    )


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
        scope = next((each for each in folder.lineage() if each.names[0].lower() == b"cmake"), folder)
        scope = scope if title in scope.lineage() else folder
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
    return [build for scope, build in builds.items() if builds.keys().isdisjoint(scope.lineage()[:-1])]
