"""Reads from a title's build files whether MSVC is told that its sources are UTF-8."""

import re

from p4enc.admin.survey.folders import Folder
from p4enc.model.paths import path_text

_PROJECT, _INCLUDED, _CMAKE = b".vcxproj", (b".props", b".cmake"), b"cmakelists.txt"
_FLAG = rb"""(?m)^[^#\n]*?[\s"'>(:;][/-](?:source-charset:)?utf-8(?![\w/-])"""


def is_build_file(name: bytes) -> bool:
    return name.lower().endswith((_PROJECT, *_INCLUDED, _CMAKE))


def has_utf8_flag(content: bytes) -> bool:
    return re.search(_FLAG, content) is not None


def utf8_build_of(title: Folder) -> str | None:
    """A file that sets the flag, if that seems to hold for the whole title. One tool's own project does not."""
    flagged = [(folder, name) for folder in title.walk() for name in sorted(folder.utf8_builds)]
    projects = [name for _, name in flagged if name.lower().endswith(_PROJECT)]
    total = sum(name.lower().endswith(_PROJECT) for folder in title.walk() for name in folder.files)
    if 2 * len(projects) > total:
        return path_text(projects[0])
    # Where there are projects, CMake is not what builds them.
    shared = (b".props",) if total else _INCLUDED
    names = (
        name
        for folder, name in flagged
        if name.lower().endswith(shared) or (not total and folder is title and name.lower() == _CMAKE)
    )
    return next(map(path_text, names), None)
