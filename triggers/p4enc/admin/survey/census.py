"""Lists a depot path, and reads its `text` files. It only reads."""

from collections import Counter, defaultdict
from collections.abc import Callable

from p4enc.admin.survey import builds
from p4enc.admin.survey.folders import Folder
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.model.file_type import parse_type
from p4enc.model.finding import Unchecked
from p4enc.policy.evidence import THIRD_PARTY, Clue, clue_in
from p4enc.policy.schema import preset_entries
from p4enc.sources.depot import DepotSource
from p4enc.syntax.kinds import kind_named_by
from p4enc.text.encodings import UTF8_BOM


class Census:
    def __init__(self, depot: DepotSource, folded: Callable[[bytes], bytes], tally: Tally) -> None:
        self._depot = depot
        self._folded = folded
        self._tally = tally
        self._folders: dict[bytes, Folder | bytes] = {}  # By path. A third-party one has its topmost such name.
        self._clues: dict[int, Clue | None] = {}  # By content, which branches share.
        self._is_at_start = True
        self._any_encoding = {kind for entry in preset_entries("default") for kind in entry.kinds}
        self.root = Folder()
        for name in depot.pattern.prefix.split(b"/")[2:-1]:
            self.root = self.root.child(folded(name), name)
        self._depth = len(self.root.lineage()) + 2
        self.third_party: dict[bytes, int] = Counter()  # Files, by the name of their folder.
        self.top_third_party: set[bytes] = set()  # The names of those directly in the root.
        self.types: dict[str, int] = defaultdict(int)

    def take(self) -> None:
        for listing in self._depot.listings():
            texts = [file for file in listing if self._enter(file)]
            self._depot.read(texts, self)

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
                if reason == "utf8":
                    folder.marked.add(name)
                    reason = "text" if builds.is_build_file(name) else reason
                elif reason == "text" and kind_named_by(file.path).name in self._any_encoding:
                    reason = "in any encoding"
        if reason != "text":
            self._tally.skipped[reason] += 1
        return reason == "text"

    def _folder_at(self, path: bytes) -> Folder | bytes:
        names = path.split(b"/")[self._depth :]
        # A depot's own name says nothing.
        for index, name in enumerate(names):
            if THIRD_PARTY.fullmatch(name) and self._depth + index > 2:
                self.top_third_party.update([name] * (index == 0))
                return name
        folder = self.root
        for name in names:
            folder = folder.child(self._folded(name), name)
        return folder

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        path, _, name = file.path.rpartition(b"/")
        folder = self._folders[path]
        assert isinstance(folder, Folder)
        if builds.is_build_file(name) and builds.has_utf8_flag(piece):
            folder.utf8_builds.add(name)
        if self._is_at_start and piece.startswith(UTF8_BOM):
            folder.marked.add(name)
        if not piece.isascii() and folder.files[name] is None:
            # The first piece that has any such text speaks for the file. It may be cut inside a character.
            whole_lines = piece[
                0 if self._is_at_start else piece.find(b"\n") + 1 : None if is_last else piece.rfind(b"\n") + 1
            ]
            key = hash(whole_lines)
            if key not in self._clues:
                self._clues[key] = clue_in(file, whole_lines)
            folder.files[name] = self._clues[key]
        self._is_at_start = is_last
        self._tally.checked += is_last

    def fail(self, file: File, reason: str) -> None:
        self._is_at_start = True
        self._tally.unchecked.append(Unchecked(file.name, reason))
