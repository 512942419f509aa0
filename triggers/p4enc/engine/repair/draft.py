"""A file's content and type part-way through a repair, judged by the same path as a submit."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from p4enc.engine.file_check import Ancestry, FileCheck, check_whole
from p4enc.engine.filters import COUNT_ONLY
from p4enc.engine.repair.document import Document
from p4enc.model.file import File
from p4enc.model.repair import Declined, Edit, Repair
from p4enc.model.settings import ERROR
from p4enc.policy.checklists import Checklists
from p4enc.reading.block import Block
from p4enc.rules.common.rule import Scope
from p4enc.text.encodings import is_valid, label


class Draft:
    def __init__(self, file: File, content: bytes, checklists: Checklists, ancestry: Ancestry) -> None:
        self.file = file
        self.content = content
        self.ancestry = ancestry
        self.checklist = checklists.of(file)
        self.traits = self.checklist.traits
        self._checklists = checklists
        self.steps: tuple[str, ...] = ()
        self.edits: tuple[Edit, ...] = ()
        self.size = 0  # How many characters the steps have touched.
        self.origin = self  # The first draft whose text could be read.
        self.read_as: Sequence[str] = ()  # If it has been converted: the encoding that each line had.
        self.saved_in: str | None = None  # The encoding that it was put back into, which the rules may not know.

    @cached_property
    def check(self) -> FileCheck:
        return check_whole(self.file, self.checklist, self.content, COUNT_ONLY, self.ancestry)

    @property
    def block(self) -> Block:
        assert self.check.block
        return self.check.block

    @cached_property
    def document(self) -> Document:
        return Document(self.content, self.block)

    @cached_property
    def meant(self) -> list[str]:
        """The lines that the file should hold. Each step works these out apart from its bytes."""
        return self.document.text

    @cached_property
    def places(self) -> set[tuple[str, int, str]]:
        """The rule, line and severity of each finding."""
        position = self.block.position
        return {
            (hits.rule.name, position(offset)[0], hits.severity) for hits in self.check.hits for offset in hits.offsets
        }

    @property
    def error_places(self) -> set[tuple[str, int]]:
        return {(rule, line) for rule, line, severity in self.places if severity == ERROR} if self.errors else set()

    @property
    def error_lines(self) -> set[int]:
        return {line for _, line in self.error_places}

    @property
    def errors(self) -> int:
        return self.check.result.errors.total()

    @property
    def findings(self) -> int:
        return self.check.result.counts.total()

    def offered_repairs(self, for_damage: bool) -> list[Repair]:
        """Those that differ only in their edits are joined into one."""
        edits: dict[Repair, list[Edit]] = {}
        for hits in self.check.hits:
            for offset in hits.offsets if (hits.check.scope is Scope.DAMAGE) == for_damage else ():
                for repair in hits.check.repair(self.block, offset):
                    edits.setdefault(repair._replace(edits=()), []).extend(repair.edits)
        return [repair._replace(edits=tuple(its_edits)) for repair, its_edits in edits.items()]

    def saved_as(self, codec: str) -> "Draft":
        """Surrogates stand for bytes that are in that encoding already."""
        self.document.require_own_encoding()
        try:
            content = "".join(self.meant).encode(codec, "surrogateescape")
        except UnicodeEncodeError:
            raise Declined(f"{label(codec)} cannot hold all of its text") from None
        if codec == "utf-8" and not is_valid(content, codec):
            raise Declined("part of it would not be UTF-8")
        draft = self.recovered(content)
        draft.saved_in, draft.read_as = codec, ()
        return draft

    def recovered(self, content: bytes) -> "Draft":
        """Its text is not the old text, which nobody could read."""
        draft = self._followed_by(self.file, content, abs(len(content) - len(self.content)))
        draft.origin = draft
        return draft

    def converted(self, content: bytes, meant: list[str], read_as: Sequence[str]) -> "Draft":
        draft = self._followed_by(self.file, content, len(content))
        draft.meant, draft.read_as, draft.saved_in = meant, read_as, None
        return draft

    def edited(self, edits: Sequence[Edit]) -> "Draft":
        placed = self.document.placed(edits)
        size = sum(max(len(edit.old), len(edit.new)) for edit in placed)
        draft = self._followed_by(self.file, self.document.edited(placed), size)
        draft.meant, draft.edits = with_edits(self.meant, placed), (*self.edits, *edits)
        return draft

    def with_bom(self, has_bom: bool) -> "Draft":
        draft = self._followed_by(self.file, self.document.with_bom(has_bom), 3)
        draft.meant = self.meant
        return draft

    def retyped(self, file_type: str) -> "Draft":
        draft = self._followed_by(self.file._replace(type=file_type.encode()), self.content, 0)
        draft.meant = self.meant
        return draft

    def _followed_by(self, file: File, content: bytes, size: int) -> "Draft":
        draft = Draft(file, content, self._checklists, self.ancestry)
        draft.steps, draft.edits, draft.origin, draft.read_as = self.steps, self.edits, self.origin, self.read_as
        draft.size, draft.saved_in = self.size + size, self.saved_in
        return draft


def with_edits(lines: Sequence[str], placed: Sequence[Edit]) -> list[str]:
    edited = list(lines)
    for index, edits in groupby(sorted(placed), key=lambda edit: edit.line):
        pieces, copied = [], 0
        for _, column, old, new in edits:
            pieces += [lines[index][copied:column], new]
            copied = column + len(old)
        edited[index] = "".join([*pieces, lines[index][copied:]])
    return edited
