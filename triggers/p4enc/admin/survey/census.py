"""Lists a depot path, and reads its `text` files. It only reads."""

from collections import Counter, defaultdict
from collections.abc import Callable

from p4enc.admin.survey import builds, third_party
from p4enc.admin.survey.folders import Clue, Folder
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.model.file_type import parse_type
from p4enc.model.finding import Unchecked
from p4enc.policy.schema import preset_entries
from p4enc.sources.depot import DepotSource
from p4enc.syntax.kinds import kind_named_by
from p4enc.text.encodings import UTF8_BOM, is_valid, is_wide
from p4enc.text.ranking import Evidence, excerpt, legacy_lines
from p4enc.text.writing import CODE_PAGES

_LINES_READ = 200
_CLOSE = 6  # Bits. A folder's files decide together, so each needs less of a lead than a conversion does.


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
            if third_party.is_certain(name) and self._depth + index > 2:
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
                self._clues[key] = _declared_clue(file, whole_lines) or clue_in(whole_lines)
            folder.files[name] = self._clues[key]
        self._is_at_start = is_last
        self._tally.checked += is_last

    def fail(self, file: File, reason: str) -> None:
        self._is_at_start = True
        self._tally.unchecked.append(Unchecked(file.name, reason))


def _declared_clue(file: File, content: bytes) -> Clue | None:
    declaration = kind_named_by(file.path).syntax.declaration_in(content)
    for _, _, codec in declaration.find(content)[:1] if declaration else ():
        line = next((line for line in content.removeprefix(UTF8_BOM).splitlines() if not line.isascii()), b"")
        if codec and not is_wide(codec) and is_valid(content, codec):
            return Clue(codec, frozenset(), False, excerpt(line, codec))
    return None


def clue_in(content: bytes) -> Clue | None:
    if b"\0" in content or content.isascii():
        return None  # UTF-16 or data, whose type is wrong. No `encoding` is about that.
    lines = [line for line in content.removeprefix(UTF8_BOM).splitlines() if not line.isascii()]
    lines = lines[:: len(lines) // _LINES_READ + 1]
    legacy = [] if is_valid(content, "utf-8") else legacy_lines(lines)
    if content.startswith(UTF8_BOM):
        return Clue("utf-8", frozenset(), False, excerpt(lines[0], "utf-8") if lines else "")
    if len(legacy) * 2 < len(lines):
        return Clue("utf-8", frozenset({"utf-8"}), True, excerpt(Evidence(lines).telling_line(), "utf-8"))
    evidence = Evidence(legacy)
    best, *others = evidence.wide_ranking
    close = {best.text, *(other.text for other in others if other.bits < best.bits + _CLOSE)}
    fitting = frozenset(codec for codec in (best.codec, *CODE_PAGES) if evidence.read_as(codec) in close)
    return Clue(best.codec, fitting, len(close) == 1, excerpt(evidence.telling_line(), best.codec))
