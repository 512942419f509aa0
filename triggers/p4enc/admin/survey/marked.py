"""Finds the folders whose data files all have a BOM, which suggests that the game needs one."""

from collections import Counter
from collections.abc import Iterator

from p4enc.admin.survey.folders import Folder
from p4enc.model.paths import extension_of
from p4enc.syntax.kinds import kind_named_by

_LEAST_FILES = 10  # One editor's habit can explain fewer.


def marked_folders(root: Folder) -> Iterator[tuple[Folder, bytes, int]]:
    """The topmost ones, each with an extension and the number of its files."""
    marked: dict[Folder, Counter[bytes]] = {}
    unmarked: dict[Folder | None, set[bytes]] = {}
    folders = list(root.walk())
    for folder in reversed(folders):
        data = (name for name in folder.marked if kind_named_by(b"/" + name).is_data)
        marked[folder] = Counter(map(extension_of, data))
        unmarked[folder] = {extension_of(name) for name in folder.files.keys() - folder.marked}
        for child in folder.folders.values():
            marked[folder].update(marked[child])
            unmarked[folder] |= unmarked[child]
    for folder in folders:
        for extension, count in sorted(marked[folder].items()):
            is_topmost = extension not in unmarked[folder] and (folder is root or extension in unmarked[folder.parent])
            if is_topmost and count >= _LEAST_FILES and extension.isalnum():
                yield _narrowed(folder, extension, marked), extension, count


def _narrowed(folder: Folder, extension: bytes, marked: dict[Folder, Counter[bytes]]) -> Folder:
    """The deepest folder that has them all. Nothing is known of the folders beside it."""
    count = marked[folder][extension]
    while child := next((each for each in folder.folders.values() if marked[each][extension] == count), None):
        folder = child
    return folder
