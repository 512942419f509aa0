"""Lists a depot path, and reads its `text` files. It only reads."""

import re
from collections import Counter

from p4enc.admin.survey.folders import ANY_DEPTH, ANY_NAME, Folder, stem_of
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.model.file_type import parse_type
from p4enc.model.finding import Unchecked
from p4enc.perforce.server import Server
from p4enc.policy.clues import BUILD_FILE, MAINLINE, THIRD_PARTY, Clue, Literals, clue_in, flags_in
from p4enc.policy.loading import preset_entries
from p4enc.report.console import progress_of
from p4enc.sources.depot import DepotSource
from p4enc.syntax.kinds import CPP, kind_named_by
from p4enc.text.bulk import lines_beyond_ascii
from p4enc.text.encodings import UTF8_BOM

_BRANCH_NAME = re.compile(
    rb"(?i)(?:.*[-_.])?(?:rel(?:eases?)?|dev(?:elop)?|branch(?:es)?|stable|tags|v?\d)(?:[-_.\d].*)?"
)
_HAS_BOM = Clue("utf-8", frozenset(), False, "")
_LITERAL = re.compile(rb'(\b[LuU]|\bu8|\b_T\(|\bTEXT\()?"([^"]*)"')


class Census:
    def __init__(self, server: Server, path: bytes) -> None:
        self._server = server
        self._depot = depot = DepotSource(server, path, with_digests=True)
        self._folded = folded = server.folded
        self.tally = Tally(lambda _: None)
        self._folders: dict[bytes, Folder | bytes] = {}  # By path. A third-party one has its topmost such name.
        self._originals: dict[int, Folder] = {}
        self._failed: set[tuple[Folder, bytes]] = set()
        self._is_at_start = True
        self._any_encoding = {kind for entry in preset_entries("default") for kind in entry.kinds}
        self.path = depot.pattern.text
        self.root = Folder()
        for name in depot.pattern.prefix.split(b"/")[2:-1]:
            self.root = self.root.child(folded(name), name)
        self._depth = len(self.root.with_parents()) + 2
        self.third_party: dict[bytes, int] = Counter()  # Files, by the name of their folder.
        self.top_third_party: set[bytes] = set()  # The names of those directly in the root.
        self.types = Counter[str]()
        self.is_one_branch = False  # Its wildcard would take in what was not surveyed.

    def take(self) -> None:
        with progress_of(self.tally, lambda: self._depot.count(self.path)):
            for listing in self._depot.listings():
                texts = [file for file in listing if self._enter(file)]
                originals = {file: self._original_of(file) for file in texts}
                self._depot.read([file for file in texts if originals[file] is self._place_of(file)[0]], self)
                self._copy(originals)
        mainlines = self._mainlines()
        self._mark_streams(mainlines)
        for folder in self.root.with_parents()[1:]:
            self._widen(folder, mainlines)

    def _place_of(self, file: File) -> tuple[Folder, bytes]:
        path, _, name = file.path.rpartition(b"/")
        folder = self._folders[path]
        assert isinstance(folder, Folder)
        return folder, name

    def _original_of(self, file: File) -> Folder:
        """The first folder that has a file of this name and content. Most of a branch's files are copies."""
        folder, name = self._place_of(file)
        digest = self._depot.digests.get(file.path)
        return self._originals.setdefault(hash((digest, name, file.type)), folder) if digest else folder

    def _copy(self, originals: dict[File, Folder]) -> None:
        unread = []
        for file, original in originals.items():
            folder, name = self._place_of(file)
            if original is not folder and (original, name) in self._failed:
                unread.append(file)
            elif original is not folder:
                folder.files[name] = original.files[name]
                if name in original.marks:
                    folder.marks[name] = original.marks[name]
                if name in original.flags:
                    folder.flags[name] = original.flags[name]
                self.tally.checked += 1
        self._depot.read(unread, self)

    def crlf_workspaces(self) -> int:
        """How many are on Windows, if all of those get CRLF."""
        clients = self._server.attempt("clients")[0]
        ends = [client["LineEnd"] for client in clients if re.match(rb"[A-Za-z]:|\\\\|null$", client["Root"])]
        return len(ends) if set(ends) <= {b"local", b"win"} else 0

    def _mainlines(self) -> dict[bytes, bytes]:
        """Of each stream, by its path."""
        records = self._server.run("streams", "-T", "Stream,Parent")
        parents = {self._folded(record["Stream"]): self._folded(record["Parent"]) for record in records}

        def mainline(stream: bytes) -> bytes:
            for _ in parents:
                if parents[stream] not in parents:
                    break
                stream = parents[stream]
            return stream

        return {stream: mainline(stream) for stream in parents}

    def _mark_streams(self, mainlines: dict[bytes, bytes]) -> None:
        top = self.root.with_parents()[0].parent if self.root.parent else self.root
        for stream, mainline in mainlines.items():
            folder = top
            for level, key in enumerate(stream.split(b"/")[2:]):
                folder = folder and folder.folders.get(key)
                if folder and level:
                    folder.mainline = folder.mainline or mainline

    def _widen(self, folder: Folder, mainlines: dict[bytes, bytes]) -> None:
        """A branch that was surveyed alone speaks for those beside it, unless they seem to be something else."""
        if not folder.parent or not (folder.mainline or MAINLINE.search(folder.names[0])):
            return
        parent, name = folder.parent.path + b"/", folder.names[0]
        if folder.mainline:
            kin, others = set[bytes](), set[bytes]()
            for stream, mainline in mainlines.items():
                if stream.startswith(self._folded(parent)):
                    (kin if mainline == folder.mainline else others).add(stream[len(parent) :].partition(b"/")[0])
            folder.names = [name, *sorted(kin - others - {self._folded(name)})]
        elif any(each.mainline or each.wildcard for each in folder.with_parents()) or parent.lower().endswith(b"/src/"):
            return
        else:
            beside = {record["dir"][len(parent) :] for record in self._server.run("dirs", parent + b"*")}
            others = {each for each in beside if self._folded(each) != self._folded(name)}
            others = {each for each in others if not _BRANCH_NAME.fullmatch(each)}
        if others or not (folder.mainline or MAINLINE.fullmatch(name)):
            folder.wildcard = stem_of(folder.names)
        else:
            folder.wildcard = ANY_NAME if folder.mainline else ANY_DEPTH
        self.is_one_branch |= not folder.wildcard

    def _enter(self, file: File) -> bool:
        """Whether it has to be read."""
        path, _, name = file.path.rpartition(b"/")
        reason = "deleted"
        if file.action not in WITHOUT_CONTENT:
            folder = self._folders.get(path) or self._folders.setdefault(path, self._folder_at(path))
            if isinstance(folder, bytes):
                self.third_party[folder] += 1
                reason = "third-party"
            else:
                folder.files[name] = None
                try:
                    reason = parse_type(file.type).base
                except CouldNotCheck:
                    reason = "unknown type"
                self.types[reason] += 1
                if reason == "utf16":
                    folder.marks[name] = "utf-16"
                elif reason == "utf8":
                    folder.marks[name], folder.files[name] = "utf-8", _HAS_BOM
                    reason = "text" if BUILD_FILE.fullmatch(name) else reason
                elif reason == "text" and kind_named_by(file.path).name in self._any_encoding:
                    reason = "in any encoding"
        if reason != "text":
            self.tally.skipped[reason] += 1
        return reason == "text"

    def _folder_at(self, path: bytes) -> Folder | bytes:
        names = path.split(b"/")[self._depth :]
        # A depot's own name says nothing.
        for index, name in enumerate(names):
            if THIRD_PARTY.fullmatch(name) and self._depth + index > 2:
                if index == 0:
                    self.top_third_party.add(name)
                return name
        folder = self.root
        for name in names:
            folder = folder.child(self._folded(name), name)
        return folder

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        folder, name = self._place_of(file)
        if BUILD_FILE.fullmatch(name) and (flags := flags_in(piece)):
            folder.flags[name] = flags
        if self._is_at_start and piece.startswith(UTF8_BOM):
            folder.marks[name] = "utf-8"
        if not piece.isascii() and folder.files[name] is None:
            # The first piece that has any such text speaks for the file. It may be cut inside a character.
            whole_lines = piece[
                0 if self._is_at_start else piece.find(b"\n") + 1 : None if is_last else piece.rfind(b"\n") + 1
            ]
            clue = clue_in(file, whole_lines)
            if clue and clue.fitting and kind_named_by(file.path).language == CPP:
                clue = clue._replace(literals=_literals_in(whole_lines))
            folder.files[name] = clue
        self._is_at_start = is_last
        self.tally.checked += is_last

    def fail(self, file: File, reason: str) -> None:
        self._is_at_start = True
        self._failed.add(self._place_of(file))
        self.tally.unchecked.append(Unchecked(file.name, reason))


def _literals_in(content: bytes) -> Literals:
    """Of C++. A line at a time is enough, since several files must agree."""
    lines = (line.partition(b"//")[0].strip() for line in lines_beyond_ascii(content).splitlines() if b'"' in line)
    found = (each for line in lines if not line.startswith((b"*", b"/*")) for each in _LITERAL.finditer(line))
    return max(
        (Literals.WIDE if each[1] else Literals.NARROW for each in found if not each[2].isascii()),
        default=Literals.ASCII,
    )
