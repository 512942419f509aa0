"""Files and folders on disk, with no server."""

import glob
import os
import stat
from collections.abc import Iterable, Iterator, Sequence

from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy, escape_name
from p4enc.model.finding import Unchecked
from p4enc.model.source import PIECE_SIZE, Receiver, Whereabouts
from p4enc.policy.checklists import UNMAPPED_ROOT
from p4enc.text.sniffing import HEAD_SIZE, detect_type

_BATCH_SIZE = 1000  # Files, so that findings appear while a large folder is still being walked.
_OTHER_TOOLS_FOLDERS = (".git", ".hg", ".svn")


class FilesOnDisk:
    earlier = None
    whereabouts = Whereabouts.ON_DISK

    def __init__(self) -> None:
        self.files: list[File] = []

    def listings(self) -> Iterable[list[File]]:
        return [self.files]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        read_local_copies(files, receiver)


class LocalSource(FilesOnDisk):
    """Walks the files and folders that were named."""

    def __init__(
        self,
        locations: Sequence[str],
        file_type: bytes | None,
        depot_root: bytes | None,
        template: LocalCopy,
        tally: Tally,
    ) -> None:
        super().__init__()
        self._locations = locations
        self._type = file_type
        self._depot_root = depot_root
        self._template = template
        self._tally = tally
        self.has_unmapped_files = False

    def listings(self) -> Iterator[list[File]]:
        listing, seen = [], set()
        locations = list(self._expanded())
        for location in locations:
            for found, path in self._walk(location, self._depot_path(location)):
                if path in seen:
                    continue
                if len(locations) > 1:
                    seen.add(path)
                try:
                    listing.append(File(path, self._type_of(found), local=self._template._replace(location=found)))
                except OSError as error:
                    self._tally.unchecked.append(Unchecked(found, _reason(error)))
                if len(listing) == _BATCH_SIZE:
                    yield listing
                    listing = []
        yield listing

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        if self._type is None and any(file.type == b"utf8" for file in files):
            self._tally.note(
                "files with a UTF-8 BOM were taken to have the type utf8, which p4 add gives them from 2015.2. "
                "If yours have the type text, add: --type text"
            )
        read_local_copies(files, receiver)

    def _expanded(self) -> Iterator[str]:
        """Windows shells leave wildcards to the program, and no name there can hold one."""
        for location in self._locations:
            drive, rest = os.path.splitdrive(location)
            if os.name != "nt" or not {"*", "?"} & set(rest):
                yield location
            elif matches := sorted(glob.glob(drive + rest.replace("[", "[[]"))):
                yield from (_spelled_like(location, match) for match in matches)
            else:
                self._tally.unchecked.append(Unchecked(location, "no file has such a name"))

    def _walk(self, location: str, path: bytes) -> Iterator[tuple[str, bytes]]:
        folders = [(location, path)] if os.path.isdir(location) else []
        if not folders:
            yield location, path
        while folders:
            folder, folder_path = folders.pop()
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                self._tally.unchecked.append(Unchecked(folder, error.strerror or str(error)))
                continue
            subfolders = []
            for entry in entries:
                child = (
                    entry.name if folder == "." else _spelled_like(location, entry.path),
                    b"%s/%s" % (folder_path, _escaped(entry.name)),
                )
                if not entry.is_dir(follow_symlinks=False):
                    yield child
                elif entry.name not in _OTHER_TOOLS_FOLDERS:
                    subfolders.append(child)
            folders += reversed(subfolders)

    def _depot_path(self, location: str) -> bytes:
        absolute, here = os.path.abspath(location), os.getcwd()
        is_inside = os.path.normcase(os.path.join(absolute, "")).startswith(os.path.normcase(os.path.join(here, "")))
        root = self._depot_root if is_inside else None
        self.has_unmapped_files = self.has_unmapped_files or root is None
        names = (absolute[len(here) :] if is_inside else absolute).split(os.sep)
        if os.name == "nt":
            names = _in_case_of_disk(names, absolute)
        return b"/".join([root or UNMAPPED_ROOT, *(_escaped(name) for name in names if name)])

    def _type_of(self, location: str) -> bytes:
        mode = os.lstat(location).st_mode
        if stat.S_ISLNK(mode):
            return b"symlink"
        if not stat.S_ISREG(mode):
            raise OSError("not a regular file")
        if self._type:
            return self._type
        with open(location, "rb", buffering=0) as stream:
            return detect_type(stream.read(HEAD_SIZE))


def _spelled_like(typed: str, location: str) -> str:
    """With forward slashes, as on every platform, unless the user typed backslashes."""
    return location if os.sep in typed else location.replace(os.sep, "/")


def _in_case_of_disk(names: list[str], location: str) -> list[str]:
    """`names` end `location`. One that a junction or a substituted drive replaces stays as it was typed."""
    real = ([""] * len(names) + os.path.realpath(location).split(os.sep))[-len(names) :]
    return [on_disk if on_disk.lower() == name.lower() else name for name, on_disk in zip(names, real, strict=True)]


def _reason(error: OSError) -> str:
    if os.name == "nt" and isinstance(error, PermissionError):  # Python does not tell the two apart.
        return "another program has it open, or you may not read it. Close it there, and run this again"
    return error.strerror or str(error)


def _escaped(name: str) -> bytes:
    return escape_name(os.fsencode(name))


def read_local_copies(files: Sequence[File], receiver: Receiver) -> None:
    for file in files:
        assert file.local
        pieces = _pieces(file.local.location)
        is_last = False
        while not is_last:
            try:
                piece, is_last = next(pieces)
            except OSError as error:
                receiver.fail(file, f"cannot read {file.local.location}: {_reason(error)}")
                break
            receiver.receive(file, piece, is_last)


def _pieces(location: str) -> Iterator[tuple[bytes, bool]]:
    with open(location, "rb") as stream:
        # Asking for the known size saves allocating a whole piece for each small file.
        piece = stream.read(min(PIECE_SIZE, os.fstat(stream.fileno()).st_size + 1))
        while stream.peek(1):
            yield piece, False
            piece = stream.read(PIECE_SIZE)
    yield piece, True
