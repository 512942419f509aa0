"""The surveyed path as a tree of folders, with what each file says of its encoding."""

from collections.abc import Iterator

from p4enc.policy.evidence import Clue


class Folder:
    def __init__(self, name: bytes = b"", parent: "Folder | None" = None) -> None:
        self.names = [name]  # Several, where it stands for branches that are alike.
        self.stands_for_all = False  # Of its parent's folders.
        self.parent = parent
        self.folders: dict[bytes, Folder] = {}
        self.files: dict[bytes, Clue | None] = {}
        self.marked: set[bytes] = set()  # The names of those with a UTF-8 BOM.
        self.utf8_builds: set[bytes] = set()  # The names of the build files that pass /utf-8.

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

    def lineage(self) -> list["Folder"]:
        """From its depot down to itself."""
        folders, folder = [], self
        while folder.parent:
            folders.append(folder)
            folder = folder.parent
        return folders[::-1]

    def paths(self) -> list[bytes]:
        """With no slash at the end, so the root of all depots is one slash."""
        paths = [b"/"]
        for folder in self.lineage():
            paths = [
                path + b"/" + name for path in paths for name in ([b"*"] if folder.stands_for_all else folder.names)
            ]
        return paths
